"""Capital letters: those that mean nothing, and those that mark a name."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from pylex.text import lists
from pylex.text.forms import Form, Forms, Kind, Word
from pylex.text.sentences import is_headline
from pylex.text.tokens import Token

_CLOSED_CLASS = (Kind.FUNCTION, Kind.EITHER)
_BEFORE_A_START = ("``", "(", ":", "--", "...", "*", "#", "-", "•", ".", ")")


def recased(words: Sequence[Word], forms: Forms) -> list[Form]:
    """Return a sentence's forms, in lower case where capitals are for a headline or emphasis."""
    found = [form for _, _, form in words]
    headline = is_headline(found)
    shouted = headline and all(form.case != "title" or not form.key[1:] for form in found)
    for place in [place for place, form in enumerate(found) if form.case != "lower"]:
        form = found[place]
        if form.key == "i" or (place and _is_title(found[place - 1])) or _is_title(form):
            continue
        if form.case == "upper":
            lower = form.kind in _CLOSED_CLASS or (form.common and (shouted or len(form.key) > 3))
            lower = lower or (shouted and form.key in lists.FUNCTION and form.key != "us")
        else:
            lower = headline and (form.common or form.kind in _CLOSED_CLASS)
        if lower:
            found[place] = forms.get(form.spelling.lower())
    return found


def names(sentences: Sequence[Sequence[tuple[Token, Form]]]) -> Iterator[tuple[int, int]]:
    """Yield the sentence and place of each name that the lexicon does not mean."""
    surnames: set[str] = set()
    others = []
    for number, sentence in enumerate(sentences):
        for run in _runs(sentence):
            person = _person(sentence, run)
            if person:
                surnames.add(sentence[person[-1]][1].key)
            unmeant = person or _unmeant(sentence, run)
            yield from ((number, place) for place in unmeant)
            others += [(number, place) for place in run if place not in unmeant]
    for number, place in others:
        if sentences[number][place][1].key in surnames:
            yield number, place


def _runs(sentence: Sequence[tuple[Token, Form]]) -> Iterator[range]:
    """Yield each run of capitalised words."""
    places = [
        place
        for place, (token, form) in enumerate(sentence)
        if form.case != "lower"
        and form.kind != Kind.FUNCTION
        and not (_starts(sentence, place) and token.pos != "noun" and not _is_title(form))
    ]
    for _, group in groupby(enumerate(places), lambda pair: pair[1] - pair[0]):
        run = [place for _, place in group]
        yield range(run[0], run[-1] + 1)


def _person(sentence: Sequence[tuple[Token, Form]], run: range) -> range:
    """Return the part of a run that follows a title, or is a first name and a surname."""
    for place in run[:-1]:
        form, rest = sentence[place][1], run[place - run.start + 1 :]
        if _is_title(form):
            return rest
        if form.key in lists.ROLES and not _determined(sentence, run.start):
            after = sentence[rest[0]][1]
            if after.key not in lists.ROLES:
                return rest[:0] if len(rest) == 1 and after.person else rest
    forms = [sentence[place][1] for place in run]
    if len(run) > 1 and not _determined(sentence, run.start):
        first = forms[0]
        given = first.person or not first.readings or first.spelling[1:] == "."
        if given and first.key not in lists.ROLES and all(f.case != "upper" for f in forms):
            return run
    return run[:0]


def _unmeant(sentence: Sequence[tuple[Token, Form]], run: range) -> list[int]:
    """Return the common nouns of a run that stand as names do, with no determiner."""
    if _determined(sentence, run.start) or (len(run) == 1 and _starts(sentence, run.start)):
        return []
    return [
        place
        for place in run
        if sentence[place][0].pos == "noun"
        and not (form := sentence[place][1]).proper
        and form.key not in lists.ROLES
        and form.key == sentence[place][0].lemma
        and "_" not in form.key
        and not (place + 1 < len(sentence) and sentence[place + 1][1].kind == Kind.NUMBER)
    ]


def _determined(sentence: Sequence[tuple[Token, Form]], place: int) -> bool:
    """Say whether a determiner leads up to a place: "the new Department of Health"."""
    for token, form in reversed(sentence[max(place - 6, 0) : place]):
        if form.key in lists.DETERMINERS:
            return True
        if form.case == "lower" and token.pos != "adjective" and form.key not in ("of", "_", "``"):
            break
    return False


def _starts(sentence: Sequence[tuple[Token, Form]], place: int) -> bool:
    return not place or sentence[place - 1][1].spelling in _BEFORE_A_START


def _is_title(form: Form) -> bool:
    return form.case != "lower" and form.key.rstrip(".") in lists.TITLES
