"""Results as plain records, for data frames and for the formats that programs read."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pylex.results import Sentence, Word


def sense_fields(word: Word) -> dict[str, Any]:
    """Return the fields that depend only on a word's sense."""
    sense = word.sense
    return {
        "lemma": sense.lemma,
        "pos": sense.pos,
        "sense": sense.id,
        "definition": sense.definition,
        "supersense": sense.supersense,
        "concept": sense.concept,
        "synonyms": list(word.synonyms),
    }


def word_fields(word: Word) -> dict[str, Any]:
    """Return a word's place, its sense and the confidence in it."""
    place = {"text": word.text, "start": word.start, "end": word.end}
    return place | sense_fields(word) | {"confidence": word.confidence}


def records(sentences: Iterable[Sentence]) -> list[dict[str, Any]]:
    """Return a record for each word that has a sense, with its sentence."""
    return [
        word_fields(word) | {"sentence": sentence.text, "sentence_start": sentence.start}
        for sentence in sentences
        for word in sentence.words
    ]
