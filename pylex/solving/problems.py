"""Turns weighed evidence into the solver's problems, one for each sentence."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from pylex.features.passage import Bools, Floats, Ints, Passage
from pylex.solving.bridge import Problem, Solution, Table
from pylex.solving.evidence import Evidence

T = TypeVar("T")


class Problems:
    """What the solver is asked about a passage, and the way back from its answers.

    Unless they are wanted `whole`, the problems lack the senses that cannot be in the best chain.
    The `tied` words keep all of theirs, since other sentences have a say in them.
    """

    def __init__(
        self, evidence: Evidence, *, whole: bool = False, tied: Sequence[int] = ()
    ) -> None:
        self._evidence = evidence
        passage = evidence.passage
        points = evidence.total().astype(float)
        left, right, values = _merged(evidence)
        kept, asked = evidence.allowed, np.ones(len(passage.places), bool)
        if len(passage) and not whole and not evidence.overlaps and np.isfinite(values).all():
            own = np.where(kept, points, -np.inf)
            kept = _rescuable(passage, *_bounds(passage, own, left, right, values))
            spared = np.isin(passage.word, tied) & evidence.allowed
            kept |= spared
            asked = np.add.reduceat(kept + spared * 1, passage.first[:-1]) > 1
            live = kept[left] & kept[right]
            left, right, values = left[live], right[live], values[live]
            # A word with one sense left is not sent, so its pairs become its neighbours' points.
            settled = ~asked[passage.word]
            for near, far in ((left, right), (right, left)):
                points += np.bincount(near, values * settled[far], len(points))
        sent = kept & asked[passage.word]
        live = sent[left] & sent[right]

        self._settled = np.flatnonzero(kept & ~sent)
        self._asked = np.flatnonzero(asked)
        self.sent: Ints = np.flatnonzero(sent)
        """The candidates that the solver sees, in its order."""
        self._first = self.sent.searchsorted(np.append(passage.first[self._asked], len(passage)))
        self._sentences = self._asked.searchsorted(passage.bounds)
        self.problems = self._problems(points, left[live], right[live], values[live])

    def chosen(self, solutions: Sequence[Solution]) -> Ints:
        """Return each word's candidate, given a solution for every problem."""
        passage = self._evidence.passage
        chain = np.array([sense for solution in solutions for sense in solution.chain], int)
        chosen = np.empty(len(passage.places), int)
        chosen[passage.word[self._settled]] = self._settled
        chosen[self._asked] = self.sent[self._first[:-1] + chain]
        return chosen

    def variable(self, word: int, sentence: int) -> int:
        """Return the place of a tied word in its sentence's problem."""
        return int(self._asked.searchsorted(word) - self._sentences[sentence])

    def _problems(self, points: Floats, left: Ints, right: Ints, values: Floats) -> list[Problem]:
        scores = self._nested(points[self.sent].astype(int).tolist())
        tables: list[dict[tuple[int, int], Table]] = [{} for _ in scores]
        places = self.sent.searchsorted((left, right))
        words = self._first.searchsorted(places, "right") - 1
        sentences = self._sentences.searchsorted(words[0], "right") - 1
        cells = np.vstack(
            (sentences, words - self._sentences[sentences], places - self._first[words])
        )
        for at, i, j, row, column, value in zip(*cells.tolist(), values.tolist(), strict=True):
            if (table := tables[at].get((i, j))) is None:
                table = tables[at][i, j] = [[0] * len(scores[at][j]) for _ in scores[at][i]]
            table[row][column] = None if value == -np.inf else int(value)

        overlaps: list[list[Any]] = [[] for _ in scores]
        repeats: list[list[Any]] = [[] for _ in scores]
        for _, (every, weights) in self._evidence.overlaps:
            stems = self._nested([list(every[c]) for c in self.sent.tolist()])
            if weights is None:
                for found, words_stems in zip(overlaps, stems, strict=True):
                    found.append((1, 0, words_stems))
            else:
                shares = self._nested(np.asarray(weights)[self.sent].tolist())
                for found, *terms in zip(repeats, shares, stems, strict=True):
                    found.append((0, *terms))
        pairs = [[(i, j, table) for (i, j), table in found.items()] for found in tables]
        return list(map(Problem, scores, pairs, overlaps, repeats))

    def _nested(self, values: list[T]) -> list[list[list[T]]]:
        """Group a value for each candidate that is sent by word, and the words by sentence."""
        words = [values[start:stop] for start, stop in pairwise(self._first.tolist())]
        return [words[start:stop] for start, stop in pairwise(self._sentences.tolist())]


def joined(problems: Sequence[Problem]) -> Problem:
    """Return several problems as one, their words numbered on from one to the next."""
    points: Table = []
    pairs, overlaps, repeats = [], [], []
    for problem in problems:
        base = len(points)
        points += problem.points
        pairs += [(base + i, base + j, table) for i, j, table in problem.pairs]
        overlaps += [(weight, base + at, stems) for weight, at, stems in problem.overlaps]
        repeats += [(base + at, weights, stems) for at, weights, stems in problem.repeats]
    return Problem(points, pairs, overlaps, repeats)


def bounds(evidence: Evidence) -> tuple[Floats, Floats]:
    """Return the least and the most that each candidate can earn, apart from any overlaps."""
    return _bounds(evidence.passage, evidence.total().astype(float), *_merged(evidence))


def _merged(evidence: Evidence) -> tuple[Ints, Ints, Floats]:
    """Return the pairs of allowed candidates that have points, summed over the sources."""
    if not (cells := evidence.pairs()):
        return np.empty(0, int), np.empty(0, int), np.empty(0)
    _, *columns = zip(*cells, strict=True)
    left, right, values = map(np.concatenate, columns)
    live = evidence.allowed[left] & evidence.allowed[right]
    size = len(evidence.passage)
    keys, cell = np.unique((left * size + right)[live], return_inverse=True)
    return keys // size, keys % size, np.bincount(cell, values[live]).astype(float)


def _bounds(
    passage: Passage, points: Floats, left: Ints, right: Ints, values: Floats
) -> tuple[Floats, Floats]:
    """Return each candidate's points if every pair went against it, and if every one for it."""
    size = len(passage.places)
    keys = np.concatenate((left * size + passage.word[right], right * size + passage.word[left]))
    links, link = np.unique(keys, return_inverse=True)
    most, least = np.zeros((2, len(links)))
    np.maximum.at(most, link, np.tile(values, 2))
    np.minimum.at(least, link, np.tile(values, 2))
    floor = points + np.bincount(links // size, least, len(points))
    return floor, points + np.bincount(links // size, most, len(points))


def _rescuable(passage: Passage, floor: Floats, ceiling: Floats) -> Bools:
    """Return the candidates that could beat their word's safest."""
    bar = passage.best(floor)
    # A tie goes to the earlier sense, so one that can at best tie must come before the leader.
    order = np.arange(len(floor))
    leader = -passage.best(np.where(floor == bar, -order, -len(floor)))
    return np.asarray((ceiling > bar) | ((ceiling == bar) & (order <= leader)))
