"""How well the senses of candidate words go with those around them."""

from __future__ import annotations

from functools import cache

import numpy as np

from pylex._support.files import LEXICON
from pylex._support.model import Model, load_model
from pylex.features import vectors
from pylex.features.context import plausible
from pylex.features.derived import gather
from pylex.features.passage import Bools, Floats, Ints
from pylex.lattice.passage import Lattice
from pylex.methods import DEFAULT, METHODS
from pylex.solving.evidence import Cells

_REACH = 12
# These bound the time and the memory, whatever a position holds.
_MOST_SENSES, _BLOCK = 32, 1 << 14
# Log odds for a cosine of one, and the cosine of unrelated senses, which earns nothing.
_RELATED, _UNRELATED = 1.2, 0.05
_SHARED = 1.5


def association(lattice: Lattice, open: Bools) -> Cells:
    """Return log odds for the plausible senses of nearby words, one of which has rivals.

    Both measures are cosines, so that a long definition earns no more than a short one.
    """
    inner = lattice.inner
    places, numbers = inner.places, np.arange(len(inner.places))
    after = places.searchsorted(places, "right")
    sizes = places.searchsorted(places + _REACH, "right") - after
    words = np.repeat(numbers, sizes)
    others = np.arange(len(words)) + np.repeat(after - sizes.cumsum() + sizes, sizes)
    sentence, doubtful = inner.sentence[places], open[lattice.outer[inner.first[:-1]]]
    some = (sentence[words] == sentence[others]) & (doubtful[words] | doubtful[others])
    belief = np.bincount(lattice.outer, inner.belief, len(lattice)) * 1.0
    among = plausible(inner) & lattice.beam(belief, _MOST_SENSES)[lattice.outer]
    _, left, right = inner.cells(words[some], others[some], among)
    odds = _SHARED * _shared(lattice, left, right)
    if inner.lexicon.language == "english":
        model = inner.model if vectors.usable(inner) else _shipped()
        senses = gather(inner, vectors.meanings, "vectors", model)
        for start in range(0, len(odds), _BLOCK):
            block = slice(start, start + _BLOCK)
            products = np.einsum("ij,ij->i", senses[left[block]], senses[right[block]], dtype="f")
            odds[block] += _RELATED * (products / vectors.LENGTH**2 - _UNRELATED)
    return Cells("association", lattice.outer[left], lattice.outer[right], odds)


def _shared(lattice: Lattice, left: Ints, right: Ints) -> Floats:
    stems = [frozenset(sense.stems) for sense in lattice.inner.senses]
    sizes = np.maximum(list(map(len, stems)), 1)
    shared = [len(stems[a] & stems[b]) for a, b in zip(left.tolist(), right.tolist(), strict=True)]
    return np.asarray(shared / np.sqrt(sizes[left] * sizes[right]))


@cache
def _shipped() -> Model:
    return load_model([LEXICON / name for name in METHODS[DEFAULT].trained])
