"""Where the shipped files are, and how users' files are read and written."""

import codecs
import errno
import gzip
import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from pylex.errors import PylexError

StrPath = str | os.PathLike[str]

# A wheel holds these folders inside the package; a checkout holds them beside it.
_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE if (_PACKAGE / "prolog").is_dir() else _PACKAGE.parent
PROLOG = _ROOT / "prolog"
LEXICON = _ROOT / "lexicon"

STDOUT = (None, "-", "/dev/stdout")
MAX_BYTES = 1 << 30
_UNICODE = ("utf-8", "utf-8-sig", "utf-16")
# With more code pages to choose from, short Windows-1252 texts are misread.
_ANY_LANGUAGE = ("cp1252", "cp1251", "cp932", "gb18030")
_CODE_PAGES = {
    "arabic": ("cp1256",),
    "greek": ("cp1253",),
    "hungarian": ("cp1250",),
    "romanian": ("cp1250",),
    "russian": ("cp1251",),
    "turkish": ("cp1254",),
    "other": _ANY_LANGUAGE,
}
_WESTERN = ("cp1252",)
# UTF-8's accents, quotation marks and other scripts, which are no words in a one-byte code page.
_UTF8 = re.compile(rb"[a-z]\xc3[\xa0-\xbf]|\xe2\x80[\x90-\xa6]|(?:[\xc2-\xe9][\x80-\xbf]{1,2}){4}")


def suffix(name: str) -> str:
    """Return the ending that says what a file holds.

    >>> suffix("corpus/News.JSONL.gz")
    '.jsonl'
    """
    return Path(name.lower().removesuffix(".gz")).suffix


def decode(
    data: bytes, name: StrPath, *, encoding: str | None = None, language: str = "other"
) -> str:
    """Return the text that a file's bytes hold, line ends untouched.

    Without an encoding, they are Unicode or in Windows' code page for the language. Raises
    PylexError, naming the input, if they are not text.

    >>> decode("café".encode("cp1252"), "menu.txt", language="english")
    'café'
    """
    return "".join(decode_blocks([data], name, encoding=encoding, language=language))


def decode_blocks(
    blocks: Iterable[bytes], name: StrPath, *, encoding: str | None = None, language: str = "other"
) -> Iterator[str]:
    """Yield the text of a stream, as `decode` would. A block may end inside a character."""
    decoder = codecs.getincrementaldecoder(known_encoding(encoding))() if encoding else None
    blocks, line, found = filter(None, blocks), 1, ""
    try:
        for block in blocks:
            # ASCII reads the same in UTF-8 and the code pages, so it leaves the choice open.
            if decoder is None and not block.isascii():
                block += b"" if block.endswith(b"\n") else next(blocks, b"")
                found = _encoding(block, language)
                decoder = codecs.getincrementaldecoder(found)()
            if found.startswith("cp125") and _UTF8.search(block):
                block.decode()  # This names the line of a stray byte, if it is in the block.
                raise UnicodeError
            text = decoder.decode(block) if decoder else block.decode()
            if "\0" in text:
                raise PylexError(
                    f"{name} is binary, or UTF-16 without a byte order mark. Save it as UTF-8 text."
                )
            line += text.count("\n")
            yield text
        if decoder:
            decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(error.encoding, "replace").count("\n")
        raise PylexError(
            f"{name} is not text, mixes encodings or is damaged, at line {line}. Save it as UTF-8."
        ) from error


def known_encoding(encoding: str) -> str:
    """Return the codec that reads an encoding. Raises PylexError if there is none."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise PylexError(
            f"There is no encoding {encoding!r}. Name one such as utf-8, cp1252 or mac-roman."
        ) from error
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _encoding(sample: bytes, language: str) -> str:
    import chardet

    pages = _UNICODE + _CODE_PAGES.get(language, _WESTERN)
    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=pages)["encoding"]
    return codecs.lookup(found or "ascii").name  # Binary data has none, and is then refused.


def paired(text: str) -> str:
    """Return text with its emoji whole, which escapes that count in UTF-16 give as two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def read_text(path: StrPath) -> str:
    """Return a file's text. Raises PylexError if it is missing, too large or not text."""
    try:
        with Path(path).open("rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_BYTES:
                raise PylexError(f"{path} is larger than the limit of 1 GB. Split it.")
            return decode(file.read(), path)
    except OSError as error:
        raise PylexError(f"Cannot read {path}: {error.strerror}.") from error


@contextmanager
def writing(path: StrPath | None, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Yield standard output, or a file that appears as in `replacing`, gzipped if named .gz."""
    if path is None or path in STDOUT:
        yield sys.stdout
        return
    with replacing(path) as partial:
        packed = Path(path).suffix.lower() == ".gz"
        file = gzip.GzipFile(partial, "wb", 6, mtime=0) if packed else partial.open("wb")
        with io.TextIOWrapper(file, encoding, "backslashreplace", newline="") as text:
            yield text


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a path to write, which takes the place of `path` only if the block succeeds.

    Links and permissions are kept, and a device or pipe is written as it is. Raises PylexError
    if the file cannot be written.
    """
    target = Path(path)
    try:
        if target.is_dir():
            raise OSError(errno.EISDIR, "it is a folder")
        exists = target.exists()
        if exists and (not target.is_file() or target.parent in (Path("/dev"), Path("/dev/fd"))):
            yield target
            return
        if exists and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "it is read-only")
        target = Path(os.path.realpath(target))
        # In a private folder, the unfinished file has its own name and nobody else can read it.
        with tempfile.TemporaryDirectory(prefix=".pylex-", dir=target.parent) as folder:
            partial = Path(folder, target.name)
            yield partial
            sync(partial)
            if exists:
                shutil.copymode(target, partial)
            partial.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise PylexError(f"Cannot write {path}: {error.strerror or error}.") from error


def sync(path: Path) -> None:
    """Put a file on the disk, so that a power cut cannot leave its name without its contents."""
    with path.open("rb") as file:
        os.fsync(file.fileno())
