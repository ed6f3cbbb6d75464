"""Vectors that are computed when first needed and then kept on disk."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from pylex._support import cache
from pylex._support.progress import progress
from pylex.errors import PylexError
from pylex.features.encoder.transformer import Vectors, across_cores

_BATCH = 256
_WANTED = "SELECT key, vector FROM vectors WHERE key IN (SELECT value FROM json_each(?))"


def stored(name: str, keys: Sequence[str], compute: Callable[[list[str]], Vectors]) -> Vectors:
    """Return a vector for each key, calling `compute` on the keys that the store lacks.

    Threads and processes can share a store. Its name must change whenever a vector would.
    Raises PylexError if the cache cannot be written.
    """
    blobs = _blobs(name, keys, compute, "Reading definitions")
    return np.frombuffer(b"".join(blobs), np.float16).reshape(len(keys), -1).astype(np.float32)


def kept(
    name: str, windows: Sequence[list[int]], read: Callable[[list[int]], Vectors]
) -> list[Vectors]:
    """Return a vector for each piece of each window, reading those that the store lacks."""
    keys = [hashlib.sha256(json.dumps(window).encode()).hexdigest()[:24] for window in windows]
    by_key = dict(zip(keys, windows, strict=True))
    blobs = _blobs(name, keys, lambda missing: across_cores(read, map(by_key.__getitem__, missing)))
    return [
        np.frombuffer(blob, np.float16).reshape(len(window), -1).astype(np.float32)
        for blob, window in zip(blobs, windows, strict=True)
    ]


def _blobs(
    name: str,
    keys: Sequence[str],
    compute: Callable[[list[str]], Iterable[Vectors]],
    label: str = "Encoding",
) -> list[bytes]:
    path = cache.folder("vectors-2", lambda _: None) / f"{name}.sqlite"
    found = dict(_execute(path, _WANTED, [(json.dumps(keys),)]))
    missing = [key for key in dict.fromkeys(keys) if key not in found]
    for start in progress(range(0, len(missing), _BATCH), label):
        batch = missing[start : start + _BATCH]
        # Fresh vectors are rounded like stored ones, so the cache's state changes no result.
        rounded = (vectors.astype(np.float16).tobytes() for vectors in compute(batch))
        fresh = list(zip(batch, rounded, strict=True))
        _execute(path, "INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh)
        found.update(fresh)
    return [found[key] for key in keys]


def _execute(
    path: Path, statement: str, rows: Sequence[tuple[object, ...]], *, repair: bool = True
) -> list[tuple[str, bytes]]:
    try:
        with closing(sqlite3.connect(path, timeout=600)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector)")
            return [found for row in rows for found in database.execute(statement, row)]
    except sqlite3.DatabaseError as error:
        if repair and error.sqlite_errorname in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
            path.unlink(missing_ok=True)
            return _execute(path, statement, rows, repair=False)
        raise PylexError(
            f"Cannot use the cache at {path}: {error}. "
            "Free some space, or set PYLEX_CACHE to another folder."
        ) from error
