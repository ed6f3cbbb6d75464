"""Dictionaries made of lists and mappings: JSON, JSON Lines and Python's own."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from pylex.lexicons import fields
from pylex.lexicons.builder import Entry, LexiconBuilder, named

_WRAPPER = re.compile(r"senses|entries|words|terms|glossary|lexicon|dictionary|data|items|records")
_TOKEN = re.compile(r"\S")
_PART = re.compile(r"[^\s,:]")


def read_json(text: str, builder: LexiconBuilder) -> None:
    """Read one JSON document, or one after another as in JSON Lines."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    line, end = 1, 0
    while token := _TOKEN.search(text, end):
        start, first = token.start(), end == 0
        line += text.count("\n", end, start)
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise builder.fault(f"line {error.lineno}", f"this is not JSON: {error.msg}") from error
        except ValueError as error:
            raise builder.fault(f"from line {line}", error) from error
        except RecursionError as error:
            raise builder.fault(f"line {line}", "the JSON is nested too deeply") from error
        if first and not _TOKEN.search(text, end):
            _read_document(value, text, start, builder)
        else:
            _add(value, {}, f"line {line}", builder)
        line += text.count("\n", start, end)


def read_mapping(words: Mapping[Any, Any], builder: LexiconBuilder) -> None:
    """Read a mapping from words to their senses."""
    for word, senses in words.items():
        _add_senses(senses, {"word": word}, f"word {word!r}", builder)


def _read_document(value: object, text: str, start: int, builder: LexiconBuilder) -> None:
    """Read the value that starts at an offset of the text."""
    if isinstance(value, list):
        for index, (line, _) in enumerate(_parts(text, start)):
            _add(value[index], {}, f"line {line}, entry {index + 1}", builder)
    elif isinstance(value, dict) and not _is_entry(value, alone=builder.name.endswith(".json")):
        members = zip(value.items(), islice(_parts(text, start), 1, None, 2), strict=True)
        # Beside lists of entries, as in {"title": ..., "entries": [...]}, stand notes on the file.
        wrapped = any(_WRAPPER.fullmatch(k.lower()) and _lists_entries(k, value[k]) for k in value)
        for (key, inner), (line, offset) in members:
            if not wrapped:
                _add_senses(inner, {"word": key}, f"line {line}, word {key!r}", builder)
            elif _lists_entries(key, inner):
                _read_document(inner, text, offset, builder)
    else:
        _add(value, {}, "line 1", builder)


def _parts(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Yield the line and offset of each item, or each key and value, of a sound list or object."""
    decoder, line, end = json.JSONDecoder(), text.count("\n", 0, start) + 1, start + 1
    while (part := _PART.search(text, end)) and part[0] not in "]}":
        line += text.count("\n", start, part.start())
        start = part.start()
        yield line, start
        _, end = decoder.raw_decode(text, start)


def _lists_entries(key: str, value: object) -> bool:
    """Say whether a value is a list of entries, and not the senses of the word that is its key."""
    match value:
        case [dict(first), *_]:
            entries = (entry for entry in value if isinstance(entry, dict))
            named = (key.lower() in map(str.lower, map(str, e.values())) for e in entries)
            return _is_entry(first) and not all(named)
    return False


def _is_entry(value: dict[str, Any], *, alone: bool = False) -> bool:
    """Tell an entry from a mapping of words, which may well define "term" and "meaning"."""
    found = {"definition" if key == "senses" else fields.named_by(key) for key in value}
    return {"word", "definition"} <= found and not (alone and None in found)


def _add_senses(senses: object, shared: Entry, place: str, builder: LexiconBuilder) -> None:
    if not isinstance(senses, list | tuple):
        _add(senses, shared, place, builder)
    elif not senses:
        builder.add(place, shared)  # which reports that it has no definition
    else:
        for number, sense in enumerate(senses, 1):
            _add(sense, shared, f"{place}, sense {number}", builder)


def _add(value: Any, shared: Entry, place: str, builder: LexiconBuilder) -> None:
    """Add a definition, a list of stems, or an object, which may hold several senses."""
    if not isinstance(value, Mapping):
        if not shared:
            raise builder.fault(
                place, 'expected an object such as {"word": ..., "definition": ...}'
            )
        builder.add(place, {**shared, "stems" if isinstance(value, list) else "definition": value})
        return
    try:
        entry = {**shared, **named(tuple(map(str, value)), list(value.values()))}
    except ValueError as error:
        raise builder.fault(place, error) from error
    senses = value.get("senses")
    if not isinstance(senses, list | tuple | Mapping) or not senses:
        senses = entry.get("definition")
        if not isinstance(senses, list | tuple):
            builder.add(place, entry)
            return
    elif entry.get("definition"):
        builder.add(place, entry)  # A sense, with its subsenses below.
    entry.pop("definition", None)
    if len(senses) > 1 or "senses" in value:
        entry.pop("id", None)  # It is the entry's, and each sense needs its own.
    _add_senses(senses, {"word": None, **entry}, place, builder)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"an object has the key {key!r} twice. Put a word's senses in one list")
    return mapping
