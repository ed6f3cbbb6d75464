"""The labelled texts that training reads: SemCor, a user's corpus, and illustrative sentences."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from pylex._support.files import LEXICON
from pylex._support.progress import progress
from pylex.corpora import Document, untagged
from pylex.lexicons import Lexicon, Sense
from pylex.solving.pipeline import DOUBT
from pylex.text import Given, Reader
from pylex.text.covering import settle
from pylex.training import typed
from pylex.training.examples import Example, Label, Labelled

_SENTENCES = 250
_NAME_TAGS = {"PERSON": "person", "LOCATION": "place", "GROUP": "other", "NAME": "other"}
_WORD = re.compile(r"n't|'\w+|\w+?(?=n't)|\w+(?:-\w+)*|\S")


class Illustration(NamedTuple):
    """A sentence by itself, with labels by offsets in it."""

    text: str
    labels: dict[tuple[int, int], Label]


def is_semcor(document: Document) -> bool:
    """Say whether a document is one of SemCor's."""
    return document.id.startswith("semcor.")


def from_documents(documents: Sequence[Document], reader: Reader) -> list[Labelled]:
    """Return the documents' passages. A small corpus is cut finer, so that some can be held out."""
    size = min(_SENTENCES, max(sum(len(document.sentences) for document in documents) // 16, 1))
    return [
        (_from_semcor if is_semcor(document) else _from_user)(
            document.sentences[start : start + size], document, reader
        )
        for document in progress(documents, "Reading the corpus")
        for start in range(0, len(document.sentences), size)
    ]


def _from_user(sentences: list[list[Given]], document: Document, reader: Reader) -> Labelled:
    segments = reader.given(untagged(sentences))
    labels = {
        (token.start, token.end): Label(document.gold[token.id])
        for segment in segments
        for token in segment.tokens
        if token.id in document.gold
    }
    return Labelled(segments, labels, "user")


def _from_semcor(sentences: list[list[Given]], document: Document, reader: Reader) -> Labelled:
    """Read SemCor as plain words, so that its multiwords and names are in doubt as in any text."""
    labels, start = {}, 0
    for token in (token for sentence in sentences for token in sentence):
        if token.id:
            labels[start, start + len(token.text)] = Label(document.gold[token.id])
        elif kind := _NAME_TAGS.get(token.tag or ""):
            for word in re.finditer(r"\S+", token.text):
                labels[start + word.start(), start + word.end()] = Label(word_class=kind)
        start += len(token.text) + 1
    words = [
        [Given(word) for t in sentence for word in t.text.split(" ")] for sentence in sentences
    ]
    segments = [settle(segment, doubt=DOUBT) for segment in reader.given(words, merge=True)]
    return Labelled(segments, labels, "semcor")


def from_illustrations(
    illustrations: Iterable[Illustration], reader: Reader, origin: Any, importance: float = 1.0
) -> list[Labelled]:
    """Return passages of unrelated sentences."""
    shuffled = list(illustrations)
    Random(0).shuffle(shuffled)  # So that a passage does not keep using one word.
    texts = []
    for first in progress(range(0, len(shuffled), _SENTENCES), "Reading examples"):
        some = shuffled[first : first + _SENTENCES]
        starts = list(accumulate((len(one.text) + 2 for one in some), initial=0))
        labels = {
            (offset + start, offset + end): label
            for one, offset in zip(some, starts, strict=False)
            for (start, end), label in one.labels.items()
        }
        segments = reader.read("\n\n".join(one.text for one in some), 0, {})
        settled = [settle(segment, doubt=DOUBT) for segment in segments]
        texts.append(Labelled(settled, labels, origin, apart=True, importance=importance))
    return texts


def quotation(lexicon: Lexicon, sense: Sense, example: str) -> Illustration | None:
    """Return a dictionary's example with its headword labelled, if that is there."""
    words = list(_WORD.finditer(example))
    for first, word in enumerate(words):
        for last in words[first : first + 1 + 2 * sense.lemma.count("_")]:
            form = lexicon.fold(example[word.start() : last.end()])
            if any(lemma == sense.lemma for lemma, _ in lexicon.roots(form)):
                label = Label(frozenset([sense.id]))
                return Illustration(example, {(word.start(), last.end()): label})
    return None


def quotations(lexicon: Lexicon, senses: Iterable[Sense]) -> list[Illustration]:
    """Return the examples that the senses' entries give, where the word has other senses too."""
    return [
        found
        for sense in senses
        if sense.examples and len(lexicon.entry(sense.lemma)) > 1
        for example in sense.examples
        if (found := quotation(lexicon, sense, example))
    ]


def written() -> Iterator[tuple[Illustration, bool]]:
    """Yield the sentences of `lexicon/examples.tsv`, each with whether it is to be held out.

    A tenth of the words are held out with all their sentences, and a tenth of the other sentences.
    """
    for line in (LEXICON / "examples.tsv").read_text("utf-8").splitlines()[2:]:
        key, marked = line.split("\t")
        place = marked.index("["), marked.index("]") - 1
        text = marked.replace("[", "").replace("]", "")
        held_out = any(crc32(part.encode()) % 10 == 0 for part in (key.partition("%")[0], text))
        yield Illustration(text, {place: Label(frozenset([key]))}), held_out


def typed_lines(*, held_out: bool) -> Iterator[Illustration]:
    """Yield the sentences that show how people type, labelled with word classes and names."""
    for line in typed.lines(held_out=held_out):
        labels = {(s.start, s.end): Label(frozenset(), s.label, bool(s.later)) for s in line.spans}
        yield Illustration(line.text, labels)


def warn_of_unused_labels(documents: Sequence[Document], examples: Sequence[Example]) -> None:
    """Warn if some of a user's labels are not among their words' candidates."""
    used = {e.spans[span].id for e in examples for span in np.unique(e.span[e.right])}
    labelled = (id for document in documents if not is_semcor(document) for id in document.gold)
    if unused := [id for id in labelled if id not in used]:
        warnings.warn(
            f"Training leaves out the labels that are not senses of their words: "
            f"{len(unused):,} in all, the first on {unused[0]}.",
            stacklevel=2,
        )
