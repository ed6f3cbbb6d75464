"""Cut each kind of input into pieces, without ever holding a whole corpus."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any

from pylex._support.files import decode_blocks, known_encoding
from pylex._support.parallel import batched
from pylex.errors import PylexError
from pylex.formats import conllu, jsontext, kinds
from pylex.formats.inputs import Input, Lines, whole
from pylex.formats.pieces import Content, Piece, placed
from pylex.formats.visible import Run, Visible, covering
from pylex.text import Given, passages
from pylex.text.sentences import PASSAGE_TOKENS

if TYPE_CHECKING:
    from pylex._support.tables import Table

Pieces = Iterator[Piece | PylexError | None]
"""Pieces, an error in place of whatever cannot be read, and None where a pipe's writer pauses."""

_MARKUP = ("html", "markdown", "subtitles")
_PACKED = ("docx", "pdf", "epub", "rtf", "xlsx")
_RECORDS = ("lines", "csv", "jsonl")
_TAGGED = re.compile(r"(.+)[/_]([^/_]+)")


@dataclass(frozen=True)
class Reading:
    """How inputs are read. Raises PylexError for an unknown encoding."""

    kind: str | None = None
    column: str | None = None
    encoding: str | None = None
    language: str = "english"
    whole: bool = False
    """True if a pause may come only between documents."""

    def __post_init__(self) -> None:
        if self.encoding:
            known_encoding(self.encoding)

    def inputs(self, inputs: Iterable[Input]) -> Pieces:
        """Yield the pieces of files, each of which says how much of them all has been read."""
        finished = 0
        for one in inputs:
            try:
                for item in self._input(one):
                    position = finished + one.read
                    yield item._replace(position=position) if isinstance(item, Piece) else item
            except PylexError as error:
                yield error
            finished += one.read

    def text(self, chunks: Iterable[str], name: str, paused: Callable[[], bool] = bool) -> Pieces:
        """Yield the pieces of one text. Raises PylexError if the rest of it cannot be read."""
        chunks = filter(None, chunks)
        if not (first := next(chunks, "")):
            return
        chunks = chain([first], chunks)
        kind = self.kind or kinds.by_text(name, first, self.column)
        if self.whole and kind not in _RECORDS:
            paused = bool
        if kind in _PACKED:
            raise PylexError(f"Input format {kind} is for files. Give one with -i.")
        if kind in _MARKUP:
            yield from _markup(kind, whole(chunks, name), name)
        elif kind == "text":
            yield from _plain(chunks, name, paused)
        elif kind == "xml":
            yield from _xml(whole(chunks, name), name)
        elif kind == "jsonl" and re.match(r"[\s\ufeff]*+(\[|\{[ \t]*[\r\n])", first):
            yield from _json(whole(chunks, name), name, self.column or "text")
        else:
            lines = Lines(chunks, name, paused)
            for item in self._lines(kind, lines):
                awaited = kind == "lines" and lines.paused
                yield item._replace(awaited=True) if awaited and isinstance(item, Piece) else item
                if lines.paused:
                    yield None

    def _input(self, one: Input) -> Pieces:
        blocks = one.blocks(prose=self.kind in (None, "text") and not self.column)
        if not (first := next(blocks, b"")):
            return
        blocks, name = chain([first], blocks), one.name
        kind = self.kind or kinds.by_signature(name, first)
        if kind not in _PACKED:
            chunks = decode_blocks(blocks, name, encoding=self.encoding, language=self.language)
            yield from self.text(chunks, name, lambda: one.paused)
        elif kind == "xlsx":
            yield from _workbook(whole(blocks, name), name, self.column or "text")
        else:
            from pylex.formats import office

            yield from cut(office.text(kind, whole(blocks, name), name), name)

    def _lines(self, kind: str, lines: Lines) -> Pieces:
        name, column = lines.name, self.column or "text"
        if kind == "csv":
            from pylex._support.tables import read_table

            return _rows(read_table(lines, name, [column]), name, column)
        if kind == "jsonl":
            return _jsonl(lines, column)
        if kind == "conllu":
            return conllu.read(lines)
        if kind == "lines":
            numbered = enumerate(lines, 1)
            return chain.from_iterable(_plain([line], f"{name}:{n}") for n, line in numbered)
        if kind in ("tokens", "tagged"):
            return _split(_tokens(lines, tagged=kind == "tagged"), name, lambda: lines.paused)
        raise PylexError(f"There is no input format {kind!r}.")


def _plain(chunks: Iterable[str], name: str, paused: Callable[[], bool] = bool) -> Pieces:
    """Yield the passages of plain text, each without its stray tags."""
    offset = source_offset = 0
    for source in _streamed(chunks, paused):
        if source is None:
            yield None
            continue
        text, runs = source, []
        if ("<" in source or "&" in source) and (seen := _unmarked(source, source_offset, offset)):
            text, runs = seen.text, seen.runs
        elif offset != source_offset:
            runs = [Run(offset, source_offset, source_offset + len(source))]
        yield Piece(name, text, source_offset == 0, offset, runs, awaited=paused())
        offset, source_offset = offset + len(text), source_offset + len(source)


def _unmarked(source: str, source_offset: int, offset: int) -> Visible | None:
    from pylex.formats import markup  # Its table of entities is slow to load.

    return markup.plain(source, source_offset, offset)


def _streamed(chunks: Iterable[str], paused: Callable[[], bool]) -> Iterator[str | None]:
    """Yield the passages that the whole text has, whatever its chunks, but end one at a pause."""
    rest = ""
    for chunk in filter(None, chunks):
        # The last passage may grow with the next chunk.
        *settled, (_, rest) = passages(rest + chunk)
        yield from (text for _, text in settled)
        if paused():
            yield from (rest, None)
            rest = ""
    if rest:
        yield rest


def cut(text: str, name: str, runs: Sequence[Run] = ()) -> Iterator[Piece]:
    """Yield the passages of a whole document that has no markup left."""
    for start, passage in passages(text):
        yield Piece(name, passage, start == 0, start, covering(runs, start, start + len(passage)))


def _markup(kind: str, source: str, name: str) -> Iterator[Piece]:
    from pylex.formats import markup

    try:
        visible: Visible = getattr(markup, kind)(source)
    except PylexError as error:
        raise PylexError(f"Cannot read {name}: {error}.") from error
    if kind == "html" and source.strip() and not visible.text.strip():
        raise PylexError(
            f"{name} has no visible text. If its scripts make the text, save it from a browser."
        )
    return cut(visible.text, name, visible.runs)


def _split(
    sentences: Iterable[Iterable[Given]], name: str, paused: Callable[[], bool] = bool
) -> Iterator[Piece]:
    # A whole file on one line must not become one passage.
    parts = (part for tokens in sentences for part in batched(tokens, bool, PASSAGE_TOKENS))
    full = PASSAGE_TOKENS
    for index, passage in enumerate(
        batched(placed(parts), lambda t: len(t) + paused() * full, full)
    ):
        yield Piece(name, passage, opens=index == 0)


def _tokens(lines: Lines, *, tagged: bool) -> Iterator[Iterator[Given]]:
    def given(token: str, line: int) -> Given:
        if not tagged:
            return Given(token)
        if match := _TAGGED.fullmatch(token):
            return Given(match[1], tag=match[2])
        raise PylexError(
            f"{lines.name}, line {line}: {token[:60]!r} has no tag. Write it as word/TAG."
        )

    for number, line in enumerate(lines, 1):
        yield (given(token, number) for token in line.split())


def _xml(text: str, name: str) -> Iterator[Piece]:
    from pylex.corpora import parse_corpus

    for document in parse_corpus(text, name):
        yield Piece(f"{name}:{document.id}", list(placed(document.sentences)))


def _workbook(data: bytes, name: str, column: str) -> Pieces:
    from pylex._support.tables import find_table
    from pylex._support.workbooks import sheets

    found = False
    for title, rows, _ in (sheet for sheet in sheets(data, name) if not sheet.hidden):
        try:
            if table := find_table(rows, f"{name}, sheet {title!r}", [column]):
                found = True
                yield from _rows(table, f"{name}:{title}", column)
        except PylexError as error:
            found = True
            yield error
    if not found:
        raise PylexError(f"No sheet of {name} has a column {column!r}. Name one with --column.")


def _rows(table: Table, name: str, column: str) -> Pieces:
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


def _jsonl(lines: Lines, column: str) -> Pieces:
    for number, line in enumerate(lines, 1):
        if not (line := line.strip("\ufeff \t\r\n")):
            continue
        try:
            if not isinstance(record := jsontext.parse(line), dict):
                raise PylexError(f"expected one whole JSON object, but found {line[:60]!r}.")
            yield from _record(_content(record, column), f"{lines.name}:{number}", record)
        except PylexError as error:
            yield PylexError(f"{lines.name}, line {number}: {error}")


def _json(text: str, name: str, column: str) -> Pieces:
    """Read an array, or objects that are spread over lines. A string is a text with no fields."""
    try:
        for number, (_, item) in enumerate(jsontext.values(text, name), 1):
            record = {column: item} if isinstance(item, str) else item
            try:
                if not isinstance(record, dict):
                    raise PylexError(f"expected an object, but found {jsontext.dump(item)[:60]}.")
                yield from _record(_content(record, column), f"{name}:{number}", record)
            except PylexError as error:
                yield PylexError(f"{name}, item {number}: {error}")
    except PylexError as error:
        yield error


def _content(record: dict[str, Any], column: str) -> Content:
    """Remove and return what a JSON object has to tag."""
    try:
        value = jsontext.take(record, column)
    except KeyError:
        known = list(record)[:20]
        raise PylexError(f"no field {column!r}. Choose from {known} with --column.") from None
    if value is None or isinstance(value, str):
        return value or ""
    for sentences in (value, [value]):
        if isinstance(sentences, list) and all(map(_is_words, sentences)):
            return [[Given(word) for word in words if word.strip()] for words in sentences]
    if isinstance(value, dict):
        raise PylexError(
            f"{column!r} holds a whole column. Save a row to each object: "
            'in pandas, to_json(orient="records").'
        )
    raise PylexError(f"{column!r} is not text, a list of words or a list of those.")


def _is_words(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(word, str) for word in value)


def _record(content: Content, name: str, fields: Mapping[str, Any]) -> Pieces:
    """Yield a row's pieces: at least one, so that a row without text keeps its other fields."""
    pieces = _plain([content], name) if isinstance(content, str) else _split(content, name)
    for piece in [piece for piece in pieces if isinstance(piece, Piece)] or [Piece(name, "")]:
        yield piece._replace(fields=fields)
