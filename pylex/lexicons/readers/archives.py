"""Compressed files, archives and folders. Nothing is unpacked to disk, or past the limit."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, Any

from pylex.errors import LexiconError
from pylex.lexicons.builder import MAX_BYTES

Files = dict[str, bytes]
"""The contents of a wordnet's files, by their paths."""

OPENERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
# macOS puts a hidden twin beside each file that it archives.
_WANTED = re.compile(r"[^.].*\.(?:xml|tab)|data\.(?:noun|verb|adj|adv)|index\.sense|lexnames")


def decompressed(content: bytes, ending: str, name: str) -> bytes:
    """Return what a file with one of the endings in OPENERS holds."""
    with _unpacking(name):
        unpacked: bytes = OPENERS[ending](io.BytesIO(content)).read(MAX_BYTES + 1)
    _check(len(unpacked), name)
    return unpacked


def from_tar(content: bytes, name: str) -> Files:
    """Return the wordnet's files in an uncompressed tar archive."""
    with _unpacking(name), tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
        members = [member for member in archive if member.isfile() and _is_wanted(member.name)]
        _check(sum(member.size for member in members), name)
        return {m.name: file.read() for m in members if (file := archive.extractfile(m))}


def from_zip(content: bytes, name: str) -> Files:
    """Return the wordnet's files in a zip archive."""
    with _unpacking(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = [member for member in archive.filelist if _is_wanted(member.filename)]
        _check(sum(member.file_size for member in members), name)
        return {member.filename: archive.read(member) for member in members}


def from_folder(folder: Path, name: str) -> Files:
    """Return the wordnet's files in a folder."""
    with _unpacking(name):
        paths = sorted(p for p in folder.iterdir() if _is_wanted(p.name) and p.is_file())
        _check(sum(path.stat().st_size for path in paths), name)
        return {path.name: path.read_bytes() for path in paths}


def _is_wanted(path: str) -> bool:
    return bool(_WANTED.fullmatch(PurePath(path).name))


def _check(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise LexiconError(f"{name} unpacks to more than the limit of {MAX_BYTES // 10**6} MB.")


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    damage = (EOFError, lzma.LZMAError, zlib.error, tarfile.TarError, zipfile.BadZipFile)
    try:
        yield
    except (OSError, RuntimeError, *damage) as error:  # RuntimeError: a zip file's password
        raise LexiconError(f"Cannot unpack {name}: {error}.") from error
