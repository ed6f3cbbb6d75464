"""Keep the cache bounded, and never remove what any process is using.

A folder is in use while a process has a shared lock on its byte of one lock file. That takes
one descriptor however many folders are held, and the system lets go when a process dies.
"""

import fcntl
import os
import re
import shutil
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from threading import RLock
from zlib import crc32

KEPT = {"mapping": 8, "lexicon": 32, "layer": 32}
"""How many mappings, files and renamed layers stay compiled, besides any that are in use."""
ORIGIN = "origin.txt"
"""Names the file that a folder was compiled from."""
VERSIONS_OF_A_FILE = 2
DAY = 24 * 60 * 60
STALE_AFTER = 14 * DAY
"""How long a superseded folder must lie unused, as another installation may share the cache."""

_LOCKS = "in-use"
_DOWNLOADED = re.compile(r"data$|encoder-")
_DICTIONARY = re.compile(rf"({'|'.join(KEPT)})-[\da-f]+")
_VERSION = re.compile(r"-[a-f]*\d[\da-f]*\b(?:\.\d+\b)*")
_LEFTOVER = re.compile(r"\.(?:lock|partial)$")

# A process's own locks never stand in its way, so it counts them here. The garbage collector
# may release one at any time, which is why the mutex is re-entrant.
_mutex = RLock()
_held: defaultdict[Path, Counter[int]] = defaultdict(Counter)
_descriptors: dict[Path, int] = {}


def hold(root: Path, name: str) -> Callable[[], None]:
    """Mark a folder of the cache at `root` as in use, until the returned function is called."""
    root, byte = root.resolve(), _byte(name)

    def release() -> None:
        with _mutex:
            _held[root][byte] -= 1
            if not _held[root][byte]:
                del _held[root][byte]
                _lock(root, byte, fcntl.LOCK_UN)
            # Closing any descriptor of a file drops all of the process's locks on it.
            if not _held[root] and root in _descriptors:
                os.close(_descriptors.pop(root))

    with _mutex:
        _held[root][byte] += 1
        _lock(root, byte, fcntl.LOCK_SH)
    return release


def note_use(folder: Path) -> bool:
    """Record that a folder was used, and say whether it had lain unused for a day."""
    try:
        idle = time.time() - folder.stat().st_mtime
        os.utime(folder, ns=(time.time_ns(),) * 2)
    except OSError:  # A cache may be read-only.
        return False
    return idle > DAY


def prune(root: Path) -> None:
    """Remove surplus dictionaries and stale versions, each with the tables derived from it."""
    with suppress(OSError):  # Another process is pruning.
        with os.scandir(root) as listing:
            entries = list(listing)
        folders = [
            entry
            for entry in entries
            if entry.is_dir(follow_symlinks=False)
            and not _DOWNLOADED.match(entry.name)
            and not _LEFTOVER.search(entry.name)
        ]
        folders.sort(key=lambda entry: -entry.stat().st_mtime_ns)
        names = [entry.name for entry in entries]
        for name in (*_surplus(folders), *_stale(folders), *_abandoned(names)):
            _remove(root.resolve(), name, names)


def _surplus(folders: list[os.DirEntry[str]]) -> Iterator[str]:
    """Yield the dictionaries beyond the limits, given folders with the last used first."""
    kinds, origins = Counter[str](), Counter[bytes]()
    for folder in folders:
        if match := _DICTIONARY.fullmatch(folder.name):
            mark = Path(folder, ORIGIN)
            origin = mark.read_bytes() if mark.exists() else folder.name.encode()
            origins[origin] += 1
            kinds[match[1]] += origins[origin] <= VERSIONS_OF_A_FILE
            if origins[origin] > VERSIONS_OF_A_FILE or kinds[match[1]] > KEPT[match[1]]:
                yield folder.name


def _stale(folders: list[os.DirEntry[str]]) -> Iterator[str]:
    """Yield the long unused folders whose names differ from a later one's only in versions."""
    families = set()
    for folder in folders:
        dictionary = match[0] if (match := _DICTIONARY.match(folder.name)) else ""
        family = dictionary + _VERSION.sub("", folder.name.removeprefix(dictionary))
        if family in families and time.time() - folder.stat().st_mtime > STALE_AFTER:
            yield folder.name
        families.add(family)


def _abandoned(names: list[str]) -> set[str]:
    """Return the dictionaries that are not there, but left a lock or a table: faulty ones do."""
    return {match[0] for name in names if (match := _DICTIONARY.match(name))}.difference(names)


def _remove(root: Path, name: str, names: list[str]) -> None:
    """Remove a folder and all that is named after it, unless it is in use."""
    byte = _byte(name)
    named_after = re.compile(rf"(?:^|\+){re.escape(name)}(?:$|[.+])").search
    with _mutex:
        if byte in _held[root] or not _lock(root, byte, fcntl.LOCK_EX | fcntl.LOCK_NB):
            return
        try:
            for other in filter(named_after, names):
                # A table, finished or not, whose dictionary is in another cache.
                if _byte(_LEFTOVER.sub("", other)) in _held[root]:
                    continue
                if (root / other).is_dir():
                    shutil.rmtree(root / other, ignore_errors=True)
                else:
                    (root / other).unlink(missing_ok=True)
        finally:
            _lock(root, byte, fcntl.LOCK_UN)


def _byte(name: str) -> int:
    return crc32(os.fsencode(name)) >> 1


def _lock(root: Path, byte: int, operation: int) -> bool:
    """Lock or unlock a byte, and say whether that worked. Without locks, nothing is pruned."""
    try:
        if root not in _descriptors:
            _descriptors[root] = os.open(root / _LOCKS, os.O_RDWR | os.O_CREAT, 0o666)
        fcntl.lockf(_descriptors[root], operation, 1, byte)
    except OSError:
        return False
    return True
