"""What kind of sense a word's neighbours lead one to expect.

A learned linear map takes the neighbours to a short vector, and another takes a definition's
vector to the same space. So the lesson of one sense carries over to all that resemble it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pylex._support.cache import Arrays
from pylex.features import vectors
from pylex.features.arrays import Floats, Ints, distinct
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


def roles(passage: Passage) -> tuple[Floats, Ints]:
    """Return the lemmas' unit vectors, then a zero; and (spans, ROLES) the lemma in each role."""
    context = passage.shared(Context)
    size = len(context.places)
    numbers = np.full(len(passage.tokens) + 1, size)
    numbers[context.places] = np.arange(size)
    at = np.minimum(numbers[passage.places, None], size - 1)
    beside = np.minimum(np.maximum(at + np.array([-1, 1]), 0), size - 1)
    beside[(beside == at) | (context.sentence[beside] != context.sentence[at])] = size
    tied = numbers[passage.shared(Neighbourhood).tokens[:, 2 - ROLES :]]
    lemmas, lemma = passage.shared(vectors.lemma_vectors)
    words = np.zeros((len(lemmas) + 1, lemmas.shape[1]), np.float32)
    words[:-1] = vectors.exact(vectors.unit(lemmas))
    return words, np.append(lemma, len(lemmas))[np.hstack((beside, tied))]


def marks(passage: Passage, keys: Hashes) -> Ints:
    """Return the numbers among `keys` of each word's neighbourhood keys, or one past the end."""
    rows, known = find(keys, passage.shared(Neighbourhood).keys)
    return np.where(known, rows, len(keys))


def agreement(passage: Passage) -> Floats:
    """Return how well each candidate meets the expectation."""
    arrays = passage.model.arrays
    words, players = roles(passage)
    maps = arrays["expectations.roles"].reshape(ROLES, words.shape[1], -1)
    expected = np.zeros((len(players), maps.shape[2]), np.float32)
    for role, column in zip(maps, players.T, strict=True):
        used, player = distinct(column)
        expected += (words.take(used, 0) @ role).take(player, 0)
    for column in marks(passage, arrays["expectations.keys"]).T:
        expected += arrays["expectations.marks"].take(column, 0)
    senses = gather(passage, _projected, "vectors", passage.model).astype(np.float32)
    return np.asarray(np.einsum("ij,ij->i", senses, expected.take(passage.span, 0)) / _STEPS)


def _projected(lexicon: Lexicon, model: Model) -> Arrays:
    table = derived(lexicon, vectors.meanings, model)
    senses, projection = table["vectors"], model.arrays["expectations.senses"] / vectors.LENGTH
    parts = [senses[rows] @ projection for rows in blocks(len(senses), "Projecting senses")]
    return {"index": table["index"], "vectors": vectors.as_bytes(np.concatenate(parts), _STEPS)}
