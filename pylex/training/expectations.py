"""Learns the two maps of `sources.expectations`, by stochastic gradient descent."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from pylex._support.cache import Arrays
from pylex._support.progress import progress
from pylex.features import expectations, vectors
from pylex.features.arrays import Floats, Ints
from pylex.features.neighbourhood import Neighbourhood
from pylex.training.examples import Example, each

_RANK, _EPOCHS, _BATCH, _RATE, _DROPOUT = 64, 3, 512, 0.045, 0.25
_LEAST_USES = 20


def learn_expectations(examples: Sequence[Example]) -> Arrays:
    """Return the maps under which each labelled word's neighbours best predict its sense."""
    keys = np.concatenate(
        [e.shared(Neighbourhood).keys[e.span[e.right]] for e in each(examples, "Keys")]
    )
    keys, uses = np.unique(keys, return_counts=True)
    keys = keys[uses >= min(_LEAST_USES, uses.max())]
    parts = []
    vocabulary: list[Floats] = []
    for example in each(examples, "Neighbours"):
        rivals = (
            example.competitors(tagged=True) & (np.bincount(example.reading) > 1)[example.reading]
        )
        taught, sizes = np.unique(example.span[rivals], return_counts=True)
        words, players = expectations.roles(example)
        parts.append(
            (
                players[taught] + sum(map(len, vocabulary)),
                expectations.marks(example, keys)[taught],
                sizes,
                vectors.sense_vectors(example)[rivals],
                example.right[rivals],
                example.prior()[rivals],
            )
        )
        vocabulary.append(words.astype(np.float16))
    players, marks, sizes, senses, right, prior = map(np.concatenate, zip(*parts, strict=True))
    words, first = np.concatenate(vocabulary), sizes.cumsum() - sizes

    chance = np.random.default_rng(0)
    width = words.shape[1]
    shapes = {"roles": expectations.ROLES * width, "marks": len(keys) + 1, "senses": width}
    spread = {"roles": 0.01, "marks": 0.02, "senses": 0.1}
    maps = {n: chance.standard_normal((shapes[n], _RANK), np.float32) * spread[n] for n in shapes}
    squares = {name: np.full((size, 1), 0.01, np.float32) for name, size in shapes.items()}
    for _ in progress(range(_EPOCHS * bool(len(sizes))), "Expectations"):
        for batch in np.array_split(chance.permutation(len(sizes)), len(sizes) // _BATCH + 1):
            starts = sizes[batch].cumsum() - sizes[batch]
            word = np.repeat(np.arange(len(batch)), sizes[batch])
            options = (first[batch] - starts)[word] + np.arange(len(word))
            kept = chance.random((len(batch), expectations.ROLES + marks.shape[1])) > _DROPOUT
            gain = (kept / (1 - _DROPOUT)).astype(np.float32)
            roles = words[players[batch]] * gain[:, : expectations.ROLES, None]
            inputs = {
                "roles": roles.reshape(len(batch), -1),
                "marks": _bags(marks[batch], gain[:, expectations.ROLES :], len(keys) + 1),
                "senses": senses[options] / np.float32(vectors.LENGTH),
            }
            expected = (inputs["roles"] @ maps["roles"] + inputs["marks"] @ maps["marks"])[word]
            offered = inputs["senses"] @ maps["senses"]
            odds = np.exp(np.einsum("ij,ij->i", expected, offered) + prior[options])
            wanted = odds * right[options]
            error = odds / np.add.reduceat(odds, starts)[word]
            error = (error - wanted / np.add.reduceat(wanted, starts)[word]).astype(np.float32)
            pull = np.add.reduceat(offered * error[:, None], starts)
            for name, slope in (
                ("roles", pull),
                ("marks", pull),
                ("senses", expected * error[:, None]),
            ):
                # AdaGrad, with one rate for each row.
                step = inputs[name].T @ slope
                squares[name] += np.einsum("ij,ij->i", step, step)[:, None] / _RANK
                maps[name] -= step * (_RATE / np.sqrt(squares[name]))
    learned = {f"expectations.{name}": vectors.exact(values) for name, values in maps.items()}
    return {"expectations.keys": keys, **learned}


def _bags(columns: Ints, values: Floats, width: int) -> csr_array:
    starts = np.arange(len(columns) + 1) * columns.shape[1]
    return csr_array((values.ravel(), columns.ravel(), starts), (len(columns), width))
