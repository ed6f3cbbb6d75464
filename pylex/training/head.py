"""Fits the head, so that each word's vector picks out its right concept."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from pylex._support.cache import Arrays
from pylex._support.progress import progress
from pylex.features.arrays import Bools, Floats, Ints, ranges
from pylex.features.derived import blocks, hashes
from pylex.features.encoder.concepts import describe, embed, surroundings
from pylex.features.encoder.head import DOUBTS, PREFIX, STEP, project
from pylex.features.encoder.transformer import Transformer, Vectors
from pylex.features.vectors import coarse, unit
from pylex.lexicons import Lexicon
from pylex.training.head_examples import HeadExamples
from pylex.training.optimiser import Gradients, Parameters, Rows, dropout, minimise, softmax_loss

_WIDTH, _HIDDEN = 256, 768
# All vectors have one length, so a common sense cannot win by being long.
_LENGTH = 20**0.5
_EPOCHS, _BATCH = 5, 1024
_LEAST_BATCHES = 16  # A new head needs enough steps even from a small corpus.
_LEARNING_RATES = {"direct": 1e-3, "hidden": 1e-3, "output": 1e-3, "texts": 4e-3, "doubts": 4e-3}
_TRAIT_LEARNING_RATE = 0.02
_COMMON = 100  # A sense with more examples than this is sampled, which favours the rare ones.
_IN_BATCH = 0.3  # The weight of also telling a word's concept from the rest of the batch's.
# How often each input is hidden. A user's dictionary may have nothing but definitions.
_NO_EXAMPLES, _NO_NEIGHBOURS, _NO_TRAITS = 0.2, 0.14, 0.2
# Single values are dropped too, or the head would learn SemCor by heart.
_STATE_DROPOUT, _TEXT_DROPOUT, _TRAIT_DROPOUT = 0.25, 0.15, 0.5


class Batch(NamedTuple):
    """Some words, and their options among DOUBTS and then the batch's concepts."""

    states: Floats
    """(words, width of the encoder)"""
    texts: Floats
    """(concepts, 2 × width of the definitions' encoder)"""
    traits: Any
    """A sparse matrix (concepts, all traits)."""
    sizes: Ints
    """(words,) How many options each has."""
    options: Ints
    opens: Floats
    right: Bools
    prior: Floats
    answers: Ints
    """(words,) The right concept, numbered as an option, or -1."""


def loss(head: Parameters, batch: Batch) -> tuple[float, Gradients]:
    """Return the cross-entropy of the batch's choices, and its gradients."""
    projected, hidden = project(head, batch.states)
    described = batch.texts @ head["texts"] + batch.traits @ head["traits"]
    (queries, query_gain), (concepts, concept_gain) = _scaled(projected), _scaled(described)
    keys = np.vstack((head["doubts"], concepts))
    word = np.repeat(np.arange(len(queries)), batch.sizes)
    logits = np.einsum("ij,ij->i", queries[word], keys[batch.options]) + batch.prior
    starts = batch.opens.nonzero()[0]
    value, gradient = softmax_loss(logits, starts, batch.right, batch.opens[starts])
    ends = np.append(0, batch.sizes.cumsum())
    by_logit = csr_array((gradient, batch.options, ends), (len(queries), len(keys)))
    by_query, by_key = by_logit @ keys, by_logit.T @ queries

    if (labelled := batch.answers >= 0).any():
        answers, own = np.unique(batch.answers[labelled], return_inverse=True)
        table = queries[labelled] @ keys[answers].T
        right = own[:, None] == np.arange(len(answers))
        more, flat = softmax_loss(table.ravel(), np.arange(len(own)) * len(answers), right.ravel())
        by_cell = _IN_BATCH * flat.reshape(table.shape)
        value += _IN_BATCH * more
        by_query[labelled] += by_cell @ keys[answers]
        by_key[answers] += by_cell.T @ queries[labelled]

    by_doubt, by_concept = np.split(by_key, [len(DOUBTS)])
    by_query = _across(by_query, queries) * query_gain
    by_concept = _across(by_concept, concepts) * concept_gain
    rows, columns = np.unique(batch.traits.indices, return_inverse=True)
    shape = len(by_concept), len(rows)
    used = csr_array((batch.traits.data, columns, batch.traits.indptr), shape)
    return value, {
        "direct": batch.states.T @ by_query,
        "hidden": batch.states.T @ (by_query @ head["output"].T * (hidden > 0)),
        "output": hidden.T @ by_query,
        "texts": batch.texts.T @ by_concept,
        "doubts": by_doubt,
        "traits": Rows(rows, used.T @ by_concept),
    }


def _scaled(vectors: Floats) -> tuple[Floats, Floats]:
    """Return the vectors at their common length, and (vectors, 1) what each was multiplied by."""
    gain = _LENGTH / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return vectors * gain, gain


def _across(gradient: Floats, vectors: Floats) -> Floats:
    """Return gradients without their parts along the vectors, which scaling would undo."""
    along = np.einsum("ij,ij->i", gradient, vectors)[:, None] / _LENGTH**2
    return np.asarray(gradient - along * vectors)


def learn_head(data: HeadExamples, lexicon: Lexicon, definer: Transformer, start: Arrays) -> Arrays:
    """Return a head's arrays, going on from `start` unless that is empty."""
    sampler = _Sampler(data, lexicon, definer, start)
    head = sampler.initial(start, definer.width)
    minimise(
        lambda parameters, words: loss(parameters, sampler.batch(words)),
        head,
        list(sampler.batches(least=1 if start else _LEAST_BATCHES)),
        {**_LEARNING_RATES, "traits": _TRAIT_LEARNING_RATE},
        damping=1e-3,
        label="Fitting the head",
    )
    traits = np.rint(head.pop("traits") / STEP).clip(-127, 127).astype(np.int8)
    arrays = {n: array.astype(np.float16) for n, array in (head | sampler.standard).items()}
    arrays |= _prototypes(head | sampler.standard, data, lexicon, start)
    named = arrays | {"names": sampler.names, "traits": traits, "length": np.array([_LENGTH], "f")}
    return {PREFIX + name: array for name, array in named.items()}


def _prototypes(head: Arrays, data: HeadExamples, lexicon: Lexicon, start: Arrays) -> Arrays:
    """Return the mean direction of each concept's uses, in `data` and in what taught `start`.

    Gradient descent learns little of a sense from one or two uses, but a mean remembers them.
    """
    words = np.flatnonzero(data.answers >= 0)
    concepts = hashes(lexicon.sense(row).concept for row in data.answers[words].tolist())
    earlier = start.get("prototypes.keys", concepts[:0])
    keys = np.union1d(concepts, earlier)
    rows = keys.searchsorted(concepts)
    sums, uses = np.zeros((len(keys), _WIDTH), np.float32), np.bincount(rows, minlength=len(keys))
    if len(earlier):
        kept, counts = keys.searchsorted(earlier), start["prototypes.uses"]
        sums[kept] = unit(start["prototypes"].astype(np.float32)) * counts[:, None]
        uses[kept] += counts
    for block in blocks(len(words), "Prototypes"):
        states = (data.states[words[block]] - head["mean"]) / head["spread"]
        np.add.at(sums, rows[block], unit(project(head, states.astype("f"))[0]))
    return {"prototypes": coarse(sums)[0], "prototypes.keys": keys, "prototypes.uses": uses}


class _Sampler:
    """Makes batches, with parts of their input left out at random."""

    def __init__(
        self, data: HeadExamples, lexicon: Lexicon, definer: Transformer, start: Arrays
    ) -> None:
        self._data, self._random = data, np.random.default_rng(0)
        self._first = data.sizes.cumsum() - data.sizes
        rows = np.unique(data.options[data.options >= 0])
        ids, numbers = np.unique(
            [lexicon.sense(r).concept for r in rows.tolist()], return_inverse=True
        )
        # The doubts' numbers, which count back from -1, stay as they are.
        self._concept = np.arange(-len(lexicon) - len(DOUBTS), 0)
        self._concept[rows] = numbers
        described = [
            describe(lexicon, id) for id in progress(ids.tolist(), "Reading the dictionary")
        ]
        self._plain = embed(definer, [concept.text for concept in described])
        self._illustrated = embed(definer, [concept.illustrated for concept in described])
        self._neighbours = surroundings(definer, described)

        named = np.array([name for concept in described for name in concept.traits])
        self.names = np.union1d(named, start.get("names", named))
        strengths = np.array([s for c in described for s in c.traits.values()], np.float32)
        ends = np.cumsum([0, *(len(concept.traits) for concept in described)])
        shape = len(ids), len(self.names)
        self._traits = csr_array((strengths, self.names.searchsorted(named), ends), shape)
        sample = data.states[:: len(data.states) // 10_000 + 1].astype(np.float32)
        self.standard = {
            "mean": start.get("mean", sample.mean(0)),
            "spread": start.get("spread", sample.std(0) + 1e-3),
        }

    def initial(self, start: Arrays, text_width: int) -> Parameters:
        def matrix(rows: int, columns: int, gain: float) -> Vectors:
            return self._random.normal(0, gain / rows**0.5, (rows, columns)).astype(np.float32)

        traits, width = np.zeros((len(self.names), _WIDTH), np.float32), self._data.states.shape[1]
        if start:
            traits[self.names.searchsorted(start["names"])] = STEP * start["traits"]
            return {"traits": traits, **{name: np.array(start[name]) for name in _LEARNING_RATES}}
        return {
            "traits": traits,
            "direct": matrix(width, _WIDTH, 0.3),
            "hidden": matrix(width, _HIDDEN, 1),
            "output": matrix(_HIDDEN, _WIDTH, 0.1),
            "texts": matrix(2 * text_width, _WIDTH, 1.2),
            "doubts": np.zeros((len(DOUBTS), _WIDTH), np.float32),
        }

    def batches(self, least: int) -> Iterator[Ints]:
        data = self._data
        _, sense, counts = np.unique(data.answers, return_inverse=True, return_counts=True)
        chances = np.sqrt(_COMMON / counts[sense]).clip(0.3 * (data.answers < 0)) + ~data.natural
        for _ in range(_EPOCHS):
            words = np.flatnonzero(self._random.random(len(chances)) < chances)
            parts = max(len(words) // _BATCH, min(len(words), least))
            yield from np.array_split(self._random.permutation(words), parts)

    def batch(self, words: Ints) -> Batch:
        data, random = self._data, self._random
        word, options = ranges(self._first[words], data.sizes[words])
        numbers = self._concept[data.options[options]]
        concepts = np.unique(numbers[numbers >= 0])

        def as_options(numbers: Ints) -> Ints:
            return np.where(numbers < 0, -1 - numbers, len(DOUBTS) + concepts.searchsorted(numbers))

        shown, draw = random.random(len(concepts)) > _NO_EXAMPLES, random.random(len(concepts))
        # An example must not be matched with itself.
        shown[concepts.searchsorted(numbers[(numbers >= 0) & data.quoted[words][word]])] = False
        own = np.where(shown[:, None], self._illustrated[concepts], self._plain[concepts])
        near = self._neighbours[concepts] * (draw > _NO_NEIGHBOURS)[:, None]
        traits = self._traits[concepts]
        traits.data *= np.repeat(draw > _NO_TRAITS, np.diff(traits.indptr))
        traits.data = dropout(traits.data, _TRAIT_DROPOUT, random)
        states = (data.states[words] - self.standard["mean"]) / self.standard["spread"]
        answers = data.answers[words]
        return Batch(
            dropout(states, _STATE_DROPOUT, random),
            dropout(np.hstack((own, near)), _TEXT_DROPOUT, random),
            traits,
            data.sizes[words],
            as_options(numbers),
            data.opens[options],
            data.right[options],
            data.prior[options],
            np.where(answers < 0, -1, as_options(self._concept[answers])),
        )
