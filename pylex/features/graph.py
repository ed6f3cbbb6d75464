"""A lexicon as sparse matrices: its concepts, their words, and their cross-references."""

from __future__ import annotations

from array import array
from collections import defaultdict
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from pylex._support.cache import Arrays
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
        from scipy.sparse import csr_array

        table = derived(lexicon, _graph)
        self.index: Ints = table["index"]
        """Each sense's concept."""
        self.keys: Hashes = table["keys"]
        """Each concept's hash."""
        self.parents: Ints = table["parents"]
        """Each concept's first hypernym, or itself."""
        self.terms: Hashes = table["terms"]
        """The hashes of all the terms, sorted."""
        size = len(self.keys)
        self.bags: Sparse = csr_array(
            (np.ones(table["bags"].shape[1], np.float32), table["bags"]), (size, len(self.terms))
        )
        """How often each concept's headwords, definition, examples and subjects use each term."""
        self.words: Sparse = csr_array(
            (np.ones(table["words"].shape[1], np.float32), table["words"]),
            (size, len(table["word_keys"])),
        )
        """Which words, as they are written, each concept's entry has."""
        self.word_keys: Hashes = table["word_keys"]
        """(words, 2) The hash of each of those words, and of its stem."""
        links = csr_array(
            (np.ones(table["links"].shape[1], np.float32), table["links"]), (size, size)
        )
        self.neighbours: Sparse = shares((links + links.T).sign())
        """Averages over the concepts that a concept refers to, or that refer to it."""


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


def _graph(lexicon: Lexicon) -> Arrays:
    numbers: dict[str, int] = {}
    index, bags, references = array("I"), array("I"), []
    texts: list[str] = []
    headwords: list[list[str]] = []
    for sense in progress(lexicon, "Indexing definitions", total=len(lexicon)):
        stems = terms(lexicon, sense.lemma)
        if sense.concept not in numbers:
            rest = " ".join((*sense.examples, *sense.domains))
            stems += (*(stem for stem in sense.stems if stem not in stems), *lexicon.stems(rest))
            texts.append(f"{sense.definition} {rest}")
            headwords.append([])
        concept = numbers.setdefault(sense.concept, len(numbers))
        index.append(concept)
        headwords[concept].append(sense.lemma)
        for stem in stems:
            bags.extend((concept, hashed(stem)))
        references += [(concept, kind == "hypernym", to) for kind, to in sense.relations]
    links = np.array(
        [(concept, numbers[to], up) for concept, up, to in references if to in numbers], np.int32
    ).reshape(-1, 3)
    parents = np.arange(len(numbers), dtype=np.int32)
    children, hypernyms, _ = links[links[:, 2] == 1].T
    children, first = np.unique(children, return_index=True)
    parents[children] = hypernyms[first]
    concepts, words_used = np.array(bags).reshape(-1, 2).T
    vocabulary, columns = np.unique(words_used, return_inverse=True)
    return {
        "index": np.array(index, np.int32),
        "keys": hashes(numbers),
        "parents": parents,
        "terms": vocabulary,
        "bags": np.array((concepts, columns), np.int32),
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
