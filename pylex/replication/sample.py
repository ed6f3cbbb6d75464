"""Labelled words with each method's answers, and the tests that claims about them must pass."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from pylex.corpora import Document
from pylex.evaluation import Scorer, Shown, answer
from pylex.evaluation.scorer import Answers, Target
from pylex.lexicons import Lexicon
from pylex.methods import Method
from pylex.replication.findings import NO_CLAIM, Finding
from pylex.tagger import Tagger

SIGNIFICANT = 0.05


class Sample(NamedTuple):
    """The targets that an experiment counts, and those of them that are shaped like a paper's."""

    scorer: Scorer
    answers: Callable[..., Answers]
    large: list[Target]
    small: Sequence[Target] = ()

    def success(self, method: str | Method, targets: Sequence[Target]) -> float | None:
        """Return the percentage of these targets that a method gets right, or `random` would."""
        if not targets:
            return None
        if method == "random":
            return self.scorer.chance(targets)
        return self.scorer.recall(self.answers(method), targets)

    def successes(self, method: str | Method) -> tuple[float | None, float | None]:
        """Return a method's success on the small sample and on the large."""
        return self.success(method, self.small), self.success(method, self.large)

    def reaches(self, claim: str, method: str, paper: int) -> Finding:
        """Judge the claim that a method does as well as a paper's figure."""
        score = self.scorer.score(self.answers(method), self.large)
        ours = f"{score.f1:.1f}% ({score.low:.1f} to {score.high:.1f})"
        test = "the top of our interval is at least the paper's figure"
        return Finding(claim, f"{paper}%", ours, test, score.high >= paper)

    def beats_chance(self, claim: str, method: str) -> Finding:
        """Judge the claim that a method does better than a random choice."""
        score = self.scorer.score(self.answers(method), self.large)
        chance = self.scorer.chance(self.large)
        ours = f"{score.f1:.1f}% ({score.low:.1f} to {score.high:.1f}) against {chance:.1f}%"
        return Finding(claim, NO_CLAIM, ours, "our interval lies above chance", score.low > chance)

    def beats(self, claim: str, better: Answers, worse: Answers, paper: str = NO_CLAIM) -> Finding:
        """Judge the claim that one set of answers is better. A gain may be too small to tell."""
        high, low = (self.scorer.recall(answers, self.large) for answers in (better, worse))
        p = self.scorer.compare(better, worse, self.large)
        ours = f"{high:.1f}% against {low:.1f}%, " + ("p < 0.001" if p < 0.001 else f"p = {p:.3f}")
        holds = None if high > low and p >= SIGNIFICANT else high > low
        return Finding(claim, paper, ours, f"a gain with p < {SIGNIFICANT}", holds)


def answering(documents: Sequence[Document], lexicon: Lexicon) -> Callable[..., Answers]:
    """Return a function from a method to its answers, which runs each method once."""

    @cache
    def answers(method: str | Method, shown: Shown = "lemmas") -> Answers:
        return answer(Tagger(method, lexicon=lexicon), documents, shown=shown)[0]

    return answers
