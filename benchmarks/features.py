"""Time each feature through Python, the command line and swipl, on a small and a large input.

Each figure is a whole process with warm caches. Small is one sentence, one word or a glossary
of ten senses; large is 10,000 tokens, 1,000 words or a glossary of 50,000 senses.
"""

import argparse
import csv
import json
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from timing import PYLEX, SENTENCE, corpus, measure, opening

import pylex
from pylex.evaluation.tables import table

Command = list[str] | None

PRELUDE = """
import json, pylex
text = open("text.txt", encoding="utf-8").read()
lines = open("lines.txt", encoding="utf-8").read().splitlines()
words = open("words.txt", encoding="utf-8").read().splitlines()
"""
METHODS = ("combined", "chip", "chip-pos", "cowie", "wilks-stevenson", "wilks-stevenson-full")
PIN = "bank%1:14:00::"


def python(code: str) -> Command:
    """Return the command that runs code with the inputs at hand."""
    return [sys.executable, "-c", PRELUDE + code]


def cli(arguments: str) -> Command:
    """Return a pylex command."""
    return [*PYLEX, *arguments.split()]


def swipl(file: str, goal: str) -> Command:
    """Return the command that runs a goal on each Line of a file, over the exported WordNet."""
    each = f'read_file_to_string("{file}", T, [encoding(utf8)]), string_lines(T, Lines)'
    return [
        "swipl",
        "-g",
        f"{each}, forall(member(Line, Lines), {goal})",
        "-t",
        "halt",
        "../wordnet.qlf",
    ]


def features() -> Iterator[tuple[str, Command, Command, Command]]:
    """Yield each feature's name and its command in each interface that has it."""
    chip = "disambiguate(Line, _, _)"
    for name in (*METHODS, "lesk", "first-sense"):
        yield (
            f"Method {name}",
            python(f"pylex.disambiguate(text, {name!r})"),
            cli(f"tag -i text.txt -f jsonl -m {name}"),
            swipl("lines.txt", chip) if name == "chip" else None,
        )
    yield (
        "Reasons",
        python("[(w.reasons, w.alternatives) for w in pylex.disambiguate(text).words]"),
        cli("tag -i text.txt --explain"),
        swipl("lines.txt", "(disambiguate(Line, Chain, _), show_chain(Chain))"),
    )
    yield (
        "Five best chains",
        python("pylex.disambiguate(text, chains=5)"),
        cli("tag -i text.txt --chains 5"),
        swipl("lines.txt", "best_chains(Line, [], 5, _)"),
    )
    for name, rule, option in (
        ("A pin", f"Pin('bank', {PIN!r})", f"--pin bank={PIN}"),
        ("One subject", "OneSubject()", "--one-subject"),
    ):
        code = f"pylex.disambiguate(text, constraints=[pylex.{rule}])"
        yield name, python(code), cli(f"tag -i text.txt {option}"), None
    yield (
        "A document per sentence",
        python("list(pylex.Tagger().tag_many(lines))"),
        cli("tag -i rows.jsonl -f jsonl"),
        None,
    )
    yield (
        "Split tokens",
        python("pylex.Tagger().tag_tokens(line.split() for line in lines)"),
        cli("tag -i text.conllu -f conllu"),
        None,
    )
    yield "CSV output", None, cli("tag -i text.txt -f csv"), None
    page = python("pylex.disambiguate(text)._repr_html_()")
    yield "HTML", page, cli("tag -i text.txt -f html"), None
    yield (
        "A glossary over WordNet",
        python("pylex.disambiguate(text, lexicon=['wordnet', 'glossary.csv'])"),
        cli("tag -i text.txt --lexicon wordnet --lexicon glossary.csv"),
        None,
    )
    yield "Export a glossary", None, cli("export --lexicon glossary.csv -o glossary.pl"), None
    yield (
        "Look up senses",
        python("list(map(pylex.open_lexicon().senses, words))"),
        cli("senses bank"),
        swipl("words.txt", "(atom_string(Word, Line), ignore(senses(Word, _)))"),
    )
    yield (
        "Choose among candidate words",
        python("[pylex.Tagger().choose(json.loads(line)) for line in open('heard.jsonl')]"),
        cli("choose -i heard.jsonl"),
        None,
    )
    yield "Missing words", None, cli("missing -i text.txt"), None
    lesk = "[pylex.lesk(line.split(), word) for line in lines for word in line.split()]"
    yield "`pylex.lesk` on every word", python(lesk), None, None
    pipe = "import spacy, pylex.integrations.spacy; nlp = spacy.blank('en'); nlp.add_pipe('pylex')"
    yield "spaCy", python(f"{pipe}; nlp(text)"), None, None


def prepare(folder: Path, text: str, words: int, senses: int) -> None:
    """Write one size of every input."""
    folder.mkdir()
    os.chdir(folder)
    lines = [sentence.text for sentence in pylex.disambiguate(text, "first-sense").sentences]
    files = {
        "text.txt": [text],
        "lines.txt": lines,
        "words.txt": list(dict.fromkeys(re.findall(r"\b[a-z]{4,}\b", text)))[:words],
        "rows.jsonl": [json.dumps({"text": line}) for line in lines],
        "heard.jsonl": [
            json.dumps([[word, f"{word}s"] if word.isalpha() else word for word in line.split()])
            for line in lines
        ],
    }
    for name, content in files.items():
        Path(name).write_text("\n".join(content), "utf-8")
    with Path("glossary.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ((s.headword, s.pos, s.definition) for s in islice(pylex.open_lexicon(), senses))
        csv.writer(file).writerows([("word", "pos", "definition"), *rows])
    measure(cli("tag -i text.txt -o text.conllu"))
    measure(cli("tag bank --lexicon wordnet --lexicon glossary.csv"))


def main() -> None:
    """Print a row for each feature."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", metavar="FILE", help="plain English text (default: SemCor)")
    parser.add_argument("--only", default="", metavar="PATTERN", help="time just these features")
    parser.add_argument("--tokens", type=int, default=10_000, help="in the large text")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        text = opening(corpus(args.text), args.tokens)
        prepare(small, SENTENCE, 1, 10)
        prepare(large, text, args.tokens // 10, args.tokens * 5)
        measure(cli("export -o ../wordnet.pl"))
        measure(["swipl", "-g", "qcompile('../wordnet.pl')", "-t", "halt"])

        def cell(command: Command) -> str:
            times = []
            for folder in (small, large) if command else ():
                os.chdir(folder)
                times.append(f"{measure(command).seconds:.2f}")
            return " / ".join(times)

        rows = [
            [name, *map(cell, commands)]
            for name, *commands in features()
            if re.search(args.only, name, re.IGNORECASE)
        ]
    print(table(["Seconds, small / large", "Python", "Command line", "swipl"], rows))


if __name__ == "__main__":
    main()
