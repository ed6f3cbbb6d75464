"""What the constraints on single words leave of a passage."""

from __future__ import annotations

from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pylex.features.passage import Ints, Passage
from pylex.solving.constraints import Forbid, Pin
from pylex.solving.constraints.occurrences import Place
from pylex.solving.constraints.subjects import subjects


class UnsatisfiableError(Exception):
    """No chain meets the constraints that were tried."""


class Draft:
    """A passage before it is weighed; `spellings` numbers its candidates by written word."""

    def __init__(self, passage: Passage, spellings: Ints) -> None:
        self.passage, self._spellings = passage, spellings
        self.allowed = np.ones(len(passage), bool)
        self.words = dict(zip(passage.places.tolist(), count()))
        """The word at each position that has one."""
        self.named: set[int] = set()
        """The words that a constraint names, which no other constraint excuses."""

    def candidates(self, place: Place) -> list[int]:
        """Return the candidates that are senses of a token; none if it takes no sense."""
        if place.position not in self.words:
            return []
        every = self.passage.candidates(self.words[place.position])
        spelling = self._spellings[every.start] + place.turn
        return [c for c in every if self._spellings[c] == spelling and self.passage.senses[c].id]

    def restrict(self, constraint: Pin | Forbid, place: Place) -> None:
        """Give a token a sense, or keep it from one."""
        if not (candidates := self.candidates(place)):
            return
        word, pinned = self.words[place.position], isinstance(constraint, Pin)
        self.named.add(word)
        # Only a pin on one occurrence says which of the candidate words was written.
        for c in self.passage.candidates(word) if pinned and constraint.at else candidates:
            self.allowed[c] &= (self.passage.senses[c].id == constraint.id) == pinned

    def confine(self, domains: frozenset[str], *, strict: bool) -> None:
        """Keep the words to these domains, as `Domain` describes."""
        passage = self.passage
        if not len(passage):
            return
        own = [subjects(sense) for sense in passage.senses]
        inside = np.array([not domains.isdisjoint(each) for each in own])
        within = inside | [not each for each in own]
        starts = np.flatnonzero(np.diff(self._spellings, prepend=-1))

        def best(values: NDArray[Any]) -> NDArray[Any]:
            return np.maximum.reduceat(values, starts)[self._spellings]

        # A noun with only foreign senses is left alone, rather than turned into a verb.
        likeliest = passage.fit == best(passage.fit)
        kept = within | (likeliest & ~best(likeliest & within))
        self.allowed &= np.where(best(likeliest & inside), inside, kept) if strict else kept
