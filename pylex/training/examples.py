"""Labelled passages, each knowing which of its candidates are right."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import cycle
from typing import Any, Literal, NamedTuple, TypeVar, cast
from zlib import crc32

import numpy as np

from pylex._support.model import Model
from pylex._support.progress import progress
from pylex.features.arrays import Bools, Floats, Ints
from pylex.features.counts import Counts, counts, log_share
from pylex.features.derived import gather
from pylex.features.entries import OTHER, PERSON, PLACE, entries
from pylex.features.passage import MODERN, NOUN, Passage
from pylex.lexicons import PARTS_OF_SPEECH, Lexicon, Sense, open_lexicon
from pylex.text.tokens import Reading, Segment, Token

T = TypeVar("T")

NAME_KINDS = {"person": PERSON, "place": PLACE, "other": OTHER}
UNLINKED = "¦"
"""Stands for the `%` of a sense key in a copy of the sense that must not link to WordNet."""

_FRAGMENTS = (1, 100, 3, 100, 8)


class Label(NamedTuple):
    """What is known of a word: its senses, or only its part of speech or its kind of name."""

    senses: frozenset[str] = frozenset()
    word_class: str | None = None
    has_gap: bool = False


@dataclass(frozen=True)
class Labelled:
    """Sentences, and labels by their words' offsets."""

    segments: Sequence[Segment]
    labels: Mapping[tuple[int, int], Label]
    origin: Literal["semcor", "masc", "user", "wordnet", "written", "modern", "typed"]
    apart: bool = False
    """Whether each sentence is a text by itself."""
    importance: float = 1.0
    hidden: frozenset[int] = field(default=frozenset(), repr=False)
    """The rows of the lexicon to go without."""

    @property
    def natural(self) -> bool:
        """Whether it is running text, rather than sentences that illustrate each sense."""
        return self.origin in ("semcor", "masc", "user")

    def fragmented(self) -> Labelled:
        """Return the same words as many short texts, from single words to whole sentences."""
        fragments = [
            Segment(segment.text, segment.start, segment.tokens[start : start + length])
            for segment, length in zip(self.segments, cycle(_FRAGMENTS))
            for start in range(0, len(segment.tokens), length)
        ]
        return replace(self, segments=fragments, apart=True)


class Example(Passage):
    """A labelled passage. Its tags are the tagger's, as they are on raw text."""

    def __init__(self, text: Labelled, lexicon: Lexicon, model: Model) -> None:
        self.text, self.for_training = text, text.origin != "user"
        documents = range(len(text.segments)) if text.apart else None
        super().__init__(text.segments, lexicon, model, _readings, documents)
        self.labels = [text.labels.get((span.start, span.end)) for span in self.spans]
        """Each span's label, if it has one."""
        self.right: Bools = np.zeros(len(self), bool)
        """(candidates,) Whether each candidate agrees with its label."""
        self.exact: Bools = np.zeros(len(self), bool)
        """(candidates,) Whether it is labelled with its very sense."""
        kinds = gather(self, entries, "kind")
        for span, label in enumerate(self.labels):
            own = slice(*self.first[span : span + 2])
            if label and label.senses:
                ids = (sense_key(lexicon.sense(row)) for row in self.rows[own].tolist())
                self.right[own] = self.exact[own] = [id in label.senses for id in ids]
            elif label and label.has_gap == bool(self.spans[span].parts):
                if label.word_class in PARTS_OF_SPEECH:
                    self.right[own] = self.pos[own] == PARTS_OF_SPEECH.index(label.word_class)
                elif label.word_class in ("place", "other"):
                    self.right[own] = kinds[own] == NAME_KINDS[label.word_class]

    @property
    def run(self) -> Ints:
        """Illustrative sentences never read on, even where they stand in for a document."""
        return self.document if self.text.natural else self.sentence

    def _offered(self, rows: Ints) -> Bools | slice:
        return ~np.isin(rows, list(self.text.hidden)) if self.text.hidden else slice(None)

    def shared(self, compute: Callable[[Any], T]) -> T:
        """Return what sources share. WordNet's counts come from SemCor, so they must forget it."""
        forgets = cast(object, compute) is counts and self.text.origin == "semcor"
        return cast(T, self._unseen_counts) if forgets else super().shared(compute)

    def prior(self) -> Floats:
        """Return each candidate's log-probability within its reading, by frequency alone."""
        if not self.text.natural:
            return np.zeros(len(self))
        return log_share(self, counts(self).own, self.rank)

    def competitors(self, *, tagged: bool, exact: bool = False) -> Bools:
        """Return the candidates of labelled spans; if `tagged`, in the right reading only."""
        right = self.exact if exact or tagged else self.right
        group = self.reading if tagged or self._partly_labelled else self.span
        return np.asarray(np.bincount(group, right)[group] > 0)

    def names(self) -> dict[int, str | None]:
        """Return each labelled span's kind of name, or None for an ordinary word."""
        return {
            span: label.word_class if label.word_class in NAME_KINDS else None
            for span, label in enumerate(self.labels)
            if label and self.spans[span].name and not self._partly_labelled
        }

    def together(self) -> dict[int, bool]:
        """Return whether each doubtful multiword is meant, where the labels tell."""
        if self.text.origin == "masc":  # Only words whose spans were in no doubt were labelled.
            return {}
        meant = np.bincount(self.span, self.right, len(self.spans)) > 0
        words = {self.places.item(span) for span in self.own[meant[self.own]]}
        words |= {self.places.item(s) for s in self.rivals if meant[s]}
        found = {}
        for span, rival in self.rivals.items():
            own = slice(*self.first[span : span + 2])
            # SemCor leaves apart the compounds that WordNet gained after it was tagged.
            later = (self.pos[own] == NOUN).all() or (self.standing[own] == MODERN).all()
            if meant[span] or (words & set(rival.places) and not (later and self.text.natural)):
                found[span] = bool(meant[span])
        return {span: found[span] for span in found if self.first[span] < self.first[span + 1]}

    @cached_property
    def _partly_labelled(self) -> bool:
        """Whether being labelled gives the part of speech away, as where only verbs are."""
        sizes = np.bincount(self.pos[self.exact], minlength=1)
        verbs_only = self.text.natural and sizes.max() > 0.9 * sizes.sum()
        return bool(verbs_only or self.text.origin == "masc")

    @cached_property
    def _unseen_counts(self) -> Counts:
        """The counts less the passage's own, and the order that they would give."""
        own, synonyms, rank = counts(self)
        # A dictionary without counts may still have WordNet's order, so WordNet's counts decide.
        senses = list(map(self.lexicon.sense, self.rows.tolist()))
        right = [senses[c] for c in np.flatnonzero(self.exact)]
        uses, concepts = Counter(s.id for s in right), Counter(s.concept for s in right)
        wordnet = open_lexicon()
        rows = [(_count(s, wordnet), uses[s.id], concepts[s.concept]) for s in senses]
        counted, withheld, together = np.array(rows, float).reshape(-1, 3).T
        left = np.maximum(counted - withheld, 0)
        # A sense that drops takes a random place among those that have as many counts.
        chance = np.array([crc32(sense.id.encode()) / 2**32 for sense in senses])
        equals = np.unique(self.reading << 20 | left.astype(int), return_inverse=True)[1]
        first = np.full(len(self), np.inf)
        np.minimum.at(first, equals, np.where(withheld > 0, np.inf, rank))
        dropped = first[equals] - 0.5 + chance * np.bincount(equals)[equals]
        order = np.lexsort(
            (np.where(withheld > 0, dropped, rank), -left, self.standing, self.reading)
        )
        reordered = np.empty_like(rank)
        reordered[order] = rank
        synonyms = np.maximum(synonyms - (together - withheld), 0)
        return Counts(np.maximum(own - withheld, 0), synonyms, reordered)


def sense_key(sense: Sense) -> str:
    """Return the id by which labels know a sense, even in an unlinked copy."""
    return sense.id.replace(UNLINKED, "%")


def _count(sense: Sense, wordnet: Lexicon) -> float:
    if sense.frequency is not None:
        return sense.frequency
    same = (s for _, s in wordnet.entry(sense.lemma) if s.id == sense_key(sense))
    return next((s.frequency or 0 for s in same), 0)


def _readings(token: Token) -> Sequence[Reading]:
    return token.readings if token.content or token.id else ()


def examples(texts: Sequence[Labelled], lexicon: Lexicon, model: Model) -> list[Example]:
    """Return the texts as examples, without those that have no candidate that is right."""
    found = (Example(text, lexicon, model) for text in progress(texts, "Finding candidates"))
    return [example for example in found if example.right.any()]


def each(examples: Sequence[Example], label: str) -> Iterator[Example]:
    """Yield the examples under a progress bar, freeing each one's working arrays after it."""
    for example in progress(examples, label):
        yield example
        example.forget()
