"""The company that a sense keeps in a labelled corpus, on top of the dictionary's collocates."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from pylex._support.cache import Arrays
from pylex.features import expectations, learned, vectors
from pylex.features.arrays import Floats, Ints, column_best
from pylex.features.context import telling
from pylex.features.derived import find, gather
from pylex.features.findings import Finding, Points
from pylex.features.graph import Graph
from pylex.features.neighbourhood import Neighbourhood
from pylex.features.passage import Passage
from pylex.sources.usage import DictionaryCollocates

if TYPE_CHECKING:
    from pylex._support.model import Model
    from pylex.lexicons import Lexicon

BITS = 24
_BLOCK = 512
_LEVELS = [learned.SENSE, learned.PARENT, learned.CLASS]


class Collocates(DictionaryCollocates):
    """Neighbouring words, prepositions and verb frames, near and far."""

    name = "collocates"
    learns = (
        "pylex.training.collocations:learn_collocates",
        "pylex.training.collocations:learn_company",
        "pylex.training.expectations:learn_expectations",
    )

    def contexts(self, passage: Passage, spans: Ints) -> Mapping[str, Floats]:
        keys = passage.shared(Neighbourhood).keys.T[spans]
        owners = np.repeat(np.arange(len(spans)), keys.shape[1])
        return {"neighbours": vectors.hashed_bags(owners, keys.ravel(), len(spans))}

    def findings(self, passage: Passage) -> Iterator[Finding]:
        yield from super().findings(passage)
        if not learned.applies(passage):
            return
        weights = passage.model.arrays["collocates.weights"]
        near = passage.shared(Neighbourhood)
        found = (weights.take(block, mode="wrap") for block in slots(passage))  # It checks less.
        by_key = np.concatenate([np.add.reduce(block, dtype=np.int16) for block in found], 1)
        total = np.add.reduce(by_key, dtype=np.int16)
        yield Points("neighbours", total / learned.STEPS, absolute=True)
        there = (near.tokens >= 0).take(passage.span, 1)
        strongest, strength = column_best(by_key[: len(there)] * there)
        helped = (strength > 0).nonzero()[0]
        yield telling(passage, helped, near.tokens[strongest[helped], passage.span[helped]])
        if vectors.usable(passage):
            yield Points("expected", expectations.agreement(passage), absolute=True)
            yield Points("has company", gather(passage, _company, "length", passage.model))
            company = gather(passage, _company, "vectors", passage.model)
            yield from vectors.affinity(passage, company, "usual")


def slots(passage: Passage) -> Iterator[Ints]:
    """Yield the weights' slots, (levels, keys, candidates), in blocks that the processor caches."""
    levels = learned.slots(passage.shared(learned.levels).T[_LEVELS], BITS).astype(np.intp)
    keys = learned.slots(passage.shared(Neighbourhood).keys, BITS).astype(np.intp)
    for start in range(0, len(passage) or 1, _BLOCK):
        block = slice(start, start + _BLOCK)
        yield levels[:, None, block] ^ keys.take(passage.span[block], 1)


def _company(lexicon: Lexicon, model: Model) -> Arrays:
    """Return the usual context of each concept, which it shares with its neighbours."""
    graph = Graph(lexicon)
    rows, known = find(model.arrays["company.keys"], graph.keys)
    seen, weights = (
        model.arrays[f"company.{part}"][rows[known]] for part in ("vectors", "weights")
    )
    own = np.zeros((len(rows), seen.shape[1]), np.float16)
    own[known] = seen * weights[:, None]
    stored, lengths = vectors.spread(graph, own, 0.5)
    return {"index": graph.index, "vectors": stored, "length": lengths}
