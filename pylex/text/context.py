"""Weighing a word's readings in context: the tagger's scores, corrected by a small network."""

from collections.abc import Sequence
from functools import cache as once
from typing import NamedTuple

import numpy as np

from pylex import cache
from pylex.files import LEXICON
from pylex.text.forms import SLOTS, Form
from pylex.text.multiwords import Span
from pylex.text.perceptron import Floats, Ints, perceptron
from pylex.text.tags import PENN

WEIGHTS = LEXICON / "text_weights.npz"
BUCKETS = 1 << 15
NONE = SLOTS
"""The network's last answer: a function word, or words that merely touch."""

_ROW = np.dtype([("codes", "i4", 5), ("features", "i4", 4), ("weights", "f4", SLOTS + 1)])
# The tags that speak for each slot, then for none.
_GROUPS = ["NN NNP", "NNS NNPS", "VB VBP", "VBD VBG VBN VBZ", "JJ", "JJR JJS", "RB", "RBR RBS"]
_GROUPS += ["IN TO MD DT EX CC POS PRP", "RP", "VBD", "VBN", "VBG", "NNP NNPS"]
_MEMBERS = [PENN.index(tag) for group in _GROUPS for tag in group.split()]
_BOUNDS = np.cumsum([0, *(len(group.split()) for group in _GROUPS[:-1])])
_SKIPPED = [PENN.index(tag) for tag in ("RB", "PRP", "``")]


class Evidence(NamedTuple):
    """What the network sees of some spans, a row for each."""

    features: Ints
    """Hashes of the words and tags at and around the span."""
    scores: Floats
    """How far the tagger puts each group of tags behind its best, at the span's two ends."""
    weights: Floats
    """The frequency of each slot's readings; zero if it has none."""


def gather(sentences: Sequence[Sequence[Form]], spans: Sequence[Span]) -> tuple[Ints, Evidence]:
    """Return the Penn tag of every token, and the evidence on the spans."""
    lengths = [len(forms) for forms in sentences]
    # Two rows on each side of a sentence keep its neighbours out of sight.
    places = np.arange(sum(lengths)) + 4 * np.repeat(np.arange(len(lengths)), lengths) + 2
    rows = np.zeros(len(places) + 4 * len(lengths), _ROW)
    margin = np.ones(len(rows), bool)
    margin[places] = False
    rows["codes"][margin] = np.tile(perceptron().margins(), (len(lengths), 1))
    rows[places] = np.frombuffer(b"".join([f.row for forms in sentences for f in forms]), _ROW)
    tags, scores = perceptron().tag(rows["codes"], places)

    ends = np.array([[span[0] for span in spans], [span[1] for span in spans]], int)
    own = np.frombuffer(b"".join([span[2].row for span in spans]), _ROW)
    groups = np.maximum.reduceat(scores[:, _MEMBERS], _BOUNDS, axis=1)
    groups = np.maximum(groups - scores.max(axis=1, keepdims=True), -25) / 10
    features = _features(rows["features"], own["features"], tags, *places[ends])
    return tags[places], Evidence(features, np.hstack(groups[ends]), own["weights"])


def _features(around: Ints, own: Ints, tags: Ints, first: Ints, last: Ints) -> Ints:
    word, ending, shape, _ = around.T.astype(np.int64)
    key, own_ending, own_shape, slots = own.T.astype(np.int64)
    tags = tags.astype(np.int64)
    size = np.minimum(last - first, 3)
    long = np.minimum(size, 1)
    # What an auxiliary goes with, past any adverb or pronoun: "did they not go".
    kept = np.flatnonzero(~np.isin(tags, _SKIPPED))
    ahead, behind = kept[kept.searchsorted(last + 1)], kept[kept.searchsorted(first) - 1]
    before, after = tags[first - 1], tags[last + 1]
    templates = [
        (key, 0),
        (own_ending, slots),
        (own_shape, long + 2 * (before >= len(PENN))),
        (slots, size),
        (tags[first], long * (tags[last] + 1)),
        (long * word[first], long),
        (long * word[last], long),
        (before, long),
        (after, long),
        (tags[first - 2], before),
        (tags[last + 2], after),
        (word[first - 1], 0),
        (word[last + 1], 0),
        (word[behind], 0),
        (tags[ahead], ending[ahead] * (tags[ahead] < 14)),
        (shape[first - 1], shape[last]),
        (shape[last + 1], 0),
        (around[first - 1, 3], 0),
        (around[last + 1, 3], 0),
        (key, tags[ahead]),
    ]
    mixed = np.array([one * 1_000_003 + two * 7919 for one, two in templates]).T
    mixed = (mixed * 31 + np.arange(len(templates))).astype(np.uint64)
    return (mixed * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(40)).astype(np.int32) % BUCKETS


def inputs(evidence: Evidence) -> Floats:
    """Return the numbers that the network reads beside the features."""
    weights = evidence.weights[:, :SLOTS]
    shares = np.log((weights + 0.1) / (weights.sum(axis=1, keepdims=True) + 0.1)) * (weights > 0)
    return np.hstack([evidence.scores + 1, np.log1p(weights) / 3, shares / 3], dtype=np.float32)


def forward(network: cache.Arrays, features: Ints, numbers: Floats) -> tuple[Floats, Floats]:
    """Return the network's hidden layer, and its score for each slot and for none."""
    embedded = network["features"].take(features.T, axis=0).sum(axis=0)
    hidden = np.maximum(embedded + numbers @ network["inputs"], 0)
    return hidden, hidden @ network["outputs"] + numbers @ network["direct"]


def judge(evidence: Evidence) -> tuple[Floats, Floats, Ints]:
    """Return each span's log-probabilities by slot, its log-odds of none, and its best slot.

    The best slot is the context's choice among all, whatever the lexicon has.
    """
    _, scores = forward(_network(), evidence.features, inputs(evidence))
    present = evidence.weights > 0
    free = scores[:, :SLOTS].argmax(axis=1)
    fits = np.where(present[:, :SLOTS], scores[:, :SLOTS], -np.inf)
    # A reading that could be any part of speech is as good as the best that is not.
    best = np.where(present[:, :SLOTS].any(axis=1), fits.max(axis=1), scores[:, :SLOTS].max(axis=1))
    fits = np.column_stack([fits, np.where(present[:, SLOTS], best, -np.inf)])
    total = np.log(np.exp(fits - best[:, None]).sum(axis=1)) + best
    return fits - total[:, None], scores[:, NONE] - total, free


@once
def _network() -> cache.Arrays:
    with np.load(WEIGHTS) as stored:
        network = dict(stored)
    network["features"] = network["features"] * network["scale"]
    return network
