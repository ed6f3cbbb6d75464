"""What a concordance holds."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from pylex.concordances import views
from pylex.results.html import embedded

if TYPE_CHECKING:
    from pylex.lexicons.sense import Sense


class Use(NamedTuple):
    """One use of a word that was asked for."""

    query: str
    """The word as it was asked for."""
    word: str
    """The word or multiword as `text` has it; of a multiword with a gap, the first part."""
    text: str
    """Its sentence, on one line."""
    start: int
    """Where the word starts in `text`."""
    sense: Sense | None
    synonyms: tuple[str, ...]
    reason: str | None
    """Why it has no sense, if it has none."""
    definition: str | None
    confidence: float | None
    document: str
    document_start: int
    document_end: int
    fields: Mapping[str, Any] | None

    def record(self) -> dict[str, Any]:
        """Return the use as plain values. `sense` is left for a correction of `answer`."""
        sense = self.sense
        return {
            "word": self.word,
            "sense": None,
            "answer": sense and sense.id,
            "confidence": self.confidence,
            "definition": self.definition,
            "text": self.text,
            "start": self.start,
            "query": self.query,
            "lemma": sense and sense.lemma,
            "pos": sense and sense.pos,
            "supersense": sense and sense.supersense,
            "concept": sense and sense.concept,
            "synonyms": list(self.synonyms),
            "reason": self.reason,
            "document": self.document,
            "document_start": self.document_start,
            "document_end": self.document_end,
        }


class Group(NamedTuple):
    """The uses of one word that share a sense, or a reason for having none."""

    query: str
    sense: Sense | None
    reason: str | None
    definition: str | None
    uses: tuple[Use, ...]


@dataclass(frozen=True, slots=True)
class Concordance:
    """The uses of some words."""

    words: tuple[str, ...]
    groups: tuple[Group, ...]
    """Word by word, the commonest sense first."""
    uses: tuple[Use, ...]
    """Group by group, or else the least sure first."""

    @classmethod
    def of(
        cls, words: Sequence[str], uses: Iterable[Use], *, least_sure_first: bool = False
    ) -> Concordance:
        """Group uses, which come in the corpus's order."""
        uses = list(uses)
        if least_sure_first:
            uses.sort(key=lambda use: (use.confidence is None, use.confidence))
        alike: dict[tuple[str, Sense | None, str | None, str | None], list[Use]] = {}
        for use in uses:
            alike.setdefault((use.query, use.sense, use.reason, use.definition), []).append(use)
        groups = [Group(*key, tuple(members)) for key, members in alike.items()]
        groups.sort(key=lambda group: (words.index(group.query), -len(group.uses)))
        if not least_sure_first:
            uses = [use for group in groups for use in group.uses]
        return cls(tuple(words), tuple(groups), tuple(uses))

    def records(self) -> list[dict[str, Any]]:
        """Return a dictionary for each use, as `pandas.DataFrame` or `polars.DataFrame` takes."""
        return [use.record() for use in self.uses]

    def __str__(self) -> str:
        return "".join(views.table(self))

    def _repr_html_(self) -> str:
        return embedded(views.chart(self))
