"""What comes of choosing among candidate words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from pylex.lexicons.sense import Sense
from pylex.results import Reason, Word
from pylex.results.table import align, printable
from pylex.results.wording import percent, reason_text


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
        return table(self)


def table(transcript: Transcript, *, explain: bool = False) -> str:
    """Return the text, and a line for each word that had rivals or has a sense."""
    shown = [choice for choice in transcript.choices if choice.options or choice.word]
    lines = [printable(transcript.text)]
    for choice, line in zip(shown, align(list(map(_row, shown)), "<><<<", indent=2), strict=True):
        lines.append(line)
        if explain:
            rows = [
                (option.text, option.score, "; ".join(map(reason_text, option.reasons)))
                for option in choice.options
            ]
            lines += align(rows, "<><", indent=6)
    proof = "proved" if transcript.optimal else "not proved"
    return "\n".join([*lines, f"  score {transcript.score}, {proof} the best", ""])


def _row(choice: Choice) -> tuple[str, ...]:
    sure = percent(choice.confidence) if choice.options else ""
    rival = "".join(f"over {option.text}" for option in choice.options[1:2])
    sense = (choice.word.sense.id, choice.word.definition) if choice.word else ("", "")
    return choice.text, sure, rival, *sense
