"""Lemmas, parts of speech, multiwords, and which words are content words."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from math import exp, inf
from statistics import mean

import pytest

from pylex.lexicons import open_lexicon
from pylex.text import Given, Reader
from pylex.text.covering import is_name, settle
from pylex.training import typed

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
        ("He has [Parkinson’s disease].", "parkinson's_disease", "noun"),
        ("Bring [ice] - cream is optional.", "ice", "noun"),
        ("Bring [ice], cream and tea.", "ice", "noun"),
        ("She [has] a car.", "have", "verb"),
        ("She [is] a doctor.", "be", "verb"),
        ("He opened the [can].", "can", "noun"),
        ("He signed his [will].", "will", "noun"),
        ("We need [12] eggs.", "12", "adjective"),
        ("She _[leaves]_ 🙂 at noon.", "leave", "verb"),
        ("We met in [May].", "may", "noun"),
        ("The [US] agreed.", "us", "noun"),
        ("[Turkey] exports figs.", "turkey", "noun"),
        ("We flew to [Greece].", "greece", "noun"),
        ("Mr. Baker paid the [baker].", "baker", "noun"),
        ("[Mark] the date.", "mark", "verb"),
        ("She [made up her mind].", "make_up_one's_mind", "verb"),
        ("He was [pulling my leg].", "pull_someone's_leg", "verb"),
        ("The report [says] so.", "say", "verb"),
        ("He rose early, as was his [wont].", "wont", "noun"),
        ("She sings [as well].", "as_well", "adverb"),
        ("It is <b>[cheap]</b>.", "cheap", "adjective"),
        ("How does it [work]?", "work", "verb"),
        ("The bus [stops] outside the library.", "stop", "verb"),
        ("We waited at the [bus stop].", "bus_stop", "noun"),
        ("what are you [talkin] about", "talk", "verb"),
        ("the baby is [ill] again", "ill", "adjective"),
    ],
)
def test_content_words(reader, sentence, lemma, pos):
    token = marked(reader, sentence)
    assert (token.lemma, token.pos, token.content, is_name(token)) == (lemma, pos, True, False)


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
        "ok [ill] call you later",
        "i think [id] rather walk",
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


def test_most_words_that_only_meaning_can_settle_are_read_rightly(reader):
    cases = [
        ("They [did] the work.", "do", "verb"),
        ("Six [attorneys general] sued.", "attorney_general", "noun"),
        ("She [looked up] the word.", "look_up", "verb"),
        ("She [looked] up the hill.", "look", "verb"),
        ("They [went] on Friday.", "go", "verb"),
        ("It helps in [time] of need.", "time", "noun"),
        ("[Rice] is a staple.", "rice", "noun"),
        ("[Experience] told her to wait.", "experience", "noun"),
        ("Then the [Bill] passed.", "bill", "noun"),
        ("He [ran into] an old friend.", "run_into", "verb"),
        ("He [ran] into the kitchen.", "run", "verb"),
        ("It is a knife [used] to cut bread.", "use", "verb"),
        ("Then the [Committee] voted.", "committee", "noun"),
        ("We met [Senator] Baker.", "senator", "noun"),
        ("[Ivy] grows on walls.", "ivy", "noun"),
        ("[Police] said nothing.", "police", "noun"),
        ("[Teacher] denies theft", "teacher", "noun"),
        ("Senate Passes [Bill]", "bill", "noun"),
        ("They pray to [God].", "god", "noun"),
    ]
    found = [(marked(reader, sentence), lemma, pos) for sentence, lemma, pos in cases]
    found = [case for case in found if case[0] and case[0].content and not is_name(case[0])]
    right = [(token.lemma, token.pos) == (lemma, pos) for token, lemma, pos in found]
    assert sum(right) >= len(cases) * 0.6


def test_names_are_told_from_words_in_lines_that_the_network_never_saw(reader):
    lines = [*typed.lines(held_out=True)]
    chances = {True: [], False: []}
    for line, segments in zip(lines, reader.read_many([line.text for line in lines]), strict=True):
        tokens = {token.start: token for segment in segments for token in segment.tokens}
        for span in line.spans:
            odds = sum(map(exp, (span.start in tokens and tokens[span.start].name) or ()))
            chances[span.label in typed.NAMES.values()].append(odds / (1 + odds))
    assert mean(chances[True]) > 0.6
    assert mean(chances[False]) < 0.05


def test_a_verb_that_the_lexicon_has_only_as_a_noun_fits_badly(reader):
    verb, noun = (marked(reader, s) for s in ("Could you [advice] me?", "I need your [advice]."))
    assert verb.readings[0].fit < -0.7 < noun.readings[0].fit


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


def test_texts_are_read_together_exactly_as_they_are_alone(reader):
    texts = [e for word in ("run", "take") for s in reader.lexicon.senses(word) for e in s.examples]
    texts += [
        "",
        "🙂",
        "We sued Apple.",
        "Apple fell.",
        "Machine learning (ML) helps.",
        "Add 5 ML.",
    ]
    random.Random(0).shuffle(texts)
    assert reader.read_many(texts) == [reader.read(text) for text in texts]


def test_readings_are_the_lexicons_roots(reader, glossary):
    words = {word for sense in reader.lexicon.senses("set") for word in sense.definition.split()}
    words = [*filter(str.isalpha, words), "dockers", "dockering", "axes", "better", "leaves"]
    for lexicon in (reader.lexicon, open_lexicon(["wordnet", glossary])):
        forms = Reader(lexicon).forms
        for form in map(forms.get, words):
            if form.common or not form.readings:
                plain = [root for root in lexicon.roots(form.key) if len(root[0]) > 3]
                assert [r[:2] for r in form.readings if len(r.lemma) > 3] == plain


@pytest.mark.parametrize(
    ("sentence", "kind", "listed"),
    [
        ("Then Mr. [Baker] left.", 0, False),
        ("We read a play by [Shakespeare].", 0, True),
        ("Ask [Zorblatt], my aunt said.", 0, False),
        ("We flew to [Greece].", 1, True),
        ("She lives in [New York].", 1, True),
        ("i moved to [london] last year", 1, True),
        ("They sued [Apple] again.", 2, False),
    ],
)
def test_a_name_keeps_its_readings_and_has_odds(reader, sentence, kind, listed):
    token = marked(reader, sentence)
    assert token.content
    assert {r[:2] for r in token.readings} == {*reader.lexicon.roots(token.lemma)}
    assert max(token.name) > 0
    assert sentence.startswith("Ask") or token.name.index(max(token.name)) == kind
    assert (token.listed, is_name(token)) == (listed, not listed)


@pytest.mark.parametrize("sentence", ["We [ate] an apple.", "She has a new [job]."])
def test_an_ordinary_word_has_no_odds_of_being_a_name(reader, sentence):
    assert marked(reader, sentence).name is None


@pytest.mark.parametrize(("tag", "sign"), [("PROPN", 1), ("NNP", 1), ("NOUN", -1)])
def test_a_given_tag_is_evidence_of_a_name(reader, tag, sign):
    def token(**known):
        words = [Given("Target", **known), *map(Given, ["raised", "prices", "."])]
        return reader.given([words])[0].tokens[0]

    before, after = (max(t.name or [-12]) for t in (token(), token(tag=tag)))
    assert sign * (after - before) > 2
    assert token(tag=tag, id="t1").name is None


@pytest.mark.parametrize("first", ["ca", "wo", "sha"])
def test_the_first_half_of_a_given_contraction_is_an_auxiliary(reader, first):
    [segment] = reader.given([[*map(Given, ["I", first, "n't", "go"])]])
    assert (segment.tokens[1].text, segment.tokens[1].content) == (first, False)


@pytest.mark.parametrize(
    ("sentence", "lemma", "parts"),
    [
        ("We [took] the weather into account.", "take_into_account", ["took", "into account"]),
        ("They [put] the big meeting off until Friday.", "put_off", ["put", "off"]),
        ("She [took] great care with it.", "take_care", ["took", "care"]),
    ],
)
def test_a_multiword_with_a_gap_says_where_its_parts_are(reader, sentence, lemma, parts):
    token, text = marked(reader, sentence), sentence.replace("[", "").replace("]", "")
    assert (token.lemma, [text[start:end] for start, end in token.parts]) == (lemma, parts)
    [segment] = map(settle, reader.read(text))
    assert not any(t.content for t in segment.tokens if t.start in range(*token.parts[1]))


@pytest.mark.parametrize("layered", [False, True])
def test_an_acronym_matches_in_its_own_case_and_is_never_a_verb(layered):
    acronyms = open_lexicon(
        {word: ["a unit"] for word in ("US", "IS", "ARE", "WHO", "CARE", "GPU")}
    )
    reader = Reader(open_lexicon(["wordnet", acronyms]) if layered else acronyms)
    text = "Who is using the US, an IS, two AREs, a CARE plan, gpus and care? He cares, used."
    tokens = [token for segment in reader.read(text) for token in segment.tokens]
    found = [t for t in tokens if any(reading.pos is None for reading in t.readings)]
    assert [t.text for t in found] == ["US", "IS", "AREs", "CARE", "gpus", "care"]
    assert all(t.content and not is_name(t) and t.lemma != "be" for t in found)
