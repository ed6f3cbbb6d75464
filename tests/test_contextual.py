"""The encoder source, with the smallest real model that serves and a tiny training run."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax

import pylex
from pylex._support.files import LEXICON
from pylex._support.model import load_model
from pylex.corpora import Document
from pylex.errors import PylexError
from pylex.features.encoder import windows
from pylex.features.encoder.head import Head, project
from pylex.features.encoder.onnx_export import _Graph
from pylex.features.encoder.store import stored
from pylex.features.encoder.transformer import Transformer, _session, open_encoder
from pylex.methods import METHODS, shipped_model
from pylex.solving.constraints import Pin
from pylex.text import Given, Reader
from pylex.training import adapting, contextual, train
from pylex.training.corpora import from_documents, quotations

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
LABELLED = {
    "bass.2": "We caught a {} in the lake|A {} swam past the boat|He grilled the {} for dinner",
    "bass.1": "She sings {} in the choir|Turn up the {} on the stereo|He plays {} in a band",
    "bank.2": "The {} approved my loan|Robbers held up the {} downtown|The {} raised its fees",
    "bank.1": "Reeds grew on the muddy {}|We rowed to the far {}|Otters dig in the {}",
}
TEXT = "They hooked a bass from the boat. The bank refused a mortgage."


def run_python(code, **variables):
    command, env = [sys.executable, "-c", code], os.environ | variables
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


def scores(tagger, text=TEXT):
    return [(word.sense.id, word.reasons) for word in tagger.tag(text).words]


@pytest.fixture(scope="module")
def small():
    return open_encoder(SMALL)


@pytest.fixture(scope="module")
def corpus():
    document = Document("tiny", [], {})
    for ending in ("", "again", "once", "yesterday", "too"):
        for sense, sentences in LABELLED.items():
            for sentence in sentences.split("|"):
                lemma, id = sense[:-2], str(len(document.gold))
                document.gold[id] = frozenset([sense])
                words = f"{sentence} {ending} .".split()
                target = Given(lemma, lemma, id=id)
                document.sentences.append([target if w == "{}" else Given(w) for w in words])
    return [document]


@pytest.fixture(scope="module")
def weights(corpus, miniature, tmp_path_factory):
    path = tmp_path_factory.mktemp("weights") / "small.npz"
    train(corpus, miniature, method="contextual", encoder=SMALL).save(path)
    return path


@pytest.fixture(scope="module")
def tagger(weights, miniature):
    return pylex.Tagger("contextual", lexicon=miniature, weights=weights)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "model").mkdir()
    for file in FILES:
        shutil.copyfile(hf_hub_download(SMALL, file), tmp_path / "model" / file)
    return tmp_path / "model"


@pytest.fixture
def scratch_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PYLEX_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def reference(ids):
    """Run the model in 32 bits, straight from its published weights."""
    w = load_file(hf_hub_download(SMALL, "model.safetensors"))

    def dense(x, name):
        return x @ w[f"{name}.weight"].T + w[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * w[f"{name}.LayerNorm.weight"] + w[f"{name}.LayerNorm.bias"]

    rows = {"word": ids, "position": range(len(ids)), "token_type": 0}
    x = sum(w[f"embeddings.{kind}_embeddings.weight"][row] for kind, row in rows.items())
    x = norm(x, "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(6)):
        q, k, v = (
            dense(x, f"{layer}.attention.self.{part}").reshape(-1, 12, 32).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        mixed = (softmax(q @ k.mT / 32**0.5, axis=2) @ v).swapaxes(0, 1).reshape(x.shape)
        x = norm(x + dense(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        inner = dense(x, f"{layer}.intermediate.dense")
        inner *= (1 + erf(inner / 2**0.5)) / 2
        x = norm(x + dense(inner, f"{layer}.output.dense"), f"{layer}.output")
    return x


def test_eight_bits_agree_with_the_published_weights(small):
    ours, exact = small.states(small.pieces(TEXT), [6]), reference(small.tokenizer.encode(TEXT).ids)
    assert np.linalg.norm(ours - exact[1:-1]) < 0.1 * np.linalg.norm(ours)


def test_the_largest_products_do_not_overflow(tmp_path):
    graph, ones = _Graph(None, {"hidden_size": 64}), np.ones((1, 64), np.float32)
    graph.save(graph.product("x", ones, np.zeros(1, np.float32)), tmp_path / "sum.onnx")
    [total] = _session(tmp_path / "sum.onnx").run(None, {"x": ones[None]})
    assert total.item() == pytest.approx(64, rel=0.01)


def test_the_head_learns_from_labels(tagger):
    words = tagger.tag(TEXT).words
    assert [word.sense.id for word in words] == ["bass.2", "bank.2"]
    for word in words:
        points = {reason.source: reason.points for reason in word.reasons}
        rival = {reason.source: reason.points for reason in word.alternatives[0].reasons}
        assert points.get("encoder", 0) > rival["encoder"]
        assert sum(points.values()) == word.score


def test_training_again_gives_the_same_bytes(corpus, miniature, weights, tmp_path):
    train(corpus, miniature, method="contextual", encoder=SMALL).save(tmp_path / "again.npz")
    assert (tmp_path / "again.npz").read_bytes() == weights.read_bytes()


def test_training_resumes_without_encoding_again_unless_the_text_is_a_users(
    corpus, miniature, monkeypatch
):
    own, encoders = from_documents(corpus, Reader(miniature)), contextual.Encoders(SMALL)
    public = [replace(text, origin="written") for text in own]
    head = encoders.fit_head(public, miniature)
    monkeypatch.setattr(Transformer, "states", lambda *_, **__: 1 / 0)
    np.testing.assert_equal(encoders.fit_head(public, miniature), head)
    with pytest.raises(ZeroDivisionError):
        encoders.fit_head(own, miniature)


@pytest.fixture
def small_shipped(weights, monkeypatch):
    """Let the tiny weights stand in for the shipped ones, whose encoder is a large download."""
    model = shipped_model(METHODS["contextual"]).overlaid(load_model([weights]))
    for module in (adapting, contextual):
        monkeypatch.setattr(
            module, "shipped_model", lambda m: model if m.encodes else shipped_model(m)
        )
    return model


@pytest.mark.parametrize(("right", "wrong"), [("perch.1", "perch.2"), ("perch.2", "perch.1")])
def test_adapting_moves_the_head_and_keeps_the_sources_weights(
    small_shipped, weights, tmp_path, right, wrong
):
    def margin(path):
        tagger = pylex.Tagger("contextual", lexicon=lexicon, weights=path)
        [word] = tagger.tag("They saw a perch.").words
        points = {
            option.sense.id: sum(r.points for r in option.reasons if r.source == "encoder")
            for option in (word, *word.alternatives)
        }
        return points[right] - points[wrong]

    lexicon = pylex.open_lexicon({"perch": ["a bar for a bird", "a fish"]})
    ids = list(map(str, range(20)))
    sentences = [[Given("We"), Given("saw"), Given("perch", "perch", id=id)] for id in ids]
    document = Document("mine", sentences, dict.fromkeys(ids, frozenset([right])))
    texts = from_documents([document], Reader(lexicon))
    adapted = contextual.refit(contextual.Encoders(SMALL), [], texts, lexicon)
    adapted.save(tmp_path / "mine.npz")
    assert adapted.profiles["contextual"] == small_shipped.profiles["contextual"]
    assert margin(tmp_path / "mine.npz") > margin(weights)


def test_a_small_corpus_keeps_the_head_and_becomes_labels(
    small_shipped, corpus, miniature, tmp_path
):
    model = train(corpus, miniature, method="contextual", encoder=SMALL)
    assert np.array_equal(model.arrays["encoder.direct"], small_shipped.arrays["encoder.direct"])
    model.save(tmp_path / "mine.npz")
    tagger = pylex.Tagger("contextual", lexicon=miniature, weights=tmp_path / "mine.npz")
    words = tagger.tag(TEXT).words
    assert [word.sense.id for word in words] == ["bass.2", "bank.2"]
    assert all("labels" in [reason.source for reason in word.reasons] for word in words)


def test_labels_apply_under_the_encoder(weights):
    rows = [
        {"text": "We hooked a blick in the lake.", "word": "blick", "sense": "blick.1"},
        {"text": "The choir sang a blick.", "word": "blick", "sense": "blick.2"},
    ]
    lexicon = {"blick": ["one kind", "another kind"]}
    tagger = pylex.Tagger("contextual", lexicon=lexicon, weights=weights, labels=rows)
    results = tagger.tag_many(["They caught a blick in the river.", "She sang a blick in church."])
    assert [result.words[0].sense.id for result in results] == ["blick.1", "blick.2"]


def test_only_the_same_encoders_and_language_adapt(small_shipped, miniature):
    spanish = pylex.open_lexicon({"banco": ["un asiento", "una empresa"]}, language="spanish")
    encoders = contextual.Encoders(SMALL)
    assert encoders.are_shipped(miniature)
    assert not encoders.are_shipped(spanish)
    encoders.reader = SimpleNamespace(fingerprint="other")
    assert not encoders.are_shipped(miniature)


def test_a_rare_word_with_one_sense_needs_no_vector_of_its_definition(weights, monkeypatch):
    lexicon = {"perch": {"definition": "a fish", "frequency": 1}}
    tagger = pylex.Tagger("contextual", lexicon=lexicon, weights=weights)
    monkeypatch.setattr(Head, "_computed", pytest.fail)
    assert [word.sense.id for word in tagger.tag("They hooked a perch.").words] == ["perch.1"]


def test_a_corpus_without_known_labels_is_refused(miniature):
    document = Document("d", [[Given("bank", "bank", id="1")]], {"1": frozenset(["nothing"])})
    with pytest.raises(PylexError, match="Only 0 of the corpus's labels"):
        train([document], miniature, method="contextual", encoder=SMALL)


def test_a_dictionarys_examples_become_labelled_texts():
    senses = [
        {"definition": "to resign", "examples": ["She gave up at last", "Nothing here"]},
        {"definition": "to hand over"},
    ]
    lexicon = pylex.open_lexicon({"give up": senses})
    [(text, labels)] = quotations(lexicon, lexicon)
    found = {text[start:end]: label.senses for (start, end), label in labels.items()}
    assert found == {"gave up": {"give_up.1"}}


def test_pins_overrule_the_encoder(tagger):
    assert tagger.tag(TEXT, constraints=[Pin("bass", "bass.1")]).words[0].sense.id == "bass.1"


def test_a_dictionary_that_was_never_seen_needs_only_definitions(weights):
    entries = {"perch": ["the lowest voice or sound", "a fish that lives in a river"]}
    tagger = pylex.Tagger("contextual", lexicon=entries, weights=weights)
    [word] = tagger.tag("They hooked a perch from the boat.").words
    assert any(reason.source == "encoder" for reason in word.alternatives[0].reasons + word.reasons)


def test_a_dictionary_in_another_language_is_refused(weights):
    entries = {"banco": ["un asiento largo", "una empresa de dinero"]}
    tagger = pylex.Tagger("contextual", lexicon=entries, language="spanish", weights=weights)
    with pytest.raises(PylexError, match="trained on English"):
        tagger.tag("El banco.")


def test_results_depend_on_neither_cache_nor_batch_nor_threads(tagger, request, monkeypatch):
    expected = scores(tagger)
    request.getfixturevalue("scratch_cache")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    tagger.tag("A note on the river bank.")
    assert scores(tagger) == scores(tagger) == expected
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    [_, result] = tagger.tag_many(["The goose ate ice cream.", TEXT])
    assert [(word.sense.id, word.reasons) for word in result.words] == expected


def test_taggers_pickle(tagger):
    assert scores(pickle.loads(pickle.dumps(tagger))) == scores(tagger)


@pytest.mark.parametrize(
    "filler",
    ["and so on " * 400, "x" * 50_000, "😀é中 " * 300, "[MASK] <mask> [SEP]", "\ud800 \u200b \0"],
    ids=["run-on", "long token", "unicode", "special pieces", "unprintable"],
)
def test_no_word_is_lost(tagger, filler):
    words = tagger.tag(f"The bass {filler} the bank").words
    assert [word.text for word in words] == ["bass", "bank"]


@pytest.mark.parametrize("text", ["", " \n", "Of the."])
def test_text_without_words(tagger, text):
    assert tagger.tag(text).words == ()


def test_windows_keep_every_token_and_whole_sentences():
    random = np.random.default_rng(0)
    sentences = [[[n] * random.integers(1, 4)] * random.integers(1, 150) for n in range(50)]
    packed = list(windows.windows(sentences))
    assert list(chain(*packed)) == list(chain(*sentences))
    assert max(len(list(chain(*window))) for window in packed) <= windows.WINDOW
    for sentence in sentences:
        if len(list(chain(*sentence))) <= windows.WINDOW:
            assert sum(sentence[0] in window for window in packed) == 1


def test_split_tokens_are_spelled_like_running_text(small, tagger):
    [given] = tagger.reader.given([[Given(w) for w in ["``", "It", "'s", "a", "bank", ".", "''"]]])
    [read] = tagger.reader.read("“It’s a bank.”")
    assert windows.spell(small, given) == windows.spell(small, read)


def test_a_masked_word_head_scores_candidate_words(small, folder, tagger, scratch_cache):
    [segment] = tagger.reader.read("The bank lent money.")
    assert windows.odds(small, segment, 1, ["bank", "bunk"]) == [0, 0]
    # This model was published without a head, so it gets one that only likes "bunk".
    tensors = load_file(folder / "model.safetensors")
    bias = np.zeros(len(tensors["embeddings.word_embeddings.weight"]), np.float32)
    bias[small.pieces("bunk")] = 30
    tensors["cls.predictions.bias"] = bias
    for name, source in (("dense", "pooler.dense"), ("LayerNorm", "embeddings.LayerNorm")):
        for part in ("weight", "bias"):
            tensors[f"cls.predictions.transform.{name}.{part}"] = tensors[f"{source}.{part}"].copy()
    save_file(tensors, folder / "model.safetensors")
    bank, bunk, long = windows.odds(open_encoder(str(folder)), segment, 1, ["bank", "bunk", "bnkx"])
    assert long < bank < -10 < bunk <= 0


def test_a_folder_serves_only_if_it_holds_the_same_encoder(
    tagger, weights, miniature, folder, request
):
    def from_folder():
        encoder = f"{folder},{folder}"
        return pylex.Tagger("contextual", lexicon=miniature, weights=weights, encoder=encoder)

    expected = scores(tagger)
    request.getfixturevalue("scratch_cache")
    assert scores(from_folder()) == expected
    tensors = load_file(folder / "model.safetensors")
    tensors["embeddings.LayerNorm.bias"] += 1
    save_file(tensors, folder / "model.safetensors")
    with pytest.raises(PylexError, match="is not the copy of"):
        pylex.Tagger("contextual", lexicon=miniature, weights=weights, encoder=folder)


def test_the_shipped_vectors_are_the_shipped_heads_own():
    arrays, definer = load_model([LEXICON / "contextual.npz"]).arrays, open_encoder(SMALL)
    wordnet = pylex.open_lexicon()
    ids = [sense.concept for word in ("crane", "aardwolf") for sense in wordnet.senses(word)]

    def vectors(arrays):
        return Head(arrays, definer, definer).concepts(wordnet, ids)[0]

    computed = vectors({name: a for name, a in arrays.items() if not name.startswith("ready.")})
    error = np.linalg.norm(vectors(arrays) - computed, axis=1) / np.linalg.norm(computed, axis=1)
    assert 0 < error[:-1].min() <= error.max() < 0.1
    assert error[-1] == 0
    assert (vectors({**arrays, "ready.head": np.array("another")}) == computed).all()


def test_the_shipped_weights_refuse_another_encoder(miniature):
    with pytest.raises(PylexError, match="roberta-base"):
        pylex.Tagger("contextual", lexicon=miniature, encoder=SMALL)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.safetensors", None, "lacks model.safetensors"),
        ("model.safetensors", "cut short", "Cannot use the encoder"),
        ("tokenizer.json", "{", "Cannot use the encoder"),
        ("config.json", json.dumps({"model_type": "gpt2"}), "gpt2"),
    ],
)
def test_an_unusable_folder_is_named(folder, scratch_cache, file, content, message):
    (folder / file).unlink()
    if content:
        (folder / file).write_text(content)
    with pytest.raises(PylexError, match=message):
        open_encoder(str(folder))


def test_a_name_that_cannot_be_fetched_says_what_to_do(tmp_path, scratch_cache):
    with pytest.raises(PylexError, match="give --encoder a folder"):
        open_encoder(str(tmp_path / "absent"))


def test_a_converted_encoder_needs_neither_hub_nor_converter(small):
    done = run_python(
        "import sys; from pylex.features.encoder.transformer import open_encoder\n"
        f"open_encoder({SMALL!r}).states([2000], [1])\n"
        "print({'huggingface_hub', 'onnx', 'torch'} & set(sys.modules))"
    )
    assert done.stdout == "set()\n", done.stderr


def test_onnx_runtime_keeps_no_telemetry(tmp_path):
    done = run_python(
        f"import os; os.environ['HOME'] = os.environ['XDG_CACHE_HOME'] = {str(tmp_path)!r}\n"
        "os.environ.pop('ORT_DISABLE_TELEMETRY', None)\n"
        "import pylex.features.encoder.transformer"
    )
    assert (done.returncode, list(tmp_path.rglob("deviceid"))) == (0, [])


def test_without_the_extra_the_message_says_what_to_install():
    done = run_python(
        "import sys; sys.modules['onnxruntime'] = None\n"
        "from pylex.cli import main; sys.exit(main(['tag', '--method', 'contextual', 'A bank.']))"
    )
    assert done.returncode == 1
    assert "pylex[contextual]" in done.stderr
    assert "Traceback" not in done.stderr


def lengths(keys):
    return np.array([[len(key), 1 / 3] for key in keys], np.float32)


def test_a_store_computes_each_vector_once(scratch_cache):
    first = stored("test", ["a", "it's", "a"], lengths)
    assert np.array_equal(stored("test", ["a", "it's", "a"], pytest.fail), first)


def test_threads_share_a_store(scratch_cache):
    batches = [["x" * size for size in range(start, start + 300)] for start in range(8)]
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda keys: stored("test", keys, lengths)[:, 0].tolist(), batches)
    assert list(found) == [list(map(len, keys)) for keys in batches]


def test_a_damaged_store_is_rebuilt(scratch_cache):
    expected = stored("test", ["a"], lengths)
    next(Path(scratch_cache).rglob("*.sqlite")).write_bytes(b"not a database" * 100)
    assert np.array_equal(stored("test", ["a"], lengths), expected)


def test_leaving_pieces_out_of_the_last_layer_changes_no_other(small):
    pieces, wanted = small.pieces(TEXT), np.array([1, 2, 7])
    whole = small.states(pieces, [4, 5])
    np.testing.assert_allclose(small.states(pieces, [4, 5], wanted), whole[wanted], atol=0.02)


def test_a_head_remembers_each_labelled_concept(tagger):
    head = Head(tagger.model.arrays, open_encoder(SMALL), open_encoder(SMALL))
    vectors, uses = head.prototypes([*LABELLED, "never labelled"])
    assert uses.tolist() == [15, 15, 15, 15, 0]
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), [1, 1, 1, 1, 0], atol=1e-5)


def test_a_head_of_format_1_tags_without_any_part_of_the_shipped_one(weights, miniature, tmp_path):
    later = ("encoder.length", "encoder.prototypes", "encoder.doubts")
    trained = load_model([weights])
    arrays = {name: a for name, a in trained.arrays.items() if not name.startswith(later)}
    replace(trained, arrays=arrays).save(tmp_path / "earlier.npz")
    tagger = pylex.Tagger("contextual", lexicon=miniature, weights=tmp_path / "earlier.npz")
    assert [word.sense.id for word in tagger.tag(TEXT).words] == ["bass.2", "bank.2"]
    head = Head(tagger.model.arrays, open_encoder(SMALL), open_encoder(SMALL))
    assert not head.prototypes(list(LABELLED))[1].any()
    states = np.random.default_rng(0).normal(size=(2, len(head.arrays["mean"]))).astype("f")
    assert (head.words(states) == project(head.arrays, head.standardised(states))[0]).all()


def test_adapting_adds_to_a_concepts_prototype(small_shipped, corpus, miniature):
    document = Document("mine", corpus[0].sentences[:1], corpus[0].gold)
    encoders, texts = contextual.Encoders(SMALL), from_documents([document], Reader(miniature))
    heads = small_shipped.arrays, encoders.fit_head(texts, miniature, small_shipped)
    (before, _), (after, uses) = (
        Head(arrays, encoders.reader, encoders.definer).prototypes(list(LABELLED))
        for arrays in heads
    )
    assert uses.tolist() == [16, 15, 15, 15]
    assert np.vecdot(before, after).min() > 0.95
