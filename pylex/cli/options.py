"""The options that several commands share."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pylex

if TYPE_CHECKING:
    from pylex.lexicons import Lexicon

KINDS = (
    *("text", "lines", "tokens", "tagged", "html", "markdown", "subtitles"),
    *("docx", "pdf", "epub", "rtf", "csv", "xlsx", "jsonl", "conllu", "xml"),
)
_METHODS = (
    "combined (the default), contextual, chip, chip-pos, cowie, wilks-stevenson, "
    "wilks-stevenson-full, lesk or first-sense"
)


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    """Add -i and the options that say how to read what it names."""
    group = parser.add_argument_group("input")
    group.add_argument(
        "-i",
        "--input",
        action="extend",
        nargs="+",
        default=[],
        metavar="FILE",
        help="a file (gzipped or not), a folder, or - for standard input; may be repeated",
    )
    group.add_argument(
        "--input-format",
        choices=KINDS,
        metavar="KIND",
        help=f"{', '.join(KINDS)} (default: by the file's name, or else its start)",
    )
    group.add_argument(
        "--column", metavar="NAME", help="the table's column or JSON field to read (default: text)"
    )
    group.add_argument(
        "--encoding",
        metavar="NAME",
        help="such as cp1250 (default: Unicode, or Windows' code page for the language)",
    )


def add_output_arguments(
    parser: argparse.ArgumentParser, formats: Sequence[str]
) -> argparse._ArgumentGroup:
    """Add -o and -f, and return their group."""
    group = parser.add_argument_group("output")
    group.add_argument("-o", "--output", metavar="FILE", help="write here; gzipped if named .gz")
    group.add_argument(
        "-f",
        "--format",
        choices=formats,
        metavar="FORMAT",
        help=f"{', '.join(formats)} (default: by the output's name, or else table)",
    )
    return group


def add_work_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --method and --jobs."""
    parser.add_argument("-m", "--method", default="combined", help=_METHODS)
    parser.add_argument(
        "-j", "--jobs", type=int, default=1, metavar="N", help="processes; -1 for one per core"
    )


def add_lexicon_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --lexicon and --language."""
    group = parser.add_argument_group("dictionary")
    group.add_argument(
        "--lexicon",
        action="append",
        type=os.path.expanduser,  # The shell leaves the ~ of --lexicon=~/terms.csv.
        metavar="FILE",
        help="a file, 'wordnet' (the default) or 'modern'; repeat to layer them, lowest first",
    )
    group.add_argument("--language", help="the language of the dictionary (default: english)")


def lexicon_from(args: argparse.Namespace) -> Lexicon:
    """Open the lexicon that the options name."""
    return pylex.open_lexicon(args.lexicon or "wordnet", language=args.language)


def add_tagger_arguments(parser: argparse.ArgumentParser) -> None:
    """Add every setting of a Tagger but its method."""
    add_lexicon_arguments(parser)
    group = parser.add_argument_group("tagger")
    group.add_argument(
        "--solver", help="clpfd, exhaustive or annealing (default: the method's own)"
    )
    group.add_argument(
        "--without",
        action="append",
        default=[],
        metavar="SOURCE",
        help="switch off a knowledge source; may be repeated",
    )
    group.add_argument(
        "--with",
        action="append",
        default=[],
        dest="sources",
        metavar="SOURCE",
        help="add a source that does not run by default: domains or preferences",
    )
    group.add_argument("--weights", metavar="FILE", help="weights written by 'pylex train'")
    group.add_argument(
        "--labels",
        action="append",
        type=os.path.expanduser,
        metavar="FILE",
        help="learn from labelled sentences, such as a corrected concordance; repeatable",
    )
    group.add_argument(
        "--grain",
        choices=("sense", "supersense", "homograph"),
        default="sense",
        help="choose the likeliest class of senses, and show its best (default: sense)",
    )
    group.add_argument("--encoder", metavar="MODEL", help="the encoder of method 'contextual'")
    group.add_argument(
        "--threshold",
        type=float,
        default=0.0,
        metavar="P",
        help="leave out words whose confidence is below P, from 0 to 1",
    )
    group.add_argument("--seed", type=int, default=0, metavar="N", help="the seed of annealing")


def tagger_from(args: argparse.Namespace, method: str) -> pylex.Tagger:
    """Make the tagger that the options describe."""
    return pylex.Tagger(
        method,
        lexicon=args.lexicon or "wordnet",
        language=args.language,
        solver=args.solver,
        without=args.without,
        sources=args.sources,
        weights=args.weights,
        encoder=args.encoder,
        labels=args.labels,
        grain=args.grain,
        threshold=args.threshold,
        seed=args.seed,
    )
