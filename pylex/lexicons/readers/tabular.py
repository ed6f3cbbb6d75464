"""Dictionaries with a row for each sense: CSV, TSV and Excel."""

import re
from collections.abc import Mapping
from functools import partial

from pylex._support import workbooks
from pylex._support.cells import restore
from pylex._support.tables import Row, Table, find_table, read_table
from pylex.lexicons import fields
from pylex.lexicons.builder import LexiconBuilder

WORKSHEET = "occurrences"
"""The column that marks a table from `pylex missing`, whose rows may be left blank."""

_SOUGHT = ("word", "definition")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def read_text(text: str, builder: LexiconBuilder) -> None:
    """Read CSV or TSV."""
    lines = (line[0] for line in _LINE.finditer(text))
    table = read_table(lines, builder.name, _SOUGHT, fields.columns)
    builder.frequencies.commas_between_cells = table.separator == ","
    _read(table._replace(rows=map(_restored, table.rows)), "line", builder)


def read_workbook(content: bytes, builder: LexiconBuilder) -> None:
    """Read each sheet that has a header, hidden or not."""
    sheets = workbooks.sheets(content, builder.name)
    read_tables({f"sheet {sheet.title!r}": list(sheet.rows) for sheet in sheets}, "row", builder)


def read_tables(tables: Mapping[str, list[Row]], unit: str, builder: LexiconBuilder) -> bool:
    """Read a file's tables, given by their places, and say whether any had a header."""
    # Beside a table of terms, one headed "Column, Description" is only a legend.
    for stand_ins in (False, True):
        naming = partial(fields.columns, stand_ins=stand_ins)
        found = {
            place: find_table(rows, f"{builder.name}, {place}", _SOUGHT, naming)
            for place, rows in tables.items()
            if rows
        }
        if any(found.values()):
            break
    for place, table in found.items():
        if table:
            _read(table, f"{place}, {unit}", builder)
        else:
            builder.notes.append(f"{place} was not read: no header names 'word' and 'definition'")
    return any(found.values())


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
            entry = fields.entry(header, table.cells(row))
        except ValueError as error:
            raise builder.fault(place, error) from error
        if worksheet and not entry["definition"].strip():
            blank.append(place)
        else:
            builder.add(place, entry)
    if blank:
        more = f" and {len(blank) - 1:,} more" if blank[1:] else ""
        builder.notes.append(f"rows with no definition yet are left out: {blank[0]}{more}")
