"""Arrays that sources derive from a lexicon once, and look up for a passage's candidates."""

from __future__ import annotations

import marshal
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from pylex._support.cache import Arrays
from pylex._support.model import UNSAVED
from pylex._support.progress import progress

if TYPE_CHECKING:
    from pylex._support.model import Model
    from pylex.features.arrays import Ints
    from pylex.features.passage import Passage
    from pylex.lexicons import Lexicon

Hashes = NDArray[np.uint32]

# Raise this whenever a table's contents change.
_VERSION = 6
_BLOCK = 8192
_MANY = 2000
_ZERO = np.zeros(1, np.uint32)
_MULTIPLIER, _SHIFT, _ONE = (np.array(number, np.uint32) for number in (0x9E3779B1, 15, 1))


def hashed(text: str) -> int:
    """Return a number that stands for a text in every lexicon and every process; never 0."""
    return crc32(text.encode("utf-8", "replace")) or 1


def hashes(texts: Iterable[str]) -> Hashes:
    """Return the texts' numbers."""
    return np.fromiter(map(hashed, texts), np.uint32)


def mixed(*parts: Ints | int) -> Hashes:
    """Return numbers that stand for sequences of numbers, element by element."""
    state = _ZERO
    for part in parts:
        state = state ^ np.asarray(part).astype(np.uint32, copy=False)
        state *= _MULTIPLIER
        state ^= state >> _SHIFT
        state += _ONE
    return state


def search(keys: Ints, wanted: Ints, bits: int) -> Ints:
    """Return `keys.searchsorted(wanted)` for hashes of so many bits, sooner if many are wanted.

    A search starts at the keys that share its leading bits. All the searches take each step
    together, so none waits on a branch that was guessed wrong.
    """
    if wanted.size < max(_MANY, len(keys) // 4):
        return keys.searchsorted(wanted)
    leading = len(keys).bit_length()
    sizes = np.bincount(keys >> bits - leading, minlength=1 << leading)
    places = (sizes.cumsum() - sizes).take(wanted >> bits - leading)
    for step in reversed(range(int(sizes.max()).bit_length())):
        places += (keys[(1 << step) - 1 :].take(places, mode="clip") < wanted) * (1 << step)
    return np.asarray(np.minimum(places, len(keys)))


def find(keys: Hashes, wanted: Hashes) -> tuple[Ints, NDArray[np.bool_]]:
    """Return where each wanted number is among sorted keys, and whether it is there at all."""
    places = np.minimum(search(keys, wanted, 32), len(keys) - 1)
    return places, keys.take(places) == wanted


def blocks(size: int, label: str) -> Iterable[slice]:
    """Return slices that cover a table's rows, so that building it takes little memory."""
    return progress([slice(n, n + _BLOCK) for n in range(0, size, _BLOCK)], label)


@lru_cache(maxsize=64)
def derived(lexicon: Lexicon, build: Callable[..., Arrays], model: Model | None = None) -> Arrays:
    """Return `build(lexicon)` or `build(lexicon, model)`, from the cache if it is there."""
    name = f"{build.__name__.strip('_<>')}-{_identity(build)}"
    if model is None:
        return lexicon.derived(name, build)
    if UNSAVED in model.fingerprint:
        return build(lexicon, model)
    return lexicon.derived(f"{name}-{model.fingerprint}", lambda _: build(lexicon, model))


def _identity(build: Callable[..., Arrays]) -> str:
    """Return what tells a builder from any other of the same name, and from its earlier selves."""
    home = f"{build.__module__}.{build.__qualname__}"
    if home.startswith("pylex."):
        return f"{_VERSION}-{hashed(home):08x}"
    return f"{crc32(home.encode() + marshal.dumps(build.__code__, 2)):08x}"


def gather(
    passage: Passage, build: Callable[..., Arrays], column: str, model: Model | None = None
) -> NDArray[Any]:
    """Return a column of a derived table for each candidate, whichever layer it comes from.

    A table has a row for each sense, or else an `index` that leads from senses to its rows.
    """
    values = None
    for layer, candidates, rows in passage.by_layer:
        table = derived(layer, build, model)
        found = table[column].take(table["index"].take(rows) if "index" in table else rows, 0)
        if values is None:
            values = found
        else:
            values[candidates] = found
    return np.asarray(values)
