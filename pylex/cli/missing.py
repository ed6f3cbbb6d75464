"""List the frequent words of a corpus that a dictionary lacks, as a glossary to fill in.

examples:
  pylex missing -i articles/ -o terms.csv
  pylex missing -i tickets.csv --column body --top 50 -o terms.xlsx
  pylex tag -i articles/ --lexicon wordnet --lexicon terms.csv

Rows whose definition is still blank are left out when the glossary is read.
"""

import argparse
from itertools import islice
from pathlib import Path

from pylex.cli import options
from pylex.cli.tag import KINDS
from pylex.errors import PylexError

_FORMATS = ("csv", "tsv", "xlsx")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `pylex missing`."""
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="files or folders (default: standard input)")
    add("-i", "--input", action="extend", nargs="+", default=[], metavar="FILE", help="the same")
    add("--input-format", choices=KINDS, metavar="KIND", help="as for 'pylex tag'")
    add("--column", metavar="NAME", help="the CSV column or JSON field to read (default: text)")
    add("-o", "--output", metavar="FILE", help="a new file to write (default: standard output)")
    add("--format", choices=_FORMATS, help="(default: the file's ending, or csv)")
    add("--top", type=int, default=1000, metavar="N", help="list at most N words (default: 1000)")
    add("--min-count", type=int, default=1, metavar="N", help="skip words seen under N times")
    options.add_lexicon_arguments(parser)


def run(args: argparse.Namespace) -> int:
    """Write the glossary. The status is 3 if some input was reported and the rest read."""
    from pylex._support.progress import progress
    from pylex.cli.output import Failures
    from pylex.formats import inputs, readers
    from pylex.formats.missing import COLUMNS, missing_words
    from pylex.lexicons.writers import format_of, write_table
    from pylex.text import Reader

    format = format_of(args.output, args.format, _FORMATS)
    if args.top < 1:
        raise PylexError("--top must be 1 or more.")
    if args.output and Path(args.output).is_file() and Path(args.output).stat().st_size:
        raise PylexError(f"{args.output} exists, and may have been filled in. Name a new file.")
    lexicon = options.lexicon_from(args)
    reader = Reader(lexicon)
    failures = Failures()
    pieces = failures.sift(
        piece
        for path in [*args.files, *args.input] or [inputs.STDIN]
        for one in inputs.find_inputs(path)
        for piece in readers.read(one.chunks(), one.name, args.input_format, args.column)
    )
    sentences = (
        sentence
        for piece in progress(pieces, "Reading passages")
        for sentence in (
            reader.read(piece.content)
            if isinstance(piece.content, str)
            else reader.given(piece.content, merge=True)
        )
    )
    rows = list(islice(missing_words(lexicon, sentences, least=args.min_count), args.top))
    if rows or not failures.count:
        write_table(args.output, format, COLUMNS, rows)
    return failures.status(written=bool(rows))
