"""A word's place in its sentence, described by the tokens beside it and those tied to it."""

from __future__ import annotations

import numpy as np

from pylex.features.arrays import Ints
from pylex.features.context import beside
from pylex.features.derived import Hashes, mixed
from pylex.features.passage import Passage
from pylex.features.syntax import arcs

_OFFSETS = np.array([-1, 1, -2, 2])
_NUMBERS = np.arange(17, dtype=np.uint32)[:, None]
_BIGRAMS = np.array([[2, 1, 0], [0, 3, 1]])
"""The places among the offsets of the first and the second word of each pair."""


class Neighbourhood:
    """The surroundings of each word of a passage."""

    def __init__(self, passage: Passage) -> None:
        size, places = len(passage.tokens), passage.places
        kind, head, dependent = (column[::-1] for column in passage.shared(arcs))
        links = np.full((2, 3, size), -1)  # The partner and the relation, in each of three roles.
        links[:, 0, dependent] = head, kind
        links[:, 2 - (dependent > head), head] = dependent, kind
        partners, relations = links.take(places, 2)
        near = passage.shared(beside)[_OFFSETS]
        self.tokens: Ints = np.concatenate((near, partners))
        """(7, spans) The tokens one and two away, the governor, and the right and left dependents;
        or -1."""

        words = passage.columns.spelling[self.tokens] * (self.tokens >= 0)
        shapes = passage.columns.letter[near] * (near >= 0)
        form, ending = passage.span_columns.text[None], passage.span_columns.ending[None]
        lefts = np.concatenate((words[4:], words[_BIGRAMS[0]], shapes[:2], ending))
        rights = np.concatenate((relations, words[_BIGRAMS[1]], shapes[2:], shapes[:1]))
        pairs = mixed(lefts, rights)
        features = words[:4], pairs[:6], shapes[:2], pairs[6:], mixed(*relations)[None], form
        self.keys: Hashes = mixed(np.concatenate(features), _NUMBERS)
        """(17, spans) Hashes of words and word classes there; the first ones go with `tokens`."""
