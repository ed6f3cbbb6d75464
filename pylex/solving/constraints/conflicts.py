"""Finds the constraints that cannot hold together."""

from bisect import bisect_left
from collections.abc import Callable

from pylex.errors import ConstraintError
from pylex.solving.constraints import Constraint


def conflict(
    constraints: list[Constraint], fails: Callable[[list[Constraint]], bool]
) -> ConstraintError:
    """Return the error for constraints that have no solution, naming as few as will do."""
    if not (needed := _minimal(constraints, fails)):
        return ConstraintError("The knowledge sources forbid every chain of senses.")
    lead = "These constraints cannot all" if needed[1:] else "This constraint cannot"
    return ConstraintError(f"{lead} hold in this text: {', '.join(map(repr, needed))}.")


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
