"""How often the dictionary says that each sense is used, and other signs of a common sense."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pylex._support.cache import Arrays
from pylex.features.arrays import Floats, Ints
from pylex.features.derived import derived, gather
from pylex.features.entries import entries
from pylex.features.graph import Graph
from pylex.features.passage import GLOSSARY, Passage
from pylex.lexicons import Lexicon


class Counts(NamedTuple):
    """Each candidate's count, its synonyms' count, and its place in the order of senses."""

    own: Floats
    synonyms: Floats
    rank: Ints


def counts(passage: Passage) -> Counts:
    """Return the dictionary's counts. Get them by `passage.shared`, which training corrects."""
    own, synonyms = (gather(passage, count_table, column) for column in ("own", "synonyms"))
    # A glossary lists an acronym's long forms by the alphabet, not by how common they are.
    unordered = (passage.standing == GLOSSARY) & gather(passage, entries, "acronym")
    return Counts(own, synonyms, np.where(unordered, 0, passage.rank))


def log_share(passage: Passage, own: Floats, rank: Ints) -> Floats:
    """Return the log of each candidate's share of its reading, smoothed by the order of senses."""
    smoothed = own + 1 / np.sqrt(rank + 1)
    return np.log(smoothed / np.bincount(passage.reading, smoothed)[passage.reading])


def count_table(lexicon: Lexicon) -> Arrays:
    """Return each sense's counts, and the logs of how much its entry says and refers to."""
    graph, table = Graph(lexicon), derived(lexicon, entries)
    own, derivations = table["frequency"], table["derivations"]
    size = len(graph.keys)
    kinds = np.bincount(graph.parents[graph.parents != np.arange(size)], minlength=size)
    columns = {
        "own": own,
        "synonyms": np.bincount(graph.index, own)[graph.index] - own,
        "references": np.log1p(np.diff(graph.neighbours.indptr))[graph.index],
        "derivations": np.log1p(derivations),
        "kinds": np.log1p(kinds)[graph.index],
        "words": np.log1p(graph.bags.sum(1))[graph.index],
    }
    return {name: column.astype(np.float32) for name, column in columns.items()}
