"""Learns how many points each feature of each source is worth."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse.linalg import LinearOperator

from pylex.methods import make_source
from pylex.model import POINTS
from pylex.passage import UNMARKED, Floats
from pylex.progress import progress
from pylex.sources import Finding, Pairs, Points, Source, Weights
from pylex.training.examples import Example, UnseenFrequency
from pylex.training.regression import regress

# A part of speech may depart from the common weight of a feature, at a price.
_COMMON_PENALTY, _DEPARTURE_PENALTY = 5.0, 100.0

Columns = dict[tuple[str, str], Floats]


def training_sources(names: Iterable[str | Source]) -> list[Source]:
    """Return the sources as they must be on the documents that WordNet's counts came from."""
    return [UnseenFrequency() if name == "frequency" else make_source(name) for name in names]


def learn_weights(names: Iterable[str | Source], examples: Sequence[Example]) -> Weights:
    """Return the sources' weights, in points. Their tables must not have seen the examples."""
    sources = training_sources(names)
    rows = _Rows()
    for example in progress(examples, "Early evidence"):
        for source in sources:
            rows.add(example, source.name, source.findings(example))
    early = rows.fit()
    for example in progress(examples, "Late evidence"):
        example.belief = example.softmax(rows.points(example, early) / POINTS)
        for source in sources:
            rows.add(example, source.name, source.late_findings(example))
    return rows.fit()


class _Rows:
    """Every feature's value for the candidates of some examples."""

    def __init__(self) -> None:
        self.columns: dict[Example, Columns] = defaultdict(dict)
        self.paired: set[tuple[str, str]] = set()

    def add(self, example: Example, source: str, findings: Iterable[Finding]) -> None:
        for found in findings:
            if isinstance(found, Points):
                self.columns[example][source, found.feature] = found.values.astype(np.float32)
            elif isinstance(found, Pairs):
                # A candidate is credited with what it can expect from its partner's likely senses.
                self.paired.add((source, found.feature))
                self.columns[example][source, found.feature] = sum(
                    np.bincount(near, found.values * example.belief[far], len(example))
                    for near, far in ((found.left, found.right), (found.right, found.left))
                )

    def points(self, example: Example, weights: Weights) -> Floats:
        total = np.zeros(len(example))
        for (source, feature), values in self.columns[example].items():
            total += values * np.take(weights[source][feature], example.pos)
        return total

    def fit(self) -> Weights:
        names = list(dict.fromkeys(name for columns in self.columns.values() for name in columns))
        if not names:
            return {}
        parts = []
        # Each word is a lesson twice: with its part of speech known, and with it in doubt.
        for example, columns in self.columns.items():
            nothing = np.zeros(len(example), np.float32)
            table = np.stack([columns.get(name, nothing) for name in names], 1, dtype=np.float32)
            for rivals in (example.rivals(tagged=True), example.rivals(tagged=False)):
                groups = example.word[rivals] + (len(parts) << 32)
                parts.append((table[rivals], example.pos[rivals], groups, example.right[rivals]))
        table, pos, groups, right = map(np.concatenate, zip(*parts, strict=True))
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
        fitted = by_class(regress(features, groups, right, penalty=penalty, steps=150))
        weights: dict[str, dict[str, list[float]]] = defaultdict(dict)
        for name, values in zip(names, fitted / spread[:, None] * POINTS, strict=True):
            weights[name[0]][name[1]] = (
                values[: 1 if name in self.paired else None].round(1).tolist()
            )
        return dict(weights)
