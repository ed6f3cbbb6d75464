"""Reads the sentences that a user has labelled, from a table, JSON Lines or Python."""

from __future__ import annotations

import io
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice, starmap
from typing import Any, NamedTuple

from pylex._support.cells import restore
from pylex._support.files import StrPath, decode, suffix
from pylex._support.tables import Table, column_key, find_table, read_table
from pylex.errors import PylexError
from pylex.lexicons.fields import BLANKS

LabelsSpec = StrPath | Iterable["Mapping[str, Any] | Label | StrPath"]

MOST_LABELS = 50_000
MAX_TEXT = 20_000
_REQUIRED = ("text", "word", "sense")
_JSON = re.compile(r'\s*[\[{]\s*["{\]]')


class Label(NamedTuple):
    """A word of a text, and the sense that the user gave it."""

    text: str
    word: str
    start: int | None
    sense: str
    place: str
    """Where the label stands, for messages and reasons."""


def read_labels(spec: LabelsSpec) -> list[Label]:
    """Return the rows that have a sense. Raises PylexError, naming the row, for a faulty one."""
    if isinstance(spec, Mapping) or not isinstance(spec, Iterable | os.PathLike):
        raise PylexError(
            f"Labels are a file or a list of rows with text, word and sense, not {spec!r:.60}."
        )
    labels = []
    for number, item in enumerate([spec] if isinstance(spec, str | os.PathLike) else spec, 1):
        if isinstance(item, str | os.PathLike):
            labels += _from_file(os.fspath(item))
        elif label := _label(f"label {number}", item):
            labels.append(label)
        if len(labels) > MOST_LABELS:
            place = labels[MOST_LABELS].place
            raise PylexError(
                f"{place} is past the limit of {MOST_LABELS:,} labels. Use pylex train."
            )
    return labels


def _from_file(name: str) -> list[Label]:
    labels = [*islice(filter(None, starmap(_label, _records(name))), MOST_LABELS + 1)]
    if not labels:
        warnings.warn(f"{name} has no labels. Fill in its column 'sense'.", stacklevel=4)
    return labels


def _records(name: str) -> Iterator[tuple[str, object]]:
    from pylex.formats import inputs, jsontext, kinds

    data = inputs.whole(chain([b""], inputs.Input(name).blocks()), name)
    if kinds.by_signature(name, data) == "xlsx":
        from pylex._support.workbooks import sheets

        tables = [
            find_table(sheet.rows, f"{name}, sheet {sheet.title!r}", _REQUIRED)
            for sheet in sheets(data, name)
            if not sheet.hidden
        ]
        if not any(tables):
            raise PylexError(f"No sheet of {name} has the columns text, word and sense.")
        for table in filter(None, tables):
            yield from _rows(table)
    elif _JSON.match(text := decode(data, name)) or suffix(name) in (".json", ".jsonl"):
        is_array = text.lstrip().startswith("[")
        for item, (line, record) in enumerate(jsontext.values(text, name), 1):
            yield f"{name}, item {item}" if is_array else f"{name}, line {line}", record
    else:
        yield from _rows(read_table(io.StringIO(text, newline=""), name, _REQUIRED))


def _rows(table: Table) -> Iterator[tuple[str, object]]:
    for row in table.rows:
        cells = map(restore, table.cells(row))
        yield f"{table.name}, line {row.line}", dict(zip(table.header, cells, strict=True))


def _label(place: str, record: object) -> Label | None:
    if isinstance(record, Label):
        return record
    if not isinstance(record, Mapping):
        raise PylexError(f"{place}: expected the fields text, word and sense, not {record!r:.60}.")
    # pandas gives NaN, which equals nothing, for an empty cell.
    fields = {column_key(str(k)): v for k, v in record.items() if v is not None and v == v}
    if "sense" not in map(column_key, map(str, record)):
        raise PylexError(f"{place} has no field 'sense'. Leave it empty to skip the row.")
    sense = fields.get("sense", "")
    if not (sense := str(getattr(sense, "id", sense)).strip()):
        return None
    text, word = str(fields.get("text", "")), str(fields.get("word", "")).strip()
    if not (text.strip() and word):
        raise PylexError(f"{place}: a label needs its text and its word.")
    if len(text) > MAX_TEXT:
        raise PylexError(f"{place}: the text is past the limit of {MAX_TEXT:,} characters.")
    return Label(text, word, _offset(str(fields.get("start", "")).strip(), place), sense, place)


def _offset(written: str, place: str) -> int | None:
    """Return a whole number in any form that a spreadsheet gives it, or None for a blank."""
    if written.lower() in (*BLANKS, "na", "nan"):
        return None
    with suppress(ValueError):
        if (number := float(written.replace(",", "."))).is_integer() and number >= 0:
            return int(number)
    raise PylexError(f"{place}: start must be the word's offset in the text, not {written!r:.40}.")
