"""Word vectors from a dictionary alone, by latent semantic analysis of its concepts."""

import numpy as np

from pylex._support.cache import Arrays
from pylex._support.progress import progress
from pylex.features.arrays import Floats
from pylex.features.graph import Graph, Sparse, shares, strongest
from pylex.features.vectors import Bytes, as_bytes, unit
from pylex.lexicons import Lexicon

DIMENSIONS = 256
_TERMS_A_CONCEPT = 100
_PASSES = 4
# A word used this often in the dictionary counts half as much as a rare one.
_COMMON = 1e-3


def word_vectors(lexicon: Lexicon) -> Arrays:
    """Return the arrays of a vector and a weight for each term that two concepts use."""
    graph = Graph(lexicon)
    kept = graph.bags.sign().sum(0) > 1
    spread = shares(graph.bags[:, kept])
    # Two steps of a walk from each concept, as in personalised PageRank.
    for reach in (2, 1):
        spread = strongest(spread + reach * (graph.neighbours @ spread), _TERMS_A_CONCEPT)
    expected = spread.sum(0) ** 0.75
    surprise = (shares(spread).multiply(expected.sum() / 10 / expected)).log1p().tocsr()
    lengths = np.sqrt(surprise.power(2).sum(1)).clip(1e-9)
    vectors = unit(_factorise(surprise.multiply(1 / lengths[:, None]).tocsr()))

    uses = graph.bags[:, kept].sum(0)
    uses /= uses.sum()
    vectors = unit(vectors - uses @ vectors) * (_COMMON / (_COMMON + uses))[:, None]
    stored, scales = coarse(vectors)
    return {
        "words.keys": graph.terms[kept],
        "words.vectors": stored,
        "words.weights": scales,
        "words.centre": unit(unit(graph.bags[:, kept] @ vectors).mean(0, keepdims=True))[0],
    }


def coarse(vectors: Floats) -> tuple[Bytes, Floats]:
    """Return vectors rounded to steps of one standard deviation, and factors that restore them.

    That costs no measurable accuracy, and compresses to about two bits a number.
    """
    stored = as_bytes(unit(vectors), np.sqrt(DIMENSIONS))
    lengths = np.linalg.norm(stored.astype(np.float32), axis=1).clip(1)
    return stored, (np.linalg.norm(vectors, axis=1) / lengths).astype(np.float32)


def _factorise(matrix: Sparse) -> Floats:
    """Return the columns' leading singular vectors, found by subspace iteration."""
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], DIMENSIONS), np.float32)
    for _ in progress(range(_PASSES), "Learning word vectors"):
        basis = matrix.T @ (matrix @ basis)
        values, directions = np.linalg.eigh((basis.T @ basis).astype(float))
        basis = basis @ (directions / np.sqrt(values)).astype(np.float32)
    # Each value is now a singular value to the fourth power.
    return np.asarray(basis * (values ** (0.75 / 4)).astype(np.float32))
