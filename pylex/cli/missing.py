"""List a corpus's words that a dictionary has no fitting sense for, as a glossary to fill in.

examples:
  pylex missing -i articles/ -o terms.csv
  pylex missing -i tickets.csv --column body --top 50 -o terms.xlsx
  pylex tag -i articles/ --lexicon wordnet --lexicon terms.csv

Rows whose definition is still blank are left out when the glossary is read.
"""

import argparse
from functools import partial
from itertools import islice
from pathlib import Path

from pylex.cli import options
from pylex.errors import PylexError

_FORMATS = ("csv", "tsv", "xlsx")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `pylex missing`."""
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="files or folders (default: standard input)")
    options.add_input_arguments(parser)
    add("-o", "--output", metavar="FILE", help="a new file to write (default: standard output)")
    add("--format", choices=_FORMATS, help="(default: the file's ending, or csv)")
    add("--top", type=int, default=1000, metavar="N", help="list at most N words (default: 1000)")
    add("--min-count", type=int, default=1, metavar="N", help="skip words seen under N times")
    options.add_work_arguments(parser)
    options.add_tagger_arguments(parser)


def run(args: argparse.Namespace) -> int:
    """Write the glossary. The status is 3 if some input was reported and the rest read."""
    from pylex.cli.output import Failures
    from pylex.cli.streaming import inputs_from, reading_from, work
    from pylex.formats.missing import COLUMNS, missing_words, tally
    from pylex.lexicons.writers import format_of, write_table

    format = format_of(args.output, args.format, _FORMATS)
    if args.top < 1:
        raise PylexError("--top must be 1 or more.")
    if args.output and Path(args.output).is_file() and Path(args.output).stat().st_size:
        raise PylexError(f"{args.output} exists, and may have been filled in. Name a new file.")
    inputs = inputs_from([*args.files, *args.input], args)
    tagger, failures = options.tagger_from(args, args.method), Failures()
    pieces = failures.sift(reading_from(args, tagger.lexicon.language).inputs(inputs))
    tallies = work(partial(tally, tagger), pieces, inputs, args.jobs)
    rows = list(islice(missing_words(tagger.lexicon, tallies, least=args.min_count), args.top))
    if rows or not failures.count:
        write_table(args.output, format, COLUMNS, rows)
    return failures.status(written=bool(rows))
