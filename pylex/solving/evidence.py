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
    NO_FIT,
    TOGETHER,
    Cues,
    Doubt,
    Finding,
    Notes,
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
    notes: Mapping[tuple[str, int], str]
    """By source and option."""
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


class SpanFindings(NamedTuple):
    """What the sources say of whole spans, each finding with its source's name."""

    points: list[tuple[str, SpanPoints | SpanPairs | SpanCues]]
    doubts: list[tuple[str, Doubt, Floats]]
    """Each with its weight for each class of candidate."""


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
                tally.add(source, source.findings(passage))
        belief = tally.belief()
        for source in sources if len(passage) else ():
            if tally.add(source, source.late_findings(passage, belief)) and source.revises:
                belief = tally.belief()
    evidence = Evidence(
        options,
        allowed & options.spread(tally.allowed, True),
        {source: options.spread(points) for source, points in tally.points.items()},
        tally.cues,
        tally.notes,
        tally.cells,
        tally.overlaps,
    )
    return evidence, tally.on_spans


def doubts_of(found: Points | Doubt) -> list[Doubt]:
    """Return what a finding says about the doubts."""
    if isinstance(found, Doubt):
        return [found]
    return [Doubt(about, *found[:2]) for about in (NO_FIT, TOGETHER) if found.absolute]


class _Tally:
    """Adds up the sources' findings as they come. Its arrays are (candidates,)."""

    def __init__(self, options: Options, weights: Weights, allowed: Bools) -> None:
        self._options, self._passage, self._weights = options, options.passage, weights
        # Constraints may rule out a whole span, but the sources expect each to have a sense.
        self.allowed = allowed | ~self._passage.by_span.best(allowed)
        self.points: dict[str, Ints] = {}
        self.cues: dict[str, list[Cues]] = {}
        self.notes: dict[tuple[str, int], str] = {}
        self.cells: list[Cells] = []
        self.overlaps: list[tuple[str, Overlap]] = []
        self.on_spans = SpanFindings([], [])
        self._fits: dict[str, Floats] = {}

    def belief(self) -> Belief:
        total = sum(self.points.values(), np.zeros(len(self._passage), int))
        return Belief(
            self._passage, np.where(self.allowed, total / POINTS, -np.inf), {**self._fits}
        )

    def add(self, source: Source, findings: Iterable[Finding]) -> bool:
        """Take a source's findings, and say whether they gave any points."""
        name, values, weights = source.name, [], []
        for found in findings:
            if isinstance(found, Points):
                self._add_doubts(source, found)
                if (weight := self._weight(source, found.feature)) is not None:
                    values.append(found.values)
                    weights.append(weight)
            elif isinstance(found, Doubt):
                self._add_doubts(source, found)
            elif isinstance(found, Pairs):
                if (weight := self._weight(source, found.feature)) is not None:
                    self._add_pairs(name, found, weight[0])
            elif isinstance(found, Cues):
                cues = Cues(self._options.senses[found.candidates], found.tokens)
                self.cues.setdefault(name, []).append(cues)
            elif isinstance(found, Notes):
                named = ((name, self._options.senses.item(c)) for c in found.candidates)
                self.notes.update(zip(named, found.texts, strict=True))
            elif isinstance(found, Overlap):
                self.overlaps.append((name, found))
            else:
                self.on_spans.points.append((name, found))
        if values:
            self._add_points(name, values, weights)
        return bool(values)

    def _add_points(self, source: str, values: list[Floats], weights: list[Floats]) -> None:
        table = np.empty((len(values), len(self._passage)))  # (features, candidates)
        by_class = np.empty((len(values), max(map(len, weights))))
        for feature, (own, weight) in enumerate(zip(values, weights, strict=True)):
            table[feature], by_class[feature] = own, weight
        if (out := table == -np.inf).any():
            for ruled_out in out[out.any(1)]:
                left = self.allowed & ~ruled_out
                self.allowed = np.where(self._passage.by_span.best(left), left, self.allowed)
            table[out] = 0
        table *= by_class.take(self._passage.weight_class, 1) if by_class.shape[1] > 1 else by_class
        self.points[source] = self.points.get(source, 0) + whole(source, table.sum(0)).astype(int)

    def _weight(self, source: Source, feature: str) -> Floats | None:
        """Return a feature's weight: a source that was not trained speaks in points."""
        if feature in source.fixed:
            return np.array([source.fixed[feature]])
        if not (source.trained and self._weights):
            return np.ones(1)
        weight = self._weights.get(source.name, {}).get(feature)
        return None if weight is None else np.asarray(weight)

    def _add_doubts(self, source: Source, found: Points | Doubt) -> None:
        if isinstance(found, Points) and found.absolute:
            self._fits[f"{source.name}: {found.feature}"] = found.values
        for doubt in doubts_of(found):
            weight = self._weights.get(doubt.about, {}).get(f"{source.name}: {doubt.feature}")
            if doubt.feature in source.fixed:
                weight = [source.fixed[doubt.feature]]
            if weight is not None:
                self.on_spans.doubts.append((source.name, doubt, np.asarray(weight)))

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


def whole(source: str, points: Floats) -> Floats:
    """Return a source's points, rounded. Raises PylexError if they are out of range."""
    if np.count_nonzero(np.abs(points) <= _MOST_POINTS) < np.size(points):
        raise PylexError(
            f"The source {source!r} gave points that are not numbers within ±{_MOST_POINTS:,}."
        )
    return np.rint(points, dtype=float)
