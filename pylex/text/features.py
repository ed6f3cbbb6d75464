"""What the network is shown of words and multiwords."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pylex.text.forms import LOWER, MODAL, ROW, SLOT, SLOTS, Form, Kind
from pylex.text.lemmas import code
from pylex.text.multiwords import Span
from pylex.text.network import HASH_BITS, Floats, Inputs, Ints

Rows = NDArray[np.void]

_COMMA = code(",")
_VERB = SLOT["verb"]
_MULTIPLIER, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(64 - HASH_BITS)
_GRADES = np.array([0, 1, 2, 2, 3])


class Layout(NamedTuple):
    """The words that the network sees, in a row."""

    rows: Rows
    sentence: Ints
    """The number of each row's sentence."""
    row_of: Ints
    """The row of every word. One that the network looks past shares the row before it."""


def lay_out(sentences: Sequence[Sequence[Form]]) -> Layout:
    """Return the rows of the words of some sentences."""
    packed = [form.row for forms in sentences for form in forms]
    seen = np.fromiter(map(len, packed), bool, len(packed))
    sentence = np.arange(len(sentences)).repeat([*map(len, sentences)])[seen]
    return Layout(np.frombuffer(b"".join(packed), ROW), sentence, np.maximum(seen.cumsum() - 1, 0))


def word_inputs(layout: Layout, passages: Ints) -> Inputs:
    """Return the inputs for each row, given the number of each sentence's passage."""
    rows, sentence, _ = layout
    edges = sentence.searchsorted(np.arange(len(passages) + 1))
    first, last = edges[sentence], edges[sentence + 1] - 1
    places = np.arange(len(rows)) - first
    marks = rows["word"] * (rows["kind"] == Kind.MARK)
    features = [
        *[rows[name] for name in ("word", "lemma", "ending", "suffix", "prefix", "slots", "noun")],
        rows["verb"] * 32 + rows["frames"],
        rows["shape"] * 8 + rows["kind"],
        rows["traits"] * 4 + rows["case"],
        *_capitals(layout, passages, first, marks),
        marks[last] // 4 * 4 + (places == 0) + 2 * (places == places[last]),
    ]
    numbers = _numbers(rows["weights"])
    return Inputs(_hashed(features + _verbs(rows, numbers, first, last), 0), numbers, places)


def _capitals(layout: Layout, passages: Ints, first: Ints, marks: Ints) -> list[Ints]:
    """Return each word's case, with its sentence's style and with its other uses in the passage."""
    rows, sentence, _ = layout
    kind, case = rows["kind"], rows["case"]
    # A capital proves little at a sentence's start, after a mark, or in a headline.
    opens = first == np.arange(len(rows))
    opens[1:] |= (marks[:-1] != 0) & (marks[:-1] != _COMMA)
    capital = case != LOWER
    lower, telling = ~capital & (kind == Kind.WORD), capital & ~opens
    has_capital = np.bincount(sentence, telling)[sentence] > 0
    has_lower = np.bincount(sentence, lower)[sentence] > 0
    style = has_capital + 2 * has_lower + 4 * capital[first]

    spellings = passages[sentence] << 31 | rows["word"]
    same = np.sort(spellings).searchsorted(spellings)
    named = telling & has_lower & (kind <= Kind.EITHER)
    lower_too, named_too = (np.bincount(same, use)[same] > use for use in (lower, named))
    written = 2 * case + opens
    return [style * 8 + written, (lower_too + 2 * named_too) * 8 + written]


def _verbs(rows: Rows, numbers: Floats, first: Ints, last: Ints) -> list[Ints]:
    """Return whether there are verbs on each side, and whether an auxiliary still waits for one."""
    chance = np.maximum(numbers[:, SLOTS + _VERB], numbers[:, SLOTS + _VERB + 1])
    modal = rows["shape"] >= MODAL
    # A likely verb counts 4, and a possible one 1.
    own = np.where(chance > 0.8, 4, chance > 0.3) * (rows["kind"] <= Kind.EITHER)
    own[modal] = 4
    through = own.cumsum()
    before = through - own
    latest = np.maximum.accumulate(np.where(modal, np.arange(len(rows)), -1))
    counts = [before - before[first], through[last] - through, before - through[latest]]
    left, right, since = _GRADES.take(counts, mode="clip")
    waits = (latest >= first) & ~modal
    question = waits & (latest - first < 3)
    return [
        (left * 4 + right) * 2 + (chance > 0),
        (((1 + since) * waits * 4 + right) * 2 + question) * 2 + (numbers[:, _VERB] > 0),
    ]


def multiword_rows(spans: Sequence[Span]) -> Rows:
    """Return the rows of multiwords as wholes."""
    return np.frombuffer(b"".join([span.form.row for span in spans]), ROW)


def multiword_inputs(layout: Layout, spans: Sequence[Span], own: Rows) -> Inputs:
    """Return the inputs for multiwords. `own` has their rows; one without slots is unknown."""
    table = [(p[0], max(p[1] - 1, p[0] + 1), p[-1], p[1] - p[0] - 1, len(p)) for p, _ in spans]
    columns = np.array(table, int).reshape(-1, 5)
    places, gap, size = layout.row_of[columns[:, :3]], columns[:, 3], columns[:, 4]
    known, parted = own["slots"] > 0, gap > 0

    def ahead(steps: int, name: str) -> Ints:
        at = np.minimum(places[:, 2] + steps, len(layout.rows) - 1)
        within = (at == places[:, 2] + steps) & (
            layout.sentence[at] == layout.sentence[places[:, 2]]
        )
        return np.where(within, layout.rows[name][at], 0)

    last = layout.rows["word"][places[:, 2]].astype(np.int64)
    features = [
        own["lemma"] * known,
        own["lemma"] * known * parted,
        own["slots"] * 8 + np.minimum(size, 4),
        (own["noun"] * 3 + own["verb"]) * known,
        (own["traits"] * 4 + own["case"]) * known,
        (own["frames"] * 2 + parted) * known,
        gap * 4 + 2 * known + (size > 2),
        (last * 2 + parted) * known,
        (last << 16 | ahead(1, "noun")) * known,
        (last << 16 | ahead(2, "noun")) * known,
    ]
    return Inputs(_hashed(features, 100), _numbers(own["weights"]), places)


def _hashed(features: Sequence[Ints], first: int) -> Ints:
    """Return (items, features) hashes. Features that are numbered from `first` are told apart."""
    numbered = np.array(features, np.int64).T * 128 + np.arange(first, first + len(features))
    return (numbered.view(np.uint64) * _MULTIPLIER >> _SHIFT).astype(np.int32)


def _numbers(weights: Floats) -> Floats:
    """Return each slot's log frequency, and the root and the log of its share."""
    weights = weights.copy()  # It is quicker to work on than a field of records.
    shares = weights / (np.add.reduce(weights, 1, keepdims=True) + np.float32(0.5))
    parts = np.log1p(weights) / 4, np.sqrt(shares), np.log1p(shares * 1000) / 4
    return np.concatenate(parts, axis=1)
