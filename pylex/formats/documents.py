"""Files as documents, for programs that tag them in Python."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pylex._support.files import StrPath
from pylex.errors import PylexError
from pylex.formats.inputs import find_inputs
from pylex.formats.pieces import Piece, whole_documents
from pylex.formats.readers import Reading
from pylex.formats.visible import Run, source_span
from pylex.lexicons.languages import language_name


@dataclass(frozen=True, slots=True)
class Document:
    """A file, or one row of it."""

    name: str
    text: str
    """What a reader sees, without any markup."""
    fields: Mapping[str, Any] | None = None
    """The other fields of its row or JSON object."""
    runs: Sequence[Run] = field(default=(), repr=False)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Return where a part of `text` stands in the file's own text, markup included."""
        return source_span(self.runs, start, end)


def read_documents(
    path: StrPath,
    *,
    format: str | None = None,
    column: str | None = None,
    encoding: str | None = None,
    language: str = "english",
) -> Iterator[Document]:
    """Yield the documents of a file or folder, as `pylex tag -i` reads them.

    Raises PylexError at the first that cannot be read.
    """
    reading = Reading(format, column, encoding, language_name(language), whole=True)

    def pieces() -> Iterator[Piece | None]:
        for item in reading.inputs(find_inputs(os.fspath(path))):
            if isinstance(item, PylexError):
                raise item
            yield item

    for piece in filter(None, whole_documents(pieces())):
        yield Document(piece.document, piece.text, piece.fields, piece.runs)
