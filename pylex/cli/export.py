"""Write a dictionary as Prolog facts, a table or JSON, which can be read back with nothing lost.

examples:
  pylex export -o wordnet.pl && swipl wordnet.pl
  pylex export --lexicon wordnet --lexicon terms.xlsx -o both.csv
  pylex export --columns word,pos,definition,examples -o glossary.csv
"""

import argparse

from pylex.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `pylex export`."""
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="the file to write (default: standard output)"
    )
    parser.add_argument(
        "--format", help="pl, csv, tsv, xlsx, json or jsonl (default: the file's ending, or pl)"
    )
    parser.add_argument(
        "--columns",
        metavar="A,B",
        type=lambda names: names.split(","),
        help="write only these columns of a table",
    )
    options.add_lexicon_arguments(parser)


def run(args: argparse.Namespace) -> int:
    """Write the lexicon."""
    from pylex.cli.output import protect
    from pylex.lexicons.writers import export

    protect(args)  # A dictionary may have columns and comments that the lexicon does not keep.
    export(options.lexicon_from(args), args.output, format=args.format, columns=args.columns)
    return 0
