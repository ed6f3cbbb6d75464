"""The options that several commands share."""

from __future__ import annotations

import argparse
import os
from typing import TYPE_CHECKING

import pylex

if TYPE_CHECKING:
    from pylex.lexicons import Lexicon


def add_lexicon_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --lexicon and --language."""
    group = parser.add_argument_group("dictionary")
    group.add_argument(
        "--lexicon",
        action="append",
        type=os.path.expanduser,  # The shell leaves the ~ of --lexicon=~/terms.csv.
        metavar="FILE",
        help="a dictionary file, or 'wordnet' (the default); repeat to layer them, lowest first",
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
    group.add_argument("--weights", metavar="FILE", help="weights written by 'pylex train'")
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
        weights=args.weights,
        encoder=args.encoder,
        threshold=args.threshold,
        seed=args.seed,
    )
