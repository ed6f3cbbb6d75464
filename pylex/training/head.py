"""Fits the head by gradient descent, so that each word's vector picks out its right concept."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from pylex._support.cache import Arrays
from pylex._support.progress import progress
from pylex.features.arrays import Ints
from pylex.features.encoder.concepts import describe, embed, surroundings
from pylex.features.encoder.head import PREFIX, STEP, project
from pylex.features.encoder.transformer import Transformer, Vectors
from pylex.lexicons import Lexicon
from pylex.training.head_examples import Lessons

_WIDTH, _HIDDEN = 256, 768
_EPOCHS, _BATCH = 8, 1024
_LEAST_BATCHES = 16  # A new head needs enough steps even from a small corpus.
_RATES = {"direct": 5e-4, "hidden": 5e-4, "output": 5e-4, "texts": 2e-3}
_TRAIT_RATE = 0.01
_COMMON = 100  # A sense with more lessons than this is sampled, which favours the rare ones.
_PRIOR = 0.3  # The frequency source supplies this much, so the head need not learn it.
_OTHERS = 0.3  # The weight of also telling a word's concept from the rest of the batch's.
# How often each input is hidden. A user's dictionary may have nothing but definitions.
_NO_EXAMPLES, _NO_NEIGHBOURS, _NO_TRAITS = 0.2, 0.14, 0.2
# Single values are dropped too, or the head would learn SemCor by heart.
_STATE_DROPOUT, _TEXT_DROPOUT, _TRAIT_DROPOUT = 0.3, 0.2, 0.5


def learn_head(lessons: Lessons, lexicon: Lexicon, definer: Transformer, start: Arrays) -> Arrays:
    """Return a head's arrays, going on from `start` unless that is empty."""
    learner = _Learner(lessons, lexicon, definer, start)
    batches = list(learner.batches(least=1 if start else _LEAST_BATCHES))
    for step, words in enumerate(progress(batches, "Fitting the head"), 1):
        learner.learn(words, step, min(step / 30, 1) * (1 - step / (len(batches) + 1)))
    arrays = {name: array.astype(np.float16) for name, array in learner.arrays.items()}
    traits = np.rint(learner.traits / STEP).clip(-127, 127).astype(np.int8)
    return {
        PREFIX + name: a
        for name, a in (arrays | {"names": learner.names, "traits": traits}).items()
    }


class _Learner:
    """Adam for the projections, and AdaGrad for the few traits that a batch touches."""

    def __init__(
        self, lessons: Lessons, lexicon: Lexicon, definer: Transformer, start: Arrays
    ) -> None:
        self.lessons, self.random = lessons, np.random.default_rng(0)
        self.first = lessons.sizes.cumsum() - lessons.sizes
        ids = {id: number for number, id in enumerate(dict.fromkeys(lessons.concepts))}
        self.concept = np.array([ids[id] for id in lessons.concepts])
        described = [describe(lexicon, id) for id in progress(ids, "Reading the dictionary")]
        self.plain = embed(definer, [concept.text for concept in described])
        self.illustrated = embed(definer, [concept.illustrated for concept in described])
        self.neighbours = surroundings(definer, described)

        named = np.array([name for concept in described for name in concept.traits])
        self.names = np.union1d(named, start.get("names", named))
        strengths = np.array([s for c in described for s in c.traits.values()], np.float32)
        ends = np.cumsum([0, *(len(concept.traits) for concept in described)])
        self.has = csr_array(
            (strengths, self.names.searchsorted(named), ends), (len(ids), len(self.names))
        )
        self.traits = np.zeros((len(self.names), _WIDTH), np.float32)
        if start:
            self.traits[self.names.searchsorted(start["names"])] = STEP * start["traits"]
            self.arrays = {name: np.array(start[name]) for name in ("mean", "spread", *_RATES)}
        else:
            self.arrays = self._initial(definer.width)
        self.moments = {name: np.zeros((2, *self.arrays[name].shape), "f4") for name in _RATES}
        self.squares = np.full(len(self.names), 1e-3, np.float32)

    def _initial(self, text_width: int) -> dict[str, Vectors]:
        def matrix(rows: int, columns: int, gain: float) -> Vectors:
            return self.random.normal(0, gain / rows**0.5, (rows, columns)).astype(np.float32)

        states = self.lessons.states
        sample = states[:: len(states) // 10_000 + 1].astype(np.float32)
        return {
            "mean": sample.mean(0),
            "spread": sample.std(0) + 1e-3,
            "direct": matrix(states.shape[1], _WIDTH, 0.3),
            "hidden": matrix(states.shape[1], _HIDDEN, 1),
            "output": matrix(_HIDDEN, _WIDTH, 0.1),
            "texts": matrix(2 * text_width, _WIDTH, 1.2),
        }

    def batches(self, least: int) -> Iterator[Ints]:
        counts = Counter(self.lessons.labels)
        chances = np.sqrt([_COMMON / counts[label] for label in self.lessons.labels])
        for _ in range(_EPOCHS):
            words = np.flatnonzero(self._chance(len(chances)) < chances + self.lessons.quoted)
            parts = max(len(words) // _BATCH, min(len(words), least))
            yield from np.array_split(self.random.permutation(words), parts)

    def learn(self, words: Ints, step: int, pace: float) -> None:
        lessons, arrays = self.lessons, self.arrays
        ends = np.cumsum([0, *lessons.sizes[words]])
        word = np.repeat(np.arange(len(words)), lessons.sizes[words])
        candidates = (self.first[words] - ends[:-1])[word] + np.arange(len(word))
        concepts, concept = np.unique(self.concept[candidates], return_inverse=True)
        right = lessons.right[candidates]

        states = (lessons.states[words] - arrays["mean"]) / arrays["spread"]
        states = self._dropout(states, _STATE_DROPOUT)
        queries, hidden = project(arrays, states)
        texts, has = self._inputs(concepts, quoted=concept[lessons.quoted[words][word]])
        keys = texts @ arrays["texts"] + has @ self.traits

        # The slope of the log loss: each candidate's chance, less its share of being right.
        scores = np.einsum("ij,ij->i", queries[word], keys[concept])
        scores = scores + _PRIOR * lessons.prior[candidates]
        odds = np.exp(scores - np.maximum.reduceat(scores, ends[:-1])[word]) + 1e-30
        chance, share = (o / np.bincount(word, o)[word] for o in (odds, odds * right))
        errors = csr_array(((chance - share).astype(np.float32), concept, ends))
        to_queries, to_keys = errors @ keys, errors.T @ queries

        answers, own = np.unique(
            np.maximum.reduceat(concept * right, ends[:-1]), return_inverse=True
        )
        errors = softmax(queries @ keys[answers].T, axis=1)
        errors[np.arange(len(words)), own] -= 1
        to_queries += _OTHERS * errors @ keys[answers]
        to_keys[answers] += _OTHERS * errors.T @ queries

        slopes = {
            "direct": states.T @ to_queries,
            "hidden": states.T @ (to_queries @ arrays["output"].T * (hidden > 0)),
            "output": hidden.T @ to_queries,
            "texts": texts.T @ to_keys,
        }
        for name, slope in slopes.items():
            mean, square = self.moments[name]
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            rate = _RATES[name] * pace * (1 - 0.99**step) ** 0.5
            arrays[name] -= rate * mean / (np.sqrt(square) + 1e-6)
        rows, columns = np.unique(has.indices, return_inverse=True)
        slope = csr_array((has.data, columns, has.indptr)).T @ to_keys
        self.squares[rows] += np.einsum("ij,ij->i", slope, slope) / _WIDTH
        self.traits[rows] -= slope * (_TRAIT_RATE / np.sqrt(self.squares[rows]))[:, None]

    def _inputs(self, concepts: Ints, quoted: Ints) -> tuple[Vectors, Any]:
        """Return the concepts' text vectors and traits, with parts left out at random."""
        shown, luck = self._chance(len(concepts)) > _NO_EXAMPLES, self._chance(len(concepts))
        shown[quoted] = False  # An example must not be matched with itself.
        own = np.where(shown[:, None], self.illustrated[concepts], self.plain[concepts])
        near = self.neighbours[concepts] * (luck > _NO_NEIGHBOURS)[:, None]
        has = self.has[concepts]
        has.data *= np.repeat(luck > _NO_TRAITS, np.diff(has.indptr))
        has.data = self._dropout(has.data, _TRAIT_DROPOUT)
        return self._dropout(np.hstack((own, near)), _TEXT_DROPOUT), has

    def _dropout(self, values: Vectors, rate: float) -> Vectors:
        kept = self.random.integers(256, size=values.shape, dtype=np.uint8) >= round(256 * rate)
        return np.asarray(values * kept / np.float32(1 - rate))

    def _chance(self, shape: int | tuple[int, ...]) -> Vectors:
        return self.random.random(shape, np.float32)
