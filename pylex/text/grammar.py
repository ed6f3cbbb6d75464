"""The few rules of English that are too plain, or too rare in SemCor, to leave to learning."""

import re
from collections.abc import Sequence
from itertools import pairwise

from pylex.text import lists
from pylex.text.forms import LOWER, Form, Kind
from pylex.text.perceptron import START

_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_MODAL_WITH_TO = frozenset({"going", "about", "have", "has", "had", "having", "'ve"})
_PHRASES = [phrase.split("_") for phrase in lists.PHRASES]
_PHRASE_STARTS = frozenset((first, second) for first, second, *_ in _PHRASES)
_SUBJECTS = frozenset({"i", "you", "u", "he", "she", "it", "we", "they", "that", "this", "who"})
_BY_NEIGHBOURS = frozenset({"used", "cant", "wont"})


def idle_words(forms: Sequence[Form]) -> set[int]:
    """Return the places of words that only do a function word's work here: "in order to"."""
    keys, idle = [form.key for form in forms], set[int]()
    for place, pair in enumerate(pairwise(keys)):
        if pair in _PHRASE_STARTS:
            for phrase in _PHRASES:
                if keys[place : place + len(phrase)] == phrase:
                    idle.update(range(place, place + len(phrase)))
        elif pair[0] in _BY_NEIGHBOURS and _is_auxiliary(keys[place - 1] if place else "", *pair):
            idle.add(place)
    return idle


def _is_auxiliary(before: str, key: str, after: str) -> bool:
    if key == "used":  # "He used to smoke", but not "a knife used to cut".
        return after == "to" and before in _SUBJECTS
    # "He wont come" lacks an apostrophe, but "his wont" and "was wont to" do not.
    return after not in ("to", "of") and (before in _SUBJECTS or before not in lists.DETERMINERS)


def opens_phrase(forms: Sequence[Form], first: int, last: int) -> bool:
    """Say whether the end of a would-be multiword plainly belongs with the words after it."""
    end, ahead = forms[last].key, [form.key for form in forms[last + 1 : last + 4]]
    if not ahead:
        return False
    if end in ("on", "in"):  # went on Monday
        date = ahead[0].rstrip(".") in lists.DATES or ahead[0].removesuffix("s") in lists.DATES
        return (date or (end == "in" and bool(_YEAR.fullmatch(ahead[0])))) and ahead[1:2] != ["'s"]
    if end in lists.DIRECTIONS:  # looked up the hill
        moves = any(reading.lemma in lists.MOVES for reading in forms[first].readings)
        return moves and ahead[0] in lists.DETERMINERS and not lists.PATHS.isdisjoint(ahead)
    # in time of war
    return ahead[0] == "of" and last == first + 1 and forms[first].key in ("in", "on", "at")


def is_label(previous: Form, before: str, after: str) -> bool:
    """Say whether a number between these Penn tags counts nothing: "Debian 12", "[3]", "1."."""
    named = previous.case != LOWER and previous.kind is Kind.WORD
    return (named or before in ("(", START)) and after not in ("NNS", "JJ")


def is_function_word(key: str, before: str, after: str, second: str) -> bool:
    """Say whether a word plainly is one, given the Penn tag before it and the two after."""
    if key in _MODAL_WITH_TO and after == "TO":
        return second == "VB"
    if key == "am":
        return before == "CD"
    if key == "mine":
        return before in ("IN", "VBZ", "VBP", "VBD", "VB") and not after.startswith("NN")
    if key == "so":
        return after in ("IN", "DT", "PRP", "PRP$") and not before.startswith("VB")
    return key in lists.PREPOSITIONS and after in ("DT", "PRP$") and before not in ("DT", "JJ")
