"""Measure how many of a corpus's targets the text stage hands on intact from raw text.

./run python benchmarks/reading.py [DATA.xml GOLD.txt]...
"""

import argparse
from collections.abc import Iterator, Sequence
from math import exp
from pathlib import Path

import numpy as np

from pylex import corpora
from pylex.evaluation.summary import table
from pylex.lexicons import open_lexicon
from pylex.text import Reader, passages
from pylex.text.tokens import Token

HEADER = ["Corpus", "Targets", "Span", "+ content word", "+ lemma and POS", "+ first sense"]


def targets(
    reader: Reader, documents: Sequence[corpora.Document]
) -> Iterator[tuple[Token | None, frozenset[str]]]:
    """Yield each target's senses, with the token that has exactly its span."""
    for document in documents:
        text, spans = corpora.raw(document)
        segments = [s for start, piece in passages(text) for s in reader.read(piece, start)]
        tokens = {(t.start, t.end): t for segment in segments for t in segment.tokens}
        yield from ((tokens.get(span), document.gold[id]) for id, span in spans.items())


def measure(reader: Reader, documents: Sequence[corpora.Document]) -> list[object]:
    """Return a row of the table: the share of targets that is left after each step."""
    steps, guesses = [], []
    for token, gold in targets(reader, documents):
        ids = []
        if token and token.content:
            ids = [s.id for _, s in reader.lexicon.entry(token.lemma) if s.pos == token.pos]
            if len(token.readings) > 1:
                best = max(reading.fit for reading in token.readings)
                guesses.append((exp(best), not gold.isdisjoint(ids)))
        right = not gold.isdisjoint(ids), not gold.isdisjoint(ids[:1])
        steps.append((bool(token), bool(token and token.content), *right))
    confidence, correct = np.array(guesses).T
    gaps = np.bincount((confidence * 10).astype(int).clip(max=9), confidence - correct)
    error = np.abs(gaps).sum() / len(guesses)
    return [len(steps), *(100 * np.mean(steps, axis=0)).tolist(), f"{error:.3f}"]


def main() -> None:
    """Print the table for SemCor's held-out documents and any all-words files."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="pairs of data and key files")
    files = parser.parse_args().files
    if len(files) % 2:
        parser.error("each data file needs its key file")
    sets = {f"SemCor {part}": corpora.semcor(part) for part in corpora.HELD_OUT}
    for data, gold in zip(files[::2], files[1::2], strict=True):
        sets[data.name.partition(".")[0]] = corpora.read_corpus(data, gold)
    reader = Reader(open_lexicon())
    rows = [[name, *measure(reader, documents)] for name, documents in sets.items()]
    print(table([*HEADER, "Calibration error"], rows))


if __name__ == "__main__":
    main()
