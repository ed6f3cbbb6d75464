"""The labels for MASC, and the teaching that adds to them."""

from functools import cache
from itertools import islice

import pytest

import pylex
from pylex._support.model import load_shipped
from pylex.methods import METHODS
from pylex.training import masc, teaching


@cache
def texts(held_out):
    return {
        name: " ".join(word.text for sentence in sentences for word in sentence)
        for name, sentences in masc.passages(held_out=held_out)
    }


def test_every_label_is_a_sense_of_the_word_that_it_points_at():
    lexicon, words = pylex.open_lexicon(["wordnet", "modern"]), texts(False) | texts(True)
    labels = list(masc.model_labels())
    assert len({label[:3] for label in labels}) == len(labels)
    sample = [*labels[::20], *islice(masc.sure_labels(), 0, None, 20)]
    strays = []
    for name, start, end, keys in sample:
        lemmas = {lemma for lemma, _ in lexicon.roots(lexicon.fold(words[name][start:end]))}
        ids = {sense.id for lemma in lemmas for _, sense in lexicon.entry(lemma)}
        strays += set(keys.split()) - ids
    # The text stage also mends spellings, which the dictionary alone cannot.
    assert len(strays) < 0.02 * len(sample)


def test_nothing_is_taught_from_held_out_passages_or_the_standard_tests_newspaper():
    assert not texts(False).keys() & texts(True).keys()
    assert not [name for name in texts(False) | texts(True) if name.startswith("wsj")]
    assert set(load_shipped("sure_labels.npz").arrays["passage"].tolist()) <= texts(False).keys()


@pytest.mark.parametrize("most", [1, 3])
def test_a_teacher_labels_sure_words_that_have_no_label(monkeypatch, most):
    some = list(islice(masc.passages(held_out=False), 6))
    monkeypatch.setattr(masc, "passages", lambda held_out: some)
    monkeypatch.setattr(teaching, "_MOST_USES", most)
    monkeypatch.setattr(teaching, "_MOST_UNAMBIGUOUS_USES", most)
    taught = teaching.teach(METHODS["combined"])
    labels = list(zip(*(taught[column].tolist() for column in masc.COLUMNS), strict=True))
    keys = [label[3] for label in labels]
    assert len(labels) > 100
    assert max(map(keys.count, keys)) == most
    assert not {label[:3] for label in labels} & {label[:3] for label in masc.model_labels()}
