"""Senses' parts of speech and concepts' headwords, which tagging wants too often to decode."""

import marshal
import re
from collections.abc import Iterable

import numpy as np

from pylex._support.cache import Arrays
from pylex._support.memory import collector_paused
from pylex.lexicons.sense import PARTS_OF_SPEECH, Sense

_LETTERS = dict(zip((*PARTS_OF_SPEECH, None), b"nvarx", strict=True))
_RUNS = {pos: re.compile(b"%c+" % letter) for pos, letter in _LETTERS.items()}


@collector_paused()
def outline_arrays(senses: Iterable[Sense]) -> Arrays:
    """Return the arrays of an Outline."""
    classes = bytearray()
    concepts: dict[str, dict[str, None]] = {}
    for sense in senses:
        classes.append(_LETTERS[sense.pos])
        concepts.setdefault(sense.concept, {})[sense.headword] = None
    headwords = [marshal.dumps(tuple(own)) for own in concepts.values()]
    return {
        "classes": np.array(classes, np.uint8),
        "headwords": np.frombuffer(b"".join(headwords), np.uint8),
        "offsets": np.cumsum([0, *map(len, headwords)], dtype=np.uint32),
    }


class Outline:
    """Looks up one dictionary's senses without decoding them."""

    def __init__(self, arrays: Arrays) -> None:
        self._classes = arrays["classes"].tobytes()
        self._headwords, self._offsets = arrays["headwords"].data, arrays["offsets"].data

    def runs(self, rows: range, pos: str | None) -> Iterable[tuple[int, int]]:
        """Return the start and end of each run of some rows that has a part of speech."""
        return map(re.Match.span, _RUNS[pos].finditer(self._classes, rows.start, rows.stop))

    def headwords(self, concept: int) -> tuple[str, ...]:
        """Return the headwords of a concept, given its number in the order of first rows."""
        start, end = self._offsets[concept], self._offsets[concept + 1]
        found: tuple[str, ...] = marshal.loads(self._headwords[start:end])
        return found
