"""Learns how many points each feature of each source is worth."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.linalg import LinearOperator

from pylex._support.model import POINTS, Weights
from pylex.features.arrays import Floats
from pylex.features.findings import Finding, Pairs, Points
from pylex.features.passage import UNMARKED, Belief
from pylex.methods import make_source
from pylex.sources import Source
from pylex.training.examples import Example, UnseenFrequency, each
from pylex.training.regression import regress

# A part of speech may depart from the common weight of a feature, at a price.
_COMMON_PENALTY, _DEPARTURE_PENALTY = 20.0, 100.0

Columns = dict[tuple[str, str], Floats]


def training_sources(names: Iterable[str | Source]) -> list[Source]:
    """Return the sources as they must be on the documents that WordNet's counts came from."""
    return [UnseenFrequency() if name == "frequency" else make_source(name) for name in names]


def learn_weights(
    names: Iterable[str | Source], examples: Sequence[Example], start: Weights | None = None
) -> Weights:
    """Return the sources' weights, in points, drawn towards `start` or else towards zero.

    The sources' tables must not have been learned from these examples.
    """
    # The glossary source speaks in points already.
    sources = training_sources(name for name in names if name != "glossary")
    rows = _Rows(start or {})
    for example in each(examples, "Early evidence"):
        for source in sources:
            rows.add(example, source.name, source.findings(example))
    early = rows.fit()
    for example in each(examples, "Late evidence"):
        belief = Belief(example, rows.points(example, early) / POINTS)
        for source in sources:
            rows.add(example, source.name, source.late_findings(example, belief), belief)
    return rows.fit()


class _Rows:
    """Every feature's value for the candidates of some examples."""

    def __init__(self, start: Weights) -> None:
        self.start = start
        self.columns: dict[Example, Columns] = defaultdict(dict)
        self.paired: set[tuple[str, str]] = set()

    def add(
        self,
        example: Example,
        source: str,
        findings: Iterable[Finding],
        belief: Belief | None = None,
    ) -> None:
        for found in findings:
            if isinstance(found, Points):
                self.columns[example][source, found.feature] = found.values.astype(np.float16)
            elif isinstance(found, Pairs) and belief:
                # A candidate is credited with what it can expect from its partner's likely senses.
                self.paired.add((source, found.feature))
                near, far = np.r_[found.left, found.right], np.r_[found.right, found.left]
                expected = np.tile(found.values, 2) * belief.chances[far]
                self.columns[example][source, found.feature] = np.bincount(
                    near, expected, len(example)
                ).astype(np.float32)

    def points(self, example: Example, weights: Weights) -> Floats:
        total = np.zeros(len(example))
        for (source, feature), values in self.columns[example].items():
            weight = weights.get(source, {}).get(feature, (0,))
            total += values * np.array(weight, float).take(example.pos, mode="clip")
        return total

    def fit(self) -> Weights:
        names = list(dict.fromkeys(name for columns in self.columns.values() for name in columns))
        if not names:
            return {}
        parts: list[list[NDArray[Any]]] = []
        # Each word is a lesson twice: with its part of speech known, and with it in doubt.
        for example, columns in self.columns.items():
            nothing = np.zeros(len(example), np.float32)
            table = np.stack([columns.get(name, nothing) for name in names], 1, dtype=np.float32)
            offset = self.points(example, self.start) / POINTS
            for rivals in (example.competitors(tagged=True), example.competitors(tagged=False)):
                groups = example.span + (len(parts) << 32)
                parts.append(
                    [x[rivals] for x in (table, example.pos, groups, example.right, offset)]
                )
        table, pos, groups, right, offset = map(np.concatenate, zip(*parts, strict=True))
        # Weights converge sooner on a common scale.
        spread = table.std(0).clip(0.05)
        table /= spread
        free = np.array([name not in self.paired for name in names])[:, None]
        classes, rows = UNMARKED + 1, np.arange(len(pos))

        def by_class(weights: Floats) -> Floats:
            common, departures = np.split(weights.reshape(len(names), -1), [1], 1)
            return np.asarray(common + departures * free)

        def backward(error: Floats) -> Floats:
            errors = np.zeros((len(pos), classes), np.float32)
            errors[rows, pos] = error
            slopes = table.T @ errors
            return np.hstack((slopes.sum(1, keepdims=True), slopes * free)).ravel()

        features = LinearOperator(
            (len(pos), len(names) * (classes + 1)),
            lambda weights: (table @ by_class(weights))[rows, pos],
            backward,
            dtype=np.float32,
        )
        penalty = np.tile([_COMMON_PENALTY, *[_DEPARTURE_PENALTY] * classes], len(names))
        fitted = by_class(
            regress(features, groups, right, offset=offset, penalty=penalty, steps=80)
        )
        weights: dict[str, dict[str, list[float]]] = defaultdict(dict)
        for (source, feature), change in zip(names, fitted / spread[:, None] * POINTS, strict=True):
            weight = change + self.start.get(source, {}).get(feature, 0)
            width = 1 if (source, feature) in self.paired else classes
            weights[source][feature] = weight[:width].round(1).tolist()
        return dict(weights)
