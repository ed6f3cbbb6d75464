"""Look-up tables kept as flat arrays, which are usable as soon as they are mapped from disk."""

from collections.abc import Collection, Sequence
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from pylex._support.cache import Arrays


def index_arrays(name: str, keys: Collection[str], owners: ArrayLike | None = None) -> Arrays:
    """Return the arrays of an Index of distinct keys, none of which holds a line break.

    `owners[n]` is the number of the key that lists n among its members.
    """
    encoded = [key.encode() for key in keys]
    buckets = np.fromiter(map(crc32, encoded), np.int64, len(keys)) % (len(keys) + 1)
    lengths = np.fromiter(map(len, encoded), np.int64, len(keys)) + 1
    arrays: Arrays = {
        "text": np.frombuffer(b"\n".join(encoded), np.uint8),
        "offsets": np.append(0, lengths.cumsum()).astype(np.uint32),
        **_grouped("bucket", buckets, len(keys) + 1),
        **({} if owners is None else _grouped("member", owners, len(keys))),
    }
    return {f"{name}-{part}": array for part, array in arrays.items()}


def _grouped(name: str, groups: ArrayLike, count: int) -> Arrays:
    """Return the positions of `groups` sorted by group, and where each group starts among them."""
    groups = np.asarray(groups, np.int64)
    starts = np.append(0, np.bincount(groups, minlength=count).cumsum())
    return {
        f"{name}-starts": starts.astype(np.uint32),
        f"{name}-items": groups.argsort(kind="stable").astype(np.uint32),
    }


class Index:
    """A hash table from texts to their numbers, and to the numbers that each lists.

    >>> index = Index("pets", index_arrays("pets", ["cat", "dog"], [1, 0, 1]))
    >>> index.find("dog"), index.find("eel"), index.members("dog")
    (1, None, [0, 2])
    """

    def __init__(self, name: str, arrays: Arrays) -> None:
        # A memoryview gives plain numbers, and several times faster than an array does.
        own = (key for key in arrays if key.startswith(f"{name}-"))
        parts = {key.removeprefix(f"{name}-"): arrays[key].data for key in own}
        self._text, self._offsets = parts["text"], parts["offsets"]
        self._buckets, self._items = parts["bucket-starts"], parts["bucket-items"]
        self._starts: Sequence[int] = parts.get("member-starts", ())
        self._members: Sequence[int] = parts.get("member-items", ())
        self._size = len(self._offsets)

    def find(self, key: str) -> int | None:
        """Return the number of a key, if it is there."""
        wanted = key.encode("utf-8", "surrogatepass")
        bucket, offsets = crc32(wanted) % self._size, self._offsets
        for number in self._items[self._buckets[bucket] : self._buckets[bucket + 1]]:
            if self._text[offsets[number] : offsets[number + 1] - 1].tobytes() == wanted:
                return number
        return None

    def members(self, key: str) -> list[int]:
        """Return the numbers that a key lists, in order."""
        if (number := self.find(key)) is None:
            return []
        return list(self._members[self._starts[number] : self._starts[number + 1]])

    def key(self, number: int) -> str:
        """Return the key that has a number."""
        return str(self._text[self._offsets[number] : self._offsets[number + 1] - 1], "utf-8")

    def keys(self) -> list[str]:
        """Return the keys in the order of their numbers."""
        return str(self._text, "utf-8").split("\n") if self._size > 1 else []
