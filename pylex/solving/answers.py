"""Reads the solver's chains back as sentences of words."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

from pylex.features.arrays import Ints, Runs
from pylex.results import Chain, Link, Sentence, Word
from pylex.solving.counting import count_chains
from pylex.solving.explanation import Explanation, Share
from pylex.solving.grains import Grain
from pylex.solving.outcome import Outcome
from pylex.solving.pipeline import Solved
from pylex.solving.unmatched import unmatched
from pylex.text.tokens import make

_POINTS = itemgetter(3)


class Display(NamedTuple):
    """How answers are given."""

    unit: int
    """The points that stand for one unit of log odds."""
    calibrated: bool
    threshold: float = 0.0
    grain: Grain | None = None


class Answers:
    """The words of a solved passage."""

    def __init__(self, solved: Solved, display: Display) -> None:
        self._solved, self._threshold = solved, display.threshold
        self.outcome = outcome = Outcome(solved, display.unit)
        options, chosen = outcome.options, outcome.chosen
        self._listed = options.spread(~options.unlisted, False)
        confidences = outcome.confidences() if display.calibrated and len(options) else None
        self._confidences = confidences
        shown = self._listed[chosen]
        if display.grain and len(options):
            chances = outcome.confidences() * self._listed
            chosen, summed = display.grain.coarsen(options, chosen, chances)
            confidences = summed if display.calibrated else None
        if confidences is not None:
            confidences = confidences.round(4)
            shown &= confidences[chosen] >= display.threshold
        self.explanation = Explanation.of(outcome, confidences, self._listed)
        self.variables: Ints = shown.nonzero()[0]
        """The variables that have a word."""
        self.words = self._words(chosen[shown])

    def _words(self, chosen: Ints) -> list[Word]:
        options, explanation = self.outcome.options, self.explanation
        passage = options.passage
        edges = Runs(passage.document).first
        firsts = options.token.searchsorted(edges)
        shares = [
            Share(explanation, range(*own), range(*tokens), chosen)
            for own, tokens in zip(pairwise(firsts.tolist()), pairwise(edges.tolist()), strict=True)
        ]
        owners = firsts.searchsorted(chosen, "right") - 1
        sure = explanation.confidences
        tokens = [*map(passage.spans.__getitem__, options.span[chosen].tolist())]
        columns = {
            **{name: map(attrgetter(name), tokens) for name in ("text", "start", "end", "id")},
            "sense": map(passage.lexicon.sense, explanation.rows[chosen].tolist()),
            "score": explanation.scores[chosen].tolist(),
            "confidence": [None] * len(chosen) if sure is None else sure[chosen].tolist(),
            "_explainer": map(shares.__getitem__, owners.tolist()),
            "_index": (chosen - firsts[owners]).tolist(),
            "_parts": map(attrgetter("parts"), tokens),
        }
        # A frozen class's constructor takes three times as long as filling its slots by column.
        words = [*map(object.__new__, [Word] * len(tokens))]
        for name, column in columns.items():
            deque(map(getattr(Word, name).__set__, words, column), maxlen=0)
        return words

    def runners_up(self) -> list[Ints]:
        """Return each further chain's options. A sentence that has no more repeats its last."""
        _, problems, solutions = self._solved
        return [
            problems.chosen([found[min(nth, len(found) - 1)] for found in solutions])
            for nth in range(1, max(map(len, solutions), default=0))
        ]

    def scores(self) -> list[int]:
        """Return the points of each sentence's best chain."""
        own = self._solved.evidence.total[self.outcome.chosen].tolist()
        rows = zip(pairwise(self.outcome.options.bounds.tolist()), self.outcome.links, strict=True)
        return [sum(own[low:high]) + sum(map(_POINTS, links)) for (low, high), links in rows]

    def sentences(self) -> Iterator[Sentence]:
        """Yield the passage's sentences."""
        evidence, _, solutions = self._solved
        outcome, options = self.outcome, self.outcome.options
        own, sense = evidence.total[outcome.chosen].tolist(), options.passage.lexicon.sense
        variables = self.variables.tolist()
        others = [
            self.explanation.rows[chain[self.variables]].tolist() for chain in self.runners_up()
        ]
        rows = (
            options.passage.segments,
            pairwise(options.bounds.tolist()),
            pairwise(self.variables.searchsorted(options.bounds).tolist()),
            outcome.links,
            count_chains(evidence),
            solutions,
            self.scores(),
            unmatched(outcome, self._listed, self._confidences, self._threshold),
        )
        for segment, (low, high), (start, stop), links, count, found, score, left in zip(
            *rows, strict=True
        ):
            best, points = found[0], own[low:high]
            at = dict(zip(variables[start:stop], range(stop - start), strict=True))
            shown = [
                make(Link, (at[i], at[j], source, earned, stems))
                for i, j, source, earned, stems in links
                if i in at and j in at
            ]
            chains = [
                Chain(tuple(map(sense, chain[start:stop])), score + s.score - best.score, s.optimal)
                for s, chain in zip(found[1:], others, strict=False)
            ]
            yield Sentence(
                segment.text,
                segment.start,
                tuple(self.words[start:stop]),
                score,
                best.optimal,
                count,
                bool(links) or any(points),
                tuple(shown),
                tuple(chains),
                tuple(left),
            )
