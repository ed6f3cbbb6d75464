"""The output formats. Each piece is written by itself, so that workers can do it."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from pylex._support.cells import safe
from pylex.formats import conllu
from pylex.formats.pieces import Piece
from pylex.results import Alternative, Sentence, Word, html
from pylex.results.table import printable, table
from pylex.results.wording import reason_text
from pylex.text.tokens import Segment

_COLUMNS = (
    *("document", "sentence_start", "text", "start", "end", "lemma", "pos", "sense"),
    *("definition", "supersense", "confidence", "optimal", "evidence"),
)
_EXPLAINED = ("reasons", "runner_up")
_NO_SENTENCE = Sentence("", 0, (), 0, optimal=True, chains=1, evidence=False, links=())
_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


@dataclass(frozen=True)
class Writer:
    """A format and its settings."""

    format: str
    explain: bool = False
    lone: str | None = None
    """The name of the only input, which needs no heading."""
    carried: tuple[str, ...] = ()
    """The input's fields that have a column of their own in CSV; any others share the last."""

    def head(self) -> str:
        """Return what comes before the first piece."""
        if self.format != "csv":
            return html.head() if self.format == "html" else ""
        ours = [*_COLUMNS, *(_EXPLAINED if self.explain else ()), "other_fields"]
        theirs = []
        for name in self.carried:
            if name in ours:
                while name in ours or name in self.carried:
                    name = f"input_{name}"
            theirs.append(safe(name))
        return _csv([[*theirs, *ours]])

    def foot(self) -> str:
        """Return what comes after the last piece."""
        return html.FOOT if self.format == "html" else ""

    def write(
        self, piece: Piece, segments: Iterable[Segment], sentences: Sequence[Sentence]
    ) -> str:
        """Return one tagged piece."""
        match self.format:
            case "jsonl":
                return self._jsonl(piece, sentences)
            case "csv":
                return self._rows(piece, sentences)
            case "conllu":
                return conllu.write(piece.lines or conllu.lines_for(piece, segments), sentences)
            case "key":
                return _keys(sentences)
        title = ""
        if piece.opens and piece.document != self.lone:
            fields = (f"{name}: {_plain(value)}" for name, value in (piece.fields or {}).items())
            title = " · ".join([piece.document, *fields])
        if self.format == "html":
            return (title and html.heading(title)) + html.sections(sentences)
        tables = (table(sentence, explain=self.explain) + "\n" for sentence in sentences)
        return (title and f"== {printable(title)}\n") + "".join(tables)

    def _jsonl(self, piece: Piece, sentences: Sequence[Sentence]) -> str:
        lines = []
        for sentence in sentences or ([_NO_SENTENCE] if piece.opens_row else []):
            record = {"document": piece.document} | _sentence(sentence, self.explain)
            if piece.fields is not None:
                record["fields"] = piece.fields
            lines.append(json_line(record) + "\n")
        return "".join(lines)

    def _rows(self, piece: Piece, sentences: Sequence[Sentence]) -> str:
        others = dict(piece.fields or {})
        before = [safe(_plain(others.pop(name, None))) for name in self.carried]
        before.append(safe(piece.document))
        after = _json(others) if others else ""
        rows = [
            [*before, *_cells(word, sentence, self.explain), after]
            for sentence in sentences
            for word in sentence.words
        ]
        if not rows and piece.opens_row:
            blanks = len(_COLUMNS) - 1 + len(_EXPLAINED) * self.explain
            rows = [[*before, *[""] * blanks, after]]
        return _csv(rows)


def _keys(sentences: Sequence[Sentence]) -> str:
    # A scorer would read an id with a space as two answers.
    words = (word for sentence in sentences for word in sentence.words if word.id)
    return "".join(f"{word.id} {word.sense.id.replace(' ', '_')}\n" for word in words)


def _sentence(sentence: Sentence, explain: bool) -> dict[str, Any]:
    record = {
        "text": sentence.text,
        "start": sentence.start,
        "end": sentence.end,
        "score": sentence.score,
        "optimal": sentence.optimal,
        "evidence": sentence.evidence,
        # pandas refuses a whole file over one integer that is too large for 64 bits.
        "chains": sentence.chains if sentence.chains < 1 << 63 else float(sentence.chains),
        "words": [word_record(word, explain) for word in sentence.words],
    }
    if explain:
        record["links"] = [link._asdict() for link in sentence.links]
    if sentence.runners_up:
        record["runners_up"] = [
            chain._asdict() | {"senses": [sense.id for sense in chain.senses]}
            for chain in sentence.runners_up
        ]
    return record


def json_line(record: dict[str, Any]) -> str:
    """Return a record as one line of JSON, without its line end."""
    line = _json(record)
    # JSON allows these in a string, but many readers end a line at them.
    for mark in "\x85\u2028\u2029":
        line = line.replace(mark, f"\\u{ord(mark):04x}")
    return line


def word_record(word: Word, explain: bool) -> dict[str, Any]:
    """Return a word as JSON Lines has it."""
    sense = word.sense
    record: dict[str, Any] = {
        "text": word.text,
        "start": word.start,
        "end": word.end,
        "lemma": sense.lemma,
        "pos": sense.pos,
        "sense": sense.id,
        "definition": sense.definition,
        "supersense": sense.supersense,
        "confidence": _rounded(word.confidence),
    }
    if word.id:
        record["id"] = word.id
    if explain:
        record["score"] = word.score
        record["reasons"] = [reason._asdict() for reason in word.reasons]
        record["alternatives"] = [_alternative(other) for other in word.alternatives]
    return record


def _alternative(other: Alternative) -> dict[str, Any]:
    return {
        "sense": other.sense.id,
        "definition": other.sense.definition,
        "score": other.score,
        "confidence": _rounded(other.confidence),
        "reasons": [reason._asdict() for reason in other.reasons],
    }


def _cells(word: Word, sentence: Sentence, explain: bool) -> list[object]:
    sense = word.sense
    texts = (sense.lemma, sense.pos, sense.id, sense.definition, sense.supersense)
    cells = [sentence.start, safe(word.text), word.start, word.end]
    cells += [safe(text or "") for text in texts]
    cells += [_rounded(word.confidence), sentence.optimal, sentence.evidence]
    if explain:
        rival = word.alternatives[0].sense.id if word.alternatives else ""
        cells += [safe("; ".join(map(reason_text, word.reasons))), safe(rival)]
    return cells


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _plain(value: object) -> str:
    """Return a carried field as text."""
    return "" if value is None else value if isinstance(value, str) else _json(value)


def _rounded(confidence: float | None) -> float | None:
    return None if confidence is None else round(confidence, 4)
