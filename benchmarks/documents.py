"""Measure concordances, replies on a pipe, the size of a page, markup, and `pylex.lesk`.

example:
  python benchmarks/documents.py --text abc/science.txt --chapter chapter.txt --word cell

Choose a word that is in about 3% of the text's sentences. Run it on an idle machine.
"""

import argparse
import html
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from timing import PYLEX, corpus, measure, opening

import pylex
from pylex import data

Figures = Iterator[tuple[str, str]]

LESK = """
import sys
from {} import lesk

for line in open(sys.argv[1], encoding="utf-8"):
    words = line.split()
    print([lesk(words, word) for word in words])
"""


def main() -> None:
    """Print each figure as it is measured."""
    parts = {part.__name__: part for part in (concordance, pipe, page, markup, lesk)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--text", metavar="FILE", help="plain English text (default: SemCor)")
    parser.add_argument(
        "--chapter", metavar="FILE", help="(default: the text's 2,500 first tokens)"
    )
    parser.add_argument("--word", nargs="+", default=["cell"], help="each gets its own concordance")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    text = corpus(args.text)
    print("| Measure | Figure |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        measure([*PYLEX, "tag", "Fill the caches."])
        for name in args.only:
            for label, figure in parts[name](args, text, Path(folder)):
                print(f"| {label} | {figure} |", flush=True)


def concordance(args: argparse.Namespace, text: str, folder: Path) -> Figures:
    """Compare the time and the senses of a concordance with those of tagging everything."""
    source, output = _saved(folder / "corpus.txt", text), folder / "out.jsonl"
    whole = measure([*PYLEX, "tag", "-i", source, "-o", output]).seconds
    sentences = _records(output)
    senses = {word["start"]: word["sense"] for one in sentences for word in one["words"]}
    for word in args.word:
        command = [*PYLEX, "concordance", word, "-i", source, "-o", output]
        seconds, uses = measure(command, args.runs).seconds, _records(output)
        same = sum(senses.get(use["document_start"]) == use["answer"] for use in uses)
        share = len({use["text"] for use in uses}) / len(sentences)
        yield (
            f"Concordance of `{word}`: {len(uses):,} uses, in {share:.1%} of sentences",
            f"{whole / seconds:.1f}× as fast, the same senses for {same / max(len(uses), 1):.1%}",
        )


def pipe(args: argparse.Namespace, text: str, folder: Path) -> Figures:
    """Time the reply to each of 200 new sentences, sent one at a time."""
    command, times = [*PYLEX, "tag", "-f", "jsonl", "--input-format", "tokens"], []
    with subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for line in [line for line in _sentences(text) if line.count(" ") < 60][:201]:
            began = time.perf_counter()
            process.stdin.write(f"{line}\n".encode())
            reply = b""
            while not reply.endswith(b"\n"):
                reply += process.stdout.read(1 << 16) or sys.exit("pylex ended early.")
            times.append(1000 * (time.perf_counter() - began))
    median, slow = statistics.median(times[1:]), statistics.quantiles(times[1:], n=20)[-1]
    yield "Reply to one more line on an open pipe", f"{median:.1f} ms; 95% within {slow:.1f} ms"


def page(args: argparse.Namespace, text: str, folder: Path) -> Figures:
    """Compare the size of a chapter's page with that of its text."""
    chapter = corpus(args.chapter) if args.chapter else opening(text, 2500)
    source, output = _saved(folder / "chapter.txt", chapter), folder / "chapter.html"
    for label, options in ("A chapter's page", []), ("With `--explain`", ["--explain"]):
        measure([*PYLEX, "tag", "-i", source, "-o", output, *options])
        yield label, f"{output.stat().st_size / source.stat().st_size:.1f}× its text"


def markup(args: argparse.Namespace, text: str, folder: Path) -> Figures:
    """Compare 25,000 tokens as HTML and Word with their plain text. Every tenth word is bold."""
    from docx import Document

    paragraphs = [line.split() for line in opening(text, 25_000).splitlines() if line.strip()]
    document, tags = Document(), []
    for words in paragraphs:
        paragraph = document.add_paragraph()
        tags.append('\n<p class="text">')
        for start in range(0, len(words), 10):
            bold, rest = words[start], f" {' '.join(words[start + 1 : start + 10])} "
            paragraph.add_run(bold).bold = True
            paragraph.add_run(rest)
            tags.append(f"<b>{html.escape(bold)}</b>{html.escape(rest)}")
    document.save(str(folder / "a.docx"))
    _saved(folder / "a.html", "".join(tags))
    _saved(folder / "a.txt", "\n\n".join(map(" ".join, paragraphs)))
    plain, *others = (
        measure([*PYLEX, "tag", "-f", "jsonl", "-i", folder / name], args.runs).seconds
        for name in ("a.txt", "a.html", "a.docx")
    )
    for label, seconds in zip(("An HTML file", "A Word file"), others, strict=True):
        yield f"{label}, against its plain text", f"{seconds / plain:.2f}× the time"


def lesk(args: argparse.Namespace, text: str, folder: Path) -> Figures:
    """Compare `pylex.lesk` with NLTK's on every word of 10,000 tokens."""
    source = _saved(folder / "lines.txt", "\n".join(_sentences(text)))
    shutil.copytree(data.locate("wordnet"), folder / "corpora" / "wordnet")
    env = os.environ | {"NLTK_DATA": str(folder), "OPENBLAS_NUM_THREADS": "1"}
    ours, theirs = (
        measure([sys.executable, "-c", LESK.format(module), source], args.runs, env).seconds
        for module in ("pylex", "nltk.wsd")
    )
    yield "`lesk` on every word", f"{ours:.1f} s, {theirs / ours:.1f}× as fast as NLTK's"


def _sentences(text: str) -> list[str]:
    """Return the sentences of a text's first 10,000 tokens, with spaces between the tokens."""
    passages = pylex.Tagger("first-sense").read(opening(text, 10_000))
    sentences = (" ".join(token.text for token in one.tokens) for part in passages for one in part)
    return [" ".join(sentence.split()) for sentence in sentences]


def _saved(path: Path, text: str) -> Path:
    path.write_bytes(text.encode())
    return path


def _records(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


if __name__ == "__main__":
    main()
