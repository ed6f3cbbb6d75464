"""A lexicon as sparse matrices: its concepts, their words, and their cross-references."""

from __future__ import annotations

from array import array
from collections import defaultdict
from functools import cached_property, lru_cache, partial
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from pylex._support.cache import Arrays
from pylex._support.memory import collector_paused
from pylex._support.progress import progress
from pylex.features.derived import Hashes, derived, hashed, hashes
from pylex.lexicons.folding import split

if TYPE_CHECKING:
    from pylex.features.arrays import Ints
    from pylex.lexicons import Lexicon

Sparse = Any


def terms(lexicon: Lexicon, lemma: str) -> tuple[str, ...]:
    """Return what a lemma is matched by: its stems, and itself if it is a multiword."""
    stems = lexicon.stems(lemma)
    return stems if len(stems) == 1 and "_" not in lemma else (lemma, *stems)


class Graph:
    """The concepts of a lexicon, numbered in the order in which they first occur."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._table = table = derived(lexicon, _graph)
        self.index: Ints = table["index"]
        """Each sense's concept."""
        self.keys: Hashes = table["keys"]
        """Each concept's hash."""
        self.parents: Ints = table["parents"]
        """Each concept's first hypernym, or itself."""
        self.terms: Hashes = table["terms"]
        """The hashes of all the terms, sorted."""
        self.word_keys: Hashes = table["word_keys"]
        """(words, 2) The hash of each word as it is written, and of its stem."""

    @cached_property
    def bags(self) -> Sparse:
        """How often each concept's headwords, definition, examples and subjects use each term."""
        return self._matrix("bags", len(self.terms))

    @cached_property
    def words(self) -> Sparse:
        """Which words, as they are written, each concept's entry has."""
        return self._matrix("words", len(self.word_keys))

    @cached_property
    def neighbours(self) -> Sparse:
        """Averages over the concepts that a concept refers to, or that refer to it."""
        links = self._matrix("links", len(self.keys))
        return shares((links + links.T).sign())

    def _matrix(self, name: str, width: int) -> Sparse:
        from scipy.sparse import csr_array

        cells = self._table[name]
        return csr_array((np.ones(cells.shape[1], np.float32), cells), (len(self.keys), width))


def shares(matrix: Sparse) -> Sparse:
    """Return the matrix with each row that is not empty adding up to one."""
    return matrix.multiply(1 / np.maximum(matrix.sum(1), 1e-9)[:, None]).tocsr()


def strongest(matrix: Sparse, width: int) -> Sparse:
    """Return the matrix with only the `width` largest values of each row."""
    matrix = matrix.tocsr(copy=True)
    for row in np.flatnonzero(np.diff(matrix.indptr) > width):
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[values.argsort(kind="stable")[:-width]] = 0
    matrix.eliminate_zeros()
    return matrix


@collector_paused()
def _graph(lexicon: Lexicon) -> Arrays:
    numbers: dict[str, int] = {}
    term_numbers: defaultdict[str, int] = defaultdict(count().__next__)
    index, used, sizes, references = array("I"), array("I"), array("I"), []
    texts: list[str] = []
    headwords: list[list[str]] = []
    lemma_terms = lru_cache(1)(partial(terms, lexicon))  # A lemma's senses are adjacent.
    for sense in progress(lexicon, "Indexing definitions", total=len(lexicon)):
        stems = lemma_terms(sense.lemma)
        concept = numbers.setdefault(sense.concept, len(numbers))
        if concept == len(texts):
            stems += tuple([stem for stem in sense.stems if stem not in stems])
            if rest := " ".join(sense.examples + sense.domains):
                stems += lexicon.stems(rest)
            texts.append(f"{sense.definition} {rest}")
            headwords.append([])
        index.append(concept)
        headwords[concept].append(sense.lemma)
        used.extend(map(term_numbers.__getitem__, stems))
        sizes.append(len(stems))
        references += [(concept, kind == "hypernym", to) for kind, to in sense.relations]
    links = np.array(
        [(concept, numbers[to], up) for concept, up, to in references if to in numbers], np.int32
    ).reshape(-1, 3)
    parents = np.arange(len(numbers), dtype=np.int32)
    children, hypernyms, _ = links[links[:, 2] == 1].T
    children, first = np.unique(children, return_index=True)
    parents[children] = hypernyms[first]
    vocabulary, columns = np.unique(hashes(term_numbers), return_inverse=True)
    return {
        "index": np.array(index, np.int32),
        "keys": hashes(numbers),
        "parents": parents,
        "terms": vocabulary,
        "bags": np.array((np.repeat(index, sizes), columns[used]), np.int32),
        "links": links[:, :2].T,
        **_words(lexicon, texts, headwords),
    }


def _words(lexicon: Lexicon, texts: list[str], headwords: list[list[str]]) -> Arrays:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    columns, sizes = array("I"), []
    for text, lemmas in zip(texts, headwords, strict=True):
        words = set(split(" ".join((text, *lemmas))))
        # A lone headword would make the sense look like the word's other senses.
        words.discard("" if lemmas[1:] else lemmas[0])
        columns.extend(map(numbers.__getitem__, sorted(words)))
        sizes.append(len(words))
    keys = [(hashed(word), hashed(lexicon.stem(word) or word)) for word in numbers]
    return {
        "words": np.array((np.repeat(np.arange(len(sizes)), sizes), columns), np.int32),
        "word_keys": np.array(keys, np.uint32).reshape(-1, 2),
    }
