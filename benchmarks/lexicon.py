"""Compile a large glossary, tag with it, open it again, and look words up.

python benchmarks/lexicon.py [--senses 500000] [--format csv]
"""

import argparse
import os
import random
import shutil
import tempfile
import time
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from timing import PYLEX, SENTENCE, measure

from pylex import data
from pylex.lexicons import open_lexicon
from pylex.lexicons.writers import write_table

COLUMNS = ("word", "pos", "definition", "domains", "examples", "frequency", "relations")
LOOK_UPS = 6000


def records(count: int) -> Iterator[dict[str, object]]:
    """Yield made-up senses, three to a word, with WordNet's words in Zipf's proportions."""
    chance = random.Random(0)
    words = [lemma for lemma in open_lexicon().lemmas() if lemma.isalpha()]
    chance.shuffle(words)
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    terms = [*SENTENCE.lower().rstrip(".").split(), *(f"term{n}" for n in range(count // 3))]
    for number in range(count):
        text = chance.choices(words, cum_weights=weights, k=22)
        yield {
            "word": terms[number // 3],
            "pos": chance.choice(("noun", "verb")),
            "definition": " ".join(text[:14]),
            "domains": chance.choice(words[:200]),
            "examples": " ".join(text[14:]),
            "frequency": chance.randrange(100),
            "relations": f"{terms[chance.randrange(count) // 3]}.1",
        }


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--senses", type=int, default=500_000)
    parser.add_argument("--format", default="csv", choices=("csv", "xlsx", "json", "jsonl"))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        glossary = Path(scratch, f"glossary.{args.format}")
        write_table(glossary, args.format, COLUMNS, records(args.senses))
        # Fetching WordNet is no part of compiling it.
        shutil.copytree(data.locate("wordnet"), Path(scratch, "cache", "data", "wordnet"))
        os.environ["PYLEX_CACHE"] = str(Path(scratch, "cache"))
        costs = {}
        # WordNet comes first, so that what all lexicons share is not charged to the glossary.
        for name, spec in {"WordNet": "wordnet", f"{args.senses:,} senses": str(glossary)}.items():
            senses = (*PYLEX, "senses", "bank", "--lexicon", spec)
            tag = (*PYLEX, "tag", SENTENCE, "--lexicon", spec)
            costs[f"{name}: first `pylex senses`, which compiles it"] = measure(senses)
            costs[f"{name}: first `pylex tag`, which builds the method's tables"] = measure(tag)
            costs[f"{name}: `pylex senses` after that"] = measure(senses, runs=3)
            costs[f"{name}: `pylex tag` after that"] = measure(tag, runs=3)
        lexicon = open_lexicon()
        lemmas = random.Random(0).sample(list(lexicon.lemmas()), LOOK_UPS)
        began = time.perf_counter()
        count = sum(len(lexicon.entry(lemma)) for lemma in lemmas)
        each = (time.perf_counter() - began) / count
        began = time.perf_counter()
        for lemma in lemmas:
            lexicon.roots(f"{lemma}s")
        form = (time.perf_counter() - began) / LOOK_UPS
    print("| Step | Seconds | Peak MB |\n|---|--:|--:|")
    for step, cost in costs.items():
        print(f"| {step} | {cost.seconds:.2f} | {cost.megabytes:.0f} |")
    first_use = sum(cost.seconds for step, cost in costs.items() if "WordNet: first" in step)
    print(f"\nFirst use of WordNet in all: {first_use:.1f} s.")
    print(f"First look-up of {LOOK_UPS:,} random WordNet lemmas: {each * 1e6:.1f} µs a sense.")
    print(f"The lemmas of a new form: {form * 1e6:.1f} µs.")


if __name__ == "__main__":
    main()
