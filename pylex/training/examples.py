"""Labelled documents as passages, each knowing which of its candidates are right."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np

from pylex._support.model import Model
from pylex._support.progress import progress
from pylex.corpora import Document, untagged
from pylex.features.arrays import Bools, Floats, Ints
from pylex.features.passage import Passage
from pylex.lexicons import Lexicon, open_lexicon
from pylex.sources.frequency import Frequency, log_share
from pylex.text import Reader

if TYPE_CHECKING:
    from pylex.text.tokens import Segment

_SENTENCES = 250
_FRAGMENTS = (1, 100, 3, 100, 8)


class Example(Passage):
    """A passage of a labelled document. Its tags are the tagger's, as they are on raw text."""

    def __init__(
        self,
        segments: Sequence[Segment],
        document: Document,
        lexicon: Lexicon,
        model: Model,
        *,
        apart: bool = False,
    ) -> None:
        """Find the candidates and their labels; if `apart`, each sentence is a text by itself."""
        texts = range(len(segments)) if apart else None
        super().__init__(
            segments, lexicon, model, lambda t: t.readings if t.content or t.id else (), texts
        )
        self.apart = apart
        self.origin = document
        labels = [document.gold.get(token.id or "", ()) for token in self.tokens]
        pairs = zip(self.senses, self.token.tolist(), strict=True)
        self.right: Bools = np.array([sense.id in labels[place] for sense, place in pairs], bool)
        """Whether each candidate is labelled as right."""

    def under(self, model: Model, lexicon: Lexicon | None = None) -> Example:
        """Return the same passage with another model, and perhaps another lexicon."""
        return Example(self.segments, self.origin, lexicon or self.lexicon, model, apart=self.apart)

    def fragmented(self) -> Example:
        """Return the same words as many short texts, from single words to whole sentences."""
        fragments = [
            segment._replace(tokens=segment.tokens[start : start + length])
            for segment, length in zip(self.segments, cycle(_FRAGMENTS))
            for start in range(0, len(segment.tokens), length)
        ]
        return Example(fragments, self.origin, self.lexicon, self.model, apart=True)

    def prior(self) -> Floats:
        """Return each candidate's log-probability within its reading, by frequency alone."""
        return log_share(self, Frequency().counts(self)[0], self.rank)

    def competitors(self, *, tagged: bool) -> Bools:
        """Return the candidates of labelled words; if `tagged`, in the right reading only."""
        # Where only verbs are labelled, being labelled would give the part of speech away.
        _, counts = np.unique(self.pos[self.right], return_counts=True)
        group = self.reading if tagged or counts.max() > 0.9 * counts.sum() else self.span
        return np.asarray(np.bincount(group, self.right)[group] > 0)


class UnseenFrequency(Frequency):
    """The dictionary's counts and order as they would be without the document at hand.

    WordNet's were taken from SemCor, and would otherwise give its labels away.
    """

    def counts(self, passage: Passage) -> tuple[Floats, Floats, Ints]:
        """Return the counts less the document's own, and the order that they would give."""
        own, synonyms, rank = super().counts(passage)
        if not isinstance(passage, Example) or not from_semcor(passage.origin):
            return own, synonyms, rank
        # A dictionary without counts may still have WordNet's order, so WordNet's counts decide.
        counted, withheld, shared = _withheld(passage)
        left = np.maximum(counted - withheld, 0)
        # A sense that drops takes a random place among those that have as many counts.
        chance = np.array([crc32(sense.id.encode()) / 2**32 for sense in passage.senses])
        equals = np.unique(passage.reading << 20 | left.astype(int), return_inverse=True)[1]
        first = np.full(equals.max() + 1, np.inf)
        np.minimum.at(first, equals, np.where(withheld > 0, np.inf, rank))
        place = np.where(
            withheld > 0, first[equals] - 0.5 + chance * np.bincount(equals)[equals], rank
        )
        order = np.lexsort((place, -left, passage.reading))
        reordered = np.empty_like(rank)
        reordered[order] = rank
        return np.minimum(own, left), np.maximum(synonyms - shared, 0), reordered


def _withheld(passage: Example) -> tuple[Floats, Floats, Floats]:
    """Return each candidate's count in WordNet, and its and its synonyms' in the document."""
    wordnet = open_lexicon()
    counted = {
        sense.id: sense.frequency
        for lemma in {sense.lemma for sense in passage.senses}
        for _, sense in wordnet.entry(lemma)
    }
    right = [passage.senses[c] for c in np.flatnonzero(passage.right)]
    senses, concepts = Counter(s.id for s in right), Counter(s.concept for s in right)
    rows = [(counted.get(s.id, 0), senses[s.id], concepts[s.concept]) for s in passage.senses]
    count, own, together = np.array(rows, float).T
    return count, own, together - own


def from_semcor(document: Document) -> bool:
    """Say whether a document is one of SemCor's."""
    return document.id.startswith("semcor.")


def warn_of_unused_labels(documents: Sequence[Document], lessons: Sequence[Example]) -> None:
    """Warn if some of a user's labels are not among their words' candidates."""
    used = {lesson.tokens[place].id for lesson in lessons for place in lesson.token[lesson.right]}
    labelled = (id for document in documents if not from_semcor(document) for id in document.gold)
    if unused := [id for id in labelled if id not in used]:
        warnings.warn(
            f"Training leaves out the labels that are not senses of their words: "
            f"{len(unused):,} in all, the first on {unused[0]}.",
            stacklevel=2,
        )


def each(examples: Sequence[Example], label: str) -> Iterator[Example]:
    """Yield the examples under a progress bar, freeing each one's working arrays after it."""
    for example in progress(examples, label):
        yield example
        example.forget()


def examples(documents: Sequence[Document], lexicon: Lexicon, model: Model) -> Iterator[Example]:
    """Yield the documents' passages that have a label; a small corpus is cut finer."""
    reader = Reader(lexicon)
    size = min(_SENTENCES, max(sum(len(document.sentences) for document in documents) // 8, 1))
    for document in progress(documents, "Reading the corpus"):
        sentences = untagged(document.sentences)
        for start in range(0, len(sentences), size):
            example = Example(
                reader.given(sentences[start : start + size]), document, lexicon, model
            )
            if example.right.any():
                yield example
