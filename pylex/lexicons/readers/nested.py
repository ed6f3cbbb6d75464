"""Dictionaries made of lists and mappings: JSON, JSON Lines and Python's own."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from pylex.lexicons import fields
from pylex.lexicons.draft import Draft, Entry, named

_WRAPPERS = ("senses", "entries", "words", "terms", "glossary", "lexicon", "dictionary", "data")
_TOKEN = re.compile(r"\S")


def read_json(text: str, draft: Draft) -> None:
    """Read one JSON document, or one after another as in JSON Lines."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    line, end = 1, 0
    while token := _TOKEN.search(text, end):
        start, first = token.start(), end == 0
        line += text.count("\n", end, start)
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise draft.fault(f"line {error.lineno}", f"this is not JSON: {error.msg}") from error
        except ValueError as error:
            raise draft.fault(f"from line {line}", error) from error
        except RecursionError as error:
            raise draft.fault(f"line {line}", "the JSON is nested too deeply") from error
        if first and not _TOKEN.search(text, end):
            _read_document(value, draft)
        else:
            _add(value, {}, f"line {line}", draft)
        line += text.count("\n", start, end)


def read_mapping(words: Mapping[Any, Any], draft: Draft) -> None:
    """Read a mapping from words to their senses."""
    for word, senses in words.items():
        _add_senses(senses, {"word": word}, f"word {word!r}", draft)


def _read_document(value: object, draft: Draft) -> None:
    value = _unwrapped(value)
    if isinstance(value, list):
        for number, entry in enumerate(value, 1):
            _add(entry, {}, f"entry {number}", draft)
    elif isinstance(value, dict) and not _is_entry(value, alone=draft.name.endswith(".json")):
        read_mapping(value, draft)
    else:
        _add(value, {}, "line 1", draft)


def _unwrapped(value: object) -> object:
    """Return the entries of a document such as {"title": ..., "entries": [...]}."""
    if isinstance(value, dict) and not _is_entry(value):
        lists = [(key, inner) for key, inner in value.items() if isinstance(inner, list)]
        match lists:
            case [(key, [dict(first), *_] as entries)] if key.lower() in _WRAPPERS:
                if _is_entry(first) and key not in first.values():
                    return entries
    return value


def _is_entry(value: dict[str, Any], *, alone: bool = False) -> bool:
    """Tell an entry from a mapping of words, which may well define "term" and "meaning"."""
    found = {"definition" if key == "senses" else fields.named_by(key) for key in value}
    return {"word", "definition"} <= found and not (alone and None in found)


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
