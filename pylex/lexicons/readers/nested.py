"""Dictionaries made of lists and mappings: JSON, JSON Lines and Python's own."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from pylex.lexicons import fields
from pylex.lexicons.draft import Draft, Entry, named

_WRAPPERS = ("senses", "entries", "words", "terms", "glossary", "lexicon", "dictionary", "data")
_SPACE = re.compile(r"\s*")


def read_json(text: str, draft: Draft) -> None:
    """Read one JSON document, or one after another as in JSON Lines."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    line, end = 1, 0
    while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", end, start)
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise draft.fault(f"line {error.lineno}", f"this is not JSON: {error.msg}") from error
        except ValueError as error:
            raise draft.fault(f"from line {line}", error) from error
        except RecursionError as error:
            raise draft.fault(f"line {line}", "the JSON is nested too deeply") from error
        breaks = text.count("\n", start, end)
        read_value(value, draft, "" if breaks else f"line {line}")
        line += breaks


def read_value(value: object, draft: Draft, line: str = "") -> None:
    """Read an entry, a list of entries, or a mapping from words to their senses."""
    value = _unwrapped(value)
    prefix = f"{line}, " if line else ""
    if _is_entry(value):
        _add(value, {}, line or "entry 1", draft)
    elif isinstance(value, Mapping):
        for word, senses in value.items():
            _add_senses(senses, {"word": word}, f"{prefix}word {word!r}", draft)
    elif isinstance(value, list):
        for number, entry in enumerate(value, 1):
            _add(entry, {}, f"{prefix}entry {number}", draft)
    else:
        raise draft.fault(line or "line 1", "expected a list of entries or a mapping of words")


def _unwrapped(value: object) -> object:
    """Return the dictionary inside a document such as {"title": ..., "entries": [...]}."""
    if isinstance(value, Mapping) and not _is_entry(value):
        lists = [key for key, inner in value.items() if isinstance(inner, list | Mapping)]
        if len(lists) == 1 and str(lists[0]).lower() in _WRAPPERS:
            inner = value[lists[0]]
            if isinstance(inner, list) and inner and _is_entry(inner[0]):
                return inner
    return value


def _is_entry(value: object) -> bool:
    """Tell an entry from a mapping of words, which may well define "word" or "definition"."""
    if not isinstance(value, Mapping) or len(value) > 50:
        return False
    found = {fields.named_by(str(key)): item for key, item in value.items()}
    word = found.get("word")
    return isinstance(word, str | int) and ("definition" in found or "senses" in value)


def _add_senses(senses: object, shared: Entry, place: str, draft: Draft) -> None:
    if not isinstance(senses, list | tuple):
        _add(senses, shared, place, draft)
    elif not senses:
        draft.add(place, shared)  # which reports that it has no definition
    else:
        for number, sense in enumerate(senses, 1):
            _add(sense, shared, f"{place}, sense {number}", draft)


def _add(value: Any, shared: Entry, place: str, draft: Draft) -> None:
    """Add a definition, a list of stems, or an object, which may hold several senses."""
    if not isinstance(value, Mapping):
        if not shared:
            raise draft.fault(place, 'expected an object such as {"word": ..., "definition": ...}')
        draft.add(place, {**shared, "stems" if isinstance(value, list) else "definition": value})
        return
    try:
        entry = {**shared, **named(tuple(map(str, value)), list(value.values()))}
    except ValueError as error:
        raise draft.fault(place, error) from error
    if "senses" in value and "definition" not in entry:
        entry.pop("id", None)  # It is the entry's, and each sense needs its own.
        _add_senses(value["senses"], {"word": None, **entry}, place, draft)
    elif isinstance(entry.get("definition"), list | tuple):
        _add_senses(entry.pop("definition"), entry, place, draft)
    else:
        draft.add(place, entry)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"an object has the key {key!r} twice. Put a word's senses in one list")
    return mapping
