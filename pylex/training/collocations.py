"""What the collocates and preferences of a labelled corpus teach about each sense."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from pylex._support.cache import Arrays
from pylex.features import learned, vectors
from pylex.features.arrays import Bools, Floats, Ints, cross
from pylex.features.context import Context
from pylex.features.derived import hashes
from pylex.features.syntax import word_arcs
from pylex.sources import collocates, preferences
from pylex.training.examples import Example, each
from pylex.training.expectations import learn_expectations
from pylex.training.regression import regress
from pylex.training.word_vectors import coarse

_REACH = 25

Choices = tuple[Ints, Ints, Bools, Floats]
"""For each option: the slots of its weights, its group, whether it is right, its prior odds."""


def learn_tables(examples: Sequence[Example]) -> Arrays:
    """Return the arrays that the collocates and preferences sources read."""
    neighbours = map(_collocates, each(examples, "Collocates"))
    arguments = map(_preferences, each(examples, "Preferences"))
    tables = {
        "collocates.weights": _weights(neighbours, collocates.BITS, penalty=6),
        "preferences.weights": _weights(arguments, preferences.BITS, penalty=4),
    }
    if not vectors.usable(examples[0]):
        return tables
    return {**tables, **_company(examples), **learn_expectations(examples)}


def _collocates(example: Example) -> Choices:
    rivals = example.competitors(tagged=True)
    slots = np.hstack(list(collocates.slots(example)))
    return slots[rivals], example.span[rivals], example.right[rivals], example.prior()[rivals]


def _preferences(example: Example) -> Choices:
    kinds, heads, dependents = word_arcs(example)
    link, head, dependent = cross(
        example.first, heads, dependents, example.competitors(tagged=True)
    )
    slots = preferences.slots(example, kinds[link], head, dependent)
    prior, right = example.prior(), example.right
    return slots, link, right[head] & right[dependent], prior[head] + prior[dependent]


def _weights(choices: Iterable[Choices], bits: int, *, penalty: float) -> vectors.Bytes:
    """Learn a weight for each slot that some right option uses."""
    parts = [(slots, group + (n << 32), *rest) for n, (slots, group, *rest) in enumerate(choices)]
    slots, groups, right, prior = map(np.concatenate, zip(*parts, strict=True))
    table = np.zeros(1 << bits, np.int8)
    if not right.any():
        return table
    used = np.unique(slots[right])
    columns = np.full(1 << bits, -1, np.int32)
    columns[used] = np.arange(len(used))
    columns = columns[slots]
    known = columns >= 0
    starts = np.append(0, known.sum(1).cumsum())
    features = csr_array(
        (np.ones(starts[-1], np.float32), columns[known], starts), (len(slots), len(used))
    )
    # Scaling common features down is a diagonal preconditioner: the optimum stays where it is.
    scale = (penalty + features.sum(0) / 20) ** -0.5
    features = features.multiply(scale.astype(np.float32)).tocsr()
    weights = scale * regress(
        features, groups, right, offset=prior, penalty=penalty * scale**2, steps=20
    )
    table[used] = np.rint(weights * learned.STEPS).clip(-127, 127)
    return table


def _company(examples: Sequence[Example]) -> Arrays:
    """Return the mean vector of the words around each concept, the nearest counting most."""
    concepts, contexts = [], []
    for example in each(examples, "Contexts"):
        context, right = example.shared(Context), np.flatnonzero(example.right)
        at = context.at[right, None]
        distance = np.abs(np.arange(len(context.places)) - at).clip(1)
        weights = (distance <= _REACH) * (context.lemmas != context.lemmas[at]) / np.sqrt(distance)
        contexts.append(
            vectors.unit(csr_array(weights, dtype=np.float32) @ vectors.context_vectors(example))
        )
        concepts.append(hashes(example.senses[c].concept for c in right))
    keys, rows, counts = np.unique(
        np.concatenate(concepts), return_inverse=True, return_counts=True
    )
    around = np.concatenate(contexts)
    around -= around.mean(0)
    members = csr_array((np.ones(len(rows), np.float32), (rows, np.arange(len(rows)))))
    stored, scales = coarse(members @ around / (counts + 2)[:, None])
    return {"company.keys": keys, "company.vectors": stored, "company.weights": scales}
