"""Lemmas, parts of speech, multiwords, and which words are content words."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from math import exp, inf

import numpy as np
import pytest

from pylex import corpora, data
from pylex.lexicons import open_lexicon
from pylex.text import Given, Reader, network
from pylex.text.covering import is_name, settle
from pylex.text.perceptron import TAGS, perceptron
from pylex.training import reading

TERMS = ["C", "C++", "C#", ".NET", "R&D", "TCP/IP", "IT", "Node.js", "401(k)", "abbr."]
TERMS += ["A/B test", "pull request", "docker", "API", "state of the art", "roll back"]


@pytest.fixture(scope="module")
def reader():
    return Reader(open_lexicon())


@pytest.fixture(scope="module")
def glossary():
    return open_lexicon({term: ["a term of the trade"] for term in TERMS})


def marked(reader, sentence):
    """Return the token that has exactly the span in brackets, if there is one."""
    start, end = sentence.index("["), sentence.index("]") - 1
    segments = map(settle, reader.read(sentence.replace("[", "").replace("]", "")))
    return next((t for s in segments for t in s.tokens if (t.start, t.end) == (start, end)), None)


@pytest.mark.parametrize(
    ("sentence", "lemma", "pos"),
    [
        ("We [saw] a fox.", "see", "verb"),
        ("He cut it with a [saw].", "saw", "noun"),
        ("The [leaves] are red.", "leaf", "noun"),
        ("She [leaves] at noon.", "leave", "verb"),
        ("My [boss] agreed.", "boss", "noun"),
        ("They will [found] a college.", "found", "verb"),
        ("They [found] a coin.", "find", "verb"),
        ("Give two [doses] a day.", "dose", "noun"),
        ("[Mice] ate the grain.", "mouse", "noun"),
        ("[Book] a room.", "book", "verb"),
        ("THE FIRM [CLOSED] ITS DOORS.", "close", "verb"),
        ("Council [Approves] a New Bridge", "approve", "verb"),
        ("Her uncle [kicked the bucket].", "kick_the_bucket", "verb"),
        ("We bought three [ice creams].", "ice_cream", "noun"),
        ("He [gave up] at last.", "give_up", "verb"),
        ("Please [turn] it off.", "turn_off", "verb"),
        ("Six [attorneys general] sued.", "attorney_general", "noun"),
        ("He has [Parkinson’s disease].", "parkinson's_disease", "noun"),
        ("She [looked up] the word.", "look_up", "verb"),
        ("She [looked] up the hill.", "look", "verb"),
        ("They [went] on Friday.", "go", "verb"),
        ("It helps in [time] of need.", "time", "noun"),
        ("Bring [ice] - cream is optional.", "ice", "noun"),
        ("Bring [ice], cream and tea.", "ice", "noun"),
        ("She [has] a car.", "have", "verb"),
        ("She [is] a doctor.", "be", "verb"),
        ("They [did] the work.", "do", "verb"),
        ("He opened the [can].", "can", "noun"),
        ("He signed his [will].", "will", "noun"),
        ("We need [12] eggs.", "12", "adjective"),
        ("She _[leaves]_ 🙂 at noon.", "leave", "verb"),
        ("We met in [May].", "may", "noun"),
        ("The [US] agreed.", "us", "noun"),
        ("[Turkey] exports figs.", "turkey", "noun"),
        ("We flew to [Greece].", "greece", "noun"),
        ("Then the [Committee] voted.", "committee", "noun"),
        ("Mr. Baker paid the [baker].", "baker", "noun"),
        ("We met [Senator] Baker.", "senator", "noun"),
        ("[Ivy] grows on walls.", "ivy", "noun"),
        ("[Rice] is a staple.", "rice", "noun"),
        ("[Police] said nothing.", "police", "noun"),
        ("[Experience] told her to wait.", "experience", "noun"),
        ("[Teacher] denies theft", "teacher", "noun"),
        ("[Mark] the date.", "mark", "verb"),
        ("Then the [Bill] passed.", "bill", "noun"),
        ("Senate Passes [Bill]", "bill", "noun"),
        ("They pray to [God].", "god", "noun"),
        ("She [made up her mind].", "make_up_one's_mind", "verb"),
        ("He was [pulling my leg].", "pull_someone's_leg", "verb"),
        ("He [ran] into the kitchen.", "run", "verb"),
        ("He [ran into] an old friend.", "run_into", "verb"),
        ("The report [says] so.", "say", "verb"),
        ("It is a knife [used] to cut bread.", "use", "verb"),
        ("He rose early, as was his [wont].", "wont", "noun"),
        ("She sings [as well].", "as_well", "adverb"),
        ("It is <b>[cheap]</b>.", "cheap", "adjective"),
    ],
)
def test_content_words(reader, sentence, lemma, pos):
    token = marked(reader, sentence)
    assert (token.lemma, token.pos, token.content) == (lemma, pos, True)


@pytest.mark.parametrize(
    "sentence",
    [
        "You [can] go.",
        "It [will] rain.",
        "I [ca]n't go.",
        "She [has] written.",
        "She [has] to write.",
        "[Has] he eaten?",
        "They [are] running.",
        "It [was] built in a day.",
        "[Do] you know?",
        "I am [going] to eat.",
        "He is a friend of [mine].",
        "Come with [us].",
        "Put it [in] a box.",
        "PUT [IT] IN THE BOX.",
        "The dog['s] bowl is empty.",
        "We rowed [down] the river.",
        "Her [co]-designer left.",
        "See [www.bank.com] today.",
        "Ask Mr. [Baker].",
        "Ask Dr. [Smith].",
        "ASK MR. [BAKER] NOW.",
        "We met Mary [Cook] there.",
        "We met Senator [Baker].",
        "Mr. Baker came. [Baker] sat.",
        "They sued [Apple] again.",
        "It [was] *built* in a day.",
        "We run Debian [12].",
        "[1]. Open the door.",
        "[Baker] said the deal was off.",
        "[Cook] told reporters nothing.",
        "[Apple] has announced a phone.",
        "[Smith], 42, was fined.",
        "They blamed [Bush] for it.",
        "[Bill] and Sue are coming.",
        "Hi [Pat],",
        "We left in [order] to eat.",
        "Cats as [well] as dogs came.",
        "He [used] to smoke.",
        "You'd [better] go.",
        "[Rob] Stone came.",
        "I [cant] come.",
        "Come at 10:30 [am] today.",
        "Look in [/usr/local/bin].",
        "Read [docs/guide.md] first.",
        "Feeling [#blessed] today.",
        "Salt [&amp;] pepper.",
        "It is [<b>]cheap</b>.",
    ],
)
def test_function_words_addresses_and_names(reader, sentence):
    token = marked(reader, sentence)
    assert is_name(token) or not token.content


def test_readings_keep_their_order_and_their_fits_are_probabilities(reader):
    tokens = [marked(reader, text) for text in ("I [saw] it.", "A [saw] cuts.")]
    for token in tokens:
        assert [reading[:2] for reading in token.readings] == list(reader.lexicon.roots("saw"))
        assert sum(exp(reading.fit) for reading in token.readings) == pytest.approx(1, abs=1e-4)
        assert all(reading.fit > -inf for reading in token.readings)
    assert marked(reader, "You [can] go.").readings


@pytest.mark.parametrize("layered", [False, True])
@pytest.mark.parametrize(
    ("sentence", "lemma"),
    [
        ("We use ([C++]).", "c++"),
        ("We use [C#], too.", "c#"),
        ("We use [C]. Rust is next.", "c"),
        ("It runs on [.NET].", ".net"),
        ("Our [R&D]'s budget rose.", "r&d"),
        ("It speaks [TCP/IP].", "tcp/ip"),
        ("Ask [IT] about it.", "it"),
        ("We like [Node.js].", "node.js"),
        ("Open a [401(k)].", "401(k)"),
        ("Write [abbr.] there.", "abbr."),
        ("We ran two [A/B tests].", "a/b_test"),
        ("She merged my [pull requests].", "pull_request"),
        ("We run [Docker] here.", "docker"),
        ("Both [APIs] work.", "api"),
        ("It is the [state of the art].", "state_of_the_art"),
        ("We [rolled back] the change.", "roll_back"),
    ],
)
def test_a_glossarys_terms_are_found(glossary, layered, sentence, lemma):
    token = marked(Reader(open_lexicon(["wordnet", glossary]) if layered else glossary), sentence)
    assert token.content
    assert (lemma, None) in [reading[:2] for reading in token.readings]


def test_an_acronym_does_not_capture_a_function_word(glossary):
    assert not marked(Reader(glossary), "Ask IT about [it].").content


def test_accents_tell_words_apart_outside_english():
    reader = Reader(open_lexicon({"ano": "extremo", "año": "doce meses"}, language="spanish"))
    assert reader.read("Este año")[0].tokens[1].lemma == "año"


def test_another_language_uses_its_own_stems_and_stop_words():
    words = {"banco": ["asiento"], "tarjeta de crédito": ["medio de pago"], "can": ["perro"]}
    reader = Reader(open_lexicon(words, language="spanish"))
    [segment] = reader.read("El can y los Bancos dan tarjetas de crédito.")
    found = [(t.lemma, t.pos) for t in settle(segment).tokens if t.content and t.readings]
    assert found == [("can", "other"), ("banco", "other"), ("tarjeta_de_crédito", "other")]
    assert not segment.tokens[0].content


def test_given_tokens_stay_as_they_are_unless_merged(reader):
    words = [Given(word) for word in ["We", "ate", "ice", "creams", "."]]
    first, second = reader.given([words, [], [Given("Yes", start=40), Given("!", start=43)]])
    assert [token.start for token in first.tokens] == [0, 3, 7, 11, 18]
    assert (first.text, second.text, second.start) == ("We ate ice creams .", "Yes!", 40)
    assert settle(reader.given([words], merge=True)[0]).tokens[2][:4] == (
        "ice creams",
        7,
        17,
        "ice_cream",
    )
    words[2] = Given("ice", id="t1")
    assert len(reader.given([words], merge=True)[0].tokens) == 5


@pytest.mark.parametrize("tag", ["NN", "NOUN", "noun"])
def test_a_given_tag_overrules_the_tagger(reader, tag):
    token = reader.given([[Given("I"), Given("saw", tag=tag), Given("it")]])[0].tokens[1]
    assert (token.lemma, token.pos) == ("saw", "noun")
    assert [reading.fit for reading in token.readings] == [0, -inf, -inf]


def test_a_given_lemma_has_every_part_of_speech_and_a_tag_that_fits_none_excludes_none(reader):
    [token] = reader.given([[Given("saw", "see", "ADV")]])[0].tokens
    assert [reading[:2] for reading in token.readings] == [("see", "noun"), ("see", "verb")]
    assert all(reading.fit > -inf for reading in token.readings)


def test_a_target_is_a_content_word_and_odd_tokens_survive(reader):
    words = [Given("in", id="t1"), Given(""), Given(" "), Given("\ud800"), Given("-LRB-")]
    tokens = reader.given([words], merge=True)[0].tokens
    assert [token.text for token in tokens] == [word.text for word in words]
    assert [token.content for token in tokens] == [True, False, False, False, False]


def test_a_reader_pickles_and_is_shared_between_threads(reader):
    texts = [f"They saw {n} leaves and gave up the ice cream." for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(pickle.loads(pickle.dumps(reader)).read, texts))
    assert found == [reader.read(text) for text in texts]


def test_the_compiled_tagger_agrees_with_nltk(reader):
    from nltk.tag.perceptron import PerceptronTagger

    theirs = PerceptronTagger(load=False)
    theirs.model.weights, theirs.tagdict, theirs.model.classes = (
        json.loads(
            (data.locate("tagger") / f"averaged_perceptron_tagger_eng.{n}.json").read_bytes()
        )
        for n in ("weights", "tagdict", "classes")
    )
    lemmas = ("run", "set", "light", "well", "break")
    examples = [e for lemma in lemmas for s in reader.lexicon.senses(lemma) for e in s.examples]
    assert len(examples) > 200
    margins = perceptron().margins()
    for words in map(str.split, examples):
        codes = np.array([*margins[:2], *map(perceptron().codes, words), *margins[2:]])
        tags, _ = perceptron().tag(codes, np.arange(len(words)) + 2)
        assert [TAGS[tag] for tag in tags[2:-2]] == [tag for _, tag in theirs.tag(words)]


def test_training_learns_a_corpus_and_repeats_itself(reader, tmp_path):
    examples = reading.from_document(reader, corpora.semcor("development")[0])
    for name in "ab":
        network.save(network.fit(examples), tmp_path / name)
    with np.load(tmp_path / "a") as learned, np.load(tmp_path / "b") as again:
        assert all(np.array_equal(learned[name], again[name]) for name in learned)
        _, scores = network.forward(learned, examples.features, examples.numbers)
    answers = np.where(examples.possible, scores, -inf).argmax(axis=1)
    assert examples.right[np.arange(len(answers)), answers].mean() > 0.9
