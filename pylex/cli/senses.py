"""List the senses of a word, in any spelling or inflection, with their ids.

examples:
  pylex senses bank
  pylex senses "took off" --examples
  pylex senses branches --lexicon wordnet --lexicon glossary.csv --format jsonl
"""

import argparse
import json

from pylex.cli import options
from pylex.errors import PylexError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `pylex senses`."""
    parser.add_argument("word", nargs="+", metavar="WORD", help="a word, or the words of a term")
    parser.add_argument("--pos", help="list only nouns, verbs, adjectives or adverbs")
    parser.add_argument("--examples", action="store_true", help="show each sense's examples")
    parser.add_argument("--format", choices=("table", "jsonl"), default="table")
    options.add_lexicon_arguments(parser)


def run(args: argparse.Namespace) -> int:
    """Print the senses."""
    from pylex.lexicons.fields import part_of_speech
    from pylex.results.table import align

    try:
        pos = part_of_speech(args.pos or "")
    except ValueError as error:
        raise PylexError(f"{error}.") from error
    lexicon, word = options.lexicon_from(args), " ".join(args.word)
    senses = [sense for sense in lexicon.senses(word) if not pos or sense.pos in (pos, None)]
    if not senses:
        raise PylexError(f"{lexicon.name} has no {pos or 'word'} {word!r}.")
    if args.format == "jsonl":
        stemmer = {} if lexicon.language == "english" else {"stemmer": lexicon.language}
        for sense in senses:
            print(json.dumps(sense._asdict() | stemmer, ensure_ascii=False))
        return 0
    rows = []
    for sense in senses:
        domains = f"[{', '.join(sense.domains)}] " if sense.domains else ""
        rows.append((sense.id, sense.headword, sense.pos or "", domains + sense.definition))
        if args.examples:
            rows += [("", "", "", f'"{example}"') for example in sense.examples]
    print("\n".join(align(rows, "<<<<", indent=0)))
    return 0
