"""Time the exact solver against toulbar2 and the literal CLP(FD) model, on the 1993 score.

    python benchmarks/solver.py ALL.data.xml

Needs pytoulbar2. Each solver is timed in processor seconds, one sentence at a time, from
Python lists to its answer. The run fails unless every proved score is toulbar2's. It also
times plain labeling on the model that users get at the Prolog prompt.
"""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, combinations
from time import process_time
from typing import NamedTuple

import pytoulbar2

from pylex import Tagger, corpora
from pylex._support import prolog
from pylex.evaluation.summary import table
from pylex.solving import bridge
from pylex.solving.bridge import Problem
from pylex.text import passages

CUT_OFF = 2.0
# With a third argument, the time limit throws a term that labeling/2 does not swallow.
LITERAL = (
    "batch_problem(Given, _Problem),"
    "catch((call_with_time_limit(Seconds,"
    "           pylex_literal:literal_chain(_Problem, 1000000000000, _Chain, _), cut_off),"
    "       pylex_problem:chain_score(_Problem, _Chain, Score)),"
    "      time_limit_exceeded(cut_off), Score = @(none))"
)
# What sense_model/3 posts, with the first ambiguous word kept from its first sense.
PROMPT = (
    "batch_problem(Given, _Problem),"
    "catch(call_with_time_limit(Seconds,"
    "          ( pylex_model:model(_Problem, _Chain, Score),"
    "            ( term_variables(_Chain, [_Word|_]) -> clpfd:'#>'(_Word, 1) ; true ),"
    "            clpfd:labeling([max(Score)], _Chain) ), cut_off),"
    "      time_limit_exceeded(cut_off), Score = @(none))"
)


class Run(NamedTuple):
    """One solver's time on one sentence, and the score if it was proved."""

    seconds: float
    score: int | None


def gold_problems(documents: Sequence[corpora.Document]) -> Iterator[Problem]:
    """Yield each sentence's targets, with their gold lemmas and parts of speech."""
    tagger = Tagger("chip-pos")
    for document in documents:
        targets = [[token for token in tokens if token.id] for tokens in document.sentences]
        yield from tagger.problems(tagger.reader.given(targets))


def raw_problems(documents: Sequence[corpora.Document]) -> Iterator[Problem]:
    """Yield each sentence of the running text, with every sense of every word."""
    tagger = Tagger("chip")
    for document in documents:
        for offset, passage in passages(corpora.raw(document)[0]):
            yield from tagger.problems(tagger.reader.read(passage, offset))


def allowed(problem: Problem) -> Problem:
    """Return the problem without its forbidden senses, which no solver should be charged for."""
    [(weight, _, stems)] = problem.overlaps
    words = [
        [(cell, held) for cell, held in zip(*word, strict=True) if cell is not None]
        for word in zip(problem.points, stems, strict=True)
    ]
    points: bridge.Table = [[cell for cell, _ in word] for word in words]
    return Problem(points, overlaps=[(weight, 0, [[held for _, held in word] for word in words])])


def tabulated(problem: Problem) -> Problem:
    """Return the problem with a table for each pair of words that can overlap."""
    [(weight, _, stems)] = problem.overlaps
    sets = [[set(sense) for sense in word] for word in stems]
    pairs: list[tuple[int, int, bridge.Table]] = [
        (i, j, [[weight * len(a & b) for b in sets[j]] for a in sets[i]])
        for i, j in combinations(range(len(sets)), 2)
    ]
    return Problem(problem.points, [pair for pair in pairs if any(map(any, pair[2]))])


def timed(solve: Callable[[], int | None]) -> Run:
    """Run a solver once."""
    start = process_time()
    score = solve()
    return Run(process_time() - start, score)


def clpfd(problem: Problem) -> int | None:
    """Return the best score, if pylex proves it."""
    [[solution]] = bridge.solve([problem])
    return solution.score if solution.optimal else None


def literal(problem: Problem) -> int | None:
    """Return the best score, if the literal model proves it before the cut-off."""
    score: int | None = prolog.call("batch", LITERAL, Given=problem, Seconds=CUT_OFF)["Score"]
    return score


def prompt(problem: Problem) -> int | None:
    """Return the best score under one added constraint, if labeling ends before the cut-off."""
    score: int | None = prolog.call("batch", PROMPT, Given=problem, Seconds=CUT_OFF)["Score"]
    return score


def constrained(problem: Problem) -> Problem:
    """Return the problem with the constraint that `prompt` adds."""
    points = [list(word) for word in problem.points]
    if word := next((word for word in points if len(word) > 1), None):
        word[0] = None
    return problem._replace(points=points)


def toulbar2(problem: Problem) -> tuple[Run, Run]:
    """Return toulbar2's run from the tables, and the part of it after they are loaded."""
    terms = [([i], points) for i, points in enumerate(problem.points)]
    terms += [([i, j], list(chain(*rows))) for i, j, rows in problem.pairs]
    gains = [(scope, [cell or 0 for cell in cells]) for scope, cells in terms if any(cells)]
    ceiling = sum(max(cells) for _, cells in gains)
    costs = [(scope, [top - c for c in cells]) for scope, cells in gains for top in [max(cells)]]

    start = process_time()
    network = pytoulbar2.CFN()
    for i, points in enumerate(problem.points):
        network.AddVariable(f"word{i}", range(len(points)))
    for scope, cells in costs:
        network.AddFunction(scope, cells)
    search = timed(lambda: ceiling - round(network.Solve()[1]))
    return Run(process_time() - start, search.score), search


def report(name: str, problems: Sequence[Problem], sample: int) -> bool:
    """Print one corpus's figures, and say whether every proved score was right."""
    runs: dict[str, list[Run]] = {}
    for problem in problems:
        tables = tabulated(problem)
        peer, search = toulbar2(tables)
        for solver, run in {
            "toulbar2, from tables": peer,
            "toulbar2, once loaded": search,
            "clpfd, from tables": timed(partial(clpfd, tables)),
            "clpfd, from stems, with reasons": timed(partial(clpfd, problem)),
        }.items():
            runs.setdefault(solver, []).append(run)

    peers = runs["toulbar2, from tables"]
    rows, right = [], True
    for solver, own in runs.items():
        same = sum(run.score == peer.score for run, peer in zip(own, peers, strict=True))
        right &= same == sum(run.score is not None for run in own)
        slowest, ratio = max(run.seconds for run in own), total(own) / total(peers)
        rows.append([solver, same, f"{total(own):.2f}", f"{ratio:.2f}", f"{slowest:.3f}"])
    print(f"{name}: {len(problems):,} sentences\n")
    print(table(["Solver", "Proved", "Total (s)", "Times toulbar2", "Slowest (s)"], rows))

    picked = slice(None, None, -(-len(problems) // sample))
    slow = [timed(partial(literal, tabulated(problem))) for problem in problems[picked]]
    right &= all(a.score in (None, b.score) for a, b in zip(slow, peers[picked], strict=True))
    print(
        f"\nOn {len(slow)} evenly spaced sentences the literal model took {total(slow):.1f} s, "
        f"with {sum(run.score is None for run in slow)} cut off at {CUT_OFF:g} s: "
        f"{total(slow) / total(runs['clpfd, from tables'][picked]):,.0f} times as long "
        "as clpfd from the same tables.\n"
    )
    return right


def report_prompt(problems: Sequence[Problem]) -> bool:
    """Print how soon plain labeling solves the model, and say whether its scores were right."""
    runs = [timed(partial(prompt, problem)) for problem in problems]
    times = [run.seconds for run in runs if run.score is not None]
    print(
        f"With one added constraint, plain labeling solved {len(times):,} of {len(runs):,} "
        f"sentences within {CUT_OFF:g} s, and {sum(time <= 0.5 for time in times):,} within 0.5 s. "
        f"It took {total(runs):.1f} s in all.\n"
    )
    return all(
        run.score in (None, clpfd(constrained(problem)))
        for run, problem in zip(runs, problems, strict=True)
    )


def total(runs: Sequence[Run]) -> float:
    """Return the time of several runs."""
    return sum(run.seconds for run in runs)


def main() -> None:
    """Run the benchmark."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="an all-words XML file")
    parser.add_argument("--sample", type=int, default=30, help="sentences for the literal model")
    args = parser.parse_args()
    documents = corpora.read_corpus(args.data)
    bridge.solve([])  # Starting Prolog is not part of any solve.
    for name, build in ("Targets with gold tags", gold_problems), ("Raw text", raw_problems):
        problems = [allowed(problem) for problem in build(documents) if problem.points]
        if not report(name, problems, args.sample):
            sys.exit("A proved score differs from toulbar2's.")
        if not report_prompt(problems):
            sys.exit("Plain labeling and the solver differ on a score.")


if __name__ == "__main__":
    main()
