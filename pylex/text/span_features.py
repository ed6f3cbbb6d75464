"""What the network is shown of a span: the words, tags and scores at and around it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pylex.text.forms import SLOTS, Form
from pylex.text.multiwords import Span
from pylex.text.network import BUCKETS
from pylex.text.perceptron import TAGS, Floats, Ints, perceptron
from pylex.text.tags import PENN

_ROW = np.dtype([("codes", "i4", 5), ("features", "i4", 5), ("weights", "f4", SLOTS + 1)])
# The tags that speak for each slot, then other telling groups.
_GROUPS = ["NN NNP", "NNS NNPS", "VB VBP", "VBD VBG VBN VBZ", "JJ", "JJR JJS", "RB", "RBR RBS"]
_GROUPS += ["IN TO MD DT EX CC POS PRP", "RP", "VBD", "VBN", "VBG", "NNP NNPS"]
_MEMBERS = [PENN.index(tag) for group in _GROUPS for tag in group.split()]
_BOUNDS = np.cumsum([0, *(len(group.split()) for group in _GROUPS[:-1])])


def among(tags: str) -> NDArray[np.bool_]:
    """Return a table that says which tags are among these."""
    return np.array([tag in tags.split() for tag in TAGS])


_ASIDES = among("RB PRP ``")
_MODIFIERS = among("DT PRP$ JJ JJR JJS CD POS ``")
_OPEN = among("NN NNS VB VBP VBD VBG VBN VBZ JJ")


class Clues(NamedTuple):
    """What is known of some spans, a row for each."""

    features: Ints
    """Hashes of the words and tags at and around the span."""
    scores: Floats
    """How far the tagger puts each group of tags behind its best, at and after the span."""
    weights: Floats
    """The frequency of each slot's readings; zero if it has none."""
    neighbours: Ints
    """The tag before the span, and the two after it."""

    def numbers(self) -> Floats:
        """Return what the network reads beside the features."""
        weights = self.weights[:, :SLOTS]
        shares = np.log((weights + 0.1) / (weights.sum(axis=1, keepdims=True) + 0.1))
        parts = [self.scores, np.log1p(weights) / 3, shares * (weights > 0) / 3]
        return np.hstack(parts, dtype=np.float32)


def gather(sentences: Sequence[Sequence[Form]], spans: Sequence[Span]) -> tuple[Ints, Clues]:
    """Return the Penn tag of every token, and the clues to the spans."""
    rows, places, seen = _lay_out(sentences)
    tags, scores = perceptron().tag(rows["codes"], seen)
    groups = np.zeros((len(rows), len(_GROUPS)), np.float32)
    behind = np.maximum.reduceat(scores.T[_MEMBERS], _BOUNDS) - scores.max(axis=1)
    groups[seen] = np.maximum(behind.T, -20) / 10 + 1

    first, last, parted = (np.array([span[field] for span in spans], int) for field in (0, 1, 3))
    first, last = places[first], places[last]
    own = np.frombuffer(b"".join([span[2].row for span in spans]), _ROW)
    sides = [_shares(rows["weights"][side, :SLOTS]) for side in (last + 1, first - 1)]
    near = np.hstack([groups[first], groups[last], groups[last + 1], *sides])
    features = _features(rows["features"], own["features"], tags, (first, last, parted))
    neighbours = np.column_stack([tags[first - 1], tags[last + 1], tags[last + 2]])
    return tags[places], Clues(features, near, own["weights"], neighbours)


def _lay_out(sentences: Sequence[Sequence[Form]]) -> tuple[NDArray[np.void], Ints, Ints]:
    """Return the tokens' rows, each token's place among them, and the places that tokens own.

    Two rows on each side of a sentence keep its neighbours out of sight. A token without a row
    shares the place before it.
    """
    packed = [form.row for forms in sentences for form in forms]
    seen = np.fromiter(map(len, packed), int, len(packed)) > 0
    sentence = np.repeat(np.arange(len(sentences)), [len(forms) for forms in sentences])
    places = seen.cumsum() + 4 * sentence + 1
    rows = np.zeros(seen.sum() + 4 * len(sentences), _ROW)
    margin = np.ones(len(rows), bool)
    margin[places[seen]] = False
    rows["codes"][margin] = np.tile(perceptron().margins(), (len(sentences), 1))
    rows[places[seen]] = np.frombuffer(b"".join(packed), _ROW)
    return rows, places, places[seen]


def _shares(weights: Floats) -> Floats:
    """Return how often words have each slot, which no tagging error skews."""
    shares: Floats = np.sqrt(weights / (weights.sum(axis=1, keepdims=True) + 0.1))
    return shares


def _features(around: Ints, own: Ints, tags: Ints, spans: tuple[Ints, Ints, Ints]) -> Ints:
    first, last, parted = spans
    word, ending, shape, slots, field = around.T.astype(np.int64)
    key, own_ending, own_shape, own_slots, own_field = own.T.astype(np.int64)
    tags = tags.astype(np.int64)
    size = np.minimum(last - first, 3) + 4 * parted
    long = np.minimum(size, 1) + parted
    before, after = tags[first - 1], tags[last + 1]
    # What an auxiliary goes with ("did they not go"), and what a preposition does.
    kept = np.flatnonzero(~_ASIDES[tags])
    ahead, behind = kept[kept.searchsorted(last + 1)], kept[kept.searchsorted(first) - 1]
    kept = np.flatnonzero(~_MODIFIERS[tags])
    head = kept[kept.searchsorted(last + 1)]
    templates = [
        (key, parted),
        (key, tags[ahead]),
        (own_ending, own_slots),
        (own_shape, long + 4 * (before >= len(PENN))),
        (own_slots, size),
        (own_field, long),
        (tags[first], long * (tags[last] + 1)),
        (word[first] * long, long),
        (word[last] * long, long),
        (word[last] * long, field[head]),
        (word[first + 1] * parted, tags[last - 1] * parted),
        (before, long),
        (after, long),
        (tags[first - 2], before),
        (tags[last + 2], after),
        (word[first - 1], 1),
        (word[last + 1], long),
        (word[behind], 1),
        (tags[ahead], ending[ahead] * _OPEN[tags[ahead]]),
        (shape[first - 1], shape[last]),
        (shape[last + 1], 1),
        (slots[first - 1], 1),
        (slots[last + 1], 1),
    ]
    mixed = np.array([one * 1_000_003 + two * 7919 for one, two in templates]).T
    mixed = (mixed * 31 + np.arange(len(templates))).astype(np.uint64)
    hashes: Ints = (mixed * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(40)).astype(np.int32)
    return hashes % BUCKETS
