"""Which words govern which, by patterns over parts of speech: enough to find most arguments."""

from __future__ import annotations

import re
from itertools import chain, repeat
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pylex.features.arrays import cross
from pylex.features.context import plausible

if TYPE_CHECKING:
    from pylex.features.arrays import Ints
    from pylex.features.passage import Belief, Passage

# The patterns read a letter for each token, as `columns` gives them.
_NOUN = r"(?:[D9JR]{0,4}N{1,3}D)?[D9JR]{0,4}N{0,3}"

OBJECT, PASSIVE, SUBJECT, ADJECTIVE, PREDICATE, COMPOUND, OBLIQUE, ADVERB, CONJUNCT = range(9)
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<head>[VGB])(?=[TR]?(?:{_NOUN}(?=N)|(?=O))(?P<dependent>.))",
        r"(?P<dependent>[NO])(?=[aR]{0,3}BR?(?P<head>V))",
        r"(?P<dependent>[NO])(?=(?:,?[wO])?[aR]{0,3}(?:BR?(?=G))?(?P<head>[VGB]))",
        r"(?P<dependent>J)(?=[J,C]{0,3}N{0,3}(?P<head>N))",
        r"(?P<head>[NO])(?=[aR]{0,2}BR{0,2}(?P<dependent>J)(?!N))",
        r"(?P<dependent>N)(?=(?P<head>N))",
        rf"(?P<head>[NVGJ])(?=R?[Pt]{_NOUN}(?P<dependent>N))",
        r"(?P<dependent>R)(?=(?P<head>[VGJ]))",
        r"(?P<head>[NVGJ])(?=(?:,?C|,)D?J?(?P<dependent>(?P=head)))",
    )
]


class Arcs(NamedTuple):
    """Grammatical relations between tokens of one sentence."""

    kind: Ints
    head: Ints
    dependent: Ints


def letters(passage: Passage) -> str:
    """Return a letter for each token, and a bar after each sentence that no pattern can cross."""
    text = np.full(len(passage.tokens) + len(passage.segments), ord("|"), np.uint8)
    text[passage.shared(spots)] = passage.columns.letter
    return text.tobytes().decode()


def spots(passage: Passage) -> Ints:
    """Return where each token stands in `letters`."""
    return np.arange(len(passage.tokens)) + passage.sentence


def arcs(passage: Passage) -> Arcs:
    """Return the relations that the patterns find."""
    text = passage.shared(letters)
    found = [[*pattern.finditer(text)] for pattern in _PATTERNS]
    matches = [*chain(*found)]
    ends = [[*map(re.Match.start, matches, repeat(group))] for group in ("head", "dependent")]
    kinds = np.arange(len(found)).repeat([*map(len, found)])
    return Arcs(kinds, *passage.shared(spots).searchsorted(ends))


def word_arcs(passage: Passage) -> Arcs:
    """Return the relations between tokens that take senses, by the numbers of their own spans."""
    kind, head, dependent = passage.shared(arcs)
    words = np.full(len(passage.tokens), -1)
    words[passage.places[passage.own]] = passage.own
    both = (words[head] >= 0) & (words[dependent] >= 0)
    return Arcs(kind[both], words[head[both]], words[dependent[both]])


def tied(belief: Belief) -> Arcs:
    """Return the relations between the plausible senses of words, by candidate number."""
    kind, head, dependent = word_arcs(belief.passage)
    link, *candidates = cross(belief.passage.first, head, dependent, plausible(belief))
    return Arcs(kind[link], *candidates)
