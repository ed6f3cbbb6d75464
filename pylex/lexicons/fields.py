"""The fields of a dictionary's entry: what people call them, and how they write their values.

The functions that read a value raise ValueError with the cause.
"""

import json
import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from numbers import Real

from pylex._support.tables import column_key
from pylex.lexicons.folding import fold

# Beside a column for the word or the definition, these are further words for the entry.
_SHORT_FORMS = "acronym abbreviation acronyms abbreviations abbr abbrev short_form initialism"
_LONG_FORMS = "expansion expansions long_form full_form full_name full_term stands_for"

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

_RANKED = {
    column_key(name): (field, rank)
    for field, names in NAMES.items()
    for rank, name in enumerate(names.split())
}
_FORMS = {column_key(name) for name in f"{_SHORT_FORMS} {_LONG_FORMS}".split()}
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


@lru_cache(maxsize=256)
def positions(names: tuple[str, ...]) -> dict[str, list[int]]:
    """Return where among a header's names each field is. Only a list may be in several places.

    >>> positions(("Term", "Notes", "Example 1", "Example 2", "Meaning"))
    {'word': [0], 'examples': [2, 3], 'definition': [4]}
    >>> positions(("Acronym", "Term", "Definition"))
    {'word': [1], 'definition': [2], 'synonyms': [0]}
    """
    found: dict[str, list[tuple[int, int]]] = {}
    for position, name in enumerate(names):
        field, rank = _RANKED.get(column_key(name).rstrip("0123456789"), ("", 0))
        if field:
            found.setdefault(field, []).append((rank, position))
    places = {}
    for field, ranked in found.items():
        best = min(ranked)[0]
        places[field] = [position for rank, position in ranked if rank == best or field in LISTS]
        if field not in LISTS and places[field][1:]:
            first, second = (names[position] for position in places[field][:2])
            raise ValueError(
                f"both {first!r} and {second!r} give the {field}. "
                "Rename one, or give each sense a row of its own"
            )
    for position, name in enumerate(names):
        if column_key(name) in _FORMS and not any(position in used for used in places.values()):
            places.setdefault("synonyms", []).append(position)
    return places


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
