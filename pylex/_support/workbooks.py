"""The rows of Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import islice
from typing import Any, NamedTuple

from pylex._support.files import paired
from pylex._support.tables import Row
from pylex.errors import PylexError

MAX_UNPACKED = 500_000_000
MAX_ROWS = 1 << 20  # Excel's own limit
_MAX_COLUMNS = 1024
# How control characters and the halves of an emoji are saved. Any other _x0020_ is the user's text.
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|D[89A-F][0-9A-F]{2})_")


class Number(str):
    """The text of a workbook's number, in which a point is sure to be a decimal point."""

    __slots__ = ()


class Sheet(NamedTuple):
    """A sheet, whose rows are read lazily and without the empty ones."""

    title: str
    rows: Iterator[Row]
    hidden: bool


def sheets(data: bytes, name: str) -> list[Sheet]:
    """Return a workbook's sheets. A formula gives the value that was saved with it.

    Raises PylexError, now or while reading, if it is damaged, locked or past the limit.
    """
    from openpyxl import load_workbook

    # openpyxl warns of styles and other things that have no bearing on the cells.
    with _reading(name), warnings.catch_warnings(action="ignore"):
        parts = zipfile.ZipFile(io.BytesIO(data)).filelist
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise PylexError(
                f"{name} unpacks past the limit of 500 MB. Split it, or save it as CSV."
            )
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    return [Sheet(s.title, _rows(s, name), s.sheet_state != "visible") for s in book.worksheets]


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs save a wrong size, which would hide rows.
    numbered = enumerate(islice(sheet.values, MAX_ROWS), 1)
    with _reading(name):
        while True:
            with warnings.catch_warnings(action="ignore"):
                batch = list(islice(numbered, 1000))
            if not batch:
                return
            rows = (Row(line, [*map(_cell, values[:_MAX_COLUMNS])]) for line, values in batch)
            yield from (row for row in rows if any(row.cells))


def _cell(value: object) -> str:
    if isinstance(value, str) and "_x" in value:
        return paired(_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value))
    if isinstance(value, float):
        return Number(str(value).removesuffix(".0"))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (PylexError, MemoryError):
        raise
    except Exception as error:  # A damaged workbook raises whatever its parser met.
        raise PylexError(
            f"{name} cannot be read as Excel ({str(error)[:100].rstrip('.')}). "
            "Save it again without a password, or as CSV."
        ) from error
