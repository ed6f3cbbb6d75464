"""A passage in which one position may be any of several words."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from itertools import chain, pairwise

import numpy as np

from pylex._support.parallel import batched
from pylex.features.passage import Bools, Floats, Ints, Passage
from pylex.lattice.spellings import Words
from pylex.lexicons import Sense
from pylex.text import Given, Reader
from pylex.text.sentences import PASSAGE_TOKENS
from pylex.text.tokens import Segment, Token

NO_SENSE = Sense("", "", None, "")
"""The one candidate of a function word or an unknown word, which can win all the same."""

# The words on each side that a rival's parts of speech are judged among.
_REACH = 4


def read(words: Words, guess: Ints, reader: Reader) -> tuple[list[Segment], list[Token]]:
    """Return the sentences of the guessed words, and a token for every spelling in its place."""
    texts = [words.texts[spelling] for spelling in guess]
    ends = [n + 1 for n, text in enumerate(texts) if text in (".", "!", "?")]
    segments = reader.given(
        [list(map(Given, texts[start:stop])) for start, stop in pairwise([0, *ends, len(texts)])]
    )
    guessed = [token for segment in segments for token in segment.tokens]
    tokens = [guessed[position] for position in words.position]
    starts = [0, *ends]
    rivals = np.setdiff1d(np.arange(len(tokens)), guess).tolist()
    windows, places = [], []
    for rival in rivals:
        at = words.position[rival]
        before = texts[max(at - _REACH, starts[bisect(starts, at) - 1]) : at]
        window = [*before, words.texts[rival], *texts[at + 1 : at + 1 + _REACH]]
        windows.append(list(map(Given, window)))
        places.append(len(before))
    judged = chain.from_iterable(map(reader.given, batched(windows, len, PASSAGE_TOKENS)))
    for rival, place, segment in zip(rivals, places, judged, strict=True):
        tokens[rival] = segment.tokens[place]._replace(start=guessed[words.position[rival]].start)
    return segments, tokens


def _offering(segment: Segment, offers: Mapping[int, Sequence[Token]]) -> Segment:
    """Return a sentence whose tokens have the readings of those on offer at their offsets."""
    tokens = (
        token._replace(readings=tuple(r for offer in offers[token.start] for r in offer.readings))
        for token in segment.tokens
    )
    return segment._replace(tokens=tuple(tokens))


class Lattice(Passage):
    """A word here is a position, and its candidates are the senses of all its spellings.

    The knowledge sources see `inner` instead, where each spelling is a word in the company of the
    guessed ones, so that they rank its senses as they would if it were certain.
    """

    def __init__(
        self,
        plain: Passage,
        words: Words,
        tokens: Sequence[Token],
        offered: Sequence[Sequence[int]],
        takes_sense: Callable[[Token], bool],
    ) -> None:
        """Take a passage of the guessed words, and each token's spellings with the guess last."""
        self.segments, self.tokens, self.sentence = plain.segments, plain.tokens, plain.sentence
        self.lexicon, self.model = plain.lexicon, plain.model
        sensible = [
            [s for s in own if tokens[s].readings and takes_sense(tokens[s])] for own in offered
        ]
        offers = {
            t.start: [tokens[s] for s in own] for t, own in zip(self.tokens, sensible, strict=True)
        }
        segments = [_offering(segment, offers) for segment in self.segments]
        self.inner = Passage(segments, self.lexicon, self.model, lambda token: True)
        owners = [s for own in sensible for s in own for _ in tokens[s].readings]
        spelling = np.array(owners, int)[self.inner.reading]
        _regroup(self.inner, spelling)

        blanks = np.setdiff1d([s for own in offered for s in own if words.open[s]], spelling)
        spelling = np.append(spelling, blanks).astype(int)
        order = np.argsort(spelling, kind="stable")
        self.outer: Ints = np.argsort(order)[: len(self.inner)]
        """The candidate that each of `inner`'s is."""
        self.spelling: Ints = spelling[order]
        """Each candidate's spelling, as `words` numbers them."""
        self.offset = int(words.position[offered[0][0]])
        """The position of the first token."""
        senses = [*self.inner.senses, *[NO_SENSE] * len(blanks)]
        self.senses = [senses[c] for c in order.tolist()]
        self.token = words.position[self.spelling] - self.offset
        self.fit = np.append(self.inner.fit, np.zeros(len(blanks)))[order]
        self.spelled = copy(self)
        """The same candidates, with each spelling as a word."""
        _regroup(self, self.token)
        _regroup(self.spelled, self.spelling)

    def beam(self, points: Floats, size: int) -> Bools:
        """Return the senses that a position keeps when its words take turns to name their best."""

        def places(passage: Passage, keys: Floats | Ints) -> Ints:
            return np.argsort(np.lexsort((keys, passage.word))) - passage.first[passage.word]

        turn = places(self.spelled, -points)
        return np.asarray((turn == 0) | (places(self, turn) < size))


def _regroup(passage: Passage, groups: Ints) -> None:
    """Make each run of candidates in one group a word."""
    starts = np.diff(groups, prepend=-1) != 0
    passage.word = starts.cumsum() - 1
    passage.first = np.append(np.flatnonzero(starts), len(groups))
    passage.places = passage.token[starts]
    sentences = np.arange(len(passage.segments) + 1)
    passage.bounds = passage.sentence[passage.places].searchsorted(sentences)
