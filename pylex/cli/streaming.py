"""How a command reads its inputs, and has workers do a job on each batch of their pieces."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Generator, Iterable, Sequence
from functools import partial
from itertools import chain, groupby, islice
from typing import TypeVar

from pylex._support.files import suffix
from pylex._support.parallel import spread
from pylex._support.progress import meter
from pylex.cli import report
from pylex.errors import PylexError
from pylex.formats.inputs import STDIN, Input, find_inputs, status
from pylex.formats.pieces import Piece, batches, with_abbreviations
from pylex.formats.readers import Reading

T = TypeVar("T")

_OPENING = 4096
_OWN_PAGE = re.compile(rb"(?s)<!DOCTYPE html>.{,1000}\n\.pylex-page \{")
_OWN_COLUMNS = {b"word", b"sense", b"answer", b"query", b"document_start", b"document_end"}


def inputs_from(paths: Sequence[str], args: argparse.Namespace) -> list[Input]:
    """Return the files that the paths name, or else standard input.

    A folder's files that are no part of a corpus are reported and left out.
    """
    if not paths and sys.stdin and sys.stdin.isatty():
        raise PylexError("There is nothing to read. Give -i FILE, or see --help.")
    # In `pylex tag -i . > out`, the shell has made the output before the folder is listed.
    stdout = status(1)
    labels = args.labels or ()
    settings = [one for path in (*labels, *(args.lexicon or ())) for one in find_inputs(path)]
    output = status(args.output) if args.output else None

    def belongs(one: Input) -> bool:
        if any(one.is_file(setting.status) for setting in settings):
            kind = "it is this run's labels or dictionary"
        elif _OWN_PAGE.match(opening := _opening(one)):
            kind = "it is a page that pylex wrote"
        # A concordance may hold corrections. As an input, it is safe from being overwritten.
        elif _is_concordance(opening) and not one.is_file(output):
            kind = "it is a concordance"
        else:
            return True
        report(f"Left out {one.name}, since {kind}.")
        return False

    return [
        one
        for path in paths or [STDIN]
        for one in find_inputs(path)
        if one.path == path or (not one.is_file(stdout) and belongs(one))
    ]


def _opening(one: Input) -> bytes:
    """Return the start of a file that pylex could have written, and else nothing."""
    if suffix(one.path) not in (".html", ".htm", ".csv", ".tsv", ".jsonl", ".json"):
        return b""
    try:
        return next(Input(one.path).blocks(), b"")[:_OPENING]
    except PylexError:  # Reading it will report the cause.
        return b""


def _is_concordance(opening: bytes) -> bool:
    return _OWN_COLUMNS.issubset(re.findall(rb"\w+", opening.partition(b"\n")[0]))


def reading_from(args: argparse.Namespace, language: str) -> Reading:
    """Return the way of reading that the options ask for."""
    return Reading(args.input_format, args.column, args.encoding, language)


def work(
    job: Callable[[list[Piece]], list[T]],
    pieces: Iterable[Piece | None],
    inputs: Sequence[Input],
    jobs: int,
    *,
    shown: bool = True,
) -> Generator[T, None, None]:
    """Yield a job's results in order, with a progress bar. Nothing waits past a pause, None."""
    sizes = [one.size for one in inputs if one.status]
    total = None if None in sizes else sum(filter(None, sizes))
    # More workers than cores would only take memory.
    jobs = min(jobs, max(2, os.cpu_count() or jobs))
    with meter("Tagging", total, shown=shown) as reach:
        for paused, burst in groupby(with_abbreviations(pieces), lambda piece: piece is None):
            if paused:
                continue
            rest = batches(filter(None, burst))
            first = list(islice(rest, 1 if jobs == 1 else 2))
            # One batch is done sooner here than a worker could start.
            workers = jobs if first[1:] or not jobs else 1
            for results, position in spread(partial(_placed, job), chain(first, rest), workers):
                yield from results
                reach(position)


def _placed(job: Callable[[list[Piece]], list[T]], batch: list[Piece]) -> tuple[list[T], int]:
    return job(batch), batch[-1].position
