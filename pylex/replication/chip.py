"""The 1993 paper's experiments on accuracy."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import inf
from statistics import fmean

from pylex.evaluation.scorer import Target
from pylex.evaluation.statistics import percentage
from pylex.lexicons.sense import Sense
from pylex.replication.findings import COLUMNS, Finding, Plot, Section
from pylex.replication.sample import Sample
from pylex.replication.study import Short, Study, targets_of

RIVALS = ("random", "lesk", "cowie", "chip", "chip-pos", "first-sense")

_SENSES = (("2–5", 2, 5), ("6–10", 6, 10), ("11–15", 11, 15), ("16–20", 16, 20), ("21+", 21, inf))
_LENGTHS = {"2": (2,), "3": (3,), "4": (4,), "5–6": (5, 6)}


def success(study: Study) -> Section:
    """Score the paper's method, its rivals and the baselines."""
    sample, paper = study.of_1993, {"chip": 58.0, "chip-pos": 66.0, "cowie": 47.0}
    chip, first = map(sample.answers, ("chip", "first-sense"))
    return Section(
        "1993: overall success",
        "Percent of ambiguous words right. The paper's figure for `chip-pos` is a projection. "
        "It quotes that for `cowie`, and 50 to 70 for `lesk`, from other test sets.",
        ("Method", *COLUMNS),
        [(method, paper.get(method), *sample.successes(method)) for method in RIVALS],
        [
            sample.reaches("Overlap gets 58% right", "chip", 58),
            sample.beats_chance("Overlap beats chance", "chip"),
            sample.beats("Overlap beats the first sense", chip, first),
        ],
        Plot("success", "Right (%)"),
    )


def by_senses(study: Study) -> Section:
    """Break success down by how many senses a word has."""
    sample, rows = study.of_1993, []
    for (label, low, high), paper in zip(_SENSES, (70.0, 58.0, 45.0, 67.0, 33.0), strict=True):
        few, many = (
            [target for target in targets if low <= len(target.senses) <= high]
            for targets in (sample.small, sample.large)
        )
        ours, chance, first = (sample.success(m, many) for m in ("chip", "random", "first-sense"))
        rows.append((label, paper, sample.success("chip", few), ours, chance, first, len(many)))
    rates = [row[3] for row in rows if row[3] is not None]
    graceful = Finding(
        "Success falls gracefully as senses multiply",
        "70% to 33%",
        f"{rates[0]:.1f}% to {rates[-1]:.1f}%",
        "the last band keeps as large a share of the first band's success as in the paper",
        rates[-1] >= rates[0] * 33 / 70 if rates[1:] else None,
    )
    columns = (*COLUMNS, "Random", "First sense")
    return Section(
        "1993: success by number of senses",
        "Percent that `chip` gets right. The last three columns are for the large sample.",
        ("Senses", *columns, "Words"),
        rows,
        [graceful],
        Plot("senses", "Right (%)", columns),
    )


def by_length(study: Study) -> Section:
    """Break success down by the number of words in a sentence."""
    rows, rates = _by_length(
        study, (64.0, 58.0, 63.0, 50.0), lambda s: study.of_1993.success("chip", targets_of(s))
    )
    steady = Finding(
        "Success varies little with length",
        "50% to 64%",
        f"{min(rates):.1f}% to {max(rates):.1f}%",
        "the spread is no wider than the paper's",
        max(rates) - min(rates) <= 64 - 50 if rates[1:] else None,
    )
    title, note = "1993: success by words per sentence", "Percent that `chip` gets right."
    return Section(title, note, ("Words", *COLUMNS), rows, [steady], Plot("length", "Right (%)"))


def overlap(study: Study) -> Section:
    """Average the best chain's score by the number of words in its sentence."""
    rows, means = _by_length(
        study,
        (2.2, 3.1, 5.0, 5.7),
        lambda sentences: fmean(study.chip.tag_tokens([s.tokens]).score for s in sentences),
    )
    rising = Finding(
        "Overlap rises with length",
        "2.2, 3.1, 5.0, 5.7",
        ", ".join(f"{mean:.1f}" for mean in means),
        "it rises at every step",
        all(a < b for a, b in pairwise(means)) if means[1:] else None,
    )
    title, note = "1993: overlap by length", "The mean score of the best chain."
    return Section(title, note, ("Words", *COLUMNS), rows, [rising], Plot("overlap", "Overlap"))


def long_definitions(study: Study) -> Section:
    """Count the choices whose definition has more stems than the mean of the word's."""
    sample = study.of_1993

    def is_long(sense: Sense, target: Target) -> bool:
        return len(sense.stems) > fmean(len(other.stems) for other in target.senses)

    def measure(targets: Sequence[Target]) -> tuple[float, ...]:
        long = [target for target, sense in _choices(sample, targets) if is_long(sense, target)]
        due = sum(is_long(target.gold[0], target) for target in targets)
        rates = (sample.scorer.recall(sample.answers("chip"), some) for some in (long, targets))
        return percentage(len(long), len(targets)), percentage(due, len(targets)), *rates

    paper = {
        "Choices that are long": percentage(41, 62),
        "Gold senses that are long": None,
        "Long choices that are right": percentage(27, 41),
        "All choices that are right": percentage(36, 62),
    }
    share, due, right, overall = large = measure(sample.large)
    preferred = Finding(
        "Long definitions are preferred",
        "66% of choices",
        f"{share:.1f}% of choices, {due:.1f}% of gold senses",
        "they are a larger share of the choices than of the gold senses",
        share > due,
    )
    better = Finding(
        "Long choices are right more often than others",
        "66% against 58% overall",
        f"{right:.1f}% against {overall:.1f}% overall",
        "their success is above the overall figure",
        right > overall if share else None,
    )
    return Section(
        "1993: the bias to long definitions",
        "Percentages. A definition is long if it has more stems than the mean for its word. "
        "In the paper 41 of 62 choices were long, and 27 of those were right.",
        ("Measure", *COLUMNS),
        list(zip(paper, paper.values(), measure(sample.small), large, strict=True)),
        [preferred, better],
    )


def word_classes(study: Study) -> Section:
    """Count the failures of word class, and compare the gain projected with the gain made."""
    sample = study.of_1993
    plain, filtered = sample.answers("chip"), sample.answers("chip-pos")
    runs = plain, filtered, sample.answers("chip-pos", "gold")

    def measure(targets: Sequence[Target]) -> tuple[float, ...]:
        alone, tagged, gold = (sample.scorer.recall(answers, targets) for answers in runs)
        wrong = sum(all(s.pos != g.pos for g in t.gold) for t, s in _choices(sample, targets))
        misplaced = percentage(wrong, len(targets))
        return percentage(misplaced, 100 - alone), alone, alone + misplaced, tagged, gold

    paper = {
        "Failures in a wrong class": percentage(5, 26),
        "Right with no filter": percentage(36, 62),
        "Projected with a filter": percentage(41, 62),
        "Right with a tagger's tags": None,
        "Right with gold tags": None,
    }
    failures, _, projected, _, gold = large = measure(sample.large)
    repaired = Finding(
        "The filter gains as much as the paper projects",
        "66% projected",
        f"{projected:.1f}% projected, {gold:.1f}% reached",
        "gold tags reach the projection",
        gold >= projected - 1e-9 if failures else None,
    )
    helps = sample.beats("A part-of-speech filter helps", filtered, plain, "66% against 58%")
    return Section(
        "1993: failures of word class",
        "Percentages. In the paper 5 of 26 failures were in a wrong class. Its projection, which "
        "we repeat, is that a filter turns each of those into a success.",
        ("Measure", *COLUMNS),
        list(zip(paper, paper.values(), measure(sample.small), large, strict=True)),
        [helps, repaired],
    )


def _by_length(
    study: Study, paper: Sequence[float], measure: Callable[[list[Short]], float | None]
) -> tuple[list[Sequence[object]], list[float]]:
    """Return a row for each length of sentence, and the figures that the large sample has."""
    rows: list[Sequence[object]] = []
    figures = []
    for (label, lengths), theirs in zip(_LENGTHS.items(), paper, strict=True):
        pools = ([s for s in pool if s.words in lengths] for pool in (study.like_1993, study.short))
        few, many = (measure(pool) if pool else None for pool in pools)
        rows.append((label, theirs, few, many))
        if many is not None:
            figures.append(many)
    return rows, figures


def _choices(sample: Sample, targets: Sequence[Target]) -> list[tuple[Target, Sense]]:
    """Return each target that `chip` answered, with the sense that it chose."""
    answers = sample.answers("chip")
    chosen = ((t, sample.scorer.sense(t.token, answers[t.id])) for t in targets if t.id in answers)
    return [(target, sense) for target, sense in chosen if sense]
