"""The network that reads: convolutions over each sentence, and a layer that judges multiwords."""

from functools import cache as once
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pylex._support.cache import Arrays
from pylex._support.files import LEXICON, StrPath
from pylex._support.model import Model, load_model
from pylex.text.forms import SLOT, SLOTS
from pylex.text.tokens import WORD_CLASSES

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]

WEIGHTS = LEXICON / "text_weights.npz"
HASH_BITS = 20
DILATIONS = (1, 2, 1, 4, 1)
"""How far to each side each convolution looks."""
_REACHES = sorted(set(DILATIONS))
_STEPS = np.multiply.outer(_REACHES, [-1, 0, 1])[:, :, None]

CLASSES = (*(pos for pos in SLOT for _ in range(2)), "verb", *WORD_CLASSES[len(SLOT) :])
"""The word class of each answer for a word: the slots, an auxiliary, and the function words."""
AUXILIARY = SLOTS
APART = SLOTS
"""The answer for a multiword, after the slots, that its words merely touch."""

# Weights and activations are multiples of powers of two, so sums of their products are exact.
# A sentence's scores then do not depend on how BLAS splits the batch that it is in.
_EMBEDDING_STEPS, _WEIGHT_STEPS = 64, 512
_ROUNDER = np.array(
    1.5 * 2**17, np.float32
)  # Beside this, a float32 has room for no less than 1/64.


class Inputs(NamedTuple):
    """What the network is shown of some words or multiwords."""

    features: Ints
    """Hashes or, after `indexed`, rows of the embedding table: (items, features)."""
    numbers: Floats
    """(items, numbers)"""
    places: Ints
    """A word's place in its sentence, (words,); three words of a multiword, (multiwords, 3)."""

    def part(self, items: slice) -> "Inputs":
        """Return the inputs of some of the items."""
        return Inputs(self.features[items], self.numbers[items], self.places[items])


def indexed(network: Arrays, inputs: Inputs) -> Inputs:
    """Replace hashes by rows of the embedding table. All that it never saw share the first."""
    return Inputs(network["index"].take(inputs.features), inputs.numbers, inputs.places)


def read_words(
    network: Arrays, words: Inputs, trace: list[Floats] | None = None, masks: Floats | None = None
) -> Floats:
    """Return each word's vector in context, (words, width).

    For training, `trace` receives each convolution's input and its rectified output, and `masks`
    are the dropout of each output and, last, of the first input: (layers + 1, words, width).
    """
    embedded = _embedded(network, words, "word inputs")
    count, width = embedded.shape
    # One more row, of zeros, stands for every place beyond a sentence's ends.
    padded: Floats = np.zeros((count + 1, width), embedded.dtype)
    padded[:-1] = _rounded(embedded if masks is None else embedded * masks[-1])
    vectors: Floats = padded[:-1]
    windows = _windows(words.places)
    zeros = np.zeros_like(vectors)  # NumPy compares with these four times faster than with a 0.
    for layer in range(len(DILATIONS)):
        seen = padded.take(windows[layer], axis=0).reshape(count, 3 * width)
        change: Floats = seen @ network[f"convolution {layer}"].reshape(3 * width, width)
        change += network[f"bias {layer}"]
        change = _rounded(np.maximum(change, zeros, out=change))
        if masks is not None:
            change *= masks[layer]
        if trace is not None:
            trace += (vectors.copy(), change)
        vectors += _rounded(change @ network[f"projection {layer}"])
    return vectors


def _windows(places: Ints) -> list[Ints]:
    """Return the rows that each convolution sees, (words, 3); -1 if outside a sentence."""
    rows = np.arange(len(places)) + _STEPS
    rows[places.take(rows, mode="clip") != places + _STEPS] = -1
    return [rows[_REACHES.index(dilation)].T for dilation in DILATIONS]


def score_words(network: Arrays, vectors: Floats) -> tuple[Floats, Floats]:
    """Return the logits of CLASSES, and those of an ordinary word and the three kinds of name."""
    return vectors @ network["classes"], vectors @ network["names"]


def score_multiwords(network: Arrays, vectors: Floats, multiwords: Inputs) -> tuple[Floats, Floats]:
    """Return the hidden layer, and the logits of each slot and of APART."""
    words = vectors[multiwords.places].reshape(len(multiwords.places), 3 * vectors.shape[1])
    hidden: Floats = _embedded(network, multiwords, "multiword inputs") + words @ network["words"]
    hidden = _rounded(np.maximum(hidden, 0))
    return hidden, hidden @ network["multiwords"]


@once
def trained(path: StrPath = WEIGHTS) -> Arrays:
    """Return a stored network: by default, the one that pylex ships."""
    return {
        name: array / np.float32(_WEIGHT_STEPS) if array.dtype == np.int16 else array
        for name, array in load_model([path]).arrays.items()
    }


def save(network: Arrays, path: StrPath) -> None:
    """Write a network, with a byte for each weight of an embedding and two for the others."""
    arrays = {name: np.rint(a * _WEIGHT_STEPS).astype(np.int16) for name, a in network.items()}
    embeddings = np.rint(network["embeddings"] * _EMBEDDING_STEPS).clip(-127, 127).astype(np.int8)
    Model(arrays={**arrays, "embeddings": embeddings, "index": network["index"]}).save(path)


def _embedded(network: Arrays, inputs: Inputs, weights: str) -> Floats:
    rows = network["embeddings"].take(inputs.features.T, axis=0)
    if rows.dtype == np.int8:
        total = np.add.reduce(rows, dtype=np.int16) / np.float32(_EMBEDDING_STEPS)
    else:
        total = rows.sum(axis=0)
    return np.asarray(total + _rounded(inputs.numbers.copy()) @ network[weights])


def _rounded(values: Floats) -> Floats:
    values += _ROUNDER
    values -= _ROUNDER
    return values
