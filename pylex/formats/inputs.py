"""Files, folders and standard input as streams of text, whatever their size."""

import gzip
import io
import os
import re
import select
import stat
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, AnyStr, BinaryIO

from pylex._support.files import decode_blocks
from pylex._support.parallel import batched
from pylex.errors import PylexError

STDIN = "-"
MAX_LINE = 1 << 24
MAX_EXPANSION = 250
MAX_WHOLE = 1 << 27
"""The limit on a file of a kind that is read whole."""

_BLOCK = 1 << 17
_PROBE = 1 << 25
"""This much of a gzip file is unpacked in advance, to refuse a bomb before any is tagged."""
_GZIP = b"\x1f\x8b"
# How many seconds of silence on a pipe are a pause. A writer that sends whole buffers has longer,
# and so has one that stops within a sentence.
_PAUSE, _LONG_PAUSE, _BUFFER = 0.001, 0.5, 4096
_SENTENCE_END = re.compile(rb"[.!?}\n][\"')]*\s*\n\Z")  # A brace ends a line of JSON.


class Input:
    """A file or standard input, which knows how many bytes it has and how many were read."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.name = "<stdin>" if path == STDIN else path
        self.read = 0
        self.paused = False
        """True if the latest block ended a line, and its writer has sent nothing since."""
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
        return decode_blocks(self.blocks(), self.name)

    def blocks(self, *, prose: bool = False) -> Iterator[bytes]:
        """Yield the bytes, unpacked. Raises PylexError if they are missing or damaged.

        In `prose`, a sentence may run on to the next line.
        """
        if self.path == STDIN and sys.stdin is None:
            raise PylexError("Standard input is closed. Give a text, or -i FILE.")
        file: Any  # Standard input can peek, though its type does not say so.
        try:
            with (
                nullcontext(sys.stdin.buffer)
                if self.path == STDIN
                else Path(self.path).open("rb") as file
            ):
                stream = self._unpacked(file) if file.peek().startswith(_GZIP) else file
                live = stream is file and not file.seekable()
                for block in (
                    self._arrivals(file, prose) if live else iter(lambda: stream.read(_BLOCK), b"")
                ):
                    self.read = file.tell() if file.seekable() else self.read + len(block)
                    yield block
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise PylexError(f"{self.name} is damaged or cut short. Copy it again.") from error
        except OSError as error:
            raise PylexError(f"Cannot read {self.name}: {error.strerror}.") from error

    def _arrivals(self, pipe: io.BufferedReader, prose: bool) -> Iterator[bytes]:
        """Yield full blocks while the writer keeps up, and else what came before it paused."""
        block = b""
        while part := pipe.read1(_BLOCK):
            block += part
            unfinished = prose and not _SENTENCE_END.search(block[-8:])
            patience = _LONG_PAUSE if unfinished or not len(part) % _BUFFER else _PAUSE
            self.paused = part.endswith(b"\n") and not select.select([pipe], [], [], patience)[0]
            if self.paused or len(block) >= _BLOCK:
                yield block
                block = b""
        self.paused = False
        if block:
            yield block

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


def whole(parts: Iterator[AnyStr], name: str) -> AnyStr:
    """Return the blocks or chunks of an input joined. Raises PylexError past the limit."""
    taken = next(batched(parts, len, MAX_WHOLE + 1))
    if sum(map(len, taken)) > MAX_WHOLE:
        raise PylexError(f"{name} is over the limit of 128 MB for its format. Split it.")
    return taken[0][:0].join(taken)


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


class Lines:
    """The lines of some text, with their ends. Raises PylexError at one that is past the limit."""

    def __init__(self, chunks: Iterable[str], name: str, paused: Callable[[], bool] = bool) -> None:
        self.name = name
        self.paused = False
        """True if nothing but blank lines has arrived after the latest line."""
        self._lines = self._split(chunks, paused)

    def __iter__(self) -> Iterator[str]:
        return self._lines

    def _split(self, chunks: Iterable[str], paused: Callable[[], bool]) -> Iterator[str]:
        rest = ""
        for chunk in chunks:
            rest += chunk
            whole: list[str] = []
            if "\n" in chunk or "\r" in chunk:
                whole = io.StringIO(rest, newline="").readlines()
                # The next chunk may finish the last line, or its CRLF.
                rest = "" if whole[-1].endswith("\n") else whole.pop()
            last = len(whole)
            if paused():
                last = max((n for n, line in enumerate(whole) if line.strip()), default=0)
            for number, line in enumerate(whole):
                self.paused = number >= last
                yield line
            if len(rest) > MAX_LINE:
                raise PylexError(f"{self.name} has a line over the limit of 16 MB. Split it.")
        self.paused = False
        yield from io.StringIO(rest, newline="")
