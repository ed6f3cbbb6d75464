"""Capital letters: those that mean nothing, and those that mark a name."""

from collections.abc import Sequence
from typing import NamedTuple

from pylex.text import lists
from pylex.text.forms import CLOSED_CLASS, LOWER, TITLE, UPPER, Form, Forms, Kind, Word
from pylex.text.sentences import is_headline
from pylex.text.tokens import Token

_BEFORE_A_START = frozenset(
    {"``", "`", "_", "(", ":", "--", "...", "*", "#", "-", "•", ".", ")", ">", "|"}
)
_LONGEST_ACRONYM = 3
_GREETING = 2  # The most words in "Dear Pat", which is no headline.


class Read(NamedTuple):
    """A sentence's tokens, with the form of each and the number of its first word."""

    tokens: list[Token]
    forms: list[Form]
    places: Sequence[int]


def recased(words: Sequence[Word], forms: Forms) -> list[Form]:
    """Return a sentence's forms, in lower case where capitals are for a headline or emphasis."""
    written = [form for _, _, form in words]
    found, headline = written.copy(), is_headline(written)
    capitalised = [place for place, form in enumerate(written) if form.case]
    for place in capitalised:
        form = written[place]
        if form.key == "i" or _is_title(form) or (place and _is_title(written[place - 1])):
            continue
        if form.case == TITLE:
            greeted = form.key in lists.FIRST_NAMES and len(capitalised) <= _GREETING
            lower = headline and not greeted and (form.common or form.kind in CLOSED_CLASS)
        else:
            around = [*written[max(place - 2, 0) : place], *written[place + 1 : place + 3]]
            could = form.common or (form.key in lists.FUNCTION and form.key != "us")
            lower = _shouts(form) or (could and any(map(_shouts, around)))
        if lower:
            found[place] = forms.get(form.spelling.lower())
    return found


def mark_names(sentences: Sequence[Read]) -> None:
    """Give `name` to each name that the lexicon does not mean."""
    names: list[tuple[Read, int]] = []
    others: list[tuple[Read, int]] = []
    known: set[str] = set()
    for read in sentences:
        for run in _runs(read):
            person = _person(read, run)
            unmeant = person or _lone_name(read, run) or _unmeant(read, run)
            if unmeant and (person or len(run) == 1):
                known.add(read.forms[unmeant[-1]].spelling)
            for place in run:
                (names if place in unmeant else others).append((read, place))
    # What is a name once is a name again, even where its capital proves nothing.
    names += [(r, n) for r, n in others if r.forms[n].spelling in known and not _determined(r, n)]
    for read, place in names:
        read.tokens[place] = read.tokens[place]._replace(name=(4.0, -4.0, -4.0), pos="noun")


def _runs(read: Read) -> list[range]:
    """Return each run of capitalised words."""
    runs: list[range] = []
    for place in [place for place, form in enumerate(read.forms) if form.case]:
        form = read.forms[place]
        nominal = read.tokens[place].pos == "noun" or _is_title(form) or _is_named(read, place)
        if form.kind is Kind.FUNCTION or (_starts(read, place) and not nominal):
            continue
        start = runs.pop().start if runs and runs[-1].stop == place else place
        runs.append(range(start, place + 1))
    return runs


def _person(read: Read, run: range) -> Sequence[int]:
    """Return the part of a run that is a title and a name, or a first name and a surname."""
    if len(run) == 1:
        return ()
    forms = read.forms[run.start : run.stop]
    for place, form in enumerate(forms[:-1]):
        if _is_title(form):
            return run[place:]
    if _determined(read, run.start) or any(form.term or form.case == UPPER for form in forms):
        return ()
    start = max((n + 1 for n, form in enumerate(forms[:-1]) if _is_role(form)), default=0)
    first, last = forms[start], forms[-1]
    if first is last:
        return () if last.person or _is_role(last) else run[start:]
    given = first.person or first.key in lists.FIRST_NAMES
    given = given or not first.readings or first.spelling[1:] == "."
    if "_" in last.key or not (start or given or (last.person and not first.proper)):
        return ()
    return run[start:]


def _lone_name(read: Read, run: range) -> Sequence[int]:
    """Return a run of one word if it is a person's or firm's name."""
    return run if len(run) == 1 and _is_named(read, run.start) else ()


def _is_named(read: Read, place: int) -> bool:
    """Say whether a word with a capital names somebody, whatever else the lexicon has it as."""
    form = read.forms[place]
    first_name = form.key in lists.FIRST_NAMES
    if not (first_name or form.surname or form.concrete):
        return False
    if form.case != TITLE or form.term or _is_role(form) or _determined(read, place):
        return False
    if not _starts(read, place):
        return first_name or form.surname
    # The capital proves nothing here, so what follows must.
    ahead = read.forms[place + 1 : place + 4]
    if first_name:  # Not "Mark the date".
        alone = not ahead or read.tokens[place + 1].pos in ("verb", "punctuation", "conjunction")
        return alone or ahead[0].case == TITLE or _acts(ahead)
    # Without a stop it may be a headline, which drops determiners: "Teacher denies theft".
    return _acts(ahead) and (form.surname or read.forms[-1].kind is Kind.MARK)


def _acts(ahead: Sequence[Form]) -> bool:
    """Say whether words can only follow a person or a firm: "said", "has denied", ", 42,"."""
    if [form.key for form in ahead[::2]] == [",", ","]:
        return ahead[1].kind is Kind.NUMBER
    verb = next((form for form in ahead if form.key not in ("has", "had", "also", "later")), None)
    return verb is not None and any(
        lemma in lists.ACTS and lemma != verb.key for lemma, _, _ in verb.readings
    )


def _unmeant(read: Read, run: range) -> Sequence[int]:
    """Return the common words of a run that stand as names do, with no determiner."""
    if (len(run) == 1 and _starts(read, run.start)) or _determined(read, run.start):
        return ()
    if run.stop < len(read.forms) and read.forms[run.stop].kind is Kind.NUMBER:  # Table 2
        return ()
    return [
        place
        for place in run
        if (form := read.forms[place]).case == TITLE
        and not (form.proper or form.term or _is_role(form) or "_" in form.key)
        and (read.tokens[place].pos == "noun" or (len(run) == 1 and form.kind is Kind.WORD))
    ]


def _determined(read: Read, start: int) -> bool:
    """Say whether a determiner leads up to a place: "the new Department of Health"."""
    for place in reversed(range(max(start - 6, 0), start)):
        form = read.forms[place]
        if form.key in lists.DETERMINERS and form.key != "that":
            return True
        if not (
            form.case or read.tokens[place].pos == "adjective" or form.key in ("of", "-", "``")
        ):
            break
    return False


def _starts(read: Read, place: int) -> bool:
    return not place or read.forms[place - 1].spelling in _BEFORE_A_START


def _shouts(form: Form) -> bool:
    """Say whether a word is in capitals although it is no acronym."""
    ordinary = form.common and len(form.key) > _LONGEST_ACRONYM
    return form.case == UPPER and (ordinary or form.kind in CLOSED_CLASS)


def _is_role(form: Form) -> bool:
    return form.key.rpartition("_")[2] in lists.ROLES


def _is_title(form: Form) -> bool:
    return form.case != LOWER and form.key.rstrip(".") in lists.TITLES
