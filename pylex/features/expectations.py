"""What kind of sense a word's neighbours lead one to expect.

A learned linear map takes the neighbours to a short vector, and another takes a definition's
vector to the same space. So the lesson of one sense carries over to all that resemble it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pylex._support.cache import Arrays
from pylex.features import vectors
from pylex.features.arrays import Floats, Ints
from pylex.features.context import Context
from pylex.features.derived import Hashes, blocks, derived, find, gather
from pylex.features.neighbourhood import Neighbourhood
from pylex.features.passage import Passage

if TYPE_CHECKING:
    from pylex._support.model import Model
    from pylex.lexicons import Lexicon

# The content words before and after, the governor, and the right and left dependents.
ROLES = 5
_STEPS = 64
_SIDES = np.array([[-1], [1]])


def roles(passage: Passage) -> tuple[Floats, Ints]:
    """Return the lemmas' unit vectors, then a zero; and (ROLES, spans) the lemma in each role."""
    context, lemmas = passage.shared(Context), passage.shared(vectors.lemma_vectors)
    words = np.zeros((len(lemmas) + 1, lemmas.shape[1]), np.float32)
    words[:-1] = vectors.exact(vectors.unit(lemmas))
    numbers = np.full(len(passage.tokens) + 1, len(context.places) - 1)
    numbers[context.places] = np.arange(len(context.places))
    at = numbers[passage.places]
    near = context.places.take(at + _SIDES, mode="clip")
    near[(near == context.places[at]) | (passage.sentence[near] != context.sentence[at])] = -1
    numbers[:], numbers[context.places] = len(lemmas), context.lemma
    tied = passage.shared(Neighbourhood).tokens[2 - ROLES :]
    return words, numbers[np.concatenate((near, tied))]


def marks(passage: Passage, keys: Hashes) -> Ints:
    """Return the numbers among `keys` of the neighbourhood's keys, or one past the end."""
    rows, known = find(keys, passage.shared(Neighbourhood).keys)
    return np.where(known, rows, len(keys))


def agreement(passage: Passage) -> Floats:
    """Return how well each candidate meets the expectation."""
    arrays = passage.model.arrays
    words, players = roles(passage)
    maps = arrays["expectations.roles"].reshape(ROLES, words.shape[1], -1)
    expected = np.zeros((players.shape[1], maps.shape[2]), np.float32)
    # A lemma is mapped once for each role that it plays.
    plays = np.zeros((ROLES, len(words)), bool)
    plays[np.arange(ROLES)[:, None], players] = True
    for role, used, numbers, row in zip(maps, plays, plays.cumsum(1) - 1, players, strict=True):
        expected += words.compress(used, 0).dot(role).take(numbers[row], 0)
    for row in marks(passage, arrays["expectations.keys"]):
        expected += arrays["expectations.marks"].take(row, 0)
    senses = gather(passage, _projected, "vectors", passage.model).astype(np.float32)
    return np.asarray(np.einsum("ij,ij->i", senses, expected.take(passage.span, 0)) / _STEPS)


def _projected(lexicon: Lexicon, model: Model) -> Arrays:
    table = derived(lexicon, vectors.meanings, model)
    senses, projection = table["vectors"], model.arrays["expectations.senses"] / vectors.LENGTH
    parts = [senses[rows] @ projection for rows in blocks(len(senses), "Projecting senses")]
    return {"index": table["index"], "vectors": vectors.as_bytes(np.concatenate(parts), _STEPS)}
