"""The 1997 paper's experiments."""

from __future__ import annotations

from collections.abc import Sequence

from pylex.evaluation.scorer import Target
from pylex.evaluation.statistics import percentage
from pylex.methods import METHODS
from pylex.replication.findings import COLUMNS, Finding, Plot, Section
from pylex.replication.sample import SIGNIFICANT, Sample
from pylex.replication.study import Study
from pylex.sources.papers import Repeats

_TAGGER, _FULL = "wilks-stevenson", "wilks-stevenson-full"


def senses(study: Study) -> Section:
    """Compare annealing alone with the tagger, sense by sense."""
    return _at_grain(study.of_1997, 47, 57)


def homographs(study: Study) -> Section:
    """Compare annealing alone with the tagger, homograph by homograph."""
    return _at_grain(study.of_1997._replace(scorer=study.homographs), 72, 86)


def _at_grain(sample: Sample, alone: int, tagger: int) -> Section:
    grain, paper = sample.scorer.grain, {"cowie": float(alone), _TAGGER: float(tagger)}
    methods = ("random", "cowie", _TAGGER, _FULL, "first-sense", "combined")
    comparisons = (
        ("The tagger beats annealing alone", _TAGGER, "cowie", f"{tagger}% against {alone}%"),
        ("The tagger beats the first sense", _TAGGER, "first-sense"),
        ("Further sources improve the tagger", _FULL, _TAGGER, "expected"),
    )
    gains = [
        sample.beats(f"{claim}, by {grain}", sample.answers(better), sample.answers(worse), *said)
        for claim, better, worse, *said in comparisons
    ]
    return Section(
        f"1997: annealing alone against the tagger, by {grain}",
        "Percent right, of the words with more than one homograph. `cowie` is annealing alone, "
        f"`{_TAGGER}` the tagger, and `{_FULL}` adds the further sources that the paper proposes. "
        f"The 1997 paper says that its {alone}% is from the same test set as the tagger's "
        "figure, ten newspaper sentences; the 1993 paper says that it is from 50 of LDOCE's "
        "example sentences. Here every method has the same words.",
        ("Method", *COLUMNS),
        [(method, paper.get(method), *sample.successes(method)) for method in methods],
        [sample.reaches(f"The tagger gets {tagger}% of {grain}s right", _TAGGER, tagger), *gains],
        Plot(f"{grain}s-1997", f"Right {grain} (%)"),
    )


def part_of_speech(study: Study) -> Section:
    """Count the words that the right part of speech leaves with one homograph."""
    title = "1997: what part of speech alone resolves"
    if not study.true_homographs:
        return Section(
            title, "Left out, as homographs are only parts of speech. Give `--clusters`."
        )

    def resolved(targets: Sequence[Target]) -> float:
        left = (set(map(study.homographs.label, target.peers)) for target in targets)
        return percentage(sum(len(labels) == 1 for labels in left), len(targets))

    note = "Percent of the words with more than one homograph that their gold tag leaves with one."
    if not study.marked:
        note += " A word that the clusters omit counts as resolved, so ours is an upper bound."
    small, large = resolved(study.of_1997.small), resolved(study.of_1997.large)
    claim = "Part of speech resolves about 87% of homographs"
    near = Finding(claim, "87%", f"{large:.1f}%", "within 5 points", abs(large - 87) <= 5)
    return Section(title, note, ("Measure", *COLUMNS), [("Resolved", 87.0, small, large)], [near])


def normalising(study: Study) -> Section:
    """Run the tagger with and without dividing by the length of a definition."""
    sample = study.of_1997
    plain = METHODS[_TAGGER]._replace(sources=("tag-filter", Repeats(domains=False)))
    answers = sample.answers(_TAGGER), sample.answers(plain)
    p_values = [sample.scorer.compare(*answers, some) for some in (sample.small, sample.large)]
    unseen = Finding(
        "Its effect is not significant on ten sentences",
        "not significant",
        f"p = {p_values[0]:.3f}",
        f"p ≥ {SIGNIFICANT} on the small sample",
        p_values[0] >= SIGNIFICANT,
    )
    successes = sample.successes(plain), sample.successes(_TAGGER)
    return Section(
        "1997: normalising by the length of a definition",
        "Percent of senses right. The paper gives no figures: it found a small improvement, "
        "which it did not believe to be significant.",
        ("Sample", "Plain", "Normalised", "p"),
        list(zip(COLUMNS[1:], *successes, p_values, strict=True)),
        [sample.beats("Normalising improves the tagger", *answers, "a small gain"), unseen],
    )
