"""Teaching the text stage's network."""

from random import Random

import numpy as np
import pytest

from pylex import corpora
from pylex.lexicons import open_lexicon
from pylex.text import Reader, network
from pylex.training import reading, reading_labels, typed
from pylex.training.reading_examples import examples
from pylex.training.retyping import Typist

TREEBANK = """# newdoc
# text = Kim gave it up.
1\tKim\tKim\tPROPN\tNNP\t_\t2\tnsubj\t_\t_
2\tgave\tgive\tVERB\tVBD\t_\t0\troot\t_\t_
3\tit\tit\tPRON\tPRP\t_\t2\tobj\t_\t_
4\tup\tup\tADP\tRP\t_\t2\tcompound:prt\t_\t_
5\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_

"""


@pytest.fixture(scope="module")
def reader():
    return Reader(open_lexicon())


@pytest.fixture(scope="module")
def data(reader):
    passage = reading_labels.from_semcor(corpora.semcor("development")[0], reader.lexicon)
    return [*examples([passage], reader, Random(0))]


def test_the_gradient_is_that_of_the_loss(data):
    random = np.random.default_rng(0)
    parameters = reading.initial(data, 6, random)
    learned = [name for name in parameters if name != "index"]
    parameters |= {name: random.normal(0, 0.3, parameters[name].shape) for name in learned}
    batch = reading.stacked(data[:8])
    words, multiwords = (network.indexed(parameters, part) for part in batch[::2])
    batch = batch._replace(words=words, multiwords=multiwords)
    assert len(multiwords.places)
    mask = random.random((len(network.DILATIONS) + 1, len(words.places), 6))
    _, gradients = reading.loss(parameters, batch, mask)
    table = np.zeros_like(parameters["embeddings"])
    table[gradients["embeddings"].rows] = gradients["embeddings"].values
    for name, gradient in {**gradients, "embeddings": table}.items():
        step = random.normal(0, 1e-5, gradient.shape)
        step[0] *= name != "embeddings"
        up, down = (
            reading.loss({**parameters, name: parameters[name] + change}, batch, mask)[0]
            for change in (step, -step)
        )
        assert (up - down) / 2 == pytest.approx((gradient * step).sum(), rel=0.02, abs=1e-8), name


def test_training_learns_a_corpus_and_repeats_itself(data, tmp_path):
    for name in "ab":
        network.save(reading.fit(data, width=24, epochs=30), tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    learned, batch = network.trained(tmp_path / "a"), reading.stacked(data)
    vectors = network.read_words(learned, network.indexed(learned, batch.words))
    answers, right = (
        network.score_words(learned, vectors)[0].argmax(axis=1),
        batch.word_answers[:, 0],
    )
    assert (right >> answers & 1)[right > 0].mean() > 0.85


def test_a_treebank_teaches_names_and_particles(reader, tmp_path):
    (tmp_path / "web.conllu").write_text(TREEBANK)
    passages = [*reading_labels.from_treebank(tmp_path / "web.conllu", reader.lexicon)]
    [example] = examples(passages, reader, Random(0))
    assert example.word_answers[:, 1].tolist() == [0b1110, 1, 1, 1, 1]
    assert example.multiword_answers[0, 1] == 1 << 3  # An inflected verb


def test_the_typed_lines_are_well_formed_and_a_fifth_is_held_out():
    held, taught = ([*typed.lines(held_out=held_out)] for held_out in (True, False))
    assert len(held) == (len(held) + len(taught)) // 5 > 500
    assert {line.text for line in held}.isdisjoint(line.text for line in taught)
    for _, text, spans in held + taught:
        assert "/" not in text, text
        assert all(text[s.start : s.end].strip() == text[s.start : s.end] != "" for s in spans)


def test_copies_keep_their_labels_on_whole_words(reader):
    passages = [*map(reading_labels.from_typed, typed.lines(held_out=True))][::5]
    typist = Typist(passages, reader, Random(0))
    changed = 0
    for [sentence], _ in passages:
        copy = typist.renamed(typist.reworded(sentence))
        changed += copy.text != sentence.text
        assert len(typist.retyped(copy).text) == len(copy.text)
        for old, new in zip(sentence.labels, copy.labels, strict=True):
            assert copy.text[new.end : new.end + 1] == sentence.text[old.end : old.end + 1]
    assert changed > len(passages) / 2
