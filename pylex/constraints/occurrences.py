"""Finds the tokens of a document that a constraint names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from pylex.errors import ConstraintError
from pylex.lexicons import Lexicon, Sense, fold
from pylex.results import Word
from pylex.text.tokens import Segment, Token

Place = tuple[int, int]
"""A passage of the document, and a token of that passage."""


class Occurrences:
    """A document's tokens, by every word that they could be a form of."""

    def __init__(self, parts: Sequence[Sequence[Segment]], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._parts = parts

    def token(self, place: Place) -> Token:
        """Return the token in a place."""
        return self._tokens[place[0]][place[1]]

    def senses(self, word: str) -> list[Sense]:
        """Return the senses of a word. Raises ConstraintError if it has none."""
        lexicon, form = self.lexicon, fold(word)
        # Reading a text finds more spellings than a look-up does, such as "knick-knacks".
        written = [t for t in map(self.token, self._index.get(form, ())) if fold(t.text) == form]
        roots = dict.fromkeys(reading[:2] for token in written for reading in token.readings)
        read = (s for lemma, pos in roots for _, s in lexicon.entry(lemma) if s.pos == pos)
        if not (senses := list(dict.fromkeys([*lexicon.senses(word), *read]))):
            raise ConstraintError(f"The lexicon {lexicon.name} has no word {word!r} to constrain.")
        return senses

    def taking(self, sense: Sense) -> list[Place]:
        """Return the tokens that could take a sense."""
        return [
            place
            for place in self._index.get(sense.lemma, ())
            if any(r[:2] == (sense.lemma, sense.pos) for r in self.token(place).readings)
        ]

    def uses(self, word: str) -> list[Place]:
        """Return the tokens that are read as a word or as another inflection of it."""
        form = fold(word)
        written = map(self.token, self._index.get(form, ()))
        lemmas = {form, *(token.lemma for token in written if fold(token.text) == form)}
        return sorted(
            {
                place
                for lemma in lemmas
                for place in self._index.get(lemma, ())
                if self.token(place).lemma == lemma or fold(self.token(place).text) == form
            }
        )

    def find(self, word: str, at: int | Word) -> Place:
        """Return one occurrence of a word. Raises ConstraintError if the text does not have it."""
        form = fold(word)
        places = self._index.get(form, [])
        if isinstance(at, Word):
            found = [place for place in places if self.token(place).start == at.start]
            if not found:
                raise ConstraintError(f"The text has no {word!r} at offset {at.start}.")
        elif not (found := places[at - 1 : at]):
            times = f"only {len(places)} of them" if places else "none"
            raise ConstraintError(f"There is no occurrence {at} of {word!r}: the text has {times}.")
        if form not in _names(token := self.token(found[0])):
            raise ConstraintError(
                f"That occurrence of {word!r} is part of {token.text!r}, which is read as one "
                f"word. Constrain {token.text!r} instead."
            )
        return found[0]

    @cached_property
    def _tokens(self) -> list[list[Token]]:
        return [[token for segment in part for token in segment.tokens] for part in self._parts]

    @cached_property
    def _index(self) -> dict[str, list[Place]]:
        index = defaultdict(list)
        for part, tokens in enumerate(self._tokens):
            for number, token in enumerate(tokens):
                names = _names(token)
                # Someone who counts a word's occurrences counts those inside multiwords too.
                if len(pieces := fold(token.text).split("_")) > 1:
                    names.update(
                        pieces, (root for p in pieces for root, _ in self.lexicon.roots(p))
                    )
                for name in names:
                    index[name].append((part, number))
        return dict(index)


def _names(token: Token) -> set[str]:
    return {fold(token.text), *(reading.lemma for reading in token.readings)}
