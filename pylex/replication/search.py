"""The experiments on search: its agreement and speed, forward checking, and annealing."""

from __future__ import annotations

import time
from collections.abc import Sequence
from math import prod
from statistics import geometric_mean
from typing import Any

from pylex import bridge
from pylex.constraints import OneSubject
from pylex.corpora import untagged
from pylex.evaluation.statistics import percentage
from pylex.replication.study import SIGNIFICANT, Finding, Plot, Section, Study
from pylex.tagger import Tagger
from pylex.text import Given

# The paper's sentences have from 15 to 126,000 chains.
_SIZES = ((15, 99), (100, 999), (1_000, 9_999), (10_000, 126_000))
_TIMED = 10
# A search that was cut short would flatter its solver.
_NO_LIMIT = 10**12
_SPEED_UP = (2.2, 7.0)


def speed(study: Study) -> Section:
    """Time conventional search against the paper's constraint model and ours."""
    problems = _problems(study.chip, [sentence.tokens for sentence in study.short])
    solvers = ("exhaustive", "literal", "clpfd")
    for solver in solvers:  # Prolog loads its libraries on first use.
        bridge.solve(problems[:3], solver=solver)
    rows: list[tuple[Any, ...]] = []
    agreed = 0
    for low, high in _SIZES:
        if chosen := [p for p in problems if low <= prod(map(len, p.points)) <= high][:_TIMED]:
            scores, times = zip(*(_timed(chosen, solver) for solver in solvers), strict=True)
            agreed += sum(len(set(found)) == 1 for found in zip(*scores, strict=True))
            each = (1000 * spent / len(chosen) for spent in times)
            speed_ups = (times[0] / spent for spent in times[1:])
            rows.append((f"{low:,}–{high:,}", len(chosen), *each, *speed_ups))
    total = sum(row[1] for row in rows)
    agreement = Finding(
        "Constraint search agrees with conventional search",
        "all three find the same score for every sentence",
        "20 of 20",
        f"{agreed} of {total}",
        agreed == total,
    )
    gains = [
        Finding(
            f"{name} is at least 120% faster than conventional search",
            f"at least {_SPEED_UP[0]} times as fast at every size",
            "2.2 to 7 times (120% to 600%)",
            f"{min(ratios):.1f} to {max(ratios):.1f} times",
            min(ratios) >= _SPEED_UP[0],
        )
        for name, column in (("The literal model", -2), ("pylex's model", -1))
        if (ratios := [row[column] for row in rows])
    ]
    ratios_shown = ("Literal model, speed-up", "pylex, speed-up")
    return Section(
        "1993: constraint search against conventional search",
        "Milliseconds for a sentence, the least of up to three runs, with the trip from Python to "
        "Prolog. Conventional search scores every chain. The literal model has a table "
        "constraint for each pair of words and maximises their sum; pylex first bounds "
        "the problem.",
        ("Chains", "Sentences", "Conventional", "Literal model", "pylex", *ratios_shown),
        rows,
        [agreement, *gains] if rows else [],
        Plot("speed", "Times as fast", ratios_shown, paper=_SPEED_UP),
    )


def forward_checking(study: Study) -> Section:
    """Measure section 6's rule that a sentence keeps to one subject."""
    scorer, rows = study.large_1993.scorer, []
    for name, sentences in (("Short", [s.tokens for s in study.short]), ("Any", study.assorted)):
        given = untagged(sentences)
        free, held = (study.chip.tag_tokens(given, constraints=c) for c in ([], [OneSubject()]))
        ratios = [a.chains / b.chains for a, b in zip(free.sentences, held.sentences, strict=True)]
        ids = {token.id for tokens in sentences for token in tokens}
        targets = [t for t in scorer.targets if t.id in ids and len(t.senses) > 1]
        answers = [{w.id: w.sense.id for w in result.words if w.id} for result in (free, held)]
        before, after = (scorer.recall(some, targets) for some in answers)
        factor, p = geometric_mean(ratios), scorer.compare(answers[0], answers[1], targets)
        narrowed = percentage(sum(ratio > 1 for ratio in ratios), len(ratios))
        rows.append((name, len(sentences), narrowed, 100 - 100 / factor, before, after, f"{p:.4f}"))
    senses = [sense for target in scorer.targets for sense in target.senses]
    coded = percentage(sum(bool(sense.domains) for sense in senses), len(senses))
    findings = [
        Finding(
            "Forward checking cuts the search space dramatically",
            "to a tenth or less, on sentences of any length",
            "proposed",
            f"{100 - 100 / factor:.1f}% of chains removed",
            factor >= 10 if coded else None,
        ),
        Finding(
            "Forward checking improves accuracy",
            f"a gain with p < {SIGNIFICANT}, on sentences of any length",
            "proposed",
            f"{before:.1f}% to {after:.1f}%, p = {p:.4f}",
            after > before and p < SIGNIFICANT if coded else None,
        ),
    ]
    return Section(
        "1993: forward checking on subjects",
        "`chip` without and with `OneSubject`, in percentages. Chains removed is a geometric "
        f"mean over sentences. {coded:.1f}% of the targets' senses have a subject code.",
        ("Length", "Sentences", "Narrowed", "Chains removed", "Right without", "Right with", "p"),
        rows,
        findings,
    )


def annealing(study: Study) -> Section:
    """Count how often annealing ends below the optimum that CLP(FD) proves."""
    rows, missed, known = [], 0, 0
    for method in ("chip", "cowie", "wilks-stevenson"):
        problems = _problems(Tagger(method, lexicon=study.lexicon), study.assorted)
        exact, annealed = (bridge.solve(problems, solver=s) for s in ("clpfd", "annealing"))
        pairs = [
            (a.score, b.score) for (a,), (b,) in zip(exact, annealed, strict=True) if a.optimal
        ]
        misses = sum(found < best for best, found in pairs)
        lost = percentage(sum(best - found for best, found in pairs), sum(b for b, _ in pairs))
        rows.append((method, len(problems), len(pairs), percentage(misses, len(pairs)), lost))
        missed, known = missed + misses, known + len(pairs)
    return Section(
        "1993: how often annealing misses the optimum",
        "Sentences of any length. Misses are counted among those whose optimum `clpfd` proves "
        "within its budget. They depend on pylex's cooling schedule, which neither paper gives.",
        ("Score", "Sentences", "Proved", "Missed (%)", "Points lost (%)"),
        rows,
        [
            Finding(
                "Annealing may stop short of the optimum",
                "any miss",
                '"optimal (or near-optimal)"',
                f"{missed} misses in {known}",
                missed > 0,
            )
        ],
    )


def _problems(tagger: Tagger, sentences: Sequence[list[Given]]) -> list[bridge.Problem]:
    return tagger.problems(tagger.reader.given(untagged(sentences)))


def _timed(problems: Sequence[bridge.Problem], solver: str) -> tuple[list[int], float]:
    """Return the best scores and the least time; a slow run is steady enough not to repeat."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 2:
        began = time.perf_counter()
        solutions = bridge.solve(problems, solver=solver, budget=_NO_LIMIT)
        times.append(time.perf_counter() - began)
    return [best.score for best, *_ in solutions], min(times)
