"""The 1997 paper's example and experiments."""

from __future__ import annotations

from pylex.evaluation.scorer import Target
from pylex.evaluation.statistics import percentage
from pylex.methods import METHODS
from pylex.replication.study import SIGNIFICANT, Finding, Plot, Section, Study
from pylex.sources.papers import Repeats
from pylex.tagger import Tagger

_SAMPLES = ("Paper", "Small sample", "Large sample")
_TAGGER, _FULL = "wilks-stevenson", "wilks-stevenson-full"


def example(study: Study) -> Section:
    """Tag section 7's sentence."""
    text = "A rapid rise in prices soon eventuated unemployment."
    paper = {
        "rapid": "done short time",
        "rise": "act grow greater powerful",
        "prices": "amount money which thing be offer sell buy",
        "soon": "long short time",
        "unemployment": "condition lack job",
    }
    words = Tagger(_TAGGER, lexicon=study.lexicon).tag(text).words
    return Section(
        "1997: the example sentence",
        f'"{text}"',
        ("Word", "Stems of the paper's sense", "Our sense", "Definition"),
        [(word.text, paper.get(word.text), word.sense.id, word.definition) for word in words],
    )


def senses(study: Study) -> Section:
    """Compare annealing alone with the tagger, sense by sense."""
    return _at_grain(study, "sense", 47.0, 57.0)


def homographs(study: Study) -> Section:
    """Compare annealing alone with the tagger, homograph by homograph."""
    return _at_grain(study, "homograph", 72.0, 86.0)


def _at_grain(study: Study, grain: str, alone: float, tagger: float) -> Section:
    sample = study.large_1997
    scorer = sample.scorer if grain == "sense" else study.homographs
    paper = {"cowie": alone, _TAGGER: tagger}
    rows = [("random", None, *map(scorer.chance, _targets(study)))] + [
        (m, paper.get(m), *(scorer.recall(sample.answers(m), some) for some in _targets(study)))
        for m in ("cowie", _TAGGER, _FULL, "first-sense", "combined")
    ]

    def gain(claim: str, said: str, better: str, worse: str) -> Finding:
        answers = sample.answers(better), sample.answers(worse)
        high, low = (scorer.recall(given, sample.targets) for given in answers)
        p = scorer.compare(*answers, sample.targets)
        ours = f"{high:.1f}% against {low:.1f}%, p = {p:.4f}"
        test = f"a gain with p < {SIGNIFICANT}"
        return Finding(f"{claim} ({grain}s)", test, said, ours, high > low and p < SIGNIFICANT)

    score = scorer.score(sample.answers(_TAGGER), sample.targets)
    return Section(
        f"1997: annealing alone against the tagger, by {grain}",
        "Percent right, of the words with more than one homograph. `cowie` is annealing alone. "
        f"The 1997 paper says that its {alone:.0f}% is from the same test set as the tagger's "
        "figure, ten newspaper sentences; the 1993 paper says that it is from 50 of LDOCE's "
        "example sentences. Here every method has the same words.",
        ("Method", *_SAMPLES),
        rows,
        [
            Finding(
                f"The tagger gets {tagger:.0f}% of {grain}s right",
                "interval reaches it",
                f"{tagger:.0f}%",
                f"{score.f1:.1f}% ({score.low:.1f} to {score.high:.1f})",
                score.high >= tagger,
            ),
            gain(
                "The tagger beats annealing alone",
                f"{tagger:.0f}% against {alone:.0f}%",
                _TAGGER,
                "cowie",
            ),
            gain("The tagger beats the first sense", "not tested", _TAGGER, "first-sense"),
            gain("The further sources improve the tagger", "expected", _FULL, _TAGGER),
            gain("`combined` beats the first sense", "not tested", "combined", "first-sense"),
        ],
        Plot(f"{grain}s-1997", f"Right {grain} (%)", _SAMPLES),
    )


def part_of_speech(study: Study) -> Section:
    """Count the words that the right part of speech leaves with one homograph."""
    title = "1997: what part of speech alone resolves"
    if not study.true_homographs:
        note = "Left out: the homographs here are only parts of speech. Give `--clusters`."
        return Section(title, note, (), [])
    small, large = (
        percentage(
            sum(len(set(map(study.homographs.label, t.peers))) == 1 for t in some), len(some)
        )
        for some in _targets(study)
    )
    return Section(
        title,
        "Percent of the words with more than one homograph that their gold tag leaves with one."
        + ("" if study.marked else " A word that the clusters omit counts as resolved."),
        ("Measure", *_SAMPLES),
        [("Resolved", 87.0, small, large)],
        [
            Finding(
                "Part of speech resolves about 87% of homographs",
                "within 5 points",
                "87%",
                f"{large:.1f}%",
                abs(large - 87) <= 5,
            )
        ],
    )


def normalising(study: Study) -> Section:
    """Run the tagger with and without dividing by the length of a definition."""
    sample = study.large_1997
    plain = METHODS[_TAGGER]._replace(sources=("tag-filter", Repeats(domains=False)))
    answers = sample.answers(plain), sample.answers(_TAGGER)
    small, large = (
        (
            *(sample.scorer.recall(given, some) for given in answers),
            sample.scorer.compare(*answers, some),
        )
        for some in _targets(study)
    )
    report = "{:.1f}% to {:.1f}%, p = {:.4f}".format
    return Section(
        "1997: normalising by the length of a definition",
        "Percent of senses right. The paper gives no figures: it found a small improvement, "
        "which it did not believe to be significant.",
        ("Sample", "Plain", "Normalised", "p"),
        [
            (name, *r[:2], f"{r[2]:.4f}")
            for name, r in zip(_SAMPLES[1:], (small, large), strict=True)
        ],
        [
            Finding(
                "Normalising improves the tagger",
                f"a gain with p < {SIGNIFICANT}",
                "a small gain",
                report(*large),
                large[1] > large[0] and large[2] < SIGNIFICANT,
            ),
            Finding(
                "On ten sentences its effect is not significant",
                f"p ≥ {SIGNIFICANT} on the small sample",
                "not significant",
                report(*small),
                small[2] >= SIGNIFICANT,
            ),
        ],
    )


def _targets(study: Study) -> tuple[list[Target], list[Target]]:
    """Return the targets of the small sample and of the large."""
    ids = {token.id for tokens in study.small_1997 for token in tokens}
    targets = study.large_1997.targets
    return [target for target in targets if target.id in ids], targets
