"""What the constraints leave of a passage's options."""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property

import numpy as np

from pylex.features.arrays import Bools, Ints
from pylex.solving.constraints import Forbid, Pin
from pylex.solving.constraints.occurrences import Place
from pylex.solving.constraints.subjects import subjects_of
from pylex.solving.options import Kind, Options
from pylex.text.tokens import Token


class UnsatisfiableError(Exception):
    """No chain meets the constraints that were tried."""


class AllowedSenses:
    """A working copy of which options, and which pairs of them, are still open."""

    def __init__(self, options: Options, allowed: Bools) -> None:
        self.options = options
        self.allowed = allowed.copy()
        self.barred: list[tuple[int, int]] = []
        self.named: set[int] = set()
        """The variables that a constraint names, which no other constraint excuses."""

    @cached_property
    def _spans(self) -> dict[Token, int]:
        return {token: span for span, token in enumerate(self.options.passage.spans)}

    def senses(self, place: Place) -> dict[int, str]:
        """Return the options that are senses of a token, with their ids; none if it takes none."""
        if (span := self._spans.get(place.token)) is None:
            return {}
        passage = self.options.passage
        rows = ((c, passage.rows.item(c)) for c in passage.candidates(span))
        return {self.options.senses.item(c): passage.lexicon.sense(row).id for c, row in rows}

    def restrict(self, constraint: Pin | Forbid, place: Place) -> None:
        """Give a token a sense, or keep it from one."""
        if not (ids := self.senses(place)):
            return
        variable = self.options.variable.item(min(ids))
        self.named.add(variable)
        pinned = isinstance(constraint, Pin)
        for option, id in ids.items():
            self.allowed[option] &= (id == constraint.id) == pinned
        if pinned:
            self.insist(min(ids), alone=constraint.at is not None)

    def insist(self, option: int, *, alone: bool) -> None:
        """Make an option's span take a sense, and split any multiword that would cover it.

        Only naming one occurrence, so that it stands `alone`, says which of a recogniser's
        words was written.
        """
        options = self.options
        span, rivals = options.span[option], options.passage.rivals
        for other in options.of_variable(options.variable[option]):
            theirs = options.span.item(other)
            if theirs == span:
                self.allowed[other] &= options.kind[other] == Kind.SENSE
            elif alone or any(len(rivals[s].places) > 1 for s in (span, theirs) if s in rivals):
                self.allowed[other] = False
        mine = options.span == span
        later = np.isin(options.variable, options.variable[mine & (options.kind == Kind.COVERED)])
        self.allowed[later & ~mine] = False

    def confine(self, domains: frozenset[str], *, strict: bool) -> None:
        """Keep the words to these domains, as `Domain` describes."""
        passage = self.options.passage
        if not len(passage):
            return
        own = subjects_of(self.options)
        inside = np.array([not domains.isdisjoint(each) for each in own])
        within = inside | [not each for each in own]
        best = passage.by_span.best
        # A noun with only foreign senses is left alone, rather than turned into a verb.
        likeliest = passage.fit == best(passage.fit)
        kept = within | (likeliest & ~best(likeliest & within))
        if strict:
            kept = np.where(best(likeliest & inside), inside, kept)
        self.allowed[self.options.senses] &= kept

    def check(self) -> None:
        """Raise UnsatisfiableError if a token is left with nothing, or with *none* alone."""
        if not self.options.by_variable.best(self.allowed & ~self.options.is_none).all():
            raise UnsatisfiableError

    def close_escapes(self, points: Ints, variables: Collection[int] | None = None) -> None:
        """Rule out *none* where it does not lead, so that no constraint can drive a word to it."""
        options = self.options
        best = options.by_span.best(np.where(self.allowed, points, -np.inf))
        concerned = True if variables is None else np.isin(options.variable, list(variables))
        self.allowed &= ~(options.is_none & (points < best) & concerned)
