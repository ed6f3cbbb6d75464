"""Puts senses, *none* and spans that compete for tokens on one scale.

A trained source only ranks the senses of one span, so its points cannot say which span is meant,
or whether any sense is. The span's best sense sets the level, and the doubts' odds start from it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np

from pylex.features.arrays import Bools, Floats, Ints, Runs
from pylex.features.findings import NAME, NO_FIT, TOGETHER, Cues, SpanCues, SpanPairs, SpanPoints
from pylex.solving.evidence import Cells, Evidence, SpanFindings, whole
from pylex.solving.options import Kind, Options

LEVELLING = "levelling"
"""The points that put the best senses of rival spans, and *none*, on a level."""

# How often the senses of the tokens' own spans are revised to suit each other before levelling.
_ROUNDS = 3
# Tables for pairs of spans grow as the square of a variable's options, so it keeps only so many.
_MOST_OPTIONS = 24


def compete(
    evidence: Evidence, findings: SpanFindings, trained: Collection[str], unit: int
) -> Evidence:
    """Return the evidence with rival spans levelled; `unit` points are one unit of log odds."""
    options = evidence.options
    if not (options.passage.rivals or np.count_nonzero(options.is_none)):
        return evidence
    ranking, overall = _beside_leaders(evidence, trained)
    leaders = options.by_span.leaders(overall)[options.by_span.number]
    odds = _doubts(options, findings, options.candidate[leaders])
    level, doubted = overall[leaders] * options.is_none, sum(odds.values())
    if options.passage.rivals:
        # A span enters the contest at its best option, be that a sense or *none*.
        some = (options.contested & (options.kind[leaders] == Kind.SENSE)).nonzero()[0]
        spans = Runs(options.by_span.number[some])
        lead = spans.best((doubted * options.is_none)[some])
        level[some] += _levelling(spans, ranking[some], overall[some], unit) - lead
    points = {**evidence.points, LEVELLING: np.rint(level).astype(int)}
    for source, own in odds.items():
        points[source] = points[source] + own if source in points else own
    total = evidence.total + points[LEVELLING] + doubted
    cues, cells, allowed = dict(evidence.cues), list(evidence.cells), evidence.allowed
    if any(isinstance(found, SpanPairs) for _, found in findings.points):
        allowed = allowed & _beam(options, overall)
    for source, found in findings.points:
        if isinstance(found, SpanPoints):
            own = whole(source, found.values).astype(int)[options.span]
            own *= (options.kind != Kind.COVERED) & options.contested
            points[source], total = points.get(source, 0) + own, total + own
        elif isinstance(found, SpanPairs):
            link, left, right = options.pair_spans(found.left, found.right, allowed)
            earned = whole(source, found.values)[link]
            cells.append(Cells(source, left[earned != 0], right[earned != 0], earned[earned != 0]))
        elif isinstance(found, SpanCues):
            link, left, right = options.pair_spans(found.spans, found.spans, allowed)
            named = Cues(left[left == right], found.tokens[link[left == right]])
            cues[source] = [*cues.get(source, ()), named]
    return evidence._replace(allowed=allowed, points=points, cues=cues, cells=cells, total=total)


def _doubts(options: Options, findings: SpanFindings, leaders: Ints) -> dict[str, Ints]:
    """Return each source's points for *none* and for multiwords, given each option's leader."""
    passage = options.passage
    multiword = np.zeros(len(passage.spans), bool)
    multiword[[span for span, rival in passage.rivals.items() if rival.places[1:]]] = True
    concerned = {
        NAME: (options.kind == Kind.NAME).nonzero()[0],
        NO_FIT: (options.kind == Kind.NO_FIT).nonzero()[0],
        TOGETHER: (multiword[options.span] & (leaders >= 0)).nonzero()[0],
    }
    points: dict[str, Ints] = defaultdict(lambda: np.zeros(len(options), int))
    for about, features in findings.doubts.items():
        if not len(own := concerned[about]):
            continue
        candidates, (sources, values, weights) = leaders[own], zip(*features, strict=True)
        table = np.array(weights, float).take(passage.weight_class[candidates], 1)
        table *= np.array([row[candidates] for row in values], float)  # (features, own)
        sums: dict[str, Floats] = {}
        for source, row in zip(sources, table, strict=True):
            sums[source] = sums[source] + row if source in sums else row
        for source, earned in sums.items():
            points[source][own] += whole(source, earned).astype(int)
    return {source: points[source] for source in findings.doubters if source in points}


def _beside_leaders(evidence: Evidence, trained: Collection[str]) -> tuple[Floats, Floats]:
    """Return each option's points beside the other tokens' likeliest senses.

    The first answer counts only the pairs from trained sources, and the second all pairs.
    """
    options = evidence.options
    open_ = evidence.allowed & ~options.is_none
    open_ |= ~(options.by_span.best(open_) | options.is_none)
    ranking = overall = own = np.where(open_, evidence.total, -np.inf)
    before = None
    for _ in range(_ROUNDS if evidence.cells else 0):
        leaders = options.by_span.leaders(overall)
        if leaders.tobytes() == before:
            break
        before, held = leaders.tobytes(), np.zeros(len(options), bool)
        held[leaders] = options.passage.is_own[options.span[leaders]]
        ranking = _with_pairs(own, (c for c in evidence.cells if c.source in trained), held)
        overall = _with_pairs(ranking, (c for c in evidence.cells if c.source not in trained), held)
    return ranking, overall


def _with_pairs(total: Floats, cells: Iterable[Cells], held: Bools) -> Floats:
    """Add to each option's points those from its pairs with the options that are held."""
    for _, left, right, points in cells:
        points = np.where(points > -np.inf, points, 0)
        for near, far in ((left, right), (right, left)):
            total = total + np.bincount(near, points * held[far], len(held))
    return total


def _levelling(spans: Runs, ranking: Floats, overall: Floats, unit: int) -> Floats:
    """Return points that leave a span's best sense what its senses earn on average.

    The `ranking` weights that average, and what is averaged is the rest of the `overall` points.
    """

    def mass(points: Floats) -> Floats:
        """Return the log of the sum of a span's odds, as a multiple of its best sense's."""
        odds = np.exp((points - spans.best(points)) / unit)
        return np.asarray(unit * np.log(np.add.reduceat(odds, spans.starts)))

    return np.asarray((mass(overall) - mass(ranking))[spans.number] - spans.best(ranking))


def _beam(options: Options, points: Floats) -> Bools:
    """Return the options that a variable keeps when its spans take turns to name their best."""
    turn = options.by_span.places(-points)
    kept = (turn == 0) | (options.by_variable.places(turn) < _MOST_OPTIONS)
    return np.asarray(kept | ~options.contested)
