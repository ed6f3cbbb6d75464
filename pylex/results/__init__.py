"""What a tagger returns: immutable words, sentences and their reasons."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

if TYPE_CHECKING:
    from pylex.lexicons.sense import Sense


class Reason(NamedTuple):
    """The points that one knowledge source gave a sense, and the words responsible."""

    source: str
    points: int
    words: tuple[str, ...] = ()


class Alternative(NamedTuple):
    """A sense that a word could take, scored with the other words held at their senses."""

    sense: Sense
    score: int
    confidence: float | None
    reasons: tuple[Reason, ...]


class Link(NamedTuple):
    """The points that two words of a sentence earn together; each is an index into `words`."""

    first: int
    second: int
    source: str
    points: int
    stems: tuple[str, ...] = ()


class Explainer(Protocol):
    """Spells out the evidence on demand, since most callers want only the senses."""

    def reasons(self, index: int) -> tuple[Reason, ...]:
        """Return the points of a word's chosen sense, by source."""

    def alternatives(self, index: int) -> tuple[Alternative, ...]:
        """Return the senses that a word did not take, the runner-up first."""

    def synonyms(self, concept: str) -> tuple[str, ...]:
        """Return the headwords of the concept of a word's sense."""


@dataclass(frozen=True, slots=True)
class Word:
    """A word or multiword with its sense; `document[start:end]` is its text."""

    text: str
    start: int
    end: int
    sense: Sense
    score: int
    confidence: float | None
    """The chance that the sense is right; None under a method that is not calibrated."""
    id: str | None
    """The id of the corpus target that this word is, if any."""
    _explainer: Explainer = field(repr=False, compare=False)
    _index: int = field(repr=False, compare=False)
    _parts: tuple[tuple[int, int], ...] = field(default=(), repr=False)

    @property
    def parts(self) -> tuple[tuple[int, int], ...]:
        """The offsets of each of its parts; there are several only if a multiword has a gap."""
        return self._parts or ((self.start, self.end),)

    @property
    def lemma(self) -> str:
        """The lemma of the chosen sense."""
        return self.sense.lemma

    @property
    def pos(self) -> str | None:
        """The part of speech of the chosen sense."""
        return self.sense.pos

    @property
    def definition(self) -> str:
        """The definition of the chosen sense."""
        return self.sense.definition

    @property
    def supersense(self) -> str | None:
        """The broad class of the chosen sense, such as `noun.group`."""
        return self.sense.supersense

    @property
    def synonyms(self) -> tuple[str, ...]:
        """The other words that have the chosen sense's concept."""
        headwords = self._explainer.synonyms(self.sense.concept)
        return tuple([word for word in headwords if word != self.sense.headword])

    @property
    def reasons(self) -> tuple[Reason, ...]:
        """The points from each source, which add up to `score`."""
        return self._explainer.reasons(self._index)

    @property
    def alternatives(self) -> tuple[Alternative, ...]:
        """The other senses that were allowed, the runner-up first."""
        return self._explainer.alternatives(self._index)

    def __repr__(self) -> str:
        return f"Word({self.text!r}, {self.start}, {self.end}, {self.sense!r})"


class Unmatched(NamedTuple):
    """A content word that none of the dictionary's senses is given to."""

    text: str
    start: int
    end: int
    lemma: str
    reason: Literal["name", "unknown word", "abbreviation", "no sense fits"]
    definition: str | None = None
    """What it seems to mean: a present-day sense that WordNet lacks, or its long form."""
    confidence: float | None = None
    """The chance that no sense applies; None where none was on offer."""
    parts: tuple[tuple[int, int], ...] = ()
    """The offsets of each of its parts, if it is a multiword with a gap."""


class Chain(NamedTuple):
    """One sense for each word of a sentence."""

    senses: tuple[Sense, ...]
    score: int
    optimal: bool


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence and the best chain of senses for it."""

    text: str
    start: int
    words: tuple[Word, ...]
    score: int
    optimal: bool
    """True only if no other chain can score more."""
    chains: int
    """How many chains there were to choose from."""
    evidence: bool
    """False if no source gave any points, so that these are simply the first senses."""
    links: tuple[Link, ...] = field(repr=False)
    runners_up: tuple[Chain, ...] = field(default=(), repr=False)
    """The next best chains, in order, when more than one was asked for."""
    unmatched: tuple[Unmatched, ...] = field(default=(), repr=False)
    """The content words that are not in `words`, in order."""

    @property
    def end(self) -> int:
        """The offset just past the sentence."""
        return self.start + len(self.text)

    def __str__(self) -> str:
        return str(Result((self,)))

    def _repr_html_(self) -> str:
        return Result((self,))._repr_html_()


@dataclass(frozen=True, slots=True)
class Result:
    """The sentences of one document."""

    sentences: tuple[Sentence, ...]

    @property
    def words(self) -> tuple[Word, ...]:
        """Every word that has a sense, in order."""
        return tuple(word for sentence in self.sentences for word in sentence.words)

    @property
    def unmatched(self) -> tuple[Unmatched, ...]:
        """Every content word that has no sense, in order."""
        return tuple(word for sentence in self.sentences for word in sentence.unmatched)

    @property
    def score(self) -> int:
        """The sum of the sentences' scores."""
        return sum(sentence.score for sentence in self.sentences)

    @property
    def optimal(self) -> bool:
        """True only if every sentence's chain is proved to be the best."""
        return all(sentence.optimal for sentence in self.sentences)

    @property
    def chains(self) -> int:
        """How many chains the sentences' problems held between them."""
        return sum(sentence.chains for sentence in self.sentences)

    @property
    def evidence(self) -> bool:
        """False if no source gave any points in any sentence."""
        return any(sentence.evidence for sentence in self.sentences)

    def records(self) -> list[dict[str, Any]]:
        """Return a dictionary for each word, as `pandas.DataFrame` or `polars.DataFrame` takes."""
        from pylex.results.records import records

        return records(self.sentences)

    def __str__(self) -> str:
        from pylex.results.table import table

        return "\n".join(table(sentence) for sentence in self.sentences)

    def _repr_html_(self) -> str:
        from pylex.results.html import fragment

        return fragment(self.sentences)
