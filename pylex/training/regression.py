"""Conditional logistic regression: weights under which the right option of each group wins."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import fmin_l_bfgs_b
from scipy.sparse.linalg import LinearOperator

from pylex.features.arrays import Bools, Floats, Ints, Runs
from pylex.training.optimiser import softmax_loss


class Choices(NamedTuple):
    """Options to choose among. The options of a group are adjacent, and one or more is right."""

    groups: Ints
    right: Bools
    offset: Floats
    """The logit that each option has before its features count."""
    importance: Floats
    """How much each option's group counts."""


def regress(features: Any, choices: Choices, *, penalty: Floats | float, steps: int) -> Floats:
    """Return weights for the columns of a matrix (options, features), under an L2 penalty.

    The loss is convex, so L-BFGS finds its minimum in far fewer passes than gradient descent.
    """
    starts = Runs(choices.groups).starts
    importance = choices.importance[starts].astype(np.float32)
    offset = choices.offset.astype(np.float32)

    def loss(weights: Any) -> Any:
        logits = features @ weights.astype(np.float32) + offset
        value, gradient = softmax_loss(logits, starts, choices.right, importance)
        return value + (penalty * weights) @ weights / 2, features.T @ gradient + penalty * weights

    weights, _, _ = fmin_l_bfgs_b(loss, np.zeros(features.shape[1]), maxiter=steps, m=10)
    return np.asarray(weights)


def regress_by_class(
    table: Floats, classes: Floats, choices: Choices, penalties: Floats, steps: int = 100
) -> Floats:
    """Return weights (features, classes), where an option's weight is the sum over its classes.

    `table` is (options, features), `classes` (options, classes) of zeros and ones, and
    `penalties` (features, classes) are for features of unit variance.
    """
    # Weights converge sooner on a common scale.
    spread = table.std(0).clip(0.05)
    table, classes = (table / spread).astype(np.float32), classes.astype(np.float32)
    shape = table.shape[1], classes.shape[1]
    scale = ((penalties + classes.sum(0) / 20) ** -0.5).astype(np.float32)
    features = LinearOperator(
        (len(table), shape[0] * shape[1]),
        lambda weights: np.einsum("ij,ij->i", table @ (weights.reshape(shape) * scale), classes),
        lambda gradient: (table.T @ (classes * gradient[:, None]) * scale).ravel(),
        dtype=np.float32,
    )
    fitted = regress(features, choices, penalty=(penalties * scale**2).ravel(), steps=steps)
    return np.asarray(fitted.reshape(shape) * scale / spread[:, None])
