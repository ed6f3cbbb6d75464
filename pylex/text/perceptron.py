"""NLTK's averaged perceptron tagger, compiled to arrays and run on a whole passage at once."""

import json
from functools import cache as once
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pylex._support import cache
from pylex.text.tags import PENN

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]

# What stands before and after a sentence, as words and as tags.
START = "-START-"
_MARGINS = (START, "-START2-", "-END-", "-END2-")
TAGS = (*PENN, *_MARGINS)

# Each feature that looks at no tag: its name, which of a word's codes it reads, and which word.
_WORD, _ENDING, _SUFFIX, _INITIAL, _FIXED = range(5)
_FEATURES = (
    ("i word", _WORD, 0),
    ("i suffix", _SUFFIX, 0),
    ("i pref1", _INITIAL, 0),
    ("i-1 word", _WORD, -1),
    ("i-1 suffix", _ENDING, -1),
    ("i-2 word", _WORD, -2),
    ("i+1 word", _WORD, 1),
    ("i+1 suffix", _ENDING, 1),
    ("i+2 word", _WORD, 2),
)
_FIXED_LEAD = 12.0
_MAX_ROUNDS = 16


class Perceptron:
    """Gives the tags that `nltk.pos_tag` gives, and the scores behind them."""

    def __init__(self) -> None:
        self._arrays = cache.arrays("perceptron-1", _compile)
        strings = self._arrays["strings"].tobytes().decode().split("\n")
        self._ids = dict(zip(strings, range(len(strings)), strict=True))

    def codes(self, word: str, tag: str | None = None) -> tuple[int, ...]:
        """Return the five numbers that stand for a word, which must take `tag` if there is one."""
        get, normal = self._ids.get, _normal(word)
        fixed = TAGS.index(tag) if tag else int(self._arrays["fixed"][get(word, 0)])
        return get(normal, 0), get(normal[-3:], 0), get(word[-3:], 0), get(word[:1], 0), fixed

    def margins(self) -> list[tuple[int, ...]]:
        """Return the codes of the two places before a sentence and the two after it."""
        tags = (_MARGINS[1], _MARGINS[0], *_MARGINS[2:])  # NLTK has the first two words crossed.
        return [self.codes(word, tag) for word, tag in zip(_MARGINS, tags, strict=True)]

    def tag(self, codes: Ints, places: Ints) -> tuple[Ints, Floats]:
        """Return the tag of each row of codes, and each tag's score at the places of words."""
        weights, rows, history, pairs = map(
            self._arrays.__getitem__, ("weights", "rows", "history", "pairs")
        )
        alone = np.zeros((len(places), len(PENN)), np.float32)
        for feature, (_, code, shift) in enumerate(_FEATURES):
            alone += weights.take(rows[feature].take(codes[places + shift, code]), axis=0)
        tags = codes[:, _FIXED].copy()
        free = tags[places] < 0

        def score(words: Ints) -> Floats:
            at = places[words]
            previous = tags[at - 1]
            total: Floats = weights.take(pairs[codes[at, _WORD], previous], axis=0)
            total += alone[words] + history[previous, tags[at - 2]]
            return total

        # A tag depends on the two before it. Guessing them all, then redoing those that follow
        # a change, ends where tagging from left to right does, in a few steps over arrays.
        todo = np.flatnonzero(free)
        tags[places[todo]] = alone[todo].argmax(axis=1)
        for _ in range(_MAX_ROUNDS):
            if not len(todo):
                break
            at, best = places[todo], score(todo).argmax(axis=1)
            changed = np.zeros(len(codes), bool)
            changed[at] = best != tags[at]
            tags[at] = best
            todo = np.flatnonzero(free & (changed[places - 1] | changed[places - 2]))
        scores = score(np.arange(len(places)))
        # A word that NLTK never doubts keeps its lead, but its context still has a say.
        scores[~free, tags[places[~free]]] += _FIXED_LEAD
        return tags, scores


@once
def perceptron() -> Perceptron:
    """Return the process's one tagger."""
    return Perceptron()


def _normal(word: str) -> str:
    if word in _MARGINS:
        return word
    if "-" in word and word[0] != "-":
        return "!HYPHEN"
    if word[:1].isdigit():
        return "!YEAR" if word.isdigit() and len(word) == 4 else "!DIGITS"
    return word.lower()


def _compile() -> cache.Arrays:
    from pylex.data import locate

    features, fixed = (
        json.loads((locate("tagger") / f"averaged_perceptron_tagger_eng.{part}.json").read_bytes())
        for part in ("weights", "tagdict")
    )
    row = {name: number for number, name in enumerate(features, 1)}  # Row 0 weighs nothing.
    weights = np.zeros((len(row) + 1, len(PENN)), np.float32)
    for name, scores in features.items():
        weights[row[name], [PENN.index(tag) for tag in scores]] = list(scores.values())
    strings = ["", *sorted({name.rpartition(" ")[2] for name in features} | set(fixed))]

    def rows(name: str) -> list[int]:
        return [row.get(f"{name} {string}", 0) for string in strings]

    def history(one: str, two: str) -> Any:
        names = ("bias", f"i-1 tag {one}", f"i-2 tag {two}", f"i tag+i-2 tag {one} {two}")
        return weights[[row.get(name, 0) for name in names]].sum(axis=0)

    return {
        "strings": np.frombuffer("\n".join(strings).encode(), np.uint8),
        "weights": weights,
        "rows": np.array([rows(name) for name, _, _ in _FEATURES], np.int32),
        "pairs": np.array([rows(f"i-1 tag+i word {tag}") for tag in TAGS], np.int32).T.copy(),
        "history": np.array([[history(one, two) for two in TAGS] for one in TAGS]),
        "fixed": np.array([PENN.index(fixed[s]) if s in fixed else -1 for s in strings], np.int8),
    }
