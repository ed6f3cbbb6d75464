"""What a dictionary says about a concept: its text, its neighbours and its classes."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pylex.features.encoder.store import stored
from pylex.features.encoder.transformer import Transformer, Vectors, across_cores
from pylex.lexicons import Lexicon, Sense

_PIECES = 96  # Of a text; a definition comes first, so it is further examples that are left out.
_NEIGHBOURS = 8
_ANCESTORS = 4


class Concept(NamedTuple):
    """The evidence that a concept's vector is made from."""

    text: str
    """The synonyms and the definition."""
    illustrated: str
    """The same, followed by examples."""
    neighbours: list[str]
    """The texts of the concepts that it refers to."""
    traits: dict[str, float]
    """How strongly it takes on the learned vectors of itself, its relatives and its class."""


def describe(lexicon: Lexicon, concept: str) -> Concept:
    """Return what a lexicon says about one of its concepts."""
    synonyms = lexicon.concept(concept)
    sense = synonyms[0]
    related = dict.fromkeys(other for s in synonyms for _, other in s.relations if other != concept)
    near = list(filter(None, map(lexicon.concept, list(related)[:_NEIGHBOURS])))
    traits = {other[0].concept: 0.7 / len(near) ** 0.5 for other in near}
    ancestor = sense
    for _ in range(_ANCESTORS):
        parents = (lexicon.concept(id) for kind, id in ancestor.relations if kind == "hypernym")
        if not (parent := next(parents, None)):
            break
        ancestor = parent[0]
        traits.setdefault(ancestor.concept, 0.3)
    traits[concept] = 1.0
    if sense.supersense:
        traits[sense.supersense] = 0.5
    text = concept_text(synonyms)
    return Concept(
        text, "; ".join([text, *sense.examples[:3]]), list(map(concept_text, near)), traits
    )


def encode(encoder: Transformer, texts: Sequence[str]) -> Vectors:
    """Return a unit vector for each text."""

    def vector(text: str) -> Vectors:
        pieces = encoder.pieces(text[: 10 * _PIECES])[:_PIECES] or encoder.pieces("?")
        mean: Vectors = encoder.states(pieces, [encoder.depth]).mean(0)
        return mean / np.linalg.norm(mean)

    return np.array(list(across_cores(vector, texts)))


def embed(encoder: Transformer, texts: Sequence[str]) -> Vectors:
    """Return what `encode` does, and keep it in the cache: for a dictionary's texts, not users'."""
    keys = [text[: 10 * _PIECES] for text in texts]
    return stored(f"texts-{encoder.fingerprint}", keys, partial(encode, encoder))


def surroundings(encoder: Transformer, concepts: Sequence[Concept]) -> Vectors:
    """Return the mean vector of each concept's neighbours, or zeros if it has none."""
    means = np.zeros((len(concepts), encoder.width), np.float32)
    if texts := [text for concept in concepts for text in concept.neighbours]:
        ends = np.cumsum([len(concept.neighbours) for concept in concepts])
        for row, near in enumerate(np.split(embed(encoder, texts), ends[:-1])):
            means[row] = near.sum(0) / max(len(near), 1)
    return means


def concept_text(synonyms: Sequence[Sense]) -> str:
    """Return a concept's words and its definition."""
    words = dict.fromkeys(sense.headword or sense.lemma for sense in synonyms[:6])
    return f"{', '.join(words)}: {synonyms[0].definition or ' '.join(synonyms[0].stems)}"
