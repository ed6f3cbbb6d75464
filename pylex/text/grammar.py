"""The few rules of English that corpora label too unevenly to leave to learning."""

from bisect import bisect
from collections.abc import Iterator, Sequence

from pylex.text import lists
from pylex.text.forms import LOWER, SLOT, Form, Kind

_PHRASES = [phrase.split("_") for phrase in lists.PHRASES]
_SECONDS = {first: {p[1] for p in _PHRASES if p[0] == first} for first, *_ in _PHRASES}
_LONGEST = max(map(len, _PHRASES))
_COUNTED = (SLOT["noun"] + 1, SLOT["adjective"])


def idle_words(forms: Sequence[Form], starts: Sequence[int]) -> Iterator[int]:
    """Yield the places of words that only do a function word's work: "in order to".

    `starts` has the first word of each sentence, and then the number of words.
    """
    for place in [n for n, form in enumerate(forms[:-1]) if form.key in _SECONDS]:
        if forms[place + 1].key in _SECONDS[forms[place].key]:
            end = min(place + _LONGEST, starts[bisect(starts, place)])
            keys = [form.key for form in forms[place:end]]
            for phrase in _PHRASES:
                if keys[: len(phrase)] == phrase:
                    yield from range(place, place + len(phrase))


def is_label(previous: Form | None, following: int | None) -> bool:
    """Say whether a number counts nothing: "Debian 12", "[3]", "1.".

    It is given the word before it and the network's answer for the next, if its sentence has them.
    """
    named = previous is None or previous.key in ("(", "[")
    named = named or (
        previous is not None and previous.case != LOWER and previous.kind == Kind.WORD
    )
    return named and following not in _COUNTED


def is_hour(previous: Form | None, form: Form) -> bool:
    """Say whether a word is the "am" of "10:30 am", which is no verb and no americium."""
    return form.key == "am" and previous is not None and previous.kind == Kind.NUMBER


def takes_infinitive(form: Form) -> bool:
    """Say whether a verb straight after a word must be in its base form."""
    return form.key == "to" or form.key in lists.MODALS
