"""The unit that is read, tagged and written."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from pylex.text import Given

Content = str | Sequence[Sequence[Given]]
"""Raw text, or sentences that are already split."""


class Piece(NamedTuple):
    """A passage of one document."""

    document: str
    content: Content
    opens: bool = True
    """True for the first piece of a document."""
    offset: int = 0
    """Where raw text starts in its document."""
    fields: Mapping[str, Any] | None = None
    """The other fields of the row or JSON object that the document came from."""
    lines: Sequence[tuple[str, int | None]] = ()
    """The lines of CoNLL-U as they were read, each with the start of its token if it has one."""
    position: int = 0
    """How many bytes of the run's input had been read when the piece was made."""

    @property
    def opens_row(self) -> bool:
        """True if the piece must be written even without words, or its fields would be lost."""
        return self.opens and self.fields is not None

    @property
    def size(self) -> int:
        """About how many characters there are."""
        if isinstance(self.content, str):
            return len(self.content)
        return sum(len(token.text) + 1 for tokens in self.content for token in tokens)


def placed(sentences: Iterable[Iterable[Given]]) -> Iterator[list[Given]]:
    """Give tokens the offsets that they would have if all were joined by single spaces."""
    start = 0
    for sentence in sentences:
        tokens = []
        for token in sentence:
            tokens.append(token._replace(start=start))
            start += len(token.text) + 1
        if tokens:
            yield tokens


def whole_documents(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Join the pieces of each document into one."""
    parts: list[Any] = []
    for piece in chain(pieces, [Piece("", "")]):
        if piece.opens and parts:
            contents = [part.content for part in parts]
            content = "".join(contents) if isinstance(contents[0], str) else [*chain(*contents)]
            lines = [line for part in parts for line in part.lines]
            yield parts[0]._replace(content=content, lines=lines)
            parts = []
        parts.append(piece)
