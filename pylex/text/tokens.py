"""Prepared text: what the text stage hands to the knowledge sources."""

from typing import Any, NamedTuple

make: Any = tuple.__new__
"""`make(Token, fields)` is twice as fast as `Token(*fields)`."""

WORD_CLASSES = (
    *("noun", "verb", "adjective", "adverb", "preposition", "determiner", "pronoun"),
    *("number", "conjunction", "particle", "punctuation", "other"),
)


class Given(NamedTuple):
    """A token that the caller has already split off, with whatever else is known of it."""

    text: str
    lemma: str | None = None
    tag: str | None = None
    """A Penn or Universal tag, or one of WORD_CLASSES."""
    start: int | None = None
    id: str | None = None


class Reading(NamedTuple):
    """A lemma and part of speech of the lexicon that a token could stand for."""

    lemma: str
    pos: str | None
    fit: float
    """The log of its probability in this context; minus infinity if a given tag excludes it.

    A token's probabilities add up to less than 1 if it seems to be a verb and the lexicon has it
    only as a noun, or the reverse.
    """


class Token(NamedTuple):
    """A word, multiword or mark, with offsets in code points from the start of the document."""

    text: str
    start: int
    end: int
    lemma: str
    """The likeliest lemma, or the folded text if the lexicon has none."""
    pos: str
    """One of WORD_CLASSES."""
    readings: tuple[Reading, ...] = ()
    """Every reading, in the lexicon's order, which does not depend on the context."""
    content: bool = False
    """False for function words, auxiliaries, marks and URLs."""
    id: str | None = None
    """The id of a corpus's target, which every method must answer."""
    name: tuple[float, float, float] | None = None
    """The log-odds that it names a person, a place or something else (a firm, product, team or
    work), each against its being an ordinary word. None if it is plainly ordinary."""
    parts: tuple[tuple[int, int], ...] = ()
    """The offsets of every part of a multiword with a gap, of which the token is the first."""
    expansion: str | None = None
    """The long form of an abbreviation that the document defines."""
    listed: bool = False
    """Whether, if it is a name, the lexicon seems to have its bearer: Greece, but not Mr. Baker."""


class Multiword(NamedTuple):
    """Words of a sentence that may be meant together."""

    places: tuple[int, ...]
    """The tokens that it would cover, in ascending order."""
    token: Token
    odds: float
    """The log-odds that the words are meant together, against each being meant by itself."""


class Segment(NamedTuple):
    """The tokens of one sentence, and the multiwords that may yet replace some of them."""

    text: str
    start: int
    tokens: tuple[Token, ...]
    multiwords: tuple[Multiword, ...] = ()
