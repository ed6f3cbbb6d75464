"""Give each content word of a text, some files or standard input its sense.

examples:
  pylex tag "The bank arranged for an overdraft on my account."
  pylex tag --explain --chains 3 "We sat on the bank of the river."
  pylex tag -i articles/ -o senses.jsonl --jobs 4
  pylex tag -i reviews.csv --column body -o senses.csv --threshold 0.8
  pylex tag -i parsed.conllu.gz -o senses.conllu.gz
  pylex tag -i essay.docx -o essay.html --lexicon wordnet --lexicon glossary.csv
  pylex tag -i ALL.data.xml --format key

exit status:
  0 all was tagged; 3 some input was reported and the rest tagged; 1 or 2 nothing was
"""

import argparse

from pylex.cli import constraints, options

FORMATS = ("table", "jsonl", "csv", "conllu", "html", "key")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `pylex tag`."""
    parser.usage = "pylex tag [TEXT] [-i FILE]... [-o FILE] [options]"
    parser.add_argument("text", nargs="*", metavar="TEXT", help="the text itself")
    options.add_input_arguments(parser)
    group = options.add_output_arguments(parser, FORMATS)
    group.add_argument("--explain", action="store_true", help="say why each sense won")
    group.add_argument(
        "--chains", type=int, default=1, metavar="K", help="give each sentence's K best chains"
    )
    group.add_argument(
        "--with-sentence", action="store_true", help="in CSV, add a column for the word's sentence"
    )
    options.add_work_arguments(parser)
    options.add_tagger_arguments(parser)
    constraints.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    """Tag the input and write the output."""
    from pylex.cli.tagging import tag

    return tag(args)
