"""What `pylex tag` does: read pieces, have workers tag and write them, and report what failed."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, islice

from pylex._support.files import decode
from pylex.cli import constraints, options
from pylex.cli.output import Failures, format_from, protect, write
from pylex.cli.streaming import inputs_from, reading_from, work
from pylex.cli.tag import FORMATS
from pylex.errors import PylexError
from pylex.formats.inputs import Input
from pylex.formats.pieces import Piece, whole_documents
from pylex.formats.readers import Pieces, Reading
from pylex.formats.writers import Writer
from pylex.results.html import is_short
from pylex.solving.constraints import Constraint
from pylex.tagger import Tagger

_ARGUMENT = "<text>"


@dataclass(frozen=True)
class Job:
    """All that a worker needs to turn pieces into output."""

    tagger: Tagger
    writer: Writer
    constraints: Sequence[Constraint]
    chains: int

    def __call__(self, batch: list[Piece]) -> list[str | PylexError]:
        """Return each piece's output, or the reason that it has none."""
        try:
            return list(self._tag(batch))
        except PylexError as error:
            if len(batch) > 1:
                return [output for piece in batch for output in self([piece])]
            # What fails on no text at all is not the document's fault, and ends the run.
            general = [rule for rule in self.constraints if not rule.spans_document]
            self.tagger.tag_documents([[[]]], constraints=general, chains=self.chains)
            name = batch[0].document
            return [error if name == _ARGUMENT else PylexError(f"{name}: {error}")]

    def _tag(self, batch: list[Piece]) -> Iterator[str]:
        documents = [piece.passages(self.tagger) for piece in batch]
        tagger, rules, chains = self.tagger, self.constraints, self.chains
        results = tagger.tag_documents(documents, constraints=rules, chains=chains)
        tagged = [result.sentences for result in results]
        for piece, parts, sentences in zip(batch, documents, tagged, strict=True):
            content = piece.content
            if self.writer.format == "conllu" and not (piece.lines or isinstance(content, str)):
                parts = list(tagger.read_tokens(content))  # The user's tokens, unmerged.
            yield self.writer.write(piece, chain(*parts), sentences)


def tag(args: argparse.Namespace) -> int:
    """Run the command and return its exit status."""
    format = _format(args)
    inputs = _inputs(args)
    protect(args, inputs)
    tagger, rules = options.tagger_from(args, args.method), constraints.from_arguments(args)
    whole = any(rule.spans_document for rule in rules)
    reading = replace(reading_from(args, tagger.lexicon.language), whole=whole)
    if format == "key":
        reading = replace(reading, kind="xml")

    failures = Failures()
    pieces = failures.sift(_typed(args.text, reading) if args.text else reading.inputs(inputs))
    if whole:
        pieces = whole_documents(pieces)
    first = list(islice(filter(None, pieces), 2 if format == "html" else 1))
    explain = args.explain
    if format == "html":
        explain = explain or args.chains > 1 or (len(first) == 1 and is_short(first[0].size))
    lone = _ARGUMENT if args.text else inputs[0].name if len(inputs) == 1 else None
    carried = tuple(first[0].fields or ()) if first else ()
    writer = Writer(format, tagger.lexicon.fingerprint, explain, lone, carried, args.with_sentence)
    job = Job(tagger, writer, rules, args.chains)

    shown = bool(args.output) or not sys.stdout.isatty()  # No bar over the output itself.
    with closing(work(job, chain(first, pieces), inputs, args.jobs, shown=shown)) as results:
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
    return [] if args.text else inputs_from(args.input, args)


def _typed(words: Sequence[str], reading: Reading) -> Pieces:
    # Bytes that the locale could not decode come back as they were typed.
    data = " ".join(words).encode(errors="surrogateescape")
    text = decode(data, "The text", language=reading.language)
    return replace(reading, kind=reading.kind or "text").text([text], _ARGUMENT)
