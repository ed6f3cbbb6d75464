"""Measure other wordnets: F1 beside WordNet 3.0's, or word classes against a treebank.

python benchmarks/wordnets.py senses oewn-2024.xml.gz ALL.data.xml ALL.gold.key.txt
python benchmarks/wordnets.py classes omw-fr.xml.gz french-pud-dev.conllu.gz
"""

import argparse
import gzip
from collections.abc import Iterator
from pathlib import Path

from pylex import Tagger, corpora
from pylex.evaluation import evaluate

CLASSES = {"NOUN": "noun", "VERB": "verb"}

Sentence = tuple[str, list[tuple[int, str]]]
"""A text, and the offset and class of each of its nouns and verbs."""


def treebank(path: Path) -> Iterator[Sentence]:
    """Yield the sentences of a CoNLL-U file."""
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    for block in content.decode().strip().split("\n\n"):
        text, words, place, joined_until = "", [], 0, 0
        for line in block.splitlines():
            if line.startswith("# text = "):
                text = line.removeprefix("# text = ")
            elif not line.startswith("#"):
                number, form, _, tag = line.split("\t")[:4]
                first, _, last = number.partition("-")
                # The parts of a contraction, such as French "du", are not in the text.
                if first.isdecimal() and int(first) > joined_until:
                    start = text.index(form, place)
                    place, joined_until = start + len(form), int(last or 0)
                    if tag in CLASSES:
                        words.append((start, CLASSES[tag]))
        yield text, words


def classes(tagger: Tagger, sentences: list[Sentence]) -> tuple[int, int, int]:
    """Count the nouns and verbs, those that got a sense, and those that got one of their class."""
    total = tagged = right = 0
    for text, gold in sentences:
        words = tagger.tag(text).words
        for start, pos in gold:
            chosen = [word.sense.pos for word in words if word.start <= start < word.end]
            total, tagged, right = total + 1, tagged + bool(chosen), right + (pos in chosen)
    return total, tagged, right


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("senses", "classes"))
    parser.add_argument("wordnet")
    parser.add_argument("data", type=Path)
    parser.add_argument("gold", nargs="?")
    parser.add_argument("--method", default="combined")
    args = parser.parse_args()
    if args.measure == "senses":
        documents = corpora.read_corpus(args.data, args.gold)
        print("| Dictionary | F1 | First sense |\n|---|--:|--:|")
        for name in ("wordnet", args.wordnet):
            runs = evaluate([Tagger(args.method, lexicon=name)], documents)
            print(f"| {Path(name).name} |", *(f"{run.scores['all'].f1:.1f} |" for run in runs))
        return
    tagger, sentences = Tagger(args.method, lexicon=args.wordnet), list(treebank(args.data))
    half = len(sentences) // 2
    print("| Sentences | Nouns and verbs | Right, of all | Of those tagged |\n|---|--:|--:|--:|")
    for name, part in (("First half", sentences[:half]), ("Second half", sentences[half:])):
        total, tagged, right = classes(tagger, part)
        print(f"| {name} | {total:,} | {right / total:.1%} | {right / tagged:.1%} |")


if __name__ == "__main__":
    main()
