"""Where the shipped files are, and how users' files are read and written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pylex.errors import PylexError

StrPath = str | os.PathLike[str]

# A wheel holds these folders inside the package; a checkout holds them beside it.
_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "prolog").is_dir() else _PACKAGE.parent
PROLOG = _ROOT / "prolog"
LEXICON = _ROOT / "lexicon"

MAX_BYTES = 1 << 30


def decode(data: bytes, name: StrPath) -> str:
    """Return the text that UTF-8, UTF-16 or Windows-1252 bytes hold, line ends untouched.

    Raises PylexError, naming the input, if they are not text.
    """
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise PylexError(f"{name} is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8.")
    return str(match)


def read_text(path: StrPath) -> str:
    """Return a file's text. Raises PylexError if it is missing, too large or not text."""
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise PylexError(f"{path} is larger than the limit of 1 GB. Split it.")
        return decode(Path(path).read_bytes(), path)
    except OSError as error:
        raise PylexError(f"Cannot read {path}: {error.strerror}.") from error


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a path to write, which takes the place of `path` only if the block succeeds."""
    target = Path(path)
    partial = target.with_name(f".{os.getpid()}.{target.name}")
    try:
        yield partial
        partial.replace(target)
    except OSError as error:
        raise PylexError(f"Cannot write {target}: {error.strerror}.") from error
    finally:
        partial.unlink(missing_ok=True)
