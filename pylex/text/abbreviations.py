"""Abbreviations that a text defines, found as Schwartz and Hearst (2003) do."""

import re
from collections.abc import Mapping

from pylex.lexicons import Lexicon
from pylex.text.forms import Form, Forms
from pylex.text.lemmas import is_acronym
from pylex.text.tokenizer import blanked
from pylex.text.tokens import Reading, Token

_BRACKETED = re.compile(r"\(\s{0,2}([^()]{2,120}?)\s{0,2}(?:[,;][^()]{0,120})?\)")
_SHORT = re.compile(r"[^\W\d_][^\W_&]{0,8}&?[^\W_]{1,4}")
# A long form does not reach back over the end of a clause.
_CLAUSE_END = re.compile(r"[.!?;:]\s|[()\[\]]|\n\s*\n")
_QUOTES = "\"'“”‘’*_"
_REACH = 200


def defined(text: str) -> dict[str, str]:
    """Return the long form of each abbreviation that a text defines. The first definition holds.

    >>> defined("Machine learning (ML) runs on a GPU (graphics processing unit).")
    {'ML': 'Machine learning', 'GPU': 'graphics processing unit'}
    """
    found: dict[str, str] = {}
    text = blanked(text)
    for match in _BRACKETED.finditer(text):
        inside = [word.strip(_QUOTES) for word in match[1].split()]
        clause = _CLAUSE_END.split(text[max(match.start() - _REACH, 0) : match.start()])[-1]
        before = [word.strip(_QUOTES) for word in clause.split()]
        if not before or not inside:
            continue
        if len(inside) == 1 and (long := _long_form(inside[0], before)):
            short = inside[0]
        elif (long := _long_form(before[-1], inside)) == " ".join(inside):
            short = before[-1]
        else:
            continue
        found.setdefault(short.removesuffix("s"), long)  # "(LLMs)" defines LLM.
    return found


def _long_form(short: str, words: list[str]) -> str:
    """Return the fewest last words that have an abbreviation's letters in order, if any do."""
    if not (_SHORT.fullmatch(short) and is_acronym(short)):
        return ""
    letters = [letter for letter in short.removesuffix("s").lower() if letter.isalnum()]
    words = words[-min(len(letters) + 5, 2 * len(letters)) :]
    phrases = [" ".join(words[start:]) for start in reversed(range(len(words)))]
    phrases = [p for p in phrases if p[:1].lower() == letters[0] and short not in p.split()]
    # Initials come first: "application programming interface" has an A, a P and an I sooner.
    for initials in (True, False):
        for phrase in phrases:
            lower = phrase.lower()
            rest = iter(re.findall(r"\b\w", lower) if initials else lower)
            if len(phrase) > len(short) and all(letter in rest for letter in letters):
                return phrase
    return ""


def expanded(token: Token, form: Form, abbreviations: Mapping[str, str], forms: Forms) -> Token:
    """Return a token that is one of the abbreviations, or its plural, with what it stands for."""
    short = token.text if token.text in abbreviations else token.text.removesuffix("s")
    long, lexicon = abbreviations[short], forms.lexicon
    own = [
        reading
        for reading in forms.get(token.text).readings or form.readings
        if any(
            sense.pos == reading.pos and states(sense.definition, long, lexicon)
            for _, sense in lexicon.entry(reading.lemma)
        )
    ]
    readings = own or forms.get(long).readings
    # An abbreviation stands for a noun if it can.
    readings = [reading for reading in readings if reading.pos in ("noun", None)] or readings
    best = max(readings, key=lambda reading: reading.fit, default=None)
    lemma = best.lemma if best else lexicon.fold(short)
    kept = (Reading(lemma, best.pos, 0.0),) if best else ()
    pos = best.pos if best and best.pos else "noun"
    return Token(*token[:3], lemma, pos, kept, content=True, expansion=long)


def states(definition: str, long: str, lexicon: Lexicon) -> bool:
    """Say whether a definition begins with a long form, singular or plural."""
    meaning = re.escape(lexicon.fold(long).removesuffix("s"))
    return bool(re.match(rf"(?:(?:an?|the)_)?{meaning}s?(?![^\W_])", lexicon.fold(definition)))
