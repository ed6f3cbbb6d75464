"""Score taggers on a labelled corpus."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from pylex import corpora
from pylex._support.parallel import spread
from pylex._support.progress import progress
from pylex.corpora import Document
from pylex.evaluation import statistics
from pylex.evaluation.scorer import Answers, Clusters, Scorer, Target, read_clusters
from pylex.evaluation.statistics import Score
from pylex.lexicons.sense import PARTS_OF_SPEECH
from pylex.tagger import Tagger

__all__ = ["Evaluation", "Score", "Scorer", "answer", "evaluate", "read_clusters"]

Shown = Literal["gold", "lemmas", "raw"]
"""What a tagger sees: the corpus's lemmas and tags, its lemmas alone, or only its text."""

BASELINE = "first-sense"
DEVELOPMENT = "semeval2007"


class Mistake(NamedTuple):
    """A target that was answered wrongly, or not at all."""

    id: str
    word: str
    answer: str | None
    gold: list[str]
    sentence: str


class Evaluation(NamedTuple):
    """How one method did."""

    method: str
    signature: str
    scores: dict[str, Score]
    """By subset: `all`, each test set, each part of speech, and `not first sense`."""
    p_values: dict[str, float]
    """The paired test against each other method."""
    calibration_error: float | None
    unknown_gold: int
    """For how many targets the lexicon lists no gold sense under the word."""
    errors: list[Mistake]

    def to_dict(self, *, errors: bool = False) -> dict[str, object]:
        """Return plain data for JSON, with the errors only if they are asked for."""
        record = self._asdict()
        record["scores"] = {name: score._asdict() for name, score in self.scores.items()}
        del record["errors"]
        return record | ({"errors": [error._asdict() for error in self.errors]} if errors else {})


def evaluate(
    taggers: Sequence[Tagger],
    documents: Sequence[Document],
    *,
    shown: Shown = "gold",
    grain: str = "sense",
    clusters: Clusters | None = None,
    jobs: int = 1,
) -> list[Evaluation]:
    """Score taggers that share a lexicon, and after them the first-sense baseline.

    Raises PylexError if the corpus has no target that counts at this grain.
    """
    lexicon = taggers[0].lexicon
    scorer = Scorer(documents, lexicon, grain=grain, clusters=clusters)
    if all(tagger.method.name != BASELINE for tagger in taggers):
        taggers = [*taggers, Tagger(BASELINE, lexicon=lexicon)]
    names = [tagger.method.name for tagger in taggers]
    names = [f"{name} #{n}" if names.count(name) > 1 else name for n, name in enumerate(names, 1)]
    runs = {
        name: answer(tagger, documents, shown=shown, jobs=jobs)
        for name, tagger in zip(names, taggers, strict=True)
    }
    settings = f"data:{digest(documents)}|input:{shown}|grain:{grain}"
    if clusters and grain == "homograph":
        settings += f"|clusters:{digest(clusters)}"
    subsets = _subsets(scorer)

    def judge(name: str, tagger: Tagger) -> Evaluation:
        answers, confidences = runs[name]
        return Evaluation(
            name,
            f"{tagger.signature}|{settings}|resamples:{statistics.RESAMPLES}",
            {subset: scorer.score(answers, targets) for subset, targets in subsets.items()},
            {other: scorer.compare(answers, runs[other][0]) for other in names if other != name},
            _calibration_error(scorer, answers, confidences),
            len(scorer.unknown),
            list(_mistakes(scorer, answers)),
        )

    return list(map(judge, names, taggers))


def answer(
    tagger: Tagger, documents: Sequence[Document], *, shown: Shown = "gold", jobs: int = 1
) -> tuple[dict[str, str], dict[str, float]]:
    """Return the sense that a tagger gives each target, and its confidence where it has one."""
    answers, confidences = {}, {}
    results = spread(partial(_answer_document, tagger, shown), documents, jobs)
    for words in progress(results, tagger.method.name, total=len(documents)):
        for target, key, confidence in words:
            answers[target] = key
            if confidence is not None:
                confidences[target] = confidence
    return answers, confidences


def digest(data: object) -> str:
    """Return a short fingerprint of documents or clusters, for a signature."""
    return hashlib.sha256(json.dumps(data, default=sorted).encode()).hexdigest()[:8]


def _answer_document(
    tagger: Tagger, shown: Shown, document: Document
) -> list[tuple[str, str, float | None]]:
    if shown == "raw":
        text, spans = corpora.raw(document)
        targets = {span: target for target, span in spans.items()}
        words = [(targets.get((word.start, word.end)), word) for word in tagger.tag(text).words]
    else:
        given = corpora.untagged(document.sentences) if shown == "lemmas" else document.sentences
        words = [(word.id, word) for word in tagger.tag_tokens(given).words]
    return [(target, word.sense.id, word.confidence) for target, word in words if target]


def _subsets(scorer: Scorer) -> dict[str, list[Target]]:
    targets = scorer.targets
    subsets = {"all": targets}
    test_sets = dict.fromkeys(target.test_set for target in targets)
    if len(test_sets) > 1:
        if DEVELOPMENT in test_sets:
            subsets[f"all but {DEVELOPMENT}"] = [t for t in targets if t.test_set != DEVELOPMENT]
        for name in test_sets:
            subsets[name or "unnamed"] = [target for target in targets if target.test_set == name]
    for pos in PARTS_OF_SPEECH:
        subsets[f"{pos}s"] = [target for target in targets if target.pos == pos]
    subsets["not first sense"] = [
        t for t in targets if t.peers and not scorer.right(t, t.peers[0].id)
    ]
    return {name: chosen for name, chosen in subsets.items() if chosen}


def _calibration_error(
    scorer: Scorer, answers: Answers, confidences: dict[str, float]
) -> float | None:
    targets = [target for target in scorer.targets if target.id in confidences]
    # A confidence is the chance of the exact sense, so it claims nothing at a coarser grain.
    if not targets or scorer.grain != "sense":
        return None
    return statistics.calibration_error(
        [confidences[target.id] for target in targets],
        [scorer.right(target, answers[target.id]) for target in targets],
    )


def _mistakes(scorer: Scorer, answers: Answers) -> Iterator[Mistake]:
    for target in scorer.targets:
        if not scorer.right(target, key := answers.get(target.id)):
            words = (f"[{t.text}]" if t is target.token else t.text for t in target.sentence)
            yield Mistake(target.id, target.token.text, key, sorted(target.keys), " ".join(words))
