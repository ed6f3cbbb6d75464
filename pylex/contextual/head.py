"""The small trained part, which maps words in context and concepts into one space."""

import hashlib
from collections.abc import Sequence

import numpy as np

from pylex.cache import Arrays
from pylex.contextual.concepts import describe, embed, surroundings
from pylex.contextual.encoder import Encoder, Vectors
from pylex.contextual.store import stored
from pylex.lexicons import Lexicon

PREFIX = "encoder."
"""Of the head's arrays among a model's."""

STEP = 0.01
"""The traits' vectors are stored as bytes that count steps of this size."""


class Head:
    """The head in a model's arrays, with its encoders for text and for definitions."""

    def __init__(self, arrays: Arrays, reader: Encoder, definer: Encoder) -> None:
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

    def words(self, states: Vectors) -> Vectors:
        """Return the vectors of words, given the encoder's."""
        standard = (states - self.arrays["mean"]) / self.arrays["spread"]
        return project(self.arrays, np.asarray(standard, np.float32))[0]

    def concepts(self, lexicon: Lexicon, ids: Sequence[str]) -> Vectors:
        """Return the vectors of a lexicon's concepts."""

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
