"""Turns a document's constraints into forbidden options and pairs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pylex.features.arrays import Bools
from pylex.solving.constraints import Constraint, Domain, Forbid, OneSubject, Pin, Same, ties
from pylex.solving.constraints.allowed import AllowedSenses
from pylex.solving.constraints.occurrences import Place
from pylex.solving.constraints.subjects import subject_clashes
from pylex.solving.evidence import Evidence
from pylex.solving.options import Options
from pylex.text.tokens import Token

Places = Mapping[Constraint, list[Place]]


def wanted_tokens(places: Places) -> set[Token]:
    """Return the tokens that must take a sense, whatever the method would do with them."""
    return {
        place.token
        for constraint, named in places.items()
        if isinstance(constraint, Pin) or (isinstance(constraint, Same) and constraint.at)
        for place in named
    }


class Enforcer:
    """The constraints on a document's passages. Raises UnsatisfiableError where they leave none."""

    def __init__(
        self, options: Sequence[Options], allowed: Sequence[Bools], places: Places
    ) -> None:
        self._places = places
        self._before = list(map(AllowedSenses, options, allowed))
        for constraint, named in places.items():
            if isinstance(constraint, Pin | Forbid):
                for place in named:
                    self._before[place.part].restrict(constraint, place)
            elif isinstance(constraint, Domain):
                for part in self._before:
                    domains = constraint.subjects(part.options.listed)
                    part.confine(domains, strict=constraint.strict)
        self._ties = ties.tie(self._before, places)
        for part in self._before if places else ():
            part.check()
        self.allowed = [part.allowed for part in self._before]
        """For each passage, the options that are open before the sources have their say."""

    def narrowed(
        self, weighed: Sequence[Evidence], search: ties.Search
    ) -> tuple[list[Evidence], list[tuple[int, int]]]:
        """Return the evidence under the constraints that join words, and what was not proved.

        Those are the sentences, each as a passage and a sentence of it, that share a sense which
        may not be the best.
        """
        after = [AllowedSenses(evidence.options, evidence.allowed) for evidence in weighed]
        for part, evidence in enumerate(weighed if self._places else ()):
            tied = [member.variable for tie in self._ties for member in tie if member.part == part]
            after[part].close_escapes(
                evidence.total, None if OneSubject() in self._places else tied
            )
        spanning = [tie for tie in self._ties if not ties.share(tie, self._before, after)]
        if OneSubject() in self._places:
            for before, left in zip(self._before, after, strict=True):
                left.barred += subject_clashes(left.options, left.allowed, before.named)
        unproved = ties.settle(spanning, weighed, after, search) if spanning else []
        return list(map(ties.under, weighed, after)), unproved
