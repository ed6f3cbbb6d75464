"""A network with one hidden layer, which scores each slot of a span and none of them."""

from functools import cache as once
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pylex._support.cache import Arrays
from pylex._support.files import LEXICON, StrPath, replacing
from pylex._support.progress import progress
from pylex.text.forms import SLOTS
from pylex.text.perceptron import Floats, Ints

WEIGHTS = LEXICON / "text_weights.npz"
BUCKETS = 1 << 15
"""How many hashes of features it tells apart."""
NONE = SLOTS
"""Its last answer: a function word, or words that merely touch."""

_HIDDEN, _EPOCHS, _BATCH, _RATE, _DROPOUT = 32, 5, 256, 0.06, 0.2


class Examples(NamedTuple):
    """Spans to learn from, a row for each."""

    features: Ints
    numbers: Floats
    possible: NDArray[np.bool_]
    right: NDArray[np.bool_]
    """Several answers are right where the corpus only rules some out."""


def forward(network: Arrays, features: Ints, numbers: Floats) -> tuple[Floats, Floats]:
    """Return the hidden layer and the scores."""
    rows = network["features"].take(features.T, axis=0)
    embedded = rows.sum(axis=0, dtype=np.promote_types(rows.dtype, np.int16)) * network["scale"]
    hidden = np.maximum(embedded + numbers @ network["inputs"], 0)
    return hidden, hidden @ network["outputs"] + numbers @ network["direct"]


@once
def trained() -> Arrays:
    """Return the network that pylex ships."""
    with np.load(WEIGHTS) as stored:
        return dict(stored)


def save(network: Arrays, path: StrPath) -> None:
    """Write a network, with a byte for each weight of a feature."""
    step = np.abs(network["features"]).max() / 127
    small = {"features": (network["features"] / step).round().astype(np.int8)}
    arrays: dict[str, Any] = {**network, **small, "scale": network["scale"] * step}
    with replacing(path) as partial, partial.open("wb") as file:
        np.savez(file, **arrays)


def fit(data: Examples, seed: int = 0) -> Arrays:
    """Return the network that Adagrad finds for a softmax over each span's possible answers."""
    random = np.random.default_rng(seed)
    width, answers = data.numbers.shape[1], NONE + 1
    network: dict[str, Any] = {
        "features": np.zeros((BUCKETS + 1, _HIDDEN), np.float32),
        "inputs": random.normal(0, 0.1, (width, _HIDDEN)).astype(np.float32),
        "outputs": random.normal(0, 0.2, (_HIDDEN, answers)).astype(np.float32),
        "direct": np.zeros((width, answers), np.float32),
        "scale": np.float32(1),
    }
    squares = {name: np.ones_like(array) for name, array in network.items()}
    for epoch in progress(range(_EPOCHS), "Learning to read"):
        rate = _RATE * (1 - epoch / _EPOCHS)
        order = random.permutation(len(data.right))
        for batch in np.array_split(order, len(order) // _BATCH + 1):
            features, numbers = data.features[batch], data.numbers[batch]
            # A dropped feature goes to a spare row, which stays empty.
            features[random.random(features.shape) < _DROPOUT] = BUCKETS
            hidden, scores = forward(network, features, numbers)
            error = _softmax(scores, data.possible[batch])
            error -= _softmax(scores, data.right[batch])
            back = (error @ network["outputs"].T) * (hidden > 0)
            used, where = np.unique(features, return_inverse=True)
            uses = np.zeros((len(used), len(batch)), np.float32)
            uses[where, np.arange(len(batch))[:, None]] = features < BUCKETS
            steps: list[tuple[str, Any, Floats]] = [
                ("features", used, uses @ back),
                ("inputs", ..., numbers.T @ back),
                ("outputs", ..., hidden.T @ error),
                ("direct", ..., numbers.T @ error),
            ]
            for name, rows, gradient in steps:
                squares[name][rows] += gradient**2
                network[name][rows] -= rate * gradient / np.sqrt(squares[name][rows])
    network.update(features=network["features"][:-1], scale=np.float32(1 - _DROPOUT))
    return network


def _softmax(scores: Floats, among: NDArray[np.bool_]) -> Floats:
    scores = np.where(among, scores, -np.inf)
    odds: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds
