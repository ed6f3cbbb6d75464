"""The company that a sense keeps in a labelled corpus, on top of the dictionary's collocates."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from pylex._support.cache import Arrays
from pylex.features import expectations, learned, vectors
from pylex.features.arrays import Floats, Ints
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
        keys = passage.shared(Neighbourhood).keys[spans]
        owners = np.repeat(np.arange(len(spans)), keys.shape[1])
        return {"neighbours": vectors.hashed_bags(owners, keys.ravel(), len(spans))}

    def findings(self, passage: Passage) -> Iterator[Finding]:
        yield from super().findings(passage)
        if not learned.applies(passage):
            return
        weights = passage.model.arrays["collocates.weights"]
        by_key = np.zeros((len(passage), passage.shared(Neighbourhood).keys.shape[1]), np.int16)
        for level in slots(passage):
            by_key += weights.take(level, mode="wrap")  # It spares a check of the bounds.
        yield Points("neighbours", np.einsum("ij->i", by_key) / learned.STEPS, absolute=True)
        tokens = passage.shared(Neighbourhood).tokens.take(passage.span, 0)
        by_token = by_key[:, : tokens.shape[1]] * (tokens >= 0)
        strongest = by_token.argmax(1)
        helped = np.flatnonzero(by_token[np.arange(len(passage)), strongest] > 0)
        yield telling(passage, helped, tokens[helped, strongest[helped]])
        if vectors.usable(passage):
            yield Points("expected", expectations.agreement(passage), absolute=True)
            yield Points("has company", gather(passage, _company, "length", passage.model))
            company = gather(passage, _company, "vectors", passage.model)
            yield from vectors.affinity(passage, company, "usual")


def slots(passage: Passage) -> Ints:
    """Return the slots of the weights for each level, candidate and key of its neighbourhood."""
    levels = learned.slots(passage.shared(learned.levels).T[_LEVELS], BITS)
    keys = learned.slots(passage.shared(Neighbourhood).keys, BITS).take(passage.span, 0)
    return levels[:, :, None] ^ keys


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
