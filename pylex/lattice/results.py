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


class Wording(NamedTuple):
    """A word and a sense for every position of a text."""

    words: tuple[str, ...]
    senses: tuple[Sense | None, ...]
    score: int
    optimal: bool

    @property
    def text(self) -> str:
        """The words, with a space between them."""
        return " ".join(self.words)

    def followed_by(self, other: Wording) -> Wording:
        """Return the wording of this text and a later one."""
        return Wording(
            self.words + other.words,
            self.senses + other.senses,
            self.score + other.score,
            self.optimal and other.optimal,
        )


@dataclass(frozen=True, slots=True)
class Transcript:
    """A choice for every position of a text."""

    choices: tuple[Choice, ...]
    score: int
    optimal: bool
    """True only if no other words and senses can score more."""
    runners_up: tuple[Wording, ...] = ()
    """The next best chains of words and senses, in order, when more than one was asked for."""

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
    lines.append(f"  score {transcript.score}, {proof} the best")
    for rank, wording in enumerate(transcript.runners_up, 2):
        lines.append(f"  chain {rank}: score {wording.score}  {printable(wording.text)}")
        changes = [
            (text, sense.id, sense.definition)
            for choice, text, sense in zip(transcript.choices, *wording[:2], strict=True)
            if sense and sense != (choice.word and choice.word.sense)
        ]
        lines += align(changes, "<<<", indent=6)
    return "\n".join([*lines, ""])


def _row(choice: Choice) -> tuple[str, ...]:
    sure = percent(choice.confidence) if choice.options else ""
    rival = "".join(f"over {option.text}" for option in choice.options[1:2])
    sense = (choice.word.sense.id, choice.word.definition) if choice.word else ("", "")
    return choice.text, sure, rival, *sense
