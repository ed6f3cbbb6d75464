"""The evidence on candidate words that does not depend on their senses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise, product

import numpy as np

from pylex._support.model import POINTS
from pylex.features.arrays import Floats, Ints
from pylex.lattice.counts import DISTANCES, EDGE, pieces
from pylex.lattice.ngrams import Neighbours
from pylex.solving import bridge

NEIGHBOURS = "neighbours"

# Most recognisers know something of language already, so the other evidence partly repeats theirs.
_RECOGNISER = 1.5
# Log odds per unit, chosen on SemCor's development documents.
_FREQUENCY = 0.72
_ATTRACTION = {1: (0.52, 0.16), 2: (0.31, 0.11)}
# An encoder's weight, and what is left of the neighbours' beside it.
_ENCODER, _BESIDE_ENCODER = 0.45, 0.4
# The first guess takes so many positions at a time, which bounds the solver's memory.
_RUN = 200


class Spellings:
    """Log odds for spellings, which are the candidate words of all positions, numbered in order."""

    def __init__(self, positions: Sequence[Mapping[str, float]], model: Neighbours) -> None:
        self.texts = [text for position in positions for text in position]
        self.first = [0, *accumulate(map(len, positions))]
        """Each position's first spelling, and then the number of spellings."""
        sizes = np.diff(self.first)
        self.position: Ints = np.repeat(np.arange(len(positions)), sizes)
        self.open = np.append(sizes[self.position] > 1, False)
        """Whether each spelling has rivals; the last entry is for the edge of the text."""
        split = [pieces(text, model.lexicon.fold) for text in self.texts]
        self._pieces = [*(piece for own in split for piece in own), EDGE]
        self._starts = np.cumsum([0, *map(len, split), 1])
        self._model = model

        left, right, odds = self._pairs()
        size = len(self.texts)
        self.own: dict[str, Floats] = {
            "recogniser": _RECOGNISER * np.array([v for each in positions for v in each.values()]),
            "word-frequency": self._frequency(),
        }
        """Each spelling's log odds by source, apart from `pairs`."""
        near, far, both = np.append(left, right), np.append(right, left), np.tile(odds, 2)
        fixed = ~self.open[far]
        self.own[NEIGHBOURS] = np.bincount(near[fixed], both[fixed], size + 1)[:size] * 1.0
        telling = np.flatnonzero(fixed & (far < size) & (np.abs(both) > 0.1))
        telling = telling[np.argsort(-np.abs(both[telling]), kind="stable")]
        self.cues = near[telling], self.position[far[telling]]
        """Spellings, each with a certain position that bears on it, the most telling first."""
        live = self.open[left] & self.open[right]
        self.pairs = left[live], right[live], odds[live]
        """Two spellings of different open positions, and their log odds together."""

    def of_position(self, position: int) -> range:
        """Return a position's spellings; outside the text, the edge."""
        if 0 <= position < len(self.first) - 1:
            return range(self.first[position], self.first[position + 1])
        return range(len(self.texts), len(self.texts) + 1)

    def defer_to(self, odds: Floats) -> None:
        """Add an encoder's log odds, which already reflect frequency and much of the context."""
        del self.own["word-frequency"]
        self.own[NEIGHBOURS] *= _BESIDE_ENCODER
        self.own["masked-word"] = _ENCODER * odds
        self.pairs = *self.pairs[:2], _BESIDE_ENCODER * self.pairs[2]

    def guess(self) -> Ints:
        """Return each position's best spelling on this evidence alone."""
        points = np.rint(POINTS * sum(self.own.values())).astype(int).tolist()
        own = [points[start:stop] for start, stop in pairwise(self.first)]
        position, first = self.position.tolist(), self.first
        runs = [own[start : start + _RUN] for start in range(0, len(own), _RUN)]
        tables: list[dict[tuple[int, int], bridge.Table]] = [{} for _ in runs]
        for a, b, odds in zip(*(column.tolist() for column in self.pairs), strict=True):
            (run, i), (other, j) = divmod(position[a], _RUN), divmod(position[b], _RUN)
            if run == other:
                if (i, j) not in tables[run]:
                    tables[run][i, j] = [[0] * len(runs[run][j]) for _ in runs[run][i]]
                row, column = a - first[position[a]], b - first[position[b]]
                tables[run][i, j][row][column] = round(POINTS * odds)
        pairs = ([(i, j, table) for (i, j), table in found.items()] for found in tables)
        solved = bridge.solve(list(map(bridge.Problem, runs, pairs)))
        return np.add(first[:-1], [spelling for [best] in solved for spelling in best.chain])

    def _pairs(self) -> tuple[Ints, Ints, Floats]:
        found = []
        for distance in DISTANCES:
            cells = [
                cell
                for position in range(-distance, len(self.first) - 1)
                for cell in product(
                    self.of_position(position), self.of_position(position + distance)
                )
            ]
            left, right = np.array(cells).T
            some = self.open[left] | self.open[right]
            left, right = left[some], right[some]
            odds = self._attraction(self._starts[left + 1] - 1, self._starts[right], distance)
            found.append((left, right, odds))
        left, right, odds = map(np.concatenate, zip(*found, strict=True))
        return left, right, odds

    def _attraction(self, left: Ints, right: Ints, distance: int) -> Floats:
        ratios = self._model.attraction(self._pieces, left, right, distance)
        return np.asarray(np.dot(_ATTRACTION[distance], ratios))

    def _frequency(self) -> Floats:
        """Return the log odds of each spelling against its position's commonest."""
        odds = _FREQUENCY * self._model.frequency(self._pieces)
        # A spelling of several pieces is as likely as that sequence of them.
        inner = np.setdiff1d(np.arange(len(odds)), self._starts)
        odds[inner] += self._attraction(inner - 1, inner, 1)
        odds = np.add.reduceat(odds, self._starts[:-1])[:-1]
        return np.asarray(odds - np.maximum.reduceat(odds, self.first[:-1])[self.position])
