"""Tables as people save them: any usual separator, a title above the header, empty rows."""

import csv
import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from pylex.errors import PylexError

Naming = Callable[[list[str]], Collection[str]]
"""Gives the keys of the columns that a row would name if it were the header."""

SEPARATORS = ",\t;|"
HEADER_LINES = 100
MAX_CELL = 1 << 24

_PADDING = " \r\n" + "".join(SEPARATORS)
# Signs that a line is part of a quoted cell: indentation, or a writer that quotes properly.
_WITHIN_CELL = re.compile(r'^\t|""|^"[^"\t]*"\t"')
_RULE = re.compile(r"[+:\s]*(?:[-=`][+:\s]*){2,}")
_NOT_NAME = re.compile(r"[\W_]+")


class Row(NamedTuple):
    """A row's cells as written, and the line on which it starts."""

    line: int
    cells: list[str]


class Table(NamedTuple):
    """A header as written, and the rows under it that are not empty, read lazily."""

    name: str
    header: list[str]
    rows: Iterator[Row]
    separator: str = ""

    def column(self, name: str) -> int | None:
        """Return the position of the column with just this name, or else any spelling of it."""
        if name in self.header:
            return self.header.index(name)
        return next(
            (n for n, h in enumerate(self.header) if column_key(h) == column_key(name)), None
        )

    def cells(self, row: Row) -> list[str]:
        """Return a cell for each column. Raises PylexError if the row has text beyond them."""
        width = len(self.header)
        if "".join(row.cells[width:]).strip():
            raise PylexError(
                f"{self.name}, line {row.line}: the row has more cells than the header's {width}. "
                "Name the column, or put double quotes around a cell that holds the separator "
                "(in Markdown, a backslash before the bar)."
            )
        return row.cells[:width] + [""] * (width - len(row.cells))


def column_key(name: str) -> str:
    """Return what the spellings of a column's name have in common.

    >>> column_key(" Part-of-Speech: ")
    'partofspeech'
    """
    return _NOT_NAME.sub("", name).casefold()


def _keys(cells: list[str]) -> set[str]:
    return set(map(column_key, cells))


def read_table(
    lines: Iterable[str], name: str, sought: Sequence[str], naming: Naming = _keys
) -> Table:
    """Return the table in lines of CSV or TSV that still have their line ends.

    Raises PylexError if there is no such header or, while reading, if a quotation is broken.

    >>> table = read_table(["My terms\\n", "Word;Note\\n", "bank;a, b\\n"], "x.csv", ["word"])
    >>> table.header, list(table.rows)
    (['Word', 'Note'], [Row(line=3, cells=['bank', 'a, b'])])
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    lines = iter(lines)
    head: list[str] = []
    for line in islice(lines, HEADER_LINES):
        head.append(line)
        splits = {
            s: next(csv.reader([line], delimiter=s, skipinitialspace=True)) for s in SEPARATORS
        }
        fitting = [s for s, cells in splits.items() if _is_header(cells, sought, naming)]
        if fitting:
            separator = max(fitting, key=lambda s: len(splits[s]))
            if len(sought) == 1:  # One name alone may well be the value of a cell.
                split = (next(csv.reader([text], delimiter=separator)) for text in head)
                _check_first([Row(*row) for row in enumerate(split, 1)], name)
            width = len(splits[separator])
            if width == 1 and name.lower().removesuffix(".gz").endswith(".tsv"):
                separator = "\t"
            rows = _rows(lines, name, separator, len(head), width, f"{separator} " in line)
            return _table(name, splits[separator], rows)._replace(separator=separator)
    raise _no_header(name, sought, head)


def find_table(
    rows: Iterable[Row], name: str, sought: Sequence[str], naming: Naming = _keys
) -> Table | None:
    """Return the table in rows that are already split, or None if they have no such header.

    Raises PylexError if either of two rows could be the header.
    """
    rows = iter(rows)
    head: list[Row] = []
    for row in islice(rows, HEADER_LINES):
        head.append(row)
        if _is_header(row.cells, sought, naming):
            if len(sought) == 1:
                width = max(len(cells) for _, cells in head)
                _check_first([Row(n, c + [""] * (width - len(c))) for n, c in head], name)
            return _table(name, row.cells, rows)
    return None


def _is_header(cells: list[str], sought: Sequence[str], naming: Naming) -> bool:
    return set(map(column_key, sought)).issubset(naming(cells))


def _check_first(head: list[Row], name: str) -> None:
    """Raise PylexError if a row above the seeming header, the last one, is a whole row too."""
    *above, header = head
    # A first column of row numbers often has no heading.
    needed = {n for n, cell in enumerate(header.cells) if n and cell.strip()}
    for line, cells in above:
        filled = {n for n, cell in enumerate(cells) if cell[:1].strip()}
        if len(cells) == len(header.cells) and len(filled) > 1 and needed <= filled:
            raise PylexError(
                f"{name}: either line {line} or line {header.line} could be the header. "
                "Name a column of the first, or delete the lines above the second."
            )


def _table(name: str, header: list[str], rows: Iterator[Row]) -> Table:
    """Leave out empty rows, rules, and the header where it comes again in joined files."""
    names = [cell.strip(" \t\ufeff") for cell in header]
    # Text under a last column that has no name is the overflow of a cell that lacked quotes.
    while not names[-1]:
        names.pop()

    def repeats_header(cells: list[str]) -> bool:
        if names[0] not in cells[0]:
            return False
        pairs = zip(names, chain(cells, [""] * len(names)), strict=False)
        return len(names) > 1 and all(cell.strip(" \t\ufeff") == name for name, cell in pairs)

    def is_filled(cells: list[str]) -> bool:
        text = "".join(cells).strip(" \t\xa0\r\n\x1a")
        return bool(text) and not (len(names) > 1 and _RULE.fullmatch(text))

    filled = (row for row in rows if is_filled(row.cells))
    return Table(name, names, (row for row in filled if not repeats_header(row.cells)))


def _rows(
    lines: Iterator[str], name: str, separator: str, line: int, width: int, padded: bool
) -> Iterator[Row]:
    """Yield the rows after line number `line`, under a header of `width` cells."""
    taken: list[str] = []
    put_back: deque[str] = deque()

    def source() -> Iterator[str]:
        while (text := put_back.popleft() if put_back else next(lines, None)) is not None:
            taken.append(text)
            yield text

    def records() -> Iterator[list[str]]:
        # A lenient reader would let one stray quotation mark swallow the rows after it.
        return csv.reader(source(), delimiter=separator, skipinitialspace=padded, strict=True)

    reader = records()
    while True:
        place = f"{name}, line {line + 1}"
        try:
            cells = next(reader)
            stray = separator == "\t" and _quotes_are_text(taken, cells, width, place)
        except StopIteration:
            return
        except csv.Error as error:
            stray = separator == "\t" and len(taken[0]) <= MAX_CELL
            if not stray:
                cause = 'a quoted cell is not closed properly. Inside one, write " as ""'
                if "field limit" in str(error):
                    cause = "a cell is over the limit of 16 MB, or its quotation is never closed"
                raise PylexError(f"{place}: {cause}.") from error
        if stray:  # Many writers of TSV give quotation marks no meaning.
            cells = taken[0].rstrip("\r\n").split("\t")
            put_back.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader = records()
        yield Row(line + 1, cells)
        line += len(taken)
        taken.clear()


def _quotes_are_text(lines: list[str], cells: list[str], width: int, place: str) -> bool:
    """Say whether lines of TSV that were read as one row are whole rows as they stand.

    Raises PylexError if they could be either.
    """
    if len(lines) == 1:
        return len(cells) < width == lines[0].count("\t") + 1
    if width > 1:
        if not any("\t" in cell and ("\n" in cell or "\r" in cell) for cell in cells):
            return False
        filled = [line for line in lines if line.strip()]
        if all(line.count("\t") + 1 == width and not _WITHIN_CELL.search(line) for line in filled):
            return True
        if 2 * sum("\t" in line for line in filled[1:]) < len(filled[1:]):
            return False
    raise PylexError(
        f'{place}: a quotation mark (") joins {len(lines):,} lines that could each be a row. '
        "Remove the mark or, if they are one cell, save the table as CSV."
    )


def _no_header(name: str, sought: Sequence[str], head: list[str]) -> PylexError:
    *others, last = map(repr, sought)
    wanted = f"{', '.join(others)} and {last}" if others else last
    if filled := [(number, line) for number, line in enumerate(head, 1) if line.strip()]:
        # A title has no separator, or only those that pad it to the table's width.
        rows = (pair for pair in filled if set(pair[1].strip(_PADDING)).intersection(SEPARATORS))
        number, line = next(rows, filled[0])
        return PylexError(
            f"{name}, line {number}: expected a header that names {wanted}, but found "
            f"{line.strip()[:80]!r}. Add a header, or rename the columns."
        )
    return PylexError(f"{name} is empty. It needs a header that names {wanted}, and rows under it.")
