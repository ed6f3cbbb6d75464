"""Capital letters: those that mean nothing, and those that mark a name."""

from collections.abc import Sequence
from math import exp

from pylex.text import lists
from pylex.text.forms import CLOSED_CLASS, UPPER, Form, Forms, Kind, Word
from pylex.text.lemmas import ACRONYM, COMMON, FAMOUS, NAMES, PERSON, PROPER
from pylex.text.tokens import Token, make

NO_DOUBT = -4.0
"""The log-odds of a name below which a word is plainly ordinary."""

_LONGEST_ACRONYM = 3


def recased(words: Sequence[Word], forms: Forms) -> list[Form]:
    """Return a sentence's forms, in lower case where capitals are for shouting or emphasis."""
    written = [form for _, _, form in words]
    capitals = [place for place, form in enumerate(written) if form.case == UPPER]
    found = written.copy() if capitals else written
    for place in capitals:
        form = written[place]
        around = [*written[max(place - 2, 0) : place], *written[place + 1 : place + 3]]
        could = form.common or (form.key in lists.FUNCTION and form.key != "us")
        if _shouts(form) or (could and any(map(_shouts, around))):
            found[place] = forms.get(form.spelling.lower())
    return found


def named(token: Token, form: Form, odds: Sequence[float], *, accompanied: bool = False) -> Token:
    """Return a token with its odds of being a name, unless it is plainly none.

    `accompanied` says that it is next to a person's name, as a first name is to a surname.
    """
    person, place, thing = odds
    top = max(person, place, thing)
    # A glossary's term is meant, capital or none, unless it is the Baker of "Mr. Baker".
    meant = form.term and (not accompanied or form.traits & ACRONYM)
    if top < NO_DOUBT or form.kind > Kind.EITHER or meant:
        return token
    kind = NAMES[(person, place, thing).index(top)]
    if form.traits & COMMON:  # Most who are called Baker are not the dictionary's.
        listed = bool(form.traits & kind) and (kind != PERSON or bool(form.traits & FAMOUS))
    else:  # The dictionary knows better than the context what kind of name Denver is.
        listed = bool(form.traits & PROPER)
    listed = listed and not (kind == PERSON and accompanied)
    content = token.content or exp(person) + exp(place) + exp(thing) > 1
    found: Token = make(
        Token, (*token[:6], content, token.id, (person, place, thing), (), None, listed)
    )
    return found


def _shouts(form: Form) -> bool:
    """Say whether a word is in capitals although it is no acronym."""
    ordinary = form.common and len(form.key) > _LONGEST_ACRONYM and not form.traits & ACRONYM
    return form.case == UPPER and (ordinary or form.kind in CLOSED_CLASS)
