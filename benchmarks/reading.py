"""Measure what the text stage hands on from raw text: spans, word classes, names and multiwords.

./run python benchmarks/reading.py [DATA.xml GOLD.txt]... [--treebank FILE] [--names FILE]
    [--multiwords FILE] [--method NAME]
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import exp
from pathlib import Path

import numpy as np

from pylex import Tagger, corpora
from pylex.evaluation.summary import table
from pylex.lexicons import Sense, open_lexicon
from pylex.text import Reader, passages
from pylex.text.covering import is_name, settle
from pylex.text.lemmas import PROPER, traits
from pylex.text.tokens import Token
from pylex.training.reading_labels import Row, treebank

HEADER = ["Corpus", "Targets", "Span", "+ content word", "+ lemma and POS", "+ first sense"]

Tag = Callable[[str], dict[tuple[int, int], Sense]]
"""Gives the sense of each span of a text that gets one."""


def targets(
    reader: Reader, documents: Sequence[corpora.Document]
) -> Iterator[tuple[Token | None, frozenset[str]]]:
    """Yield each target's senses, with the token that has exactly its span."""
    for document in documents:
        text, spans = corpora.raw(document)
        segments = [s for start, piece in passages(text) for s in reader.read(piece, start)]
        tokens = {(t.start, t.end): t for segment in segments for t in settle(segment).tokens}
        yield from ((tokens.get(span), document.gold[id]) for id, span in spans.items())


def measure(reader: Reader, documents: Sequence[corpora.Document]) -> list[object]:
    """Return a row of the table: the share of targets that is left after each step."""
    steps, guesses = [], []
    for token, gold in targets(reader, documents):
        ids = []
        content = bool(token and token.content and not is_name(token))
        if token and content:
            ids = [s.id for _, s in reader.lexicon.entry(token.lemma) if s.pos == token.pos]
            if len(token.readings) > 1:
                best = max(reading.fit for reading in token.readings)
                guesses.append((exp(best), not gold.isdisjoint(ids)))
        right = not gold.isdisjoint(ids), not gold.isdisjoint(ids[:1])
        steps.append((bool(token), content, *right))
    confidence, correct = np.array(guesses).T
    gaps = np.bincount((confidence * 10).astype(int).clip(max=9), confidence - correct)
    error = np.abs(gaps).sum() / len(guesses)
    return [len(steps), *(100 * np.mean(steps, axis=0)).tolist(), f"{error:.3f}"]


def read_alone(reader: Reader, text: str) -> dict[tuple[int, int], Sense]:
    """Give each content word the first sense of its best reading, by the fixed decisions."""
    found = {}
    for token in (token for segment in reader.read(text) for token in settle(segment).tokens):
        senses = [sense for _, sense in reader.lexicon.entry(token.lemma) if sense.pos == token.pos]
        if token.listed and token.name and max(token.name) > 0:
            senses.sort(key=lambda sense: not traits(sense) & PROPER)
        if senses and token.content and not is_name(token):
            found[token.start, token.end] = senses[0]
    return found


def tag_whole(tagger: Tagger, text: str) -> dict[tuple[int, int], Sense]:
    """Give words the senses that a tagger chooses."""
    return {(word.start, word.end): word.sense for word in tagger.tag(text).words}


def documents(path: Path) -> Iterator[tuple[str, list[list[Row]]]]:
    """Yield a treebank's documents, with a paragraph for each sentence and offsets in the whole."""
    for document in treebank(path):
        text, sentences = "", []
        for sentence, rows in document:
            sentences.append([(len(text) + start, len(text) + end, c) for start, end, c in rows])
            text += f"{sentence}\n\n"
        yield text, sentences


def word_classes(tag: Tag, path: Path) -> Iterator[tuple[str, list[bool]]]:
    """Say of each noun and verb of a treebank that gets a sense whether its class is right."""
    right, tagged = [], []
    for text, sentences in documents(path):
        senses = tag(text)
        for start, end, columns in (row for rows in sentences for row in rows):
            if columns[3] in ("NOUN", "VERB"):
                tagged.append(any(first <= start < last for first, last in senses))
                if sense := senses.get((start, end)):
                    right.append(sense.pos == columns[3].lower())
    yield "Nouns and verbs that are given a sense", tagged
    yield "Those with the right class", right


def names(tag: Tag, path: Path) -> Iterator[tuple[str, list[bool]]]:
    """Say of each word of a person's name whether it gets a sense that is no person's."""
    wrong = []
    for text, sentences in documents(path):
        others = [span for span, sense in tag(text).items() if sense.supersense != "noun.person"]
        for start, _, columns in (row for rows in sentences for row in rows):
            if columns[2].endswith("PER"):
                wrong.append(any(first <= start < last for first, last in others))
    yield "Words of people's names with a sense that is no person's", wrong


def multiwords(reader: Reader, tag: Tag, path: Path) -> Iterator[tuple[str, list[bool]]]:
    """Compare the multiwords that are joined with STREUSLE's, among those that WordNet has."""
    precise, recalled, gapped = [], [], []
    for text, sentences in documents(path):
        groups: dict[tuple[int, int, str], list[int]] = {}
        for number, rows in enumerate(sentences):
            for start, _, columns in rows:
                for strength in (10, 15):  # The columns of strong and weak multiwords.
                    if columns[strength] != "_":
                        key = number, strength, columns[strength].partition(":")[0]
                        groups.setdefault(key, []).append(start)
        gold, senses = {tuple(starts) for starts in groups.values()}, tag(text)
        for segment in reader.read(text):
            for places, token, _ in segment.multiwords:
                meant = tuple(segment.tokens[place].start for place in places) in gold
                sense = senses.get((token.start, token.end))
                joined = sense is not None and any(r.lemma == sense.lemma for r in token.readings)
                precise += [meant] * joined
                recalled += [joined] * meant
                gapped += [joined] * (meant and bool(token.parts))
    yield "Joined multiwords that STREUSLE has", precise
    yield "Its multiwords that are joined, of those proposed", recalled
    yield "The same, of those with a gap", gapped


def main() -> None:
    """Print a table for SemCor's held-out documents and all-words files, and one for web text."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="pairs of data and key files")
    parser.add_argument("--treebank", type=Path, help="the English Web Treebank, in CoNLL-U")
    parser.add_argument("--names", type=Path, help="Universal NER's names, in IOB2")
    parser.add_argument("--multiwords", type=Path, help="STREUSLE, in CoNLL-U-Lex")
    parser.add_argument("--method", action="append", default=[], help="tag web text by this too")
    options = parser.parse_args()
    if len(options.files) % 2:
        parser.error("each data file needs its key file")
    sets = {f"SemCor {part}": corpora.semcor(part) for part in corpora.HELD_OUT}
    for data, gold in zip(options.files[::2], options.files[1::2], strict=True):
        sets[data.name.partition(".")[0]] = corpora.read_corpus(data, gold)
    reader = Reader(open_lexicon())
    rows = [[name, *measure(reader, documents)] for name, documents in sets.items()]
    print(table([*HEADER, "Calibration error"], rows))

    tags: dict[str, Tag] = {"Reading alone": partial(read_alone, reader)}
    tags |= {method: partial(tag_whole, Tagger(method)) for method in options.method}
    shares: dict[str, list[object]] = {}
    for tag in tags.values():
        for label, outcomes in (
            *(word_classes(tag, options.treebank) if options.treebank else ()),
            *(names(tag, options.names) if options.names else ()),
            *(multiwords(reader, tag, options.multiwords) if options.multiwords else ()),
        ):
            shares.setdefault(label, []).append(100 * float(np.mean(outcomes)))
    if shares:
        print(table(["Web text", *tags], [[label, *row] for label, row in shares.items()]))


if __name__ == "__main__":
    main()
