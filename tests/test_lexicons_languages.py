"""Lemmas, function words and word classes outside English."""

import random
from math import exp

import pytest
from scratch_cache import scratch_cache  # noqa: F401

from pylex import open_lexicon
from pylex.lexicons.languages import LANGUAGES, function_words, language
from pylex.text import Reader, other_languages

WORDS = {
    "fra": "cheval:n chevaler:v boire:v boire:n porte:n porter:v été:n être:v avoir:v eau:n son:n",
    "spa": "SIDA:n ser:v dije:n decir:v ayuda:n ayudar:v estado:n",
    "cat": "cavall:n beure:v aigua:n el:n",
    "eus": "zaldi:n ur:n urakan:n edan:v",
    "arb": "طَالِب:n طَالَبَ:v كِتَاب:n قَرَأَ:v في:n",
    "deu": "Haus:n essen:v Essen:n",
}


def reader(code):
    entries = {}
    for word, _, pos in (item.partition(":") for item in WORDS[code].split()):
        entries.setdefault(word, []).append({"pos": pos, "gloss": "x", "supersense": "x"})
    return Reader(open_lexicon(entries, language=code))


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("fra", "Le cheval boit l'eau.", "cheval:n boire:v eau:n"),
        ("fra", "Il porte la porte.", "porter:v porte:n"),
        ("fra", "Son cheval a été porté cet été.", "cheval:n porter:v été:n"),
        ("fra", "Elle a un cheval.", "avoir:v cheval:n"),
        ("spa", "Ha sido, dijo.", "decir:v"),
        ("spa", "Tú ayudas con las ayudas del estado.", "ayudar:v ayuda:n estado:n"),
        ("cat", "El cavall beu l'aigua.", "cavall:n beure:v aigua:n"),
        ("eus", "Zaldiak ura edaten du.", "zaldi:n ur:n edan:v"),
        ("arb", "قرأ الطالب في الكتاب.", "قرأ:v طالب:n كتاب:n"),
        ("deu", "Wir essen das Essen in den Häusern.", "essen:v essen:n haus:n"),
    ],
)
def test_words_get_their_lemmas_and_classes(code, text, expected):
    [sentence] = reader(code).read(text)
    words = [token for token in sentence.tokens if token.content and token.readings]
    assert " ".join(f"{token.lemma}:{token.pos[0]}" for token in words) == expected


def test_an_irregular_form_is_not_taken_for_a_word_with_its_stem():
    lexicon = open_lexicon({"SIDA": "enfermedad", "dije": "joya"}, language="es")
    assert lexicon.senses("sido") == lexicon.senses("dijo") == ()


def test_fits_are_log_probabilities():
    chance, french = random.Random(0), reader("fra")
    words = ["le", "la", "a", "porte", "boit", "été", "son", "Cheval", "12", ",", "xyz", "de"]
    for _ in range(50):
        for sentence in french.read(" ".join(chance.choices(words, k=chance.randint(1, 60)))):
            for token in filter(lambda token: token.readings, sentence.tokens):
                assert sum(exp(fit) for _, _, fit in token.readings) == pytest.approx(1)


@pytest.mark.parametrize("name", ["greek", "indonesian", "nepali", "romanian"])
def test_a_term_is_found_after_a_function_word(name):
    conjunction = min(function_words(name).words["conjunctions"])
    [sentence] = Reader(open_lexicon({"zork": "x"}, language=name)).read(f"{conjunction} zork")
    assert [token.lemma for token in sentence.tokens if token.content and token.readings] == [
        "zork"
    ]


def test_every_language_has_a_stop_list_and_a_word_order():
    for name in set(LANGUAGES.values()) - {"english"}:
        assert language(name).stop_words
        assert function_words(name).order in other_languages._ORDERS
