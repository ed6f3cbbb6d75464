"""Which words follow which in a lexicon's multiwords, which spares most look-ups of them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from pylex._support import cache
from pylex.lexicons import Lexicon
from pylex.text import lists
from pylex.text.lemmas import code

END = 1 << 31
"""Follows a whole multiword, and is no word's code."""
OWNERS = {code(word): f"{word}'s" for word in ("one", "someone")}
"""What a dictionary writes for any possessive, by the code that it begins with."""

_JOINT = re.compile(r"_|(?<=[^_])(?='s?(?:_|$))")
_BUCKET_SHIFT = 17
_NOTHING: frozenset[int] = frozenset()


class WordPairs:
    """Pairs each beginning of a multiword with the word that follows it, both as codes."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        layers = [layer.derived("word-pairs-4", _compile) for layer in lexicon.layers]
        self._pairs = [
            (pairs["firsts"].data, pairs["seconds"].data, pairs["buckets"].data) for pairs in layers
        ]

    def links(
        self, key: str, bases: Sequence[tuple[str, str | None]]
    ) -> tuple[tuple[int, ...], frozenset[int]]:
        """Return the codes that folded words begin with, and those that may follow them."""
        if "/" in key:
            key = key.replace("/", "_")
            bases = self._lexicon.bases(key)
        guises, followers = self._guises(key, bases), list[int]()
        for firsts, seconds, buckets in self._pairs:
            for guise in guises:
                low, high = buckets[guise >> _BUCKET_SHIFT], buckets[(guise >> _BUCKET_SHIFT) + 1]
                if low < high:
                    start = bisect_left(firsts, guise, low, high)
                    followers += seconds[start : bisect_right(firsts, guise, start, high)]
        if "_" in key:
            first = key.partition("_")[0]
            guises = self._guises(first, self._lexicon.bases(first))
        elif key in lists.POSSESSIVES:
            guises = (*guises, *OWNERS)
        return guises, frozenset(followers) if followers else _NOTHING

    def _guises(self, key: str, bases: Sequence[tuple[str, str | None]]) -> tuple[int, ...]:
        if self._lexicon.language == "english":
            return tuple(map(code, {base for base, _ in bases}))
        return (code(self._lexicon.stem(key) or key),)


def _compile(lexicon: Lexicon) -> cache.Arrays:
    def coded(words: str) -> int:
        return code(words if lexicon.language == "english" else lexicon.stem(words) or words)

    pairs = []
    for lemma in lexicon.lemmas():
        lemma = lemma.replace("/", "_")
        joints = [] if lemma.isalpha() else [*_JOINT.finditer(lemma)]
        for joint in joints:
            following = _JOINT.split(lemma[joint.end() :], 1)[0]
            pairs.append(coded(lemma[: joint.start()]) << 32 | coded(following))
        if joints:
            pairs.append(coded(lemma) << 32 | END)
    ordered = np.unique(np.array(pairs, np.uint64))
    firsts = (ordered >> 32).astype(np.uint32)
    buckets = firsts.searchsorted(np.arange(0, END + 1, 1 << _BUCKET_SHIFT)).astype(np.uint32)
    return {"firsts": firsts, "seconds": ordered.astype(np.uint32), "buckets": buckets}
