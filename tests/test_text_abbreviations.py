"""Abbreviations that a text defines."""

import pytest

from pylex.lexicons import open_lexicon
from pylex.text import Given, Reader
from pylex.text.abbreviations import defined


@pytest.fixture(scope="module")
def reader():
    return Reader(open_lexicon())


def expanded(segments):
    return [
        (token.text, token.expansion, [reading.lemma for reading in token.readings])
        for segment in segments
        for token in segment.tokens
        if token.expansion
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We use machine\nlearning (ML).", {"ML": "machine learning"}),
        ("An EEG (electroencephalogram) was made.", {"EEG": "electroencephalogram"}),
        ("Use large language models (LLMs; see below).", {"LLM": "large language models"}),
        ("The Department of Energy (“DOE”) agreed.", {"DOE": "Department of Energy"}),
        ("It is a paid annual pass (PAP).", {"PAP": "paid annual pass"}),
        ("We met Ann (Australia) in Paris (FR) (a) and (see fig. 2).", {}),
        ("It was a mistake. Later (ML) it ended.", {}),
        ("(" * 5000 + "ML)", {}),
    ],
    ids=range(8),
)
def test_definitions(text, expected):
    assert defined(text) == expected


def test_an_abbreviation_is_its_long_form_before_and_after_and_in_the_plural(reader):
    found = expanded(reader.read("Two HAs came. A heart attack (HA) hurts, ha."))
    assert found == [(text, "heart attack", ["heart_attack"]) for text in ("HAs", "HA")]


def test_a_long_form_that_the_lexicon_lacks_leaves_no_readings(reader):
    found = expanded(reader.read("Then ML won.", 90, {"ML": "machine learning"}))
    assert found == [("ML", "machine learning", [])]
    assert not expanded(reader.read("Machine learning (ML) won.", 0, {}))


def test_an_abbreviation_keeps_an_entry_that_is_its_long_form():
    reader = Reader(open_lexicon({"ACL": ["access control list"], "ML": ["millilitre"]}))
    found = expanded(reader.read("Access control lists (ACLs) and machine learning (ML)."))
    assert [lemmas for _, _, lemmas in found] == [["acl"], []]


def test_given_tokens_define_abbreviations_but_a_target_keeps_its_readings(reader):
    first = [*map(Given, ["Machine", "learning", "-LRB-", "ML", "-RRB-"])]
    segments = reader.given([first, [Given("ML"), Given("ML", id="t1")]])
    assert expanded(segments) == [("ML", "Machine learning", [])] * 2
    assert segments[1].tokens[1].readings
