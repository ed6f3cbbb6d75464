"""The fields of a dictionary's entry: what people call them, and how they write their values.

The functions that read a value raise ValueError with the cause.
"""

import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from numbers import Real
from typing import Any

from pylex._support.tables import column_key
from pylex.lexicons.folding import fold

# Beside a column for the word or the definition, these are further words for the entry.
_SHORT_FORMS = "acronym abbreviation acronyms abbreviations abbr abbrev short_form initialism"
_LONG_FORMS = "expansion expansions long_form full_form full_name full_term stands_for"
# These head the words only of a table that has no other column for them.
_STAND_INS = ("concept", "label", "title", "item", "field", "column", "variable", "metric")
# What a header may add to the name of the word or the definition, as in "Business term (EN)".
_QUALIFIERS = re.compile(
    r"(?i)\(.*\)|\[.*\]|(?:/|\bor\b|&).*|(?<=[^\W_])[\W_]*(?:name|text)$|(?<![^\W_])(?:"
    r"business|glossary|technical|key|main|preferred|short|long|brief|full|simple|english|en"
    r"|term(?=[\W_]+(?:def|desc)))(?![^\W_])"
)

NAMES = {
    "word": "word headword term lemma entry words terms phrase keyword name"
    f" palabra término lema wort stichwort begriff mot terme {_SHORT_FORMS}",
    "id": "id sense_id sense_key key identifier",
    "pos": "pos part_of_speech word_class wortart",
    "definition": "definition gloss meaning description def definitions explanation"
    " definición significado bedeutung erklärung définition"
    f" {_LONG_FORMS}",
    "synonyms": "synonyms synonym aliases alias also_known_as aka also_called variants variant"
    " alternative_terms alternative_names alt_labels alt_label sinónimos synonyme synonymes",
    "examples": "examples example example_sentence example_sentences",
    "homograph": "homograph homograph_number homograph_no homonym hom hom_no",
    "domains": "domains domain subject subjects subject_code subject_codes subject_area"
    " subject_field topic field category",
    "frequency": "frequency freq count",
    "relations": "relations cross_references cross_reference cross_refs cross_ref xrefs xref"
    " see_also see related related_terms",
    "concept": "concept concept_id synset synset_id",
    "ili": "ili",
    "supersense": "supersense lexname",
    "frames": "frames frame grammar grammar_code grammar_codes",
    "stems": "stems",
    "stemmer": "stemmer",
}
"""Each field's names, the likeliest first."""

KINDS = (
    *("also", "hypernym", "holonym", "similar", "attribute", "derivation", "pertainym"),
    *("entailment", "cause", "verb_group", "antonym", "domain"),
)
MAX_TEXT = 32_000
BLANKS = ("", "-", "--", "–", "—", "?", "n/a", "#n/a", "none")
"""What people write in a cell that has no value."""

_RANKED = {
    column_key(name): (field, rank)
    for field, names in NAMES.items()
    for rank, name in enumerate(names.split())
}
_SHORT, _LONG = ({*map(column_key, forms.split())} for forms in (_SHORT_FORMS, _LONG_FORMS))
_REQUIRED = ("word", "definition")
_SEPARATORS = {
    "synonyms": re.compile(r"[|;\r\n]|,(?!\d)| / "),
    "examples": re.compile(r"[|\r\n]"),
    "frames": re.compile(r"[|\r\n]"),
    "domains": re.compile(r"[|;,\r\n]"),
    "relations": re.compile(r"[|;,\r\n]"),
    "stems": re.compile(r"[|\r\n]"),
}
LISTS = tuple(_SEPARATORS)

_POS = {
    "noun": r"n|nn\w*|nouns?|propn|np|nom|nome|nomen|nombre|s[uo]b?st\w*|s?[mf]|mf",
    "verb": r"v|vb\w*|v[ti]|verb\w*|tr|intr|prnl",
    "adjective": r"a|s|j|jj\w*|adj\w*|agg\w*",
    "adverb": r"r|rb\w*|a[dv]v\w*",
}
_OTHER_POS = re.compile(
    r"(?:prep|adp|[cs]?conj|pron|det|art|int|excl|num|part|aux|modal|abbr|acron|initial|sym"
    r"|predet|quant|comb|loc|phr|idiom|expr|prefix|suffix|name|other|unknown|any)\w*|[cpxu]|na"
)


@lru_cache(maxsize=256)
def named_by(name: str) -> str | None:
    """Return the field that a column's name stands for, if any."""
    return _RANKED.get(column_key(name), (None,))[0]


def columns(names: Sequence[str], *, stand_ins: bool = True) -> dict[str, list[tuple[int, int]]]:
    """Return for each field the rank and position of each name that could give it, best first."""
    found: dict[str, list[tuple[int, int]]] = {}
    plain = [_plain(name) for name in names]
    for position, name in enumerate(names):
        field, rank = _RANKED.get(column_key(name).rstrip("0123456789"), ("", 0))
        if not field and named_by(plain[position]) in _REQUIRED:
            field, rank = _RANKED[plain[position]]
            rank += len(_RANKED)
        if field:
            found.setdefault(field, []).append((rank, position))
    if "word" not in found and stand_ins:
        for name in [name for name in _STAND_INS if name in plain][:1]:
            taken = plain.index(name)
            found = {f: [c for c in found[f] if c[1] != taken] for f in found}
            found["word"] = [(0, taken)]
    words = found.get("word", [])
    short = [column for column in words if plain[column[1]] in _SHORT]
    if "definition" not in found and 0 < len(short) < len(words):  # A term defines its acronym.
        found |= {"word": short, "definition": [c for c in words if c not in short]}
    # A long form is the definition only for want of a real one, however that is headed.
    return {
        field: sorted(ranked, key=lambda c: (plain[c[1]] in _SHORT | _LONG, c))
        for field, ranked in found.items()
        if ranked
    }


def _plain(name: str) -> str:
    """Return the key of a column's name, without its qualifiers unless it is known with them."""
    return column_key(name if named_by(name) else _QUALIFIERS.sub("", name[:100]))


@lru_cache(maxsize=256)
def positions(names: tuple[str, ...], *, stand_ins: bool = True) -> dict[str, list[int]]:
    """Return where among a header's names each field is.

    A list may be in several places. The definition's later places serve where the first is blank.

    >>> positions(("Business term", "Notes", "Example 1", "Example 2", "Meaning (EN)"))
    {'word': [0], 'examples': [2, 3], 'definition': [4]}
    >>> positions(("Acronym", "Term", "Definition"))
    {'word': [1], 'definition': [2], 'synonyms': [0]}
    """
    found, places = columns(names, stand_ins=stand_ins), {}
    for field, ranked in found.items():
        if field not in LISTS and ranked[1:] and ranked[0][0] == ranked[1][0]:
            first, second = (names[position] for _, position in ranked[:2])
            raise ValueError(
                f"both {first!r} and {second!r} give the {field}. "
                "Rename one, or give each sense a row of its own"
            )
        places[field] = [p for _, p in (ranked if field in (*LISTS, "definition") else ranked[:1])]
    used = [places[field][0] for field in _REQUIRED if field in places]
    forms = [p for p, name in enumerate(names) if _plain(name) in _SHORT | _LONG and p not in used]
    if forms:
        places.setdefault("synonyms", []).extend(forms)
    return places


def entry(names: tuple[str, ...], values: list[Any], *, stand_ins: bool = True) -> dict[str, Any]:
    """Return the values under the fields that a user's own names for them stand for."""
    found: dict[str, Any] = {}
    places = positions(names, stand_ins=stand_ins)
    for field, (first, *others) in places.items():
        found[field] = values[first]
        if others and field in LISTS:
            found[field] = [item for p in (first, *others) for item in items(values[p], field)]
        elif others and _is_blank(values[first]):
            found[field] = next(
                (values[p] for p in others if not _is_blank(values[p])), found[field]
            )
    if "synonyms" in places and "definition" in places and _is_blank(found["definition"]):
        acronyms = (values[p] for p in places["synonyms"] if _plain(names[p]) in _SHORT)
        if not all(map(_is_blank, acronyms)) and not _is_blank(found.get("word")):
            found["definition"] = found["word"]  # The term defines its acronym.
    return found


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in BLANKS)


def text(value: object, field: str) -> str:
    """Return text or a number as one line of text, which is empty for a missing value."""
    if isinstance(value, str):
        # Most text is clean already. Of all white space, only the space is printable.
        if value.isprintable() and "  " not in value and len(value) <= MAX_TEXT:
            return value.strip()
    else:
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return ""
        if isinstance(value, bool) or not isinstance(value, Real):
            raise ValueError(f"the {field} must be text, not {value!r:.60}")
        value = str(value).removesuffix(".0")
    if len(value) > MAX_TEXT:
        raise ValueError(f"the {field} is longer than the limit of {MAX_TEXT:,} characters")
    if not value.isascii() and re.search("[\ud800-\udfff]", value):
        raise ValueError(f"the {field} holds half of a surrogate pair, which is not text")
    return " ".join(value.split())


def items(value: object, field: str) -> tuple[str, ...]:
    """Return the items of a list, or of a cell that holds one."""
    if isinstance(value, str):
        if value[:1] != "[" and not _SEPARATORS[field].search(value):
            return (item,) if (item := text(value, field)) else ()
        cell, value = value, _SEPARATORS[field].split(value)
        if cell.startswith('["'):
            with suppress(ValueError, RecursionError):
                value = json.loads(cell)
    if not isinstance(value, list) and (
        isinstance(value, Mapping) or not isinstance(value, Iterable)
    ):
        value = [value]
    if field == "relations":  # As a sense has them, each is a pair.
        value = [
            f"{item[0]}:{item[1]}" if isinstance(item, list | tuple) and len(item) == 2 else item
            for item in value
        ]
    return tuple(filter(None, [text(item, field) for item in value]))


def cell(values: Iterable[str], field: str) -> str:
    """Return the cell from which `items` reads these values.

    >>> cell(["law", "sport"], "domains"), cell(["a | b"], "examples")
    ('law | sport', '["a | b"]')
    """
    values = list(values)
    joined = " | ".join(values)
    if joined.startswith('["') or any(map(_SEPARATORS[field].search, values)):
        return json.dumps(values, ensure_ascii=False)
    return joined


@lru_cache(maxsize=256)
def part_of_speech(label: str) -> str | None:
    """Return the part of speech that a label names, or None if it names another or several.

    >>> [part_of_speech(label) for label in ("N.", "phrasal verb", "prep", "noun/verb")]
    ['noun', 'verb', None, None]
    """
    words = re.findall(r"[^\W_]+", fold(re.sub(r"\[.*?\]|\(.*?\)", "", label)))
    found = {pos for word in words for pos, name in _POS.items() if re.fullmatch(name, word)}
    if words and not found and not any(map(_OTHER_POS.fullmatch, words)):
        raise ValueError(
            f"{label!r} is not a part of speech. Write noun, verb, adjective, adverb, or nothing"
        )
    return found.pop() if len(found) == 1 else None
