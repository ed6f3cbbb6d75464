"""What a sense's definition has in common with the context, and with other senses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from pylex._support.cache import Arrays
from pylex.features import vectors
from pylex.features.arrays import Floats, Ints, ranges
from pylex.features.context import Context
from pylex.features.derived import blocks, gather, search
from pylex.features.findings import Cues, Finding, Pairs, Points
from pylex.features.graph import Graph, shares, strongest
from pylex.features.passage import Belief, Passage
from pylex.features.syntax import tied
from pylex.sources import TrainedSource

if TYPE_CHECKING:
    from pylex.lexicons import Lexicon

# A signature is a concept's most telling terms. Each is 24 bits of hash and 8 of weight.
_WIDTH = 32
_STEPS = 32
_REACH = 64
"""How many content words away a shared term still counts."""
_FADING = np.exp(np.arange(_REACH + 1) / -30)
_STRETCHES = np.array([[-1], [0], [1]])
_SALT, _PLACE_BITS = 40503, 38
# A small dictionary is no guide to how rare a word is, so it counts as one of this many terms.
_LEAST_TERMS = 100_000


class Definitions(TrainedSource):
    """Weighted overlap, extended through examples, cross-references and related words."""

    name = "definitions"

    def findings(self, passage: Passage) -> Iterator[Finding]:
        yield from _overlap(passage)
        if vectors.usable(passage):
            senses = passage.shared(vectors.sense_vectors)
            yield from vectors.affinity(passage, senses, "related")
            yield Points("typical", gather(passage, vectors.meanings, "typical", passage.model))

    def contexts(self, passage: Passage, spans: Ints) -> Mapping[str, Floats]:
        context = passage.shared(Context)
        at = context.places.searchsorted(passage.places[spans])
        sentence = context.sentence[context.owners]
        first, end = sentence.searchsorted((context.sentence[at], context.sentence[at] + 1))
        owner, term = ranges(first, end - first)
        other = context.lemmas[context.owners[term]] != context.lemmas[at][owner]
        bags = vectors.hashed_bags(owner[other], context.terms[term[other]], len(spans))
        topics = vectors.surroundings(passage, spans) if vectors.usable(passage) else {}
        return {"words": bags, **topics}

    def late_findings(self, passage: Passage, belief: Belief) -> Iterator[Finding]:
        if vectors.usable(passage):
            _, left, right = belief.shared(tied)
            senses = passage.shared(vectors.sense_vectors)
            products = np.einsum(
                "ij,ij->i", senses.take(left, 0), senses.take(right, 0), dtype=np.int32
            )
            yield Pairs(
                "related senses", left, right, products.astype(np.float32) / vectors.LENGTH**2
            )


def _shared_terms(passage: Passage) -> tuple[Ints, Floats, Ints]:
    """Return where candidates' signatures meet the other words within reach.

    For each term that they share: the candidate, the term's weight, and the nearest content word
    that has it.
    """
    context = passage.shared(Context)
    terms, signatures = context.terms >> 8, gather(passage, _signatures, "terms")
    # Words lie on one line, on which those of two documents are out of each other's reach.
    places = np.arange(len(context.places)) + (2 * context.document + 2) * _REACH
    salts = places // _REACH * _SALT
    # A table of the terms in and beside each stretch rejects most signatures' terms at once.
    last = (128 << len(terms).bit_length()) - 1
    present = np.zeros(last + 1, bool)
    present[(terms ^ salts[context.owners] + _STRETCHES * _SALT) & last] = True
    slots = signatures >> 8
    slots ^= salts.astype(np.uint32)[context.at, None]
    slots &= last
    hits = present.take(slots, mode="wrap").ravel().nonzero()[0]
    entries, candidates = signatures.take(hits), hits // _WIDTH
    at = context.at[candidates]
    # Sorted by term and place, the nearest occurrence is next to where the word's would go.
    line = terms.astype(int) << _PLACE_BITS | places[context.owners]
    order = line.argsort()
    line = np.concatenate(([-2 * _REACH], line[order], [1 << 62]))
    wanted = (entries >> 8).astype(int) << _PLACE_BITS | places[at]
    after = search(line[1:-1], wanted, 24 + _PLACE_BITS) + 1
    behind, ahead = wanted - line[after - 1], line[after] - wanted
    near = (np.minimum(behind, ahead) <= _REACH).nonzero()[0]
    nearest = context.owners[order][(after - 1 - (ahead >= behind))[near]]
    others = context.lemmas[nearest] != context.lemmas[at[near]]
    real = near[others]
    return candidates[real], (entries[real] & 255) / _STEPS, nearest[others]


def _overlap(passage: Passage) -> Iterator[Finding]:
    context = passage.shared(Context)
    candidates, weights, nearest = _shared_terms(passage)
    at = context.at[candidates]
    distance = np.abs(nearest - at)
    beside = (context.sentence[nearest] == context.sentence[at]).nonzero()[0]
    close, worth = candidates[beside], weights[beside]

    def total(candidates: Ints, weights: Floats) -> Floats:
        return np.log1p(np.bincount(candidates, weights, len(passage)) / 4)

    yield Points("shared nearby", total(close, worth / distance[beside]))
    yield Points("shared in sentence", total(close, worth), absolute=True)
    yield Points("shared in window", total(candidates, weights * _FADING[distance]), wide=True)
    yield Cues(close, context.places[nearest[beside]])


def _signatures(lexicon: Lexicon) -> Arrays:
    """Weigh each term by how much likelier it is near a concept than in the whole dictionary."""
    graph = Graph(lexicon)
    own = shares(graph.bags)
    uses = graph.bags.sum(0)
    rarity = ((uses.sum() + _LEAST_TERMS) / (uses + 10)).astype(np.float32)
    table = np.zeros((len(graph.keys), _WIDTH), np.uint32)
    for rows in blocks(len(table), "Weighing definitions"):
        odds = shares(own[rows] + graph.neighbours[rows] @ own).multiply(rarity).tocsr()
        weights = (odds / 20).log1p()
        # Of two equally telling terms, the commoner will be of use more often.
        kept = weights.multiply(strongest(weights.multiply(rarity**-0.25), _WIDTH).sign()).tocsr()
        kept.eliminate_zeros()
        steps = np.minimum(kept.data * _STEPS, 255).astype(np.uint32)
        filled = np.arange(_WIDTH) < np.diff(kept.indptr)[:, None]
        table[rows][filled] = graph.terms[kept.indices] >> 8 << 8 | steps
    return {"index": graph.index, "terms": table}
