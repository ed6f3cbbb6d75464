"""Teaching the text stage's network word classes, names and multiwords."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from random import Random

import numpy as np

from pylex import corpora
from pylex._support.files import StrPath
from pylex._support.parallel import batched
from pylex._support.progress import progress
from pylex.lexicons import Sense, open_lexicon
from pylex.text import Reader, network
from pylex.text.network import APART, CLASSES, DILATIONS, HASH_BITS, Floats, Inputs, Ints
from pylex.training import reading_labels as labels
from pylex.training import retyping, typed
from pylex.training.optimiser import Gradients, Parameters, Rows, dropout, minimise, softmax_loss
from pylex.training.reading_examples import Example, examples

WIDTH = 64
_EPOCHS, _BATCH = 5, 64
_DENSE_RATE, _EMBEDDING_RATE = 0.004, 0.03
_LEAST_USES = 15
"""A feature that is seen less often, copies included, gets no embedding."""
_RARE_USES, _FEATURE_DROPOUT = 60, (0.08, 0.5)
"""A feature that is seen n times is hidden at the rate 60 / (60 + n), within these limits."""
_VECTOR_DROPOUT = 0.2
_TYPED_COPIES, _KEYWORD_LISTS = 6, 3000
_RETYPED = 0.4
"""The share of dictionaries' examples that are retyped."""
_TEMPERATURES = np.linspace(0.8, 2.5, 18, dtype=np.float32)


def train(
    ewt: StrPath, path: StrPath = network.WEIGHTS, *, senses: Iterable[Sense] = (), seed: int = 0
) -> None:
    """Learn the network and write it to `path`.

    `ewt` is the English Web Treebank's training file. The examples of `senses` teach it too.
    """
    reader, random = Reader(open_lexicon()), Random(seed)
    groups = batched(
        passages(ewt, senses, reader, random), lambda passage: len(passage.sentences), 500
    )
    found = [
        one for group in progress(groups, "Reading") for one in examples(group, reader, random)
    ]
    held_out = [labels.from_semcor(one, reader.lexicon) for one in corpora.semcor("development")]
    parameters = fit(found, seed=seed)
    network.save(calibrated(parameters, stacked([*examples(held_out, reader, random)])), path)


def passages(
    ewt: StrPath, senses: Iterable[Sense], reader: Reader, random: Random
) -> Iterator[labels.Passage]:
    """Yield everything that the network learns from, with copies as people might type them."""
    lexicon = reader.lexicon
    semcor = [labels.from_semcor(document, lexicon) for document in corpora.semcor("train")]
    web = [*labels.from_treebank(ewt, lexicon)]
    lines = [*map(labels.from_typed, typed.lines(held_out=False))]
    typist = retyping.Typist([*web, *lines], reader, random)
    for passage in semcor:
        if len(passage.sentences[0].complete) == 1:  # Only its verbs are labelled.
            yield passage._replace(sentences=passage.sentences[::2])
            continue
        yield passage
        for sentence in random.sample(passage.sentences, len(passage.sentences) // 2):
            yield passage._replace(sentences=[typist.varied(sentence)])
    for passage in web:
        yield passage
        for sentence in passage.sentences:
            yield labels.Passage([typist.varied(sentence)])
    for sentence in labels.from_examples(lexicon, reader):
        yield labels.Passage([typist.retyped(sentence) if random.random() < _RETYPED else sentence])
    for _ in range(_KEYWORD_LISTS):
        yield labels.Passage([typist.keywords()])
    for [sentence], _ in lines:
        copies = [typist.renamed(typist.reworded(sentence)) for _ in range(_TYPED_COPIES)]
        copies += [typist.retyped(typist.reworded(sentence)) for _ in range(_TYPED_COPIES * 2 // 3)]
        yield from (labels.Passage([copy]) for copy in (sentence, *copies))
    for sentence in labels.from_examples(senses, reader):
        yield labels.Passage([sentence])
        if random.random() < _RETYPED:
            yield labels.Passage([typist.retyped(sentence)])


def fit(
    data: Sequence[Example], *, width: int = WIDTH, epochs: int = _EPOCHS, seed: int = 0
) -> Parameters:
    """Return the network that best gives the examples' answers."""
    random = np.random.default_rng(seed)
    parameters = initial(data, width, random)
    batches = [
        batch
        for _ in range(epochs)
        for batch in np.array_split(random.permutation(len(data)), len(data) // _BATCH + 1)
    ]

    dropout_rates = (_RARE_USES / (_RARE_USES + _uses(data))).clip(*_FEATURE_DROPOUT)

    def with_dropout(inputs: Inputs) -> Inputs:
        draws = random.random(inputs.features.shape)
        draws[:, 1] = draws[:, 0]  # A word's lemma would give it away.
        kept = draws >= dropout_rates[inputs.features]
        return inputs._replace(features=network.indexed(parameters, inputs).features * kept)

    def batch_loss(parameters: Parameters, batch: Ints) -> tuple[float, Gradients]:
        example = stacked([data[number] for number in batch])
        words, multiwords = with_dropout(example.words), with_dropout(example.multiwords)
        ones = np.ones((len(DILATIONS) + 1, len(words.places), width), np.float32)
        masks = dropout(ones, _VECTOR_DROPOUT, random)
        return loss(parameters, example._replace(words=words, multiwords=multiwords), masks)

    rates = dict.fromkeys(parameters, _DENSE_RATE) | {"embeddings": _EMBEDDING_RATE}
    minimise(batch_loss, parameters, batches, rates, damping=0.1, label="Learning to read")
    return parameters


def calibrated(parameters: Parameters, batch: Example) -> Parameters:
    """Return a network whose logits have the temperatures that suit sentences it has not seen."""
    vectors = network.read_words(parameters, network.indexed(parameters, batch.words))
    classes, names = network.score_words(parameters, vectors)
    multiwords = network.indexed(parameters, batch.multiwords)
    _, logits = network.score_multiwords(parameters, vectors, multiwords)
    possible, right = batch.multiword_answers.T
    heads = {
        "classes": (classes, batch.word_answers[:, 0]),
        "names": (names, batch.word_answers[:, 1]),
        "multiwords": (np.where(_members(possible, APART + 1), logits, -np.inf), right),
    }
    scaled = {}
    for name, (logits, right) in heads.items():
        losses = [_cross_entropy(logits / temperature, right)[0] for temperature in _TEMPERATURES]
        scaled[name] = parameters[name] / _TEMPERATURES[np.argmin(losses)]
    return parameters | scaled


def initial(data: Sequence[Example], width: int, random: np.random.Generator) -> Parameters:
    """Return a random network with an embedding for each feature that is common enough."""
    kept = _uses(data) >= _LEAST_USES

    def normal(*shape: int, gain: float = 1.0) -> Floats:
        return random.normal(0, gain / np.sqrt(np.prod(shape[:-1])), shape).astype(np.float32)

    numbers = data[0].words.numbers.shape[1]
    parameters: Parameters = {
        "index": (kept.cumsum() * kept).astype(np.uint16),
        "embeddings": np.zeros((kept.sum() + 1, width), np.float32),
        "word inputs": normal(numbers, width),
        "classes": normal(width, len(CLASSES)),
        "names": normal(width, 4),
        "multiword inputs": normal(numbers, width),
        "words": normal(3 * width, width),
        "multiwords": normal(width, APART + 1),
    }
    for layer in range(len(DILATIONS)):
        parameters[f"convolution {layer}"] = normal(3, width, width)
        parameters[f"bias {layer}"] = np.zeros(width, np.float32)
        parameters[f"projection {layer}"] = normal(width, width, gain=0.5)
    return parameters


def stacked(data: Sequence[Example]) -> Example:
    """Return several sentences as one batch."""
    words, word_answers, multiwords, multiword_answers = zip(*data, strict=True)
    starts = accumulate(map(len, word_answers), initial=0)
    moved = [
        (f, n, places + start) for (f, n, places), start in zip(multiwords, starts, strict=False)
    ]
    return Example(
        Inputs(*map(np.concatenate, zip(*words, strict=True))),
        np.concatenate(word_answers),
        Inputs(*map(np.concatenate, zip(*moved, strict=True))),
        np.concatenate(multiword_answers),
    )


def loss(parameters: Parameters, batch: Example, masks: Floats) -> tuple[float, Gradients]:
    """Return the cross-entropy of an indexed batch under dropout masks, and its gradients."""
    words, multiwords = batch.words, batch.multiwords
    trace: list[Floats] = []
    vectors = network.read_words(parameters, words, trace, masks)
    classes, names = network.score_words(parameters, vectors)
    hidden, logits = network.score_multiwords(parameters, vectors, multiwords)
    class_loss, by_class = _cross_entropy(classes, batch.word_answers[:, 0])
    name_loss, by_name = _cross_entropy(names, batch.word_answers[:, 1])
    possible, right = batch.multiword_answers.T
    logits = np.where(_members(possible, APART + 1), logits, -np.inf)
    multiword_loss, by_logit = _cross_entropy(logits, right)

    by_hidden = (by_logit @ parameters["multiwords"].T) * (hidden > 0)
    width = vectors.shape[1]
    gradients: dict[str, Floats | Rows] = {
        "classes": vectors.T @ by_class,
        "names": vectors.T @ by_name,
        "multiwords": hidden.T @ by_logit,
        "multiword inputs": multiwords.numbers.T @ by_hidden,
        "words": vectors[multiwords.places].reshape(-1, 3 * width).T @ by_hidden,
    }
    by_vector = by_class @ parameters["classes"].T + by_name @ parameters["names"].T
    by_part = (by_hidden @ parameters["words"].T).reshape(-1, 3, width)
    np.add.at(by_vector, multiwords.places, by_part)
    for layer, reach in reversed([*enumerate(DILATIONS)]):
        inputs, change = trace[2 * layer : 2 * layer + 2]
        gradients[f"projection {layer}"] = change.T @ by_vector
        by_tap = np.zeros((3, *inputs.shape), inputs.dtype)
        by_tap[1] = (by_vector @ parameters[f"projection {layer}"].T) * (change > 0) * masks[layer]
        linked = (words.places[reach:] >= reach)[:, None].astype(inputs.dtype)
        by_tap[0, :-reach] = by_tap[1, reach:] * linked
        by_tap[2, reach:] = by_tap[1, :-reach] * linked
        gradients[f"bias {layer}"] = by_tap[1].sum(axis=0)
        gradients[f"convolution {layer}"] = inputs.T @ by_tap
        for tap, weights in zip(by_tap, parameters[f"convolution {layer}"], strict=True):
            by_vector += tap @ weights.T
    by_vector *= masks[-1]
    gradients["word inputs"] = words.numbers.T @ by_vector
    gradients["embeddings"] = _by_row(
        [(words.features, by_vector), (multiwords.features, by_hidden)]
    )
    return class_loss + name_loss + multiword_loss, gradients


def _uses(data: Sequence[Example]) -> Ints:
    """Count the uses of each feature's hash."""
    hashes = [inputs.features.ravel() for one in data for inputs in (one.words, one.multiwords)]
    return np.bincount(np.concatenate(hashes), minlength=1 << HASH_BITS)


def _members(sets: Ints, size: int) -> np.typing.NDArray[np.bool_]:
    return np.asarray(sets[:, None] >> np.arange(size) & 1 > 0)


def _cross_entropy(logits: Floats, right: Ints) -> tuple[float, Floats]:
    """Return the loss of (items, answers) logits, and its gradient. An empty set costs nothing."""
    if not len(logits):
        return 0.0, logits
    members = _members(np.where(right, right, -1), logits.shape[1])
    starts = np.arange(0, logits.size, logits.shape[1])
    total, gradient = softmax_loss(logits.ravel(), starts, members.ravel())
    return total, gradient.reshape(logits.shape)


def _by_row(uses: Sequence[tuple[Ints, Floats]]) -> Rows:
    """Add up the gradients of items, (items, width), for each row that their features name."""
    rows = np.concatenate([features.ravel() for features, _ in uses])
    gradients = np.concatenate([gradient for _, gradient in uses])
    counts = np.concatenate([np.full(len(features), features.shape[1]) for features, _ in uses])
    items = np.repeat(np.arange(len(gradients)), counts)
    # The first row, of all that is unknown, stays empty.
    order = rows.argsort(kind="stable")[np.count_nonzero(rows == 0) :]
    starts = np.flatnonzero(np.diff(rows[order], prepend=0))
    return Rows(rows[order][starts], np.add.reduceat(gradients[items[order]], starts))
