"""Score a glossary of acronyms from raw text, alone and over WordNet.

The folder holds `glossary.csv` (Abbreviation, Expansion) and `sentences.jsonl`, whose lines have
`text`, `start`, `end` and the right `expansion`.
"""

import argparse
import json
from pathlib import Path

from cases import read_cases

import pylex
from pylex.evaluation.statistics import calibration_error


def acronyms(folder: Path, method: str, first: int, last: int | None) -> None:
    """Print the accuracy and the calibration error of the acronyms' senses."""
    lines = (folder / "sentences.jsonl").read_text("utf-8").splitlines()[first:last]
    rows, glossary = list(map(json.loads, lines)), folder / "glossary.csv"
    for name, lexicon in (("alone", glossary), ("over WordNet", ["wordnet", glossary])):
        results = pylex.Tagger(method, lexicon=lexicon).tag_many(row["text"] for row in rows)
        answers = [
            (word.confidence, word.definition == row["expansion"])
            for row, result in zip(rows, results, strict=True)
            for word in result.words
            if (word.start, word.end) == (row["start"], row["end"])
        ]
        sure, right = zip(*answers, strict=True)
        print(
            f"{method}, acronyms {name}: {100 * sum(right) / len(rows):.1f}% right of "
            f"{len(rows)}, {len(answers)} answered, ECE {calibration_error(sure, right):.3f}"
        )


def layer(method: str) -> None:
    """Print how a bare glossary of present-day senses fares against WordNet's older ones."""
    cases = list(read_cases(Path(__file__).with_name("cases") / "lacking.tsv"))
    modern, entries = pylex.open_lexicon("modern"), {}
    for case in cases:
        for sense in modern.senses(case.text[case.start : case.end]):
            entries.setdefault(sense.headword, {})[sense.definition] = sense.pos
    glossary = {
        word: [{"definition": definition, "pos": pos} for definition, pos in senses.items()]
        for word, senses in entries.items()
    }
    tagger = pylex.Tagger(method, lexicon=["wordnet", glossary])
    chances, truths = [], []
    for case, result in zip(cases, tagger.tag_many(case.text for case in cases), strict=True):
        if word := case.answer(result):
            own = [each for each in (word, *word.alternatives) if not each.sense.supersense]
            if own:
                chances.append(sum(each.confidence for each in own))
                truths.append(not case.senses)
    wins = [chance > 0.5 for chance, truth in zip(chances, truths, strict=True) if truth]
    stays = [chance <= 0.5 for chance, truth in zip(chances, truths, strict=True) if not truth]
    print(
        f"{method}, a layer: wins {100 * sum(wins) / len(wins):.1f}% of its {len(wins)} uses, "
        f"leaves {100 * sum(stays) / len(stays):.1f}% of {len(stays)} others, "
        f"ECE {calibration_error(chances, truths):.3f}"
    )


def main() -> None:
    """Run both measures for each method."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--method", action="append")
    parser.add_argument("--first", type=int, default=0, help="skip so many sentences")
    parser.add_argument("--last", type=int, help="stop at this sentence")
    args = parser.parse_args()
    for method in args.method or ["combined"]:
        acronyms(args.folder, method, args.first, args.last)
        layer(method)


if __name__ == "__main__":
    main()
