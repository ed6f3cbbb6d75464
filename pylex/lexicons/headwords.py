"""What dictionaries write beside a headword: a number, a part of speech, an acronym or a label."""

import re
from collections.abc import Callable
from typing import NamedTuple
from unicodedata import normalize

_BRACKETED = re.compile(r"([^()]+) \(([^()]+)\)")
_RAISED = re.compile(r"([^()]*[^\W\d¹²³⁴-⁹])([¹²³⁴-⁹])")
_BETWEEN_TERMS = re.compile(r"(?: ?[,;] | [/|] |(?<=\w\w)[,;](?=[^\W\d]{2}))(?![^()]*\))")
_CONTINUES = re.compile(r"^[^(]*(?:\b(?:and|or|Inc|Ltd|LLC|Jr|Sr)\b|&| \d| [IVX]+$)")
# A lone letter without a dot may be a symbol, as in "velocity (v)", and ADV an acronym.
_PART_OF_SPEECH = re.compile(
    r"(?s)(.+) \(((?i:[nv]\.|v\.[ti]\.|noun|verb|adjective|adverb)|[Aa]d[jv]\.?)\)"
)
_LONGEST_TERM = 4


class Headword(NamedTuple):
    """A word as it stands in a text, and what was written beside it."""

    word: str
    homograph: str = ""
    synonym: str = ""
    label: str = ""


def with_part_of_speech(cell: str) -> tuple[str, str]:
    """Return a cell without any part of speech that ends it, and that.

    >>> with_part_of_speech("deploy, roll out (v.)"), with_part_of_speech("velocity (v)")
    (('deploy, roll out', 'v.'), ('velocity (v)', ''))
    """
    marked = _PART_OF_SPEECH.fullmatch(cell) if cell.endswith(")") else None
    return (marked[1], marked[2]) if marked else (cell, "")


def terms(cell: str) -> list[str]:
    """Return the terms that a cell lists, or the cell itself if it holds one.

    >>> terms("colour, color"), terms("lift (UK, Ireland) / elevator"), terms("TCP/IP")
    (['colour', 'color'], ['lift (UK, Ireland)', 'elevator'], ['TCP/IP'])
    """
    if cell.isalnum():
        return [cell]
    parts = _BETWEEN_TERMS.split(cell)
    if len(parts) == 1 or not all(part[:1].isalnum() or part[:1] == "." for part in parts):
        return [cell]
    # Between longer parts, a comma is a saying's own; before "and" or "Inc.", a name's.
    long = any(part.partition(" (")[0].count(" ") >= _LONGEST_TERM for part in parts)
    whole = long or any(map(_CONTINUES.search, parts[1:]))
    return [cell] if whole and not re.search("[;/|]", cell) else parts


def parse(written: str, known: Callable[[str], bool]) -> Headword:
    """Take a headword apart. `known` says whether a word already has a numbered homograph.

    >>> parse("bank¹", lambda word: False)[:2], parse("km²", lambda word: False).word
    (('bank', '1'), 'km²')
    >>> parse("heart rate (HR)", bool).synonym, parse("lift (UK)", bool).label
    ('HR', 'UK')
    """
    if written.isascii() and "(" not in written:
        return Headword(written)
    head = _without_brackets(written)
    if (raised := _RAISED.fullmatch(head.word)) and (raised[2] == "¹" or known(raised[1])):
        return head._replace(word=raised[1].strip(), homograph=normalize("NFKC", raised[2]))
    return head


def _without_brackets(written: str) -> Headword:
    if not (bracketed := _BRACKETED.fullmatch(written)):
        return Headword(written)
    word, note = bracketed[1], bracketed[2].strip()
    if note.isdecimal():
        return Headword(word, homograph=note)
    if are_short_and_long(word, note):
        return Headword(word, synonym=note)
    return Headword(word, label=note)


def are_short_and_long(word: str, other: str) -> bool:
    """Say whether one of two terms is the acronym of the other."""
    return _abbreviates(other, word) or _abbreviates(word, other) or _is_short_form(other, word)


def _abbreviates(short: str, long: str) -> bool:
    """Say whether an acronym starts as a term does, and has the term's letters in order."""
    if sum(map(str.isupper, short)) < 2 or short[0].lower() != long[:1].lower():
        return False
    letters = iter(long.lower())
    return all(letter in letters for letter in short.lower() if letter.isalpha())


def _is_short_form(note: str, term: str) -> bool:
    """Say whether a note is a looser acronym, as XML, EKG and K8s are, and not a region."""
    marks = sum(letter.isupper() or letter.isdigit() for letter in note)
    letters = [letter for letter in note.lower() if letter.isalpha()]
    shared = sum(letter in term.lower() for letter in letters)
    alike = shared >= max(len(letters) - 1, 2) and (len(term) > 8 or note[0] == term[0])
    region = re.fullmatch(r"N?[A-Z][a-z]+E", note)  # As in AmE.
    return note.isalnum() and marks > 1 and len(note) > 2 and alike and not region
