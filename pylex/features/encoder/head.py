"""The small trained part, which maps words in context and concepts into one space."""

import hashlib
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from pylex._support.cache import Arrays
from pylex.features.encoder.concepts import describe, embed, surroundings
from pylex.features.encoder.store import stored
from pylex.features.encoder.transformer import Transformer, Vectors
from pylex.lexicons import Lexicon

PREFIX = "encoder."
"""Of the head's arrays among a model's."""

STEP = 0.01
"""The traits' vectors are stored as bytes that count steps of this size."""

# Steps to a standard deviation in a ready vector, which then compresses to half a byte a number.
_LEVELS = 4


class Head:
    """The head in a model's arrays, with its encoders for text and for definitions."""

    def __init__(self, arrays: Arrays, reader: Transformer, definer: Transformer) -> None:
        self.reader, self.definer = reader, definer
        self.arrays: Arrays = {
            name.removeprefix(PREFIX): array.astype(np.float32) if array.dtype == "f2" else array
            for name, array in arrays.items()
            if name.startswith(PREFIX)
        }
        digest = hashlib.sha256(definer.fingerprint.encode())
        for name in ("texts", "names", "traits"):
            digest.update(self.arrays[name].data)
        self._fingerprint = digest.hexdigest()
        # A later file of weights may have replaced the head, and left these behind.
        own = "ready.head" in arrays and arrays["ready.head"].item() == self._fingerprint
        self._ready = arrays if own else None

    def words(self, states: Vectors) -> Vectors:
        """Return the vectors of words, given the encoder's."""
        standard = (states - self.arrays["mean"]) / self.arrays["spread"]
        return project(self.arrays, np.asarray(standard, np.float32))[0]

    def concepts(self, lexicon: Lexicon, ids: Sequence[str]) -> Vectors:
        """Return the vectors of a lexicon's concepts."""
        if self._ready is None or all(layer.name != "wordnet" for layer in lexicon.layers):
            return self._computed(lexicon, ids)
        names, wanted = self._ready["ready.names"], np.array(ids)
        rows = names.searchsorted(wanted).clip(max=len(names) - 1)
        vectors: Vectors = self._ready["ready.vectors"][rows] * self._ready["ready.steps"][rows]
        if len(others := np.flatnonzero(names[rows] != wanted)):
            vectors[others] = self._computed(lexicon, wanted[others].tolist())
        return vectors

    def ready(self, wordnet: Lexicon) -> Arrays:
        """Return the vectors that most texts need, rounded for shipping with the head.

        Encoding the definitions of a new text would otherwise take longer than the text itself.
        """
        entries = (list(senses) for _, senses in groupby(wordnet, lambda sense: sense.lemma))
        names = sorted({s.concept for entry in entries for s in entry if entry[1:] or s.frequency})
        vectors = self._computed(wordnet, names)
        steps = vectors.std(1, keepdims=True) / _LEVELS
        return {
            "ready.head": np.array(self._fingerprint),
            "ready.names": np.array(names),
            "ready.vectors": np.rint(vectors / steps).astype(np.int8),
            "ready.steps": steps,
        }

    def _computed(self, lexicon: Lexicon, ids: Sequence[str]) -> Vectors:
        def compute(missing: list[str]) -> Vectors:
            described = [describe(lexicon, id) for id in missing]
            own = embed(self.definer, [concept.illustrated for concept in described])
            texts = np.hstack((own, surroundings(self.definer, described)))
            # One product for them all would round differently with their number.
            vectors = [text @ self.arrays["texts"] for text in texts]
            return np.add(vectors, [self._learned(concept.traits) for concept in described])

        key = hashlib.sha256(f"{self._fingerprint}{lexicon.fingerprint}".encode()).hexdigest()
        return stored(f"concepts-{key[:16]}", ids, compute)

    def _learned(self, traits: dict[str, float]) -> Vectors:
        names, wanted = self.arrays["names"], np.array(list(traits))
        rows = names.searchsorted(wanted).clip(max=len(names) - 1)
        strengths = np.array(list(traits.values()), np.float32) * (names[rows] == wanted)
        return np.asarray(STEP * strengths @ self.arrays["traits"][rows])


def project(arrays: Arrays, states: Vectors) -> tuple[Vectors, Vectors]:
    """Return the vectors for standardised states, and the hidden layer on the way to them."""
    hidden = np.maximum(states @ arrays["hidden"], 0)
    return states @ arrays["direct"] + hidden @ arrays["output"], hidden
