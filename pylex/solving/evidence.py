"""Weighs what the knowledge sources find into whole points."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pylex._support import blas
from pylex._support.model import POINTS, Weights
from pylex.errors import PylexError
from pylex.features.arrays import Bools, Floats, Ints
from pylex.features.findings import (
    Cues,
    Finding,
    Overlap,
    Pairs,
    Points,
    SpanCues,
    SpanPairs,
    SpanPoints,
)
from pylex.features.passage import Belief
from pylex.solving.options import Options
from pylex.sources import Source

# Far above any useful score, and low enough for sums to stay machine integers.
_MOST_POINTS = 10**9


class Cells(NamedTuple):
    """One source's points for pairs of options, the earlier variable's on the left."""

    source: str
    left: Ints
    right: Ints
    points: Floats


class Evidence(NamedTuple):
    """The points for a passage's options and for pairs of them, by source."""

    options: Options
    allowed: Bools
    points: Mapping[str, Ints]
    cues: Mapping[str, Sequence[Cues]]
    """Each names options where a source's own named candidates."""
    cells: Sequence[Cells]
    overlaps: Sequence[tuple[str, Overlap]]
    barred: Sequence[tuple[int, int]] = ()
    """The pairs of options that constraints forbid, the earlier variable's first."""

    def total(self) -> Ints:
        """Return each option's points from all sources, without those for pairs."""
        return sum(self.points.values(), np.zeros(len(self.options), int))

    def pairs(self) -> Sequence[Cells]:
        """Return the points for pairs, with minus infinity for those that constraints forbid."""
        if not self.barred:
            return self.cells
        left, right = np.array(self.barred).T
        return [*self.cells, Cells("constraints", left, right, np.full(len(left), -np.inf))]


SpanFindings = list[tuple[str, SpanPoints | SpanPairs | SpanCues]]


def weigh(
    options: Options, sources: Sequence[Source], weights: Weights, allowed: Bools
) -> tuple[Evidence, SpanFindings]:
    """Return the evidence that ranks each span's senses, and the findings on whole spans.

    What is not `allowed` stays out. What a source rules out stays in where the span would
    otherwise have no sense left. Raises PylexError if a source's findings are malformed.
    """
    passage, tally = options.passage, _Tally(options, weights, allowed[options.senses])
    with blas.one_thread():
        for source in sources:
            if len(passage) or (source.on_spans and len(options)):
                tally.add(source.name, source.findings(passage))
        if len(passage):
            belief = Belief(passage, tally.logits())
            for source in sources:
                tally.add(source.name, source.late_findings(passage, belief))
    evidence = Evidence(
        options,
        allowed & options.spread(tally.allowed, True),
        {source: options.spread(points) for source, points in tally.points.items()},
        tally.cues,
        tally.cells,
        tally.overlaps,
    )
    return evidence, tally.on_spans


class _Tally:
    """Adds up the sources' findings as they come. Its arrays are (candidates,)."""

    def __init__(self, options: Options, weights: Weights, allowed: Bools) -> None:
        self._options, self._passage, self._weights = options, options.passage, weights
        # Constraints may rule out a whole span, but the sources expect each to have a sense.
        self.allowed = allowed | ~self._passage.by_span.best(allowed)
        self.points: dict[str, Ints] = {}
        self.cues: dict[str, list[Cues]] = {}
        self.cells: list[Cells] = []
        self.overlaps: list[tuple[str, Overlap]] = []
        self.on_spans: SpanFindings = []

    def logits(self) -> Floats:
        total = sum(self.points.values(), np.zeros(len(self._passage), int))
        return np.where(self.allowed, total / POINTS, -np.inf)

    def add(self, source: str, findings: Iterable[Finding]) -> None:
        # A source that was not trained speaks in points; a trained one's unknown feature is mute.
        weights = self._weights.get(source)
        summed = None
        for found in findings:
            if isinstance(found, Points | Pairs):
                weight = (1.0,) if weights is None else weights.get(found.feature)
                if weight and isinstance(found, Pairs):
                    self._add_pairs(source, found, weight[0])
                elif weight:
                    by_class = np.array(weight)[self._passage.pos] if weight[1:] else weight[0]
                    values = self._rule_out(found.values) * by_class
                    summed = values if summed is None else summed + values
            elif isinstance(found, Cues):
                cues = Cues(self._options.senses[found.candidates], found.tokens)
                self.cues.setdefault(source, []).append(cues)
            elif isinstance(found, Overlap):
                self.overlaps.append((source, found))
            else:
                self.on_spans.append((source, found))
        if summed is not None:
            self.points[source] = self.points.get(source, 0) + whole(source, summed).astype(int)

    def _add_pairs(self, source: str, pairs: Pairs, weight: float) -> None:
        passage = self._passage
        barred = pairs.values == -np.inf
        points = whole(source, np.where(barred, 0, pairs.values) * weight)
        points[barred] = -np.inf
        spans, others = passage.span[pairs.left], passage.span[pairs.right]
        sentences = passage.sentence[passage.places]
        if ((points != 0) & ((spans == others) | (sentences[spans] != sentences[others]))).any():
            raise PylexError(f"The source {source!r} must pair two words of one sentence.")
        some = (points != 0) & ~passage.overlap(spans, others)
        left, right = (
            self._options.senses[pairs.left[some]],
            self._options.senses[pairs.right[some]],
        )
        self.cells.append(
            Cells(source, np.minimum(left, right), np.maximum(left, right), points[some])
        )

    def _rule_out(self, values: Floats) -> Floats:
        out = values == -np.inf
        if not out.any():
            return values
        left = self.allowed & ~out
        self.allowed = np.where(self._passage.by_span.best(left), left, self.allowed)
        return np.where(out, 0, values)


def whole(source: str, points: Floats) -> Floats:
    """Return a source's points, rounded. Raises PylexError if they are out of range."""
    if not (np.abs(points) <= _MOST_POINTS).all():
        raise PylexError(
            f"The source {source!r} gave points that are not numbers within ±{_MOST_POINTS:,}."
        )
    return np.rint(points, dtype=float)
