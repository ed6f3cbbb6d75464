"""Files, folders and standard input as streams of text, whatever their size."""

import gzip
import io
import os
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from pylex._support.files import decode_blocks
from pylex.errors import PylexError

STDIN = "-"
MAX_LINE = 1 << 24
MAX_EXPANSION = 250

_BLOCK = 1 << 17
_PROBE = 1 << 25
"""This much of a gzip file is unpacked in advance, to refuse a bomb before any is tagged."""
_GZIP = b"\x1f\x8b"


class Input:
    """A file or standard input, which knows how many bytes it has and how many were read."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.name = "<stdin>" if path == STDIN else path
        self.read = 0
        self.status = status(0 if path == STDIN else path)

    @property
    def size(self) -> int | None:
        """The number of bytes, or None for a pipe."""
        return self.status.st_size if self.status and stat.S_ISREG(self.status.st_mode) else None

    def is_file(self, other: os.stat_result | None) -> bool:
        """Say whether this is the same regular file as another, under whatever name."""
        if not (self.status and other and stat.S_ISREG(other.st_mode)):
            return False
        return os.path.samestat(self.status, other)

    def chunks(self) -> Iterator[str]:
        """Yield the text. Raises PylexError if it is missing, damaged or not text."""
        try:
            yield from decode_blocks(self._blocks(), self.name)
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise PylexError(f"{self.name} is damaged or cut short. Copy it again.") from error
        except OSError as error:
            raise PylexError(f"Cannot read {self.name}: {error.strerror}.") from error

    def _blocks(self) -> Iterator[bytes]:
        if self.path == STDIN and sys.stdin is None:
            raise PylexError("Standard input is closed. Give a text, or -i FILE.")
        file: Any  # Standard input can peek, though its type does not say so.
        with (
            nullcontext(sys.stdin.buffer)
            if self.path == STDIN
            else Path(self.path).open("rb") as file
        ):
            stream = self._unpacked(file) if file.peek().startswith(_GZIP) else file
            while block := stream.read(_BLOCK):
                self.read = file.tell() if file.seekable() else self.read + len(block)
                yield block
                if len(block) < _BLOCK:  # At a terminal, reading on would need a second Ctrl-D.
                    return

    def _unpacked(self, file: BinaryIO) -> gzip.GzipFile:
        stream = gzip.GzipFile(fileobj=file)
        if file.seekable():
            if stream.seek(_PROBE) == _PROBE and file.tell() * MAX_EXPANSION < _PROBE:
                raise PylexError(
                    f"{self.name} expands past the limit of {MAX_EXPANSION} times its size. "
                    "If it is real text, unpack it first."
                )
            stream.rewind()
        return stream


def status(file: str | int) -> os.stat_result | None:
    """Return the status of a path or descriptor, or None if there is no such file."""
    try:
        return os.stat(file)  # noqa: PTH116 (Path takes no descriptor)
    except OSError:
        return None


def find_inputs(path: str) -> list[Input]:
    """Return the input that a path names: for a folder, its visible files at any depth, sorted."""
    if path == STDIN or not path or not Path(path).is_dir():
        return [Input(path)]
    found: list[str] = []
    # A folder that cannot be listed is kept, so that reading it reports the cause.
    for folder, folders, names in os.walk(path, onerror=lambda error: found.append(error.filename)):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files = (Path(folder, name) for name in names if not name.startswith("."))
        found.extend(str(file) for file in files if file.is_file() or not file.exists())
    return [Input(file) for file in sorted(found)]


def lines(chunks: Iterable[str], name: str) -> Iterator[str]:
    """Yield lines with their ends. Raises PylexError at one that is past the limit."""
    rest = ""
    for chunk in chunks:
        rest += chunk
        whole: list[str] = []
        if "\n" in chunk or "\r" in chunk:
            # The last line waits for the next chunk, which may finish it or its CRLF.
            *whole, rest = io.StringIO(rest, newline="").readlines()
        yield from whole
        if len(rest) > MAX_LINE:
            raise PylexError(f"{name} has a line over the limit of 16 MB. Split it.")
    yield from io.StringIO(rest, newline="")
