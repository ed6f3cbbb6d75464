"""CoNLL-U: senses go into the MISC column, and all else stays as it was."""

import re
from collections.abc import Iterable, Iterator, Sequence

from pylex.errors import PylexError
from pylex.formats.inputs import Lines
from pylex.formats.pieces import Piece
from pylex.results import Sentence
from pylex.results.table import printable
from pylex.text import Given
from pylex.text.sentences import PASSAGE_TOKENS
from pylex.text.tokenizer import blanked
from pylex.text.tokens import Segment

_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s*id\s*=(.*))?")
_ID = re.compile(r"\d+([-.]\d+)?")
# A file with no blank lines must not become one passage.
_MAX_LINES = 10 * PASSAGE_TOKENS
_OURS = ("Sense=", "SenseConfidence=", "SenseSpan=", "SenseParts=")
_ESCAPES = str.maketrans(
    {"\\": r"\\", "|": r"\p", " ": r"\s", "\t": r"\t", "\n": r"\n", "\r": r"\r"}
)
_UPOS = {"noun": "NOUN", "verb": "VERB", "adjective": "ADJ", "adverb": "ADV"}


def read(lines: Lines) -> Iterator[Piece | PylexError]:
    """Yield passages, and an error for each line that is not CoNLL-U; such a line is kept."""
    name = lines.name
    document, start, opens, count = name, 0, True, 0
    sentences: list[list[Given]] = [[]]
    kept: list[tuple[str, int | None]] = []

    def piece() -> Piece:
        return Piece(document, [tokens for tokens in sentences if tokens], opens, lines=kept)

    for number, line in enumerate(lines, 1):
        cells = line.rstrip("\r\n").split("\t")
        new, blank = _NEW_DOCUMENT.match(line), line.isspace()
        full = count >= PASSAGE_TOKENS and not blank and not sentences[-1]
        if full or (new and count) or len(kept) > _MAX_LINES:
            yield piece()
            sentences, kept, opens, count = [[]], [], False, 0
        if new:
            document, start, opens = f"{name}:{(new[1] or str(number)).strip()}", 0, True
        place = None
        if blank:
            sentences.append([])
        elif line.startswith("#"):
            pass
        elif len(cells) != 10 or not _ID.fullmatch(cells[0]) or not cells[1].strip():
            yield PylexError(
                f"{name}, line {number}: a CoNLL-U line has ten columns with tabs between them, "
                f"starting with a number and a word; found {line.strip()[:60]!r}."
            )
        elif cells[0].isdigit():  # Ranges and empty nodes are not words of the sentence.
            lemma, upos, xpos = (cell if cell != "_" else None for cell in cells[2:5])
            sentences[-1].append(Given(cells[1], lemma, upos or xpos, start))
            place, start, count = start, start + len(cells[1]) + 1, count + 1
        kept.append((line, place))
        if blank and lines.paused:
            yield piece()
            sentences, kept, opens, count = [[]], [], False, 0
    # A file must end in a blank line, or its last sentence would run into the next file's first.
    if kept and not kept[-1][0].isspace():
        kept.append(("\n" if kept[-1][0].endswith(("\r", "\n")) else "\n\n", None))
    if kept:
        yield piece()


def lines_for(piece: Piece, segments: Iterable[Segment]) -> Iterator[tuple[str, int | None]]:
    """Lay out text that did not come as CoNLL-U, in the form of `Piece.lines`."""
    comments = [f"newdoc id = {piece.document}"] if piece.opens else []
    if piece.opens and piece.fields:
        comments += [f"meta::{name} = {value}" for name, value in piece.fields.items()]
    for segment in segments:
        start, _ = piece.span(segment.start, segment.start)
        place = f"sent_id = {printable(piece.document).replace(' ', '_')}@{start}"
        for comment in (*comments, place, f"text = {blanked(segment.text)}"):
            yield f"# {printable(comment)}\n", None
        comments, tokens = [], segment.tokens
        for number, token in enumerate(tokens, 1):
            joined = number < len(tokens) and tokens[number].start == token.end
            # The coarse classes cannot tell AUX from VERB, or PROPN from NOUN.
            upos = _UPOS.get(token.pos, "_") if token.content else "_"
            cells = [str(number), printable(token.text), printable(token.lemma), upos, token.pos]
            cells += ["_", "_", "_", "_", "SpaceAfter=No" if joined else "_"]
            yield "\t".join(cell or "_" for cell in cells) + "\n", token.start
        yield "\n", None


def write(lines: Iterable[tuple[str, int | None]], sentences: Sequence[Sentence]) -> str:
    """Return the lines with each sense on its first token, in place of any earlier one."""
    words = {word.start: word for sentence in sentences for word in sentence.words}
    lines = list(lines)
    written = []
    for index, (line, start) in enumerate(lines):
        if start is not None and (start in words or _OURS[0] in line):
            columns, _, misc = line.rstrip("\r\n").rpartition("\t")
            items = [item for item in misc.split("|") if not item.startswith(_OURS)]
            if word := words.get(start):
                items.append(f"Sense={word.sense.id.translate(_ESCAPES)}")
                if word.confidence is not None:
                    items.append(f"SenseConfidence={word.confidence:.3f}")
                ahead = lines[index : index + len(word.text)]
                span = sum(other is not None and other < word.end for _, other in ahead)
                if span > 1:
                    items.append(f"SenseSpan={span}")
                if len(word.parts) > 1:
                    ids = (
                        other.partition("\t")[0]
                        for other, at in lines[index : index + word.parts[-1][1] - start]
                        if at is not None and any(low <= at < high for low, high in word.parts)
                    )
                    items.append(f"SenseParts={','.join(ids)}")
            marked = "|".join(item for item in items if item not in ("_", "")) or "_"
            line = f"{columns}\t{marked}{line[len(columns) + 1 + len(misc) :]}"
        written.append(line)
    return "".join(written)
