"""Learns the two maps of `features.expectations`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from pylex._support.cache import Arrays
from pylex.features import expectations, vectors
from pylex.features.arrays import Bools, Floats, Ints, ranges
from pylex.features.neighbourhood import Neighbourhood
from pylex.training.examples import Example, each
from pylex.training.optimiser import Gradients, Parameters, Rows, minimise, softmax_loss

_RANK, _EPOCHS, _BATCH, _LEARNING_RATE, _DROPOUT = 64, 3, 512, 0.045, 0.25
_LEAST_USES = 20


class Batch(NamedTuple):
    """Some labelled words and their candidates."""

    roles: Floats
    """(words, ROLES × width) The vectors of the words around each."""
    marks: csr_array
    """(words, marks) The keys of each one's neighbourhood."""
    sizes: Ints
    senses: Floats
    """(candidates, width)"""
    right: Bools
    prior: Floats


def loss(maps: Parameters, batch: Batch) -> tuple[float, Gradients]:
    """Return the cross-entropy of the batch's senses, and its gradients."""
    starts = batch.sizes.cumsum() - batch.sizes
    expected = batch.roles @ maps["roles"] + batch.marks @ maps["marks"]
    expected = np.repeat(expected, batch.sizes, axis=0)
    offered = batch.senses @ maps["senses"]
    logits = np.einsum("ij,ij->i", expected, offered) + batch.prior
    value, gradient = softmax_loss(logits, starts, batch.right)
    by_expected = np.add.reduceat(offered * gradient[:, None], starts)
    gradients = {
        "roles": batch.roles.T @ by_expected,
        "marks": batch.marks.T @ by_expected,
        "senses": batch.senses.T @ (expected * gradient[:, None]),
    }
    return value, {name: Rows(np.arange(len(own)), own) for name, own in gradients.items()}


def learn_expectations(examples: Sequence[Example]) -> Arrays:
    """Return the maps under which each labelled word's neighbours best predict its sense."""
    if not vectors.usable(examples[0]):
        return {}
    keys = np.concatenate(
        [e.shared(Neighbourhood).keys.T[e.span[e.exact]] for e in each(examples, "Keys")]
    )
    keys, uses = np.unique(keys, return_counts=True)
    keys = keys[uses >= min(_LEAST_USES, uses.max())]
    parts, vocabulary, known = [], [], 0
    for example in each(examples, "Neighbours"):
        ambiguous = (np.bincount(example.reading) > 1)[example.reading]
        rows = example.competitors(tagged=True) & ambiguous
        taught, sizes = np.unique(example.span[rows], return_counts=True)
        words, players = expectations.roles(example)
        used, players = np.unique(players.T[taught], return_inverse=True)
        marks = expectations.marks(example, keys).T[taught]
        columns = vectors.sense_vectors(example), example.exact, example.prior().astype("f")
        parts.append((players + known, marks, sizes, *(column[rows] for column in columns)))
        vocabulary.append(words[used].astype(np.float16))
        known += len(used)
    players, marks, sizes, senses, right, prior = map(np.concatenate, zip(*parts, strict=True))
    words, first = np.concatenate(vocabulary), sizes.cumsum() - sizes
    random = np.random.default_rng(0)

    def batch_loss(maps: Parameters, some: Ints) -> tuple[float, Gradients]:
        _, options = ranges(first[some], sizes[some])
        kept = random.random((len(some), expectations.ROLES + marks.shape[1])) > _DROPOUT
        role_gain, mark_gain = np.hsplit(kept / np.float32(1 - _DROPOUT), [expectations.ROLES])
        roles = (words[players[some]] * role_gain[:, :, None]).reshape(len(some), -1)
        starts = np.arange(len(some) + 1) * marks.shape[1]
        shape = len(some), len(keys) + 1
        bags = csr_array((mark_gain.ravel(), marks[some].ravel(), starts), shape)
        offered = senses[options] / np.float32(vectors.LENGTH)
        return loss(maps, Batch(roles, bags, sizes[some], offered, right[options], prior[options]))

    width = words.shape[1]
    shapes = {"roles": expectations.ROLES * width, "marks": len(keys) + 1, "senses": width}
    spread = {"roles": 0.01, "marks": 0.02, "senses": 0.1}
    maps = {n: random.standard_normal((shapes[n], _RANK), np.float32) * spread[n] for n in shapes}
    batches = [
        batch
        for _ in range(_EPOCHS * bool(len(sizes)))
        for batch in np.array_split(random.permutation(len(sizes)), len(sizes) // _BATCH + 1)
    ]
    minimise(batch_loss, maps, batches, dict.fromkeys(maps, _LEARNING_RATE), label="Expectations")
    learned = {f"expectations.{name}": vectors.exact(values) for name, values in maps.items()}
    return {"expectations.keys": keys, **learned}
