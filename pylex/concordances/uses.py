"""What a concordance holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from pylex._support.tables import column_key
from pylex.concordances import views
from pylex.lexicons.homographs import homograph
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
    """The uses of one word that share a sense or a class of senses, or a reason for having none."""

    query: str
    sense: Sense | None
    """Of a class, the commonest."""
    reason: str | None
    definition: str | None
    uses: tuple[Use, ...]
    sense_class: str | None = None
    """The supersense or homograph, under a coarse grain."""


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
        cls,
        words: Sequence[str],
        uses: Iterable[Use],
        *,
        least_sure_first: bool = False,
        grain: str = "sense",
    ) -> Concordance:
        """Group uses, which come in the corpus's order."""
        uses = list(uses)
        if least_sure_first:
            uses.sort(key=lambda use: (use.confidence is None, use.confidence))
        alike: dict[tuple[object, ...], list[Use]] = {}
        for use in uses:
            shared = _sense_class(use, grain) or (use.sense, use.reason, use.definition)
            alike.setdefault((use.query, shared), []).append(use)
        groups = [_group(members, grain) for members in alike.values()]
        groups.sort(key=lambda group: (words.index(group.query), -len(group.uses)))
        if not least_sure_first:
            uses = [use for group in groups for use in group.uses]
        return cls(tuple(words), tuple(groups), tuple(uses))

    def records(self) -> list[dict[str, Any]]:
        """Return a dictionary for each use, as `pandas.DataFrame` or `polars.DataFrame` takes."""
        columns = self.carried()
        return [
            use.record()
            | {column: (use.fields or {}).get(name) for name, column in columns.items()}
            for use in self.uses
        ]

    def carried(self) -> dict[str, str]:
        """Return the column of each other field of the input's rows."""
        columns = {name: name for use in self.uses for name in use.fields or ()}
        # Labels are read by any spelling of a column's name.
        ours = set(map(column_key, views.COLUMNS))
        for name in columns:
            if column_key(name) in ours:
                column = f"input_{name}"
                while column in columns.values():
                    column = f"input_{column}"
                columns[name] = column
        return columns

    def __str__(self) -> str:
        return "".join(views.table(self))

    def _repr_html_(self) -> str:
        return embedded(views.chart(self))


def _sense_class(use: Use, grain: str) -> str | None:
    if use.sense is None or grain == "sense":
        return None
    return use.sense.supersense if grain == "supersense" else homograph(use.sense)


def _group(uses: Sequence[Use], grain: str) -> Group:
    counts = Counter(use.sense for use in uses)
    usual = max(uses, key=lambda use: counts[use.sense])
    shared = usual.query, usual.sense, usual.reason, usual.definition
    return Group(*shared, tuple(uses), _sense_class(usual, grain))
