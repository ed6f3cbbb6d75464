"""Keeps NumPy's matrix products on one thread while pylex works."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[object]:
    """Return a context for products that are too small to gain from threads.

    On a busy machine, threads that wait for each other make tagging several times slower.
    """
    limit: AbstractContextManager[object] = _controller().limit(limits=1, user_api="blas")
    return limit
