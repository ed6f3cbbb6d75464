"""Write records as a table or as JSON. A record's values are text, numbers or tuples of text."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from pylex._support.cells import safe
from pylex._support.workbooks import MAX_ROWS
from pylex.errors import PylexError
from pylex.lexicons import fields, frequencies

Record = Mapping[str, Any]

_EXCEL_CELL = (1 << 15) - 1


def write_text(out: TextIO, columns: Sequence[str], records: Iterable[Record], sep: str) -> None:
    """Write CSV or TSV in which no cell is a formula."""
    writer = csv.writer(out, delimiter=sep, lineterminator="\n")
    writer.writerow(columns)
    for row in _rows(columns, records):
        writer.writerow(safe(v) if isinstance(v, str) else frequencies.cell(v) for v in row)


def write_workbook(path: Path, columns: Sequence[str], records: Iterable[Record]) -> None:
    """Write an Excel workbook in which text is marked as text."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("senses")

    def cell(value: object) -> object:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        if len(value) > _EXCEL_CELL or ILLEGAL_CHARACTERS_RE.search(value):
            raise PylexError(f"Excel cannot hold the cell {value!r:.60}. Write CSV instead.")
        text = Cell(sheet, 1, 1, value)
        text.data_type = "s"
        return text

    try:
        for number, row in enumerate(chain([columns], _rows(columns, records)), 1):
            if number > MAX_ROWS:
                raise PylexError(f"Excel holds only {MAX_ROWS:,} rows. Write CSV instead.")
            sheet.append(list(map(cell, row)))
    finally:
        sheet.close()
    book.save(path)


def json_lines(columns: Sequence[str], records: Iterable[Record]) -> Iterator[str]:
    """Yield an object for each record, without its empty values."""
    for record in records:
        kept = {column: record[column] for column in columns if column in record}
        yield json.dumps(kept, ensure_ascii=False)


def _rows(columns: Sequence[str], records: Iterable[Record]) -> Iterator[list[Any]]:
    for record in records:
        values = ((column, record.get(column, "")) for column in columns)
        yield [fields.cell(v, column) if isinstance(v, tuple) else v for column, v in values]
