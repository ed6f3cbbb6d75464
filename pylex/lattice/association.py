"""How well the senses of candidate words go with those around them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pylex._support.model import Model
from pylex.features import vectors
from pylex.features.arrays import Floats, Ints, Runs, cross, ranges
from pylex.features.context import plausible
from pylex.features.derived import gather
from pylex.features.findings import Finding, Pairs
from pylex.features.passage import Belief, Passage
from pylex.sources import Source

_REACH = 12
# These bound the time and the memory, whatever a position holds.
_MOST_SENSES, _BLOCK = 32, 1 << 14
# Log odds for a cosine of one, and the cosine of unrelated senses, which earns nothing.
_RELATED, _UNRELATED = 1.2, 0.05
_SHARED = 1.5


class Association(Source):
    """Log odds for the plausible senses of nearby words, one of which has rivals.

    Both measures are cosines, so that a long definition earns no more than a short one.
    """

    name = "association"

    def __init__(self, model: Model, unit: int) -> None:
        """`model` has the English word vectors."""
        self._model, self.unit = model, unit

    def late_findings(self, passage: Passage, belief: Belief) -> Iterator[Finding]:
        """Yield the points for pairs of senses."""
        places = passage.places
        after = places.searchsorted(places, "right")
        spans, others = ranges(after, places.searchsorted(places + _REACH, "right") - after)
        sentence, contested = passage.sentence[places], np.bincount(places)[places] > 1
        some = (sentence[spans] == sentence[others]) & (contested[spans] | contested[others])
        turn = passage.by_span.places(-belief.chances)
        among = plausible(belief) & (
            (turn == 0) | (Runs(passage.token).places(turn) < _MOST_SENSES)
        )
        _, left, right = cross(passage.first, spans[some], others[some], among)
        odds = _SHARED * _shared(passage, left, right)
        if passage.lexicon.language == "english":
            senses = gather(passage, vectors.meanings, "vectors", self._model)
            for start in range(0, len(odds), _BLOCK):
                block = slice(start, start + _BLOCK)
                products = np.einsum(
                    "ij,ij->i", senses[left[block]], senses[right[block]], dtype="f"
                )
                odds[block] += _RELATED * (products / vectors.LENGTH**2 - _UNRELATED)
        yield Pairs("association", left, right, self.unit * odds)


def _shared(passage: Passage, left: Ints, right: Ints) -> Floats:
    stems = [frozenset(sense.stems) for sense in passage.senses]
    sizes = np.maximum(list(map(len, stems)), 1)
    shared = [len(stems[a] & stems[b]) for a, b in zip(left.tolist(), right.tolist(), strict=True)]
    return np.asarray(shared / np.sqrt(sizes[left] * sizes[right]))
