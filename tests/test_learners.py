"""The learners' gradients, and the training of the shipped weights in miniature."""

from collections import Counter
from itertools import islice

import numpy as np
import pytest
from gradients import check_gradients
from scipy.sparse import csr_array

import pylex
from pylex import corpora
from pylex._support.model import Model, load_model, load_shipped
from pylex.cli import main
from pylex.features.derived import hashes
from pylex.features.encoder.head import DOUBTS
from pylex.features.encoder.transformer import open_encoder
from pylex.features.findings import NAME, NO_FIT, TOGETHER
from pylex.features.vectors import unit, word_vectors
from pylex.methods import METHODS
from pylex.text import Reader
from pylex.training import corpora as texts
from pylex.training import curriculum, expectations, glossaries, head, masc, shipped, typed
from pylex.training import word_vectors as vector_training
from pylex.training.optimiser import softmax_loss

SMALL = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_of_the_softmax(seed):
    random = np.random.default_rng(seed)
    starts, right = np.array([0, 3, 4]), np.array([1, 0, 1, 1, 0, 0, 1, 0], bool)
    importance, absent = random.random(3), np.where(np.arange(8) == 5, -np.inf, 0)

    def loss(parameters):
        value, gradient = softmax_loss(parameters["logits"] + absent, starts, right, importance)
        return value, {"logits": gradient}

    check_gradients(loss, {"logits": random.normal(size=8)}, seed)


@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_of_the_expectations(seed):
    normal = np.random.default_rng(seed).standard_normal
    batch = expectations.Batch(
        roles=normal((3, 10)),
        marks=csr_array(normal((3, 6)).clip(0)),
        sizes=np.array([2, 3, 2]),
        senses=normal((7, 5)),
        right=np.array([1, 0, 0, 1, 1, 0, 1], bool),
        prior=normal(7),
    )
    maps = {name: normal((n, 4)) / 3 for name, n in (("roles", 10), ("marks", 6), ("senses", 5))}
    check_gradients(lambda maps: expectations.loss(maps, batch), maps, seed)


@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_of_the_head(seed):
    normal, first = np.random.default_rng(seed).standard_normal, len(DOUBTS)
    # The first word has two groups of options, and the last is labelled only as a name.
    batch = head.Batch(
        states=normal((3, 6)),
        texts=normal((4, 5)),
        traits=csr_array(normal((4, 9)).clip(0)),
        sizes=np.array([4, 3, 2]),
        options=np.array([first, first + 1, first, 0, first + 1, first + 2, first + 3, 1, 2]),
        opens=np.array([1, 0, 0.3, 0, 1, 0, 0, 1, 0]),
        right=np.array([1, 0, 1, 0, 0, 1, 1, 0, 1], bool),
        prior=normal(9),
        answers=np.array([first, first + 2, -1]),
    )
    shapes = {"direct": (6, 3), "hidden": (6, 8), "output": (8, 3), "texts": (5, 3)}
    shapes |= {"doubts": (first, 3), "traits": (9, 3)}
    parameters = {name: normal(shape) / 3 for name, shape in shapes.items()}
    check_gradients(lambda parameters: head.loss(parameters, batch), parameters, seed)


def test_word_vectors_put_related_words_together(miniature, monkeypatch):
    encoder = open_encoder(SMALL)
    words = ["money", "cash", "fish", "trout"]
    monkeypatch.setattr(vector_training, "_GRAPH_DIMENSIONS", 4)
    monkeypatch.setattr(encoder, "tokenizer", _Vocabulary(encoder.tokenizer, words))
    arrays = vector_training.learn_word_vectors(miniature, encoder)
    assert arrays.keys() == load_shipped("word_vectors.npz").arrays.keys()
    keys = np.column_stack([hashes(words)] * 2)
    money, cash, fish, trout = unit(word_vectors(Model(arrays=arrays), keys))
    assert min(money @ cash, fish @ trout) > max(money @ trout, fish @ cash) + 0.2


class _Vocabulary:
    """A tokenizer that lists only a few of its words."""

    def __init__(self, tokenizer, words):
        self.encode, self.get_vocab = tokenizer.encode, lambda: words


@pytest.fixture
def small_world(monkeypatch):
    """Shrink SemCor and the written sentences to samples, and the dictionaries to their words."""
    documents = [
        each._replace(sentences=each.sentences[:12]) for each in corpora.semcor("development")
    ]
    written = list(islice(texts.written(), 0, None, 150))
    written += [pair for pair in texts.written() if " crane " in pair[0].text]
    lines = {
        held: list(typed.lines(held_out=held))[:: 40 if not held else 10] for held in (False, True)
    }
    wordnet, modern = pylex.open_lexicon(), list(pylex.open_lexicon("modern"))[::60]
    uses = Counter(t.lemma for d in documents for s in d.sentences for t in s if t.id)
    lemmas = [lemma for lemma, count in uses.items() if count > 2 or "_" in lemma]
    lemmas += [min(x.senses).partition("%")[0] for one, _ in written for x in one.labels.values()]
    lemmas += [sense.lemma for sense in modern]
    # Names that are also words, and words that only seem to be multiwords, teach the doubts.
    read = Reader(wordnet).read("\n\n".join(line.text for line in lines[True]))
    lemmas += [token.lemma for sentence in read for token in sentence.tokens if token.name]
    for multiword in (multiword for sentence in read for multiword in sentence.multiwords):
        lemmas += [multiword.token.lemma, *multiword.token.lemma.split("_")]
    entries = map(wordnet.entry, dict.fromkeys(map(wordnet.fold, lemmas)))
    senses = [sense for entry in entries if len(entry) < 12 for _, sense in entry]
    small = {
        "wordnet": curriculum._compiled(senses, "wordnet"),
        "modern": curriculum._compiled(modern, "modern"),
    }

    def open_small(spec="wordnet"):
        return small[spec] if isinstance(spec, str) else pylex.open_lexicon(spec)

    for module in (curriculum, glossaries):
        monkeypatch.setattr(module, "open_lexicon", open_small)
    monkeypatch.setattr(shipped, "semcor", lambda _: documents[:10])
    monkeypatch.setattr(curriculum, "semcor", lambda _: documents[10:])
    recent = {held: list(islice(masc.passages(held_out=held), 3)) for held in (False, True)}
    monkeypatch.setattr(masc, "passages", lambda held_out: recent[held_out])
    monkeypatch.setattr(texts, "written", lambda: written)
    monkeypatch.setattr(typed, "lines", lambda held_out: lines[held_out])
    return pylex.open_lexicon(list(small.values()))


@pytest.mark.parametrize(
    ("method", "options"), [("combined", []), ("contextual", ["--encoder", SMALL])]
)
def test_the_shipped_weights_are_rebuilt_in_miniature(small_world, tmp_path, method, options):
    path = tmp_path / "weights.npz"
    assert main(["train", "--method", method, *options, "-o", str(path)]) == 0
    model, real = load_model([path]), load_shipped(METHODS[method].trained[-1])
    assert model.profiles.keys() == real.profiles.keys()
    assert model.arrays.keys() >= real.arrays.keys()
    weights = model.profiles[method]
    assert weights.keys() >= {NAME, NO_FIT, TOGETHER, "labels", *METHODS[method].optional}
    for profile in model.profiles.values():
        assert np.isfinite([x for own in profile.values() for w in own.values() for x in w]).all()
    assert weights["frequency"]["share"][0] > 0
    assert "has rivals" in model.profiles[f"{method}/glossary"]["glossary"]

    tagger = pylex.Tagger(method, lexicon=small_world, weights=path)
    [crane] = [w for w in tagger.tag("A crane lifted the steel beam.").words if w.lemma == "crane"]
    assert crane.pos == "noun"
    assert 0 < crane.confidence < 1
