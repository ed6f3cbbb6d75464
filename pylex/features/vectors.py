"""Words and senses as vectors, so that related words count as shared ones do.

The English word vectors are a factorisation of WordNet's own text and relations, made by
`pylex train`. A sense of any English dictionary is the sum of its words and its neighbours'.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pylex._support.cache import Arrays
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
_TELLING = 0.1
_DISTANCE = np.abs(np.arange(-REACH, REACH + 1, dtype=np.float32))
_NEARNESS = 1 / np.maximum(_DISTANCE, 1)


def usable(passage: Passage) -> bool:
    """Say whether there are word vectors for the passage's language."""
    return passage.lexicon.language == "english" and "words.keys" in passage.model.arrays


def unit(vectors: Floats) -> Floats:
    """Return the rows at length one, or zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-9)[:, None])


def exact(values: Floats) -> Floats:
    """Round to 256ths, whose sums and products do not depend on the order of adding."""
    return np.asarray(np.rint(values * 256) / 256)


def as_bytes(vectors: Floats, length: float = LENGTH) -> Bytes:
    """Return vectors of length at most one, stretched and rounded."""
    return np.asarray(np.clip(np.rint(vectors * length), -127, 127), np.int8)


def term_vectors(model: Model, terms: Hashes) -> Floats:
    """Return the terms' vectors: shorter for commoner words, and zero for unknown ones."""
    rows, known = find(model.arrays["words.keys"], terms)
    weights = model.arrays["words.weights"][rows] * known
    return np.asarray(model.arrays["words.vectors"][rows] * weights[:, None])


def context_vectors(passage: Passage) -> Floats:
    """Return a vector for each content word."""
    context = passage.shared(Context)
    vectors = term_vectors(passage.model, context.terms)
    firsts = np.diff(context.owners, prepend=-1) != 0
    summed: Floats = vectors[firsts]
    np.add.at(summed, context.owners[~firsts], vectors[~firsts])
    return exact(summed)


def sense_vectors(passage: Passage) -> Bytes:
    """Return a vector for each candidate, from the dictionary alone."""
    return gather(passage, meanings, "vectors", passage.model)


def meanings(lexicon: Lexicon, model: Model) -> Arrays:
    """Return the table of each concept's vector, and of how like the average concept's it is."""
    graph = Graph(lexicon)
    known = find(model.arrays["words.keys"], graph.terms)[1]
    bags, words = graph.bags[:, known], term_vectors(model, graph.terms[known])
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
        near = graph.neighbours @ part.astype(np.float32)
        part[:] = part + near + far * (graph.neighbours @ near)
    stored, lengths = np.empty(own.shape, np.int8), np.empty(len(own), np.float32)
    for rows in blocks(len(own), "Relating senses"):
        summed = own[rows].astype(np.float32)
        stored[rows], lengths[rows] = as_bytes(unit(summed)), np.linalg.norm(summed, axis=1)
    return stored, lengths


class _Surroundings:
    """What all affinities of a passage share: the vectors around each block of words."""

    def __init__(self, passage: Passage) -> None:
        context, vectors = passage.shared(Context), passage.shared(context_vectors)
        size, numbers = len(vectors), np.arange(len(vectors))
        self.vectors = np.pad(vectors, ((REACH, REACH), (0, 0))) / np.float32(LENGTH)
        self.band = (numbers[:, None] + np.arange(-REACH, REACH + 1)).clip(0, size - 1)
        # A word says nothing about its own sense, wherever it occurs.
        others = context.lemmas[self.band] != context.lemmas[:, None]
        self.beside = others & (context.sentence[self.band] == context.sentence[:, None])
        # A block is a sentence, or a part of a long one.
        within = numbers - context.sentence.searchsorted(context.sentence)
        starts = np.flatnonzero(within % _BLOCK == 0)
        self.edges = np.append(starts, size)
        block = self.edges.searchsorted(numbers, "right") - 1
        lemmas = context.lemmas.astype(np.int64) * (size + 1)
        occurrences = np.sort(lemmas + numbers)
        wide, own = [], []
        for reach in (_WINDOW, size):
            low, high = context.around(starts, self.edges[1:], reach)
            total = _sums(vectors, low, high)
            lengths = np.maximum(np.linalg.norm(total, axis=1), 1e-6)
            wide.append(total / (lengths * LENGTH)[:, None])
            found = occurrences.searchsorted((lemmas + low[block], lemmas + high[block]))
            own.append((found[1] - found[0]) / lengths[block])
        self.wide, self.own = np.stack(wide, 2), np.stack(own, 1)


def _sums(vectors: Floats, low: Ints, high: Ints) -> Floats:
    """Return the sum of each run of vectors; the runs may overlap."""
    cuts = np.unique((low, high))
    before = np.zeros((len(cuts), vectors.shape[1]), np.float32)
    for number, (start, stop) in enumerate(pairwise(cuts.tolist())):
        before[number + 1] = before[number] + vectors[start:stop].sum(0)
    return np.asarray(before[cuts.searchsorted(high)] - before[cuts.searchsorted(low)])


def affinity(passage: Passage, vectors: Bytes, name: str) -> Iterator[Finding]:
    """Compare a vector for each candidate with the vectors of the words around it."""
    context, around = passage.shared(Context), passage.shared(_Surroundings)
    at = context.at
    sims = np.zeros((len(passage), _BLOCK + 2 * REACH), np.float32)
    wide = np.empty((len(passage), 2), np.float32)
    bounds = at.searchsorted(around.edges)
    blocks = zip(pairwise(around.edges.tolist()), pairwise(bounds.tolist()), strict=True)
    for number, ((low, high), (first, last)) in enumerate(blocks):
        block = vectors[first:last].astype(np.float32)
        columns = around.vectors[low : high + 2 * REACH]
        sims[first:last, : len(columns)] = block @ columns.T
        wide[first:last] = block @ around.wide[number]
    offsets = at - np.repeat(around.edges[:-1], np.diff(bounds))
    windows = np.lib.stride_tricks.sliding_window_view(sims, 2 * REACH + 1, axis=1)
    band = windows[np.arange(len(at)), offsets]
    wide -= band[:, REACH, None] * around.own[at]
    band *= around.beside[at]
    best = band.argmax(1)
    closest = band[np.arange(len(at)), best]
    yield Points(f"{name} nearby", np.einsum("ij,j->i", band, _NEARNESS))
    yield Points(f"{name} to one word", closest)
    yield Points(f"{name} in window", wide[:, 0])
    yield Points(f"{name} in passage", wide[:, 1])
    telling = np.flatnonzero(closest > _TELLING)
    yield Cues(telling, context.places[around.band[at[telling], best[telling]]])
