"""Weights learned from a labelled corpus, found by the hash of what they are about."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pylex._support.cache import Arrays
from pylex.features.derived import Hashes, derived, gather, mixed
from pylex.features.entries import entries
from pylex.features.graph import Graph

if TYPE_CHECKING:
    from pylex.features.arrays import Ints
    from pylex.features.passage import Passage
    from pylex.lexicons import Lexicon

STEPS = 24
"""A stored weight counts this many steps to one unit of log odds."""

# What was learned about a sense also counts, more and more vaguely, for those like it.
SENSE, CONCEPT, PARENT, CLASS = range(4)


def levels(passage: Passage) -> Hashes:
    """Return, for each candidate, the hashes of its sense, concept, hypernym and supersense."""
    return gather(passage, _levels, "levels")


def slots(keys: Hashes, bits: int) -> Ints:
    """Return where the keys' weights are stored in a table of 2 ** `bits` weights."""
    return np.asarray(keys >> 32 - bits)


def applies(passage: Passage) -> bool:
    """Say whether the model learned from a corpus labelled with this lexicon's senses."""
    return passage.model.knows(passage.lexicon)


def _levels(lexicon: Lexicon) -> Arrays:
    graph, table = Graph(lexicon), derived(lexicon, entries)
    lemmas, classes = table["lemma"], table["class"]
    concept, parent = graph.keys[graph.index], graph.keys[graph.parents[graph.index]]
    columns = mixed(concept, lemmas), mixed(concept), mixed(parent, PARENT), mixed(classes)
    return {"levels": np.stack(columns, 1)}
