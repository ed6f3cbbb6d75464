"""The loss and the optimiser that every learner shares."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pylex._support.progress import progress

Array = NDArray[Any]
Batch = TypeVar("Batch")

_WARM_UP_STEPS = 30
_MEAN_DECAY, _SQUARE_DECAY = 0.9, 0.99


class Rows(NamedTuple):
    """The gradient of an embedding table: distinct rows (n,), and their values (n, width)."""

    rows: Array
    values: Array


Parameters = dict[str, Array]
Gradients = Mapping[str, Array | Rows]


def softmax_loss(
    logits: Array, starts: Array, right: Array, importance: Array | None = None
) -> tuple[float, Array]:
    """Return the cross-entropy of groups of options, and its gradient by the logits.

    `logits` and `right` are (options,). Each group begins at one of `starts` and has one or more
    right options, whose probabilities add up. A logit of minus infinity is no option. A group's
    loss is multiplied by its `importance`, which is (groups,).

    >>> softmax_loss(np.zeros(2), np.array([0]), np.array([True, False]))
    (0.69..., array([-0.5,  0.5]))
    """
    group = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(logits)))

    def softmax(values: Array) -> tuple[Array, Array]:
        top = np.maximum.reduceat(values, starts)
        odds = np.exp(values - top[group])
        total = np.add.reduceat(odds, starts)
        return odds / total[group], top + np.log(total)

    predicted, log_total = softmax(logits)
    target, log_right = softmax(np.where(right, logits, -np.inf))
    losses, gradient = log_total - log_right, predicted - target
    if importance is not None:
        losses, gradient = losses * importance, gradient * importance[group]
    return float(losses.sum(dtype=float)), gradient


def minimise(
    loss: Callable[[Parameters, Batch], tuple[float, Gradients]],
    parameters: Parameters,
    batches: Sequence[Batch],
    learning_rates: Mapping[str, float],
    *,
    damping: float = 0.01,
    label: str = "Learning",
) -> None:
    """Take a step of gradient descent on each batch, changing the parameters in place.

    A dense gradient takes a step of Adam, whose rate warms up and then falls to zero. `Rows` take
    one of AdaGrad, whose sums start at `damping`, so that rare rows move little.
    """
    moments: dict[str, Array] = {}
    for step, batch in enumerate(progress(batches, label), 1):
        schedule = min(step / _WARM_UP_STEPS, 1) * (1 - step / (len(batches) + 1))
        for name, gradient in loss(parameters, batch)[1].items():
            values, rate = parameters[name], learning_rates[name]
            if isinstance(gradient, Rows):
                if name not in moments:
                    moments[name] = np.full(len(values), damping, np.float32)
                _adagrad(values, gradient, moments[name], rate)
            else:
                if name not in moments:
                    moments[name] = np.zeros((2, *values.shape), np.float32)
                correction = (1 - _SQUARE_DECAY**step) ** 0.5
                _adam(values, gradient, moments[name], rate * schedule * correction)


def _adagrad(table: Array, gradient: Rows, squares: Array, rate: float) -> None:
    rows, values = gradient
    squares[rows] += np.einsum("ij,ij->i", values, values) / values.shape[1]
    table[rows] -= values * (rate / np.sqrt(squares[rows]))[:, None]


def _adam(values: Array, gradient: Array, moments: Array, rate: float) -> None:
    mean, square = moments
    mean += (1 - _MEAN_DECAY) * (gradient - mean)
    square += (1 - _SQUARE_DECAY) * (gradient * gradient - square)
    values -= rate * mean / (np.sqrt(square) + 1e-6)


def dropout(values: Array, rate: float, random: np.random.Generator) -> Array:
    """Return the values with a share of them zeroed, and the rest scaled up to make up for it."""
    kept = random.integers(256, size=values.shape, dtype=np.uint8) >= round(256 * rate)
    return np.asarray(values * kept / np.float32(1 - rate))
