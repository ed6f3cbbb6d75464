"""Keeps NumPy's matrix products on one thread while pylex works."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def one_thread() -> AbstractContextManager[object]:
    """Return a context for products that are too small to gain from threads.

    On a busy machine, threads that wait for each other make tagging several times slower.
    """
    if all(library.num_threads == 1 for library in _blas().lib_controllers):
        return nullcontext()
    limit: AbstractContextManager[object] = _blas().limit(limits=1)
    return limit
