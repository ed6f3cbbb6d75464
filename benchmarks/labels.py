"""Measure what a few labels are worth, on NLTK's `senseval` corpus with senses equally common.

The corpus has thousands of uses each of `hard`, `interest`, `line` and `serve`.
"""

import argparse
import html
import re
from collections import defaultdict
from pathlib import Path
from random import Random

import pylex

# The corpus's senses, each with the WordNet senses that it covers; the first is used as the label.
SENSES = {
    "HARD1": "hard%3:00:06::",
    "HARD2": "hard%3:00:02::",
    "HARD3": "hard%3:00:01::",
    "interest_1": "interest%1:09:00::",
    "interest_4": "interest%1:07:01::",
    "interest_5": "interest%1:21:03::",
    "interest_6": "interest%1:21:00::",
    "cord": "line%1:06:00::",
    "division": "line%1:09:00::",
    "formation": "line%1:14:01:: line%1:14:03::",
    "phone": "line%1:06:07::",
    "product": "line%1:06:08::",
    "text": "line%1:10:02::",
    "SERVE2": "serve%2:42:03:: serve%2:42:01:: serve%2:42:02::",
    "SERVE6": "serve%2:41:00::",
    "SERVE10": "serve%2:34:00:: serve%2:34:01::",
    "SERVE12": "serve%2:33:00:: serve%2:41:13::",
}
_INSTANCE = re.compile(r'senseid="(\w+)"/>\s*<context>(.*?)</context>', re.DOTALL)
_TESTS = 30


def uses(folder: Path) -> dict[str, list[dict[str, object]]]:
    """Return each sense's uses as labels."""
    found = defaultdict(list)
    for file in sorted(folder.glob("*.pos")):
        for sense, context in _INSTANCE.findall(file.read_text("latin-1")):
            parts = re.split("</?head>", context)
            before, word, after = (
                " ".join(html.unescape(re.sub(r'<wf pos="[^"]*">|</wf>|<[^>]*>', "", p)).split())
                for p in parts[:3]
            )
            # A few uses of the nouns are really verbs, such as "lined".
            if sense in SENSES and ("%1" not in SENSES[sense] or not word.endswith(("ed", "ing"))):
                label = {"text": f"{before} {word} {after}", "word": word, "start": len(before) + 1}
                found[sense].append({**label, "sense": SENSES[sense].split()[0]})
    return found


def errors(tagger: pylex.Tagger, tests: list[tuple[str, dict]]) -> int:
    """Return how many uses get none of their senses."""
    results = tagger.tag_many(use["text"] for _, use in tests)
    return sum(
        not any(w.start == use["start"] and w.sense.id in SENSES[sense] for w in result.words)
        for (sense, use), result in zip(tests, results, strict=True)
    )


def alone(tests: list[tuple[str, dict]]) -> list[tuple[str, dict]]:
    """Return the uses that are no part of a multiword, such as `interest rate`."""
    results = pylex.Tagger().tag_many(use["text"] for _, use in tests)
    return [
        (sense, use)
        for (sense, use), result in zip(tests, results, strict=True)
        if not any(w.start <= use["start"] < w.end and "_" in w.lemma for w in result.words)
    ]


def main() -> None:
    """Print the errors with no labels, one and five for each sense."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="nltk_data/corpora/senseval")
    parser.add_argument("--method", action="append")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    args = parser.parse_args()
    every = uses(args.folder)
    for method in args.method or ["combined"]:
        wrong, total = dict.fromkeys((0, 1, 5), 0), 0
        for seed in args.seeds:
            drawn = {sense: Random(seed).sample(own, 5 + _TESTS) for sense, own in every.items()}
            tests = alone([(sense, use) for sense, own in drawn.items() for use in own[5:]])
            total += len(tests)
            for shots in wrong:
                labels = [use for own in drawn.values() for use in own[:shots]]
                wrong[shots] += errors(pylex.Tagger(method, labels=labels), tests)
        for shots, count in wrong.items():
            print(
                f"{method}, {shots} labels a sense: {100 - 100 * count / total:.1f}% of {total} "
                f"right, {100 - 100 * count / wrong[0]:.0f}% of errors removed"
            )


if __name__ == "__main__":
    main()
