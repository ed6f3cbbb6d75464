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
_SLOTS = (1 << 18) - 1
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
                "ij,ij->i", senses.take(left, 0), senses.take(right, 0), dtype=np.float32
            )
            yield Pairs("related senses", left, right, products / vectors.LENGTH**2)


def _shared_terms(passage: Passage) -> tuple[Ints, Floats, Ints]:
    """Return where candidates' signatures meet the passage's other words.

    For each term that they share: the candidate, the term's weight, and the nearest content word
    that has it.
    """
    context = passage.shared(Context)
    terms, documents = context.terms >> 8, context.document[context.owners]
    signatures = gather(passage, _signatures, "terms")
    # A table of bits rejects most of the signatures' terms at once.
    present = np.zeros(_SLOTS + 1, bool)
    present[(terms ^ documents * _SALT) & _SLOTS] = True
    slots = signatures >> 8
    slots ^= (context.document[context.at, None] * _SALT).astype(np.uint32)
    slots &= _SLOTS
    hits = np.flatnonzero(present.take(slots, mode="wrap"))
    entries, candidates = signatures.take(hits), hits // _WIDTH
    # Occurrences lie on one line, by term, document and place, and those of another term or
    # document are further off than any place is. The nearest is next to where a word would go.
    size = len(context.places)
    places = np.arange(size) + context.document * 2 * size
    line = terms.astype(int) << _PLACE_BITS | places[context.owners]
    order = line.argsort()
    line = np.concatenate(([-size], line[order], [np.iinfo(int).max]))
    wanted = (entries >> 8).astype(int) << _PLACE_BITS | places[context.at][candidates]
    after = search(line, wanted)
    behind, ahead = wanted - line[after - 1], line[after] - wanted
    nearest = after - 1 - (ahead >= behind)
    owners = context.owners[order]
    others = (
        context.lemmas[owners].take(nearest, mode="clip") != context.lemmas[context.at][candidates]
    )
    real = np.flatnonzero(others & (np.minimum(behind, ahead) < size))
    weights = (entries[real] & 255) / _STEPS
    return candidates[real], weights, owners[nearest[real]]


def _overlap(passage: Passage) -> Iterator[Finding]:
    context = passage.shared(Context)
    candidates, weights, nearest = _shared_terms(passage)
    at = context.at[candidates]
    distance = np.abs(nearest - at)
    beside = np.flatnonzero(context.sentence[nearest] == context.sentence[at])
    fading = np.exp(np.arange(len(context.places)) / -30)
    for feature, some, worth in (
        ("shared nearby", beside, 1 / distance[beside]),
        ("shared in sentence", beside, 1),
        ("shared in window", slice(None), fading[distance]),
    ):
        values = np.log1p(np.bincount(candidates[some], weights[some] * worth, len(passage)) / 4)
        absolute, wide = feature == "shared in sentence", feature == "shared in window"
        yield Points(feature, values, absolute=absolute, wide=wide)
    yield Cues(candidates[beside], context.places[nearest[beside]])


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
