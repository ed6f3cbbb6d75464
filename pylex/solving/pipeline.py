"""The one path from prepared sentences to solved problems.

    spans ─► options ─► constraints ─► evidence ─► problems ─► labeling

A text, a batch of texts, constraints and a recogniser's words differ only in their data.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from numbers import Integral
from typing import NamedTuple

from pylex._support.model import POINTS, Model, Weights
from pylex._support.parallel import batched
from pylex.errors import PylexError
from pylex.features.arrays import Bools
from pylex.features.passage import Passage, Readings
from pylex.lexicons import Lexicon
from pylex.solving import bridge
from pylex.solving.competition import compete
from pylex.solving.constraints import Constraint, Same, checked
from pylex.solving.constraints.allowed import UnsatisfiableError
from pylex.solving.constraints.conflicts import conflict
from pylex.solving.constraints.enforcing import Enforcer, wanted_tokens
from pylex.solving.constraints.occurrences import Occurrences, Place
from pylex.solving.evidence import Evidence, weigh
from pylex.solving.options import Options
from pylex.solving.problems import Problems
from pylex.sources import Source
from pylex.text.covering import is_name, settle
from pylex.text.sentences import PASSAGE_TOKENS
from pylex.text.tokens import Reading, Segment, Token

MOST_CHAINS = 1000

# The remains of a contraction or possessive go with the stop words.
_CLITIC = re.compile(r"n?['’][a-z]{1,2}")

Part = Sequence[Segment]
"""Sentences of one document that are each other's context."""
Batch = Sequence[Part]
"""The parts that make one Passage."""


class Solved(NamedTuple):
    """A passage's evidence, its problems and the best chains of each."""

    evidence: Evidence
    problems: Problems
    solutions: list[list[bridge.Solution]]


@dataclass(frozen=True)
class Pipeline:
    """A method made ready to run on a lexicon."""

    lexicon: Lexicon
    model: Model
    sources: Sequence[Source]
    weights: Weights
    solver: str = "clpfd"
    seed: int = 0
    every_word: bool = False
    """Whether all words off the stop list take a sense, or only content words."""
    joins: bool = True

    @property
    def unit(self) -> int:
        """The points that stand for one unit of log odds."""
        return max((source.unit for source in self.sources), default=POINTS)

    def exact(self) -> Pipeline:
        """Return the same, but with an exact solver if this one anneals."""
        return replace(self, solver="clpfd") if self.solver == "annealing" else self

    def run(
        self,
        documents: Iterable[Iterable[Part]],
        constraints: Iterable[Constraint] = (),
        chains: int = 1,
    ) -> Iterator[Solved]:
        """Solve documents' sentences, lazily and in order.

        Raises ConstraintError, naming any conflict, and PylexError for a bad number of chains.
        """
        rules = checked(constraints)
        if not (isinstance(chains, Integral) and 1 <= chains <= MOST_CHAINS):
            raise PylexError(f"Ask for 1 to {MOST_CHAINS:,} chains, not {chains!r}.")
        # Annealing changes one word at a time, so words that share a sense could never move.
        pipeline = self.exact() if any(isinstance(rule, Same) for rule in rules) else self
        for batches in self._together(documents, rules):
            yield from pipeline._solve(batches, rules, int(chains))

    def passage(self, batch: Batch, wanted: Collection[Token] = ()) -> Passage:
        """Return the spans to tag, the `wanted` tokens among them. Each part stands alone."""
        segments = [*chain(*batch)]
        documents = [number for number, part in enumerate(batch) for _ in part]
        return Passage(segments, self.lexicon, self.model, self._readings(wanted), documents)

    def evidence(self, options: Options, allowed: Bools) -> Evidence:
        """Return what the sources make of a passage's options."""
        evidence, on_spans = weigh(options, self.sources, self.weights, allowed)
        return compete(evidence, on_spans, self.weights, self.unit)

    def search(
        self, problems: Sequence[bridge.Problem], chains: int = 1
    ) -> list[list[bridge.Solution]]:
        """Return each problem's best chains, or none if it has no chain."""
        return bridge.solve(problems, solver=self.solver, chains=chains, seed=self.seed)

    def _together(
        self, documents: Iterable[Iterable[Part]], rules: Sequence[Constraint]
    ) -> Iterator[list[Batch]]:
        """Yield the passages that must be solved at once: a whole document's, or just one."""
        if any(rule.spans_document for rule in rules):
            return ([[part] for part in document] for document in documents)
        # Short documents share a passage, which is several times faster.
        shares = not rules and all(source.batches for source in self.sources)
        parts = chain.from_iterable(documents)
        return ([batch] for batch in batched(parts, _size, PASSAGE_TOKENS // 2 * shares))

    def _solve(
        self, batches: Sequence[Batch], rules: Sequence[Constraint], chains: int
    ) -> list[Solved]:
        if self.joins:
            batches = [[list(map(settle, part)) for part in batch] for batch in batches]
        text = Occurrences([[*chain(*batch)] for batch in batches], self.lexicon)
        places = {rule: rule.places(text) for rule in rules}

        def attempt(some: Sequence[Constraint], chains: int = 1) -> list[Solved] | None:
            try:
                return self._attempt(batches, {rule: places[rule] for rule in some}, chains)
            except UnsatisfiableError:
                return None

        if (solved := attempt(list(places), chains)) is None:
            raise conflict(list(places), lambda some: attempt(some) is None)
        return solved

    def _attempt(
        self, batches: Sequence[Batch], places: Mapping[Constraint, list[Place]], chains: int
    ) -> list[Solved]:
        wanted = wanted_tokens(places)
        options = [Options(self.passage(batch, wanted)) for batch in batches]
        enforcer = Enforcer(options, places)
        weighed = list(map(self.evidence, options, enforcer.allowed))
        weighed, unproved = enforcer.narrowed(weighed, self.search)
        solved = []
        for part, evidence in enumerate(weighed):
            problems = Problems(evidence, whole=chains > 1)
            solutions = self.search(problems.problems, chains)
            if not all(solutions):
                raise UnsatisfiableError
            for sentence in (sentence for owner, sentence in unproved if owner == part):
                solutions[sentence] = [s._replace(optimal=False) for s in solutions[sentence]]
            solved.append(Solved(evidence, problems, solutions))
        return solved

    def _readings(self, wanted: Collection[Token]) -> Readings:
        stop_words = self.lexicon.stop_words

        def off_the_list(token: Token) -> Sequence[Reading]:
            word = token.text.lower()
            listed = word in stop_words or _CLITIC.fullmatch(word)
            return () if listed and token.id is None else token.readings

        def content(token: Token) -> Sequence[Reading]:
            return token.readings if (token.content and not is_name(token)) or token.id else ()

        usual = off_the_list if self.every_word else content
        return (
            (lambda token: token.readings if token in wanted else usual(token)) if wanted else usual
        )


def _size(part: Part) -> int:
    return sum(len(segment.tokens) for segment in part)
