"""Makes words share a sense, within a sentence or across a document."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

import numpy as np

from pylex.errors import ConstraintError
from pylex.solving.bridge import Problem, Solution, Table
from pylex.solving.constraints import Constraint, Same
from pylex.solving.constraints.allowed import AllowedSenses, UnsatisfiableError
from pylex.solving.constraints.occurrences import Place
from pylex.solving.evidence import Evidence
from pylex.solving.problems import Problems, bounds, joined

# The tables of all tied sentences must fit on Prolog's stacks at once.
_MOST_CELLS = 2_000_000

Stage = Sequence[AllowedSenses]
"""What is open in each of a document's passages, before or after they are weighed."""
Search = Callable[[Sequence[Problem]], list[list[Solution]]]


class Member(NamedTuple):
    """A variable that shares a sense, unless it turns out to be a rival of the word named."""

    part: int
    sentence: int
    variable: int
    ids: dict[int, str]
    """The sense id of each option that the tie binds."""

    def allowed(self, stage: Stage) -> dict[int, str | None]:
        """Return the variable's allowed options, with None for those that are not bound."""
        own = stage[self.part]
        return {
            o: self.ids.get(o) for o in own.options.of_variable(self.variable) if own.allowed[o]
        }

    def certain(self, stage: Stage) -> bool:
        """Say whether the tie binds every option that is left."""
        return None not in self.allowed(stage).values()

    def keep(self, stage: Stage, ids: Collection[str | None]) -> None:
        """Rule out the bound options that have none of these ids."""
        stage[self.part].allowed[[o for o, id in self.ids.items() if id not in ids]] = False


Tie = list[Member]
_Bound = dict[tuple[int, int], str]
"""The sense id of some options, each given with its passage."""


def under(evidence: Evidence, open_: AllowedSenses) -> Evidence:
    """Return the evidence with only these options and pairs left."""
    return evidence._replace(allowed=open_.allowed.copy(), barred=tuple(open_.barred))


def tie(stage: Stage, places: Mapping[Constraint, list[Place]]) -> list[Tie]:
    """Return the groups that `Same` makes, merged where they meet and kept to common senses."""
    groups: list[_Bound] = []
    for constraint, named in places.items():
        if isinstance(constraint, Same):
            group = {(p.part, o): id for p in named for o, id in stage[p.part].senses(p).items()}
            # Naming an occurrence says which of its candidate words was written.
            for part, _, variable, ids in _members(stage, group) if constraint.at else ():
                for option in stage[part].options.of_variable(variable):
                    stage[part].allowed[option] &= option in ids
            for other in [other for other in groups if other.keys() & group.keys()]:
                groups.remove(other)
                group |= other
            groups.append(group)
    ties = [members for group in groups if len(members := _members(stage, group)) > 1]
    for members in ties:
        if not _narrow(members, stage):
            raise UnsatisfiableError
        for member in members:
            stage[member.part].named.add(member.variable)
    return ties


def share(members: Tie, before: Stage, after: Stage) -> bool:
    """Narrow a tie after weighing, and enforce it if one sentence holds it; say whether so."""
    # Where the sources leave no common sense, as between a noun and a verb, they give way.
    if not _narrow(members, after):
        for part, _, _, ids in (member for member in members if member.certain(after)):
            after[part].allowed[list(ids)] = before[part].allowed[list(ids)]
    if len({member[:2] for member in members}) > 1:
        return False
    hub = next((member for member in members if member.certain(after)), None)
    for first, second in combinations(members, 2):
        if hub in (None, first, second):
            ours, theirs = first.allowed(after).items(), second.allowed(after).items()
            after[first.part].barred += [
                (left, right) for left, a in ours for right, b in theirs if a and b and a != b
            ]
    return True


def settle(
    ties: Sequence[Tie], weighed: Sequence[Evidence], stage: Stage, search: Search
) -> list[tuple[int, int]]:
    """Solve tied sentences as one problem, and leave each tie the sense that it gives.

    Returns those sentences, each as a passage and a sentence of it, if the solution is not proved.
    Raises ConstraintError if they are too many.
    """
    if not any(evidence.overlaps for evidence in weighed):
        _drop_hopeless(ties, weighed, stage)
    tied = defaultdict(list)
    for member in (member for members in ties for member in members):
        tied[member.part].append(member.variable)
    asked = {p: Problems(under(weighed[p], stage[p]), tied=own) for p, own in tied.items()}
    involved = sorted({member[:2] for members in ties for member in members})
    problems = [asked[part].problems[sentence] for part, sentence in involved]
    _check_size(problems, ties, stage)
    *starts, size = accumulate((len(problem.points) for problem in problems), initial=0)
    bases = dict(zip(involved, starts, strict=True))

    # Each tie's sense is one more variable, after the words.
    senses, equalities = [], []
    for number, members in enumerate(ties, size):
        own = [member.allowed(stage).values() for member in members]
        senses.append(list(dict.fromkeys(id for ids in own for id in ids)))
        for (part, sentence, variable, _), ids in zip(members, own, strict=True):
            table: Table = [[0 if a in (None, b) else None for b in senses[-1]] for a in ids]
            place = bases[part, sentence] + asked[part].place(variable, sentence)
            equalities.append((place, number, table))
    problem = joined([*problems, Problem([[0] * len(ids) for ids in senses])])
    if not (found := search([problem._replace(pairs=[*problem.pairs, *equalities])])[0]):
        raise UnsatisfiableError
    for members, choices, chosen in zip(ties, senses, found[0].chain[size:], strict=True):
        for member in members:
            member.keep(stage, {choices[chosen]})
    return [] if found[0].optimal else involved


def _check_size(problems: Sequence[Problem], ties: Sequence[Tie], stage: Stage) -> None:
    cells = sum(len(rows) * len(rows[0]) for problem in problems for _, _, rows in problem.pairs)
    cells += sum(len(member.allowed(stage)) ** 2 for members in ties for member in members)
    if cells > _MOST_CELLS:
        raise ConstraintError(
            "This text has too many occurrences for Same to weigh together. "
            "Pin the sense that a part of the text gives."
        )


def _drop_hopeless(ties: Sequence[Tie], weighed: Sequence[Evidence], stage: Stage) -> None:
    """Rule out the senses that earn a tie less at their best than another does at its worst."""
    parts = {member.part for members in ties for member in members}
    limits = {part: bounds(under(weighed[part], stage[part])) for part in parts}
    for members in ties:
        certain = [member for member in members if member.certain(stage)]
        if not (certain and _narrow(members, stage)):
            continue
        ids = list(certain[0].allowed(stage).values())
        floors, ceilings = np.zeros((2, len(ids)))
        for member in members:
            own = {id: option for option, id in member.allowed(stage).items()}
            floor, ceiling = (
                np.array([limit[own[id]] if id in own else -np.inf for id in ids])
                for limit in limits[member.part]
            )
            if None not in own:
                floors, ceilings = floors + floor, ceilings + ceiling
            elif np.isfinite(ceiling.max()):
                # A word that can escape the tie loses no more than its best sense would earn.
                floors += floor - ceiling.max()
        hopeful = {id for id, ceiling in zip(ids, ceilings, strict=True) if ceiling >= floors.max()}
        for member in members:
            member.keep(stage, hopeful)


def _members(stage: Stage, bound: _Bound) -> Tie:
    """Gather options by variable, and in order."""
    found: dict[tuple[int, int, int], dict[int, str]] = defaultdict(dict)
    for (part, option), id in sorted(bound.items()):
        options = stage[part].options
        sentence = options.passage.sentence.item(options.token[option])
        found[part, sentence, options.variable.item(option)][option] = id
    return [Member(*key, ids) for key, ids in found.items()]


def _narrow(members: Tie, stage: Stage) -> bool:
    """Keep a tie to the senses common to its certain words; if they have none, return False."""
    choices = [set(m.allowed(stage).values()) for m in members if m.certain(stage)]
    if not choices:
        return True
    if common := set.intersection(*choices):
        for member in members:
            member.keep(stage, common)
    return bool(common)
