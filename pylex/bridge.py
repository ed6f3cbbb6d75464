"""The one way into SWI-Prolog, which starts on first use."""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from pylex.errors import PylexError
from pylex.files import PROLOG

Table = list[list[int | None]]
Stems = list[list[Sequence[str]]]
Link = tuple[int, int, int, list[str]]


class Problem(NamedTuple):
    """Points for senses and for their company. Indexes count from 0, and None forbids."""

    points: Table
    pairs: Sequence[tuple[int, int, Table]] = ()  # earlier word, later word, rows
    overlaps: Sequence[tuple[int, int, Stems]] = ()  # weight, first word, stems
    repeats: Sequence[tuple[int, list[list[int]], Stems]] = ()  # first word, weights, stems


class Solution(NamedTuple):
    """A sense for each word, and for each overlap and then each repeats factor, its reasons.

    The reasons are each sense's points with the other words held at the chain, and the
    links (word, word, points, stems) that add up to the factor's score.
    """

    chain: list[int]
    score: int
    optimal: bool
    explained: list[tuple[list[list[int]], list[Link]]]


_lock = threading.Lock()
_loaded: set[str] = set()


def solve(
    problems: Sequence[Problem],
    *,
    solver: str = "clpfd",
    chains: int = 1,
    seed: int = 0,
    budget: int | None = None,
) -> list[list[Solution]]:
    """Return each problem's best chains in order, or none if it is unsatisfiable."""
    answers = call(
        "batch",
        "solve_batch(Batch, Solver, Count, Seed, Budget, Answers)",
        Batch=list(problems),
        Solver=solver,
        Count=chains,
        Seed=seed,
        Budget=budget,
    )["Answers"]
    return [[Solution(*solution) for solution in answer] for answer in answers]


def call(module: str, goal: str, **inputs: Any) -> dict[str, Any]:
    """Run a goal once with the exports of prolog/MODULE.pl, and return its bindings."""
    import janus_swi as janus

    try:
        with _lock:
            if module not in _loaded:
                file = str(PROLOG / f"{module}.pl")
                janus.query_once("M:use_module(F)", {"M": f"python_{module}", "F": file})
                _loaded.add(module)
        answer: dict[str, Any] = janus.query_once(f"python_{module}:({goal})", inputs)
    except janus.PrologError as error:
        raise PylexError(str(error)) from error
    if not answer.pop("truth"):
        raise PylexError(f"Prolog found no answer to {goal}.")
    return answer
