"""Words and senses as vectors, so that related words count as shared ones do.

A sense of any English dictionary is the sum of its entry's words and its neighbours'.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from math import isqrt
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pylex._support.cache import Arrays
from pylex.features.arrays import column_best, ranges
from pylex.features.context import Context
from pylex.features.derived import Hashes, blocks, find, gather
from pylex.features.findings import Cues, Finding, Points
from pylex.features.graph import Graph

if TYPE_CHECKING:
    from pylex._support.model import Model
    from pylex.features.arrays import Floats, Ints
    from pylex.features.passage import Passage
    from pylex.lexicons import Lexicon

Bytes = NDArray[np.int8]

LENGTH = 256
"""The length of a sense's vector when it is stored as bytes."""
REACH = 6
"""How many content words on each side are compared one by one."""
_WINDOW = 25
_BLOCK = 32
_SCOPES = 2
_FROM_END = np.arange(-_SCOPES, 0)[:, None]
_TELLING = 0.1
_OFFSETS = np.arange(-REACH, REACH + 1)
_NEARNESS = 1 / np.maximum(np.abs(_OFFSETS), 1, dtype=np.float32)


def usable(passage: Passage) -> bool:
    """Say whether there are word vectors for the passage's language."""
    return passage.lexicon.language == "english" and "words.keys" in passage.model.arrays


def unit(vectors: Floats) -> Floats:
    """Return the rows at length one, or zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-9)[:, None])


def exact(values: Floats) -> Floats:
    """Round to 256ths, whose sums and products do not depend on the order of adding."""
    steps = values * 256
    np.rint(steps, out=steps)
    steps *= 1 / 256
    return steps


def as_bytes(vectors: Floats, length: float = LENGTH) -> Bytes:
    """Return vectors of length at most one, stretched and rounded."""
    steps = vectors * length
    return np.asarray(np.rint(steps, out=steps).clip(-127, 127, out=steps), np.int8)


def coarse(vectors: Floats, levels: float = 1) -> tuple[Bytes, Floats]:
    """Return vectors rounded to so many steps a standard deviation, and factors that restore them.

    One step costs little accuracy, and compresses to about two bits a number.
    """
    stored = as_bytes(unit(vectors), levels * np.sqrt(vectors.shape[1]))
    lengths = np.linalg.norm(stored.astype(np.float32), axis=1).clip(1)
    return stored, (np.linalg.norm(vectors, axis=1) / lengths).astype(np.float32)


def word_vectors(model: Model, keys: Hashes) -> Floats:
    """Return (words, width) vectors, given (words, 2) the hashes of words and of their stems.

    A word that has no vector takes its stem's, or else zeros. Commoner words' are shorter.
    """
    rows, known = find(model.arrays["words.keys"], keys)
    rows = np.where(known[:, 0], rows[:, 0], rows[:, 1])
    weights = model.arrays["words.weights"][rows] * (known[:, 0] | known[:, 1])
    vectors = model.arrays["words.vectors"].take(rows, 0).astype(weights.dtype)
    vectors *= weights[:, None]
    return vectors


def context_vectors(passage: Passage) -> Floats:
    """Return a vector for each content word."""
    return passage.shared(lemma_vectors).take(passage.shared(Context).lemma, 0)


def lemma_vectors(passage: Passage) -> Floats:
    """Return a vector for each distinct lemma of the content words."""
    packed = [words for _, words in passage.shared(Context).keys]
    keys = np.frombuffer(b"".join(packed), np.uint32).reshape(-1, 2)
    sizes = np.fromiter(map(len, packed), int, len(packed)) // keys.strides[0]
    vectors = word_vectors(passage.model, keys)
    starts = sizes.cumsum() - sizes
    summed = vectors.take(starts, 0)
    for nth in range(1, max(map(len, packed)) // keys.strides[0]):
        longer = (sizes > nth).nonzero()[0]
        summed[longer] += vectors[starts[longer] + nth]
    return exact(summed)


def sense_vectors(passage: Passage) -> Bytes:
    """Return a vector for each candidate, from the dictionary alone."""
    return gather(passage, meanings, "vectors", passage.model)


def meanings(lexicon: Lexicon, model: Model) -> Arrays:
    """Return the table of each concept's vector, and of how like the average concept's it is."""
    graph = Graph(lexicon)
    bags, words = graph.words, word_vectors(model, graph.word_keys)
    own = np.empty((len(graph.keys), words.shape[1]), np.float16)
    for rows in blocks(len(own), "Placing senses"):
        own[rows] = unit(bags[rows] @ words)
    stored, _ = spread(graph, own, 1)
    typical = np.einsum("ij,j->i", stored, model.arrays["words.centre"] / LENGTH)
    return {"index": graph.index, "vectors": stored, "typical": typical}


def spread(graph: Graph, own: Floats, far: float) -> tuple[Bytes, Floats]:
    """Add to each concept's vector, in place, its neighbours' mean and `far` of theirs.

    Returns the directions and the lengths.
    """
    # A few dimensions at a time keep a large dictionary's memory small.
    for part in np.hsplit(own, 8):
        summed = part.astype(np.float32)
        near = graph.neighbours @ summed
        further = graph.neighbours @ near
        further *= far
        summed += near
        summed += further
        part[:] = summed
    stored, lengths = np.empty(own.shape, np.int8), np.empty(len(own), np.float32)
    for rows in blocks(len(own), "Relating senses"):
        summed = own[rows].astype(np.float32)
        stored[rows] = as_bytes(unit(summed))
        lengths[rows] = np.sqrt(np.einsum("ij,ij->i", summed, summed))
    return stored, lengths


class _Surroundings:
    """What all affinities of a passage share: the vectors that each block of words is set against.

    A block is a sentence, or a part of a long one. Its scopes are the window around it, and itself.
    """

    def __init__(self, passage: Passage) -> None:
        context, vectors = passage.shared(Context), context_vectors(passage)
        size, numbers = len(vectors), np.arange(len(vectors))
        opening, closing = context.sentence.searchsorted((context.sentence, context.sentence + 1))
        band = numbers[:, None] + _OFFSETS
        inside = (band >= opening[:, None]) & (band < closing[:, None])
        self.band = np.where(inside, band, numbers[:, None])
        # A word says nothing about its own sense, wherever it occurs.
        self.beside = context.lemmas[self.band] != context.lemmas[:, None]
        opens = (numbers - opening) % _BLOCK == 0
        self.block, starts = opens.cumsum() - 1, opens.nonzero()[0]
        self.edges = np.concatenate((starts, [size]))

        low, high = context.around(starts, self.edges[1:], np.array([[_WINDOW], [0]]))
        totals = _sums(vectors, low, high)
        lengths = np.maximum(np.sqrt(np.vecdot(totals, totals)), 1e-6)
        totals /= lengths[:, :, None]
        self.wide = totals
        """(scopes, blocks, width) The unit vector of each scope."""
        lemmas = context.lemmas.astype(np.int64) * (size + 1)
        order = (lemmas + numbers).argsort()
        limits = lemmas[order] + np.array((low, high))[:, :, self.block[order]]
        first, last = (lemmas + numbers)[order].searchsorted(limits)
        self.own = np.empty((size, _SCOPES), np.float32)
        """(words, scopes) How much of each of those vectors is the word's own."""
        self.own[order] = ((last - first) / lengths[:, self.block[order]]).T

        # A block's probes are the words within its reach, and then its scopes.
        self.first = np.maximum(starts - REACH, opening[starts])
        """(blocks,) The first of those words."""
        self.sizes = np.minimum(self.edges[1:] + REACH, closing[starts]) - self.first + _SCOPES
        self.probes = vectors.take(ranges(self.first, self.sizes)[1], 0, mode="clip")
        self.probes[self.sizes.cumsum() + _FROM_END] = totals

        # The length of `rest`, by the law of cosines.
        shared = np.vecdot(vectors, totals[-1].take(self.block, 0))
        own, whole = self.own[:, -1], lengths[-1, self.block] > 1e-6
        squares = whole - 2 * own * shared + own**2 * np.vecdot(vectors, vectors)
        self.rest_length = np.sqrt(np.maximum(squares, 0.2**2))

        # The candidates' products with their blocks' probes lie in a row, between two margins.
        block = self.block[context.at]
        self.ends = self.sizes[block].cumsum() + REACH
        """(candidates,) Where each one's products end."""
        self.itself = self.ends - (self.sizes + self.first)[block] + context.at
        """(candidates,) Where its product with its own word is."""

    def rest(self, words: Ints, vectors: Floats) -> Floats:
        """Return what is left of their blocks' vectors without some words, given theirs."""
        return np.asarray(self.wide[-1, self.block[words]] - vectors * self.own[words, -1:])


def _sums(vectors: Floats, low: Ints, high: Ints) -> Floats:
    """Return the sum of each run of vectors; the runs may overlap."""
    # NumPy adds whole rows many times faster than `cumsum` runs down columns.
    step = isqrt(len(vectors))
    zeros = np.zeros((step, vectors.shape[1]), np.float32)
    before = np.concatenate((zeros[:1], vectors, zeros[1 + len(vectors) % step :]))
    within = before.reshape(-1, step, vectors.shape[1])
    for row in range(1, step):
        within[:, row] += within[:, row - 1]
    for part in range(1, len(within)):
        within[part] += within[part - 1, -1]
    return np.asarray(before.take(high, 0) - before.take(low, 0))


def affinity(passage: Passage, vectors: Bytes, name: str) -> Iterator[Finding]:
    """Compare a vector for each candidate with the vectors of the words around it."""
    context, around = passage.shared(Context), passage.shared(_Surroundings)
    at = context.at
    products = np.zeros(around.ends[-1] + REACH, np.float32)
    bounds = pairwise(at.searchsorted(around.edges).tolist())
    probe, start = 0, REACH
    for size, (first, last) in zip(around.sizes.tolist(), bounds, strict=True):
        stop = start + (last - first) * size
        senses, probes = vectors[first:last].astype(np.float32), around.probes[probe : probe + size]
        senses.dot(probes.T, products[start:stop].reshape(-1, size))
        probe, start = probe + size, stop
    products *= 1 / LENGTH
    band = _windows(products, 2 * REACH + 1)[around.itself - REACH]
    wide = products.take(around.ends + _FROM_END)  # (scopes, candidates)
    wide -= band[:, REACH] * around.own.take(at, 0).T
    band *= around.beside.take(at, 0)
    best, closest = column_best(band.T.copy())
    yield Points(f"{name} nearby", np.einsum("ij,j->i", band, _NEARNESS))
    yield Points(f"{name} to one word", closest, absolute=True)
    yield Points(f"{name} in sentence", wide[1] / around.rest_length[at], absolute=True)
    yield Points(f"{name} in window", wide[0], absolute=True, wide=True)
    telling = (closest > _TELLING).nonzero()[0]
    yield Cues(telling, context.places[at[telling] + best[telling] - REACH])


def _windows(values: Floats, size: int) -> Floats:
    """Return a view of every run of so many values."""
    return np.ndarray((len(values) - size + 1, size), values.dtype, values, 0, 2 * values.strides)


def surroundings(passage: Passage, spans: Ints) -> dict[str, Floats]:
    """Return unit vectors (spans, width) of the other words of the sentence, and of the nearest."""
    context, words = passage.shared(Context), passage.shared(context_vectors)
    around = passage.shared(_Surroundings)
    at = context.places.searchsorted(passage.places[spans])
    inside = around.band[at] == at[:, None] + _OFFSETS
    nearness = (around.beside[at] & inside) * _NEARNESS**2
    near = np.einsum("ij,ijk->ik", nearness, words[around.band[at]])
    return {"topic": unit(around.rest(at, words[at])), "nearest words": unit(near)}


def hashed_bags(owners: Ints, keys: Hashes, size: int) -> Floats:
    """Return (size, LENGTH) unit vectors whose cosine is about the share of keys in common."""
    bags = np.zeros((size, LENGTH), np.float32)
    np.add.at(bags, (owners, keys % LENGTH), np.where(keys >> 16 & 1, 1, -1))
    return unit(bags)
