"""What `pylex tag` does: read pieces, have workers tag and write them, and report what failed."""

from __future__ import annotations

import argparse
import os
import sys
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, count
from typing import TYPE_CHECKING

from pylex.cli import constraints, options
from pylex.cli.output import Failures, peek, protect, write
from pylex.cli.tag import FORMATS
from pylex.errors import PylexError
from pylex.files import decode
from pylex.formats import readers
from pylex.formats.inputs import STDIN, Input, find_inputs, status
from pylex.formats.pieces import Piece, whole_documents
from pylex.formats.writers import Writer
from pylex.parallel import batched, spread
from pylex.progress import progress
from pylex.tagger import Tagger
from pylex.text import passages

if TYPE_CHECKING:
    from pylex.constraints import Constraint


_ARGUMENT = "<text>"
_SUFFIXES = {f".{name}": name for name in FORMATS} | {".ndjson": "jsonl", ".htm": "html"}
# Small documents travel together; even an empty one costs about as much as a sentence.
_BATCH, _OVERHEAD = 20_000, 100


@dataclass(frozen=True)
class Job:
    """All that a worker needs to turn pieces into output."""

    tagger: Tagger
    writer: Writer
    constraints: Sequence[Constraint]
    chains: int

    def __call__(self, batch: list[Piece]) -> list[str | PylexError]:
        """Return the output for each piece, or the reason that there is none."""
        results: list[str | PylexError] = []
        for piece in batch:
            try:
                results.append(self._write(piece))
            except PylexError as error:
                # What fails on no text at all is not the document's fault, and ends the run.
                general = [rule for rule in self.constraints if not rule.spans_document]
                self.tagger.tag_passage([], constraints=general, chains=self.chains)
                where = "" if piece.document == _ARGUMENT else f"{piece.document}: "
                results.append(PylexError(f"{where}{error}"))
        return results

    def _write(self, piece: Piece) -> str:
        tagger, content, rules = self.tagger, piece.content, self.constraints
        if isinstance(content, str):
            read = [tagger.reader.read(text, piece.offset + at) for at, text in passages(content)]
            sentences = list(tagger.tag_passages(read, constraints=rules, chains=self.chains))
            return self.writer.write(piece, chain(*read), sentences)
        # A corpus with targets has already said which words belong together.
        merge = not any(token.id for tokens in content for token in tokens)
        result = tagger.tag_tokens(content, constraints=rules, chains=self.chains, merge=merge)
        needs_tokens = self.writer.format == "conllu" and not piece.lines
        segments = tagger.reader.given(content) if needs_tokens else []
        return self.writer.write(piece, segments, result.sentences)


def tag(args: argparse.Namespace) -> int:
    """Run the command and return its exit status."""
    format = args.format or _SUFFIXES.get(readers.suffix(args.output or ""), "table")
    _check(args, format)
    inputs = _inputs(args)
    protect(args, inputs)
    tagger, rules = options.tagger_from(args, args.method), constraints.from_arguments(args)

    failures = Failures()
    pieces = failures.sift(_pieces(args, inputs, "xml" if format == "key" else args.input_format))
    if any(rule.spans_document for rule in rules):
        pieces = whole_documents(pieces)
    first, pieces = peek(pieces)
    lone = _ARGUMENT if args.text else inputs[0].name if len(inputs) == 1 else None
    writer = Writer(format, args.explain, lone, tuple(first.fields or ()) if first else ())
    job = Job(tagger, writer, rules, args.chains)

    with closing(_results(job, pieces, inputs, args)) as results:
        return write(results, args.output, failures, writer.head(), writer.foot())


def _check(args: argparse.Namespace, format: str) -> None:
    if args.text and args.input:
        raise PylexError("Give either a text or -i FILE, not both.")
    if not (args.text or args.input) and sys.stdin and sys.stdin.isatty():
        raise PylexError("There is nothing to tag. Give a text or -i FILE; see pylex tag --help.")
    if format in ("conllu", "key") and args.explain:
        raise PylexError(f"Format {format} has no room for --explain. Use table, jsonl or html.")
    if format in ("conllu", "key", "csv") and args.chains > 1:
        raise PylexError(f"Format {format} has no room for --chains. Use table, jsonl or html.")
    if len(args.text) == 1 and "." in args.text[0] and Input(args.text[0]).size is not None:
        raise PylexError(f"{args.text[0]} is a file. To tag what it holds, put -i before it.")


def _inputs(args: argparse.Namespace) -> list[Input]:
    inputs = []
    for path in args.input or ([] if args.text else [STDIN]):
        # In `pylex tag -i . > out`, the shell has made the output before the folder is listed.
        found = find_inputs(path)
        inputs += [one for one in found if one.path == path or not one.is_file(status(1))]
    return inputs


def _pieces(args: argparse.Namespace, inputs: list[Input], kind: str | None) -> readers.Pieces:
    if args.text:
        # Bytes that the locale could not decode come back as they were typed.
        text = decode(" ".join(args.text).encode(errors="surrogateescape"), "The text")
        yield from readers.read([text], _ARGUMENT, kind or "text", args.column)
    for one in inputs:
        yield from readers.read(one.chunks(), one.name, kind, args.column)


def _results(
    job: Job, pieces: Iterator[Piece], inputs: list[Input], args: argparse.Namespace
) -> Generator[str | PylexError, None, None]:
    """Yield each piece's output in order, with a bar unless the output itself is on show."""
    # Reading runs ahead of tagging, so each batch notes how far it had got.
    positions: deque[int] = deque()

    def batches() -> Iterator[list[Piece]]:
        finished = current = 0
        for batch in batched(pieces, lambda piece: piece.size + _OVERHEAD, _BATCH):
            while current + 1 < len(inputs) and inputs[current + 1].read:
                finished, current = finished + inputs[current].read, current + 1
            positions.append(finished + (inputs[current].read if inputs else 0))
            yield batch

    sizes = [one.size for one in inputs if one.status]
    total = None if None in sizes else sum(filter(None, sizes)) // 1000
    on_show = args.output is None and sys.stdout.isatty()
    kilobytes = iter(count() if on_show else progress(count(), "Tagging (kB)", total=total))
    done = 0
    # More workers than cores would only take memory.
    jobs = min(args.jobs, max(2, os.cpu_count() or args.jobs))
    for results in spread(job, batches(), jobs):
        yield from results
        reached = positions.popleft() // 1000
        while done < reached:
            done = next(kilobytes)
