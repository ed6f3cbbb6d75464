"""The unit that is read, tagged and written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, filterfalse
from typing import TYPE_CHECKING, Any, NamedTuple

from pylex._support.parallel import batched
from pylex.formats.visible import Run, source_span
from pylex.text import Given
from pylex.text.abbreviations import defined

if TYPE_CHECKING:
    from pylex.tagger import Tagger
    from pylex.text.tokens import Segment

Content = str | Sequence[Sequence[Given]]
"""Raw text, or sentences that are already split."""

# Small documents travel together; even an empty one costs about as much as a sentence.
_BATCH, _OVERHEAD = 20_000, 100
_WORD = re.compile(r"[^\W_]+(?:&[^\W_]+)?")


class Piece(NamedTuple):
    """A passage of one document."""

    document: str
    content: Content
    opens: bool = True
    """True for the first piece of a document."""
    offset: int = 0
    """Where raw text starts in its document."""
    runs: Sequence[Run] = ()
    """Where that text stands in the file, if markup was left out of it."""
    fields: Mapping[str, Any] | None = None
    """The other fields of the row or JSON object that the document came from."""
    lines: Sequence[tuple[str, int | None]] = ()
    """The lines of CoNLL-U as they were read, each with the start of its token if it has one."""
    position: int = 0
    """How many bytes of the run's input had been read when the piece was made."""
    abbreviations: Mapping[str, str] | None = None
    """The long forms that its document has defined, if they are not just those of its own text."""
    awaited: bool = False
    """True if the writer of a pipe paused after it, and may be waiting for an answer."""

    @property
    def opens_row(self) -> bool:
        """True if the piece must be written even without words, or its fields would be lost."""
        return self.opens and self.fields is not None

    @property
    def text(self) -> str:
        """The raw text, or the tokens joined by single spaces."""
        if isinstance(self.content, str):
            return self.content
        return " ".join([token.text for tokens in self.content for token in tokens])

    @property
    def start(self) -> int:
        """Where `text` starts in its document."""
        if isinstance(self.content, str) or not self.content:
            return self.offset
        return self.content[0][0].start or 0

    @property
    def size(self) -> int:
        """About how many characters there are."""
        if isinstance(self.content, str):
            return len(self.content)
        return sum(len(token.text) + 1 for tokens in self.content for token in tokens)

    def passages(self, tagger: Tagger) -> list[list[Segment]]:
        """Return the piece as a tagger reads it."""
        if isinstance(self.content, str) and self.abbreviations:
            return [tagger.reader.read(self.content, self.offset, self.abbreviations)]
        if isinstance(self.content, str):
            return list(tagger.read(self.content, self.offset))
        # A corpus with targets has already said which words belong together.
        merge = not any(token.id for tokens in self.content for token in tokens)
        return list(tagger.read_tokens(self.content, merge=merge))

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Return the offsets in the file's own text of a part of the document."""
        return source_span(self.runs, start, end)


def batches(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """Yield the pieces in runs that are each about a passage long."""
    return batched(pieces, lambda piece: piece.size + _OVERHEAD, _BATCH)


def with_abbreviations(pieces: Iterable[Piece | None]) -> Iterator[Piece | None]:
    """Tell each later piece of a raw text which of its words the document has defined so far."""
    known: dict[str, str] = {}
    opening = ""
    for piece in pieces:
        if piece and isinstance(text := piece.content, str):
            if piece.opens:  # Most documents are one piece, and need no search here.
                known, opening = {}, text
            else:
                for short, long in [*defined(opening).items(), *defined(text).items()]:
                    known.setdefault(short, long)
                opening = ""
                capitals = " ".join(filterfalse(str.islower, text.split())) if known else ""
                words = {word.removesuffix("s") for word in _WORD.findall(capitals)}
                piece = piece._replace(abbreviations={w: known[w] for w in words if w in known})
        yield piece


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


def whole_documents(pieces: Iterable[Piece | None]) -> Iterator[Piece | None]:
    """Join the pieces of each document into one. A pause, None, ends a document."""
    parts: list[Piece] = []
    for piece in pieces:
        if parts and (piece is None or piece.opens):
            yield _joined(parts)
            parts = []
        if piece is None:
            yield None
        else:
            parts.append(piece)
    if parts:
        yield _joined(parts)


def _joined(parts: Sequence[Piece]) -> Piece:
    contents: list[Any] = [part.content for part in parts]
    whole = parts[0]._replace(position=parts[-1].position)
    if not isinstance(whole.content, str):
        lines = [line for part in parts for line in part.lines]
        return whole._replace(content=[*chain(*contents)], lines=lines)
    runs: set[Run] = set()
    if any(part.runs for part in parts):
        runs.update(*(p.runs or [Run(p.offset, p.offset, p.offset + p.size)] for p in parts))
    return whole._replace(content="".join(contents), runs=sorted(runs))
