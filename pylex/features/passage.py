"""A passage's words and their candidate senses, as flat arrays for the knowledge sources."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from pylex.lexicons.sense import PARTS_OF_SPEECH, Sense
from pylex.text.tokens import WORD_CLASSES, Segment, Token

if TYPE_CHECKING:
    from pylex._support.model import Model
    from pylex.lexicons import Lexicon

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
T = TypeVar("T")

NOUN, VERB, ADJECTIVE, ADVERB, UNMARKED = range(5)
_POS = {pos: code for code, pos in enumerate((*PARTS_OF_SPEECH, None))}
_CLASS = {name: code for code, name in enumerate(WORD_CLASSES)}


class Passage:
    """Consecutive sentences of one document, or of several short ones, ready to be scored.

    Tokens, words (the tokens that take a sense) and candidates (the senses that a word could
    take) are each numbered from 0 across the passage. A word's candidates are adjacent.
    """

    belief: Floats
    """For late findings: each candidate's probability on the evidence so far."""

    def __init__(
        self,
        segments: Sequence[Segment],
        lexicon: Lexicon,
        model: Model,
        takes_sense: Callable[[Token], bool],
        documents: Sequence[int] | None = None,
    ) -> None:
        """Find the candidates; `documents` numbers each sentence's, if there are several."""
        self.segments, self.lexicon, self.model = segments, lexicon, model
        self.tokens = [token for segment in segments for token in segment.tokens]
        lengths = [len(segment.tokens) for segment in segments]
        self.sentence: Ints = np.repeat(np.arange(len(segments)), lengths)
        """Each token's sentence."""
        self.document: Ints = np.array(documents or [0] * len(segments), int)[self.sentence]
        """Each token's document. One document's words are never evidence for another's."""

        self.senses: list[Sense] = []
        """Each candidate's sense."""
        rows: list[int] = []
        readings = []
        groups: dict[tuple[str, str | None], tuple[list[int], list[Sense]]] = {}
        for place, token in enumerate(self.tokens):
            if not takes_sense(token):
                continue
            for lemma, pos, fit in token.readings:
                if (group := groups.get((lemma, pos))) is None:
                    entry = [pair for pair in lexicon.entry(lemma) if pair[1].pos == pos]
                    group = groups[lemma, pos] = [r for r, _ in entry], [s for _, s in entry]
                rows += group[0]
                self.senses += group[1]
                readings.append((place, _POS[pos], len(group[0]), fit))
        table = np.array(readings).reshape(-1, 4).T
        places, codes, sizes = table[:3].astype(int)

        self.rows: Ints = np.array(rows, int)
        """Each candidate's row in the lexicon."""
        self.reading: Ints = np.repeat(np.arange(len(sizes)), sizes)
        """A number that candidates share if they are one token's senses of one lemma and pos."""
        self.rank: Ints = np.arange(len(rows)) - (sizes.cumsum() - sizes)[self.reading]
        """Each candidate's place in the dictionary's order for its reading, from 0."""
        self.token: Ints = places[self.reading]
        self.pos: Ints = codes[self.reading]
        self.fit: Floats = table[3][self.reading]
        starts = np.diff(self.token, prepend=-1) != 0
        self.word: Ints = starts.cumsum() - 1
        """Each candidate's word."""
        self.first: Ints = np.append(np.flatnonzero(starts), len(rows))
        """Each word's first candidate, and then the number of candidates."""
        self.places: Ints = self.token[starts]
        """Each word's token."""
        self.bounds: Ints = self.sentence[self.places].searchsorted(np.arange(len(segments) + 1))
        """Each sentence's first word, and then the number of words."""
        self._shared: dict[Callable[[Passage], Any], Any] = {}

    def __len__(self) -> int:
        return len(self.senses)

    def candidates(self, word: int) -> range:
        """Return the candidates of a word."""
        return range(self.first[word], self.first[word + 1])

    def sentences(self) -> list[range]:
        """Return the words of each sentence."""
        return [range(start, stop) for start, stop in pairwise(self.bounds.tolist())]

    @cached_property
    def classes(self) -> Ints:
        """Each token's index in WORD_CLASSES, which agrees with `pos` on the open classes."""
        return np.array([_CLASS[token.pos] for token in self.tokens], int)

    def shared(self, compute: Callable[[Passage], T]) -> T:
        """Return `compute(self)`, worked out once for all the sources that want it."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        return cast(T, self._shared[compute])

    def forget(self) -> None:
        """Free what `shared` has kept."""
        self._shared.clear()

    def best(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return, for each candidate, the largest value among its word's candidates."""
        return np.maximum.reduceat(values, self.first[:-1])[self.word]

    def softmax(self, logits: Floats) -> Floats:
        """Return each candidate's probability among its word's candidates."""
        odds = np.exp(logits - self.best(logits))
        return np.asarray(odds / np.add.reduceat(odds, self.first[:-1])[self.word])

    def cells(self, words: Ints, others: Ints, among: Bools) -> tuple[Ints, Ints, Ints]:
        """Pair each word's candidates `among` these with the other's; return link, left, right."""
        kept = np.flatnonzero(among)
        first = kept.searchsorted(self.first)
        sizes = np.diff(first)
        areas = sizes[words] * sizes[others]
        link = np.repeat(np.arange(len(words)), areas)
        cell = np.arange(len(link)) - (areas.cumsum() - areas)[link]
        row, column = np.divmod(cell, sizes[others][link])
        return link, kept[first[words][link] + row], kept[first[others][link] + column]
