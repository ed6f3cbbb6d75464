"""The company that a sense keeps: in the dictionary's examples and frames, and in a corpus."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from pylex.cache import Arrays
from pylex.passage import Ints, Passage
from pylex.sources import Cues, Finding, Points, Source, learned, usage, vectors
from pylex.sources.context import shifted, spellings
from pylex.sources.graph import Graph
from pylex.sources.syntax import arcs, letters
from pylex.sources.tables import Hashes, find, gather, hashes, mixed

if TYPE_CHECKING:
    from pylex.lexicons import Lexicon
    from pylex.model import Model


class Collocates(Source):
    """Neighbouring words, prepositions and verb frames."""

    name = "collocates"

    def findings(self, passage: Passage) -> Iterator[Finding]:
        yield from usage.findings(passage)
        if learned.trained(passage, "collocates.weights"):
            keys, tokens = passage.shared(neighbourhood)
            weights = passage.model.arrays["collocates.weights"].take(slots(passage, keys))
            by_neighbour = sum(weights[1:], weights[0].astype(np.float32))
            yield Points("neighbours", by_neighbour @ np.full(keys.shape[1], 1 / learned.STEPS))
            strongest = (by_neighbour[:, : tokens.shape[1]] * (tokens >= 0)[passage.word]).argmax(1)
            cues = tokens[passage.word, strongest]
            telling = (cues >= 0) & (by_neighbour[np.arange(len(passage)), strongest] > 0)
            yield Cues(np.flatnonzero(telling), cues[telling])
        if learned.trained(passage, "company.keys") and vectors.usable(passage):
            company = gather(passage, _company, "vectors", passage.model)
            *values, cues = vectors.affinity(passage, company)
            for feature, value in zip(vectors.Affinity._fields, values, strict=False):
                yield Points(f"usual in {feature}", value)
            yield Points("has company", gather(passage, _company, "length", passage.model))
            yield Cues(np.flatnonzero(cues >= 0), cues[cues >= 0])


def neighbourhood(passage: Passage) -> tuple[Hashes, Ints]:
    """Return hashes that describe each word's place, and the tokens that the first ones name."""
    words, places = passage.shared(spellings), passage.places
    numbers = np.arange(len(words))
    shapes = np.frombuffer(passage.shared(letters).encode(), np.uint8)
    kind, head, dependent = passage.shared(arcs)
    # A word's governor, and what it governs on its right and on its left.
    partners, relations = np.full((3, len(words)), -1), np.full((3, len(words)), -1)
    for side, (near, far) in zip(
        (0, np.where(dependent > head, 1, 2)[::-1]),
        ((dependent, head), (head, dependent)),
        strict=True,
    ):
        partners[side, near[::-1]], relations[side, near[::-1]] = far[::-1], kind[::-1]
    tokens = np.stack(
        [*(shifted(passage, numbers, n, -1) for n in (-1, 1, -2, 2)), *partners[:, places]]
    )
    before, after, before2, after2, *related = np.where(tokens >= 0, words[tokens], 0)
    shape = [shifted(passage, shapes, n) for n in (-1, 1, -2, 2)]
    form = hashes(passage.tokens[place].text for place in places.tolist())
    ending = hashes(_ending(passage.tokens[place].text) for place in places.tolist())
    features = [
        before, after, before2, after2,
        *(mixed(word, how) for word, how in zip(related, relations[:, places], strict=True)),
        mixed(before2, before), mixed(after, after2), mixed(before, after),
        shape[0], shape[1], mixed(shape[1], shape[3]), mixed(shape[0], shape[2]),
        mixed(ending, shape[0]), mixed(*relations[:, places]), form,
    ]  # fmt: skip
    return mixed(np.stack(features, 1), np.arange(len(features))), tokens.T


def slots(passage: Passage, keys: Hashes) -> Ints:
    """Return the slots of the weights for each level, candidate and key of the candidate's word."""
    levels = passage.shared(learned.levels).T[[learned.SENSE, learned.PARENT, learned.CLASS]]
    return learned.slots(levels)[:, :, None] ^ learned.slots(keys)[passage.word]


def _ending(text: str) -> str:
    return f"{text[:1].isupper()}{text.endswith('s')}{text.endswith('ed')}{text.endswith('ing')}"


def _company(lexicon: Lexicon, model: Model) -> Arrays:
    """Return the usual context of each concept, which it shares with its neighbours."""
    graph = Graph(lexicon)
    rows, known = find(model.arrays["company.keys"], graph.keys)
    weights = model.arrays["company.weights"][rows] * known
    company = model.arrays["company.vectors"][rows] * weights[:, None]
    near = graph.neighbours @ company
    company += near
    company += graph.neighbours @ near / 2
    length = np.sqrt(np.einsum("ij,ij->i", company, company))
    return {
        "index": graph.index,
        "vectors": vectors.as_bytes(vectors.unit(company)),
        "length": length,
    }
