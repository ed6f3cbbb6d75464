"""Each sense's part of speech and headword, which tagging wants too often to decode senses for."""

import re
from collections.abc import Iterable

import numpy as np

from pylex._support.cache import Arrays
from pylex.lexicons.sense import PARTS_OF_SPEECH, Sense
from pylex.lexicons.store import collector_paused

_LETTERS = dict(zip((*PARTS_OF_SPEECH, None), b"nvarx", strict=True))
_RUNS = {pos: re.compile(b"%c+" % letter) for pos, letter in _LETTERS.items()}


@collector_paused()
def outline_arrays(senses: Iterable[Sense]) -> Arrays:
    """Return the arrays of an Outline."""
    rows = [(_LETTERS[sense.pos], sense.headword.encode()) for sense in senses]
    return {
        "classes": np.array([letter for letter, _ in rows], np.uint8),
        "headwords": np.frombuffer(b"".join([headword for _, headword in rows]), np.uint8),
        "offsets": np.cumsum([0, *(len(headword) for _, headword in rows)], dtype=np.uint32),
    }


class Outline:
    """Looks up one dictionary's senses by row."""

    def __init__(self, arrays: Arrays) -> None:
        self._classes = arrays["classes"].tobytes()
        self._headwords, self._offsets = arrays["headwords"].data, arrays["offsets"].data

    def runs(self, rows: range, pos: str | None) -> list[tuple[int, int]]:
        """Return the start and size of each run of some rows that has a part of speech."""
        found = _RUNS[pos].finditer(self._classes, rows.start, rows.stop)
        return [(run.start(), len(run[0])) for run in found]

    def headword(self, row: int) -> str:
        """Return the headword in a row."""
        return str(self._headwords[self._offsets[row] : self._offsets[row + 1]], "utf-8")
