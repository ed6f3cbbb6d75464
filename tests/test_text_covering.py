"""Settling multiwords by their odds."""

import random

from pylex.text.covering import settle
from pylex.text.tokens import Multiword, Segment, Token


def sentence(length, *multiwords):
    tokens = tuple(Token(str(n), n, n + 1, "", "noun", content=True) for n in range(length))
    whole = [
        Multiword(places, tokens[places[0]]._replace(text="+".join(map(str, places))), odds)
        for places, odds in multiwords
    ]
    return Segment("", 0, tokens, tuple(whole))


def texts(segment):
    return [token.text for token in segment.tokens]


def test_only_real_doubts_stay_open_and_are_renumbered():
    settled = settle(sentence(7, ((0, 1), 5), ((2, 3), -5), ((4, 6), 1)), doubt=2)
    assert texts(settled) == ["0+1", "2", "3", "4", "5", "6"]
    assert [multiword.places for multiword in settled.multiwords] == [(3, 5)]


def test_rivals_stay_open_unless_no_doubt_is_allowed():
    segment = sentence(3, ((0, 1), 5), ((1, 2), 6))
    assert settle(segment, doubt=2) == segment
    assert texts(settle(segment)) == ["0", "1+2"]


def test_the_later_part_of_a_multiword_with_a_gap_is_no_content_word():
    settled = settle(sentence(4, ((0, 3), 5), ((1, 2), 5)))
    found = [(token.text, token.content) for token in settled.tokens]
    assert found == [("0+3", True), ("1+2", True), ("3", False)]


def test_a_pin_keeps_a_multiword_open_whatever_its_odds():
    segment = sentence(4, ((0, 1), 9), ((2, 3), -9))
    assert settle(segment, keep=[segment.tokens[1], segment.multiwords[1].token]) == segment


def test_every_word_is_covered_once_and_settling_again_changes_nothing():
    chance = random.Random(0)
    for _ in range(300):
        runs = [(chance.randrange(6), chance.randint(2, 3)) for _ in range(chance.randrange(5))]
        segment = sentence(8, *[(tuple(range(a, a + n)), chance.uniform(-4, 4)) for a, n in runs])
        for doubt in (0, 2):
            settled = settle(segment, doubt=doubt)
            assert "+".join(texts(settled)) == "+".join(texts(segment))
            assert settle(settled, doubt=doubt) == settled
            for places, token, _ in settled.multiwords:
                assert doubt
                assert "+".join(settled.tokens[place].text for place in places) == token.text
