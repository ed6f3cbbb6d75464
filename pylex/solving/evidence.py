"""Weighs what the knowledge sources find into whole points."""

from __future__ import annotations

from collections import defaultdict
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
from pylex.features.passage import WEIGHT_CLASSES, Belief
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
    total: Ints
    """Each option's points from all sources, without those for pairs."""
    barred: Sequence[tuple[int, int]] = ()
    """The pairs of options that constraints forbid, the earlier variable's first."""

    def pairs(self) -> Sequence[Cells]:
        """Return the points for pairs, with minus infinity for those that constraints forbid."""
        if not self.barred:
            return self.cells
        left, right = np.array(self.barred).T
        return [*self.cells, Cells("constraints", left, right, np.full(len(left), -np.inf))]


class SpanFindings(NamedTuple):
    """What the sources say of whole spans, each finding with its source's name."""

    points: list[tuple[str, SpanPoints | SpanPairs | SpanCues]]
    doubts: Mapping[str, list[tuple[str, Floats, Sequence[float]]]]
    """By doubt: each feature's source, values, and weight for each class of candidate."""
    doubters: dict[str, None]
    """Those sources, in order."""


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
        options.spread(tally.total),
    )
    return evidence, tally.on_spans


def doubts_of(found: Points | Doubt) -> tuple[str, ...]:
    """Return the doubts that a finding bears on."""
    return (found.about,) if isinstance(found, Doubt) else (NO_FIT, TOGETHER) * found.absolute


class _Tally:
    """Adds up the sources' findings as they come. Its arrays are (candidates,)."""

    def __init__(self, options: Options, weights: Weights, allowed: Bools) -> None:
        self._options, self._passage, self._weights = options, options.passage, weights
        # Constraints may rule out a whole span, but the sources expect each to have a sense.
        self.allowed = allowed | ~self._passage.by_span.best(allowed)
        self.points: dict[str, Ints] = {}
        self.total: Ints = np.zeros(len(allowed), int)
        self.cues: dict[str, list[Cues]] = {}
        self.notes: dict[tuple[str, int], str] = {}
        self.cells: list[Cells] = []
        self.overlaps: list[tuple[str, Overlap]] = []
        self.on_spans = SpanFindings([], defaultdict(list), {})
        self._fits: dict[str, Floats] = {}

    def belief(self) -> Belief:
        logits = np.where(self.allowed, self.total / POINTS, -np.inf)
        return Belief(self._passage, logits, {**self._fits})

    def add(self, source: Source, findings: Iterable[Finding]) -> bool:
        """Take a source's findings, and say whether they gave any points."""
        name, values, weights = source.name, [], []
        for found in findings:
            if isinstance(found, Points):
                if found.absolute:
                    self._fits[f"{name}: {found.feature}"] = found.values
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

    def _add_points(
        self, source: str, values: list[Floats], weights: list[Sequence[float]]
    ) -> None:
        table = np.empty((len(values), len(self._passage)))  # (features, candidates)
        for feature, own in enumerate(values):
            table[feature] = own
        if np.minimum.reduce(table, None, initial=0) == -np.inf:
            out = table == -np.inf
            for ruled_out in out[out.any(1)]:
                left = self.allowed & ~ruled_out
                self.allowed = np.where(self._passage.by_span.best(left), left, self.allowed)
            table[out] = 0
        table *= np.array(weights, float).take(self._passage.weight_class, 1)
        points = whole(source, np.add.reduce(table)).astype(int)
        self.points[source] = self.points[source] + points if source in self.points else points
        self.total += points

    def _weight(self, source: Source, feature: str) -> Sequence[float] | None:
        """Return a feature's weights: a source that was not trained speaks in points."""
        if feature in source.fixed or not (source.trained and self._weights):
            return _by_class([source.fixed.get(feature, 1)])
        weight = self._weights.get(source.name, {}).get(feature)
        return None if weight is None else _by_class(weight)

    def _add_doubts(self, source: Source, found: Points | Doubt) -> None:
        name, fixed = f"{source.name}: {found.feature}", source.fixed.get(found.feature)
        for about in doubts_of(found):
            weight = self._weights.get(about, {}).get(name) if fixed is None else [fixed]
            if weight is not None:
                self.on_spans.doubts[about].append((source.name, found.values, _by_class(weight)))
                self.on_spans.doubters[source.name] = None

    def _add_pairs(self, source: str, pairs: Pairs, weight: float) -> None:
        passage = self._passage
        barred = pairs.values == -np.inf
        points = whole(source, np.where(barred, 0, pairs.values) * weight)
        points[barred] = -np.inf
        some = points.nonzero()[0]
        left, right = (
            np.minimum(pairs.left, pairs.right)[some],
            np.maximum(pairs.left, pairs.right)[some],
        )
        spans, others = passage.span[left], passage.span[right]
        sentences = passage.sentence[passage.places]
        if np.count_nonzero((spans == others) | (sentences[spans] != sentences[others])):
            raise PylexError(f"The source {source!r} must pair two words of one sentence.")
        apart, senses = ~passage.overlap(spans, others), self._options.senses
        self.cells.append(
            Cells(source, senses[left[apart]], senses[right[apart]], points[some[apart]])
        )


def _by_class(weight: Sequence[float]) -> Sequence[float]:
    """Return a weight for each class of candidate, given that or one for them all."""
    return weight if len(weight) > 1 else [weight[0]] * WEIGHT_CLASSES


def whole(source: str, points: Floats) -> Floats:
    """Return a source's points, rounded. Raises PylexError if they are out of range."""
    if not np.maximum.reduce(np.abs(points), None, initial=0) <= _MOST_POINTS:
        raise PylexError(
            f"The source {source!r} gave points that are not numbers within ±{_MOST_POINTS:,}."
        )
    return np.rint(points, dtype=float)
