"""The evidence on a recogniser's words, as knowledge sources."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from pylex.features.arrays import Ints
from pylex.features.findings import Finding, SpanCues, SpanPairs, SpanPoints
from pylex.features.passage import Passage
from pylex.lattice.spellings import NEIGHBOURS, Spellings
from pylex.sources import Source
from pylex.text.tokens import Token


class WordEvidence(Source):
    """One kind of evidence on the words themselves, whatever their senses."""

    on_spans = True

    def __init__(
        self, name: str, words: Spellings, numbers: Mapping[Token, int], unit: int
    ) -> None:
        """`numbers` gives the spelling that each token is."""
        self.name, self.unit, self._words, self._spellings = name, unit, words, numbers

    def findings(self, passage: Passage) -> Iterator[Finding]:
        """Yield the points for each word and, from its neighbours, for pairs of words."""
        words = self._words
        spellings = np.array([self._spellings[span] for span in passage.spans], int)
        yield SpanPoints(self.unit * words.own[self.name][spellings])
        if self.name != NEIGHBOURS:
            return
        span_of: Ints = np.full(len(words.open), -1)
        span_of[spellings] = np.arange(len(spellings))
        left, right, odds = span_of[words.pairs[0]], span_of[words.pairs[1]], words.pairs[2]
        sentence = passage.sentence[passage.places]
        here = (left >= 0) & (right >= 0) & (sentence[left] == sentence[right])
        yield SpanPairs(left[here], right[here], self.unit * odds[here])

        offset = words.position[spellings[0]] - passage.places[0]
        spans, tokens = span_of[words.cues[0]], words.cues[1] - offset
        here = (spans >= 0) & (tokens >= 0) & (tokens < len(passage.tokens))
        yield SpanCues(spans[here], tokens[here])
