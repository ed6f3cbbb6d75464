"""The one path from prepared sentences to solved problems.

    spans ─► options ─► constraints ─► evidence ─► problems ─► labeling

A text, a batch of texts, constraints and a recogniser's words differ only in their data.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from numbers import Integral
from typing import NamedTuple

import numpy as np

from pylex._support.model import POINTS, Model, Weights
from pylex._support.parallel import batched
from pylex.errors import PylexError
from pylex.features.arrays import Bools, Ints
from pylex.features.findings import NAME, TOGETHER
from pylex.features.passage import GLOSSARY, Passage, Readings
from pylex.lexicons import Lexicon
from pylex.solving import bridge
from pylex.solving.competition import compete
from pylex.solving.constraints import Constraint, Forbid, Same, checked
from pylex.solving.constraints.allowed import UnsatisfiableError
from pylex.solving.constraints.conflicts import conflict
from pylex.solving.constraints.enforcing import Enforcer, wanted_tokens
from pylex.solving.constraints.occurrences import Occurrences, Place
from pylex.solving.evidence import Evidence, weigh
from pylex.solving.options import Options
from pylex.solving.problems import Problems
from pylex.sources import Source
from pylex.text.abbreviations import states
from pylex.text.covering import is_name, settle
from pylex.text.sentences import PASSAGE_TOKENS
from pylex.text.tokens import Reading, Segment, Token

MOST_CHAINS = 1000
DOUBT = 4.0
"""A multiword whose log odds are further than this from zero is settled without the solver."""

# A reading whose log probability is this far behind the best one's is not weighed.
_HOPELESS = 4.0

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
    doubts: frozenset[str] = frozenset()
    """What the solver decides besides senses. The rest is settled by the text stage's odds."""
    listed: Lexicon | None = None
    """The lower layers of the lexicon, if only their senses may be answers."""
    rivals_given: bool = False
    """Whether the sentences' rivals are a recogniser's words, which all stay open."""

    @cached_property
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

    def passage(
        self, batch: Batch, wanted: Collection[Token] | None = None, open_: Collection[Token] = ()
    ) -> Passage:
        """Return the spans to tag, the `wanted` tokens among them. Each part stands alone.

        Multiwords stay in doubt around both those and the `open_` tokens.
        If no constraint could want them, a trained method leaves out the hopeless readings.
        """
        segments = [*chain(*batch)]
        attended = {token for source in self.sources for token in source.attends(segments)}
        segments = self._settled(segments, {*(wanted or ()), *open_, *attended})
        documents = [number for number, part in enumerate(batch) for _ in part]
        readings = self._readings(wanted)
        if attended:
            readings = partial(_whole_if_among, attended, readings)
        return Passage(segments, self.lexicon, self.model, readings, documents)

    def options(self, passage: Passage) -> tuple[Options, Bools]:
        """Return a passage's options, and which of them are open before any constraint."""
        options, allowed = Options(passage, self.doubts, self.listed), _as_defined(passage)
        if self.listed is not None and len(passage):
            # A sense that cannot be an answer gives way to a target's, and to the user's own.
            unlisted, best = options.unlisted, passage.by_span.best
            target = passage.span_columns.target[passage.span]
            outranked = best(allowed & (passage.standing == GLOSSARY)) | (target & best(~unlisted))
            allowed &= ~(unlisted & outranked)
        return options, options.spread(allowed, True)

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
        if rules and TOGETHER not in self.doubts:  # Constraints then name the settled words.
            batches = [[self._settled(part, ()) for part in batch] for batch in batches]
        text = Occurrences([[*chain(*batch)] for batch in batches], self.listed or self.lexicon)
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
        wanted = wanted_tokens(places) if places else None
        # A multiword whose sense is forbidden can still be read word by word.
        forbidden = {p.token for rule in places if isinstance(rule, Forbid) for p in places[rule]}
        laid_out = [self.options(self.passage(batch, wanted, forbidden)) for batch in batches]
        options = [each for each, _ in laid_out]
        enforcer = Enforcer(options, [allowed for _, allowed in laid_out], places)
        weighed = list(map(self.evidence, options, enforcer.allowed))
        weighed, unproved = enforcer.narrowed(weighed, self.search)
        solved = []
        for part, evidence in enumerate(weighed):
            *_, solutions = found = self._best(evidence, chains)
            for sentence in (sentence for owner, sentence in unproved if owner == part):
                solutions[sentence] = [s._replace(optimal=False) for s in solutions[sentence]]
            solved.append(found)
        return solved

    def _best(self, evidence: Evidence, chains: int) -> Solved:
        asked = evidence
        if chains > 1 and self.doubts:
            # Further chains give the same words other senses, so the doubts are decided first.
            _, problems, solutions = self._best(evidence, 1)
            chosen = problems.chosen([found[0] for found in solutions])
            asked = evidence._replace(
                allowed=evidence.allowed & self._like(evidence.options, chosen)
            )
        problems = Problems(asked, chains=chains)
        if not all(solutions := self.search(problems.problems, chains)):
            raise UnsatisfiableError
        return Solved(evidence, problems, solutions)

    def _like(self, options: Options, chosen: Ints) -> Bools:
        """Return the chosen options, and the senses that could be answers in their place."""
        answers = options.spread(~options.unlisted, False)
        theirs = chosen[options.variable]
        same_word = answers & answers[theirs] & (options.span == options.span[theirs])
        return np.asarray(same_word | (np.arange(len(options)) == theirs))

    def _settled(self, segments: Iterable[Segment], keep: Collection[Token]) -> list[Segment]:
        if self.rivals_given:
            return list(segments)
        if TOGETHER not in self.doubts:
            return list(map(settle, segments))
        return [settle(segment, doubt=DOUBT, keep=keep) for segment in segments]

    def _readings(self, wanted: Collection[Token] | None) -> Readings:
        stop_words = self.lexicon.stop_words

        def off_the_list(token: Token) -> Sequence[Reading]:
            word = token.text.lower()
            listed = word in stop_words or _CLITIC.fullmatch(word)
            return () if listed and token.id is None else token.readings

        def content(token: Token) -> Sequence[Reading]:
            return token.readings if token.content or token.id else ()

        def common(token: Token) -> Sequence[Reading]:
            return () if token.name and is_name(token) else content(token)

        usual = off_the_list if self.every_word else content if NAME in self.doubts else common
        if wanted is None and NAME in self.doubts:
            return _likely_readings
        if not wanted:
            return usual
        return lambda token: token.readings if token in wanted else usual(token)


def _as_defined(passage: Passage) -> Bools:
    """Keep each abbreviation that the text defines to the senses that state its long form."""
    allowed, lexicon = np.ones(len(passage), bool), passage.lexicon
    for span in passage.span_columns.expanded.nonzero()[0].tolist():
        if (token := passage.spans[span]).expansion and token.id is None:
            own = passage.candidates(span)
            senses = map(lexicon.sense, passage.rows[own].tolist())
            if any(stated := [states(s.definition, token.expansion, lexicon) for s in senses]):
                allowed[own] = stated
    return allowed


def _whole_if_among(tokens: Collection[Token], usual: Readings, token: Token) -> Sequence[Reading]:
    return token.readings if token in tokens else usual(token)


def _likely_readings(token: Token) -> Sequence[Reading]:
    if not (token.content or token.id):
        return ()
    if len(readings := token.readings) < 2:
        return readings
    best = worst = readings[0].fit
    for reading in readings:
        if (fit := reading.fit) > best:
            best = fit
        elif fit < worst:
            worst = fit
    least = best - _HOPELESS
    return readings if worst >= least else [r for r in readings if r.fit >= least]


def _size(part: Part) -> int:
    return sum(len(segment.tokens) for segment in part)
