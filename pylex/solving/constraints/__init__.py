"""What a user can require of the senses."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING

from pylex.errors import ConstraintError
from pylex.lexicons import Lexicon, Sense, fold
from pylex.results import Word
from pylex.solving.constraints.subjects import narrower

if TYPE_CHECKING:
    from pylex.solving.constraints.occurrences import Occurrences, Place

Occurrence = int | Word
"""A word's number among its occurrences in the document, from 1, or a Word of an earlier result."""


class Constraint:
    """A requirement on the senses of a document."""

    @property
    def spans_document(self) -> bool:
        """Whether it needs to see the whole document, and not one passage at a time."""
        return False

    def places(self, text: Occurrences) -> list[Place]:
        """Return the tokens that it names. Raises ConstraintError if it names something unknown."""
        return []


@dataclass(frozen=True, repr=False)
class _OnSense(Constraint):
    word: str
    sense: str | Sense
    at: Occurrence | None = None

    def __post_init__(self) -> None:
        _check(self.word, [] if self.at is None else [self.at])

    def __repr__(self) -> str:
        at = "" if self.at is None else f", at={self.at!r}"
        return f"{type(self).__name__}({self.word!r}, {self.id!r}{at})"

    @property
    def id(self) -> str:
        """The id of the sense."""
        return self.sense.id if isinstance(self.sense, Sense) else self.sense

    @property
    def spans_document(self) -> bool:
        return self.at is not None

    def _sense_in(self, text: Occurrences) -> Sense:
        senses = text.senses(self.word)
        for sense in senses:
            if sense.id == self.id:
                return sense
        listed = "".join(f"\n  {sense.id}  {sense.definition}" for sense in senses)
        raise ConstraintError(f"{self.word!r} has no sense {self.id!r}. Its senses are:{listed}")


class Pin(_OnSense):
    """Gives a word a sense: wherever it can take that sense, or `at` one occurrence.

    >>> import pylex
    >>> pin = Pin("bank", "bank%1:17:01::")
    >>> pylex.disambiguate("Banks lend.", "chip", constraints=[pin]).words[0].definition
    'sloping land (especially the slope beside a body of water)'
    """

    def places(self, text: Occurrences) -> list[Place]:
        """Return the tokens that must take the sense."""
        sense = self._sense_in(text)
        able = text.taking(sense)
        if self.at is None:
            return able
        found = text.find(self.word, self.at)
        if not (fitting := [place for place in found if place in able]):
            raise ConstraintError(
                f"{self!r} cannot hold: that occurrence is {found[0].token.text!r}, "
                f"which is not a form of the {sense.pos or 'word'} {sense.lemma!r}."
            )
        return fitting


class Forbid(_OnSense):
    """Keeps a word from a sense: everywhere, or `at` one occurrence."""

    def places(self, text: Occurrences) -> list[Place]:
        """Return the tokens that must not take the sense."""
        sense = self._sense_in(text)
        return text.taking(sense) if self.at is None else text.find(self.word, self.at)


@dataclass(frozen=True, init=False, repr=False)
class Same(Constraint):
    """Makes the occurrences of a word share a sense: all of them, or those listed in `at`."""

    word: str
    at: tuple[Occurrence, ...]

    def __init__(self, word: str, at: Iterable[Occurrence] = ()) -> None:
        listed = tuple(at) if isinstance(at, Iterable) else (at,)
        _check(word, listed)
        if len(listed) == 1:
            raise ConstraintError(f"Name two or more occurrences of {word!r} to share a sense.")
        object.__setattr__(self, "word", word)
        object.__setattr__(self, "at", listed)

    def __repr__(self) -> str:
        return f"Same({self.word!r}{f', at={self.at!r}' if self.at else ''})"

    @property
    def spans_document(self) -> bool:
        """Always, since the occurrences may be anywhere."""
        return True

    def places(self, text: Occurrences) -> list[Place]:
        """Return the tokens that must agree."""
        text.senses(self.word)  # A misspelt word is refused, even where the text lacks it.
        return [p for at in self.at for p in text.find(self.word, at)] or text.uses(self.word)


@dataclass(frozen=True, init=False, repr=False)
class Domain(Constraint):
    """Keeps the senses of the named domains, and the neutral ones, which belong to none.

    A word that has neither keeps its senses. If `strict`, a word that has a sense in the
    domains loses its neutral ones too.
    """

    names: tuple[str, ...]
    strict: bool

    def __init__(self, name: str, *more: str, strict: bool = False) -> None:
        if not all(isinstance(each, str) for each in (name, *more)):
            raise ConstraintError("Name each domain as text: Domain('law', 'finance').")
        object.__setattr__(self, "names", (name, *more))
        object.__setattr__(self, "strict", strict)

    def __repr__(self) -> str:
        return f"Domain({', '.join(map(repr, self.names))}{', strict=True' * self.strict})"

    def subjects(self, lexicon: Lexicon) -> frozenset[str]:
        """Return its domains and their branches. Raises ConstraintError for an unknown one."""
        known = narrower(lexicon)
        if not known:
            raise ConstraintError(f"The lexicon {lexicon.name} gives no sense a domain.")
        for name in self.names:
            if fold(name) not in known:
                from difflib import get_close_matches

                nearest = ", ".join(get_close_matches(fold(name), known, n=12, cutoff=0))
                raise ConstraintError(
                    f"The lexicon {lexicon.name} has no domain {name!r}. "
                    f"Of its {len(known)}, the nearest in spelling are {nearest}."
                )
        return frozenset().union(*(known[fold(name)] for name in self.names))


@dataclass(frozen=True)
class OneSubject(Constraint):
    """Once a word takes a subject's sense, the rest of its sentence keeps to that subject.

    Neutral senses are always open. Words that have no neutral sense, and no subject common to
    them all, are excused from agreeing with each other.
    """


def checked(constraints: Constraint | Iterable[Constraint]) -> Sequence[Constraint]:
    """Return constraints as a sequence. Raises ConstraintError for anything else."""
    given = list(constraints) if isinstance(constraints, Iterable) else [constraints]
    for constraint in [constraints] if isinstance(constraints, str) else given:
        if not isinstance(constraint, Pin | Forbid | Same | Domain | OneSubject):
            raise ConstraintError(
                f"{constraint!r} is not a constraint. "
                "Use Pin(...), Forbid(...), Same(...), Domain(...) or OneSubject()."
            )
    return given


def _check(word: object, occurrences: Iterable[object]) -> None:
    if not isinstance(word, str):
        raise ConstraintError(f"Name the word as text, not as {word!r}.")
    for at in occurrences:
        if not (isinstance(at, Word) or (isinstance(at, Integral) and int(at) >= 1)):
            raise ConstraintError(f"Occurrences of {word!r} are numbered from 1, not {at!r}.")
