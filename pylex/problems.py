"""Turns weighed evidence into the solver's problems, one for each sentence."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from pylex.bridge import Problem, Solution
from pylex.evidence import Evidence
from pylex.passage import Bools, Floats, Ints, Passage


class Problems:
    """What the solver is asked about a passage, and the way back from its answers.

    Sentences that a constraint ties together share a problem.
    """

    def __init__(self, evidence: Evidence, *, chains: int = 1) -> None:
        self._evidence = evidence
        passage = evidence.passage
        points = evidence.total().astype(float)
        left, right, values = _merged(evidence)
        kept, asked = evidence.allowed, np.ones(len(passage.places), bool)
        if chains == 1 and not evidence.overlaps and len(passage) and np.isfinite(values).all():
            kept = _rescuable(passage, np.where(kept, points, -np.inf), left, right, values)
            asked = np.add.reduceat(kept, passage.first[:-1], dtype=int) > 1
        live = kept[left] & kept[right]
        left, right, values = left[live], right[live], values[live]
        # A word with one sense left is not sent, so its pairs become its neighbours' own points.
        sent = asked[passage.word]
        for near, far in ((left, right), (right, left)):
            points += np.bincount(near, values * ~sent[far], len(points))
        live = sent[left] & sent[right]

        self._settled = np.flatnonzero(kept & ~sent)
        self._asked = np.flatnonzero(asked)
        self.sent: Ints = np.flatnonzero(kept & sent)
        """The candidates that the solver sees, in its order."""
        self._first = self.sent.searchsorted(np.append(passage.first[self._asked], len(passage)))
        self._bounds = self._asked.searchsorted(passage.bounds).tolist()
        self.groups = _groups(passage, left, right)
        """The sentences of each problem."""
        self.problems = self._problems(points, left[live], right[live], values[live])

    def chosen(self, solutions: list[Solution]) -> Ints:
        """Return each word's candidate, given a solution for every problem."""
        passage = self._evidence.passage
        chain = np.array([sense for solution in solutions for sense in solution.chain], int)
        chosen = np.empty(len(passage.places), int)
        chosen[passage.word[self._settled]] = self._settled
        chosen[self._asked] = self.sent[self._first[:-1] + chain]
        return chosen

    def _problems(self, points: Floats, left: Ints, right: Ints, values: Floats) -> list[Problem]:
        first, bounds = self._first.tolist(), self._bounds
        flat = points[self.sent].astype(int).tolist()
        by_word = [flat[start:stop] for start, stop in pairwise(first)]
        starts = [bounds[group.start] for group in self.groups]
        pairs: list[list[tuple[int, int, list[list[int | None]]]]] = [[] for _ in starts]
        tables: dict[tuple[int, int], list[list[int | None]]] = {}
        places = self.sent.searchsorted((left, right))
        words = self._first.searchsorted(places, "right") - 1
        group = np.searchsorted(starts, words[0], "right") - 1
        senses = places - self._first[words]
        cells = zip(group.tolist(), *words.tolist(), *senses.tolist(), values.tolist(), strict=True)
        for at, i, j, row, column, value in cells:
            if (table := tables.get((i, j))) is None:
                table = tables[i, j] = [[0] * len(by_word[j]) for _ in by_word[i]]
                pairs[at].append((i - starts[at], j - starts[at], table))
            table[row][column] = None if value == -np.inf else int(value)
        return [
            self._with_overlaps(Problem(by_word[start : bounds[group.stop]], linked), group)
            for start, group, linked in zip(starts, self.groups, pairs, strict=True)
        ]

    def _with_overlaps(self, problem: Problem, group: range) -> Problem:
        if not self._evidence.overlaps:
            return problem
        senses, bounds = self._evidence.passage.senses, self._bounds
        overlaps, repeats = [], []
        for _, (weights, domains) in self._evidence.overlaps:
            for sentence in group:
                edges = self._first[bounds[sentence] : bounds[sentence + 1] + 1]
                words = [self.sent[start:stop].tolist() for start, stop in pairwise(edges)]
                stems = [
                    [
                        [*senses[c].stems, *(f"<{d}>" for d in senses[c].domains if domains)]
                        for c in word
                    ]
                    for word in words
                ]
                offset = bounds[sentence] - bounds[group.start]
                if weights is None:
                    overlaps.append((1, offset, stems))
                else:
                    repeats.append((offset, [[weights[c] for c in word] for word in words], stems))
        return problem._replace(overlaps=overlaps, repeats=repeats)


def _merged(evidence: Evidence) -> tuple[Ints, Ints, Floats]:
    """Return the pairs of allowed candidates that have points, summed over the sources."""
    if not evidence.cells:
        return np.empty(0, int), np.empty(0, int), np.empty(0)
    _, *columns = zip(*evidence.cells, strict=True)
    left, right, values = map(np.concatenate, columns)
    live = evidence.allowed[left] & evidence.allowed[right]
    size = len(evidence.passage)
    keys, cell = np.unique((left * size + right)[live], return_inverse=True)
    return keys // size, keys % size, np.bincount(cell, values[live])


def _rescuable(passage: Passage, points: Floats, left: Ints, right: Ints, values: Floats) -> Bools:
    """Return the candidates that could win if every pair went their way and against a rival."""
    size = len(passage.places)
    keys = np.concatenate((left * size + passage.word[right], right * size + passage.word[left]))
    links, link = np.unique(keys, return_inverse=True)
    most, least = np.zeros((2, len(links)))
    np.maximum.at(most, link, np.tile(values, 2))
    np.minimum.at(least, link, np.tile(values, 2))
    ceiling = points + np.bincount(links // size, most, len(points))
    floor = points + np.bincount(links // size, least, len(points))
    bar = passage.best(floor)
    # A tie goes to the earlier sense, so one that can at best tie must come before the leader.
    order = np.arange(len(points))
    leader = -passage.best(np.where(floor == bar, -order, -len(points)))
    return np.asarray((ceiling > bar) | ((ceiling == bar) & (order <= leader)))


def _groups(passage: Passage, left: Ints, right: Ints) -> list[range]:
    """Return runs of sentences such that no pair reaches from one run into another."""
    reach = np.arange(len(passage.segments))
    sentence = passage.sentence[passage.token]
    np.maximum.at(reach, sentence[left], sentence[right])
    ends = np.flatnonzero(np.maximum.accumulate(reach) == np.arange(len(reach))) + 1
    return [range(start, stop) for start, stop in pairwise([0, *ends.tolist()])]
