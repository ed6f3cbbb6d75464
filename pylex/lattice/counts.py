"""How often words occur, alone and one or two places before each other."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from pylex._support.cache import Arrays
from pylex.features.arrays import Floats, Ints
from pylex.lexicons import fold

DISTANCES = (1, 2)
EDGE = ""
"""Stands before and after a sentence, and for the marks that end one."""

_PIECE = re.compile(r"\w+?(?=n't)|n't|'\w+|\w+|[^\w\s]")
_NUMBER = re.compile(r"\d+")
_QUOTES = re.compile("``|''|[“”]")


def pieces(text: str, fold: Callable[[str], str] = fold) -> list[str]:
    """Return a text's words and marks as they are counted, given its lexicon's `fold`.

    >>> pieces("Don't pay 40 francs!")
    ['do', "n't", 'pay', '0', 'francs', '']
    """
    plain = _NUMBER.sub("0", _QUOTES.sub('"', fold(text).replace("_", " ")))
    return [EDGE if piece in ".!?" else piece for piece in _PIECE.findall(plain)] or [EDGE]


def numbered(sentences: Iterable[Sequence[str]]) -> tuple[list[str], Ints]:
    """Return the words, the commonest first, and all the sentences as numbers between edges."""
    stream = [EDGE] * 3  # Enough for a pair at each distance, even in an empty text.
    for sentence in sentences:
        stream += [*sentence, EDGE] if sentence[-1] == EDGE else [*sentence, EDGE, EDGE]
    numbers = {word: number for number, (word, _) in enumerate(Counter(stream).most_common())}
    return list(numbers), np.fromiter(map(numbers.__getitem__, stream), np.int64)


def packed(words: Sequence[str]) -> Ints:
    """Return words as one array of bytes."""
    return np.frombuffer("\n".join(words).encode(errors="replace"), np.uint8)


def unpacked(array: Ints) -> dict[str, int]:
    """Return the number of each packed word."""
    return {word: number for number, word in enumerate(array.tobytes().decode().split("\n"))}


def count(sentences: Iterable[Sequence[str]]) -> dict[str, Ints]:
    """Return the arrays that `Counts` reads."""
    words, stream = numbered(sentences)
    arrays = {"words": packed(words), "totals": np.bincount(stream)}
    for distance in DISTANCES:
        keys, counts = np.unique(
            stream[:-distance] * len(words) + stream[distance:], return_counts=True
        )
        # The gaps between keys, split into planes of bytes, compress to a third of the size.
        gaps = np.diff(keys, prepend=0).astype("<i8")
        arrays[f"gaps{distance}"] = gaps.view(np.uint8).reshape(-1, 8).T.copy()
        arrays[f"counts{distance}"] = np.minimum(counts, 0xFFFF).astype(np.uint16)
    return arrays


class Counts:
    """The counts of one text, each of which is worth `weight`."""

    def __init__(self, arrays: Arrays, weight: float = 1) -> None:
        self._arrays, self._weight = arrays, weight
        self._numbers = unpacked(arrays["words"])
        self._totals = np.append(arrays["totals"], 0)
        self._keys = {d: arrays[f"gaps{d}"].T.copy().view("<i8").cumsum() for d in DISTANCES}
        self.size = weight * float(self._totals.sum())

    def numbers(self, words: Iterable[str]) -> Ints:
        """Return the words' numbers, with -1 for those that the text lacks."""
        return np.array([self._numbers.get(word, -1) for word in words], np.int64)

    def alone(self, words: Ints) -> Floats:
        """Return how often each word occurs."""
        return np.asarray(self._weight * self._totals[words], float)

    def together(self, words: Ints, later: Ints, distance: int) -> Floats:
        """Return how often each word has the later one so many places on."""
        keys, wanted = self._keys[distance], words * len(self._numbers) + later
        places = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        found = (keys[places] == wanted) & (words >= 0) & (later >= 0)
        return np.asarray(self._weight * (self._arrays[f"counts{distance}"][places] * found), float)
