"""A word's place in its sentence, described by the tokens beside it and those tied to it."""

from __future__ import annotations

import numpy as np

from pylex.features.arrays import Ints
from pylex.features.context import beside
from pylex.features.derived import Hashes, mixed
from pylex.features.passage import Passage
from pylex.features.syntax import arcs

_OFFSETS = (-1, 1, -2, 2)


class Neighbourhood:
    """The surroundings of each word of a passage."""

    def __init__(self, passage: Passage) -> None:
        size, places = len(passage.tokens), passage.places
        kind, head, dependent = (column[::-1] for column in passage.shared(arcs))
        partners, relations = np.full((2, 3, size), -1)
        side = np.where(dependent > head, 1, 2)
        partners[0, dependent], relations[0, dependent] = head, kind
        partners[side, head], relations[side, head] = dependent, kind
        near = np.stack([beside(passage, offset) for offset in _OFFSETS])
        self.tokens: Ints = np.vstack((near, partners[:, places])).T
        """The tokens one and two away, the governor, and the right and left dependents; or -1."""

        words = np.append(passage.columns.spelling, np.uint32(0))[self.tokens.T]
        shapes = np.append(passage.columns.letter, np.uint8(0))[near]
        form, ending = passage.span_columns.text, passage.span_columns.ending
        features = (
            words[:4],
            mixed(words[4:], relations[:, places]),
            mixed(words[[2, 1, 0]], words[[0, 3, 1]]),
            shapes[:2],
            mixed(shapes[:2], shapes[2:]),
            mixed(ending, shapes[0]),
            mixed(*relations[:, places]),
            form,
        )
        table = np.vstack(features).T
        self.keys: Hashes = mixed(table, np.arange(table.shape[1]))
        """Hashes of words and word classes there; the first ones go with `tokens`."""
