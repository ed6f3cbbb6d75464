"""Learns how many points each feature of each source is worth."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pylex._support.model import POINTS, Weights
from pylex.features.passage import CLASSES, MODERN
from pylex.methods import make_source
from pylex.sources import Source
from pylex.training.doubts import learn_doubts
from pylex.training.examples import Example, each
from pylex.training.features import Features, Name, distinct, nested, rows_of
from pylex.training.regression import Choices, regress_by_class

# A part of speech, or a modern sense, may depart from the common weight of a feature, at a price.
_COMMON_PENALTY, _DEPARTURE_PENALTY, _MODERN_PENALTY = 20.0, 100.0, 20.0
_NEVER = 1e9


def learn_weights(
    names: Iterable[str | Source], examples: Sequence[Example], start: Weights | None = None
) -> tuple[Weights, list[Features]]:
    """Return the sources' weights in points, and the features that they were learned from.

    They are drawn towards `start` and keep its doubts, or else are drawn towards zero. The
    sources' tables must not have been learned from these examples.
    """
    sources = list(map(make_source, names))
    found = [Features(example, sources) for example in each(examples, "Early evidence")]
    early = fit(found, start or {}, steps=30)
    for features, _ in zip(found, each(examples, "Late evidence"), strict=True):
        features.add_late(early)
    weights = {**(start or {}), **fit(found, start or {})}
    return weights, found


def with_doubts(weights: Weights, found: Sequence[Features]) -> Weights:
    """Return the weights with those of the doubts learned anew."""
    return {**weights, **learn_doubts(found, weights)}


def learn_optional(names: Iterable[str], found: Sequence[Features], weights: Weights) -> Weights:
    """Return weights for further sources, to add to the others' points as those stand."""
    sources, more = list(map(make_source, names)), []
    running = [features for features in found if features.example.text.natural]
    for features, example in zip(
        running, each([f.example for f in running], "Options"), strict=True
    ):
        more.append(Features(example, sources))
        more[-1].fixed = features.logits(weights)
        more[-1].add_late({})
    return fit(more, {}) if sources and more else {}


def fit(found: Sequence[Features], start: Weights, steps: int = 120) -> Weights:
    """Return weights for each part of speech, and again for modern senses if there are any."""
    names = distinct(features.columns for features in found)
    parts: list[tuple[Any, ...]] = []
    for features in found:
        example, offset = features.example, features.logits(start)
        importance = np.full(len(example), example.text.importance)
        # A word in running text counts twice: with its part of speech known, and with it in doubt.
        for tagged in (True, False) if example.text.natural else (False,):
            wanted = example.competitors(tagged=tagged)
            wanted &= example.by_span.best(wanted & ~example.right)
            rows = wanted.nonzero()[0]
            columns = example.span + (len(parts) << 32), example.right, offset, importance
            kinds = example.pos[rows], example.standing[rows]
            parts.append(
                (rows_of(features.columns, names, rows), *kinds, *(c[rows] for c in columns))
            )
    table, pos, standing, *choices = map(np.concatenate, zip(*parts, strict=True))
    if not (names and len(table)):
        return start
    classes = np.column_stack((np.ones(len(pos)), np.eye(CLASSES)[pos], standing == MODERN))
    penalties = np.tile(
        [_COMMON_PENALTY, *[_DEPARTURE_PENALTY] * CLASSES, _MODERN_PENALTY], (len(names), 1)
    )
    paired = set[Name]().union(*(features.paired for features in found))
    penalties[[name in paired for name in names], 1:] = _NEVER
    wide = set[Name]().union(*(features.wide for features in found))
    penalties[[name in wide for name in names], -1] = _NEVER
    fitted = regress_by_class(table, classes, Choices(*choices), penalties, steps) * POINTS
    by_pos = fitted[:, :1] + fitted[:, 1:-1]
    changes = np.hstack((by_pos, by_pos + fitted[:, -1:])) if MODERN in standing else by_pos
    weights = []
    for (source, feature), change in zip(names, changes, strict=True):
        before = np.array(start.get(source, {}).get(feature, [0]), float)
        width = 1 if (source, feature) in paired else max(len(change), len(before))
        weights.append(np.resize(change, width) + np.resize(before, width))
    return nested(names, weights)
