"""What the head learns from: labelled words' vectors, and the senses that they could take."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from pylex._support import cache
from pylex.corpora import Document
from pylex.features.arrays import Bools, Floats, Ints
from pylex.features.encoder import windows
from pylex.features.encoder.transformer import Transformer, Vectors
from pylex.lexicons import Lexicon, Sense
from pylex.text import Given
from pylex.training.examples import Example, UnseenFrequency

_WORD = re.compile(r"n't|'\w+|\w+?(?=n't)|\w+(?:-\w+)*|\S")
_EXAMPLES = 200


class Lessons(NamedTuple):
    """Labelled words, and their candidates in every part of speech, word after word."""

    states: Floats
    labels: list[str]
    """A right sense of each word."""
    quoted: Bools
    """Whether each word comes from one of the dictionary's own examples."""
    sizes: Ints
    concepts: list[str]
    right: Bools
    prior: Floats
    """The log of each candidate's count."""


def lessons(encoder: Transformer, example: Example, *, quoted: bool = False) -> Lessons:
    """Return a passage's lessons. `quoted` sentences are unrelated, and are read one by one."""
    sentences = [windows.spell(encoder, segment) for segment in example.segments]
    places = np.flatnonzero([token.id is not None for token in example.tokens])
    kept = np.flatnonzero(example.competitors(tagged=False))
    tokens, sizes = np.unique(example.token[kept], return_counts=True)
    labels = {example.token[c]: example.senses[c].id for c in np.flatnonzero(example.right)}
    # A dictionary illustrates rare senses as readily as common ones.
    counts = np.ones(len(example)) if quoted else UnseenFrequency().counts(example)[0]
    return Lessons(
        _states(encoder, sentences, places, apart=quoted)[places.searchsorted(tokens)],
        list(labels.values()),
        np.full(len(tokens), quoted),
        sizes,
        [example.senses[candidate].concept for candidate in kept],
        example.right[kept],
        np.log(counts[kept] + 0.5),
    )


def joined(parts: Sequence[Lessons]) -> Lessons:
    """Return several passages' lessons as one."""
    columns = zip(*parts, strict=True)
    return Lessons._make(
        list(chain(*c)) if isinstance(c[0], list) else np.concatenate(c) for c in columns
    )


def quotations(lexicon: Lexicon) -> Iterator[Document]:
    """Yield the dictionary's examples of ambiguous words as labelled documents."""
    found = [
        (sense.id, tokens)
        for sense in lexicon
        if sense.examples and len(lexicon.entry(sense.lemma)) > 1
        for example in sense.examples
        if (tokens := _quotation(lexicon, sense, example))
    ]
    for start in range(0, len(found), _EXAMPLES):
        document = Document(f"examples.{start}", [], {})
        for number, (sense, tokens) in enumerate(found[start : start + _EXAMPLES]):
            document.sentences.append(
                [t._replace(id=str(number)) if t.lemma else t for t in tokens]
            )
            document.gold[str(number)] = frozenset([sense])
        yield document


def _quotation(lexicon: Lexicon, sense: Sense, example: str) -> list[Given]:
    """Return an example's tokens with the headword's lemma given; none if it is not there."""
    words = _WORD.findall(example)
    for start in range(len(words)):
        for stop in (start + 1, start + 1 + sense.lemma.count("_")):
            form = " ".join(words[start:stop])
            if any(lemma == sense.lemma for lemma, _ in lexicon.roots(lexicon.fold(form))):
                before, after = map(Given, words[:start]), map(Given, words[stop:])
                return [*before, Given(form, sense.lemma), *after]
    return []


def _states(
    encoder: Transformer, sentences: Sequence[windows.Spelling], places: Ints, *, apart: bool
) -> Floats:
    """Return the encoder's vectors for some tokens, kept so that training can resume."""

    def encode() -> dict[str, Vectors]:
        documents = [[sentence] for sentence in sentences] if apart else [sentences]
        return {"states": windows.vectors(encoder, documents, places).astype("f2")}

    key = hashlib.sha256(json.dumps([sentences, places.tolist(), apart]).encode()).hexdigest()
    # A copy, since every mapped array would hold a file open.
    return np.array(cache.arrays(f"lessons-2-{encoder.fingerprint}/{key[:24]}", encode)["states"])
