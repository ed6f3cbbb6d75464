"""Dictionaries with a row for each sense: CSV, TSV and Excel."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from pylex._support.cells import restore
from pylex._support.tables import Row, Table, find_table, read_table
from pylex.errors import LexiconError
from pylex.lexicons import fields
from pylex.lexicons.builder import MAX_BYTES, LexiconBuilder, named
from pylex.lexicons.frequencies import Number

WORKSHEET = "occurrences"
"""The column that marks a table from `pylex missing`, whose rows may be left blank."""

_SOUGHT = [fields.NAMES["word"].split(), fields.NAMES["definition"].split()]
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_MAX_ROWS = 1 << 20  # Excel's own limit
_MAX_COLUMNS = 256


def read_text(text: str, builder: LexiconBuilder) -> None:
    """Read CSV or TSV."""
    table = read_table((line[0] for line in _LINE.finditer(text)), builder.name, _SOUGHT)
    builder.frequencies.commas_between_cells = table.separator == ","
    _read(table._replace(rows=map(_restored, table.rows)), "line", builder)


def read_workbook(content: bytes, builder: LexiconBuilder) -> None:
    """Read each sheet that has a header. A formula gives the value that was saved with it."""
    for title, rows in _sheets(content, builder.name):
        place = f"sheet {title!r}"
        if table := find_table(rows, f"{builder.name}, {place}", _SOUGHT):
            _read(table, f"{place}, row", builder)
        elif rows:
            builder.notes.append(f"{place} was not read: no header names 'word' and 'definition'")


def _restored(row: Row) -> Row:
    return Row(row.line, [*map(restore, row.cells)]) if "'" in "".join(row.cells) else row


def _read(table: Table, unit: str, builder: LexiconBuilder) -> None:
    header = tuple(table.header)
    try:
        fields.positions(header)
    except ValueError as error:
        raise builder.fault(f"the header above {unit} {next(table.rows, [2])[0]}", error) from error
    worksheet = table.column(WORKSHEET) is not None
    blank = []
    for row in table.rows:
        place = f"{unit} {row.line}"
        try:
            entry = named(header, table.cells(row))
        except ValueError as error:
            raise builder.fault(place, error) from error
        if worksheet and not entry["definition"].strip():
            blank.append(place)
        else:
            builder.add(place, entry)
    if blank:
        more = f" and {len(blank) - 1:,} more" if blank[1:] else ""
        builder.notes.append(f"rows with no definition yet are left out: {blank[0]}{more}")


def _sheets(content: bytes, name: str) -> list[tuple[str, list[Row]]]:
    from openpyxl import load_workbook

    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).filelist
        if sum(part.file_size for part in parts) > MAX_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_BYTES // 10**6} MB")
        # openpyxl warns of styles and other things that have no bearing on the cells.
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return [(sheet.title, list(_rows(sheet))) for sheet in book.worksheets]
    except Exception as error:  # A damaged workbook raises whatever its parser met.
        raise LexiconError(
            f"{name} cannot be read as an Excel workbook ({error}). Save it again, or as CSV."
        ) from error


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs save a wrong size, which would hide rows.
    for number, values in zip(range(1, _MAX_ROWS + 1), sheet.values, strict=False):
        cells = [_cell(value) for value in values[:_MAX_COLUMNS]]
        if any(cells):
            yield Row(number, cells)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return Number(str(value).removesuffix(".0"))
    return "" if value is None else str(value)
