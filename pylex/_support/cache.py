"""The user's cache: folders that are built once, appear whole, and can always be rebuilt."""

import json
import os
import shutil
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pylex._support import pruning
from pylex._support.files import sync
from pylex.errors import PylexError

Arrays = Mapping[str, NDArray[Any]]

SMALL = 1 << 18
"""A file of fewer bytes is read whole, since keeping it open or mapped takes a descriptor."""

_MANIFEST = "manifest.json"


def root() -> Path:
    """Return the cache folder: `$PYLEX_CACHE`, or the platform's usual place."""
    if chosen := os.environ.get("PYLEX_CACHE"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("pylex")


@contextmanager
def holding(name: str) -> Iterator[None]:
    """Keep every process from pruning the folder `name`, which need not exist yet."""
    with suppress(OSError):  # Building reports it.
        # The cache holds users' own dictionaries, which may be private.
        root().mkdir(0o700, parents=True, exist_ok=True)
    release = pruning.hold(root(), name)
    try:
        yield
    finally:
        release()


def folder(name: str, fill: Callable[[Path], object]) -> Path:
    """Return the cache folder `name`, calling `fill` on an empty one if it is missing or damaged.

    The name must change whenever the contents would. Raises PylexError if it cannot be written.
    """
    path = root() / name
    with holding(name):
        if built := not is_whole(path):
            _build_once(path, fill)
        if pruning.note_use(path) or built:
            pruning.prune(root())
    return path


def arrays(name: str, build: Callable[[], Arrays]) -> Arrays:
    """Return the arrays that `build` makes, which are kept under `name`."""

    def fill(path: Path) -> None:
        for key, array in build().items():
            np.save(path / f"{key}.npy", array)

    with holding(name):
        return {file.stem: load_array(file) for file in sorted(folder(name, fill).glob("*.npy"))}


def load_array(file: Path) -> NDArray[Any]:
    """Return a saved array, read-only. A large one is mapped from disk."""
    array = np.load(file, mmap_mode=None if file.stat().st_size < SMALL else "r")
    array.flags.writeable = False
    return np.asarray(array)


def is_whole(path: Path) -> bool:
    """Say whether a cache folder was finished and still holds what it held then."""
    try:
        manifest = json.loads((path / _MANIFEST).read_bytes())
        return all(_unchanged(path / file, *stamp) for file, stamp in manifest.items())
    except (OSError, ValueError, TypeError, AttributeError):
        return False


def _build_once(path: Path, fill: Callable[[Path], object]) -> None:
    from filelock import FileLock

    try:
        path.parent.mkdir(0o755, parents=True, exist_ok=True)
        with FileLock(path.with_name(f"{path.name}.lock")):
            if not is_whole(path):
                _build(path, fill)
    except OSError as error:
        raise PylexError(
            f"Cannot write the cache at {path}: {error.strerror or error}. "
            "Set PYLEX_CACHE to a folder that you can write, on a disk with free space."
        ) from error


def _build(path: Path, fill: Callable[[Path], object]) -> None:
    partial = path.with_name(f"{path.name}.partial")
    # A reader must never find a sound manifest beside files that are being removed.
    (path / _MANIFEST).unlink(missing_ok=True)
    for stale in (path, partial):
        shutil.rmtree(stale, ignore_errors=True)
    partial.mkdir(0o755)
    try:
        fill(partial)
        files = [file for file in partial.rglob("*") if file.is_file()]
        manifest = {str(file.relative_to(partial)): _seal(file) for file in files}
        (partial / _MANIFEST).write_text(json.dumps(manifest))
        partial.rename(path)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _seal(file: Path) -> tuple[int, int, int]:
    sync(file)
    status = file.stat()
    # Backdating makes any later write show, however coarse the file system's clock.
    os.utime(file, (status.st_atime, status.st_mtime - 2))
    return status.st_size, file.stat().st_mtime_ns, _checksum(file)


def _unchanged(file: Path, size: int, modified: int, checksum: int) -> bool:
    # Only a file that was written or copied since is worth reading through.
    status = file.stat()
    return status.st_size == size and (
        status.st_mtime_ns == modified or _checksum(file) == checksum
    )


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
