"""Reads a recogniser's words as sentences, in which the likeliest words have rivals."""

from __future__ import annotations

from bisect import bisect
from itertools import chain, pairwise

import numpy as np

from pylex._support.parallel import batched
from pylex.lattice.spellings import Spellings
from pylex.text import Given, Reader
from pylex.text.sentences import PASSAGE_TOKENS
from pylex.text.tokens import Multiword, Segment, Token

# The words on each side that a rival's parts of speech are judged among.
_REACH = 4


def read(words: Spellings, reader: Reader) -> tuple[list[Segment], list[Token]]:
    """Return the sentences of the guessed words with their rivals, and each spelling's token."""
    guess = words.guess()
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

    contested, start = [], 0
    for segment in segments:
        others = (
            Multiword((place,), tokens[spelling], 0.0)
            for place in range(len(segment.tokens))
            for spelling in words.of_position(start + place)
            if spelling != guess[start + place]
        )
        contested.append(segment._replace(multiwords=tuple(others)))
        start += len(segment.tokens)
    return contested, tokens
