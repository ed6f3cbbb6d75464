"""Word vectors that know both today's English and WordNet's relations.

One half is distilled from the definitions' encoder: vectors whose sums come close to the encoder's
vector of each definition. The other is a latent semantic analysis of the dictionary's graph.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from pylex._support.cache import Arrays
from pylex._support.progress import progress
from pylex.features.arrays import Floats
from pylex.features.derived import Hashes, find, hashes
from pylex.features.encoder.concepts import concept_text, embed
from pylex.features.encoder.transformer import Transformer
from pylex.features.graph import Graph, Sparse, shares, strongest
from pylex.features.vectors import coarse, unit
from pylex.lexicons import Lexicon, Sense
from pylex.lexicons.folding import split
from pylex.text import lists

DIMENSIONS = 320
_GRAPH_DIMENSIONS, _TERMS_A_CONCEPT, _PASSES = 256, 100, 4
# A word used this often in the dictionary counts half as much as a rare one.
_COMMON = 1e-3
_RIDGE, _RIDGE_STEPS = 1.5, 8
_GRAPH_SHARE = 0.8


def learn_word_vectors(lexicon: Lexicon, encoder: Transformer) -> Arrays:
    """Return the arrays of a vector for each word that two concepts or the encoder know."""
    synonyms: dict[str, list[Sense]] = defaultdict(list)
    for sense in lexicon:
        synonyms[sense.concept].append(sense)
    texts = list(map(concept_text, synonyms.values()))
    uses = Counter(
        word
        for text, (first, *_) in zip(texts, synonyms.values(), strict=True)
        for word in set(split(" ".join((text, *first.examples))))
    )
    whole = {w for w in encoder.tokenizer.get_vocab() if w.isalpha() and w.isascii() and w[1:]}
    words = sorted(({word for word in uses if uses[word] > 1} | whole) - lists.FUNCTION)
    counts = np.array([uses[word] for word in words], np.float32)

    distilled = _distilled(encoder, words, texts)
    distilled -= counts @ distilled / counts.sum()
    terms, related = _from_graph(lexicon)
    rows, known = find(terms, hashes(lexicon.stem(word) or word for word in words))
    scale = _GRAPH_SHARE * np.median(np.linalg.norm(distilled, axis=1))
    both = np.hstack((distilled, related[rows] * known[:, None] * scale))
    _, axes = np.linalg.eigh(both.T @ (both * np.sqrt(counts + 1)[:, None]))
    vectors = both @ axes[:, -DIMENSIONS:]
    vectors /= np.median(np.linalg.norm(vectors, axis=1))

    keys, order = np.unique(hashes(words), return_index=True)
    stored, scales = coarse(vectors[order], levels=1.5)
    centre = unit(unit(_bags(words, texts) @ vectors).mean(0, keepdims=True))[0]
    arrays = {"keys": keys, "vectors": stored, "weights": scales, "centre": centre}
    return {f"words.{name}": array for name, array in arrays.items()}


def _bags(words: Sequence[str], texts: Sequence[str]) -> Sparse:
    """Return the matrix (texts, words) that sums a text's words, with rows of length one."""
    numbers = {word: number for number, word in enumerate(words)}
    bags = [sorted({numbers[word] for word in split(text) if word in numbers}) for text in texts]
    sizes = np.array(list(map(len, bags)))
    values = np.repeat(sizes.clip(1) ** -0.5, sizes).astype(np.float32)
    columns = [number for bag in bags for number in bag]
    return csr_array((values, columns, np.append(0, sizes.cumsum())), (len(texts), len(words)))


def _distilled(encoder: Transformer, words: Sequence[str], texts: Sequence[str]) -> Floats:
    """Solve a ridge regression, drawn to each word's own encoding, by conjugate gradients."""
    targets, alone = embed(encoder, texts), embed(encoder, words)
    vectors = 0.8 * unit(alone - alone.mean(0))
    bags = _bags(words, texts)
    transposed, diagonal = bags.T.tocsr(), (bags.power(2).sum(0) + _RIDGE)[:, None]
    residual = transposed @ (targets - targets.mean(0) - bags @ vectors)
    direction = residual / diagonal
    size = (residual * direction).sum(0) + 1e-20
    for _ in progress(range(_RIDGE_STEPS), "Distilling word vectors"):
        change = transposed @ (bags @ direction) + _RIDGE * direction
        step = size / ((direction * change).sum(0) + 1e-20)
        vectors += step * direction
        residual -= step * change
        size, before = (residual**2 / diagonal).sum(0) + 1e-20, size
        direction = residual / diagonal + size / before * direction
    return vectors


def _from_graph(lexicon: Lexicon) -> tuple[Hashes, Floats]:
    """Return the terms that two concepts use, and their vectors."""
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
    weights = _COMMON / (_COMMON + uses)
    return graph.terms[kept], unit(vectors - uses @ vectors) * weights[:, None]


def _factorise(matrix: Sparse) -> Floats:
    """Return the columns' leading singular vectors, found by subspace iteration."""
    random = np.random.default_rng(0)
    basis = random.standard_normal((matrix.shape[1], _GRAPH_DIMENSIONS), np.float32)
    for _ in progress(range(_PASSES), "Factorising the graph"):
        basis = matrix.T @ (matrix @ basis)
        values, directions = np.linalg.eigh((basis.T @ basis).astype(float))
        basis = basis @ (directions / np.sqrt(values)).astype(np.float32)
    # Each value is now a singular value to the fourth power.
    return np.asarray(basis * (values ** (0.75 / 4)).astype(np.float32))
