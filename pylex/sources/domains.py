"""Subject codes, and closeness in the dictionary's hierarchy."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from pylex._support.cache import Arrays
from pylex.features.arrays import Ints
from pylex.features.context import Context, groups
from pylex.features.derived import Hashes, gather, hashed
from pylex.features.findings import Cues, Finding, Pairs, Points
from pylex.features.graph import Graph
from pylex.features.passage import Belief, Passage
from pylex.features.syntax import tied
from pylex.sources import TrainedSource

if TYPE_CHECKING:
    from pylex.lexicons import Lexicon

_GENERATIONS = 4


class Domains(TrainedSource):
    """Prefers senses on the subject that the other words are on, and near them in kind."""

    name = "domains"

    def findings(self, passage: Passage) -> Iterator[Finding]:
        yield Points("specialist", passage.shared(_subjects) != 0)

    def late_findings(self, passage: Passage, belief: Belief) -> Iterator[Finding]:
        subjects = passage.shared(_subjects)
        marked = np.flatnonzero(subjects)
        context = passage.shared(Context)
        at, chances = context.at[marked], belief.chances[marked]
        for name, scope in (("passage", context.document), ("sentence", context.sentence)):
            group = groups(scope[at], subjects[marked])
            same_word = groups(group, context.lemmas[at])
            others = np.bincount(group, chances)[group] - np.bincount(same_word, chances)[same_word]
            yield Points(f"subject of {name}", np.bincount(marked, np.log1p(others), len(passage)))
        # The witness for a subject is the word of the sentence that is surest to be on it.
        order = np.lexsort((-chances, group))
        witness = passage.token[marked[order[group[order].searchsorted(group)]]]
        apart = witness != passage.token[marked]
        yield Cues(marked[apart], witness[apart])

        _, left, right = belief.shared(tied)
        same = (subjects[left] == subjects[right]) & (subjects[left] != 0)
        yield Pairs("same subject", left, right, same)
        lines = gather(passage, _kinds, "ancestors")
        meet = (lines[left, :, None] == lines[right, None, :]).reshape(-1, _GENERATIONS**2)
        nodes_between = np.add.outer(*[np.arange(_GENERATIONS)] * 2).ravel()
        yield Pairs("close in hierarchy", left, right, (meet / (1 + nodes_between)).max(1))


def _subjects(passage: Passage) -> Hashes:
    return gather(passage, _kinds, "subject")


def _kinds(lexicon: Lexicon) -> Arrays:
    """Return each concept's line of hypernyms, and its subject: its own, or the nearest above."""
    graph = Graph(lexicon)
    subject = np.zeros(len(graph.keys), np.uint32)
    subjects: dict[int, int] = {}
    for concept, sense in zip(graph.index, lexicon, strict=True):
        if sense.domains:
            subject[concept] = hashed(sense.domains[0].lower())
            subjects |= {
                hashed(to): subject[concept] for kind, to in sense.relations if kind == "domain"
            }
    # A subject is on itself: "music" counts for the senses marked as music.
    itself = np.array([subjects.get(key, 0) for key in graph.keys.tolist()], np.uint32)
    subject = np.where(subject, subject, itself)
    line: list[Ints] = [np.arange(len(subject))]
    for _ in range(_GENERATIONS - 1):
        line.append(graph.parents[line[-1]])
        subject = np.where(subject, subject, subject[graph.parents])
    return {"index": graph.index, "subject": subject, "ancestors": graph.keys[np.stack(line, 1)]}
