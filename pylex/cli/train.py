"""Learn weights from SemCor, or from a labelled corpus of your own.

examples:
  pylex train -o semcor.npz
  pylex train --method contextual -o contextual.npz
  pylex train mine.data.xml mine.gold.key.txt --lexicon glossary.csv -o mine.npz
  pylex tag --weights mine.npz --lexicon glossary.csv "Push the branch."
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from pylex.cli import options
from pylex.errors import PylexError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument("data", metavar="DATA", nargs="?", help="an all-words XML file")
    parser.add_argument("gold", metavar="GOLD", nargs="?", help="its key file")
    parser.add_argument("--with-semcor", action="store_true", help="learn from DATA and SemCor")
    parser.add_argument("--method", choices=("combined", "contextual"), default="combined")
    parser.add_argument("--encoder", metavar="MODEL", help="the encoder of method 'contextual'")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: METHOD.npz, if it is new")
    options.add_lexicon_arguments(parser)


def run(args: argparse.Namespace) -> int:
    """Train, and write the weights."""
    from pylex import corpora
    from pylex.training import shipped, train

    if args.data and not args.gold:
        raise PylexError(f"Give the key file after {args.data}.")
    if args.encoder and args.method != "contextual":
        raise PylexError("Only --method contextual takes an encoder.")
    output = Path(args.output or f"{args.method}.npz")
    if output.exists() and not (args.output and output.suffix == ".npz"):
        raise PylexError(f"{output} exists. Name a new file with -o, or an .npz file to replace.")
    if not output.absolute().parent.is_dir():
        raise PylexError(f"Cannot write {output}: there is no such folder.")
    if args.data or args.lexicon:
        documents = corpora.read_corpus(args.data, args.gold) if args.data else []
        if args.with_semcor or not args.data:
            documents += corpora.semcor("train")
        lexicon = options.lexicon_from(args)
        model = train(documents, lexicon, method=args.method, encoder=args.encoder)
    elif args.method == "contextual":
        model = shipped.train_contextual(args.encoder)
    else:
        model = shipped.train_combined()
    model.save(output)
    if scores := model.notes.get("held out"):
        print(
            f"Of {scores['labels']:,} held-out labels, {scores['before']}% were right before "
            f"training and {scores['after']}% after.",
            file=sys.stderr,
        )
    print(f"Wrote {output}. Tag with --method {args.method} --weights {output}", file=sys.stderr)
    return 0
