"""The solver's variables and their values, laid over a passage's spans."""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pylex.features.arrays import Bools, Ints, Runs, cross
from pylex.features.findings import NAME, NO_FIT
from pylex.features.passage import Passage
from pylex.lexicons import Lexicon


class Kind:
    """The kinds of option."""

    SENSE = 0
    NAME = 1
    NO_FIT = 2
    BLANK = 3
    """A word that has no senses, such as a function word."""
    COVERED = 4
    """A later part of a multiword."""
    COUNT = 5


class Options:
    """Every token under a span is a variable, and its options are the ways that it can be read.

    A span's senses are options of its first token. A multiword has one more option at each later
    token, and its tokens must all choose it or none. Arrays are (options,) unless they say not.
    """

    def __init__(
        self, passage: Passage, doubts: Collection[str] = (), listed: Lexicon | None = None
    ) -> None:
        """Lay out the options, with the kinds of *none* that the `doubts` call for."""
        self.passage = passage
        self.listed = listed or passage.lexicon
        """The lower layers of the lexicon, whose senses can be answers."""
        self.unlisted: Bools = passage.rows >= len(self.listed)
        """(candidates,) Whether a word that takes this sense is unmatched."""
        # A corpus's targets always take a sense.
        has_senses = passage.first[1:] > passage.first[:-1]
        free = has_senses & ~passage.span_columns.target
        named = free & passage.span_columns.named
        # A doubtful multiword that has no fitting sense falls apart instead.
        free[list(passage.rivals)] = False
        later = [(s, place) for s, r in passage.rivals.items() for place in r.places[1:]]
        covering, covered = np.array(later, int).reshape(-1, 2).T
        parts = {
            Kind.SENSE: passage.span,
            Kind.NAME: (named & (NAME in doubts)).nonzero()[0],
            Kind.NO_FIT: (free & (NO_FIT in doubts)).nonzero()[0],
            Kind.BLANK: (~has_senses).nonzero()[0],
            Kind.COVERED: covering,
        }
        spans = np.concatenate(list(parts.values()))
        places = passage.places[spans]
        places[len(spans) - len(covered) :] = covered
        keys = places * len(passage.places) + spans
        order = keys.argsort(kind="stable")
        self.kind: Ints = np.array([*parts]).repeat([*map(len, parts.values())])[order]
        self.span: Ints = spans[order]
        self.token: Ints = places[order]
        is_sense = self.kind == Kind.SENSE
        self.candidate: Ints = np.where(is_sense, order, -1)
        """The candidate that each option is, or -1."""
        self.senses: Ints = is_sense.nonzero()[0]
        """(candidates,) The option that each candidate is."""

        self.by_variable, self.by_span = Runs(self.token), Runs(keys[order])
        """The options grouped by variable, and within that by span."""
        self.variable: Ints = self.by_variable.number
        self.first: Ints = self.by_variable.first
        """(variables + 1,) Each variable's first option, and then the number of options."""
        self.places: Ints = self.token[self.by_variable.starts]
        """(variables,) Each variable's token."""
        sentences = np.arange(len(passage.segments) + 1)
        self.bounds: Ints = passage.sentence[self.places].searchsorted(sentences)
        """(sentences + 1,) Each sentence's first variable, and then the number of variables."""
        self._covers = covering, *self.places.searchsorted((passage.places[covering], covered))

    def __len__(self) -> int:
        return len(self.kind)

    def of_variable(self, variable: int) -> range:
        """Return the options of a variable."""
        return range(self.first[variable], self.first[variable + 1])

    def sentences(self) -> list[range]:
        """Return the variables of each sentence."""
        return [range(start, stop) for start, stop in pairwise(self.bounds.tolist())]

    def spread(self, values: NDArray[Any], others: object = 0) -> NDArray[Any]:
        """Return a value for each option, given one for each candidate and one for the others."""
        spread = np.empty(len(self.kind), values.dtype)
        spread.fill(others)
        spread[self.senses] = values
        return spread

    @cached_property
    def is_none(self) -> Bools:
        """Whether the option leaves a span that has senses without one."""
        return np.asarray((self.kind == Kind.NAME) | (self.kind == Kind.NO_FIT))

    @cached_property
    def contested(self) -> Bools:
        """Whether another span competes for the option's token."""
        return np.asarray(np.bincount(self.variable[self.by_span.starts]) > 1)[self.variable]

    @cached_property
    def linked(self) -> Bools:
        """(variables,) Whether a multiword ties the variable to another."""
        linked = np.zeros(len(self.places), bool)
        linked[np.concatenate(self._covers[1:])] = True
        return linked

    def clashes(self, among: Bools) -> tuple[Ints, Ints]:
        """Return the pairs of options, among these, that would use only a part of a multiword."""
        spans, firsts, laters = self._covers
        if not len(spans):
            return spans, spans
        link, left, right = cross(self.first, firsts, laters, among)
        clash = (self.span[left] == spans[link]) != (self.span[right] == spans[link])
        return left[clash], right[clash]

    def pair_spans(self, spans: Ints, others: Ints, among: Bools) -> tuple[Ints, Ints, Ints]:
        """Pair the options of spans with those of the others; return link, left and right."""
        runs = (self.kind[self.by_span.starts] != Kind.COVERED).nonzero()[0]
        return cross(self.by_span.first, runs[spans], runs[others], among)
