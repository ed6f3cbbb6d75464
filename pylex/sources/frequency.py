"""How common a sense is: the dictionary's counts if it has them, and its order of senses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from pylex._support.cache import Arrays
from pylex.features.arrays import Floats, Ints
from pylex.features.derived import gather
from pylex.features.findings import Finding, Points
from pylex.features.graph import Graph
from pylex.features.passage import Passage
from pylex.sources import Source

if TYPE_CHECKING:
    from pylex.lexicons import Lexicon

# A dictionary says more, and cross-refers more, where a sense is common.
_PROMINENCE = ("references", "derivations", "kinds", "words")
_GLOSSARY_SIZE = 5000


class Frequency(Source):
    """Prefers the senses that were counted more often, or that the dictionary lists first."""

    name = "frequency"
    batches = True

    def findings(self, passage: Passage) -> Iterator[Finding]:
        own, synonyms, rank = self.counts(passage)
        reading = passage.reading
        total = np.bincount(reading, own)[reading]
        share = log_share(passage, own, rank)
        yield Points("share", share)
        yield Points("share of few", share / (1 + total / 8))
        # A glossary's author lists senses as they come to mind, not by how common they are.
        trust = 1 if len(passage.lexicon) > _GLOSSARY_SIZE else 0.5
        yield Points("order", -np.log1p(rank) * trust)
        yield Points("first", (rank == 0) * trust)
        yield Points("never counted", (own == 0) * np.log1p(total))
        yield Points("synonyms", np.log1p(synonyms) / np.sqrt(1 + own))
        yield Points("lemma", np.log1p(total))
        for feature in _PROMINENCE:
            yield Points(feature, gather(passage, _counts, feature) * trust)

    def counts(self, passage: Passage) -> tuple[Floats, Floats, Ints]:
        """Return each candidate's count, its synonyms' count, and its place in the order."""
        return gather(passage, _counts, "own"), gather(passage, _counts, "synonyms"), passage.rank


def log_share(passage: Passage, counts: Floats, rank: Ints) -> Floats:
    """Return the log of each candidate's share of its reading, smoothed by the order of senses."""
    smoothed = counts + 1 / np.sqrt(rank + 1)
    return np.log(smoothed / np.bincount(passage.reading, smoothed)[passage.reading])


def _counts(lexicon: Lexicon) -> Arrays:
    graph = Graph(lexicon)
    rows = [
        (s.frequency or 0, sum(kind == "derivation" for kind, _ in s.relations)) for s in lexicon
    ]
    own, derivations = np.array(rows).T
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
