"""Rerun the experiments of the 1993 and 1997 papers, and write a report with plots.

examples:
  pylex replicate
  pylex replicate --clusters chainnet_homonymy.json -o report
  pylex replicate mine.data.xml mine.gold.key.txt --lexicon ldoce.csv
"""

import argparse
from pathlib import Path

from pylex.cli.evaluate import add_corpus_arguments, corpus_from
from pylex.cli.options import add_lexicon_arguments, lexicon_from
from pylex.errors import PylexError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of this command."""
    add_corpus_arguments(parser, required=False)
    parser.add_argument(
        "-o",
        "--output",
        default="replication",
        metavar="FOLDER",
        help="where to write (default: replication)",
    )
    parser.add_argument(
        "--sentences", type=int, metavar="N", help="use only each document's first N: a quick look"
    )
    add_lexicon_arguments(parser)


def run(args: argparse.Namespace) -> int:
    """Write the report, and print its findings."""
    from pylex.evaluation import read_clusters
    from pylex.replication import replicate, report

    if args.sentences is not None and args.sentences < 1:
        raise PylexError(f"--sentences must be 1 or more, not {args.sentences}.")
    documents = [d._replace(sentences=d.sentences[: args.sentences]) for d in corpus_from(args)]
    clusters = read_clusters(args.clusters) if args.clusters else None
    sections = replicate(documents, lexicon_from(args), args.output, clusters=clusters)
    print(f"{report.verdicts(sections)}\n\nThe report is {Path(args.output, 'report.md')}")
    return 0
