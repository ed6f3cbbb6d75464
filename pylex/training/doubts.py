"""Learns the odds of each doubt from the features of a span's leading candidate."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np

from pylex._support.model import POINTS, Weights
from pylex.features.arrays import Bools, Floats, Ints
from pylex.features.derived import gather
from pylex.features.entries import COMMON, entries
from pylex.features.findings import NAME, NO_FIT, TOGETHER
from pylex.features.learned import CLASS, levels
from pylex.features.passage import GENERAL, MODERN
from pylex.training.examples import Example
from pylex.training.features import Features, distinct, nested, rows_of
from pylex.training.regression import Choices, regress_by_class

LACKING = 0.03
"""The share of present-day words that is taken to have no sense, even among the modern ones."""
_LACKING_CLASS = 0.05
_PENALTY = 3.0

Cases = Iterator[tuple[Ints, Bools, Floats | float]]
"""Leading candidates, whether the doubt holds of their spans, and how much each counts."""


def learn_doubts(
    found: Sequence[Features],
    weights: Weights,
    standings: Collection[int] = (GENERAL, MODERN),
    doubts: Collection[str] = (NAME, NO_FIT, TOGETHER),
) -> Weights:
    """Return the weights of the doubts, for spans whose leader has one of these standings."""
    teachers: dict[str, Callable[[Example, Floats], Cases]] = {
        NAME: _names,
        NO_FIT: _hidden_senses,
        TOGETHER: _multiwords,
    }
    logits = [features.logits(weights) for features in found]
    learned: dict[str, dict[str, Sequence[float]]] = {}
    for about in doubts:
        names = [name for name in distinct(f.doubts for f in found) if name[0] == about]
        parts = [
            (
                rows_of(features.doubts, names, leaders[kept]),
                holds[kept],
                np.broadcast_to(importance, len(leaders))[kept],
            )
            for features, own in zip(found, logits, strict=True)
            for leaders, holds, importance in teachers[about](features.example, own)
            for kept in [np.isin(features.example.standing[leaders], list(standings))]
        ]
        table, holds, importance = map(np.concatenate, zip(*parts, strict=True))
        if not (names and holds.any() and not holds.all()):
            continue
        if about == NO_FIT:
            # Both outcomes count alike while learning, and the prior is set afterwards.
            importance = importance * np.where(
                holds, importance[~holds].sum() / importance[holds].sum(), 1
            )
        fitted = _logistic(table, holds, importance)
        prior = next(n for n, (_, feature) in enumerate(names) if feature.endswith(": prior"))
        fitted[prior] += np.log(LACKING / (1 - LACKING)) * (about == NO_FIT)
        learned |= nested(names, fitted[:, None] * POINTS)  # type: ignore[arg-type]
    return learned


def _logistic(table: Floats, holds: Bools, importance: Floats) -> Floats:
    """Return the weights of a logistic regression: each case is a choice against a row of zeros."""
    rows = np.zeros((2 * len(table), table.shape[1]), np.float32)
    rows[::2] = table
    right = np.column_stack((holds, ~holds)).ravel()
    groups = np.arange(len(rows)) // 2
    choices = Choices(groups, right, np.zeros(len(rows)), np.repeat(importance, 2))
    penalties = np.full((table.shape[1], 1), _PENALTY)
    return regress_by_class(rows, np.ones((len(rows), 1)), choices, penalties, 200)[:, 0]


def _leaders(example: Example, logits: Floats) -> Ints:
    """Return each span's leading candidate, or -1."""
    leaders = np.full(len(example.spans), -1)
    found = example.by_span.leaders(logits)
    found = found[np.isfinite(logits[found])]
    leaders[example.span[found]] = found
    return leaders


def _names(example: Example, logits: Floats) -> Cases:
    """A name is unmatched unless it is a place or thing that the dictionary has."""
    leaders, kinds = _leaders(example, logits), example.names()
    listed = np.bincount(example.span, example.right, len(leaders)) > 0
    proper = gather(example, entries, "kind") != COMMON
    # Whether a firm is WordNet's other bearer of its name, the labels do not say.
    unsure = (
        np.bincount(
            example.span, example.right & proper & (example.standing == GENERAL), len(leaders)
        )
        > 0
    )
    spans = [
        s for s, kind in kinds.items() if leaders[s] >= 0 and not (kind == "other" and unsure[s])
    ]
    holds = np.array([bool(kinds[span]) and not listed[span] for span in spans], bool)
    yield leaders[spans], holds, 1.0


def _multiwords(example: Example, logits: Floats) -> Cases:
    meant = example.together()
    yield _leaders(example, logits)[list(meant)], np.array(list(meant.values()), bool), 1.0


def _hidden_senses(example: Example, logits: Floats) -> Cases:
    """Each labelled word is seen as it is, and with its sense's whole supersense hidden."""
    labelled = np.bincount(example.span, example.exact, len(example.spans)) > 0
    leaders = _leaders(example, logits)[labelled]
    yield leaders, np.zeros(len(leaders), bool), 1.0

    classes = example.shared(levels)[:, CLASS]
    hidden = example.by_span.best(classes * example.exact) == classes
    # A word's part of speech is seldom in doubt, so senses of another one are no rivals.
    rivals = example.competitors(tagged=True) & ~hidden
    leaders = _leaders(example, np.where(rivals, logits, -np.inf))
    yield leaders[leaders >= 0], np.ones((leaders >= 0).sum(), bool), 1.0

    # Less often, the dictionary lacks the word in its part of speech altogether.
    others = labelled[example.span] & ~example.competitors(tagged=True)
    leaders = _leaders(example, np.where(others, logits, -np.inf))
    yield leaders[leaders >= 0], np.ones((leaders >= 0).sum(), bool), _LACKING_CLASS
