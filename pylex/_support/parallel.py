"""Spread work over processes, or over whatever backend joblib has been given."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import TypeVar

from pylex._support.memory import collect_seldom
from pylex.errors import PylexError

T = TypeVar("T")
R = TypeVar("R")

# joblib runs ahead of a slow consumer without bound, so it gets one round of items at a time.
# A round lasts long enough that the wait for its last item does not matter.
_SMALLEST_ROUND = 8
_LARGEST_ROUND = 256
_ROUND_SECONDS = 15.0
_WATCH_SECONDS = 0.5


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


def _start_worker(owner: int) -> None:
    collect_seldom()
    threading.Thread(target=_exit_with, args=(owner,), daemon=True).start()


def _exit_with(owner: int) -> None:
    """End this worker once the process that it serves has ended, even by SIGKILL."""
    # An orphan gets a new parent. Signal 0 finds an owner that died before the worker started.
    parent = os.getppid()
    with suppress(ProcessLookupError):
        while os.getppid() == parent:
            os.kill(owner, 0)
            time.sleep(_WATCH_SECONDS)
    os._exit(1)


def _in_rounds(function: Callable[[T], R], items: Iterator[T], jobs: int) -> Iterator[R]:
    from joblib import effective_n_jobs

    size, workers = _SMALLEST_ROUND, effective_n_jobs(jobs)
    while batch := list(islice(items, size * workers)):
        began = time.perf_counter()
        yield from _round(function, batch, jobs)
        fitting = int(size * _ROUND_SECONDS / (time.perf_counter() - began))
        size = min(max(fitting, _SMALLEST_ROUND), _LARGEST_ROUND)


def _round(function: Callable[[T], R], items: list[T], jobs: int) -> Iterator[R]:
    from concurrent.futures import BrokenExecutor

    from joblib import Parallel, delayed

    results = None
    with Parallel(
        jobs,
        return_as="generator",
        batch_size=1,
        initializer=_start_worker,
        initargs=(os.getpid(),),
    ) as pool:
        try:
            with _ctrl_c_deferred():
                results = pool(map(delayed(function), items))
            for result in results:  # noqa: UP028 (`yield from` would close it, with a warning)
                yield result
        except BrokenExecutor as error:
            raise PylexError(
                "A worker process died, perhaps for lack of memory. Try again with fewer jobs."
            ) from error
        finally:
            # joblib warns of unused results, but a consumer is free to stop early.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                if results is not None:
                    results.close()


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """Hold back Ctrl-C while workers are spawned. They inherit that, and print no tracebacks."""
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Started later, it would lift the hold.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
