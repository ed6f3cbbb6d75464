"""How a command writes a stream of results, some of which may be errors."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

from pylex._support.files import STDOUT, suffix, writing
from pylex.cli import report
from pylex.cli.tag import FORMATS
from pylex.errors import PylexError
from pylex.formats.inputs import Input, find_inputs, status

T = TypeVar("T")

_INCOMPLETE = 3
_MESSAGES = 20
_SETTINGS = ("weights", "encoder")
# The format that each ending promises, whether or not a command can write it.
_PROMISED = {
    f".{name}": name for name in (*FORMATS, "tsv", "xls", "xlsx", "xml", "parquet", "docx", "pdf")
}
_PROMISED |= {".json": "jsonl", ".ndjson": "jsonl", ".htm": "html"}


class Failures:
    """Reports and counts what could not be read or tagged."""

    count = 0

    def sift(self, items: Iterable[T | PylexError]) -> Iterator[T]:
        """Yield the items that are not errors."""
        for item in items:
            if not isinstance(item, PylexError):
                yield item
                continue
            self.count += 1
            if self.count <= _MESSAGES:
                report(item)

    def status(self, *, written: bool) -> int:
        """Return the exit status, after saying how many errors went unreported."""
        if self.count > _MESSAGES:
            report(f"There were {self.count - _MESSAGES:,} more errors.")
        return 0 if not self.count else _INCOMPLETE if written else 1


def write(
    results: Iterable[str | PylexError],
    path: str | None,
    failures: Failures | None = None,
    head: str = "",
    foot: str = "",
) -> int:
    """Write the texts as they come, report the errors, and return the exit status.

    If there is nothing but errors, a file at `path` is left as it was.
    """
    failures = failures or Failures()
    texts = filter(None, failures.sift(results))
    first = next(texts, None)
    if first is None and (failures.count or not path):
        return failures.status(written=False)
    with writing(path) as output:
        for text in chain([head + (first or "")], texts, [foot]):
            output.write(text)
            output.flush()
    return failures.status(written=True)


def format_from(args: argparse.Namespace, formats: Sequence[str]) -> str:
    """Return the format that --format or the output's name asks for, if it is one of these."""
    ending = suffix(args.output or "")
    format: str = args.format or _PROMISED.get(ending, "table")
    if format not in formats:
        raise PylexError(
            f"There is no {ending} output. Choose from {', '.join(formats)}, "
            "by the file's ending or with --format."
        )
    return format


def protect(args: argparse.Namespace, inputs: Iterable[Input] = ()) -> None:
    """Raise PylexError if the output is a file that this run reads."""
    labels = vars(args).get("labels") or ()
    settings = filter(None, [*(args.lexicon or ()), *labels, *map(vars(args).get, _SETTINGS)])
    target = status(args.output if args.output not in STDOUT else 1)
    for one in chain(inputs, *map(find_inputs, settings)):
        if one.is_file(target):
            raise PylexError(f"The output would overwrite the input {one.name}. Choose another.")
