"""What comes of choosing among candidate words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from pylex.lexicons.sense import Sense
from pylex.results import Reason, Word


class Option(NamedTuple):
    """A candidate word in its best sense, scored with the other positions held at theirs."""

    text: str
    sense: Sense | None
    score: int
    confidence: float
    reasons: tuple[Reason, ...]


class Choice(NamedTuple):
    """The word chosen for one position."""

    text: str
    confidence: float
    """The chance that this is the word, whatever its sense."""
    word: Word | None
    """Its sense and offsets; None for a word that takes no sense."""
    options: tuple[Option, ...]
    """The candidates, the chosen one first and then by falling score; none if it was certain."""


@dataclass(frozen=True, slots=True)
class Transcript:
    """A choice for every position of a text."""

    choices: tuple[Choice, ...]
    score: int
    optimal: bool
    """True only if no other words and senses can score more."""

    @property
    def text(self) -> str:
        """The chosen words with a space between them, which the offsets of `words` refer to."""
        return " ".join(choice.text for choice in self.choices)

    @property
    def words(self) -> tuple[Word, ...]:
        """Every chosen word that has a sense, in order."""
        return tuple(choice.word for choice in self.choices if choice.word)

    def __str__(self) -> str:
        from pylex.lattice.formats import table

        return table(self)
