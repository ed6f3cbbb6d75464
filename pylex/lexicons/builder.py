"""A user's dictionary while it is read: entries are checked, numbered and linked here."""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from pylex.errors import LexiconError
from pylex.lexicons import fields, headwords
from pylex.lexicons.folding import fold
from pylex.lexicons.frequencies import Frequencies
from pylex.lexicons.languages import OTHER, known_language, language, language_name
from pylex.lexicons.sense import Sense

MAX_BYTES = 500_000_000
MAX_SENSES = 2_000_000
MAX_SENSES_OF_A_WORD = 1_000
MAX_WORD = 500

_NUMBERED = re.compile(r"(.+?)_?\(?(\d)\)?")
_TEXTS = frozenset(fields.NAMES).difference(fields.LISTS, ["word", "frequency", "stemmer"])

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
        self.claims: dict[str, str] = {}
        """The ILI or sense key that the file gives beside a sense's id."""
        self.undefined: set[str] = set()
        """The ids of the senses whose definition is a stand-in."""
        self._later: list[tuple[str, Callable[[], None]]] = []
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

    def choose_language(self, codes: Sequence[str]) -> list[str]:
        """Return which of a file's languages to read: the one asked for, or else the first."""
        asked = [code for code in codes if known_language(code) == self.language != OTHER]
        chosen = asked or [codes[0]]
        self.language = known_language(chosen[0])
        if len(chosen) < len(codes):
            self.notes.append(f"it has several languages, and only {chosen[0]!r} was read")
        return chosen

    def add(self, place: str, entry: Entry, *, stand_in: str = "", split: bool = True) -> None:
        """Add the next sense of a word. Raises LexiconError if the entry is at fault.

        `stand_in` serves if there is no definition and none can be borrowed. With `split`, the
        word may be several, unless the entry has a concept: then each has an entry of its own.
        """
        if "stemmer" in entry:
            self.state_language(place, entry["stemmer"])
        try:
            written, pos = headwords.with_part_of_speech(fields.text(entry.get("word"), "word"))
            if pos and not entry.get("pos"):
                entry = {**entry, "pos": pos}
            synonyms = _synonyms(entry) if "synonyms" in entry else []
            words = headwords.terms(written) if split and not entry.get("concept") else [written]
            if words[1:] and entry.get("id"):  # The id may be that of a phrase with a comma.
                words.insert(0, written)
            head = self._headword(words[0] or (synonyms[0] if synonyms else ""))
            sense = self._sense(place, head, entry, stand_in)
            self._keep(place, sense)
            if head.synonym or words[1:] or synonyms:
                seen = {sense.lemma}
                add = partial(self._add_synonyms, place, entry, stand_in, sense, seen)
                add([head.synonym, *words[1:]])
                if synonyms:  # They come after the senses that a word has in its own right.
                    self._later.append((place, partial(add, synonyms)))
        except ValueError as error:
            raise self.fault(place, error) from error

    def add_sense(self, place: str, sense: Sense) -> None:
        """Add a sense that is complete already. Raises LexiconError if its id is taken."""
        try:
            self._keep(place, sense)
        except ValueError as error:
            raise self.fault(place, error) from error

    def senses(self) -> list[Sense]:
        """Return the senses lemma by lemma, their cross-references turned into concepts."""
        for place, add in self._later:
            try:
                add()
            except ValueError as error:
                raise self.fault(place, error) from error
        self._later.clear()
        if not self._senses:
            notes = "".join(f" Note: {note}." for note in self.notes)
            raise LexiconError(
                f"{self.name} has no senses. Each needs a word and a definition.{notes}"
            )
        if doubt := self.frequencies.doubt():
            raise self.fault(*doubt)
        senses = [sense for entry in self._senses.values() for sense in entry]
        concepts = {sense.id: sense.concept for sense in senses}
        concepts.update({sense.concept: sense.concept for sense in senses})

        def targets(name: str) -> list[str]:
            if name in concepts:
                return [concepts[name]]
            return [sense.concept for sense in self._referred_to(name)] or [name]

        for row, sense in enumerate(senses):
            if sense.relations:
                links = {(k, end): None for k, name in sense.relations for end in targets(name)}
                if (relations := tuple(links)) != sense.relations:
                    senses[row] = sense._replace(relations=relations)
        return senses

    def _add_synonyms(
        self, place: str, entry: Entry, stand_in: str, of: Sense, seen: set[str], words: list[str]
    ) -> None:
        """Give further words the concept of a sense; `seen` holds the lemmas that have it."""
        for word in filter(None, words):
            head = self._headword(word)
            if (lemma := self._fold(head.word)) not in seen:
                seen.add(lemma)
                id = f"{of.id}/{lemma}" if fields.text(entry.get("id"), "id") else None
                twin = {**entry, "id": id, "concept": of.concept}
                self._keep(place, self._sense(place, head, twin, stand_in))
            self._add_synonyms(place, entry, stand_in, of, seen, [head.synonym])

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

    def _sense(self, place: str, head: headwords.Headword, entry: Entry, stand_in: str) -> Sense:
        text: dict[str, str] = {}
        items: dict[str, tuple[str, ...]] = {}
        for field, value in entry.items():
            if field in _TEXTS:
                text[field] = fields.text(value, field)
            elif field in fields.LISTS and value:
                items[field] = fields.items(value, field)
        word, label = head.word, text.get("pos", "")
        lemma, pos = self._fold(word), fields.part_of_speech(label)
        if not lemma:
            raise ValueError("the word is missing. Write it beside each of its senses")
        id = text.get("id") or f"{lemma}.{len(self._senses.get(lemma, ())) + 1}"
        stems = tuple(dict.fromkeys(items["stems"])) if "stems" in items else ()
        definition = text.get("definition") or " ".join(stems)
        if not definition and stand_in:
            definition = fields.text(stand_in[: fields.MAX_TEXT], "definition")
            self.undefined.add(id)
        if not definition:
            raise ValueError(f"{word!r} has no definition. Write one, or remove the entry")
        if text.get("ili"):
            self.claims[id] = text["ili"]
        # A label that says more than a part of speech ("prep", "n [C]") is a note on grammar.
        grammar = (label,) if label and not (pos and label.rstrip(".").isalpha()) else ()
        return Sense(
            id,
            lemma,
            pos,
            f"({head.label}) {definition}" if head.label else definition,
            word,
            items.get("examples", ()),
            stems,
            text.get("concept") or id,
            text.get("homograph") or head.homograph or None,
            text.get("supersense") or None,
            tuple(map(fold, items.get("domains", ()))),
            grammar + items.get("frames", ()),
            self.frequencies.read(entry["frequency"], place) if "frequency" in entry else None,
            tuple(map(_relation, items.get("relations", ()))),
        )


def _synonyms(entry: Entry) -> list[str]:
    return [
        w for w in fields.items(entry["synonyms"], "synonyms") if w.lower() not in fields.BLANKS
    ]


def _relation(item: str) -> tuple[str, str]:
    kind, colon, target = item.partition(":")
    if colon and kind.lower() in fields.KINDS:
        return sys.intern(kind.lower()), target.strip()
    return "also", item
