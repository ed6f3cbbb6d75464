"""A user's dictionary while it is read: entries are checked, numbered and linked here."""

import sys
from collections.abc import Iterator, Mapping
from typing import Any

from pylex.errors import LexiconError
from pylex.lexicons import fields
from pylex.lexicons.sense import Sense
from pylex.lexicons.words import fold

MAX_BYTES = 500_000_000
MAX_SENSES = 2_000_000
MAX_SENSES_OF_A_WORD = 1_000
MAX_WORD = 500

Entry = Mapping[str, Any]
"""One sense's values as a file has them, under the keys of `fields.NAMES`."""


class Draft:
    """Collects the senses that a reader finds."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.language: str | None = None
        """The language that the file itself states."""
        self.separator = ""
        """What separates a table's cells, which hints at how its numbers are written."""
        self.notes: list[str] = []
        """What the user must be told was left out."""
        self._senses: dict[str, list[Sense]] = {}
        self._places: dict[str, str] = {}

    def fault(self, place: str, cause: object) -> LexiconError:
        """Return the error for a fault at a place such as "line 3"."""
        return LexiconError(f"{self.name}, {place}: {cause}.")

    def add(self, place: str, entry: Entry) -> None:
        """Add the next sense of a word. Raises LexiconError if the entry is at fault."""
        try:
            sense = self._sense(entry)
            self.language = fields.text(entry.get("stemmer"), "stemmer") or self.language
        except ValueError as error:
            raise self.fault(place, error) from error
        senses = self._senses.setdefault(sense.lemma, [])
        if sense.id in self._places:
            raise self.fault(
                place,
                f"the id {sense.id!r} is already that of {self._places[sense.id]}. Give each "
                "sense its own id; an id that synonyms share belongs in the column 'concept'",
            )
        if len(senses) == MAX_SENSES_OF_A_WORD:
            raise self.fault(place, f"a word may have at most {MAX_SENSES_OF_A_WORD:,} senses")
        if len(self._places) == MAX_SENSES:
            raise self.fault(place, f"a dictionary may have at most {MAX_SENSES:,} senses")
        self._places[sense.id] = place
        senses.append(sense)

    def senses(self) -> Iterator[Sense]:
        """Yield the senses lemma by lemma, their cross-references turned into concepts."""
        if not self._senses:
            raise LexiconError(f"{self.name} has no senses. Each needs a word and a definition.")
        senses = [sense for entry in self._senses.values() for sense in entry]
        concepts = {sense.id: sense.concept for sense in senses}
        concepts.update((sense.concept, sense.concept) for sense in senses)

        def targets(name: str) -> list[str]:
            if name in concepts:
                return [concepts[name]]
            return [sense.concept for sense in self._senses.get(fold(name), ())] or [name]

        for sense in senses:
            if sense.relations:
                links = ((kind, end) for kind, name in sense.relations for end in targets(name))
                yield sense._replace(relations=tuple(dict.fromkeys(links)))
            else:
                yield sense

    def _sense(self, entry: Entry) -> Sense:
        def text(field: str) -> str:
            return fields.text(entry[field], field) if field in entry else ""

        def items(field: str) -> tuple[str, ...]:
            return fields.items(entry[field], field) if entry.get(field) else ()

        word, label = text("word"), text("pos")
        lemma, pos = fold(word), fields.part_of_speech(label)
        if not lemma:
            raise ValueError("the word is missing. Write it beside each of its senses")
        if len(word) > MAX_WORD:
            raise ValueError(f"the word is longer than the limit of {MAX_WORD} characters")
        stems = tuple(dict.fromkeys(items("stems")))
        definition = text("definition") or " ".join(stems)
        if not definition:
            raise ValueError(f"{word!r} has no definition. Write one, or remove the entry")
        id = text("id") or f"{lemma}.{len(self._senses.get(lemma, ())) + 1}"
        # A label that says more than a part of speech ("prep", "n [C]") is a note on grammar.
        grammar = (label,) if label and not (pos and label.rstrip(".").isalpha()) else ()
        return Sense(
            id=id,
            lemma=lemma,
            pos=pos,
            definition=definition,
            headword=word,
            examples=items("examples"),
            stems=stems,
            concept=text("concept") or id,
            homograph=text("homograph") or None,
            supersense=text("supersense") or None,
            domains=tuple(map(fold, items("domains"))),
            frames=grammar + items("frames"),
            frequency=fields.frequency(text("frequency"), self.separator),
            relations=tuple(map(_relation, items("relations"))),
        )


def _relation(item: str) -> tuple[str, str]:
    kind, colon, target = item.partition(":")
    if colon and kind.lower() in fields.KINDS:
        return sys.intern(kind.lower()), target.strip()
    return "also", item


def named(names: tuple[str, ...], values: list[Any]) -> Entry:
    """Return the entry that has these values under a user's own names for the fields."""
    return {
        field: [item for place in places for item in fields.items(values[place], field)]
        if places[1:]
        else values[places[0]]
        for field, places in fields.positions(names).items()
    }
