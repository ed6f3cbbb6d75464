"""The output formats. Each piece is written by itself, so that workers can do it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from pylex._support.cells import safe
from pylex.formats import conllu
from pylex.formats.jsontext import dump, json_line, one_line, quoted
from pylex.formats.pieces import Piece
from pylex.results import Alternative, Sentence, Unmatched, Word, html
from pylex.results.records import sense_fields, word_fields
from pylex.results.table import printable, table
from pylex.results.wording import reason_text
from pylex.text.tokens import Segment

_SENSE = ("lemma", "pos", "sense", "definition", "supersense")
_COLUMNS = (
    *("document", "sentence_start", "text", "start", "end", *_SENSE),
    *("confidence", "optimal", "evidence"),
)
_NO_SENTENCE = Sentence("", 0, (), 0, optimal=True, chains=1, evidence=False, links=())
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_BOOLEANS = ("false", "true")
_REMEMBERED = 1 << 15


@dataclass(frozen=True)
class Writer:
    """A format and its settings."""

    format: str
    lexicon: str
    """The fingerprint of the lexicon that the senses come from."""
    explain: bool = False
    """Whether to give the reasons, which on a page is the full view."""
    lone: str | None = None
    """The name of the only input, which needs no heading."""
    carried: tuple[str, ...] = ()
    """The input's fields that have a column of their own in CSV; any others share the last."""
    with_sentence: bool = False

    def head(self) -> str:
        """Return what comes before the first piece."""
        if self.format != "csv":
            return html.head(full=self.explain) if self.format == "html" else ""
        ours = [*self._columns(), "other_fields"]
        theirs = []
        for name in self.carried:
            if name in ours:
                while name in ours or name in self.carried:
                    name = f"input_{name}"
            theirs.append(name)
        return csv_row([*theirs, *ours])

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
            fields = (
                f"{name}: {field_text(value)}" for name, value in (piece.fields or {}).items()
            )
            title = " · ".join([piece.document, *fields])
        if self.format == "table":
            tables = (table(sentence, explain=self.explain) + "\n" for sentence in sentences)
            return (title and f"== {printable(title)}\n") + "".join(tables)
        if self.explain:
            return (title and html.heading(title)) + html.sections(sentences)
        text = piece.content if isinstance(piece.content, str) else None
        return (title and html.heading(title)) + html.paragraphs(sentences, text, piece.offset)

    def _columns(self) -> list[str]:
        explained = ("reasons", "runner_up") if self.explain else ()
        return [*_COLUMNS, *explained, "concept", "synonyms", *["sentence"] * self.with_sentence]

    def _jsonl(self, piece: Piece, sentences: Sequence[Sentence]) -> str:
        # Most of a word's JSON is its sense's, which is encoded once.
        senses = _written_senses(self.lexicon, "jsonl")
        opening = f'{{"document": {quoted(piece.document)}, '
        closing = "}\n" if piece.fields is None else f', "fields": {dump(piece.fields)}}}\n'
        moved, explain, lines = bool(piece.runs), self.explain, []
        if not sentences and (piece.opens_row or piece.awaited):
            sentences = [replace(_NO_SENTENCE, start=piece.offset)]
        for sentence in sentences:
            words = []
            for word in sentence.words:
                key = word.sense.id, word.sense.definition
                if (sense := senses.get(key)) is None:
                    sense = senses[key] = json_line(sense_fields(word))[1:-1]
                start, end = piece.span(word.start, word.end) if moved else (word.start, word.end)
                more = ""
                if explain or word.id or word._parts[1:]:
                    more = f", {json_line(_rarer_fields(word, piece, explain))[1:-1]}"
                words.append(
                    f'{{"text": {quoted(word.text)}, "start": {start}, "end": {end}, {sense}, '
                    f'"confidence": {_SHARES[word.confidence] or "null"}{more}}}'
                )
            start, end = piece.span(sentence.start, sentence.end)
            # pandas refuses a whole file over one integer that is too large for 64 bits.
            chains = sentence.chains if sentence.chains < 1 << 63 else float(sentence.chains)
            unmatched = ", ".join([_unmatched(word, piece) for word in sentence.unmatched])
            lines.append(
                f'{opening}"text": {quoted(sentence.text)}, "start": {start}, "end": {end}, '
                f'"score": {sentence.score}, "optimal": {_BOOLEANS[sentence.optimal]}, '
                f'"evidence": {_BOOLEANS[sentence.evidence]}, "chains": {chains}, '
                f'"words": [{", ".join(words)}], "unmatched": [{unmatched}]'
                f"{_chains(sentence, explain)}{closing}"
            )
        return "".join(map(one_line, lines))

    def _rows(self, piece: Piece, sentences: Sequence[Sentence]) -> str:
        senses = _written_senses(self.lexicon, "csv")
        others = dict(piece.fields or {})
        before = _cells(
            [*(field_text(others.pop(name, None)) for name in self.carried), piece.document]
        )
        after = _cell(dump(others)) if others else ""
        moved, rows = bool(piece.runs), []
        for sentence in sentences:
            opening = f"{before},{piece.span(sentence.start, sentence.end)[0]}"
            verdict = f"{sentence.optimal},{sentence.evidence}"
            closing = f"{_cell(sentence.text)},{after}" if self.with_sentence else after
            for word in sentence.words:
                key = word.sense.id, word.sense.definition
                if (sense := senses.get(key)) is None:
                    sense = senses[key] = _sense_cells(word)
                start, end = piece.span(word.start, word.end) if moved else (word.start, word.end)
                text = word.text if word.text.isalpha() else _cell(word.text)
                why = _reason_cells(word) if self.explain else ""
                rows.append(
                    f"{opening},{text},{start},{end},{sense[0]},{_SHARES[word.confidence]},"
                    f"{verdict},{why}{sense[1]},{closing}\r\n"
                )
        if not rows and piece.opens_row:
            return f"{before}{',' * len(self._columns())}{after}\r\n"
        return "".join(rows)


def word_record(word: Word, explain: bool) -> dict[str, Any]:
    """Return a word as JSON Lines has it."""
    return word_fields(word) | _rarer_fields(word, Piece("", ""), explain)


def csv_row(cells: Iterable[object]) -> str:
    """Return a row of CSV in which no cell is a formula. None is an empty cell."""
    return _cells(cells) + "\r\n"


class _Shares(dict[float | None, str]):
    """Each confidence as it is written. Looking one up is faster than rounding it."""

    def __missing__(self, share: float | None) -> str:
        written = "" if share is None else str(round(share, 4))
        if len(self) < _REMEMBERED:
            self[share] = written
        return written


_SHARES = _Shares()


def _written_senses(lexicon: str, format: str) -> dict[tuple[str, str], Any]:
    """Return what this process has written for each sense, by its id and definition."""
    senses = _memo(lexicon, format)
    if len(senses) > _REMEMBERED:
        senses.clear()
    return senses


@lru_cache(1)
def _memo(lexicon: str, format: str) -> dict[tuple[str, str], Any]:
    return {}


def _keys(sentences: Sequence[Sentence]) -> str:
    # A scorer would read an id with a space as two answers.
    words = (word for sentence in sentences for word in sentence.words if word.id)
    return "".join(f"{word.id} {word.sense.id.replace(' ', '_')}\n" for word in words)


def _rarer_fields(word: Word, piece: Piece, explain: bool) -> dict[str, Any]:
    record: dict[str, Any] = {}
    if len(word.parts) > 1:
        record["parts"] = [piece.span(*part) for part in word.parts]
    if word.id:
        record["id"] = word.id
    if explain:
        record["score"] = word.score
        record["reasons"] = [reason._asdict() for reason in word.reasons]
        record["alternatives"] = [_alternative(other) for other in word.alternatives]
    return record


def _unmatched(word: Unmatched, piece: Piece) -> str:
    start, end = piece.span(word.start, word.end)
    definition = "null" if word.definition is None else quoted(word.definition)
    parts = f'"parts": {[[*piece.span(*part)] for part in word.parts]}, ' if word.parts else ""
    return (
        f'{{"text": {quoted(word.text)}, "start": {start}, "end": {end}, {parts}'
        f'"lemma": {quoted(word.lemma)}, "reason": "{word.reason}", "definition": {definition}, '
        f'"confidence": {_SHARES[word.confidence] or "null"}}}'
    )


def _chains(sentence: Sentence, explain: bool) -> str:
    """Return the JSON fields for a sentence's links and further chains, if they are wanted."""
    record: dict[str, Any] = {}
    if explain:
        record["links"] = [link._asdict() for link in sentence.links]
    if sentence.runners_up:
        record["runners_up"] = [
            chain._asdict() | {"senses": [sense and sense.id for sense in chain.senses]}
            for chain in sentence.runners_up
        ]
    return f", {json_line(record)[1:-1]}" if record else ""


def _alternative(other: Alternative) -> dict[str, Any]:
    return {
        "sense": other.sense.id,
        "definition": other.sense.definition,
        "score": other.score,
        "confidence": other.confidence,
        "reasons": [reason._asdict() for reason in other.reasons],
    }


def _sense_cells(word: Word) -> tuple[str, str]:
    """Return the cells of a word's sense that come before its confidence, and those after it."""
    fields = sense_fields(word)
    late = fields["concept"], "; ".join(fields["synonyms"])
    return _cells(fields[name] for name in _SENSE), _cells(late)


def _reason_cells(word: Word) -> str:
    rival = word.alternatives[0].sense.id if word.alternatives else ""
    return _cells(["; ".join(map(reason_text, word.reasons)), rival]) + ","


def _cells(values: Iterable[object]) -> str:
    return ",".join(["" if value is None else _cell(str(value)) for value in values])


def _cell(text: str) -> str:
    text = safe(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def field_text(value: object) -> str:
    """Return a carried field as text."""
    written = value if isinstance(value, str) else dump(value)
    return "" if written == "null" and value != "null" else written
