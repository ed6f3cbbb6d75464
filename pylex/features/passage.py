"""A passage's spans and their candidate senses, as flat arrays for the knowledge sources."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

import numpy as np

from pylex.features.arrays import Bools, Floats, Ints, Runs, ranges
from pylex.lexicons.opening import MODERN_NAME
from pylex.lexicons.sense import PARTS_OF_SPEECH, Sense
from pylex.text.tokens import WORD_CLASSES, Multiword, Reading, Segment, Token

if TYPE_CHECKING:
    from pylex._support.model import Model
    from pylex.lexicons import Lexicon

T = TypeVar("T")

NOUN, VERB, ADJECTIVE, ADVERB, UNMARKED = range(5)
CLASSES = UNMARKED + 1
GENERAL, MODERN, GLOSSARY = range(3)
"""A sense's standing: in the main dictionary, in pylex's own of what WordNet lacks, or in a
glossary that has no counts and that no corpus was labelled with."""

_GLOSSARY_SIZE = 5000
_POS = {pos: code for code, pos in enumerate((*PARTS_OF_SPEECH, None))}
_CLASS = {name: code for code, name in enumerate(WORD_CLASSES)}

Readings = Callable[[Token], Sequence[Reading]]
"""Gives the readings that a token may take; none if it takes no sense."""


class _Sharing:
    """Remembers what several sources want to derive from it."""

    @cached_property
    def _shared(self) -> dict[Callable[[Any], Any], Any]:
        return {}

    def shared(self, compute: Callable[[Self], T]) -> T:
        """Return `compute(self)`, worked out once for all the sources that want it."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        return cast(T, self._shared[compute])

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
        self.segments, self.lexicon, self.model = segments, lexicon, model
        self.tokens = [token for segment in segments for token in segment.tokens]
        lengths = [len(segment.tokens) for segment in segments]
        self.sentence: Ints = np.repeat(np.arange(len(segments)), lengths)
        """(tokens,) Each token's sentence."""
        self.document: Ints = np.array(documents or [0] * len(segments), int)[self.sentence]
        """(tokens,) Each token's document. One document's words are no evidence for another's."""

        spans = _spans(segments, self.tokens, readings)
        self.spans: list[Token] = [span[1] for span in spans]
        """What each span reads as."""
        self.places: Ints = np.array([span[0] for span in spans], int)
        """(spans,) Each span's first token."""
        self.rivals: dict[int, Multiword] = {n: s[3] for n, s in enumerate(spans) if s[3]}
        """The spans that are not their tokens' own, with places among the passage's tokens."""
        self.lasts: Ints = self.places.copy()
        """(spans,) Each span's last token or, if it has a gap, its first."""
        for span, (places, _, _) in self.rivals.items():
            if places[-1] - places[0] < len(places):
                self.lasts[span] = places[-1]
        self.bounds: Ints = self.sentence[self.places].searchsorted(np.arange(len(segments) + 1))
        """(sentences + 1,) Each sentence's first span, and then the number of spans."""
        self._find_candidates([span[2] for span in spans])

    def _find_candidates(self, readings: Sequence[Sequence[Reading]]) -> None:
        blocks = _blocks(self.lexicon)
        table = [
            number
            for span, own in enumerate(readings)
            for lemma, pos, fit in own
            for block in blocks(lemma, pos)
            for number in (span, fit, *block)
        ]
        spans, fits, *columns = np.array(table).reshape(-1, 6).T
        starts, sizes, codes, below = np.array(columns, int)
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
        self.span: Ints = spans.astype(int)[block]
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
    def own(self) -> Ints:
        """The spans that have senses and are their tokens' own."""
        own = self.first[1:] > self.first[:-1]
        own[list(self.rivals)] = False
        return own.nonzero()[0]

    @property
    def run(self) -> Ints:
        """(tokens,) A number that tokens share if their sentences read on from one to the next."""
        return self.document

    @cached_property
    def content(self) -> Bools:
        """(tokens,) Whether each token is a content word."""
        return np.array([token.content for token in self.tokens], bool)

    @cached_property
    def classes(self) -> Ints:
        """(tokens,) Each token's index in WORD_CLASSES, which agrees with `pos`."""
        return np.array([_CLASS[token.pos] for token in self.tokens], int)

    @cached_property
    def span_classes(self) -> Ints:
        """(spans,) The same for each span."""
        return np.array([_CLASS[token.pos] for token in self.spans], int)


class Belief(_Sharing):
    """What the early evidence makes of a passage's candidates, which late evidence builds on."""

    def __init__(self, passage: Passage, logits: Floats, fits: Mapping[str, Floats]) -> None:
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


_Span = tuple[int, Token, Sequence[Reading], Multiword | None]


def _spans(segments: Sequence[Segment], tokens: list[Token], readings: Readings) -> list[_Span]:
    """Return each span's first token, what it reads as, its readings, and the rival that it is."""
    rivals: list[_Span] = []
    contested: set[int] = set()
    start = 0
    for segment in segments:
        for rival in segment.multiwords:
            places = tuple([start + place for place in rival.places])
            contested.update(places)
            moved = rival._replace(places=places)
            rivals.append((places[0], rival.token, readings(rival.token), moved))
        start += len(segment.tokens)
    spans: list[_Span] = [
        (place, tokens[place], own, None)
        for place, own in enumerate(map(readings, tokens))
        if own or place in contested
    ]
    return sorted(spans + rivals, key=itemgetter(0)) if rivals else spans


_Block = tuple[int, int, int, int]


@lru_cache(maxsize=8)
def _blocks(lexicon: Lexicon) -> Callable[[str, str | None], list[_Block]]:
    """Return a look-up of a reading's senses, as blocks of adjacent rows.

    A block is its first row, its size, its part of speech, and how many senses come before it.
    """

    @lru_cache(maxsize=1 << 15)
    def blocks(lemma: str, pos: str | None) -> list[_Block]:
        rows = [row for row, sense in lexicon.entry(lemma) if sense.pos == pos]
        cuts = [n for n, row in enumerate(rows) if not n or row != rows[n - 1] + 1]
        return [(rows[a], b - a, _POS[pos], a) for a, b in pairwise([*cuts, len(rows)])]

    return blocks
