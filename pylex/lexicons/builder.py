"""A user's dictionary while it is read: entries are checked, numbered and linked here."""

import re
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from pylex.errors import LexiconError
from pylex.lexicons import fields, headwords
from pylex.lexicons.folding import fold
from pylex.lexicons.frequencies import Frequencies
from pylex.lexicons.languages import language, language_name
from pylex.lexicons.sense import Sense

MAX_BYTES = 500_000_000
MAX_SENSES = 2_000_000
MAX_SENSES_OF_A_WORD = 1_000
MAX_WORD = 500

_NUMBERED = re.compile(r"(.+?)_?\(?(\d)\)?")

Entry = Mapping[str, Any]
"""One sense's values as a file has them, under the keys of `fields.NAMES`."""


class LexiconBuilder:
    """Collects the senses that a reader finds."""

    def __init__(self, name: str, language: str) -> None:
        self.name = name
        self.language = language
        """The one that was asked for, until the file states its own."""
        self.frequencies = Frequencies()
        self.notes: list[str] = []
        """What the user must be told was left out."""
        self._senses: dict[str, list[Sense]] = {}
        self._places: dict[str, str] = {}

    def fault(self, place: str, cause: object) -> LexiconError:
        """Return the error for a fault at a place such as "line 3"."""
        return LexiconError(f"{self.name}, {place}: {cause}.")

    def state_language(self, place: str, stated: object) -> None:
        """Take the language that the file names. Raises LexiconError if it is unknown."""
        try:
            if name := fields.text(stated, "stemmer"):
                self.language = language_name(name)
        except (ValueError, LexiconError) as error:
            raise self.fault(place, str(error).rstrip(".")) from error

    def add(self, place: str, entry: Entry) -> None:
        """Add the next sense of a word. Raises LexiconError if the entry is at fault."""
        self.state_language(place, entry.get("stemmer"))
        try:
            head = self._headword(fields.text(entry.get("word"), "word"))
            sense = self._sense(place, head, entry)
            self._keep(place, sense)
            if head.synonym:
                twin = self._sense(place, headwords.Headword(head.synonym), entry)
                id = f"{sense.id}/{twin.lemma}" if twin.id == sense.id else twin.id
                self._keep(place, twin._replace(id=id, concept=sense.concept))
        except ValueError as error:
            raise self.fault(place, error) from error

    def senses(self) -> Iterator[Sense]:
        """Yield the senses lemma by lemma, their cross-references turned into concepts."""
        if not self._senses:
            notes = "".join(f" Note: {note}." for note in self.notes)
            raise LexiconError(
                f"{self.name} has no senses. Each needs a word and a definition.{notes}"
            )
        if doubt := self.frequencies.doubt():
            raise self.fault(*doubt)
        senses = [sense for entry in self._senses.values() for sense in entry]
        concepts = {sense.id: sense.concept for sense in senses}
        concepts.update((sense.concept, sense.concept) for sense in senses)

        def targets(name: str) -> list[str]:
            if name in concepts:
                return [concepts[name]]
            return [sense.concept for sense in self._referred_to(name)] or [name]

        for sense in senses:
            links = [(kind, end) for kind, name in sense.relations for end in targets(name)]
            yield sense._replace(relations=tuple(dict.fromkeys(links))) if links else sense

    def _fold(self, word: str) -> str:
        return language(self.language).fold(word)

    def _referred_to(self, name: str) -> list[Sense]:
        """Return the senses of a word, or of one of its homographs: bank², bank 2."""
        lemma = self._fold(name)
        if lemma in self._senses or not (numbered := _NUMBERED.fullmatch(lemma)):
            return self._senses.get(lemma, [])
        return [s for s in self._senses.get(numbered[1], ()) if s.homograph == numbered[2]]

    def _headword(self, written: str) -> headwords.Headword:
        if len(written) > MAX_WORD:
            raise ValueError(f"the word is longer than the limit of {MAX_WORD} characters")
        return headwords.parse(
            written, lambda word: any(s.homograph for s in self._senses.get(self._fold(word), ()))
        )

    def _keep(self, place: str, sense: Sense) -> None:
        senses = self._senses.setdefault(sense.lemma, [])
        if sense.id in self._places:
            raise ValueError(
                f"the id {sense.id!r} is already that of {self._places[sense.id]}. Give each "
                "sense its own id; an id that synonyms share belongs in the column 'concept'"
            )
        if len(senses) == MAX_SENSES_OF_A_WORD:
            raise ValueError(f"a word may have at most {MAX_SENSES_OF_A_WORD:,} senses")
        if len(self._places) == MAX_SENSES:
            raise ValueError(f"a dictionary may have at most {MAX_SENSES:,} senses")
        self._places[sense.id] = place
        senses.append(sense)

    def _sense(self, place: str, head: headwords.Headword, entry: Entry) -> Sense:
        def text(field: str) -> str:
            return fields.text(entry[field], field) if field in entry else ""

        def items(field: str) -> tuple[str, ...]:
            return fields.items(entry[field], field) if entry.get(field) else ()

        word, label = head.word, text("pos")
        lemma, pos = self._fold(word), fields.part_of_speech(label)
        if not lemma:
            raise ValueError("the word is missing. Write it beside each of its senses")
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
            definition=f"({head.label}) {definition}" if head.label else definition,
            headword=word,
            examples=items("examples"),
            stems=stems,
            concept=text("concept") or id,
            homograph=text("homograph") or head.homograph or None,
            supersense=text("supersense") or None,
            domains=tuple(map(fold, items("domains"))),
            frames=grammar + items("frames"),
            frequency=self.frequencies.read(entry.get("frequency"), place),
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
