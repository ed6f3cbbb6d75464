"""Array types, and operations on runs of adjacent items."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


class Runs:
    """Groups of adjacent items that have the same key. Arrays are (items,) unless they say not.

    >>> Runs(np.array([4, 4, 9])).best(np.array([1, 3, 2]))
    array([3, 3, 2])
    """

    def __init__(self, keys: Ints) -> None:
        opens = np.empty(len(keys) + 1, bool)
        opens[0] = opens[-1] = True
        np.not_equal(keys[1:], keys[:-1], out=opens[1:-1])
        self.first: Ints = opens.nonzero()[0]
        """(runs + 1,) Each run's first item, and then the number of items."""
        self.starts: Ints = self.first[:-1]
        opens[0] = False
        self.number: Ints = np.add.accumulate(opens[:-1], dtype=int)
        """Each item's run."""

    def best(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return the largest value in each item's run."""
        return np.maximum.reduceat(values, self.starts).take(self.number)

    def total(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return the sum of each item's run."""
        return np.add.reduceat(values, self.starts).take(self.number)

    def leaders(self, values: NDArray[Any]) -> Ints:
        """Return (runs,) the first item of each run that has its largest value."""
        found = (values == self.best(values)).nonzero()[0]
        return np.asarray(found[found.searchsorted(self.starts)])

    def softmax(self, logits: Floats) -> Floats:
        """Return each item's probability in its run; zero if its logit is minus infinity."""
        odds = np.exp(logits - np.maximum(self.best(logits), -1e30))
        return np.asarray(odds / np.maximum(self.total(odds), 1))

    def places(self, keys: NDArray[Any]) -> Ints:
        """Return each item's place in its run, from 0, when that is sorted by the keys."""
        return np.argsort(np.lexsort((keys, self.number))) - self.starts[self.number]


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """Return the sorted keys without repeats, and each item's place among them.

    It is `np.unique`, at a third of the cost for one sentence's items.

    >>> distinct(np.array([7, 3, 7]))
    (array([3, 7]), array([1, 0, 1]))
    """
    bits = len(keys).bit_length()
    if bits > 10 and 0 <= keys.min() <= keys.max() < 1 << 63 - bits:
        # Sorting keys that carry their places is three times as fast as `argsort`.
        order = np.sort(keys.astype(int) << bits | np.arange(len(keys))) & (1 << bits) - 1
    else:
        order = keys.argsort()
    runs, places = Runs(keys[order]), np.empty(len(keys), int)
    places[order] = runs.number
    return keys[order[runs.starts]], places


def column_best(table: NDArray[Any]) -> tuple[Ints, NDArray[Any]]:
    """Return `argmax(0)` and `max(0)` of a table of few rows, in a fifth of the time.

    >>> column_best(np.array([[1, 5], [3, 5]]))
    (array([1, 0], dtype=uint8), array([3, 5]))
    """
    best = np.maximum.reduce(table)
    countdown = np.arange(len(table), 0, -1, dtype=np.uint8)[:, None]
    return len(table) - np.maximum.reduce((table == best) * countdown), best


def ranges(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Return the items of several ranges in a row: which range each is in, and its value.

    >>> ranges(np.array([5, 0]), np.array([2, 1]))
    (array([0, 0, 1]), array([5, 6, 0]))
    """
    owner = np.arange(len(sizes)).repeat(sizes)
    return owner, np.arange(len(owner)) + (starts + sizes - sizes.cumsum())[owner]


def cross(first: Ints, groups: Ints, others: Ints, among: Bools) -> tuple[Ints, Ints, Ints]:
    """Pair each group's items `among` these with the other group's; return link, left, right.

    `first` has each group's first item, and then the number of items.
    """
    kept = among.nonzero()[0]
    first = kept.searchsorted(first)
    sizes = first[1:] - first[:-1]
    link, cell = ranges(np.zeros(len(groups), int), sizes[groups] * sizes[others])
    row, column = np.divmod(cell, sizes[others][link])
    return link, kept[first[groups][link] + row], kept[first[others][link] + column]
