"""Makes words share a sense, within a sentence or across a document."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

import numpy as np

from pylex.errors import ConstraintError
from pylex.features.passage import Floats
from pylex.solving.bridge import Problem, Table
from pylex.solving.constraints import Constraint, Same
from pylex.solving.constraints.draft import Draft, UnsatisfiableError
from pylex.solving.constraints.occurrences import Place
from pylex.solving.engine import Engine
from pylex.solving.evidence import Evidence
from pylex.solving.problems import Problems, bounds, joined

# The tables of all tied sentences must fit on Prolog's stacks at once.
_MOST_CELLS = 2_000_000

Stage = Sequence[Draft] | Sequence[Evidence]
"""A document's passages and their allowed candidates, before or after they are weighed."""


class Member(NamedTuple):
    """A word that shares a sense, unless it turns out to be a rival of the word that was named."""

    part: int
    sentence: int
    word: int
    ids: dict[int, str]
    """The sense id of each candidate that the tie binds."""

    def allowed(self, stage: Stage) -> dict[int, str | None]:
        """Return the word's allowed candidates, with None for those that are not bound."""
        own = stage[self.part]
        return {c: self.ids.get(c) for c in own.passage.candidates(self.word) if own.allowed[c]}

    def certain(self, stage: Stage) -> bool:
        """Say whether the tie binds every candidate that is left."""
        return None not in self.allowed(stage).values()

    def keep(self, stage: Stage, ids: Collection[str | None]) -> None:
        """Rule out the bound candidates that have none of these ids."""
        stage[self.part].allowed[[c for c, id in self.ids.items() if id not in ids]] = False


Tie = list[Member]


def tie(drafts: Sequence[Draft], places: Mapping[Constraint, list[Place]]) -> list[Tie]:
    """Return the groups that `Same` makes, merged where they meet and kept to common senses."""
    groups: list[set[tuple[int, int]]] = []
    for constraint, named in places.items():
        if isinstance(constraint, Same):
            group = {(p.part, c) for p in named for c in drafts[p.part].candidates(p)}
            # Naming an occurrence says which of its candidate words was written.
            for part, _, word, ids in _members(drafts, group) if constraint.at else ():
                for c in drafts[part].passage.candidates(word):
                    drafts[part].allowed[c] &= c in ids
            met = [other for other in groups if other & group]
            groups = [*(other for other in groups if not other & group), group.union(*met)]
    ties = [members for group in groups if len(members := _members(drafts, group)) > 1]
    for members in ties:
        if not _narrow(members, drafts):
            raise UnsatisfiableError
        for member in members:
            drafts[member.part].named.add(member.word)
    return ties


def share(members: Tie, drafts: Sequence[Draft], weighed: Sequence[Evidence]) -> bool:
    """Narrow a tie after weighing, and enforce it if one sentence holds it; say whether so."""
    # Where the sources leave no common sense, as between a noun and a verb, they give way.
    if not _narrow(members, weighed):
        for part, _, _, ids in (member for member in members if member.certain(weighed)):
            weighed[part].allowed[list(ids)] = drafts[part].allowed[list(ids)]
    if len({member[:2] for member in members}) > 1:
        return False
    hub = next((member for member in members if member.certain(weighed)), None)
    for first, second in combinations(members, 2):
        if hub in (None, first, second):
            ours, theirs = first.allowed(weighed).items(), second.allowed(weighed).items()
            weighed[first.part].barred += [
                (left, right) for left, a in ours for right, b in theirs if a and b and a != b
            ]
    return True


def settle(
    engine: Engine, ties: Sequence[Tie], weighed: Sequence[Evidence]
) -> list[tuple[int, int]]:
    """Solve tied sentences as one problem, and leave each tie the sense that it gives.

    Returns those sentences, each as a passage and a sentence of it, if the solution is not proved.
    Raises ConstraintError if they are too many.
    """
    if not any(evidence.overlaps for evidence in weighed):
        _drop_hopeless(ties, weighed)
    tied = defaultdict(list)
    for member in (member for members in ties for member in members):
        tied[member.part].append(member.word)
    asked = {part: Problems(weighed[part], tied=words) for part, words in tied.items()}
    involved = sorted({member[:2] for members in ties for member in members})
    problems = [asked[part].problems[sentence] for part, sentence in involved]
    _check_size(problems, ties, weighed)
    *starts, size = accumulate((len(problem.points) for problem in problems), initial=0)
    bases = dict(zip(involved, starts, strict=True))

    # Each tie's sense is one more variable, after the words.
    senses, equalities = [], []
    for number, members in enumerate(ties, size):
        own = [member.allowed(weighed).values() for member in members]
        senses.append(list(dict.fromkeys(id for ids in own for id in ids)))
        for (part, sentence, word, _), ids in zip(members, own, strict=True):
            table: Table = [[0 if a in (None, b) else None for b in senses[-1]] for a in ids]
            variable = bases[part, sentence] + asked[part].variable(word, sentence)
            equalities.append((variable, number, table))
    problem = joined([*problems, Problem([[0] * len(ids) for ids in senses])])
    if not (found := engine.search([problem._replace(pairs=[*problem.pairs, *equalities])])[0]):
        raise UnsatisfiableError
    for members, choices, chosen in zip(ties, senses, found[0].chain[size:], strict=True):
        for member in members:
            member.keep(weighed, {choices[chosen]})
    return [] if found[0].optimal else involved


def _check_size(problems: Sequence[Problem], ties: Sequence[Tie], stage: Stage) -> None:
    cells = sum(len(rows) * len(rows[0]) for problem in problems for _, _, rows in problem.pairs)
    cells += sum(len(member.allowed(stage)) ** 2 for members in ties for member in members)
    if cells > _MOST_CELLS:
        raise ConstraintError(
            "This text has too many occurrences for Same to weigh together. "
            "Pin the sense that a part of the text gives."
        )


def _drop_hopeless(ties: Sequence[Tie], weighed: Sequence[Evidence]) -> None:
    """Rule out the senses that earn a tie less at their best than another does at its worst."""
    parts = {member.part for members in ties for member in members}
    limits = {part: np.column_stack(bounds(weighed[part])) for part in parts}
    for members in ties:
        if all(member.certain(weighed) for member in members) and _narrow(members, weighed):
            totals: dict[str | None, Floats] = defaultdict(lambda: np.zeros(2))
            for member in members:
                for c, id in member.allowed(weighed).items():
                    totals[id] += limits[member.part][c]
            bar = max(floor for floor, _ in totals.values())
            hopeful = {id for id, (_, ceiling) in totals.items() if ceiling >= bar}
            for member in members:
                member.keep(weighed, hopeful)


def _members(drafts: Sequence[Draft], candidates: Iterable[tuple[int, int]]) -> Tie:
    """Gather candidates, each given with its passage, by word and in order."""
    found: dict[tuple[int, int, int], dict[int, str]] = defaultdict(dict)
    for part, c in sorted(candidates):
        passage = drafts[part].passage
        sentence, word = passage.sentence.item(passage.token[c]), passage.word.item(c)
        found[part, sentence, word][c] = passage.senses[c].id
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
