"""Turns weighed evidence into the solver's problems, one for each sentence."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from pylex.features.arrays import Bools, Floats, Ints, Runs, distinct
from pylex.solving.bridge import Problem, Solution, Table
from pylex.solving.evidence import Evidence
from pylex.solving.options import Options

T = TypeVar("T")


class Problems:
    """What the solver is asked about a passage, and the way back from its answers.

    The problems lack the options that cannot be in one of the best `chains`. The `tied` variables
    keep all of theirs, since other sentences have a say in them.
    """

    def __init__(self, evidence: Evidence, *, chains: int = 1, tied: Sequence[int] = ()) -> None:
        self._evidence = evidence
        options = evidence.options
        points = evidence.total.astype(float)
        left, right, values = _merged(evidence)
        kept, asked = evidence.allowed, np.ones(len(options.places), bool)
        if len(options) and not evidence.overlaps:
            own = np.where(kept, points, -np.inf)
            floor, ceiling = _bounds(options, own, left, right, values)
            slack = _slack(options, floor, ceiling, chains) if chains > 1 else 0
            kept = kept & _rescuable(options, floor, ceiling, slack)
            linked = options.linked
            if chains == 1 and not tied and np.count_nonzero(linked):
                outclassed, linked = _outclassed(options, floor, ceiling)
                kept &= ~outclassed
            asked = (np.add.reduceat(kept, options.first[:-1], dtype=int) > 1) | linked
            for variable in tied:
                its = slice(*options.first[variable : variable + 2])
                kept[its] = evidence.allowed[its]
                asked[variable] |= kept[its].any()
            live = kept[left] & kept[right]
            left, right, values = left[live], right[live], values[live]
            asked[options.variable[np.array((left, right))[:, values == -np.inf]]] = True
            # A variable with one option left is not sent, so its pairs become its partners' points.
            settled = ~asked[options.variable]
            for near, far in ((left, right), (right, left)):
                points += np.bincount(near, np.where(settled[far], values, 0), len(points))
        sent = kept & asked[options.variable]
        self._settled = (kept & ~sent).nonzero()[0]
        self._asked = asked.nonzero()[0]
        self.sent: Ints = sent.nonzero()[0]
        """The options that the solver sees, in its order."""
        self._first = self.sent.searchsorted(options.first[np.concatenate((self._asked, [-1]))])
        self._sentences = self._asked.searchsorted(options.bounds)
        if not (len(self._asked) or evidence.overlaps):
            self.problems = [Problem([]) for _ in options.passage.segments]
            return
        live = sent[left] & sent[right]
        # The clashes come last, so that they overwrite any points for the same pairs.
        clashes = options.clashes(sent)
        left, right = np.concatenate(((left[live], right[live]), clashes), 1)
        values = np.concatenate((values[live], np.full(len(clashes[0]), -np.inf)))
        self.problems = self._problems(points, left, right, values)

    def chosen(self, solutions: Sequence[Solution]) -> Ints:
        """Return each variable's option, given a solution for every problem."""
        options = self._evidence.options
        chain = np.array([value for solution in solutions for value in solution.chain], int)
        chosen = np.empty(len(options.places), int)
        chosen[options.variable[self._settled]] = self._settled
        chosen[self._asked] = self.sent[self._first[:-1] + chain]
        return chosen

    def place(self, variable: int, sentence: int) -> int:
        """Return the place of a tied variable in its sentence's problem."""
        return int(self._asked.searchsorted(variable) - self._sentences[sentence])

    def _problems(self, points: Floats, left: Ints, right: Ints, values: Floats) -> list[Problem]:
        scores = self._nested(points[self.sent].astype(int).tolist())
        tables: list[dict[tuple[int, int], Table]] = [{} for _ in scores]
        places = self.sent.searchsorted((left, right))
        words = self._first.searchsorted(places, "right") - 1
        sentences = self._sentences.searchsorted(words[0], "right") - 1
        cells = np.concatenate(
            (sentences[None], words - self._sentences[sentences], places - self._first[words])
        )
        for at, i, j, row, column, value in zip(*cells.tolist(), values.tolist(), strict=True):
            if (table := tables[at].get((i, j))) is None:
                table = tables[at][i, j] = [[0] * len(scores[at][j]) for _ in scores[at][i]]
            table[row][column] = None if value == -np.inf else int(value)

        overlaps: list[list[Any]] = [[] for _ in scores]
        repeats: list[list[Any]] = [[] for _ in scores]
        for _, (every, weights) in self._evidence.overlaps:
            candidates = self._evidence.options.candidate[self.sent].tolist()
            stems = self._nested([list(every[c]) if c >= 0 else [] for c in candidates])
            if weights is None:
                for found, words_stems in zip(overlaps, stems, strict=True):
                    found.append((1, 0, words_stems))
            else:
                shares = self._nested([int(weights[c]) if c >= 0 else 1 for c in candidates])
                for found, *terms in zip(repeats, shares, stems, strict=True):
                    found.append((0, *terms))
        pairs = [[(i, j, table) for (i, j), table in found.items()] for found in tables]
        return list(map(Problem, scores, pairs, overlaps, repeats))

    def _nested(self, values: list[T]) -> list[list[list[T]]]:
        """Group a value for each option that is sent by variable, and those by sentence."""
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
    """Return the least and the most that each option can earn, apart from any overlaps."""
    return _bounds(evidence.options, evidence.total.astype(float), *_merged(evidence))


def _merged(evidence: Evidence) -> tuple[Ints, Ints, Floats]:
    """Return the pairs of allowed options that have points, summed over the sources."""
    if not (cells := evidence.pairs()):
        return np.empty(0, int), np.empty(0, int), np.empty(0)
    _, *columns = zip(*cells, strict=True)
    left, right, values = map(np.concatenate, columns)
    live = evidence.allowed[left] & evidence.allowed[right]
    size = len(evidence.options)
    keys, cell = distinct((left * size + right)[live])
    return keys // size, keys % size, np.bincount(cell, values[live]).astype(float)


def _bounds(
    options: Options, points: Floats, left: Ints, right: Ints, values: Floats
) -> tuple[Floats, Floats]:
    """Return each option's points if every pair went against it, and if every one for it."""
    size, variable = len(options.places), options.variable
    keys = np.concatenate((left * size + variable[right], right * size + variable[left]))
    links, link = distinct(keys)
    most, least = np.zeros((2, len(links)))
    both = np.concatenate((values, values))
    np.maximum.at(most, link, both)
    np.minimum.at(least, link, both)
    floor = points + np.bincount(links // size, least, len(points))
    return floor, points + np.bincount(links // size, most, len(points))


def _slack(options: Options, floor: Floats, ceiling: Floats, chains: int) -> Floats:
    """Return, for each option, a margin over the best chain's lead on the last that is wanted.

    Giving one variable another option makes another chain, at a cost that the bounds limit.
    """
    safe = np.flatnonzero(np.isfinite(floor) & ~options.linked[options.variable])
    costs = options.by_variable.best(ceiling)[safe] - floor[safe]
    # A variable's cheapest option may be the one that it has already.
    costs[Runs(options.variable[safe]).leaders(-costs)] = np.inf
    sentence = options.passage.sentence[options.token]
    last = Runs(sentence[safe]).places(costs) == chains - 2
    lead = np.full(len(options.passage.segments), np.inf)
    lead[sentence[safe[last]]] = costs[last]
    return np.asarray(lead[sentence].clip(max=np.finfo(float).max) + 1)


def _rescuable(options: Options, floor: Floats, ceiling: Floats, slack: Floats | int) -> Bools:
    """Return the options that could beat their variable's safest, given some slack."""
    # Where a multiword links variables, only the options of one span can stand in for each other.
    spans = options.by_span
    linked = options.linked[options.variable]
    peers = Runs(np.where(linked, spans.starts[spans.number], options.first[options.variable]))
    leader = peers.leaders(floor)[peers.number]
    # A tie goes to the earlier option, so one that can at best tie must come before the leader.
    ties = (ceiling == floor[leader]) & (np.arange(len(floor)) <= leader)
    return np.asarray((ceiling + slack > floor[leader]) | ties)


def _outclassed(options: Options, floor: Floats, ceiling: Floats) -> tuple[Bools, Bools]:
    """Compare each rival with its tokens' own spans together.

    Returns the options of a side that no pair could rescue, and the variables that stay linked.
    """
    starts = options.by_span.starts
    spans, variables = options.span[starts], options.variable[starts]  # (runs,)
    least, most = np.maximum.reduceat((floor, ceiling), starts, 1)
    is_rival = options.passage.is_rival[spans]
    own = (~is_rival).nonzero()[0][variables]
    with np.errstate(invalid="ignore"):  # If both sides are forbidden, neither wins.
        loses = (np.bincount(spans, most - least[own]) < 0)[spans] & is_rival
        wins = (np.bincount(spans, least - most[own]) > 0)[spans] & is_rival
    # A rival that meets another must beat that too, which is left to the solver.
    wins &= (np.bincount(spans, np.bincount(variables)[variables] > 2) == 0)[spans]
    loses[own[wins]] = True
    undecided = np.bincount(variables, is_rival & ~loses & ~wins) > 0
    return loses[options.by_span.number], options.linked & undecided
