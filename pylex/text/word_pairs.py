"""Which words follow which in a lexicon's multiwords, which spares most look-ups of them."""

import re
from collections.abc import Sequence
from typing import Any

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
_PARTS = ("buckets", "firsts", "starts", "seconds")
_USUAL = {own: own for own in (frozenset[int](), frozenset({END}))}
"""The followers of most forms, which share one set."""


class WordPairs:
    """Pairs each beginning of a multiword with the word that follows it, both as codes."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._english = lexicon.language == "english"
        layers = [layer.derived("word-pairs-5", _compile) for layer in lexicon.layers]
        self._pairs = [[pairs[part].data for part in _PARTS] for pairs in layers]

    def links(
        self, key: str, bases: Sequence[tuple[str, str | None]]
    ) -> tuple[tuple[int, ...], frozenset[int]]:
        """Return the codes that folded words begin with, and those that may follow them."""
        if "/" in key:
            key = key.replace("/", "_")
            bases = self._lexicon.bases(key)
        guises, found = self._guises(key, bases), []
        for buckets, firsts, starts, seconds in self._pairs:
            for guise in guises:
                row = buckets[guise * len(buckets) // END]
                while firsts[row] < guise:
                    row += 1
                if firsts[row] == guise:
                    found += seconds[starts[row] : starts[row + 1]].tolist()
        followers = frozenset(found)
        if "_" in key:
            first = key.partition("_")[0]
            guises = self._guises(first, self._lexicon.bases(first))
        elif key in lists.POSSESSIVES:
            guises = (*guises, *OWNERS)
        return guises, _USUAL.get(followers, followers)

    def _guises(self, key: str, bases: Sequence[tuple[str, str | None]]) -> tuple[int, ...]:
        if self._english:
            return tuple(map(code, dict(bases)))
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
    firsts, starts = np.unique(np.append(ordered >> 32, np.uint64(END)), return_index=True)
    size = 1 << len(firsts).bit_length()
    buckets = firsts.searchsorted(np.arange(0, END, END // size, dtype=np.uint64))
    parts: tuple[Any, ...] = buckets, firsts, starts, ordered
    return {name: part.astype(np.uint32) for name, part in zip(_PARTS, parts, strict=True)}
