"""The small trained part, which maps words in context and concepts into one space.

A head from a file of version 1 has no prototypes or doubts, and its vectors have no common length.
"""

import hashlib
from collections.abc import Sequence

import numpy as np

from pylex._support.cache import Arrays
from pylex.features.arrays import Bools, Ints
from pylex.features.derived import find, hashes
from pylex.features.encoder.concepts import describe, embed, surroundings
from pylex.features.encoder.store import stored
from pylex.features.encoder.transformer import Transformer, Vectors
from pylex.features.vectors import coarse, unit
from pylex.lexicons import Lexicon

PREFIX = "encoder."
"""Of the head's arrays among a model's."""

STEP = 0.01
"""The traits' vectors are stored as bytes that count steps of this size."""

DOUBTS = ("none", "ordinary", "person", "place", "other", "together", "apart")
"""What a word's vector is compared with besides concepts: the rows of the array `doubts`."""

# Steps to a standard deviation in the ready vectors, which then compress to a few bits a number.
_LEVELS = {"vectors": 3, "entries": 1}


class Head:
    """The head in a model's arrays, with its encoders for text and for definitions."""

    def __init__(self, arrays: Arrays, reader: Transformer, definer: Transformer) -> None:
        self.reader, self.definer = reader, definer
        self.arrays: Arrays = {
            name.removeprefix(PREFIX): array.astype(np.float32) if array.dtype == "f2" else array
            for name, array in arrays.items()
            if name.startswith(PREFIX)
        }
        width = self.arrays["direct"].shape[1]
        self.arrays.setdefault("doubts", np.zeros((len(DOUBTS), width), np.float32))
        digest = hashlib.sha256(definer.fingerprint.encode())
        for name in ("texts", "names", "traits"):
            digest.update(self.arrays[name].data)
        self._fingerprint = digest.hexdigest()
        # A later file of weights may have replaced the head, and left these behind.
        own = "ready.entries" in arrays and arrays["ready.head"].item() == self._fingerprint
        own = own and arrays["ready.names"].dtype.kind == "S"
        self._ready = arrays if own else {}

    def standardised(self, states: Vectors) -> Vectors:
        """Return the encoder's vectors with each dimension at mean zero and variance one."""
        return np.asarray((states - self.arrays["mean"]) / self.arrays["spread"], np.float32)

    def words(self, states: Vectors) -> Vectors:
        """Return the vectors of words, given the encoder's."""
        return self._scaled(project(self.arrays, self.standardised(states))[0])

    def has_ready(self, lexicon: Lexicon, ids: Sequence[str]) -> Bools:
        """Say which concepts have vectors that came with the weights."""
        return self._find(lexicon, ids)[1]

    def concepts(self, lexicon: Lexicon, ids: Sequence[str]) -> tuple[Vectors, Vectors]:
        """Return the vectors of a lexicon's concepts, and the unit vectors of their entries."""
        rows, ready = self._find(lexicon, ids)
        vectors = np.empty((len(ids), self.arrays["direct"].shape[1]), np.float32)
        entries = np.empty((len(ids), self.definer.width), np.float32)
        for name, table in (("vectors", vectors), ("entries", entries)) if ready.any() else ():
            rounded, steps = (
                self._ready[f"ready.{name}{part}"][rows[ready]] for part in ("", ".steps")
            )
            table[ready] = rounded * steps[:, None]
        if others := [ids[number] for number in np.flatnonzero(~ready).tolist()]:
            vectors[~ready], entries[~ready] = self._computed(lexicon, others)
        return vectors, entries

    def prototypes(self, ids: Sequence[str]) -> tuple[Vectors, Ints]:
        """Return the mean direction of each concept's labelled uses, and how many there were."""
        if "prototypes" not in self.arrays:
            width = self.arrays["direct"].shape[1]
            return np.zeros((len(ids), width), np.float32), np.zeros(len(ids), int)
        rows, known = find(self.arrays["prototypes.keys"], hashes(ids))
        vectors = unit(self.arrays["prototypes"][rows].astype(np.float32)) * known[:, None]
        return vectors, self.arrays["prototypes.uses"][rows] * known

    def ready(self, lexicon: Lexicon) -> Arrays:
        """Return the vectors that most texts need, rounded for shipping with the head.

        Encoding the definitions of a new text would otherwise take longer than the text itself.
        """
        names = sorted({s.concept for s in lexicon if s.frequency or lexicon.entry(s.lemma)[1:]})
        arrays = {"ready.head": np.array(self._fingerprint), "ready.names": np.array(names, "S")}
        for name, table in zip(_LEVELS, self._computed(lexicon, names), strict=True):
            arrays[f"ready.{name}"], arrays[f"ready.{name}.steps"] = coarse(table, _LEVELS[name])
        return arrays

    def _scaled(self, vectors: Vectors) -> Vectors:
        if "length" not in self.arrays:
            return vectors
        return np.asarray(unit(vectors) * self.arrays["length"], np.float32)

    def _find(self, lexicon: Lexicon, ids: Sequence[str]) -> tuple[Ints, Bools]:
        if not (self._ready and lexicon.linked):
            return np.zeros(len(ids), int), np.zeros(len(ids), bool)
        names, wanted = self._ready["ready.names"], np.char.encode(np.array(ids, str), "utf-8")
        rows = names.searchsorted(wanted).clip(max=len(names) - 1)
        return rows, names[rows] == wanted

    def _computed(self, lexicon: Lexicon, ids: Sequence[str]) -> tuple[Vectors, Vectors]:
        def compute(missing: list[str]) -> Vectors:
            described = [describe(lexicon, id) for id in missing]
            own = embed(self.definer, [concept.illustrated for concept in described])
            texts = np.hstack((own, surroundings(self.definer, described)))
            # One product for them all would round differently with their number.
            vectors = [text @ self.arrays["texts"] for text in texts]
            learned = [self._learned(concept.traits) for concept in described]
            return np.hstack((self._scaled(np.add(vectors, learned)), own))

        key = hashlib.sha256(f"{self._fingerprint}{lexicon.fingerprint}".encode()).hexdigest()
        both = stored(f"concepts-2-{key[:16]}", ids, compute)
        return both[:, : -self.definer.width], both[:, -self.definer.width :]

    def _learned(self, traits: dict[str, float]) -> Vectors:
        names, wanted = self.arrays["names"], np.array(list(traits))
        rows = names.searchsorted(wanted).clip(max=len(names) - 1)
        strengths = np.array(list(traits.values()), np.float32) * (names[rows] == wanted)
        return np.asarray(STEP * strengths @ self.arrays["traits"][rows])


def project(arrays: Arrays, states: Vectors) -> tuple[Vectors, Vectors]:
    """Return the vectors for standardised states, and the hidden layer on the way to them."""
    hidden = np.maximum(states @ arrays["hidden"], 0)
    return states @ arrays["direct"] + hidden @ arrays["output"], hidden
