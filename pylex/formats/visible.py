"""The text that a reader sees in a file, and where each part of it stands in the file."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

PARAGRAPH = "\n\n"

_START = itemgetter(0)


class Run(NamedTuple):
    """Visible text that is copied from the file, or that stands for an entity or a tag there."""

    start: int
    source_start: int
    source_end: int


class Visible:
    """Collects visible text, which starts at `offset` in its document."""

    def __init__(self, offset: int = 0) -> None:
        self._runs: list[Run] = []
        self._parts: list[str] = []
        self._end = offset
        self._gap = ""

    @property
    def text(self) -> str:
        """All that was added."""
        return "".join(self._parts)

    @property
    def last(self) -> str:
        """The last character, if there is one."""
        return self._parts[-1][-1] if self._parts else ""

    @property
    def runs(self) -> list[Run]:
        """The runs, and an empty one that marks where the last ends."""
        ends = [Run(self._end, run.source_end, run.source_end) for run in self._runs[-1:]]
        return self._runs + ends

    def add(self, text: str, source_start: int, source_end: int) -> None:
        """Add the text that a part of the file gives."""
        if not text:
            return
        if gap := self._gap:
            self._gap = ""
            self.add(gap, source_start, source_start)
        self._runs.append(Run(self._end, source_start, source_end))
        self._parts.append(text)
        self._end += len(text)

    def separate(self, gap: str) -> None:
        """Put a space, a line break or PARAGRAPH before any more text. The widest gap wins."""
        if self._parts:
            gaps = (self._gap, gap)
            both_breaks = gaps == ("\n", "\n")
            self._gap = (
                PARAGRAPH if both_breaks else max(gaps, key=["", " ", "\n", PARAGRAPH].index)
            )


def source_span(runs: Sequence[Run], start: int, end: int) -> tuple[int, int]:
    """Return where a part of the visible text stands in the file.

    >>> source_span([Run(0, 3, 6), Run(3, 6, 14), Run(4, 14, 15)], 0, 4)  # <b>caf&eacute;.
    (3, 14)
    """
    if not runs:
        return start, end
    first = runs[max(bisect_right(runs, start, key=_START) - 1, 0)]
    source_start = min(first.source_start + start - first.start, first.source_end)
    if end <= start:
        return source_start, source_start
    following = bisect_left(runs, end, key=_START)
    last = runs[following - 1]
    if following < len(runs) and runs[following].start == end:
        return source_start, last.source_end
    return source_start, min(last.source_start + end - last.start, last.source_end)


def covering(runs: Sequence[Run], start: int, end: int) -> Sequence[Run]:
    """Return the runs that `source_span` needs for any part of the text from `start` to `end`."""
    first = max(bisect_right(runs, start, key=_START) - 1, 0)
    return runs[first : bisect_right(runs, end, key=_START)]
