"""Cut each kind of input into pieces, without ever holding a whole corpus."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice, repeat
from typing import Any

from pylex._support.files import suffix
from pylex._support.parallel import batched
from pylex.errors import PylexError
from pylex.formats import conllu
from pylex.formats.inputs import lines
from pylex.formats.pieces import Content, Piece, placed
from pylex.text import Given, passages
from pylex.text.sentences import PASSAGE_TOKENS

MAX_XML = 1 << 27
MAX_DEPTH = 100

Pieces = Iterator[Piece | PylexError]

_SUFFIXES = {".txt": "text", ".csv": "csv", ".tsv": "csv", ".conllu": "conllu", ".xml": "xml"}
_SUFFIXES |= dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl")
_OPENINGS = {
    "jsonl": re.compile(r'\s*(\[\s*)?\{\s*"'),
    "xml": re.compile(r"\s*<(\?xml|corpus)\b"),
    "conllu": re.compile(r"\s*(#.*\n)*1(-\d+)?(\t[^\t\n]*){9}"),
}
_TAGGED = re.compile(r"(.+)[/_]([^/_]+)")


def read(chunks: Iterable[str], name: str, kind: str | None, column: str | None) -> Pieces:
    """Yield the pieces of one input, and an error in place of whatever cannot be read."""
    try:
        chunks = iter(chunks)
        first = next(chunks, "")
        chunks = chain([first], chunks)
        kind = kind or _kind(name, first, column)
        if not first:
            return
        if kind == "text":
            yield from _text(chunks, name)
        elif kind == "xml":
            yield from _xml(chunks, name)
        elif kind == "csv":
            yield from _csv(lines(chunks, name), name, column or "text")
        elif kind == "jsonl":
            yield from _jsonl(lines(chunks, name), name, column or "text")
        elif kind == "conllu":
            yield from conllu.read(lines(chunks, name), name)
        elif kind == "lines":
            for number, line in enumerate(lines(chunks, name), 1):
                yield from _text([line], f"{name}:{number}")
        else:
            yield from _split(_tokens(lines(chunks, name), name, tagged=kind == "tagged"), name)
    except PylexError as error:
        yield error


def _kind(name: str, opening: str, column: str | None) -> str:
    named = _SUFFIXES.get(suffix(name))
    # Spreadsheets save tables as .txt too.
    if named and not (named == "text" and column):
        return named
    kinds = (kind for kind, pattern in _OPENINGS.items() if pattern.match(opening))
    return next(kinds, "csv" if column else "text")


def _text(chunks: Iterable[str], name: str) -> Iterator[Piece]:
    """Yield the passages that the whole text has, whatever its chunks."""
    rest, base = "", 0
    for chunk in filter(None, chunks):
        # The last passage may grow with the next chunk.
        *settled, (cut, rest) = passages(rest + chunk)
        yield from (Piece(name, text, base + start == 0, base + start) for start, text in settled)
        base += cut
    if rest:
        yield Piece(name, rest, base == 0, base)


def _split(sentences: Iterable[Iterable[Given]], name: str) -> Iterator[Piece]:
    # A whole file on one line must not become one passage.
    parts = (part for tokens in sentences for part in batched(tokens, bool, PASSAGE_TOKENS))
    for index, passage in enumerate(batched(placed(parts), len, PASSAGE_TOKENS)):
        yield Piece(name, passage, opens=index == 0)


def _tokens(lines: Iterable[str], name: str, *, tagged: bool) -> Iterator[Iterator[Given]]:
    def given(token: str, line: int) -> Given:
        if not tagged:
            return Given(token)
        if match := _TAGGED.fullmatch(token):
            return Given(match[1], tag=match[2])
        raise PylexError(f"{name}, line {line}: {token[:60]!r} has no tag. Write it as word/TAG.")

    for number, line in enumerate(lines, 1):
        yield map(given, line.split(), repeat(number))


def _xml(chunks: Iterator[str], name: str) -> Iterator[Piece]:
    from pylex.corpora import parse_corpus

    text = "".join(next(batched(chunks, len, MAX_XML), []))
    if any(islice(chunks, 1)):
        raise PylexError(f"{name} is over the limit of 128 MB for XML. Split it.")
    for document in parse_corpus(text, name):
        yield Piece(f"{name}:{document.id}", list(placed(document.sentences)))


def _csv(lines: Iterable[str], name: str, column: str) -> Pieces:
    from pylex._support.tables import read_table

    table = read_table(lines, name, [[column]])
    names: dict[str, None] = {}
    for number, heading in enumerate(table.header, 1):
        names[heading if heading and heading not in names else f"{heading}#{number}"] = None
    key = list(names)[table.column(column) or 0]
    for row in table.rows:
        try:
            fields = dict(zip(names, table.cells(row), strict=True))
        except PylexError as error:
            yield error
        else:
            yield from _record(fields.pop(key), f"{name}:{row.line}", fields)


def _jsonl(lines: Iterable[str], name: str, column: str) -> Pieces:
    for number, line in enumerate(lines, 1):
        if not (line := line.strip("\ufeff \t\r\n")):
            continue
        if number == 1 and (line.startswith("[") or line == "{"):
            raise PylexError(
                f"{name}, line 1: this is a JSON array or indented JSON. Give each object a line "
                "of its own, with jq -c '.[]' or jq -c."
            )
        try:
            content, fields = _parse(line, column)
        except PylexError as error:
            yield PylexError(f"{name}, line {number}: {error}")
        else:
            yield from _record(content, f"{name}:{number}", fields)


def _parse(line: str, column: str) -> tuple[Content, dict[str, Any]]:
    """Return what a JSON object has to tag, and its other fields."""
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise PylexError(f"expected one whole JSON object, but found {line[:60]!r}.")
    if _deeper(fields, MAX_DEPTH):
        raise PylexError(f"the object is nested past the limit of {MAX_DEPTH} levels. Flatten it.")
    keys = (key for key in fields if key.strip().lower() == column.lower())
    if (key := column if column in fields else next(keys, None)) is None:
        raise PylexError(f"no field {column!r}. Choose from {list(fields)[:20]} with --column.")
    value = fields.pop(key)
    if value is None or isinstance(value, str):
        return value or "", fields
    for sentences in (value, [value]):
        if isinstance(sentences, list) and all(map(_is_words, sentences)):
            return [[Given(word) for word in words if word.strip()] for words in sentences], fields
    raise PylexError(f"{key!r} is not text, a list of words or a list of those.")


def _is_words(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(word, str) for word in value)


def _deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return not levels or any(_deeper(item, levels - 1) for item in items)


def _record(content: Content, name: str, fields: Mapping[str, Any]) -> Pieces:
    """Yield a row's pieces: at least one, so that a row without text keeps its other fields."""
    pieces = list(_text([content], name) if isinstance(content, str) else _split(content, name))
    for piece in pieces or [Piece(name, "")]:
        yield piece._replace(fields=fields)
