"""Candidate words from JSON Lines, and transcripts as a table or JSON."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from pylex.errors import PylexError
from pylex.formats.table import align, printable
from pylex.formats.wording import percent
from pylex.formats.writers import json_line, reason_text, word_record
from pylex.lattice.results import Choice, Transcript


def parse(line: str) -> tuple[Any, dict[str, Any]]:
    """Return a line's positions and its other fields. Raises PylexError if it is malformed.

    >>> parse('{"id": 7, "Positions": ["a", ["bank", "tank"]]}')
    (['a', ['bank', 'tank']], {'id': 7})
    """
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if isinstance(record, list):
        return record, {}
    if not isinstance(record, dict):
        raise PylexError(f"Expected one whole JSON array or object, but found {line[:60]!r}.")
    for key in record:
        if key.strip().lower() == "positions":
            return record.pop(key), record
    raise PylexError(f"There is no field 'positions' among {list(record)[:20]}.")


def table(transcript: Transcript, *, explain: bool = False) -> str:
    """Return the text, and a line for each word that had rivals or has a sense."""
    shown = [choice for choice in transcript.choices if choice.options or choice.word]
    lines = [printable(transcript.text)]
    for choice, line in zip(shown, align(list(map(_row, shown)), "<><<<", indent=2), strict=True):
        lines.append(line)
        if explain:
            rows = [
                (option.text, option.score, "; ".join(map(reason_text, option.reasons)))
                for option in choice.options
            ]
            lines += align(rows, "<><", indent=6)
    proof = "proved" if transcript.optimal else "not proved"
    return "\n".join([*lines, f"  score {transcript.score}, {proof} the best", ""])


def jsonl(transcript: Transcript, fields: Mapping[str, Any], *, explain: bool = False) -> str:
    """Return a transcript as one line of JSON."""
    record = {
        "text": transcript.text,
        "score": transcript.score,
        "optimal": transcript.optimal,
        "choices": [_choice(choice, explain) for choice in transcript.choices],
        "words": [word_record(word, explain) for word in transcript.words],
    }
    return json_line(record | ({"fields": fields} if fields else {}))


def _row(choice: Choice) -> tuple[str, ...]:
    sure = percent(choice.confidence) if choice.options else ""
    rival = "".join(f"over {option.text}" for option in choice.options[1:2])
    sense = (choice.word.sense.id, choice.word.definition) if choice.word else ("", "")
    return choice.text, sure, rival, *sense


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
