"""What a sense's definition has in common with the context, and with other senses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from pylex.cache import Arrays
from pylex.passage import Floats, Ints, Passage
from pylex.sources import Cues, Finding, Pairs, Points, Source, vectors
from pylex.sources.context import Context
from pylex.sources.graph import Graph, shares, strongest
from pylex.sources.syntax import tied
from pylex.sources.tables import gather

if TYPE_CHECKING:
    from pylex.lexicons import Lexicon

# A signature is a concept's most telling terms. Each is 24 bits of hash and 8 of weight.
_WIDTH = 32
_STEPS = 32
_SLOTS = (1 << 18) - 1
# A small dictionary is no guide to how rare a word is, so it counts as one of this many terms.
_LEAST_TERMS = 100_000


class Definitions(Source):
    """Weighted overlap, extended through examples, cross-references and related words."""

    name = "definitions"

    def findings(self, passage: Passage) -> Iterator[Finding]:
        yield from _overlap(passage)
        if vectors.usable(passage):
            senses = passage.shared(vectors.sense_vectors)
            yield from vectors.affinity(passage, senses, "related")
            yield Points("typical", gather(passage, vectors.meanings, "typical", passage.model))

    def late_findings(self, passage: Passage) -> Iterator[Finding]:
        if vectors.usable(passage):
            _, left, right = passage.shared(tied)
            senses = passage.shared(vectors.sense_vectors)
            products = np.einsum("ij,ij->i", senses[left], senses[right], dtype=np.float32)
            yield Pairs("related senses", left, right, products / vectors.LENGTH**2)


def _shared_terms(passage: Passage) -> tuple[Ints, Floats, Ints, Ints]:
    """Return where candidates' signatures meet the passage's other words.

    For each term that they share: the candidate, the term's weight, the nearest content word
    that has it, and how many do.
    """
    context = passage.shared(Context)
    size = len(context.places)
    keys, term, counts = np.unique(context.terms >> 8, return_inverse=True, return_counts=True)
    slots = np.zeros(_SLOTS + 1, np.min_scalar_type(len(keys)))
    slots[keys & _SLOTS] = np.arange(1, len(keys) + 1)
    signatures = gather(passage, _signatures, "terms").ravel()
    found = slots.take(signatures >> 8 & _SLOTS)
    hits = np.flatnonzero(found)
    entries, which, candidates = signatures[hits], found[hits].astype(int) - 1, hits // _WIDTH
    # The nearest occurrence is on one side or the other of where the candidate would sort.
    occurrences = np.concatenate(([-3 * size], np.sort(term * 3 * size + context.owners), [2**62]))
    at = context.at[candidates]
    here = which * 3 * size + at
    after = occurrences.searchsorted(here)
    ahead, behind = occurrences[after] - here, here - occurrences[after - 1]
    nearest = at + np.where(ahead < behind, ahead, -behind)
    real = (keys[which] == entries >> 8) & (context.lemmas[nearest] != context.lemmas[at])
    return candidates[real], (entries[real] & 255) / _STEPS, nearest[real], counts[which[real]]


def _overlap(passage: Passage) -> Iterator[Finding]:
    context = passage.shared(Context)
    candidates, weights, nearest, counts = _shared_terms(passage)
    at = context.at[candidates]
    distance, beside = np.abs(nearest - at), context.sentence[nearest] == context.sentence[at]
    for feature, worth in (
        ("shared nearby", beside / distance),
        ("shared in sentence", beside),
        ("shared in window", np.exp(distance / -30)),
        ("shared in passage", np.log1p(counts)),
    ):
        yield Points(feature, np.log1p(np.bincount(candidates, weights * worth, len(passage)) / 4))
    yield Cues(candidates[beside], context.places[nearest[beside]])


def _signatures(lexicon: Lexicon) -> Arrays:
    """Weigh each term by how much likelier it is near a concept than in the whole dictionary."""
    graph = Graph(lexicon)
    own = shares(graph.bags)
    uses = graph.bags.sum(0)
    rarity = (uses.sum() + _LEAST_TERMS) / (uses + 10)
    odds = shares(own + graph.neighbours @ own).multiply(rarity.astype(np.float32)).tocsr()
    weights = (odds / 20).log1p()
    # Of two equally telling terms, the commoner will be of use more often.
    kept = weights.multiply(strongest(weights.multiply(rarity**-0.25), _WIDTH).sign()).tocsr()
    kept.eliminate_zeros()
    table = np.zeros((kept.shape[0], _WIDTH), np.uint32)
    steps = np.minimum(kept.data * _STEPS, 255).astype(np.uint32)
    table[np.arange(_WIDTH) < np.diff(kept.indptr)[:, None]] = (
        graph.terms[kept.indices] >> 8 << 8 | steps
    )
    return {"index": graph.index, "terms": table}
