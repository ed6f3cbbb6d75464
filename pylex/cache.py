"""The user's cache: folders that are built once, appear whole, and can always be rebuilt."""

import json
import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pylex.errors import PylexError

Arrays = Mapping[str, NDArray[Any]]

_MANIFEST = "manifest.json"


def root() -> Path:
    """Return the cache folder: `$PYLEX_CACHE`, or the platform's usual place."""
    if chosen := os.environ.get("PYLEX_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("pylex")


def folder(name: str, fill: Callable[[Path], object]) -> Path:
    """Return the cache folder `name`, calling `fill` on an empty one if it is missing or damaged.

    The name must change whenever the contents would. Raises PylexError if it cannot be written.
    """
    path = root() / name
    if is_whole(path):
        return path
    from filelock import FileLock

    partial = path.with_name(f"{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f"{path.name}.lock")):
            if not is_whole(path):
                for stale in (path, partial):
                    shutil.rmtree(stale, ignore_errors=True)
                partial.mkdir()
                try:
                    fill(partial)
                    (partial / _MANIFEST).write_text(json.dumps(_sizes(partial)))
                    partial.rename(path)
                finally:
                    shutil.rmtree(partial, ignore_errors=True)
    except OSError as error:
        raise PylexError(
            f"Cannot write the cache at {path}: {error.strerror or error}. "
            "Free some space, or set PYLEX_CACHE to another folder."
        ) from error
    return path


def arrays(name: str, build: Callable[[], Arrays]) -> Arrays:
    """Return the arrays that `build` makes, kept under `name` and mapped from disk."""

    def fill(path: Path) -> None:
        for key, array in build().items():
            np.save(path / key, array)

    files = folder(name, fill).glob("*.npy")
    return {file.stem: np.asarray(np.load(file, mmap_mode="r")) for file in files}


def _sizes(path: Path) -> dict[str, int]:
    files = (file for file in path.rglob("*") if file.is_file())
    return {str(file.relative_to(path)): file.stat().st_size for file in files}


def is_whole(path: Path) -> bool:
    """Say whether a cache folder was finished and still has all that it had then."""
    try:
        sizes = json.loads((path / _MANIFEST).read_text())
        return all((path / file).stat().st_size == size for file, size in sizes.items())
    except (OSError, ValueError):
        return False
