"""One sense of one lemma: the model that every dictionary is read into."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from nltk.corpus.reader.wordnet import Synset

PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb")

CONCEPT = re.compile(r"\d{8}-[nvar]")
"""The form of WordNet 3.0's concepts: an offset, and a letter for the part of speech."""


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
    """What synonyms share: WordNet 3.0's id if it links to one, a synset's, or its own."""
    homograph: str | None = None
    supersense: str | None = None
    domains: tuple[str, ...] = ()
    frames: tuple[str, ...] = ()
    frequency: float | None = None
    relations: tuple[tuple[str, str], ...] = ()
    """Cross-references, each a kind and a concept."""

    @property
    def synset(self) -> Synset | None:
        """Return NLTK's synset, or None if the concept is not one of WordNet 3.0's."""
        from pylex.data import wordnet
        from pylex.lexicons.opening import open_lexicon

        if not CONCEPT.fullmatch(self.concept) or not open_lexicon().concept(self.concept):
            return None
        return wordnet().synset_from_pos_and_offset(self.concept[-1], int(self.concept[:8]))

    def __repr__(self) -> str:
        return f"Sense({self.id!r}, {self.definition!r})"
