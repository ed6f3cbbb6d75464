"""Counts and proportions as people write them: with a decimal point or comma, or in groups."""

import re
from contextlib import suppress

from pylex.lexicons import fields

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:[ ']\d{3})+|(?:,\d{3}){2,}|(?:\.\d{3}){2,})")
_ONE_GROUP = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_DECIMAL = re.compile(r"\d*([.,])\d+")
_NO_NUMBER = ("", "-", "na", "n/a", "#n/a", "nan", "null", "none")


class Frequencies:
    """Reads the frequencies of one file, where 1.200 is a decimal only if another is sure to be.

    >>> [Frequencies().read(written, "line 2") for written in ("12", "0,5", "1,234,567", "NA")]
    [12, 0.5, 1234567, None]
    """

    def __init__(self) -> None:
        self.commas_between_cells = False
        """Which is how tables are saved only where numbers have a decimal point."""
        self._decimal_marks: set[str] = set()
        self._doubts: dict[str, tuple[str, str]] = {}

    def read(self, value: object, place: str) -> float | None:
        """Return the number. Raises ValueError with the cause if the value is not one."""
        written = fields.text(value, "frequency")
        if written.isdecimal() and len(written) < 15:
            return int(written)
        if written.lower() in _NO_NUMBER:
            return None
        if type(value) is str and (group := _ONE_GROUP.fullmatch(written)):
            if not self.commas_between_cells:
                self._doubts.setdefault(group[1], (place, written))
            elif group[1] == ",":
                return int(written.replace(",", ""))
        elif type(value) is str and (decimal := _DECIMAL.fullmatch(written)):
            self._decimal_marks.add(decimal[1])
        digits = re.sub(r"\D", "", written) if _GROUPED.fullmatch(written) else written
        with suppress(ValueError):
            if 0 <= (number := float(digits.replace(",", "."))) < 1e15:
                return int(number) if number.is_integer() else number
        raise ValueError(
            f"the frequency must be a number of 0 or more, not {written!r:.60}. "
            "If the column holds something else, rename it"
        )

    def doubt(self) -> tuple[str, str] | None:
        """Return the place and cause of an ambiguity that the rest of the file has not settled."""
        for mark, (place, written) in self._doubts.items():
            if mark not in self._decimal_marks:
                whole = written.replace(mark, "")
                return place, f"the frequency {written} is ambiguous. Write {whole} or {written}0"
        return None


def cell(number: float) -> str:
    """Return the text that is read as this number in any table.

    >>> cell(1200), cell(1.234)
    ('1200', '1.2340')
    """
    return f"{number}0" if _ONE_GROUP.fullmatch(str(number)) else str(number)
