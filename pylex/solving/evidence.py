"""Weighs what the knowledge sources find into whole points."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from pylex._support import blas
from pylex._support.model import POINTS, Weights
from pylex.errors import PylexError
from pylex.features.findings import Cues, Finding, Overlap, Pairs, Points
from pylex.features.passage import Bools, Floats, Ints, Passage
from pylex.sources import Source

# Far above any useful score, and low enough for sums to stay machine integers.
_MOST_POINTS = 10**9


class Cells(NamedTuple):
    """One source's points for pairs of candidates, the earlier word's on the left."""

    source: str
    left: Ints
    right: Ints
    points: Floats


class Evidence:
    """The points for a passage's candidates and for pairs of them, by source.

    What is not `allowed` stays out. What a source rules out stays in where the word would
    otherwise have no sense left. Raises PylexError if a source's findings are malformed.
    """

    def __init__(
        self,
        passage: Passage,
        sources: Sequence[Source],
        weights: Weights,
        allowed: Bools | None = None,
    ) -> None:
        self.passage, self._weights = passage, weights
        self.allowed: Bools = np.ones(len(passage), bool) if allowed is None else allowed
        self.points: dict[str, Ints] = {}
        self.cues: dict[str, list[Cues]] = {}
        self.cells: list[Cells] = []
        self.overlaps: list[tuple[str, Overlap]] = []
        self.barred: list[tuple[int, int]] = []
        """The pairs of candidates that constraints forbid, the earlier word's first."""
        if not len(passage):
            return
        with blas.one_thread():
            for source in sources:
                self._add(source.name, source.findings(passage))
            passage.belief = passage.softmax(np.where(self.allowed, self.total() / POINTS, -np.inf))
            for source in sources:
                self._add(source.name, source.late_findings(passage))

    def total(self) -> Ints:
        """Return each candidate's points from all sources, without those for pairs."""
        return sum(self.points.values(), np.zeros(len(self.passage), int))

    def pairs(self) -> list[Cells]:
        """Return the points for pairs, with minus infinity for those that constraints forbid."""
        if not self.barred:
            return self.cells
        left, right = np.array(self.barred).T
        return [*self.cells, Cells("constraints", left, right, np.full(len(left), -np.inf))]

    def chains(self) -> Iterator[int]:
        """Yield the number of chains that each sentence's allowed senses and pairs make."""
        passage = self.passage
        if not self.barred:
            sizes = np.bincount(passage.word[self.allowed]).tolist()
            yield from (prod(sizes[words.start : words.stop]) for words in passage.sentences())
            return
        bars = defaultdict(set)
        for left, right in self.barred:
            bars[left].add(right)
            bars[right].add(left)
        for words in passage.sentences():
            own = [{c for c in passage.candidates(word) if self.allowed[c]} for word in words]
            # Words that share a sense are taken in a row, or their choices would multiply.
            own.sort(key=lambda candidates: sorted(passage.senses[c].id for c in candidates))
            yield _count(own, bars)

    def _add(self, source: str, findings: Iterable[Finding]) -> None:
        passage = self.passage
        # A source that was not trained speaks in points; a trained one's unknown feature is mute.
        weights = self._weights.get(source)
        summed = None
        for finding in findings:
            if isinstance(finding, Cues):
                self.cues.setdefault(source, []).append(finding)
                continue
            if isinstance(finding, Overlap):
                self.overlaps.append((source, finding))
                continue
            weight = (1.0,) if weights is None else weights.get(finding.feature)
            if weight is None:
                continue
            if isinstance(finding, Pairs):
                self._add_pairs(source, finding, weight[0])
                continue
            values = self._rule_out(finding)
            values = values * (np.array(weight)[passage.pos] if len(weight) > 1 else weight[0])
            summed = values if summed is None else summed + values
        if summed is not None:
            points = _whole(source, summed).astype(int)
            self.points[source] = self.points.get(source, 0) + points

    def _add_pairs(self, source: str, pairs: Pairs, weight: float) -> None:
        barred = pairs.values == -np.inf
        points = _whole(source, np.where(barred, 0, pairs.values) * weight)
        points[barred] = -np.inf
        some = points != 0
        left, right = pairs.left[some], pairs.right[some]
        near, far, sentence = (
            self.passage.token[left],
            self.passage.token[right],
            self.passage.sentence,
        )
        if ((near == far) | (sentence[near] != sentence[far])).any():
            raise PylexError(f"The source {source!r} must pair two words of one sentence.")
        self.cells.append(
            Cells(source, np.minimum(left, right), np.maximum(left, right), points[some])
        )

    def _rule_out(self, finding: Points) -> Floats:
        out = finding.values == -np.inf
        if not out.any():
            return finding.values
        left = self.allowed & ~out
        self.allowed = np.where(self.passage.best(left), left, self.allowed)
        return np.where(out, 0, finding.values)


def _count(words: list[set[int]], bars: dict[int, set[int]]) -> int:
    """Count chains by forward checking; those that bar the same later senses count together."""
    later = set[int]().union(*words)
    ways: Counter[frozenset[int]] = Counter([frozenset()])
    for candidates in words:
        later -= candidates
        before, ways = ways, Counter()
        for out, count in before.items():
            for c in candidates - out:
                ways[(out | bars[c]) & later] += count
    return ways.total()


def _whole(source: str, points: Floats) -> Floats:
    if not (np.abs(points) <= _MOST_POINTS).all():
        raise PylexError(
            f"The source {source!r} gave points that are not numbers within ±{_MOST_POINTS:,}."
        )
    return np.rint(points, dtype=float)
