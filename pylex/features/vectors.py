"""Words and senses as vectors, so that related words count as shared ones do.

A sense of any English dictionary is the sum of its entry's words and its neighbours'.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pylex._support.cache import Arrays
from pylex.features.context import Context
from pylex.features.derived import Hashes, blocks, find, gather, hashed
from pylex.features.findings import Cues, Finding, Points
from pylex.features.graph import Graph
from pylex.lexicons.folding import split
from pylex.lexicons.memo import per_lexicon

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
    weights = model.arrays["words.weights"][rows] * known.any(1)
    return np.asarray(model.arrays["words.vectors"][rows] * weights[:, None])


def context_vectors(passage: Passage) -> Floats:
    """Return a vector for each content word."""
    distinct, lemma = passage.shared(lemma_vectors)
    return distinct[lemma]


def lemma_vectors(passage: Passage) -> tuple[Floats, Ints]:
    """Return a vector for each distinct lemma of the content words, and each word's lemma."""
    places = passage.shared(Context).places.tolist()
    numbers: dict[str, int] = {}
    lemmas = [numbers.setdefault(passage.tokens[place].lemma, len(numbers)) for place in places]
    keys = [_keys(passage.lexicon, lemma) for lemma in numbers]
    sizes = np.array(list(map(len, keys))) // 2
    vectors = word_vectors(passage.model, np.array([*chain(*keys)], np.uint32).reshape(-1, 2))
    starts = sizes.cumsum() - sizes
    summed = vectors[starts]
    for nth in range(1, sizes.max()):
        summed[sizes > nth] += vectors[starts[sizes > nth] + nth]
    return exact(summed), np.array(lemmas)


@per_lexicon(1 << 15)
def _keys(lexicon: Lexicon, lemma: str) -> tuple[int, ...]:
    words = split(lemma) or [lemma]
    return tuple(hashed(key) for word in words for key in (word, lexicon.stem(word) or word))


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
        for reach in (_WINDOW, size, 0):
            low, high = context.around(starts, self.edges[1:], reach)
            total = _sums(vectors, low, high)
            lengths = np.maximum(np.linalg.norm(total, axis=1), 1e-6)
            wide.append(total / (lengths * LENGTH)[:, None])
            found = occurrences.searchsorted((lemmas + low[block], lemmas + high[block]))
            own.append((found[1] - found[0]) / lengths[block])
        self.wide, self.own = np.stack(wide, 2), np.stack(own, 1)
        """(blocks, width, 3) Unit vectors of the window, the passage and the block itself, and
        (words, 3) how much of each is the word's own."""
        self.rest = wide[-1][block] * LENGTH - vectors * own[-1][:, None].astype(np.float32)
        """(words, width) What is left of the block's vector without the word."""
        self.rest_length = np.sqrt(np.einsum("ij,ij->i", self.rest, self.rest)).clip(0.2)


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
    wide = np.empty((len(passage), 3), np.float32)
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
    yield Points(f"{name} to one word", closest, absolute=True)
    yield Points(f"{name} in sentence", wide[:, 2] / around.rest_length[at], absolute=True)
    yield Points(f"{name} in window", wide[:, 0], absolute=True, wide=True)
    telling = np.flatnonzero(closest > _TELLING)
    yield Cues(telling, context.places[around.band[at[telling], best[telling]]])


def surroundings(passage: Passage, spans: Ints) -> dict[str, Floats]:
    """Return unit vectors (spans, width) of the other words of the sentence, and of the nearest."""
    context, words = passage.shared(Context), passage.shared(context_vectors)
    around = passage.shared(_Surroundings)
    at = context.places.searchsorted(passage.places[spans])
    nearness = around.beside[at] * _NEARNESS**2
    near = np.einsum("ij,ijk->ik", nearness, words[around.band[at]])
    return {"topic": unit(around.rest[at]), "nearest words": unit(near)}


def hashed_bags(owners: Ints, keys: Hashes, size: int) -> Floats:
    """Return (size, LENGTH) unit vectors whose cosine is about the share of keys in common."""
    bags = np.zeros((size, LENGTH), np.float32)
    np.add.at(bags, (owners, keys % LENGTH), np.where(keys >> 16 & 1, 1, -1))
    return unit(bags)
