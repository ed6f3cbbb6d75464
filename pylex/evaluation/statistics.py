"""F1, its interval, the paired test and calibration.

The words of a sentence are chosen together, so sentences are what is resampled. A tally has a
row for each sentence: its right answers, its answers and its targets.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Tally = NDArray[np.int64]

RESAMPLES = 2000
SEED = 12345
_BINS = 10


class Score(NamedTuple):
    """Counts, and percentages; `low` and `high` bound the 95% bootstrap interval of F1."""

    targets: int
    answered: int
    right: int
    precision: float
    recall: float
    f1: float
    low: float
    high: float


def percentage(part: float, whole: float) -> float:
    """Return `part` as a percentage of `whole`, or zero if that is zero."""
    return 100 * part / whole if whole else 0.0


def summarise(tally: Tally) -> Score:
    """Return the score of a tally.

    >>> summarise(np.array([[1, 2, 3]]))[3:6]
    (50.0, 33.333333333333336, 40.0)
    """
    right, answered, targets = totals = tally.sum(axis=0).tolist()
    random, size = np.random.default_rng(SEED), len(tally)
    draws = (
        np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES)
    )
    low, high = np.percentile([_f1(draw @ tally) for draw in draws], [2.5, 97.5]).tolist()
    precision, recall = percentage(right, answered), percentage(right, targets)
    return Score(targets, answered, right, precision, recall, _f1(totals), low, high)


def paired_test(first: Tally, second: Tally) -> float:
    """Return the two-sided p-value of the difference in F1, by approximate randomisation."""
    random, ours, theirs = np.random.default_rng(SEED), first.sum(axis=0), second.sum(axis=0)
    observed, change = abs(_f1(ours) - _f1(theirs)), second - first
    swaps = (random.integers(2, size=len(change)) @ change for _ in range(RESAMPLES))
    extreme = sum(abs(_f1(ours + swap) - _f1(theirs - swap)) >= observed - 1e-9 for swap in swaps)
    return (extreme + 1) / (RESAMPLES + 1)


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """Return the expected calibration error over ten bins of equal width.

    >>> calibration_error([0.75, 0.75], [True, False])
    0.25
    """
    claimed = np.array(confidences)
    bins = np.minimum(claimed * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, claimed - np.array(right))).sum() / len(claimed))


def _f1(totals: Tally) -> float:
    right, answered, targets = map(int, totals)
    return percentage(2 * right, answered + targets)
