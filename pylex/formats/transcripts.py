"""Candidate words from JSON Lines, and transcripts as a table or JSON."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pylex.errors import PylexError
from pylex.formats import jsontext
from pylex.formats.writers import word_record
from pylex.lattice.results import Choice, Transcript


def parse(line: str) -> tuple[Any, dict[str, Any]]:
    """Return a line's positions and its other fields. Raises PylexError if it is malformed.

    >>> parse('{"id": 7, "Positions": ["a", ["bank", "tank"]]}')
    (['a', ['bank', 'tank']], {'id': 7})
    """
    record = jsontext.parse(line)
    if isinstance(record, list):
        return record, {}
    if not isinstance(record, dict):
        raise PylexError(f"Expected one whole JSON array or object, but found {line[:60]!r}.")
    try:
        return jsontext.take(record, "positions"), record
    except KeyError:
        raise PylexError(f"There is no field 'positions' among {list(record)[:20]}.") from None


def jsonl(transcript: Transcript, fields: Mapping[str, Any], *, explain: bool = False) -> str:
    """Return a transcript as one line of JSON."""
    record = {
        "text": transcript.text,
        "score": transcript.score,
        "optimal": transcript.optimal,
        "choices": [_choice(choice, explain) for choice in transcript.choices],
        "words": [word_record(word, explain) for word in transcript.words],
    }
    if transcript.runners_up:
        record["runners_up"] = [
            {
                "text": w.text,
                "senses": [s and s.id for s in w.senses],
                "score": w.score,
                "optimal": w.optimal,
            }
            for w in transcript.runners_up
        ]
    line = jsontext.json_line(record)
    return (
        jsontext.one_line(f'{line[:-1]}, "fields": {jsontext.dump(fields)}}}') if fields else line
    )


def _choice(choice: Choice, explain: bool) -> dict[str, Any]:
    options = []
    for text, sense, score, confidence, reasons in choice.options:
        option = {"text": text, "sense": sense and sense.id, "confidence": confidence}
        why = {"score": score, "reasons": [reason._asdict() for reason in reasons]}
        options.append(option | why if explain else option)
    return {
        "text": choice.text,
        "sense": choice.word and choice.word.sense.id,
        "confidence": choice.confidence,
        "options": options,
    }
