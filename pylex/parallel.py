"""Spread work over processes, or over whatever backend joblib has been given."""

import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from itertools import islice
from typing import TypeVar

from pylex.errors import PylexError

T = TypeVar("T")
R = TypeVar("R")

# joblib runs ahead of a slow consumer without bound, so it gets one round of items at a time.
# Rounds grow until the wait for the last item of each no longer matters.
_FIRST_ROUND = 8
_LARGEST_ROUND = 512
_ROUND_SECONDS = 5.0


def spread(function: Callable[[T], R], items: Iterable[T], jobs: int = 1) -> Iterator[R]:
    """Yield `function(item)` for each item, lazily and in order; -1 jobs is one for each core.

    Raises PylexError if a worker dies.

    >>> list(spread(abs, [-1, 2, -3]))
    [1, 2, 3]
    """
    if jobs == 0:
        raise PylexError("The number of jobs cannot be 0. Give 1 or more, or -1 for every core.")
    return map(function, items) if jobs == 1 else _in_rounds(function, iter(items), jobs)


def batched(items: Iterable[T], weigh: Callable[[T], int], enough: int) -> Iterator[list[T]]:
    """Yield the items in runs, each ending as soon as it weighs enough.

    >>> list(batched(["a", "bc", "def", "g"], len, 3))
    [['a', 'bc'], ['def'], ['g']]
    """
    batch, weight = [], 0
    for item in items:
        batch.append(item)
        weight += weigh(item)
        if weight >= enough:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def _in_rounds(function: Callable[[T], R], items: Iterator[T], jobs: int) -> Iterator[R]:
    from joblib import Parallel, delayed, effective_n_jobs

    size, workers = _FIRST_ROUND, effective_n_jobs(jobs)
    while batch := list(islice(items, size * workers)):
        began = time.monotonic()
        results = Parallel(jobs, return_as="generator")(map(delayed(function), batch))
        try:
            for result in results:  # noqa: UP028 (`yield from` would close it, with a warning)
                yield result
        except BrokenExecutor as error:
            raise PylexError(
                "A worker process died, perhaps for lack of memory. Try again with fewer jobs."
            ) from error
        finally:
            # joblib warns of unused results, but a consumer is free to stop early.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                results.close()
        if time.monotonic() - began < _ROUND_SECONDS:
            size = min(2 * size, _LARGEST_ROUND)
