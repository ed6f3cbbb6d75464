"""What each option is worth beside the best chain, and how likely it is."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pylex.features.arrays import Floats, Ints, Runs
from pylex.features.findings import Cues
from pylex.solving.bridge import Solution
from pylex.solving.options import Kind
from pylex.solving.pipeline import Solved

Link = tuple[int, int, str, int, tuple[str, ...]]
"""Two variables, a source, the points that they earn together, and the stems that they share."""


class Outcome:
    """Every option's points by source, with the other variables held at the best chain."""

    def __init__(self, solved: Solved, unit: int) -> None:
        evidence, best = solved.evidence, [found[0] for found in solved.solutions]
        self.options, self._unit = evidence.options, unit
        self.chosen = solved.problems.chosen(best)
        """(variables,) The best chain's options."""
        self.points = dict(evidence.points)
        self.cues = {source: list(cues) for source, cues in evidence.cues.items()}
        self.notes = evidence.notes
        self.allowed = evidence.allowed.copy()
        """The options that no constraint forbids beside the chosen ones."""
        self.links: list[list[Link]] = [[] for _ in best]
        self.scores = evidence.total.copy()
        self._hold_pairs(solved)
        self._hold_overlaps(solved, best)

    def span_chances(self) -> Floats:
        """Return, for each option, the chance that its span is in use rather than a rival."""
        options = self.options
        if not options.passage.rivals:
            return np.ones(len(options))
        # Each span enters once, at its best option, however many it has.
        runs = options.by_span.starts
        best = np.maximum.reduceat(self._logits, runs)
        spans, variables = options.span[runs], Runs(options.variable[runs])
        # A rival's lead is what it earns, less what the spans that it displaces would.
        is_own = ~options.passage.is_rival[spans]
        displaced = variables.total(np.where(is_own & np.isfinite(best), best, 0))
        leads = np.bincount(spans, best - displaced).astype(float)[spans]
        chances = np.ones(len(options.passage.spans))
        np.minimum.at(chances, spans, variables.softmax(leads))
        return chances[options.span]

    def confidences(self) -> Floats:
        """Return the chance of each option."""
        options, logits = self.options, self._logits
        # A span's senses enter together, at the best of them, against each kind of *none*.
        kinds = Runs(options.by_span.number * Kind.COUNT + options.kind)
        entered = np.maximum.reduceat(logits, kinds.starts)
        of_kind = Runs(options.by_span.number[kinds.starts]).softmax(entered)[kinds.number]
        return np.asarray(self.span_chances() * of_kind * kinds.softmax(logits))

    @cached_property
    def _logits(self) -> Floats:
        return np.where(self.allowed, self.scores / self._unit, -np.inf)

    def _credit(self, source: str, options: Ints, points: Ints, cues: Cues) -> None:
        gained = np.bincount(options, points, len(self.options)).astype(int)
        self.points[source] = self.points.get(source, 0) + gained
        self.scores += gained
        self.cues.setdefault(source, []).append(cues)

    def _hold_pairs(self, solved: Solved) -> None:
        options = self.options
        picked = np.zeros(len(options), bool)
        picked[self.chosen] = True
        for source, left, right, values in solved.evidence.pairs():
            near, far = np.concatenate((left, right)), np.concatenate((right, left))
            both, held = np.concatenate((values, values)), picked[far].nonzero()[0]
            barred = both[held] == -np.inf
            self.allowed[near[held[barred]]] = False
            held = held[~barred]
            held = held[(-both[held]).argsort(kind="stable")]
            cues = Cues(near[held], options.token[far[held]])
            self._credit(source, near[held], both[held].astype(int), cues)
            won = (picked[left] & picked[right]).nonzero()[0]
            sentences = options.passage.sentence[options.token[left[won]]].tolist()
            firsts, seconds = options.variable[left[won]], options.variable[right[won]]
            columns = firsts.tolist(), seconds.tolist(), values[won].astype(int).tolist()
            for sentence, i, j, earned in zip(sentences, *columns, strict=True):
                self.links[sentence].append((i, j, source, earned, ()))

    def _hold_overlaps(self, solved: Solved, best: Sequence[Solution]) -> None:
        # The solver explains all plain overlaps before the weighted ones.
        asked = sorted(solved.evidence.overlaps, key=lambda found: found[1].weights is not None)
        for nth, (source, _) in enumerate(asked):
            points: list[int] = []
            partners = []
            bases = self.options.bounds.tolist()
            for base, solution, found in zip(bases, best, self.links, strict=False):
                variables, links = solution.explained[nth]
                points += (earned for variable in variables for earned in variable)
                for i, j, earned, stems in links:
                    found.append((base + i, base + j, source, earned, tuple(stems)))
                    partners += [(base + i, base + j), (base + j, base + i)]
            near, far = np.array(partners, int).reshape(-1, 2).T
            cues = Cues(self.chosen[near], self.options.places[far])
            self._credit(source, solved.problems.sent, np.array(points, int), cues)
