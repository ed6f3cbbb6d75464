"""What the neighbours and arguments in labelled texts teach about each sense."""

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
from pylex.training.regression import Choices, regress

_REACH = 25

Options = tuple[Ints, Ints, Bools, Floats]
"""For each option: the slots of its weights, its group, whether it is right, its prior odds."""


def learn_collocates(examples: Sequence[Example]) -> Arrays:
    """Return a weight for each sense, hypernym and supersense beside each word or word class."""

    def options(example: Example) -> Options:
        rows = example.competitors(tagged=True)
        by_level = np.concatenate([*collocates.slots(example)], 2).astype(np.uint32)
        slots = np.concatenate(by_level).T  # (candidates, levels * keys)
        return slots[rows], example.span[rows], example.exact[rows], example.prior()[rows]

    found = map(options, each(examples, "Collocates"))
    return {"collocates.weights": _weights(found, collocates.BITS, penalty=6)}


def learn_preferences(examples: Sequence[Example]) -> Arrays:
    """Return a weight for each pair of senses or classes in each grammatical relation."""

    def options(example: Example) -> Options:
        kinds, heads, dependents = word_arcs(example)
        among = example.competitors(tagged=True)
        link, head, dependent = cross(example.first, heads, dependents, among)
        slots = preferences.slots(example, kinds[link], head, dependent)
        prior, right = example.prior(), example.exact
        return slots, link, right[head] & right[dependent], prior[head] + prior[dependent]

    running = [example for example in examples if example.text.natural]
    found = map(options, each(running, "Preferences"))
    return {"preferences.weights": _weights(found, preferences.BITS, penalty=4)}


def _weights(options: Iterable[Options], bits: int, *, penalty: float) -> vectors.Bytes:
    """Learn a weight for each slot that some right option uses."""
    parts = [(slots, group + (n << 32), *rest) for n, (slots, group, *rest) in enumerate(options)]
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
    columns = columns[known]
    # Scaling common features down is a diagonal preconditioner: the optimum stays where it is.
    scale = ((penalty + np.bincount(columns, minlength=len(used)) / 20) ** -0.5).astype(np.float32)
    features = csr_array((scale[columns], columns, starts), (len(slots), len(used)))
    choices = Choices(groups, right, prior, np.ones(len(right)))
    weights = scale * regress(features, choices, penalty=penalty * scale**2, steps=20)
    table[used] = np.rint(weights * learned.STEPS).clip(-127, 127)
    return table


def learn_company(examples: Sequence[Example]) -> Arrays:
    """Return the mean vector of the words around each concept, the nearest counting most."""
    if not vectors.usable(examples[0]):
        return {}
    concepts, contexts = [], []
    for example in each(examples, "Contexts"):
        context, right = example.shared(Context), np.flatnonzero(example.exact)
        at = context.at[right, None]
        distance = np.abs(np.arange(len(context.places)) - at).clip(1)
        near = (distance <= _REACH) & (context.document == context.document[at])
        weights = near * (context.lemmas != context.lemmas[at]) / np.sqrt(distance)
        summed = csr_array(weights, dtype=np.float32) @ vectors.context_vectors(example)
        contexts.append(vectors.unit(summed))
        senses = map(example.lexicon.sense, example.rows[right].tolist())
        concepts.append(hashes(sense.concept for sense in senses))
    keys, rows, counts = np.unique(
        np.concatenate(concepts), return_inverse=True, return_counts=True
    )
    around = np.concatenate(contexts)
    around -= around.mean(0)
    members = csr_array((np.ones(len(rows), np.float32), (rows, np.arange(len(rows)))))
    stored, scales = vectors.coarse(members @ around / (counts + 2)[:, None])
    return {"company.keys": keys, "company.vectors": stored, "company.weights": scales}
