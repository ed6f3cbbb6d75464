"""Keeps NumPy's matrix products on one thread while pylex works.

They are too small to gain from more, and on a busy machine threads that wait for each other
make tagging several times slower.
"""

from contextlib import ExitStack
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


class _OneThread:
    """The limit belongs to the process, so the first thread in sets it and the last lifts it."""

    def __init__(self) -> None:
        self._lock, self._limit, self._inside = Lock(), ExitStack(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limit.enter_context(_controller().limit(limits=1, user_api="blas"))
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.close()


one_thread = _OneThread()
