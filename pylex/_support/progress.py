"""Progress bars, on standard error and only at a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

_DELAY = 0.5


def progress(items: Iterable[T], label: str, *, total: int | None = None) -> Iterable[T]:
    """Yield the items, with a bar once the work has lasted long enough to need one."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, delay=_DELAY, leave=False)


@contextmanager
def meter(
    label: str, total: int | None, *, shown: bool = True
) -> Iterator[Callable[[int], object]]:
    """Yield a function that moves a bar to a number of bytes."""
    if not (shown and sys.stderr.isatty()):
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(desc=label, total=total, unit="B", unit_scale=True, delay=_DELAY, leave=False) as bar:
        yield lambda position: bar.update(position - bar.n)
