"""List every use of some words, in any inflection and inside multiwords, grouped by sense.

examples:
  pylex concordance cell -i articles/
  pylex concordance bank "interest rate" -i reports/ -o uses.html
  pylex concordance cell -i articles/ --least-sure-first -o cell.csv
  pylex concordance cell -i articles/ --labels cell.csv -o corrected.html

Before the last, fill in the column `sense` of a few rows of cell.csv.
"""

import argparse
from itertools import takewhile
from pathlib import Path

from pylex.cli import options
from pylex.errors import PylexError

_FORMATS = ("table", "csv", "jsonl", "html")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `pylex concordance`."""
    parser.usage = "pylex concordance WORD... [-i FILE]... [-o FILE] [options]"
    parser.add_argument("words", nargs="+", metavar="WORD", help="put a multiword in quotes")
    options.add_input_arguments(parser)
    group = options.add_output_arguments(parser, _FORMATS)
    group.add_argument(
        "--least-sure-first", action="store_true", help="order the uses by rising confidence"
    )
    options.add_work_arguments(parser)
    options.add_tagger_arguments(parser)


def run(args: argparse.Namespace) -> int:
    """Write the concordance. The status is 3 if some input was reported and the rest read."""
    from pylex._support.files import STDOUT
    from pylex.cli.output import Failures, format_from, protect, write
    from pylex.cli.streaming import inputs_from, reading_from, work
    from pylex.concordances import views
    from pylex.concordances.search import Search
    from pylex.concordances.uses import Concordance

    format, inputs = format_from(args, _FORMATS), inputs_from(args.input, args)
    protect(args, inputs)
    if args.output not in STDOUT and Path(args.output).is_file() and _is_corrected(args.output):
        raise PylexError(f"{args.output} holds corrections in its column 'sense'. Name a new file.")
    tagger, failures = options.tagger_from(args, args.method), Failures()
    search = Search(tagger, args.words)
    pieces = failures.sift(reading_from(args, tagger.lexicon.language).inputs(inputs))
    uses = work(search, pieces, inputs, args.jobs)
    found = Concordance.of(
        search.words, uses, least_sure_first=args.least_sure_first, grain=tagger.grain
    )
    if failures.count and not found.uses:
        return failures.status(written=False)
    view = {"table": views.table, "csv": views.csv, "jsonl": views.jsonl, "html": views.page}
    # Without this mark, Excel reads UTF-8 as a code page and saves the damage.
    mark = "\N{ZERO WIDTH NO-BREAK SPACE}" if format == "csv" and args.output not in STDOUT else ""
    return write(["".join(view[format](found))], args.output, failures, head=mark)


def _is_corrected(path: str) -> bool:
    """Say whether a file is a concordance in which someone has filled in a sense."""
    from pylex.formats.inputs import Input
    from pylex.formats.pieces import Piece
    from pylex.formats.readers import Reading

    rows = (row for row in Reading(column="sense").inputs([Input(path)]) if isinstance(row, Piece))
    uses = takewhile(lambda row: "answer" in (row.fields or ()), rows)
    return any(use.text.strip() for use in uses)
