"""Score methods on a labelled corpus, beside the first-sense baseline.

examples:
  pylex evaluate ALL.data.xml ALL.gold.key.txt
  pylex evaluate semcor --method chip --method chip-pos --raw
  pylex evaluate semcor --grain homograph --clusters chainnet_homonymy.json --json
"""

from __future__ import annotations

import argparse
import json
from typing import TYPE_CHECKING

from pylex.cli.options import add_tagger_arguments, tagger_from
from pylex.errors import PylexError

if TYPE_CHECKING:
    from pylex.corpora import Document


def add_corpus_arguments(parser: argparse.ArgumentParser, *, required: bool) -> None:
    """Add DATA, GOLD and --clusters."""
    parser.add_argument(
        "data",
        metavar="DATA",
        nargs=None if required else "?",
        default="semcor",
        help="an all-words XML file; or 'semcor' (its held-out test documents), "
        "or 'semcor-development'",
    )
    parser.add_argument("gold", metavar="GOLD", nargs="?", help="the XML file's key file")
    parser.add_argument(
        "--clusters", metavar="FILE", help="homographs within a part of speech, as ChainNet's JSON"
    )


def corpus_from(args: argparse.Namespace) -> list[Document]:
    """Read the corpus that the arguments name."""
    from pylex import corpora

    if args.gold is not None:
        return corpora.read_corpus(args.data, args.gold)
    if args.data not in ("semcor", "semcor-development"):
        raise PylexError(f"Give the key file after {args.data}, or give 'semcor' alone.")
    return corpora.semcor("test" if args.data == "semcor" else "development")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of this command."""
    add_corpus_arguments(parser, required=True)
    parser.add_argument(
        "--method", action="append", help="repeat to compare several (default: combined)"
    )
    shown = parser.add_mutually_exclusive_group()
    for flag, value, text in (
        ("--raw", "raw", "give the tagger only the text, not the gold tokens, lemmas and tags"),
        ("--untagged", "lemmas", "give the tagger the gold tokens and lemmas, but no tags"),
    ):
        shown.add_argument(flag, dest="shown", action="store_const", const=value, help=text)
    parser.add_argument("--errors", action="store_true", help="list the wrong answers")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="processes to use")
    add_tagger_arguments(parser)


def run(args: argparse.Namespace) -> int:
    """Print the scores."""
    from pylex.evaluation import evaluate, read_clusters
    from pylex.evaluation.summary import summary

    if args.clusters and args.grain != "homograph":
        raise PylexError("--clusters only says what the homographs are. Add --grain homograph.")
    documents = corpus_from(args)
    clusters = read_clusters(args.clusters) if args.clusters else None
    methods = dict.fromkeys(args.method or ["combined"])
    results = evaluate(
        [tagger_from(args, method) for method in methods],
        documents,
        shown=args.shown or "gold",
        grain=args.grain,
        clusters=clusters,
        jobs=args.jobs,
    )
    # Nobody asks for the errors of a baseline that they did not name.
    results[len(methods) :] = [result._replace(errors=[]) for result in results[len(methods) :]]
    if args.json:
        records = [result.to_dict(errors=args.errors) for result in results]
        print(json.dumps(records, indent=2, ensure_ascii=False))
    else:
        print(summary(results, errors=args.errors))
    return 0
