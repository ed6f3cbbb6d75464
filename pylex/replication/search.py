"""The experiments on search: its agreement and speed, forward checking, and annealing."""

from __future__ import annotations

import time
from collections.abc import Sequence
from math import prod
from statistics import geometric_mean

from pylex.corpora import untagged
from pylex.evaluation.statistics import percentage
from pylex.replication.findings import Finding, Plot, Section
from pylex.replication.study import Study, targets_in
from pylex.solving import bridge
from pylex.solving.constraints import OneSubject
from pylex.tagger import Tagger
from pylex.text import Given

# The paper's sentences have from 15 to 126,000 chains.
_SIZES = ((15, 99), (100, 999), (1_000, 9_999), (10_000, 126_000))
_TIMED = 10
_SOLVERS = ("exhaustive", "literal", "clpfd")
# A search that was cut short would flatter its solver.
_NO_LIMIT = 10**12
_SPEED_UP = (2.2, 7.0)


def speed(study: Study) -> Section:
    """Time conventional search against the paper's constraint model and ours."""
    title = "1993: constraint search against conventional search"
    problems = _problems(study.chip, [sentence.tokens for sentence in study.short])
    rows, agreements, speed_ups = [], [], []
    for low, high in _SIZES:
        if chosen := [p for p in problems if low <= prod(map(len, p.points)) <= high][:_TIMED]:
            scores, times = zip(*(_timed(chosen, solver) for solver in _SOLVERS), strict=True)
            agreements += [len(set(found)) == 1 for found in zip(*scores, strict=True)]
            speed_ups.append([times[0] / spent for spent in times[1:]])
            rows.append((f"{low:,}–{high:,}", len(chosen), *times, *speed_ups[-1]))
    if not rows:
        return Section(title, "Left out: no short sentence has from 15 to 126,000 chains.")
    agreed = Finding(
        "Constraint search agrees with conventional search",
        "20 of 20",
        f"{sum(agreements)} of {len(agreements)}",
        "all three find the same score for every sentence",
        all(agreements),
    )
    faster = [
        Finding(
            f"{name} is at least 120% faster than conventional search",
            "2.2 to 7 times (120% to 600%)",
            f"{min(ratios):,.1f} to {max(ratios):,.1f} times",
            f"the geometric mean over the sizes is at least {_SPEED_UP[0]} times",
            geometric_mean(ratios) >= _SPEED_UP[0],
        )
        for name, *ratios in zip(("The literal model", "pylex's model"), *speed_ups, strict=True)
    ]
    plotted = ("Literal model, speed-up", "pylex, speed-up")
    return Section(
        title,
        "Milliseconds of processor time for a sentence, the least of up to three runs, with the "
        "trip from Python to Prolog. Conventional search scores every chain. The literal model "
        "has a table constraint for each pair of words and maximises their sum; pylex first "
        "bounds the problem.",
        ("Chains", "Sentences", "Conventional", "Literal model", "pylex", *plotted),
        rows,
        [agreed, *faster],
        Plot("speed", "Times as fast", plotted, paper=_SPEED_UP),
    )


def forward_checking(study: Study) -> Section:
    """Measure section 6's rule that a sentence keeps to one subject."""
    title, scorer = "1993: forward checking on subjects", study.of_1993.scorer
    senses = [sense for target in scorer.targets for sense in target.senses]
    if not (coded := percentage(sum(bool(sense.domains) for sense in senses), len(senses))):
        return Section(title, "Left out: the dictionary gives the targets no subject codes.")
    given = untagged(study.assorted)
    free, held = (study.chip.tag_tokens(given, constraints=c) for c in ([], [OneSubject()]))
    ratios = [a.chains / b.chains for a, b in zip(free.sentences, held.sentences, strict=True)]
    narrowed = percentage(sum(ratio > 1 for ratio in ratios), len(ratios))
    removed = 100 - 100 / geometric_mean(ratios)
    targets = [target for target in targets_in(given, scorer.targets) if len(target.senses) > 1]
    before, after = ({w.id: w.sense.id for w in result.words if w.id} for result in (free, held))
    sample = study.of_1993._replace(large=targets)
    dramatic = Finding(
        "Forward checking cuts the search space dramatically",
        "proposed",
        f"{removed:.1f}% of chains removed",
        "it removes at least 90% of the chains",
        removed >= 90,
    )
    rates = (scorer.recall(answers, targets) for answers in (before, after))
    return Section(
        title,
        "`chip` without and with `OneSubject` on sentences of any length, in percentages. Chains "
        f"removed is a geometric mean. {coded:.1f}% of the targets' senses have a subject code.",
        ("Sentences", "Narrowed", "Chains removed", "Right without", "Right with"),
        [(len(given), narrowed, removed, *rates)],
        [dramatic, sample.beats("Forward checking improves accuracy", after, before, "proposed")],
    )


def annealing(study: Study) -> Section:
    """Count how often annealing ends below the optimum that CLP(FD) proves."""
    rows = []
    for method in ("chip", "cowie", "wilks-stevenson"):
        problems = _problems(Tagger(method, lexicon=study.lexicon), study.assorted)
        exact, annealed = (bridge.solve(problems, solver=s) for s in ("clpfd", "annealing"))
        proved = [(a, b) for (a,), (b,) in zip(exact, annealed, strict=True) if a.optimal]
        gaps = [best.score - found.score for best, found in proved]
        missed = percentage(sum(gap > 0 for gap in gaps), len(gaps))
        lost = percentage(sum(gaps), sum(best.score for best, _ in proved))
        rows.append((method, len(problems), len(proved), missed, lost))
    missed, lost = max(row[3] for row in rows), max(row[4] for row in rows)
    near = Finding(
        "Annealing ends at or near the optimum",
        '"optimal (or near-optimal)"',
        f"misses up to {missed:.1f}%, losing up to {lost:.1f}% of points",
        "it loses under 5% of the points, by every score",
        lost < 5,
    )
    return Section(
        "1993: how often annealing misses the optimum",
        "Sentences of any length. Misses are counted among those whose optimum `clpfd` proves "
        "within its budget. They depend on pylex's cooling schedule, which neither paper gives.",
        ("Score", "Sentences", "Proved", "Missed (%)", "Points lost (%)"),
        rows,
        [near],
    )


def _problems(tagger: Tagger, sentences: Sequence[list[Given]]) -> list[bridge.Problem]:
    return tagger.problems(tagger.reader.given(untagged(sentences)))


def _timed(problems: Sequence[bridge.Problem], solver: str) -> tuple[list[int], float]:
    """Return the best scores, and the milliseconds for each. A slow run is not repeated."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 2:
        began = time.process_time()
        solutions = bridge.solve(problems, solver=solver, budget=_NO_LIMIT)
        times.append(time.process_time() - began)
    return [best.score for best, *_ in solutions], 1000 * min(times) / len(problems)
