"""Keeps the garbage collector and the allocator from taking a quarter of tagging's time."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_LARGE_BLOCK = 30 << 20


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the garbage collector for work that makes many objects and next to no cycles."""
    # Only whoever finds it on turns it off, so that threads cannot leave it off between them.
    if enabled := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def collect_seldom() -> None:
    """Tune the collector of a process that is pylex's own: a worker, or the command."""

    def keep_survivors(phase: str, info: dict[str, int]) -> None:
        if phase == "stop" and info["generation"] == 2:
            gc.freeze()

    gc.set_threshold(1_000_000, 50, 100)
    # joblib's workers collect every second, which would walk all the look-up tables each time.
    gc.callbacks.append(keep_survivors)
    atexit.register(gc.freeze)  # Nor need they be walked and freed on the way out.


@cache
def reuse_pages() -> None:
    """Free one large block, after which glibc keeps a passage's arrays' pages for the next."""
    bytes(_LARGE_BLOCK)
