"""What `pylex tag` does: read pieces, have workers tag and write them, and report what failed."""

import argparse
import os
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain

from pylex._support.files import decode
from pylex._support.parallel import batched, spread
from pylex._support.progress import meter
from pylex.cli import constraints, options
from pylex.cli.output import Failures, format_from, peek, protect, write
from pylex.cli.tag import FORMATS
from pylex.errors import PylexError
from pylex.formats import readers
from pylex.formats.inputs import STDIN, Input, find_inputs, status
from pylex.formats.pieces import Piece, whole_documents
from pylex.formats.writers import Writer
from pylex.solving.constraints import Constraint
from pylex.tagger import Tagger
from pylex.text.tokens import Segment

_ARGUMENT = "<text>"
# Small documents travel together; even an empty one costs about as much as a sentence.
_BATCH, _OVERHEAD = 20_000, 100


@dataclass(frozen=True)
class Job:
    """All that a worker needs to turn pieces into output."""

    tagger: Tagger
    writer: Writer
    constraints: Sequence[Constraint]
    chains: int

    def __call__(self, batch: list[Piece]) -> tuple[list[str | PylexError], int]:
        """Return each piece's output or the reason that it has none, and the position reached."""
        return self._outputs(batch), batch[-1].position

    def _outputs(self, batch: list[Piece]) -> list[str | PylexError]:
        try:
            return list(self._tag(batch))
        except PylexError as error:
            if len(batch) > 1:
                return [output for piece in batch for output in self._outputs([piece])]
            # What fails on no text at all is not the document's fault, and ends the run.
            general = [rule for rule in self.constraints if not rule.spans_document]
            self.tagger.tag_documents([[[]]], constraints=general, chains=self.chains)
            name = batch[0].document
            return [error if name == _ARGUMENT else PylexError(f"{name}: {error}")]

    def _tag(self, batch: list[Piece]) -> Iterator[str]:
        documents = [list(self._read(piece)) for piece in batch]
        tagger, rules, chains = self.tagger, self.constraints, self.chains
        results = tagger.tag_documents(documents, constraints=rules, chains=chains)
        tagged = [result.sentences for result in results]
        for piece, parts, sentences in zip(batch, documents, tagged, strict=True):
            content = piece.content
            if self.writer.format == "conllu" and not (piece.lines or isinstance(content, str)):
                parts = list(tagger.read_tokens(content))  # The user's tokens, unmerged.
            yield self.writer.write(piece, chain(*parts), sentences)

    def _read(self, piece: Piece) -> Iterator[list[Segment]]:
        if isinstance(piece.content, str):
            return self.tagger.read(piece.content, piece.offset)
        # A corpus with targets has already said which words belong together.
        merge = not any(token.id for tokens in piece.content for token in tokens)
        return self.tagger.read_tokens(piece.content, merge=merge)


def tag(args: argparse.Namespace) -> int:
    """Run the command and return its exit status."""
    format = _format(args)
    inputs = _inputs(args)
    protect(args, inputs)
    tagger, rules = options.tagger_from(args, args.method), constraints.from_arguments(args)

    failures = Failures()
    pieces = _pieces(args, inputs, "xml" if format == "key" else args.input_format, failures)
    if any(rule.spans_document for rule in rules):
        pieces = whole_documents(pieces)
    first, pieces = peek(pieces)
    lone = _ARGUMENT if args.text else inputs[0].name if len(inputs) == 1 else None
    writer = Writer(format, args.explain, lone, tuple(first.fields or ()) if first else ())
    job = Job(tagger, writer, rules, args.chains)

    with closing(_results(job, pieces, inputs, args)) as results:
        return write(results, args.output, failures, writer.head(), writer.foot())


def _format(args: argparse.Namespace) -> str:
    format = format_from(args, FORMATS)
    if format in ("conllu", "key") and args.explain:
        raise PylexError(f"Format {format} has no room for --explain. Use table, jsonl or html.")
    if format in ("conllu", "key", "csv") and args.chains > 1:
        raise PylexError(f"Format {format} has no room for --chains. Use table, jsonl or html.")
    return format


def _inputs(args: argparse.Namespace) -> list[Input]:
    if args.text and args.input:
        raise PylexError("Give either a text or -i FILE, not both.")
    if not (args.text or args.input) and sys.stdin and sys.stdin.isatty():
        raise PylexError("There is nothing to tag. Give a text or -i FILE; see pylex tag --help.")
    if args.text and all("." in word and Input(word).size is not None for word in args.text):
        raise PylexError(f"{args.text[0]} is a file. To tag what it holds, put -i before it.")
    paths = args.input or ([] if args.text else [STDIN])
    # In `pylex tag -i . > out`, the shell has made the output before the folder is listed.
    stdout = status(1)
    return [
        one
        for path in paths
        for one in find_inputs(path)
        if one.path == path or not one.is_file(stdout)
    ]


def _pieces(
    args: argparse.Namespace, inputs: list[Input], kind: str | None, failures: Failures
) -> Iterator[Piece]:
    if args.text:
        # Bytes that the locale could not decode come back as they were typed.
        text = decode(" ".join(args.text).encode(errors="surrogateescape"), "The text")
        yield from failures.sift(readers.read([text], _ARGUMENT, kind or "text", args.column))
    finished = 0
    for one in inputs:
        for piece in failures.sift(readers.read(one.chunks(), one.name, kind, args.column)):
            yield piece._replace(position=finished + one.read)
        finished += one.read


def _results(
    job: Job, pieces: Iterator[Piece], inputs: list[Input], args: argparse.Namespace
) -> Generator[str | PylexError, None, None]:
    """Yield each piece's output in order, with a bar unless the output itself is on show."""
    sizes = [one.size for one in inputs if one.status]
    total = None if None in sizes else sum(filter(None, sizes))
    batches = batched(pieces, lambda piece: piece.size + _OVERHEAD, _BATCH)
    # More workers than cores would only take memory.
    jobs = min(args.jobs, max(2, os.cpu_count() or args.jobs))
    with meter("Tagging", total, shown=bool(args.output) or not sys.stdout.isatty()) as reach:
        for results, position in spread(job, batches, jobs):
            yield from results
            reach(position)
