"""Solves a document under constraints, or finds those that cannot hold together."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence

from pylex.errors import ConstraintError
from pylex.solving.constraints import (
    Constraint,
    Domain,
    Forbid,
    OneSubject,
    Pin,
    Same,
    checked,
    ties,
)
from pylex.solving.constraints.draft import Draft, UnsatisfiableError
from pylex.solving.constraints.occurrences import Occurrences, Place
from pylex.solving.constraints.subjects import keep_to_one_subject
from pylex.solving.engine import Engine, Solved, check_chains
from pylex.text.tokens import Segment


def solve(
    engine: Engine,
    parts: Iterable[Sequence[Segment]],
    constraints: Iterable[Constraint],
    chains: int,
) -> Iterator[Solved]:
    """Solve the passages of a document. Raises ConstraintError, naming any conflict."""
    constraints, chains = checked(constraints), check_chains(chains)
    if any(isinstance(constraint, Same) for constraint in constraints):
        engine.avoid_annealing()  # It changes one word at a time, so tied words could never move.
    if any(constraint.spans_document for constraint in constraints):
        yield from _together(engine, list(parts), constraints, chains)
    else:
        for part in parts:
            yield from _together(engine, [part], constraints, chains)


def _together(
    engine: Engine,
    parts: Sequence[Sequence[Segment]],
    constraints: Sequence[Constraint],
    chains: int,
) -> list[Solved]:
    text = Occurrences(parts, engine.tagger.lexicon, engine.offers)
    places = {constraint: constraint.places(text) for constraint in constraints}

    def attempt(some: Sequence[Constraint], chains: int = 1) -> list[Solved] | None:
        try:
            return _solved(engine, parts, {each: places[each] for each in some}, chains)
        except UnsatisfiableError:
            return None

    if (solved := attempt(list(places), chains)) is not None:
        return solved
    conflict = _minimal(list(places), lambda some: attempt(some) is None)
    if not conflict:
        raise ConstraintError("The knowledge sources forbid every chain of senses.")
    lead = "These constraints cannot all" if conflict[1:] else "This constraint cannot"
    raise ConstraintError(f"{lead} hold in this text: {', '.join(map(repr, conflict))}.")


def _minimal(
    constraints: list[Constraint], fails: Callable[[list[Constraint]], bool]
) -> list[Constraint]:
    """Return constraints that fail together, and would not if any one were dropped."""
    needed: list[Constraint] = []
    while constraints and not fails(needed):
        sizes = range(1, len(constraints))
        last = bisect_left(sizes, True, key=lambda size: fails(constraints[:size] + needed))
        needed.insert(0, constraints[last])
        constraints = constraints[:last]
    return needed


def _solved(
    engine: Engine,
    parts: Sequence[Sequence[Segment]],
    places: dict[Constraint, list[Place]],
    chains: int,
) -> list[Solved]:
    drafts = _drafts(engine, parts, places)
    tied = ties.tie(drafts, places)
    if not all(draft.passage.best(draft.allowed).all() for draft in drafts if draft.words):
        raise UnsatisfiableError

    weighed = [engine.weigh(draft.passage, draft.allowed.copy()) for draft in drafts]
    spanning = [members for members in tied if not ties.share(members, drafts, weighed)]
    if OneSubject() in places:
        for draft, evidence in zip(drafts, weighed, strict=True):
            keep_to_one_subject(evidence, draft.named)
    unproved = ties.settle(engine, spanning, weighed) if spanning else []

    solved = [engine.solve(evidence, chains) for evidence in weighed]
    if not all(all(part.solutions) for part in solved):
        raise UnsatisfiableError
    for part, sentence in unproved:
        found = solved[part].solutions[sentence]
        found[:] = [solution._replace(optimal=False) for solution in found]
    return solved


def _drafts(
    engine: Engine, parts: Sequence[Sequence[Segment]], places: dict[Constraint, list[Place]]
) -> list[Draft]:
    """Return the passages under the constraints that bear on one word at a time."""
    wanted = {
        place.token
        for constraint, named in places.items()
        if isinstance(constraint, Pin) or (isinstance(constraint, Same) and constraint.at)
        for place in named
    }
    passages = [engine.passage(part, wanted) for part in parts]
    drafts = [Draft(passage, engine.spellings(passage)) for passage in passages]
    for constraint, named in places.items():
        if isinstance(constraint, Pin | Forbid):
            for place in named:
                drafts[place.part].restrict(constraint, place)
        elif isinstance(constraint, Domain):
            domains = constraint.subjects(engine.tagger.lexicon)
            for draft in drafts:
                draft.confine(domains, strict=constraint.strict)
    return drafts
