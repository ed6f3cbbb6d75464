"""Score methods on sentences that each test one word, such as those in benchmarks/cases/.

A case passes if a word with exactly its span has one of its senses or, where it lists none, if
no word there has a sense. A file is one of those tables, or JSON Lines with `kind`, `text`,
`start`, `end` and `senses`.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pylex

CASES = sorted(Path(__file__).with_name("cases").glob("*.tsv"))


class Case(NamedTuple):
    """A word of a text, and the senses that it may take."""

    kind: str
    text: str
    start: int
    end: int
    senses: list[str]

    def answer(self, result: pylex.Result) -> pylex.Word | None:
        """Return the word of a result that overlaps the case's."""
        return next((w for w in result.words if w.start < self.end and self.start < w.end), None)

    def passes(self, result: pylex.Result) -> bool:
        """Say whether a result is right about the word."""
        word = self.answer(result)
        if word is None or not self.senses:
            return word is None and not self.senses
        return (word.start, word.end) == (self.start, self.end) and word.sense.id in self.senses


def read_cases(path: Path) -> Iterator[Case]:
    """Yield the cases of a file."""
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("{"):
            record = json.loads(line)
            yield Case(*(record[field] for field in Case._fields))
        elif not line.startswith("#"):
            kind, marked, senses = line.split("\t")
            start, end = marked.index("["), marked.index("]") - 1
            yield Case(kind, marked.replace("[", "").replace("]", ""), start, end, senses.split())


def main() -> None:
    """Print the percentage that passes, for each file and kind."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=CASES)
    parser.add_argument("--method", action="append")
    parser.add_argument("--weights")
    parser.add_argument("--without", action="append", default=[])
    parser.add_argument("--errors", action="store_true", help="show the cases that fail")
    args = parser.parse_args()
    for method in args.method or ["combined"]:
        tagger = pylex.Tagger(method, weights=args.weights, without=args.without)
        for path in args.files:
            cases, passed = list(read_cases(path)), defaultdict(list)
            for case, result in zip(cases, tagger.tag_many(c.text for c in cases), strict=True):
                for kind in ("all", case.kind):
                    passed[kind].append(case.passes(result))
                if args.errors and not case.passes(result):
                    word = case.answer(result)
                    answer = word and (word.text, word.sense.id, word.confidence)
                    print(f"  {case.kind}: {case.text} at {case.start}: {answer}")
            shares = (f"{kind} {100 * sum(own) / len(own):.1f}" for kind, own in passed.items())
            print(f"{method}, {path.name}, {len(cases)} cases: {', '.join(shares)}")


if __name__ == "__main__":
    main()
