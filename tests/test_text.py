"""Words, sentences and offsets."""

import random
from itertools import pairwise
from textwrap import fill

import pytest

from pylex.lexicons import open_lexicon
from pylex.text import Reader, passages
from pylex.text.covering import settle
from pylex.text.sentences import MAX_SENTENCE, PASSAGE, PIECE

AWKWARD = [
    *[
        "bank",
        "ice",
        "cream",
        "gave",
        "up",
        "Mr.",
        "J.",
        "U.S.",
        "can't",
        "'s",
        "n't",
        "3.5",
        "a@b.org",
        "http://x.org/a",
        "C++",
        "1.",
    ],
    *" .,!?-'\"()_/#\n\r\t\0\u00a0\u00ad\u200b\u200d\u0301\ufeff\ud800\u2029“”’…—ﬁİß🙂語",
    *["\r\n", "\n\n", "-\n", " ", " ", " ", " ", "👩\u200d🔬"],
]


@pytest.fixture(scope="module")
def reader():
    return Reader(open_lexicon())


def tokens(reader, text):
    return [token for segment in reader.read(text) for token in settle(segment).tokens]


def test_offsets_are_exact_and_no_letter_is_lost(reader):
    chance = random.Random(0)
    for _ in range(600):
        text = "".join(chance.choices(AWKWARD, k=chance.randrange(25)))
        document = "before " + text
        segments = reader.read(text, 7)
        found = [token for segment in segments for token in segment.tokens]
        assert all(document[t.start : t.end] == t.text != "" for t in found), ascii(text)
        assert all(document[s.start :].startswith(s.text) for s in segments), ascii(text)
        assert all(one.end <= two.start for one, two in pairwise(found)), ascii(text)
        kept = "".join(token.text for token in found)
        assert [*filter(str.isalnum, kept)] == [*filter(str.isalnum, text)], ascii(text)


@pytest.mark.parametrize("text", ["", " \r\n\t", "\0\ufeff\u200b"])
def test_text_without_words_has_no_sentences(reader, text):
    assert reader.read(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can't, she’ll", "I|ca|n't|,|she|’ll"),
        ("the girls' dog’s bone", "the|girls|'|dog|’s|bone"),
        ("``cash'' and \"coins\"", "``|cash|''|and|\"|coins|\""),
        ("a well-known, worker-owned firm", "a|well-known|,|worker|-|owned|firm"),
        ("(see https://a.org/b?c=1).", "(|see|https://a.org/b?c=1|)|."),
        ("mail jo.bank@a.org, @jo", "mail|jo.bank@a.org|,|@jo"),
        ("$1,200.50 by 10:30", "$|1,200.50|by|10:30"),
        ("O'Brien, six o'clock", "O'Brien|,|six|o'clock"),
        ("call get_user_name()", "call|get_user_name|(|)"),
        ("fish—and chips", "fish|—|and|chips"),
        ("fish\0chips🙂peas", "fish|chips|🙂|peas"),
        ("Take vitamin C. It helps", "Take|vitamin C|.|It|helps"),
    ],
)
def test_words(reader, text, expected):
    assert [token.text for token in tokens(reader, text)] == expected.split("|")


@pytest.mark.parametrize(
    ("word", "lemma"),
    [
        ("cafe\u0301s", "cafe"),
        ("ﬁsh", "fish"),
        ("gar\u00adden", "garden"),
        ("gar\u200bden", "garden"),
        ("gar\u2060den", "garden"),
        ("gar-\r\nden", "garden"),
        ("ice-\ncream", "ice_cream"),
        ("ice\r\ncream", "ice_cream"),
        ("x\u2011rays", "x_ray"),
        ("ｄｏｇ", "dog"),
    ],
)
def test_typography_does_not_hide_a_word(reader, word, lemma):
    _, token, _ = tokens(reader, f"the {word}.")
    assert (token.text, token.lemma, token.content) == (word, lemma, True)


@pytest.mark.parametrize(
    "sentences",
    [
        "It rained. |We left! |Did you? |Yes…",
        "the dog barked. |the cat ran.",
        "Dr. J. R. Green paid $3.50, i.e. too much, on Jan. 5. |See fig. 2.",
        "She lives in the U.S. |He joined the U.S. Navy.",
        '"Stop!" he said. |"Why?" |She left (at last.) |It ended.',
        "no stop here\r\n\r\n|but a blank line",
        "A line that is\nwrapped by Mr.\nGreen in New\nYork.",
        "Storm Hits the Coast\n|Boats were lost.",
        "Rates fall\n|Analysts had expected the move for many months.",
        "# Notes\n|buy:\n|- red apples\n|- fish\n|1. Open it\n|2. Shut it.",
        "eggs\n|green beans\n|ice\n|cream\n|dish soap",
        "雨が降った。|猫が寝た。",
    ],
)
def test_sentences(reader, sentences):
    found = reader.read(sentences.replace("|", ""))
    assert [segment.text for segment in found] == [part.strip() for part in sentences.split("|")]


@pytest.mark.parametrize("width", range(25, 80, 6))
def test_wrapping_changes_nothing(reader, width):
    text = (
        "Mr. Green gave up his well-known ice cream shop in New York after the interest rates "
        "rose. He moved to Greece with Mary Baker, and they took up fishing on a small island."
    )

    def read(text):
        return [[token[3:] for token in segment.tokens] for segment in reader.read(text)]

    assert read(fill(text, width).replace("\n", "\r\n")) == read(text)


def test_a_run_on_is_cut_at_its_commas_but_a_long_sentence_is_not(reader):
    assert len(reader.read("dogs " * MAX_SENTENCE)) == 1
    segments = reader.read("big dogs chase small cats, " * 100)
    assert sum(len(segment.tokens) for segment in segments) == 600
    assert all(segment.text.endswith(",") for segment in segments)
    assert max(sum(bool(t.readings) for t in s.tokens) for s in segments) == PIECE


@pytest.mark.parametrize("unit", ["a", "a.", "a-", "'", "\u0301", "a@", "http://", "A ", "\n "])
def test_long_repetitions_are_read_to_the_end(reader, unit):
    text = unit * (8000 // len(unit)) + " end"
    assert tokens(reader, text)[-1].end == len(text)


@pytest.mark.parametrize(
    ("unit", "ending"),
    [
        ("One. Two more.\r\n\r\n", "\n\r\n"),
        ("Ask Mr. Green first. ", "first. "),
        ("ab ", " "),
        ("x", "x"),
    ],
)
def test_passages_cover_a_document_and_end_at_its_best_breaks(unit, ending):
    text = unit * (5 * PASSAGE // len(unit))
    found = list(passages(text))
    assert "".join(piece for _, piece in found) == text
    assert all(text.startswith(piece, start) and piece.endswith(ending) for start, piece in found)
    assert max(len(piece) for _, piece in found) <= 1.5 * PASSAGE
    assert [piece for _, piece in passages(text[found[1][0] :])] == [p for _, p in found[1:]]
