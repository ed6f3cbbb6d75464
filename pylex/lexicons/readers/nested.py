"""Dictionaries made of lists and mappings: JSON, JSON Lines and Python's own."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any

from pylex._support.json_values import json_values
from pylex.lexicons import fields, headwords
from pylex.lexicons.builder import Entry, LexiconBuilder

_WRAPPER = re.compile(
    r"(?i)(?:.*[\W_])?(?:senses|entries|words|terms|definitions|acronyms|abbreviations|concepts"
    r"|glossary|vocabulary|terminology|lexicon|dictionary|data|items|records)"
)
_METADATA = re.compile(r"(?i)[\W_]*(?:meta|info)")
_MOST_FIELDS = 12
"""An object with more keys that name no field is a mapping of words, and no entry."""
_PART = re.compile(r"[^\s,:]")


def read_json(text: str, builder: LexiconBuilder) -> None:
    """Read one JSON document, or one after another as in JSON Lines."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    values = json_values(text, builder.name, decoder)
    opening = list(islice(values, 2))
    if len(opening) == 1:
        [(_, start, document)] = opening
        _read_document(document, text, start, builder)
    else:
        for line, _, value in chain(opening, values):
            _add(value, {}, f"line {line}", builder)


def read_mapping(words: Mapping[Any, Any], builder: LexiconBuilder) -> None:
    """Read a mapping from words to their senses."""
    wrappers = _wrappers(words, builder)
    for key in wrappers or words:
        if not wrappers:
            _add_senses(words[key], {"word": key}, f"word {key!r}", builder)
        elif isinstance(words[key], Mapping):
            read_mapping(words[key], builder)
        else:
            _add_senses(words[key], {}, f"list {key!r}", builder)


def _read_document(value: object, text: str, start: int, builder: LexiconBuilder) -> None:
    """Read the value that starts at an offset of the text."""
    if isinstance(value, list):
        for index, (line, _) in enumerate(_parts(text, start)):
            _add(value[index], {}, f"line {line}, entry {index + 1}", builder)
    elif isinstance(value, dict) and not _is_entry(value, alone=builder.name.endswith(".json")):
        members = zip(value.items(), islice(_parts(text, start), 1, None, 2), strict=True)
        wrappers = _wrappers(value, builder)
        for (key, inner), (line, offset) in members:
            if not wrappers:
                _add_senses(inner, {"word": key}, f"line {line}, word {key!r}", builder)
            elif key in wrappers:
                _read_document(inner, text, offset, builder)
    else:
        _add(value, {}, "line 1", builder)


def _wrappers(outer: Mapping[Any, Any], builder: LexiconBuilder) -> list[Any]:
    """Return the keys that hold the entries, as in {"title": ..., "terms": ...}, if there are any.

    What stands beside them is a note on the file. Raises LexiconError if a key may be a word.
    """
    keys = [key for key in outer if _wraps(key, outer, builder)]
    if not keys:
        return []
    keys += [key for key in outer if key not in keys and _lists_entries(key, outer[key])]
    for key, inner in outer.items():
        if key not in keys and isinstance(inner, Mapping) and not _METADATA.match(str(key)):
            builder.notes.append(f"{key!r} was not read, as the entries are under {keys[0]!r}")
    return keys


def _wraps(key: Any, outer: Mapping[Any, Any], builder: LexiconBuilder) -> bool:
    """Say whether a key holds entries, and not the senses of the word that it is."""
    if not _WRAPPER.fullmatch(str(key)):
        return False
    if not isinstance(inner := outer[key], Mapping):
        return _lists_entries(key, inner)
    unknown = [name for name in inner if name != "senses" and not fields.named_by(str(name))]
    if not _defines(inner) or any(_wraps(k, inner, builder) for k in inner if k != "senses"):
        return bool(inner)
    if 2 * len(unknown) <= len(inner) or any(_defines(outer[k]) for k in outer if k != key):
        return False
    if len(unknown) <= _MOST_FIELDS:
        raise builder.fault(
            f"key {key!r}",
            f"this may be a word with one sense, or hold words such as {unknown[0]!r}. "
            "Put a sense in a list, or move the words to the top",
        )
    return True


def _defines(value: object) -> bool:
    """Say whether a value is an object with a field that gives a sense."""
    return isinstance(value, Mapping) and not _fields(value).isdisjoint(["definition", "stems"])


def _fields(value: Mapping[Any, Any]) -> set[str]:
    return set(fields.columns(["definition" if key == "senses" else str(key) for key in value]))


def _parts(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Yield the line and offset of each item, or each key and value, of a sound list or object."""
    decoder, line, end = json.JSONDecoder(), text.count("\n", 0, start) + 1, start + 1
    while (part := _PART.search(text, end)) and part[0] not in "]}":
        line += text.count("\n", start, part.start())
        start = part.start()
        yield line, start
        _, end = decoder.raw_decode(text, start)


def _lists_entries(key: object, value: object) -> bool:
    """Say whether a value is a list of entries, and not the senses of the word that is its key."""
    match value:
        case [dict(first), *_]:
            entries = (entry for entry in value if isinstance(entry, dict))
            named = (str(key).lower() in map(str.lower, map(str, e.values())) for e in entries)
            return _is_entry(first) and not all(named)
    return False


def _is_entry(value: dict[str, Any], *, alone: bool = False) -> bool:
    """Tell an entry from a mapping of words, which may well define "term" and "meaning"."""
    if alone and not all(key == "senses" or fields.named_by(key) for key in value):
        return False
    flat = {k: v for k, v in value.items() if k == "senses" or not isinstance(v, dict)}
    return {"word", "definition"} <= _fields(flat)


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
        own = fields.entry(tuple(map(str, value)), list(value.values()), stand_ins=not shared)
        entry, key, word = {**shared, **own}, shared.get("word"), own.get("word")
        if (
            isinstance(key, str)
            and isinstance(word, str)
            and headwords.are_short_and_long(key, word)
        ):
            entry["synonyms"] = [key, *fields.items(own.get("synonyms"), "synonyms")]
    except ValueError as error:
        raise builder.fault(place, error) from error
    if isinstance(key, str) and value and not own and "senses" not in value and len(shared) == 1:
        raise builder.fault(
            place,
            f"no key of {key!r}, such as {next(iter(value))!r}, names a definition. "
            'Call one "definition" or, if they are words, put them all under "terms"',
        )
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
