"""Conditional logistic regression: weights under which the right option of each group wins."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.optimize import fmin_l_bfgs_b

from pylex.features.arrays import Bools, Floats, Ints


def regress(
    features: Any,
    groups: Ints,
    right: Bools,
    *,
    offset: Floats | float = 0,
    penalty: Floats | float,
    steps: int,
) -> Floats:
    """Return weights for the columns of a matrix that has a row for each option.

    The rows of a group are adjacent, and at least one of them is right.
    """
    starts = np.diff(groups, prepend=-1) != 0
    first, group = np.flatnonzero(starts), starts.cumsum() - 1

    def loss(weights: Any) -> Any:
        logits = features @ weights.astype(np.float32) + offset
        odds = np.exp(logits - np.maximum.reduceat(logits, first)[group], dtype=float) + 1e-300
        total, wanted = np.add.reduceat(odds, first), np.add.reduceat(odds * right, first)
        error = odds / total[group] - odds * right / wanted[group]
        value = np.log(total / wanted).sum() + (penalty * weights) @ weights / 2
        return value, features.T @ error.astype(np.float32) + penalty * weights

    start = np.zeros(features.shape[1])
    weights, _, _ = fmin_l_bfgs_b(loss, start, maxiter=steps, m=6)
    return np.asarray(weights)
