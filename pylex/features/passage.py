"""A passage's spans and their candidate senses, as flat arrays for the knowledge sources."""

from __future__ import annotations

import struct
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np

from pylex.features.arrays import Bools, Floats, Ints, Runs, ranges
from pylex.features.columns import Columns, columns
from pylex.lexicons.memo import per_lexicon
from pylex.lexicons.opening import MODERN_NAME
from pylex.lexicons.sense import PARTS_OF_SPEECH, Sense
from pylex.text.tokens import Multiword, Reading, Segment, Token

if TYPE_CHECKING:
    from pylex._support.model import Model
    from pylex.lexicons import Lexicon

T = TypeVar("T")

NOUN, VERB, ADJECTIVE, ADVERB, UNMARKED = range(5)
CLASSES = UNMARKED + 1
GENERAL, MODERN, GLOSSARY = range(3)
"""A sense's standing: in the main dictionary, in pylex's own of what WordNet lacks, or in a
glossary that has no counts and that no corpus was labelled with."""

WEIGHT_CLASSES = (GLOSSARY + 1) * CLASSES

_GLOSSARY_SIZE = 5000
_POS = {pos: code for code, pos in enumerate((*PARTS_OF_SPEECH, None))}
_BLOCK = struct.Struct("=4q")
"""A block's first row, its size, its part of speech, and how many senses come before it."""

Readings = Callable[[Token], Sequence[Reading]]
"""Gives the readings that a token may take; none if it takes no sense."""


class _Sharing:
    """Remembers what several sources want to derive from it."""

    def __init__(self) -> None:
        self._shared: dict[Callable[[Any], Any], Any] = {}

    def shared(self, compute: Callable[[Self], T]) -> T:
        """Return `compute(self)`, worked out once for all the sources that want it."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        found: T = self._shared[compute]
        return found

    def forget(self) -> None:
        """Free what `shared` has kept."""
        self._shared.clear()


class Passage(_Sharing):
    """Consecutive sentences of one document, or of several short ones, ready to be scored.

    A span is a token that takes a sense, or a rival for some tokens: a doubtful multiword, or a
    recogniser's other word. A token that has rivals is a span even if it has no senses. Tokens,
    spans and candidates (the senses that a span could take) are each numbered from 0 across the
    passage. A token's own span comes before its rivals, and a span's candidates are adjacent.
    """

    for_training = False
    """Whether what is slow to compute may be kept in the cache, which users' text never is."""

    def __init__(
        self,
        segments: Sequence[Segment],
        lexicon: Lexicon,
        model: Model,
        readings: Readings,
        documents: Sequence[int] | None = None,
    ) -> None:
        """Find the candidates; `documents` numbers each sentence's, if there are several."""
        super().__init__()
        self.segments, self.lexicon, self.model = segments, lexicon, model
        self.tokens = [*chain(*[segment.tokens for segment in segments])]
        lengths = [len(segment.tokens) for segment in segments]
        self.sentence: Ints = np.arange(len(segments)).repeat(lengths)
        """(tokens,) Each token's sentence."""
        self.document: Ints = np.array(documents or [0] * len(segments), int)[self.sentence]
        """(tokens,) Each token's document. One document's words are no evidence for another's."""

        rivals = _rivals(segments)
        found = [*map(readings, self.tokens), *[readings(rival.token) for rival in rivals]]
        is_span = np.fromiter(map(bool, found), bool, len(found))
        is_span[len(self.tokens) :] = True
        is_span[[place for rival in rivals for place in rival.places]] = True
        places = np.arange(len(found))
        places[len(self.tokens) :] = [rival.places[0] for rival in rivals]
        # Tokens and then rivals are numbered in a row, and these are the spans' numbers.
        self._numbers = is_span.nonzero()[0][places[is_span].argsort(kind="stable")]
        self._numbered = self.tokens + [rival.token for rival in rivals]
        self._columns = columns(self._numbered)
        numbers = self._numbers.tolist()
        self.spans: list[Token] = [*map(self._numbered.__getitem__, numbers)]
        """What each span reads as."""
        self.places: Ints = places[self._numbers]
        """(spans,) Each span's first token."""
        self.rivals: dict[int, Multiword] = {
            span: rivals[numbers[span] - len(self.tokens)]
            for span in self.is_rival.nonzero()[0].tolist()
        }
        """The spans that are not their tokens' own, with places among the passage's tokens."""
        self.lasts: Ints = self.places.copy()
        """(spans,) Each span's last token or, if it has a gap, its first."""
        for span, (covered, _, _) in self.rivals.items():
            if covered[-1] - covered[0] < len(covered):
                self.lasts[span] = covered[-1]
        self.bounds: Ints = self.sentence[self.places].searchsorted(np.arange(len(segments) + 1))
        """(sentences + 1,) Each sentence's first span, and then the number of spans."""
        self._find_candidates([*map(found.__getitem__, numbers)])

    def _find_candidates(self, readings: Sequence[Sequence[Reading]]) -> None:
        flat = [*chain(*readings)]
        packed = [*map(_blocks(self.lexicon), map(itemgetter(0, 1), flat))]
        starts, sizes, codes, below = np.frombuffer(b"".join(packed), np.int64).reshape(-1, 4).T
        counts = np.fromiter(map(len, packed), int, len(flat)) // _BLOCK.size
        fits = np.fromiter(map(itemgetter(2), flat), float, len(flat)).repeat(counts)
        spans = np.arange(len(readings)).repeat([*map(len, readings)]).repeat(counts)
        block, rows = ranges(starts, sizes)
        kept = self._offered(rows)
        block, rows = block[kept], rows[kept]
        self.rows: Ints = rows
        """(candidates,) Each candidate's row in the lexicon."""
        by_reading = Runs((below == 0).cumsum()[block])
        self.reading: Ints = by_reading.number
        """(candidates,) A number shared by one span's senses of one lemma and part of speech."""
        self.rank: Ints = np.arange(len(rows)) - by_reading.starts[self.reading]
        """(candidates,) Each candidate's place in the dictionary's order for its reading."""
        self.pos: Ints = codes[block]
        self.fit: Floats = fits[block]
        """(candidates,) The log probability that the text stage gives each one's reading."""
        self.span: Ints = spans[block]
        self.token: Ints = self.places[self.span]
        """(candidates,) Each candidate's span, and that span's first token."""
        self.first: Ints = self.span.searchsorted(np.arange(len(readings) + 1))
        """(spans + 1,) Each span's first candidate, and then the number of candidates."""
        self.by_span = Runs(self.span)
        """The candidates, grouped by span."""

    def _offered(self, rows: Ints) -> Bools | slice:
        """Return which of the rows that the readings lead to are candidates."""
        return slice(None)

    def __len__(self) -> int:
        return len(self.rows)

    def candidates(self, span: int) -> range:
        """Return the candidates of a span."""
        return range(self.first[span], self.first[span + 1])

    def sentences(self) -> list[range]:
        """Return the spans of each sentence."""
        return [range(start, stop) for start, stop in pairwise(self.bounds.tolist())]

    def overlap(self, spans: Ints, others: Ints) -> Bools:
        """Say whether pairs of spans compete for a token, and so cannot both be in use."""
        starts, ends = self.places, self.lasts
        return np.asarray((starts[spans] <= ends[others]) & (starts[others] <= ends[spans]))

    @cached_property
    def senses(self) -> list[Sense]:
        """Each candidate's sense. Fast sources do without these, and read tables by `rows`."""
        return list(map(self.lexicon.sense, self.rows.tolist()))

    @cached_property
    def standing(self) -> Ints:
        """(candidates,) GENERAL, MODERN or GLOSSARY."""
        ends, standings = _standings(self.lexicon, self.model)
        return np.asarray(standings[ends.searchsorted(self.rows, "right")])

    @cached_property
    def weight_class(self) -> Ints:
        """(candidates,) Which of a feature's weights applies, by standing and part of speech."""
        return self.standing * CLASSES + self.pos

    @cached_property
    def is_rival(self) -> Bools:
        """(spans,) Whether each span is not its token's own."""
        return np.asarray(self._numbers >= len(self.tokens))

    @cached_property
    def is_own(self) -> Bools:
        """(spans,) Whether each span has senses and is its token's own."""
        return np.asarray((self.first[1:] > self.first[:-1]) & ~self.is_rival)

    @cached_property
    def own(self) -> Ints:
        """Those spans."""
        return self.is_own.nonzero()[0]

    @property
    def run(self) -> Ints:
        """(tokens,) A number that tokens share if their sentences read on from one to the next."""
        return self.document

    @cached_property
    def by_layer(self) -> list[tuple[Lexicon, Ints, Ints]]:
        """The layers in use, each with its candidates and their rows in it.

        The lowest has all the candidates, with its first row standing in for others' senses.
        """
        lowest, *upper = self.lexicon.layers
        start = len(lowest)
        layers: list[tuple[Lexicon, Ints, Ints]]
        layers = [(lowest, np.arange(len(self)), np.where(self.rows < start, self.rows, 0))]
        for layer in upper:
            mine = ((self.rows >= start) & (self.rows < start + len(layer))).nonzero()[0]
            layers += [(layer, mine, self.rows[mine] - start)] if len(mine) else []
            start += len(layer)
        return layers

    @cached_property
    def columns(self) -> Columns:
        """(tokens,) How each token is written, and what class it is in."""
        return self._columns.part(slice(len(self.tokens)))

    @cached_property
    def span_columns(self) -> Columns:
        """(spans,) The same for each span."""
        return self._columns.part(self._numbers)

    @property
    def content(self) -> Bools:
        """(tokens,) Whether each token is a content word."""
        return self.columns.content

    @cached_property
    def classes(self) -> Ints:
        """(tokens,) Each token's index in WORD_CLASSES, which agrees with `pos`."""
        return self.columns.classes.astype(int)

    @cached_property
    def span_classes(self) -> Ints:
        """(spans,) The same for each span."""
        return self.span_columns.classes.astype(int)


class Belief(_Sharing):
    """What the early evidence makes of a passage's candidates, which late evidence builds on."""

    def __init__(self, passage: Passage, logits: Floats, fits: Mapping[str, Floats]) -> None:
        super().__init__()
        self.passage, self.logits = passage, logits
        self.fits = fits
        """The values of the absolute features, by source and name."""
        self.chances: Floats = passage.by_span.softmax(logits)
        """(candidates,) Each candidate's probability among its span's."""


@lru_cache(maxsize=16)
def _standings(lexicon: Lexicon, model: Model) -> tuple[Ints, Ints]:
    """Return where each layer's rows end, and the standing of its senses."""
    layers = [layer for layer in lexicon.layers if layer.name != MODERN_NAME]
    # A glossary stays one when some of its senses link to WordNet.
    general = [
        layer
        for layer in layers
        if model.knows(layer)
        or (layer.linked and (layer is layers[0] or len(layer) > _GLOSSARY_SIZE))
    ]
    general = general or [layer for layer in layers[:1] if not _is_glossary(layer)]
    standings = [
        GENERAL if layer in general else GLOSSARY if layer in layers else MODERN
        for layer in lexicon.layers
    ]
    return np.cumsum(list(map(len, lexicon.layers))), np.array(standings)


def _is_glossary(layer: Lexicon) -> bool:
    return len(layer) <= _GLOSSARY_SIZE and not any(sense.frequency for sense in layer)


def _rivals(segments: Sequence[Segment]) -> list[Multiword]:
    """Return the sentences' rivals, with places among all their tokens."""
    rivals, start = [], 0
    for segment in segments:
        for places, token, odds in segment.multiwords:
            rivals.append(Multiword(tuple([start + place for place in places]), token, odds))
        start += len(segment.tokens)
    return rivals


@per_lexicon(1 << 15)
def _blocks(lexicon: Lexicon, reading: tuple[str, str | None]) -> bytes:
    """Return a lemma's senses of one part of speech, as packed blocks of adjacent rows."""
    packed, below = b"", 0
    for first, size in lexicon.runs(*reading):
        packed += _BLOCK.pack(first, size, _POS[reading[1]], below)
        below += size
    return packed
