"""Training on a user's corpus, and the file that holds the weights."""

import json
import random
import zipfile
from functools import cache

import numpy as np
import pytest

import pylex
from pylex import corpora, training
from pylex._support.files import LEXICON
from pylex._support.model import FORMAT, Model, load_model
from pylex.cli import main
from pylex.corpora import Document
from pylex.features.counts import counts
from pylex.methods import METHODS, shipped_model
from pylex.text import Reader
from pylex.training import adapting
from pylex.training.corpora import from_documents
from pylex.training.examples import examples
from pylex.training.regression import Choices, regress

# Nothing in the definitions tells the two senses apart: only a corpus can.
DICTIONARY = (
    "word,id,pos,definition\nblick,blick/a,noun,one kind\nblick,blick/b,noun,another kind\n"
)
CUES = {"blick/a": ["green", "wet"], "blick/b": ["loud", "angry"]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    chance, sentences, keys = random.Random(0), [], []
    for number in range(160):
        sense = chance.choice(list(CUES))
        words = f"<wf>We</wf><wf>saw</wf><wf>a</wf><wf>{chance.choice(CUES[sense])}</wf>"
        sentences.append(f'<sentence>{words}<instance id="t{number}">blick</instance></sentence>')
        keys.append(f"t{number} {sense}\n")
    (folder / "data.xml").write_text(f"<corpus><text>{''.join(sentences)}</text></corpus>")
    (folder / "gold.txt").write_text("".join(keys))
    (folder / "words.csv").write_text(DICTIONARY)
    assert train(folder, "weights.npz") == 0
    return folder


def train(folder, output, lexicon="words.csv"):
    arguments = [folder / "data.xml", folder / "gold.txt", "-o", folder / output]
    return main(["train", *map(str, arguments), "--lexicon", str(folder / lexicon)])


def test_a_corpus_teaches_what_the_dictionary_does_not(folder):
    def senses(**options):
        tagger = pylex.Tagger(lexicon=folder / "words.csv", **options)
        return [tagger.tag(f"I met a {cue} blick.").words[0].sense.id for cue in ("wet", "angry")]

    assert senses() != ["blick/a", "blick/b"]
    assert senses(weights=folder / "weights.npz") == ["blick/a", "blick/b"]


def test_a_large_corpus_refits_the_tables(folder, monkeypatch):
    monkeypatch.setattr(adapting, "LARGE", 100)
    assert train(folder, "large.npz") == 0
    tagger = pylex.Tagger(lexicon=folder / "words.csv", weights=folder / "large.npz")
    assert tagger.model.knows(tagger.lexicon)
    words = [tagger.tag(f"I met a {cue} blick.").words[0] for cue in ("wet", "angry")]
    assert [word.sense.id for word in words] == ["blick/a", "blick/b"]
    assert "labels" not in [reason.source for reason in words[1].reasons]


def semcor_uses(lemma):
    """Return a dictionary of a noun's senses that links to nothing, and SemCor's uses of them."""
    senses = [sense for _, sense in pylex.open_lexicon().entry(lemma) if sense.pos == "noun"]
    ids = {sense.id: f"{lemma}.{number}" for number, sense in enumerate(senses, 1)}
    uses = [
        ([other if other is token else other._replace(id=None) for other in sentence], ids[key])
        for document in semcor()
        for sentence in document.sentences
        for token in sentence
        if token.lemma == lemma and token.id and (key := min(document.gold[token.id])) in ids
    ]
    return pylex.open_lexicon(
        {lemma: [{"pos": "noun", "definition": s.definition} for s in senses]}
    ), uses


@cache
def semcor():
    return corpora.semcor("train")


def gain(lexicon, taught, tested):
    """Return how many more of a hundred uses are right after training."""

    def corpus(uses):
        gold = {t.id: frozenset([sense]) for tokens, sense in uses for t in tokens if t.id}
        return [Document("mine", [tokens for tokens, _ in uses], gold)]

    method, texts = METHODS["combined"], from_documents(corpus(tested), Reader(lexicon))
    models = shipped_model(method), training.train(corpus(taught), lexicon)
    before, after = (adapting._right(method, model, lexicon, texts)[0] for model in models)
    return round(100 * (after - before) / len(tested))


def test_small_corpora_do_no_clear_harm():
    gains = []
    for lemma in ("cell", "plant", "interest", "line", "school", "field"):
        lexicon, uses = semcor_uses(lemma)
        for seed in range(2):
            random.Random(seed).shuffle(uses)
            size = 20 + 12 * seed
            gains.append(gain(lexicon, uses[:size], uses[size:][:60]))
    assert min(gains) > -7, gains
    assert np.mean(gains) > 5, gains


def test_a_lopsided_corpus_does_not_favour_its_rare_senses():
    lexicon, uses = semcor_uses("cell")
    [battery] = [use for use in uses if use[1] == "cell.3"]
    for seed in range(3):
        random.Random(seed).shuffle(uses)
        box, biology = ([use for use in uses if use[1] == id] for id in ("cell.1", "cell.2"))
        taught = [*biology[:27], *box[:4], battery]
        # Senses come in runs, so a quarter of the corpus may hold all the uses of the rare ones.
        taught.sort(key=lambda use: use[1] == "cell.2", reverse=bool(seed))
        assert gain(lexicon, taught, biology[27:]) > 0


def test_training_again_gives_the_same_bytes_and_reports_its_score(folder, capsys):
    assert train(folder, "again.npz") == 0
    scores = load_model([folder / "again.npz"]).notes["held out"]
    assert scores["before"] < 60 < 95 < scores["after"]
    assert f"Of 160 held-out labels, {scores['before']}% were" in capsys.readouterr().err
    assert (folder / "again.npz").read_bytes() == (folder / "weights.npz").read_bytes()


def test_training_never_overwrites_an_input(folder, capsys):
    before = (folder / "gold.txt").read_text()
    assert train(folder, "gold.txt") == 1
    assert "exists" in capsys.readouterr().err
    assert (folder / "gold.txt").read_text() == before


def test_weights_for_another_dictionary_are_refused(folder):
    with pytest.raises(pylex.PylexError, match="another dictionary than wordnet"):
        pylex.Tagger(weights=folder / "weights.npz")
    with pytest.raises(pylex.PylexError, match="for the method 'contextual'"):
        pylex.Tagger(weights=LEXICON / "contextual.npz")
    with pytest.raises(pylex.PylexError, match="takes no encoder"):
        pylex.Tagger(encoder="any")
    with pytest.raises(pylex.PylexError, match="does not hold weights"):
        pylex.Tagger(weights=LEXICON / "neighbours.npz")


def test_labels_from_another_dictionary_are_refused(folder, capsys):
    assert train(folder, "wrong.npz", LEXICON / "glossary.csv") == 1
    assert "Only 0 of the corpus's labels" in capsys.readouterr().err


def test_labels_that_teach_nothing_are_reported(folder):
    [document] = corpora.read_corpus(folder / "data.xml", folder / "gold.txt")
    document.gold["t7"] = frozenset(["blick/z"])
    with pytest.warns(UserWarning, match="1 in all, the first on t7"):
        training.train([document], pylex.open_lexicon(folder / "words.csv"))


def test_a_documents_own_labels_are_taken_out_of_the_counts():
    wordnet = pylex.open_lexicon()
    texts = from_documents(corpora.semcor("train")[:1], Reader(wordnet))
    [example] = examples(texts[:1], wordnet, Model())
    left, _, rank = example.shared(counts)
    labels = [example.senses[c].id for c in np.flatnonzero(example.exact)]
    expected = [max(sense.frequency - labels.count(sense.id), 0) for sense in example.senses]
    assert left.tolist() == expected != counts(example).own.tolist()
    order = np.lexsort((rank, example.reading))
    assert (np.diff(left[order])[np.diff(example.reading) == 0] <= 0).all()


def test_regression_recovers_the_weights_behind_choices():
    chance = np.random.default_rng(0)
    features, truth = chance.normal(size=(12_000, 2)), np.array([1.0, -2.0])
    utility = (features @ truth + chance.gumbel(size=len(features))).reshape(-1, 3)
    right = (utility == utility.max(1, keepdims=True)).ravel()
    choices = Choices(np.arange(len(right)) // 3, right, np.zeros(len(right)), np.ones(len(right)))
    found = regress(features, choices, penalty=0.1, steps=50)
    assert found == pytest.approx(truth, abs=0.15)


def test_weights_come_back_as_saved(tmp_path):
    model = Model({"m": {"s": {"f": [1.5]}}}, {"a": np.arange(3)}, {"note": "é"})
    model.save(tmp_path / "w.npz")
    loaded = load_model([tmp_path / "w.npz"])
    assert (loaded.profiles, loaded.notes) == (model.profiles, model.notes)
    assert loaded.arrays["a"].tolist() == [0, 1, 2]


def test_bad_weights_are_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "later.npz", "w") as archive:
        archive.writestr("header.json", json.dumps({"format": FORMAT + 1}))
    (tmp_path / "text.npz").write_text("not weights")
    np.savez(tmp_path / "pickled.npz", a=np.array([{}], object))
    with zipfile.ZipFile(tmp_path / "pickled.npz", "a") as archive:
        archive.writestr("header.json", json.dumps({"format": FORMAT, "profiles": {}, "notes": {}}))
    causes = {
        "later": "later pylex",
        "text": "damaged",
        "pickled": "damaged",
        "absent": "Cannot read",
    }
    for name, cause in causes.items():
        with pytest.raises(pylex.PylexError, match=cause):
            pylex.Tagger(weights=tmp_path / f"{name}.npz")


def test_the_shipped_weights_are_small():
    assert (LEXICON / "combined.npz").stat().st_size < 15_000_000
