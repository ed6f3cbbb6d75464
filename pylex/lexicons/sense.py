"""One sense of one lemma: the model that every dictionary is read into."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from nltk.corpus.reader.wordnet import Synset

PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb")

_SENSE_KEY = re.compile(r"[^%]+%[1-5]:\d\d:\d\d:[^:]*:\d*")


class Sense(NamedTuple):
    """A dictionary's entry for one meaning of a lemma."""

    id: str
    lemma: str
    """The look-up form: folded to lower case, with `_` between the words of a multiword."""
    pos: str | None
    definition: str
    headword: str = ""
    """The lemma as the dictionary writes it: `Turkey`, `ice cream`, `C++`."""
    examples: tuple[str, ...] = ()
    stems: tuple[str, ...] = ()
    """The 1993 form of the definition: the headword and its stems, without repeats."""
    concept: str = ""
    """What synonyms share: a synset's id, or else the sense's own."""
    homograph: str | None = None
    supersense: str | None = None
    domains: tuple[str, ...] = ()
    frames: tuple[str, ...] = ()
    frequency: float | None = None
    relations: tuple[tuple[str, str], ...] = ()
    """Cross-references, each a kind and a concept."""

    @property
    def synset(self) -> Synset | None:
        """Return NLTK's synset, or None if this is not a sense of WordNet 3.0."""
        if not _SENSE_KEY.fullmatch(self.id):
            return None
        from nltk.corpus.reader.wordnet import WordNetError

        from pylex.data import wordnet

        try:
            return wordnet().lemma_from_key(self.id).synset()
        except WordNetError:
            return None

    def __repr__(self) -> str:
        return f"Sense({self.id!r}, {self.definition!r})"
