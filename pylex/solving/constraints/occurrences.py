"""Finds the tokens of a document that a constraint names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from pylex.errors import ConstraintError
from pylex.lexicons import Lexicon, Sense
from pylex.results import Word
from pylex.text.tokens import Segment, Token


class Place(NamedTuple):
    """A token, by its passage, its position there and its turn among that position's words."""

    part: int
    position: int
    turn: int
    token: Token


class Occurrences:
    """A document's tokens, by every word that they could be a form of.

    Where there are candidate words, `offers` gives all those of a token's position.
    """

    def __init__(
        self,
        parts: Sequence[Sequence[Segment]],
        lexicon: Lexicon,
        offers: Callable[[Token], Sequence[Token]],
    ) -> None:
        self._parts, self._lexicon, self._offers, self._fold = parts, lexicon, offers, lexicon.fold

    def senses(self, word: str) -> list[Sense]:
        """Return the senses of a word. Raises ConstraintError if it has none."""
        lexicon = self._lexicon
        # Reading a text finds more spellings than a look-up does, such as "knick-knacks".
        roots = dict.fromkeys(r[:2] for place in self._written(word) for r in place.token.readings)
        read = (s for lemma, pos in roots for _, s in lexicon.entry(lemma) if s.pos == pos)
        if not (senses := list(dict.fromkeys([*lexicon.senses(word), *read]))):
            raise ConstraintError(f"The lexicon {lexicon.name} has no word {word!r} to constrain.")
        return senses

    def taking(self, sense: Sense) -> list[Place]:
        """Return the tokens that could take a sense."""
        return [
            place
            for place in self._index.get(sense.lemma, ())
            if any(reading[:2] == (sense.lemma, sense.pos) for reading in place.token.readings)
        ]

    def uses(self, word: str) -> list[Place]:
        """Return the tokens that are read as a word or as another inflection of it."""
        written = self._written(word)
        lemmas = {self._fold(word), *(place.token.lemma for place in written)}
        inflected = (p for x in lemmas for p in self._index.get(x, ()) if p.token.lemma == x)
        return sorted({*written, *inflected})

    def find(self, word: str, at: int | Word) -> list[Place]:
        """Return a word's forms at one position. Raises ConstraintError if the text has none."""
        form = self._fold(word)
        places = self._index.get(form, [])
        if isinstance(at, Word):
            if not (found := [place for place in places if place.token.start == at.start]):
                raise ConstraintError(f"The text has no {word!r} at offset {at.start}.")
        else:
            runs = [list(run) for _, run in groupby(places, lambda place: place[:2])]
            if at > len(runs):
                times = f"only {len(runs)} of them" if runs else "none"
                raise ConstraintError(
                    f"There is no occurrence {at} of {word!r}: the text has {times}."
                )
            found = runs[at - 1]
        if not (whole := [place for place in found if form in self._names(place.token)]):
            text = found[0].token.text
            raise ConstraintError(
                f"That occurrence of {word!r} is part of {text!r}, which is read as one "
                f"word. Constrain {text!r} instead."
            )
        return whole

    def _written(self, word: str) -> list[Place]:
        form = self._fold(word)
        return [p for p in self._index.get(form, ()) if self._fold(p.token.text) == form]

    def _names(self, token: Token) -> set[str]:
        return {self._fold(token.text), *(reading.lemma for reading in token.readings)}

    @cached_property
    def _index(self) -> dict[str, list[Place]]:
        places = (
            Place(number, position, turn, offer)
            for number, part in enumerate(self._parts)
            for position, token in enumerate(t for segment in part for t in segment.tokens)
            for turn, offer in enumerate(self._offers(token))
        )
        index = defaultdict(list)
        for place in places:
            names = self._names(place.token)
            # Someone who counts a word's occurrences counts those inside multiwords too.
            if len(pieces := self._fold(place.token.text).split("_")) > 1:
                names.update(pieces, (root for p in pieces for root, _ in self._lexicon.roots(p)))
            for name in names:
                index[name].append(place)
        return dict(index)
