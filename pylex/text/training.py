"""Learning the text stage's network from a sense-labelled corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pylex import corpora
from pylex.files import StrPath, replacing
from pylex.lexicons import open_lexicon
from pylex.progress import progress
from pylex.text import context
from pylex.text.context import NONE
from pylex.text.forms import SLOTS, Form, Kind
from pylex.text.names import recased
from pylex.text.perceptron import Floats, Ints
from pylex.text.reader import Reader
from pylex.text.sentences import sentences

_HIDDEN, _EPOCHS, _BATCH, _RATE, _DROPOUT = 32, 4, 256, 0.04, 0.2


class Examples(NamedTuple):
    """Spans of a corpus, a row for each."""

    features: Ints
    numbers: Floats
    allowed: NDArray[np.bool_]
    answers: Ints


def train(path: StrPath = context.WEIGHTS, *, seed: int = 0) -> None:
    """Learn the network from SemCor's training documents, and write it to `path`."""
    network = fit(examples(corpora.semcor("train")), seed)
    scale = np.abs(network["features"]).max() / 127
    network |= {"features": (network["features"] / scale).round().astype(np.int8), "scale": scale}
    with replacing(path) as partial, partial.open("wb") as file:
        np.savez(file, **network)


def examples(documents: Iterable[corpora.Document]) -> Examples:
    """Return the examples of the documents in which more than the verbs are labelled."""
    reader = Reader(open_lexicon())
    full = [d for d in documents if any("%1" in key for key in chain(*d.gold.values()))]
    parts = [_examples(reader, document) for document in progress(full, "Reading SemCor")]
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _examples(reader: Reader, document: corpora.Document) -> Examples:
    # With an id on every token, `raw` tells where each of them is.
    tokens = list(chain(*document.sentences))
    ids = iter(range(len(tokens)))
    numbered = [[t._replace(id=str(next(ids))) for t in row] for row in document.sentences]
    text, places = corpora.raw(document._replace(sentences=numbered))
    labels = {places[str(n)]: document.gold.get(t.id or "") for n, t in enumerate(tokens)}
    unsure = {places[str(n)] for n, t in enumerate(tokens) if t.lemma and not t.id}
    starts, ends = ({span[side] for span in labels} for side in (0, 1))
    senses = {
        sense.id: (sense.lemma, sense.pos)
        for lemma in {key.partition("%")[0] for key in chain(*document.gold.values())}
        for sense in reader.lexicon.senses(lemma)
    }
    counts = Counter(senses.get(min(keys)) for keys in document.gold.values())

    found = sentences(reader.words(text, 0), text, 0)
    forms = [recased(words, reader.forms) for words in found]
    words, spans = list(chain(*found)), reader.spans(forms)
    _, evidence = context.gather(forms, spans)
    weights = evidence.weights.copy()
    allowed = np.column_stack([weights[:, :SLOTS] > 0, np.zeros(len(spans), bool)])
    answers = np.full(len(spans), -1)
    for row, (first, last, form) in enumerate(spans):
        span = words[first][1], words[last][1] + len(words[last][0])
        allowed[row, NONE] = first < last or form.kind is Kind.EITHER
        if keys := labels.get(span):
            answers[row] = next(_slots(form, senses.get(min(keys))), -1)
        elif allowed[row, NONE] and span not in unsure:
            # Part of a longer name or multiword is no example either way.
            inside = span[0] not in starts or span[1] not in ends
            overlaps = first < last and any(w[1] in starts for w in words[first + 1 : last + 1])
            answers[row] = NONE if overlaps or not inside else -1
        # WordNet's frequencies were counted on SemCor, so they must forget this document.
        for lemma, pos, slot, _ in form.shares:
            floor = min(weights[row, slot], weights[row, slot] % 1 or 1)
            weights[row, slot] = max(weights[row, slot] - counts[lemma, pos], floor, 0.3)
    numbers = context.inputs(evidence._replace(weights=weights))
    return Examples(*(a[answers >= 0] for a in (evidence.features, numbers, allowed, answers)))


def _slots(form: Form, root: tuple[str, str | None] | None) -> Iterator[int]:
    return (slot for lemma, pos, slot, _ in form.shares if (lemma, pos) == root)


def fit(data: Examples, seed: int = 0) -> dict[str, Any]:
    """Return the network that Adagrad finds for a softmax over each example's allowed answers."""
    random = np.random.default_rng(seed)
    width, answers = data.numbers.shape[1], data.allowed.shape[1]
    network = {
        "features": np.zeros((context.BUCKETS + 1, _HIDDEN), np.float32),
        "inputs": random.normal(0, 0.1, (width, _HIDDEN)).astype(np.float32),
        "outputs": random.normal(0, 0.2, (_HIDDEN, answers)).astype(np.float32),
        "direct": np.zeros((width, answers), np.float32),
    }
    squares = {name: np.full_like(array, 1.0) for name, array in network.items()}
    for _ in progress(range(_EPOCHS), "Learning to read"):
        order = random.permutation(len(data.answers))
        for batch in np.array_split(order, len(order) // _BATCH + 1):
            features, numbers, allowed, right = (array[batch] for array in data)
            # A dropped feature goes to a spare row, which stays empty.
            features[random.random(features.shape) < _DROPOUT] = context.BUCKETS
            hidden, scores = context.forward(network, features, numbers)
            scores[~allowed] = -np.inf
            error = np.exp(scores - scores.max(axis=1, keepdims=True))
            error /= error.sum(axis=1, keepdims=True)
            error[np.arange(len(batch)), right] -= 1
            back = (error @ network["outputs"].T) * (hidden > 0)
            used, where = np.unique(features, return_inverse=True)
            uses = np.zeros((len(used), len(batch)), np.float32)
            uses[where, np.arange(len(batch))[:, None]] = features < context.BUCKETS
            steps: list[tuple[str, Any, Floats]] = [
                ("features", used, uses @ back),
                ("inputs", ..., numbers.T @ back),
                ("outputs", ..., hidden.T @ error),
                ("direct", ..., numbers.T @ error),
            ]
            for name, rows, gradient in steps:
                squares[name][rows] += gradient**2
                network[name][rows] -= _RATE * gradient / np.sqrt(squares[name][rows])
    network["features"] = network["features"][:-1] * np.float32(1 - _DROPOUT)
    return network
