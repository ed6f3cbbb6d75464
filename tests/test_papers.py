import pytest

from pylex import Tagger

# Each word has one sense, so a sentence's score is that of a known chain.
SHARED = {"ant": "zinc", "bee": "zinc iron", "cat": "zinc iron lead tin", "zinc": "gold"}


@pytest.mark.parametrize(
    ("method", "text", "score"),
    [
        ("chip", "ant bee cat", 3 + 1),
        ("cowie", "ant bee cat", 2 + 1),
        ("wilks-stevenson", "ant bee cat", 720_720 * (1 / 2 + 1 / 4 + 1 / 4)),
        ("lesk", "ant bee cat", 2 + 3 + 3),
        ("chip", "ant zinc", 1),
        ("cowie", "ant zinc", 0),
        ("lesk", "ant zinc", 0),
    ],
)
def test_each_score_is_its_papers(method, text, score):
    assert Tagger(method, lexicon=SHARED).tag_tokens([text.split()]).score == score


@pytest.fixture
def lexicon(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text(
        "word,pos,domain,definition\n"
        "bank,noun,,river edge\nbank,verb,,deposit cash\nbank,noun,finance,lending house\n"
        "cheque,noun,,cash order\nbond,noun,finance,debt paper\n"
    )
    return path


@pytest.mark.parametrize(
    ("method", "tag", "other", "definition"),
    [
        ("chip", "noun", "cheque", "deposit cash"),
        ("chip-pos", "noun", "cheque", "river edge"),
        ("wilks-stevenson", "noun", "cheque", "river edge"),
        ("wilks-stevenson", "adverb", "cheque", "deposit cash"),
        ("cowie", "noun", "bond", "lending house"),
        ("wilks-stevenson", "noun", "bond", "river edge"),
        ("first-sense", "verb", "bond", "deposit cash"),
    ],
)
def test_tags_and_subject_codes_count_where_the_paper_says(lexicon, method, tag, other, definition):
    words = Tagger(method, lexicon=lexicon).tag_tokens([[("bank", tag), (other, "noun")]]).words
    assert words[0].definition == definition


def test_chip_gives_no_sense_to_a_possessive_or_a_contraction(chip_tagger):
    words = chip_tagger.tag("The dog’s bowl isn't empty.").words
    assert [word.text for word in words] == ["dog", "bowl", "empty"]
