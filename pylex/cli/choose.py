"""Choose among a recogniser's candidate words, and their senses.

Each line of the input is one text: a JSON array of positions, or an object that has them under
"positions". A position is a word, a list of words, or an object that gives each word its score:
  ["The", ["bank", "tank"], "raised", "its", {"rates": 0.4, "rats": 0.6}]

examples:
  pylex choose -i heard.jsonl --explain
  pylex choose -i scanned.jsonl -o chosen.jsonl --lexicon wordnet --lexicon glossary.csv

exit status:
  0 all was read; 3 some lines were reported and the rest read; 1 or 2 nothing was
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pylex.cli import constraints, options
from pylex.errors import PylexError

if TYPE_CHECKING:
    from pylex.formats.inputs import Input

_FORMATS = ("table", "jsonl")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `pylex choose`."""
    parser.add_argument(
        "-i", "--input", default="-", metavar="FILE", help="JSON Lines (default: standard input)"
    )
    parser.add_argument(
        "--scale",
        choices=("probability", "log"),
        help="what the scores are (default: logarithms in a line that has a negative one)",
    )
    group = options.add_output_arguments(parser, _FORMATS)
    group.add_argument("--explain", action="store_true", help="say why each word won")
    group.add_argument("--chains", type=int, default=1, metavar="K", help="give the K best chains")
    parser.add_argument("-m", "--method", default="combined", help="as for 'pylex tag'")
    options.add_tagger_arguments(parser)
    constraints.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    """Read the candidates and write the choices."""
    from pylex.cli.output import format_from, protect, write
    from pylex.formats.inputs import Input

    if args.input == "-" and sys.stdin and sys.stdin.isatty():
        raise PylexError("There is nothing to choose from. Give -i FILE; see pylex choose --help.")
    source = Input(args.input)
    protect(args, [source])
    return write(_chosen(source, format_from(args, _FORMATS), args), args.output)


def _chosen(source: Input, format: str, args: argparse.Namespace) -> Iterator[str | PylexError]:
    from pylex.formats import transcripts
    from pylex.formats.inputs import Lines
    from pylex.lattice.results import table

    tagger, rules = options.tagger_from(args, args.method), constraints.from_arguments(args)
    # A constraint that fails on no text at all is no line's fault, and ends the run.
    general = [rule for rule in rules if not rule.spans_document]
    tagger.tag_documents([[[]]], constraints=general, chains=args.chains)
    for number, line in enumerate(Lines(source.chunks(), source.name), 1):
        if not (line := line.strip("\ufeff \t\r\n")):
            continue
        if number == 1 and line in ("[", "{"):
            raise PylexError(f"{source.name} spreads JSON over lines. Give each text one: jq -c")
        try:
            positions, fields = transcripts.parse(line)
            transcript = tagger.choose(
                positions, scale=args.scale, constraints=rules, chains=args.chains
            )
        except PylexError as error:
            yield PylexError(f"{source.name}, line {number}: {error}")
            continue
        if format == "jsonl":
            yield transcripts.jsonl(transcript, fields, explain=args.explain) + "\n"
        else:
            yield table(transcript, explain=args.explain) + "\n"
