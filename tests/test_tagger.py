import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from math import inf, nan

import numpy as np
import oracle
import pytest
import threadpoolctl

import pylex
from pylex import Method, PylexError, Source, Tagger, corpora
from pylex._support.files import LEXICON
from pylex.features import entries as built_in
from pylex.features.derived import derived, gather
from pylex.features.findings import Pairs, Points
from pylex.methods import METHODS

TEXT = "The bank arranged for an overdraft on my account. Geese sat on the bank of the river."
EVERYDAY = [name for name in METHODS if name != "contextual"]


def ids(result):
    return [word.sense.id for word in result.words]


def test_a_result_gives_offsets_senses_scores_and_counts(small_tagger):
    result = small_tagger.tag(TEXT)
    assert ids(result) == ["bank.2", "overdraft.1", "account.2", "goose.1", "bank.1", "river.1"]
    assert all(TEXT[word.start : word.end] == word.text for word in result.words)
    assert all(TEXT[each.start : each.end] == each.text for each in result.sentences)
    geese = result.words[3]
    assert (geese.text, geese.lemma, geese.pos, geese.confidence) == (
        "Geese",
        "goose",
        "noun",
        None,
    )
    assert [sentence.chains for sentence in result.sentences] == [8, 8]
    assert result.optimal
    assert result.evidence


def test_results_cannot_be_changed(small_tagger):
    result = small_tagger.tag(TEXT)
    for part, name in [
        (result, "sentences"),
        (result.sentences[0], "score"),
        (result.words[0], "end"),
    ]:
        with pytest.raises(AttributeError):
            setattr(part, name, 0)
    assert {result} == {small_tagger.tag(TEXT)}


def test_results_print(small_tagger):
    result = small_tagger.tag("river bank")
    assert "land along the side of a river" in str(result)
    assert repr(result.words[0]) == (
        "Word('river', 0, 5, Sense('river.1', 'a wide stream of water'))"
    )


def test_a_pickled_result_keeps_its_reasons(default_tagger):
    result = default_tagger.tag(TEXT, chains=2)
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result
    assert [w.alternatives for w in copy.words] == [w.alternatives for w in result.words]


def test_taggers_with_the_same_settings_share_what_is_slow_to_make():
    tagger = Tagger()
    pickled = pickle.dumps(tagger)
    assert len(pickled) < 2000
    for other in (pickle.loads(pickled), Tagger()):
        assert other.reader is tagger.reader
        assert other.model is tagger.model
        assert other.signature == tagger.signature


def test_the_signature_tells_versions_of_a_dictionary_apart():
    first, second = (Tagger("chip", lexicon={"bank": [gloss]}) for gloss in ("land", "money"))
    assert first.signature != second.signature


def test_without_evidence_the_first_senses_come_back_and_say_so(small_tagger):
    result = small_tagger.tag("goose scale")
    assert (ids(result), result.score, result.evidence) == (["goose.1", "scale.1"], 0, False)
    assert "no evidence" in str(result)


@pytest.mark.parametrize("method", EVERYDAY)
@pytest.mark.parametrize("text", ["", " \n\n ", "?!", "Xqzt vlorp.", "of the", "\ud800 \0"])
def test_text_with_no_known_word_gives_no_senses(method, text):
    result = pylex.disambiguate(text, method)
    assert (result.words, result.score, result.optimal) == ((), 0, True)


@pytest.mark.parametrize("method", ["chip", "combined"])
def test_two_thousand_words_with_no_full_stop_are_all_tagged(method):
    words = ["overdraft", "river", "goose", "lake", "harbour", "money", "cheque", "stream"]
    text = ", ".join(random.Random(1).choices(words, k=2000))
    result = pylex.disambiguate(text, method)
    assert len(result.words) + len(result.unmatched) == 2000
    assert len(result.words) > 1900


@pytest.mark.parametrize("method", EVERYDAY)
def test_reasons_add_up_to_each_score(method):
    for word in pylex.disambiguate(TEXT, method).words:
        for sense in (word, *word.alternatives):
            assert sum(reason.points for reason in sense.reasons) == sense.score


def test_links_add_up_to_the_1993_score(chip_tagger):
    for sentence in chip_tagger.tag(TEXT).sentences:
        assert sentence.score == sum(link.points for link in sentence.links) > 0
        for first, second, _, points, stems in sentence.links:
            ours, theirs = sentence.words[first].sense.stems, sentence.words[second].sense.stems
            assert set(stems) == set(ours) & set(theirs)
            assert points == len(stems)


def test_confidences_are_probabilities(default_tagger):
    for word in default_tagger.tag(TEXT).words:
        others = [other.confidence for other in word.alternatives]
        assert 0.5 < word.confidence + sum(others) < 1.001  # The rest is the chance of none.
        assert [word.confidence, *others] == sorted([word.confidence, *others], reverse=True)


def test_a_threshold_leaves_out_doubtful_words(default_tagger):
    everything = default_tagger.tag(TEXT)
    middle = sorted(word.confidence for word in everything.words)[len(everything.words) // 2]
    sure = Tagger(threshold=middle, sources=[oracle.Dice(0, spread=0)]).tag(TEXT, chains=2)
    assert 0 < len(sure.words) < len(everything.words)
    assert all(word.confidence >= middle for word in sure.words)
    for sentence in sure.sentences:
        assert len(sentence.runners_up[0].senses) == len(sentence.words)
        assert all(link.second < len(sentence.words) for link in sentence.links)


class Shortest(Source):
    name = "shortest"

    def score(self, sense, token, sentence):
        return -inf if sense.pos == "verb" else -len(sense.definition)

    def link(self, sense, other):
        return 100 * (sense.domains == other.domains == ("fishing",))


def test_a_users_source_scores_senses_and_pairs(miniature):
    tagger = Tagger(Method("mine", (Shortest(),)), lexicon=miniature)
    assert ids(tagger.tag("scale")) == ["scale.3"]
    result = tagger.tag("bass scale")
    assert ids(result) == ["bass.2", "scale.2"]
    assert result.words[0].reasons == (("shortest", 100 - 28, ("scale",)),)
    assert result.sentences[0].links == ((0, 1, "shortest", 100, ()),)
    assert pickle.loads(pickle.dumps(tagger)).tag("bass scale") == result


def test_a_users_table_is_not_mistaken_for_a_built_in_one(miniature):
    def entries(lexicon):
        return {"kind": np.array([len(sense.definition) for sense in lexicon])}

    class Longest(Source):
        name = "longest"

        def findings(self, passage):
            yield Points("length", gather(passage, entries, "kind"))

    assert entries.__name__ == built_in.entries.__name__
    before = Tagger(lexicon=miniature).tag("A goose.")
    [word] = Tagger(lexicon=miniature, sources=[Longest()]).tag("A goose.").words
    assert ("longest", len(word.definition), ()) in word.reasons
    derived.cache_clear()
    assert Tagger(lexicon=miniature).tag("A goose.") == before


def test_a_source_cannot_leave_a_word_without_a_sense(miniature):
    class Never(Source):
        def score(self, sense, token, sentence):
            return -inf

    assert ids(Tagger("chip", lexicon=miniature, sources=[Never()]).tag("bass")) == ["bass.1"]


@pytest.mark.parametrize("value", [nan, inf, 1e30])
def test_a_source_must_give_numbers(miniature, value):
    class Wild(Source):
        name = "wild"

        def score(self, sense, token, sentence):
            return value

    with pytest.raises(PylexError, match="'wild' gave points"):
        Tagger("chip", lexicon=miniature, sources=[Wild()]).tag("bass")


def test_a_source_cannot_pair_words_of_different_sentences(miniature):
    class Far(Source):
        def findings(self, passage):
            yield Pairs("far", np.array([0]), np.array([len(passage) - 1]), np.array([1.0]))

    with pytest.raises(PylexError, match="one sentence"):
        Tagger("chip", lexicon=miniature, sources=[Far()]).tag("A bass. A note.")


@pytest.mark.parametrize(("overlap", "forbids"), [(False, False), (True, False), (False, True)])
def test_the_best_chains_are_those_of_exhaustive_search(miniature, overlap, forbids):
    for seed in range(60):
        chance = random.Random(seed)
        words = chance.choices(oracle.WORDS, k=chance.randint(1, 5))
        dice = oracle.Dice(seed, spread=chance.choice([0, 2, 8]), forbids=forbids)
        tagger, text = oracle.tagger(miniature, dice, overlap=overlap), " ".join(words)
        if not (expected := oracle.ranked(miniature, dice, [words], overlap=overlap)):
            with pytest.raises(PylexError, match="forbid every chain"):
                tagger.tag(text)
            continue
        for chains in (1, 7):
            [sentence] = tagger.tag(text, chains=chains).sentences
            assert oracle.chains_of(sentence) == expected[:chains]
        own = sum(dice.at(word.sense, word.start) for word in sentence.words)
        assert own + sum(link.points for link in sentence.links) == sentence.score
        scores, best = dict(expected), expected[0][0][0]
        for n, word in enumerate(sentence.words):
            for other in word.alternatives:
                changed = ((*best[:n], other.sense, *best[n + 1 :]),)
                assert scores[changed] - sentence.score == other.score - word.score


def test_dropping_hopeless_senses_changes_no_chain_and_no_tie(miniature):
    sent = whole = 0
    for seed in range(150):
        chance = random.Random(seed)
        sentences = [chance.choices(oracle.WORDS, k=chance.randint(1, 4)) for _ in range(2)]
        dice = oracle.Dice(seed, spread=chance.choice([1, 3, 6]))
        tagger, text = oracle.tagger(miniature, dice), oracle.text_of(sentences)
        result = tagger.tag(text)
        assert (oracle.chain_of(result), result.score) == oracle.ranked(miniature, dice, sentences)[
            0
        ]
        segments = tagger.reader.read(text)
        sent += sum(len(word) for problem in tagger.problems(segments) for word in problem.points)
        whole += len(tagger.pipeline.passage([segments]))
    assert sent < 0.7 * whole


def test_given_tokens_may_carry_tags(miniature):
    tagger = Tagger("chip-pos", lexicon=miniature)
    assert ids(tagger.tag_tokens([["the", ("scale", "VB")], [("scale", "NN")]])) == [
        "scale.4",
        "scale.1",
    ]
    assert ids(tagger.tag_tokens([["ice", "cream"]], merge=True)) == ["ice_cream.1"]


def test_many_texts_are_tagged_lazily_and_in_order(small_tagger):
    endless = ("bass " * n for n in count())
    assert [len(result.words) for result in islice(small_tagger.tag_many(endless), 3)] == [0, 1, 2]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"lexicon": ["wordnet", LEXICON / "glossary.csv"]},
        {"method": "cowie"},
        {"threshold": 0.6},
    ],
)
def test_texts_in_a_batch_get_what_they_would_alone(options):
    tagger = Tagger(**options)
    sentences = tagger.reader.read(corpora.raw(corpora.semcor("development")[0])[0][:3000])
    texts = [sentence.text for sentence in sentences] + [
        "",
        "of the",
        "A bug. A patch.",
        "A shell.",
    ] * 2
    random.Random(0).shuffle(texts)
    chains = 1 if tagger.method.solver == "annealing" else 2
    for together, text in zip(tagger.tag_many(texts, chains=chains), texts, strict=True):
        alone = tagger.tag(text, chains=chains)
        assert together == alone
        copied = pickle.loads(pickle.dumps(together))
        assert [(w.reasons, w.alternatives) for w in (*together.words, *copied.words)] == [
            (w.reasons, w.alternatives) for w in alone.words * 2
        ]


def test_a_pickled_result_holds_no_other_text(default_tagger):
    *_, last = default_tagger.tag_many(["First.", "Zanzibar is the password.", "A bank."])
    assert b"Zanzibar" not in pickle.dumps(last)


def test_the_texts_before_a_bad_one_are_still_tagged(small_tagger):
    results = small_tagger.tag_many(["bass", "bank", None])
    assert len([next(results), next(results)]) == 2
    with pytest.raises(pylex.PylexError, match="not NoneType"):
        next(results)


def test_threads_share_a_tagger(chip_tagger):
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(chip_tagger.tag, [TEXT] * 6)) == {chip_tagger.tag(TEXT)}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda tagger: Tagger(threshold="0.5"), "from 0 to 1"),
        (lambda tagger: Tagger(sources=type("F", (Source,), {"name": "frequency"})()), "Rename"),
        (lambda tagger: Tagger(sources=["lesk"]), "no weights for a source 'lesk'.*domains"),
        (lambda tagger: Tagger("chop"), "no method 'chop'"),
        (lambda tagger: Tagger("chip", solver="magic"), "no solver 'magic'"),
        (lambda tagger: Tagger("chip", without=["lesk"]), "no source 'lesk'"),
        (lambda tagger: Tagger("chip", sources=[Shortest]), "instance"),
        (lambda tagger: Tagger("chip", threshold=0.5), "not trained"),
        (lambda tagger: Tagger(threshold=50), "from 0 to 1"),
        (lambda tagger: Tagger(weights="missing.npz"), "Cannot read"),
        (lambda tagger: tagger.tag(["bank"]), "tag_many"),
        (lambda tagger: tagger.tag_many("bank"), "use tag"),
        (lambda tagger: tagger.tag_tokens(["bank"]), "list of sentences"),
        (lambda tagger: tagger.tag_tokens([[7]]), "not 7"),
        (lambda tagger: tagger.tag("bank", chains=0), "1 to 1,000 chains"),
        (lambda tagger: tagger.tag("", chains=1001), "1 to 1,000 chains"),
    ],
)
def test_misuse_gets_one_clear_message(small_tagger, call, message):
    with pytest.raises(PylexError, match=message):
        call(small_tagger)


def test_blas_threads_are_limited_only_while_tagging():
    def threads():
        return {pool["num_threads"] for pool in controller.select(user_api="blas").info()}

    class Watcher(pylex.Source):
        def score(self, sense, token, sentence):
            seen.append(min(threads()))
            return 0

    seen, controller = [], threadpoolctl.ThreadpoolController()
    with controller.limit(limits=2):
        if not threads():
            pytest.skip("NumPy's BLAS has no threads to limit")
        pylex.Tagger(sources=[Watcher()]).tag("A river bank.")
        assert (set(seen), threads()) == ({1}, {2})
