"""Weighs what the knowledge sources find into whole points."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pylex.errors import ConstraintError, PylexError
from pylex.model import POINTS
from pylex.passage import Bools, Floats, Ints, Passage
from pylex.sources import Cues, Finding, Overlap, Pairs, Points, Source, Weights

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

    What `rules` rule out stays out. What a source rules out stays in where the word would
    otherwise have no sense left. Raises ConstraintError if the rules leave a word no sense.
    """

    def __init__(
        self,
        passage: Passage,
        sources: Sequence[Source],
        weights: Weights,
        rules: Sequence[Source] = (),
    ) -> None:
        self.passage, self._weights = passage, weights
        self.allowed: Bools = np.ones(len(passage), bool)
        self.points: dict[str, Ints] = {}
        self.cues: dict[str, list[Cues]] = {}
        self.cells: list[Cells] = []
        self.overlaps: list[tuple[str, Overlap]] = []
        if not len(passage):
            return
        for rule in rules:
            self._add(rule.name, rule.findings(passage), binding=True)
        for source in sources:
            if not source.late:
                self._add(source.name, source.findings(passage))
        if late := [source for source in sources if source.late]:
            passage.belief = passage.softmax(np.where(self.allowed, self.total() / POINTS, -np.inf))
        for source in late:
            self._add(source.name, source.findings(passage))

    def total(self) -> Ints:
        """Return each candidate's points from all sources, without those for pairs."""
        return sum(self.points.values(), np.zeros(len(self.passage), int))

    def _add(self, source: str, findings: Iterable[Finding], *, binding: bool = False) -> None:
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
            values = self._rule_out(finding, binding=binding)
            values = values * (np.take(weight, passage.pos) if len(weight) > 1 else weight[0])
            summed = values if summed is None else summed + values
        if summed is not None:
            points = _whole(source, summed).astype(np.int32)
            self.points[source] = self.points.get(source, 0) + points

    def _add_pairs(self, source: str, pairs: Pairs, weight: float) -> None:
        barred = pairs.values == -np.inf
        points = _whole(source, np.where(barred, 0, pairs.values) * weight)
        points[barred] = -np.inf
        some = points != 0
        left, right = pairs.left[some], pairs.right[some]
        self.cells.append(
            Cells(source, np.minimum(left, right), np.maximum(left, right), points[some])
        )

    def _rule_out(self, finding: Points, *, binding: bool) -> Floats:
        out = finding.values == -np.inf
        if not out.any():
            return finding.values
        left = self.allowed & ~out
        possible = self.passage.best(left)
        if binding and not possible.all():
            raise ConstraintError("The constraints leave a word with no sense.")
        self.allowed = np.where(possible, left, self.allowed)
        return np.where(out, 0, finding.values)


def _whole(source: str, points: Floats) -> Floats:
    if not (np.abs(points) <= _MOST_POINTS).all():
        raise PylexError(
            f"The source {source!r} gave points that are not numbers within ±{_MOST_POINTS:,}."
        )
    return np.rint(points, dtype=float)
