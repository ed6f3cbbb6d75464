"""WordNet as a lexicon: its senses, morphology and stems."""

import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scratch_cache import scratch_cache  # noqa: F401

from pylex import data
from pylex.lexicons import english, fold, open_lexicon


@pytest.fixture(scope="module")
def wordnet():
    return open_lexicon("wordnet")


@pytest.fixture(scope="module")
def senses(wordnet):
    return list(wordnet)


def test_every_sense_key_is_there_once(wordnet, senses):
    index = (data.locate("wordnet") / "index.sense").read_text().splitlines()
    assert sorted(sense.id for sense in senses) == sorted(line.split()[0] for line in index)
    assert len(wordnet) == len(senses)
    assert len({sense.headword.lower() for sense in senses}) == 147_306


def test_senses_agree_with_nltk(senses):
    for sense in random.Random(0).sample(senses, 150):
        synset = sense.synset
        assert sense.concept == f"{synset.offset():08}-{synset.pos().replace('s', 'a')}"
        assert sense.supersense == synset.lexname()
        assert sense.definition.split()[0] in synset.definition()
        assert sense.headword.replace(" ", "_") in synset.lemma_names()
        hypernyms = {f"{s.offset():08}" for s in synset.hypernyms() + synset.instance_hypernyms()}
        assert {end[:8] for kind, end in sense.relations if kind == "hypernym"} == hypernyms


def test_an_entry_is_adjacent_rows_in_sense_order(wordnet, senses):
    rows, entry = zip(*wordnet.entry("bank"), strict=True)
    assert list(entry) == senses[rows[0] : rows[-1] + 1]
    assert [sense.synset for sense in entry] == data.wordnet().synsets("bank")
    assert wordnet.entry("no_such_word") == wordnet.entry("\ud800") == ()


def test_a_satellite_is_an_adjective(wordnet):
    sense = wordnet.senses("huge")[0]
    assert ("%5" in sense.id, sense.pos, sense.synset.pos()) == (True, "adjective", "s")


@pytest.mark.parametrize(
    ("form", "lemmas"),
    [
        ("saw", {"saw", "see"}),
        ("boss", {"boss"}),
        ("us", {"us"}),
        ("hoped", {"hope"}),
        ("hopped", {"hop"}),
        ("bed", {"bed"}),
        ("thing", {"thing"}),
        ("being", {"being", "be"}),
        ("Geese", {"goose"}),
        ("women", {"woman"}),
        ("took off", {"take_off"}),
        ("ice-creams", {"ice_cream"}),
        ("attorneys general", {"attorney_general"}),
        ("CAFÉS", {"cafe"}),
    ],
)
def test_a_form_finds_its_lemmas(wordnet, form, lemmas):
    assert {sense.lemma for sense in wordnet.senses(form)} == lemmas


def test_an_inflection_keeps_to_its_part_of_speech(wordnet):
    assert wordnet.roots("saw") == (("saw", "noun"), ("saw", "verb"), ("see", "verb"))
    assert wordnet.roots("banked") == (("bank", "verb"),)


def test_every_spelled_inflection_leads_back(wordnet, senses):
    for sense in random.Random(1).sample(senses, 3000):
        for form in english.inflections(sense.lemma, sense.pos):
            assert (sense.lemma, sense.pos) in wordnet.roots(form), form


def test_definitions_are_stemmed_as_in_the_1993_paper(wordnet):
    text = "a place in which money is kept and paid, for related race-tracks; something paying"
    assert " ".join(wordnet.stems(text)) == "place money keep pay relate race track something"
    assert wordnet.stem("arrangement") == wordnet.stem("arranged") == "arrange"
    assert wordnet.senses("ice cream")[0].stems[:2] == ("ice", "cream")
    assert len(wordnet.stop_words) == 38
    assert {"the", "for", "an", "on", "my"} < wordnet.stop_words


def test_synonyms_share_a_concept(wordnet):
    assert "domestic_dog" in {sense.lemma for sense in wordnet.concept("02084071-n")}
    assert wordnet.synonyms("02084071-n") == ("Canis familiaris", "dog", "domestic dog")
    assert wordnet.synonyms("no such concept") == ()


def test_a_row_gives_its_sense_in_any_layer():
    lexicon = open_lexicon(["wordnet", {"bank": "a row of switches"}])
    assert all(lexicon.sense(row) == sense for row, sense in lexicon.entry("bank"))
    for row in (-1, len(lexicon)):
        with pytest.raises(IndexError):
            lexicon.sense(row)


def test_folding_twice_changes_nothing():
    chance = random.Random(0)
    for _ in range(2000):
        text = "".join(chance.choices("aÉßİ -_’'+.ﬁйΆ\xa0\xad\u0301", k=5))
        assert fold(fold(text)) == fold(text), ascii(text)


def test_threads_may_share_a_copy(wordnet, senses):
    copy = pickle.loads(pickle.dumps(wordnet))
    lemmas = [sense.lemma for sense in senses[::100]]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(copy.entry, lemmas)) == list(map(wordnet.entry, lemmas))


def test_derived_arrays_are_built_once():
    lexicon = open_lexicon({"bank": ["land", "a firm"]})
    assert lexicon.derived("size", lambda one: {"n": np.array([len(one)])})["n"][0] == 2
    assert lexicon.derived("size", None)["n"][0] == 2


def test_looking_up_and_stemming_need_no_nltk(wordnet):
    code = (
        "import sys, pylex; w = pylex.open_lexicon(); w.senses('geese'); w.stem('blorping');"
        "print('nltk' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
