"""Time each feature through Python, the command line and swipl, on a small and a large input.

Each figure is a whole process with warm caches. Small is one sentence, one word or a glossary
of ten senses; large is 10,000 tokens, 1,000 words or a glossary of 50,000 senses. Each sentence
has one label. swipl has method chip only. Method contextual has a benchmark of its own.
"""

import argparse
import csv
import gzip
import json
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from timing import PYLEX, SENTENCE, corpus, measure, opening

import pylex
from pylex.evaluation.summary import table
from pylex.methods import METHODS

PRELUDE = """
import json, pylex
text = open("text.txt", encoding="utf-8").read()
lines = open("lines.txt", encoding="utf-8").read().splitlines()
words = open("words.txt", encoding="utf-8").read().splitlines()
"""
SPACY = "import spacy, pylex.integrations.spacy; nlp = spacy.blank('en'); nlp.add_pipe('pylex')"
PIN = "bank%1:14:00::"


class Feature(NamedTuple):
    """How to ask for a feature in each interface that has it."""

    name: str
    python: str = ""
    cli: str = ""
    swipl: str = ""
    """A goal that may use Lines (the sentences) and Words."""

    def commands(self) -> list[list[str] | None]:
        """Return the command for each interface."""
        inputs = (
            f"read_file_to_string('{name.lower()}.txt', All{name}, [encoding(utf8)]), "
            f"string_lines(All{name}, {name})"
            for name in ("Lines", "Words")
        )
        goal = ", ".join([*inputs, self.swipl])
        return [
            [sys.executable, "-c", PRELUDE + self.python] if self.python else None,
            [*PYLEX, *self.cli.split()] if self.cli else None,
            ["swipl", "-g", goal, "-t", "halt", "../wordnet.qlf"] if self.swipl else None,
        ]


def tagging(name: str, arguments: str, options: str, goal: str = "") -> Feature:
    """Return a feature that is a setting of tagging; the goal is run on each Line."""
    return Feature(
        name,
        f"pylex.disambiguate(text, {arguments})",
        f"tag -i text.txt -f jsonl {options}",
        goal and f"forall(member(Line, Lines), ({goal}))",
    )


def settings() -> Iterator[Feature]:
    """Yield the methods, solvers and constraints."""
    for method in METHODS:
        goal = "disambiguate(Line, _, _)" if method == "chip" else ""
        if method != "contextual":
            yield tagging(f"Method {method}", repr(method), f"-m {method}", goal)
    yield tagging("Annealing", "solver='annealing'", "--solver annealing")
    yield tagging("Five best chains", "chains=5", "--chains 5", "best_chains(Line, [], 5, _)")
    for name, rule, option, term in (
        ("A pin", f"Pin('bank', '{PIN}')", f"--pin bank={PIN}", f"pin(bank, '{PIN}')"),
        ("One sense for a word", "Same('bank')", "--same bank", "same(bank)"),
        ("A domain", "Domain('law')", "--domain law", "domain(law)"),
        ("One subject", "OneSubject()", "--one-subject", "one_subject"),
    ):
        # swipl refuses a constraint on a word that the sentence lacks.
        goal = f"string_concat('bank; ', Line, Text), disambiguate(Text, [{term}], _, _)"
        yield tagging(name, f"constraints=[pylex.{rule}]", option, goal)
    yield tagging(
        "A glossary over WordNet",
        "lexicon=['wordnet', 'glossary.csv']",
        "--lexicon wordnet --lexicon glossary.csv",
    )
    yield tagging(
        "Modern senses as answers",
        "lexicon=['wordnet', 'modern']",
        "--lexicon wordnet --lexicon modern",
    )
    yield tagging("Supersenses", "grain='supersense'", "--grain supersense")
    yield tagging("A user's labels", "labels='labels.jsonl'", "--labels labels.jsonl")


FEATURES = (
    *settings(),
    Feature(
        "Reasons",
        "[(w.reasons, w.alternatives) for w in pylex.disambiguate(text).words]",
        "tag -i text.txt --explain",
        "forall(member(Line, Lines), (disambiguate(Line, Chain, _), show_chain(Chain)))",
    ),
    Feature(
        "Many short documents",
        "list(pylex.Tagger().tag_many(lines))",
        "tag -i rows.jsonl -f jsonl",
    ),
    Feature(
        "The same, two jobs",
        "list(pylex.Tagger().tag_many(lines, jobs=2))",
        "tag -i rows.jsonl -f jsonl --jobs 2",
    ),
    Feature(
        "Split tokens",
        "pylex.Tagger().tag_tokens(line.split() for line in lines)",
        "tag -i text.conllu -f conllu",
    ),
    Feature("Gzipped CSV to CSV", cli="tag -i rows.csv.gz -o senses.csv.gz"),
    Feature("HTML", "pylex.disambiguate(text)._repr_html_()", "tag -i text.txt -f html"),
    Feature(
        "Export a glossary",
        "pylex.export(pylex.open_lexicon('glossary.csv'), 'glossary.pl')",
        "export --lexicon glossary.csv -o glossary.pl",
    ),
    Feature(
        "Look up senses (the command takes one word)",
        "list(map(pylex.open_lexicon().senses, words))",
        "senses bank",
        "forall((member(Text, Words), atom_string(Word, Text)), ignore(senses(Word, _)))",
    ),
    Feature(
        "Choose among candidate words",
        "list(map(pylex.Tagger().choose, map(json.loads, open('heard.jsonl'))))",
        "choose -i heard.jsonl",
    ),
    Feature("Missing words", cli="missing -i text.txt"),
    Feature(
        "`pylex.lesk` on every word",
        "[pylex.lesk(line.split(), word) for line in lines for word in line.split()]",
    ),
    Feature("spaCy", f"{SPACY}; list(nlp.pipe(lines))"),
)


def prepare(text: str, words: int, senses: int) -> None:
    """Write one size of every input in the working folder."""
    sentences = pylex.disambiguate(text, "first-sense").sentences
    lines = [sentence.text for sentence in sentences]
    labels = [
        {"text": s.text, "word": word.text, "start": word.start - s.start, "sense": word.sense.id}
        for s in sentences
        for word in s.words[:1]
    ]
    files = {
        "text.txt": [text],
        "lines.txt": lines,
        "words.txt": list(dict.fromkeys(re.findall(r"\b[a-z]{4,}\b", text)))[:words],
        "rows.jsonl": [json.dumps({"text": line}) for line in lines],
        "labels.jsonl": list(map(json.dumps, labels)),
        "heard.jsonl": [
            json.dumps([[word, f"{word}s"] if word.isalpha() else word for word in line.split()])
            for line in lines
        ],
    }
    for name, content in files.items():
        Path(name).write_text("\n".join(content), "utf-8")
    with gzip.open("rows.csv.gz", "wt", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(lines)])
    with Path("glossary.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ((s.headword, s.pos, s.definition) for s in islice(pylex.open_lexicon(), senses))
        csv.writer(file).writerows([("word", "pos", "definition"), *rows])
    measure([*PYLEX, "tag", "-i", "text.txt", "-o", "text.conllu"])


def cell(command: list[str] | None) -> str:
    """Return a command's seconds on the small and the large input."""
    times = []
    for size in ("small", "large") if command else ():
        with chdir(size):
            measure(command)  # Fills every cache.
            times.append(f"{measure(command).seconds:.2f}")
    return " / ".join(times)


def main() -> None:
    """Print a row for each feature."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", metavar="FILE", help="plain English text (default: SemCor)")
    parser.add_argument("--only", default="", metavar="PATTERN", help="time just these features")
    parser.add_argument("--tokens", type=int, default=10_000, help="in the large text")
    args = parser.parse_args()
    chosen = [one for one in FEATURES if re.search(args.only, one.name, re.IGNORECASE)]
    large = opening(corpus(args.text), args.tokens), args.tokens // 10, args.tokens * 5
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for size, inputs in ("small", (SENTENCE, 1, 10)), ("large", large):
            Path(size).mkdir()
            with chdir(size):
                prepare(*inputs)
        if any(one.swipl for one in chosen):
            measure([*PYLEX, "export", "-o", "wordnet.pl"])
            measure(["swipl", "-g", "qcompile('wordnet.pl')", "-t", "halt"])
        rows = [[one.name, *map(cell, one.commands())] for one in chosen]
    print(table(["Seconds, small / large", "Python", "Command line", "swipl"], rows))


if __name__ == "__main__":
    main()
