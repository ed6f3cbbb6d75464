"""Time pylex beside NLTK's pipeline and pywsd, as whole processes on the same text.

The peers are best run from an environment of their own, since NLTK starts more slowly
wherever SciPy is installed:

    python -m venv peers && peers/bin/pip install nltk pywsd==1.2.5 wn==0.0.23 six
    ./run python benchmarks/speed.py --peers peers/bin/python
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import PYLEX, SENTENCE, Cost, corpus, measure, opening

from pylex import data
from pylex.evaluation.summary import table

NLTK = """
import sys
from nltk import pos_tag, sent_tokenize, word_tokenize
from nltk.wsd import lesk

POS = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
for sentence in sent_tokenize(open(sys.argv[1], encoding="utf-8").read()):
    words = word_tokenize(sentence)
    print([lesk(words, word, POS[tag[:2]]) for word, tag in pos_tag(words) if tag[:2] in POS])
"""
PYWSD = """
import sys
from nltk import sent_tokenize
from pywsd import disambiguate

for sentence in sent_tokenize(open(sys.argv[1], encoding="utf-8").read()):
    print(disambiguate(sentence))
"""
SENTENCES = """
import sys, time, pylex

tagger = pylex.Tagger(sys.argv[1])
lines = [s.text for s in tagger.tag(open(sys.argv[2], encoding="utf-8").read()).sentences]
for results in (map(tagger.tag, lines), tagger.tag_many(lines)):
    began = time.perf_counter()
    list(results)
    print((time.perf_counter() - began) / len(lines))
"""
PEER_DATA = {
    "wordnet": "corpora/wordnet",
    "stopwords": "corpora/stopwords",
    "tagger": "taggers/averaged_perceptron_tagger_eng",
    "punkt": "tokenizers/punkt_tab/english",
}


def main() -> None:
    """Print the comparison, then pylex's other figures."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--text", metavar="FILE", help="plain English text (default: SemCor)")
    parser.add_argument("--peers", default=sys.executable, metavar="PYTHON", help="runs the peers")
    parser.add_argument("--method", default="combined")
    parser.add_argument("--medium", type=int, default=25_000, metavar="TOKENS")
    parser.add_argument("--large", type=int, default=500_000, metavar="TOKENS")
    parser.add_argument("--runs", type=int, default=3, help="for all but the large text")
    with tempfile.TemporaryDirectory() as folder:
        compare(parser.parse_args(), Path(folder))


def compare(args: argparse.Namespace, folder: Path) -> None:
    """Run everything in a scratch folder, one process at a time."""
    text = corpus(args.text)
    small, medium, large = (folder / f"{name}.txt" for name in ("small", "medium", "large"))
    small.write_text(SENTENCE, "utf-8")
    medium.write_text(opening(text, args.medium), "utf-8")
    large.write_text(opening(text, args.large), "utf-8")
    for name, place in PEER_DATA.items():
        shutil.copytree(data.locate(name), folder / place)
    env = os.environ | {"NLTK_DATA": str(folder), "OPENBLAS_NUM_THREADS": "1"}

    ours = [*PYLEX, "tag", "--method", args.method, "--format", "jsonl", "-i"]
    systems = {
        "pylex": ours,
        "NLTK": [args.peers, "-c", NLTK],
        "pywsd": [args.peers, "-c", PYWSD],
    }
    costs: dict[tuple[str, Path], Cost] = {}
    for name, command in systems.items():
        measure([*command, small], env=env)  # Fills every cache.
        for file in (small, medium):
            costs[name, file] = measure([*command, file], args.runs, env)
        costs[name, large] = measure([*command, large], env=env)
    both = measure([*ours, large, "--jobs", "2"], env=env)

    def cell(name: str, file: Path) -> str:
        cost = costs[name, file]
        ratio = f" ({cost.seconds / costs['pylex', file].seconds:.1f}×)" if name != "pylex" else ""
        return f"{cost.seconds:.2f} s{ratio}, {cost.megabytes:.0f} MB"

    def rate(name: str) -> float:
        return float(args.medium / (costs[name, medium].seconds - costs[name, small].seconds))

    labels = {small: "One sentence", medium: f"{args.medium:,} tokens"}
    labels[large] = f"{args.large:,} tokens"
    rows = [[label, *(cell(name, file) for name in systems)] for file, label in labels.items()]
    rows.append(["Tokens a second after start-up", *(f"{rate(name):,.0f}" for name in systems)])
    print(table(["Time (multiple of pylex's), peak memory", *systems], rows), end="\n\n")

    started = measure([*PYLEX, "--help"], 9), measure([sys.executable, "-c", "import pylex"], 9)
    by_sentence = [sys.executable, "-c", SENTENCES, args.method, medium]
    each, many = map(float, subprocess.check_output(by_sentence, env=env).split())
    figures = [
        ("`pylex --help`", f"{started[0].seconds:.3f} s"),
        ("`import pylex`, with Python's own start", f"{started[1].seconds:.3f} s"),
        ("Tokens a second, as a multiple of pywsd's", f"{rate('pylex') / rate('pywsd'):.1f}×"),
        ("`tag` on one sentence", f"{each * 1000:.1f} ms"),
        ("`tag` on each sentence, against `tag_many`", f"{each / many:.1f}× slower"),
        ("Two jobs against one", f"{costs['pylex', large].seconds / both.seconds:.2f}×"),
        ("Peak memory of one of two workers", f"{both.megabytes:.0f} MB"),
    ]
    print(table([f"pylex, method {args.method}", "Figure"], figures))


if __name__ == "__main__":
    main()
