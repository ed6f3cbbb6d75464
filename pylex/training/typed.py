"""The model-written sentences of `lexicon/typed.txt`, whose header describes their labels."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pylex._support.files import LEXICON, StrPath, read_text

TYPED = LEXICON / "typed.txt"
CLASSES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
NAMES = {"P": "person", "L": "place", "O": "other"}

_LABELLED = re.compile(r"([^\s/\"“(\[]+)/(v\+|[nvarPLO+])(?!\w)")
_HELD_OUT = 5


class Labelled(NamedTuple):
    """A content word, a multiword or one word of a name."""

    start: int
    end: int
    label: str
    """One of the values of CLASSES or NAMES."""
    later: tuple[int, int] | None = None
    """The offsets of the rest of a multiword with a gap."""


class Line(NamedTuple):
    """A text and its labels. The words that have none are function words or numbers."""

    kind: str
    text: str
    spans: list[Labelled]


def lines(*, held_out: bool, path: StrPath = TYPED) -> Iterator[Line]:
    """Yield every fifth line, which the text stage's network never sees, or else the others."""
    kind, number = "", 0
    for line in read_text(path).splitlines():
        if line.startswith("#"):
            kind = line.strip("# ")
        elif line.strip():
            number += 1
            if (number % _HELD_OUT == 0) == held_out:
                yield Line(kind, *parse(line))


def parse(line: str) -> tuple[str, list[Labelled]]:
    """Return a line's text and its labelled spans.

    >>> text, [verb, noun] = parse("Hand/v+ the tax_form/n in/+.")
    >>> text, verb.later, noun
    ('Hand the tax form in.', (18, 20), Labelled(start=9, end=17, label='noun', later=None))
    """
    text, spans, done, verb = "", list[Labelled](), 0, None
    for match in _LABELLED.finditer(line):
        words, suffix = match.groups()
        text += line[done : match.start()] + words.replace("_", " ")
        place, done = (len(text) - len(words), len(text)), match.end()
        if suffix == "v+":
            verb = len(spans)
        if suffix != "+":
            spans.append(Labelled(*place, (CLASSES | NAMES)[suffix[0]]))
        elif verb is not None:
            spans[verb] = spans[verb]._replace(later=place)
    return text + line[done:], spans
