"""Every feature's values on an example, gathered once for all the regressions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from pylex._support.model import POINTS, Weights
from pylex.features.arrays import Floats, Ints
from pylex.features.findings import Doubt, Finding, Pairs, Points
from pylex.features.passage import Belief
from pylex.solving.evidence import doubts_of
from pylex.sources import Source
from pylex.training.examples import Example

Name = tuple[str, str]
"""A source and its feature; or a doubt, and a source's feature as `source: feature`."""
T = TypeVar("T")


class Features:
    """The values (candidates,) of the features that some sources find in an example."""

    def __init__(self, example: Example, sources: Sequence[Source]) -> None:
        """Gather the early findings."""
        self.example, self._sources = example, sources
        self.columns: dict[Name, Floats] = {}
        self.doubts: dict[Name, Floats] = {}
        self.paired: set[Name] = set()
        self.wide: set[Name] = set()
        self.fixed: Floats = np.zeros(len(example))
        """The logits from features that are not trained."""
        self._fits: dict[str, Floats] = {}
        for source in sources:
            self._add(source, source.findings(example), None)

    def add_late(self, weights: Weights, sources: Sequence[Source] | None = None) -> None:
        """Gather the late findings, on the belief that these weights give."""
        belief = self.belief(weights)
        for source in self._sources if sources is None else sources:
            self._add(source, source.late_findings(self.example, belief), belief)

    def belief(self, weights: Weights) -> Belief:
        """Return what these weights make of the features so far."""
        return Belief(self.example, self.logits(weights), self._fits)

    def logits(self, weights: Weights) -> Floats:
        """Return each candidate's logit under weights that are in points."""
        total, classes = self.fixed.copy(), self.example.weight_class
        for (source, feature), values in self.columns.items():
            if weight := weights.get(source, {}).get(feature):
                total += values * np.array(weight, float).take(classes, mode="wrap") / POINTS
        return total

    def _add(self, source: Source, findings: Iterable[Finding], belief: Belief | None) -> None:
        for found in findings:
            if isinstance(found, Points | Doubt) and found.feature in source.fixed:
                if isinstance(found, Points):
                    self.fixed += found.values * source.fixed[found.feature] / POINTS
            elif isinstance(found, Points | Doubt):
                found = found._replace(values=found.values.astype(np.float16))
                for about in doubts_of(found):
                    self.doubts[about, f"{source.name}: {found.feature}"] = found.values
                if isinstance(found, Points):
                    self.columns[source.name, found.feature] = found.values
                    if found.wide:
                        self.wide.add((source.name, found.feature))
                    if found.absolute:
                        self._fits[f"{source.name}: {found.feature}"] = found.values
            elif isinstance(found, Pairs) and belief:
                # A candidate is credited with what it can expect from its partner's likely senses.
                self.paired.add((source.name, found.feature))
                near, far = np.r_[found.left, found.right], np.r_[found.right, found.left]
                expected = np.tile(found.values, 2) * belief.chances[far]
                summed = np.bincount(near, expected, len(self.example))
                self.columns[source.name, found.feature] = summed.astype(np.float16)


def rows_of(columns: dict[Name, Floats], names: Sequence[Name], candidates: Ints) -> Floats:
    """Return the table (candidates, names), with zeros for a feature that is missing."""
    table = np.zeros((len(candidates), len(names)), np.float32)
    for number, name in enumerate(names):
        if name in columns:
            table[:, number] = columns[name][candidates]
    return table


def distinct(groups: Iterable[Iterable[T]]) -> list[T]:
    """Return the items of all the groups, each once and in order."""
    return list(dict.fromkeys(item for group in groups for item in group))


def nested(names: Sequence[Name], weights: Iterable[Floats]) -> Weights:
    """Return weights by source and feature, rounded."""
    found: dict[str, dict[str, list[float]]] = defaultdict(dict)
    for (source, feature), weight in zip(names, weights, strict=True):
        found[source][feature] = np.round(weight, 1).tolist()
    return dict(found)
