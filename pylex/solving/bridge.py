"""The solver's problems and solutions, on their way to and from Prolog."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pylex._support.prolog import call, load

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
    """A sense for each word, with the reasons from each overlap and then each repeats factor.

    The reasons are each sense's points with the other words held at the chain, and the
    links (word, word, points, stems) that add up to the factor's score.
    """

    chain: list[int]
    score: int
    optimal: bool
    explained: list[tuple[list[list[int]], list[Link]]]


def solve(
    problems: Sequence[Problem],
    *,
    solver: str = "clpfd",
    chains: int = 1,
    seed: int = 0,
    budget: int | None = None,
) -> list[list[Solution]]:
    """Return each problem's best chains in order, or none if it is unsatisfiable.

    Raises PylexError if the solver refuses a problem, or ends with neither a chain nor a proof.

    >>> solve([Problem([[0, 1], [0, 0]], [(0, 1, [[0, 3], [1, None]])])])
    [[Solution(chain=[0, 1], score=3, optimal=True, explained=[])]]
    """
    # Many a sentence has no choice left to make.
    batch, answers = [problem for problem in problems if any(problem)], []
    load("batch")
    if batch or chains > 1:
        answers = call(
            "batch",
            "solve_batch(Batch, Solver, Count, Seed, Budget, Answers)",
            Batch=batch,
            Solver=solver,
            Count=chains,
            Seed=seed,
            Budget=budget,
        )["Answers"]
    found = ([_solution(*fields) for fields in answer] for answer in answers)
    return [next(found) if any(problem) else [Solution([], 0, True, [])] for problem in problems]


def _solution(chain: list[int], score: int, optimal: bool, reasons: list[Any]) -> Solution:
    explained = [(points, list(map(tuple, links))) for points, links in reasons]
    return Solution(chain, score, optimal, explained)
