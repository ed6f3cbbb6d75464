"""Finds the tokens of a document that a constraint names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from pylex.errors import ConstraintError
from pylex.lexicons import Lexicon, Sense
from pylex.results import Word
from pylex.text.tokens import Segment, Token


class Place(NamedTuple):
    """A token or one of its rivals, by its passage and its position there."""

    part: int
    position: int
    token: Token


class Occurrences:
    """A document's tokens and their rivals, by every word that they could be a form of."""

    def __init__(self, parts: Sequence[Sequence[Segment]], lexicon: Lexicon) -> None:
        self._parts, self._lexicon, self._fold = parts, lexicon, lexicon.fold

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
        return sorted({*written, *inflected}, key=lambda place: (*place[:2], place.token.text))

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
        index = defaultdict(list)
        for number, part in enumerate(self._parts):
            start = 0
            for segment in part:
                own = [(n, token, True) for n, token in enumerate(segment.tokens)]
                rivals = [(places[0], token, False) for places, token, _ in segment.multiwords]
                for position, token, whole in sorted(own + rivals, key=itemgetter(0)):
                    for name in self._names(token) | (self._inside(token) if whole else set()):
                        index[name].append(Place(number, start + position, token))
                start += len(segment.tokens)
        return dict(index)

    def _inside(self, token: Token) -> set[str]:
        """Return a multiword's words, since someone who counts occurrences counts those too."""
        pieces = self._fold(token.text).split("_")
        roots = (root for piece in pieces for root, _ in self._lexicon.roots(piece))
        return {*pieces, *roots} if pieces[1:] else set()
