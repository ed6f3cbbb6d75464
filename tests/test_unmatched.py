"""Words that take no sense, the modern senses behind some of them, and multiwords in doubt."""

import pickle

import pytest

import pylex
from pylex import Forbid, Pin, Same, Tagger
from pylex.methods import METHODS
from pylex.text import Given

PODCAST = "She listens to a podcast on the train."
VIRAL = "It was a viral video on social media, with a million views."
PAPERS = [name for name, method in METHODS.items() if "fit" not in method.sources]


def find(items, text):
    [found] = [item for item in items if item.text == text]
    return found


@pytest.fixture(scope="module")
def modern():
    return pylex.open_lexicon("modern")


@pytest.mark.parametrize(
    ("text", "word", "reason"),
    [
        ("We spoke to Mr. Baker about the loan.", "Baker", "name"),
        ("We spoke to Mr. Okonkwo about the loan.", "Okonkwo", "name"),
        ("He dropped the florbix on the floor.", "florbix", "unknown word"),
        ("The XQZ was signed last year.", "XQZ", "abbreviation"),
        ("She took a screenshot of the page.", "screenshot", "unknown word"),
        (VIRAL, "viral", "no sense fits"),
    ],
)
def test_a_word_without_a_sense_is_listed_with_its_reason(default_tagger, text, word, reason):
    text = f"Café prices rose.\n\n{text}"
    result = default_tagger.tag(text)
    found = find(result.sentences[-1].unmatched, word)
    assert (found.reason, text[found.start : found.end]) == (reason, word)
    assert word not in [each.text for each in result.words]
    assert word in str(result)
    assert pickle.loads(pickle.dumps(result)).unmatched == result.unmatched


def test_an_abbreviation_that_the_text_defines_keeps_its_long_form(default_tagger):
    result = default_tagger.tag("We use mean latency (ML) as a measure. The ML was low.")
    last = find(result.sentences[1].unmatched, "ML")
    assert (last.reason, last.definition) == ("abbreviation", "mean latency")


def test_no_word_is_both_matched_and_unmatched_or_lost(default_tagger):
    text = f"{PODCAST} {VIRAL} Ann Baker gave up the florbix and ate a hot dog in New York."
    result = default_tagger.tag(text)
    parts = [part for word in result.words for part in word.parts]
    parts += [(word.start, word.end) for word in result.unmatched]
    covered = [offset for start, end in parts for offset in range(start, end)]
    assert len(covered) == len(set(covered))
    content = [t for s in default_tagger.reader.read(text) for t in s.tokens if t.content]
    assert [token.text for token in content if token.start not in covered] == []
    assert list(result.unmatched) == sorted(result.unmatched, key=lambda word: word.start)


def test_a_word_with_one_sense_is_not_certain(default_tagger):
    word = find(default_tagger.tag("The overdraft was painted green.").words, "overdraft")
    assert word.alternatives == ()
    assert 0.5 < word.confidence < 1


def test_a_modern_sense_shows_only_as_a_definition(default_tagger, modern):
    result = default_tagger.tag(f"{PODCAST} {VIRAL} Feed the cat. The cloud hid the sun.", chains=5)
    for word in ("podcast", "viral"):
        found = find(result.unmatched, word)
        assert found.definition in [sense.definition for sense in modern.senses(word)]
        assert 0.5 < found.confidence <= 1
    senses = {each.sense for word in result.words for each in (word, *word.alternatives)}
    senses |= {s for each in result.sentences for chain in each.runners_up for s in chain.senses}
    assert senses.isdisjoint(modern)
    assert any(modern.senses(word.lemma) for word in result.words)


def test_modern_senses_are_answers_when_asked_for(default_tagger, modern):
    result = Tagger(lexicon=["wordnet", "modern"]).tag(VIRAL)
    viral = find(result.words, "viral")
    assert viral.sense in modern.senses("viral")
    assert viral.definition == find(default_tagger.tag(VIRAL).unmatched, "viral").definition


def test_a_users_sense_beats_the_hidden_modern_one():
    tagger = Tagger(lexicon=["wordnet", {"podcast": "a series of audio episodes to listen to"}])
    assert find(tagger.tag(PODCAST).words, "podcast").sense.id == "podcast.1"


def test_the_modern_dictionary_is_whole(modern):
    wordnet, senses = pylex.open_lexicon(), list(modern)
    assert len({sense.id for sense in senses}) == len(senses) >= 1500
    both = pylex.open_lexicon([wordnet, modern])
    for sense in senses:
        assert sense.pos, sense
        assert len(sense.examples) >= 2, sense
        assert sense.definition not in [other.definition for _, other in wordnet.entry(sense.lemma)]
        assert all(both.concept(concept) for _, concept in sense.relations), sense
        if sense.pos in ("noun", "verb"):
            assert "hypernym" in dict(sense.relations), sense
    assert [sense.id for sense in both.layers[1]] == [sense.id for sense in senses]


@pytest.mark.parametrize(("text", "word"), [(VIRAL, "viral"), ("We met Mr. Baker there", "Baker")])
class TestWhatAlwaysAnswers:
    def test_a_target(self, default_tagger, text, word):
        tokens = [Given(each, id="t" if each == word else None) for each in text.split()]
        found = find(default_tagger.tag_tokens([tokens]).words, word)
        assert found.sense in default_tagger.lexicon.senses(word)
        total = found.confidence + sum(other.confidence for other in found.alternatives)
        assert total == pytest.approx(1, abs=0.01)

    def test_a_pinned_word(self, default_tagger, text, word):
        sense = default_tagger.lexicon.senses(word)[0]
        for at in (None, 1):
            result = default_tagger.tag(text, constraints=[Pin(word, sense, at)])
            assert find(result.words, word).sense == sense

    def test_lesk(self, text, word):
        assert pylex.lesk(text.split(), word) is not None


@pytest.mark.parametrize("method", PAPERS)
def test_the_papers_methods_always_answer(method):
    result = pylex.disambiguate(VIRAL, method)
    assert find(result.words, "viral").sense.id.startswith("viral%")
    assert result.unmatched == ()


def test_a_hidden_sense_cannot_be_pinned(default_tagger, modern):
    with pytest.raises(pylex.ConstraintError, match="no sense"):
        default_tagger.tag(VIRAL, constraints=[Pin("viral", modern.senses("viral")[0].id)])


def test_none_is_no_way_round_a_constraint(default_tagger):
    forbidden = [Forbid("river", sense) for sense in default_tagger.lexicon.senses("river")]
    with pytest.raises(pylex.ConstraintError, match="cannot hold"):
        default_tagger.tag("The river froze.", constraints=forbidden)


def test_words_that_share_a_sense_never_take_two(default_tagger):
    text = f"The baker sold us bread. We spoke to Mr. Baker. The illness is viral. {VIRAL}"
    result = default_tagger.tag(text, constraints=[Same("baker"), Same("viral")])
    assert result.optimal
    for lemma in ("baker", "viral"):
        found = [word for word in (*result.words, *result.unmatched) if word.lemma == lemma]
        assert (len(found), len({word.definition for word in found} - {None})) == (2, 1)


def test_further_chains_give_the_same_words_other_senses(default_tagger):
    text = "Mr. Baker gave up his podcast and bought a hot dog at the bank."
    [alone], [sentence] = (default_tagger.tag(text, chains=k).sentences for k in (1, 20))
    assert (sentence.words, sentence.unmatched) == (alone.words, alone.unmatched)
    assert len({chain.senses for chain in sentence.runners_up}) == 19
    scores = [sentence.score, *(chain.score for chain in sentence.runners_up)]
    assert scores == sorted(scores, reverse=True)
    for chain in sentence.runners_up:
        for word, sense in zip(sentence.words, chain.senses, strict=True):
            assert sense in [each.sense for each in (word, *word.alternatives)]


@pytest.mark.parametrize("at", [None, 1])
def test_a_pin_splits_a_multiword(default_tagger, at):
    text = "He ate a hot dog with mustard."
    assert "hot_dog" in [word.lemma for word in default_tagger.tag(text).words]
    result = default_tagger.tag(text, constraints=[Pin("dog", "dog%1:05:00::", at)])
    assert [word.text for word in result.words] == ["ate", "hot", "dog", "mustard"]
    assert result.words[2].sense.id == "dog%1:05:00::"


def test_a_pin_joins_a_multiword(default_tagger):
    text = "The bus stops outside the library."
    assert "bus_stop" not in [word.lemma for word in default_tagger.tag(text).words]
    [sense] = default_tagger.lexicon.senses("bus stop")
    words = default_tagger.tag(text, constraints=[Pin("bus stop", sense, 1)]).words
    assert (words[0].text, words[0].sense) == ("bus stops", sense)


def test_a_word_says_where_all_its_parts_are(default_tagger):
    text = "They put the meeting off until Friday."
    put, meeting, *_ = default_tagger.tag(text).words
    assert (put.lemma, [text[a:b] for a, b in put.parts]) == ("put_off", ["put", "off"])
    assert meeting.parts == ((meeting.start, meeting.end),)
