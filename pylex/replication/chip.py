"""The 1993 paper's examples, and its experiments on accuracy."""

from __future__ import annotations

from itertools import pairwise
from statistics import fmean

from pylex.evaluation.scorer import Target
from pylex.evaluation.statistics import percentage
from pylex.files import LEXICON
from pylex.lexicons.sense import Sense
from pylex.replication.study import SIGNIFICANT, Finding, Plot, Section, Study, targets_of
from pylex.tagger import Tagger

_SAMPLES = ("Paper", "Small sample", "Large sample")
_LENGTHS = {"2": (2,), "3": (3,), "4": (4,), "5–6": (5, 6)}


def worked_example(study: Study) -> Section:
    """Solve section 4's sentence with the entries that the paper prints."""
    text = "The bank arranged for an overdraft on my account."
    tagger = Tagger("chip", lexicon=LEXICON / "demetriou_1993.pl")
    (sentence,) = tagger.tag(text, chains=len(tagger.lexicon.senses("bank"))).sentences
    chains = [([word.sense for word in sentence.words], sentence.score)]
    chains += [(list(chain.senses), chain.score) for chain in sentence.runners_up]
    rows = [
        (senses[0].id, " ".join(senses[0].stems), 8 if senses[0].id == "bank.8" else None, score)
        for senses, score in chains
    ]
    ours = next(score for *_, paper, score in rows if paper)
    return Section(
        "1993: the worked example",
        f'"{text}" The paper prints every sense of *bank* and one of each other word. It scores '
        f"one chain as an illustration; the best chain takes {rows[0][0]}.",
        ("Sense", "Stems", "Paper's score", "Our score"),
        [row for row in rows if row[3] >= ours],
        [Finding("The worked chain scores 8", "same score", "8", str(ours), ours == 8)],
    )


def sentences(study: Study) -> Section:
    """Tag the two other sentences that the paper discusses."""
    chest = study.chip.tag("a tight feeling in the chest")
    music = study.chip.tag("He's showing an interest in music")
    paper = {"showing": "noun 8", "interest": "verb 2"}
    classes = {"showing": "verb", "interest": "noun", "music": "noun"}
    wrong = [w for w in music.words if w.pos and w.pos != classes.get(w.text, w.pos)]
    return Section(
        "1993: the other two sentences",
        f'"a tight feeling in the chest" has {chest.chains:,} chains here and the best scores '
        f'{chest.score}; the paper has 392 and 5. "He\'s showing an interest in music" is the '
        "paper's example of a failure.",
        ("Word", "Paper", "Our sense", "Class", "Definition"),
        [
            (word.text, paper.get(word.text), word.sense.id, word.pos, word.definition)
            for word in (*chest.words, *music.words)
        ],
        [
            Finding(
                'Overlap mistakes word classes in "showing an interest"',
                "any word in a wrong class",
                "showing as noun, interest as verb",
                ", ".join(f"{word.text} as {word.pos}" for word in wrong) or "none",
                bool(wrong) if paper.keys() <= {word.text for word in music.words} else None,
            )
        ],
    )


def success(study: Study) -> Section:
    """Score the paper's method, its rivals and the baselines."""
    sample, small = study.large_1993, targets_of(study.small_1993)
    paper = {"chip": 58.0, "chip-pos": 66.0, "cowie": 47.0, "lesk": 60.0}
    methods = ("random", "lesk", "cowie", "chip", "chip-pos", "first-sense")
    score = sample.scorer.score(sample.answers("chip"), sample.targets)
    chance = sample.scorer.chance(sample.targets)
    first = sample.scorer.recall(sample.answers("first-sense"), sample.targets)
    ours = f"{score.f1:.1f}% ({score.low:.1f} to {score.high:.1f})"
    return Section(
        "1993: overall success",
        "Percent of ambiguous words right. The paper's figure for `chip-pos` is a projection. "
        "It quotes those for `cowie` and `lesk` (50 to 70, shown as 60) from other test sets.",
        ("Method", *_SAMPLES),
        [
            (m, paper.get(m), sample.success(m, small), sample.success(m, sample.targets))
            for m in methods
        ],
        [
            Finding("Overlap gets 58% right", "interval reaches it", "58%", ours, score.high >= 58),
            *(
                Finding(
                    f"Overlap beats {name}",
                    "interval lies above it",
                    "not tested",
                    f"{score.f1:.1f}% against {baseline:.1f}%",
                    score.low > baseline,
                )
                for name, baseline in (("a random choice", chance), ("the first sense", first))
            ),
        ],
        Plot("success", "Right (%)", _SAMPLES),
    )


def by_senses(study: Study) -> Section:
    """Break success down by how many senses a word has."""
    sample, small = study.large_1993, targets_of(study.small_1993)
    rows, margins = [], []
    for low, high, paper in ((2, 5, 70), (6, 10, 58), (11, 15, 45), (16, 20, 67), (21, 0, 33)):
        few, many = (
            [target for target in targets if low <= len(target.senses) <= (high or float("inf"))]
            for targets in (small, sample.targets)
        )
        ours, chance = sample.success("chip", many), sample.success("random", many)
        label = f"{low}–{high}" if high else f"{low}+"
        rows.append((label, float(paper), sample.success("chip", few), ours, chance, len(many)))
        if ours is not None and chance is not None:
            margins.append((ours, chance))
    (most, _), (least, _) = margins[0], margins[-1]
    graceful = all(ours > chance for ours, chance in margins) and least >= most * 33 / 70
    return Section(
        "1993: success by number of senses",
        "Percent that `chip` gets right. The last two columns are for the large sample.",
        ("Senses", *_SAMPLES, "Random", "Words"),
        rows,
        [
            Finding(
                "Success degrades gracefully with ambiguity",
                "above random in every band, and the last keeps 33/70 of the first",
                "70% to 33%",
                f"{most:.1f}% to {least:.1f}%",
                graceful if margins[1:] else None,
            )
        ],
        Plot("senses", "Right (%)", (*_SAMPLES, "Random")),
    )


def by_length(study: Study) -> Section:
    """Break success down by the number of ambiguous words in a sentence."""
    sample, rows = study.large_1993, []
    for (label, lengths), paper in zip(_LENGTHS.items(), (64.0, 58.0, 63.0, 50.0), strict=True):
        few, many = (
            sample.success("chip", targets_of(s for s in pool if len(s.targets) in lengths))
            for pool in (study.small_1993, study.short)
        )
        rows.append((label, paper, few, many))
    rates = [row[3] for row in rows if row[3] is not None]
    return Section(
        "1993: success by words per sentence",
        "Percent that `chip` gets right.",
        ("Ambiguous words", *_SAMPLES),
        rows,
        [
            Finding(
                "Success varies little with length",
                "spread no wider than the paper's",
                "50% to 64%",
                f"{min(rates):.1f}% to {max(rates):.1f}%",
                max(rates) - min(rates) <= 64 - 50 if rates[1:] else None,
            )
        ],
        Plot("length", "Right (%)", _SAMPLES),
    )


def overlap(study: Study) -> Section:
    """Average the best chain's score by the length of its sentence."""
    pools = [
        [(len(s.targets), study.chip.tag_tokens([s.tokens]).score) for s in pool]
        for pool in (study.small_1993, study.short)
    ]
    rows = []
    for (label, lengths), paper in zip(_LENGTHS.items(), (2.2, 3.1, 5.0, 5.7), strict=True):
        few, many = ([score for length, score in pool if length in lengths] for pool in pools)
        rows.append((label, paper, fmean(few) if few else None, fmean(many) if many else None))
    means = [row[3] for row in rows if row[3] is not None]
    return Section(
        "1993: overlap by length",
        "The mean score of the best chain.",
        ("Ambiguous words", *_SAMPLES),
        rows,
        [
            Finding(
                "Overlap rises with length",
                "rises at every step",
                "2.2, 3.1, 5.0, 5.7",
                ", ".join(f"{mean:.1f}" for mean in means),
                all(a < b for a, b in pairwise(means)) if means[1:] else None,
            )
        ],
        Plot("overlap", "Mean overlap", _SAMPLES),
    )


def long_definitions(study: Study) -> Section:
    """Count the choices whose definition has more stems than the mean of the word's."""

    def longer(target: Target, sense: Sense) -> bool:
        return len(sense.stems) > fmean(len(other.stems) for other in target.senses)

    columns = []
    for chosen in _choices(study):
        long = [(target, sense) for target, sense in chosen if longer(target, sense)]
        columns.append(
            (
                percentage(len(long), len(chosen)),
                percentage(sum(longer(t, t.gold[0]) for t, _ in chosen), len(chosen)),
                percentage(sum(sense in t.gold for t, sense in long), len(long)),
                percentage(sum(sense in t.gold for t, sense in chosen), len(chosen)),
            )
        )
    share, due, right, overall = columns[1]
    names = (
        "Choices that are long",
        "Gold senses that are long",
        "Long choices right",
        "All right",
    )
    paper = (percentage(41, 62), None, percentage(27, 41), percentage(36, 62))
    return Section(
        "1993: the bias to long definitions",
        "Percentages. A definition is long if it has more stems than the mean for its word. "
        "In the paper 41 of 62 choices were long, and 27 of those were right.",
        ("Measure", *_SAMPLES),
        list(zip(names, paper, *columns, strict=True)),
        [
            Finding(
                "Long definitions are preferred",
                "chosen over half the time, and more often than they are right",
                "66% of choices",
                f"{share:.1f}% of choices, {due:.1f}% of gold senses",
                share > max(50, due),
            ),
            Finding(
                "The preference does no harm",
                "long choices are right at least as often as all",
                "66% against 58%",
                f"{right:.1f}% against {overall:.1f}%",
                right >= overall,
            ),
        ],
    )


def word_classes(study: Study) -> Section:
    """Count the failures of word class, and compare the gain projected with the gain made."""
    sample, columns = study.large_1993, []
    filtered, perfect = sample.answers("chip-pos"), sample.answers("chip-pos", "gold")
    for chosen in _choices(study):
        targets = [target for target, _ in chosen]
        right = sum(sense in target.gold for target, sense in chosen)
        misplaced = sum(sense.pos != target.pos for target, sense in chosen)
        columns.append(
            (
                percentage(misplaced, len(chosen) - right),
                percentage(right, len(chosen)),
                percentage(right + misplaced, len(chosen)),
                sample.scorer.recall(filtered, targets),
                sample.scorer.recall(perfect, targets),
            )
        )
    _, alone, projected, tagged, gold = columns[1]
    p = sample.scorer.compare(sample.answers("chip"), filtered, sample.targets)
    names = ["Failures in a wrong class", "Right with no filter", "Projected with a filter"]
    names += ["Right with a tagger's tags", "Right with gold tags"]
    paper = (percentage(5, 26), percentage(36, 62), percentage(41, 62), None, None)
    return Section(
        "1993: failures of word class",
        "Percentages. The projection is the paper's: every failure of class becomes a success.",
        ("Measure", *_SAMPLES),
        list(zip(names, paper, *columns, strict=True)),
        [
            Finding(
                "A part-of-speech filter helps",
                f"a gain with p < {SIGNIFICANT}",
                "58% to 66%",
                f"{alone:.1f}% to {tagged:.1f}%, p = {p:.4f}",
                tagged > alone and p < SIGNIFICANT,
            ),
            Finding(
                "The filter repairs every failure of class",
                "gold tags reach the projection",
                "66% projected",
                f"{projected:.1f}% projected, {gold:.1f}% reached",
                gold >= projected,
            ),
        ],
    )


def dictionary_examples(study: Study) -> Section:
    """Tag the word that each of the dictionary's own examples illustrates."""
    title, header = "1993: the dictionary's own examples", ("Method", "Paper", "Ours")
    if (sample := study.examples()) is None:
        return Section(title, "The dictionary has no short examples of ambiguous words.", (), [])
    score, chance = (
        sample.scorer.score(sample.answers("chip")),
        sample.scorer.chance(sample.targets),
    )
    return Section(
        title,
        f"Percent right on {len(sample.targets):,} examples of two to six words, one for each of "
        "a random draw of ambiguous lemmas. The paper's 20 sentences include some, with no "
        "separate figure; it quotes 47% for `cowie` on 50 of LDOCE's.",
        header,
        [
            (method, 47.0 if method == "cowie" else None, sample.success(method, sample.targets))
            for method in ("random", "lesk", "cowie", "chip", "chip-pos", "first-sense")
        ],
        [
            Finding(
                "Overlap finds the sense that an example illustrates",
                "interval lies above random",
                "no figure",
                f"{score.f1:.1f}% against {chance:.1f}%",
                score.low > chance,
            )
        ],
    )


def _choices(study: Study) -> list[list[tuple[Target, Sense]]]:
    """Return each target with the sense that `chip` chose, for the small sample and the large."""
    answers = study.large_1993.answers("chip")
    return [
        [(t, s) for t in targets_of(pool) for s in t.senses if s.id == answers.get(t.id)]
        for pool in (study.small_1993, study.short)
    ]
