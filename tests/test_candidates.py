import json
import pickle
import random
from dataclasses import replace
from itertools import repeat
from math import log, nan

import oracle
import pytest

from pylex import ConstraintError, Domain, Forbid, Pin, PylexError, Same, Source, Tagger
from pylex._support.model import load_model
from pylex.cli import main
from pylex.corpora import Document
from pylex.lattice.counts import Counts
from pylex.methods import METHODS
from pylex.text import Given
from pylex.training.ngrams import train

RATES = ["The", ["tank", "bank", "blank"], "raised", "its", "interest", ["rats", "rates"], "."]
WORDS = ["bank", "banks", "account", "bass", "scale", "note", "river", "of", "xqzt", "ice cream"]


def lattices(count):
    for seed in range(count):
        chance = random.Random(seed)
        yield [chance.sample(WORDS, chance.randint(1, 3)) for _ in range(chance.randint(1, 4))]


@pytest.mark.parametrize("method", [name for name in METHODS if name != "contextual"])
def test_every_method_chooses_words_and_senses(method):
    transcript = Tagger(method).choose(RATES)
    assert transcript.text == "The bank raised its interest rates ."
    assert transcript.optimal
    assert [transcript.text[word.start : word.end] for word in transcript.words] == [
        *("bank", "raised", "interest", "rates")
    ]


def test_context_overrules_frequency(default_tagger):
    assert default_tagger.choose([["peace", "piece"], "of", "cake"]).text == "piece of cake"
    assert default_tagger.choose(["war", "and", ["peace", "piece"]]).text == "war and peace"


def test_certain_words_get_the_senses_that_tagging_gives(default_tagger):
    words = ["We", "sat", "on", "the", "bank", "of", "the", "river", "."]
    transcript, result = default_tagger.choose(words), default_tagger.tag_tokens([words])
    # A chosen word always takes a sense, so its confidence leaves nothing to none.
    chosen, tagged = (
        [replace(word, confidence=None) for word in each.words] for each in (transcript, result)
    )
    assert (chosen, transcript.score) == (tagged, result.score)


def test_reasons_and_confidences_add_up(default_tagger):
    transcript = pickle.loads(pickle.dumps(default_tagger.choose(RATES)))
    choice = transcript.choices[1]
    assert choice.options[0][:2] == ("bank", choice.word.sense)
    assert sum(option.confidence for option in choice.options) == pytest.approx(1, abs=0.001)
    for scored in (*choice.options, choice.word, *choice.word.alternatives):
        assert sum(reason.points for reason in scored.reasons) == scored.score
    assert {other.sense.lemma for other in choice.word.alternatives} == {"bank"}
    senses = (choice.word, *choice.word.alternatives)
    assert sum(each.confidence for each in senses) == pytest.approx(choice.confidence, abs=0.01)
    cues = {word for option in choice.options for reason in option.reasons for word in reason.words}
    assert "interest" in cues
    assert cues.isdisjoint(RATES[1])
    assert "over tank" in str(transcript)


@pytest.mark.parametrize(
    "position",
    [
        {"bank": 0.001, "tank": 0.999},
        {"bank": 0.1, "tank": "99.9"},
        {"bank": log(0.001), "tank": log(0.999)},
        [("tank", 0.5), ("bank", 0.001), ("tank", 0.499)],
        [{"word": "bank", "score": 0.001}, {"word": "tank", "score": 0.999}],
    ],
)
def test_scores_may_be_written_in_any_usual_way(default_tagger, position):
    first, second = default_tagger.choose(["the", position]).choices[1].options
    assert (first.text, second.reasons[0][:2]) == ("tank", ("recogniser", -1036))


def test_a_scale_settles_what_positive_scores_are(default_tagger):
    positions = ["the", {"bank": 100, "tank": 110}]
    assert default_tagger.choose(positions).text == "the bank"
    assert default_tagger.choose(positions, scale="log").text == "the tank"


def test_function_words_and_unknown_words_can_win(default_tagger):
    positions = ["sat", ["inn", "in"], "the", "car", "with", {"Xqzt": 0.99, "exit": 0.01}]
    transcript = default_tagger.choose(positions)
    assert transcript.text == "sat in the car with Xqzt"
    assert [word.text for word in transcript.words] == ["sat", "car"]


@pytest.mark.parametrize("method", ["chip", "lesk", "combined"])
@pytest.mark.parametrize("rich", ["blick", "blork"])
def test_many_senses_and_long_definitions_earn_nothing(method, rich):
    lexicon = {"blick": ["qa"], "blork": ["qa"], "glim": ["qz"]}
    lexicon[rich] = [" ".join(f"q{a}{b}" for b in "bcdfghjk") for a in "bcdfghjklm"]
    positions = ["the", ["blick", "blork"], "and", "the", "glim"]
    options = Tagger(method, lexicon=lexicon).choose(positions).choices[1].options
    assert [option.confidence for option in options] == pytest.approx([0.5, 0.5], abs=0.01)


def test_a_dictionary_in_another_language_chooses_by_its_definitions():
    lexicon = {
        "pan": ["alimento de harina cocido en horno"],
        "plan": ["intención de hacer algo"],
        "horno": ["aparato para alimento cocido"],
        "proyecto": ["intención de hacer una obra"],
    }
    tagger = Tagger("chip", lexicon=lexicon, language="spanish")
    assert tagger.choose([["pan", "plan"], "del", "horno"]).text == "pan del horno"
    assert tagger.choose([["pan", "plan"], "del", "proyecto"]).text == "plan del proyecto"


def test_a_dictionarys_frequencies_count():
    entries = {"blick": 1, "blork": 500}
    lexicon = {word: [{"definition": "qa", "frequency": n}] for word, n in entries.items()}
    assert Tagger("chip", lexicon=lexicon).choose([list(entries)]).text == "blork"


@pytest.mark.parametrize("commoner", ["papa", "papá"])
def test_accents_tell_candidates_apart_outside_english(commoner):
    lexicon = {
        word: [{"definition": "qa", "frequency": 500 if word == commoner else 1}]
        for word in ("papa", "papá")
    }
    tagger = Tagger("chip", lexicon=lexicon, language="es")
    assert tagger.choose([list(lexicon)]).text == commoner


def test_an_encoder_is_asked_about_each_open_position(miniature):
    class Encoder(Source):
        def word_odds(self, model, segment, place, words):
            assert (segment.tokens[place - 1].text, words) == ("the", ["bank", "bass"])
            return [-30.0, -10.0]

    tagger = Tagger("chip", lexicon=miniature, sources=[Encoder()])
    first, second = tagger.choose(["Go", ".", "the", ["bass", "bank"]]).choices[3].options
    assert first.text == "bass"
    assert ("masked-word", -900, ()) in second.reasons


def test_further_chains_are_the_next_best_wordings(small_tagger):
    positions = ["the", ["bank", "bass"], ".", ["scale", "note"], "."]
    transcript = small_tagger.choose(positions, chains=1000)
    scores = [transcript.score, *(wording.score for wording in transcript.runners_up)]
    assert scores == sorted(scores, reverse=True)
    assert len({wording.senses for wording in transcript.runners_up}) == (4 + 2) * (4 + 3) - 1
    assert {wording.words[1] for wording in transcript.runners_up} == {"bank", "bass"}
    few = small_tagger.choose(positions, chains=3)
    assert [wording.score for wording in few.runners_up] == scores[1:3]


def test_a_users_links_can_decide_the_word(miniature):
    class Angler(Source):
        def link(self, sense, other):
            return 2000 * (sense.domains == other.domains == ("fishing",))

    positions = [["bank", "bass"], ["account", "scale"]]
    assert Tagger("chip", lexicon=miniature).choose(positions).text == "bank account"
    transcript = Tagger("chip", lexicon=miniature, sources=[Angler()]).choose(positions)
    assert [word.sense.id for word in transcript.words] == ["bass.2", "scale.2"]


@pytest.mark.parametrize("method", ["chip", "combined"])
def test_the_choice_is_exhaustive_searchs_in_any_order_of_listing(miniature, method):
    tagger = Tagger(method, lexicon=miniature)
    exhaustive = Tagger(method, lexicon=miniature, solver="exhaustive")
    for positions in lattices(30):
        transcript = tagger.choose(positions)
        assert all(
            c.text in offered for c, offered in zip(transcript.choices, positions, strict=True)
        )
        assert transcript == exhaustive.choose([offered[::-1] for offered in positions])


@pytest.mark.parametrize(
    ("constraints", "expected"),
    [
        ([], "river.1"),
        ([Pin("bass", "bass.1")], "river.1"),
        ([Pin("bass", "bass.1", at=1)], "bass.1"),
        ([Forbid("river", "river.1"), Domain("fishing")], "bass.2"),
    ],
)
def test_constraints_bear_on_words_too(small_tagger, constraints, expected):
    [word] = small_tagger.choose(["the", ["bass", "river"]], constraints=constraints).words
    assert word.sense.id == expected


def test_positions_can_share_a_sense_across_sentences(small_tagger):
    positions = [["bass", "river"], ".", ["bass", "account"]]
    first, second = small_tagger.choose(positions, constraints=[Same("bass", [1, 2])]).words
    assert first.sense == second.sense
    with pytest.raises(ConstraintError, match="cannot all hold"):
        small_tagger.choose(
            positions, constraints=[Pin("bass", "bass.1", 1), Pin("river", "river.1", 1)]
        )


def test_a_rival_is_named_as_written_whichever_word_was_likelier(small_tagger):
    for word in ("banks", "rivers"):
        pin = Pin(word, f"{word[:-1]}.1", at=1)
        assert small_tagger.choose([["banks", "rivers"]], constraints=[pin]).text == word


def test_a_shared_sense_binds_only_the_positions_that_choose_the_word(miniature):
    shared = 0
    for seed in range(60):
        chance, dice = random.Random(seed), oracle.Dice(seed, spread=400)
        tagger = Tagger("chip", lexicon=miniature, sources=[dice])
        offered = [chance.sample(["bass", "note", "scale"], chance.randint(1, 2)) for _ in range(4)]
        positions = [*offered[:2], chance.choice(".,"), *offered[2:]]
        transcript = tagger.choose(positions, constraints=[Same("bass"), Same("note")])
        for lemma in ("bass", "note"):
            senses = [word.sense for word in transcript.words if word.lemma == lemma]
            assert len(set(senses)) <= 1
            shared += len(senses) > 1
        # It costs nothing where the free choice has no word twice.
        free = tagger.choose(positions)
        if max(map(free.text.count, ["bass", "note"])) < 2:
            assert transcript.text == free.text
    assert shared


def test_a_crowded_position_keeps_every_word_and_any_pinned_sense(default_tagger):
    positions = ["the", ["run", "break", "cut", "line", "xqzt"]]
    choice = default_tagger.choose(positions).choices[1]
    assert sorted(option.text for option in choice.options) == sorted(positions[1])
    assert len(choice.word.alternatives) < 7
    rarest = default_tagger.lexicon.senses("run")[-1]
    [word] = default_tagger.choose(positions, constraints=[Pin("run", rarest, at=1)]).words
    assert word.sense == rarest


def test_a_long_text_with_no_full_stop_keeps_every_position(small_tagger):
    transcript = small_tagger.choose(["by", "the", ["rivet", "river"], "and"] * 1100)
    assert transcript.text == " ".join(["by the river and"] * 1100)
    assert transcript.words[-1].end == len(transcript.text) - len(" and")


@pytest.mark.parametrize("positions", [[], ["."], ["of"], [["of", "to"]], [["\ud800", "-", "3"]]])
def test_text_with_no_sense_still_comes_back(default_tagger, positions):
    transcript = default_tagger.choose(positions)
    assert (len(transcript.choices), transcript.words) == (len(positions), ())


@pytest.mark.parametrize(
    ("positions", "message"),
    [
        ("the bank", "list of positions"),
        (["a", []], "Position 2 has 0 candidates"),
        ([[f"w{n}" for n in range(51)]], "give 1 to 50"),
        ([["a", ("b", 0.5)]], "all or none"),
        ([{"a": nan}], "score nan"),
        ([{"a": 10**400}], "score 1000"),
        ([{"a": "high"}], "not a word or a word with a number"),
        ([list("abcde")] * 4001, "over the limit"),
        (repeat("a"), "over the limit"),
        ([[{"word": "a", "odds": 0.5}]], "'word' and 'score'"),
        ([7], "not a word"),
        ([["a", " "]], "empty"),
    ],
)
def test_malformed_positions_are_named(small_tagger, positions, message):
    with pytest.raises(PylexError, match=message):
        small_tagger.choose(positions)


def test_training_counts_the_documents(miniature, tmp_path):
    sentences = [list(map(Given, ["The", "river", "bank", "."]))] * 3
    train([Document("d", sentences, {})], miniature, tmp_path / "counts.npz")
    counts = Counts(load_model([tmp_path / "counts.npz"]).arrays)
    words = counts.numbers(["the", "river", "bank", "tank"])
    assert counts.alone(words).tolist() == [3, 3, 3, 0]
    assert counts.together(words[[0] * 4], words, 1).tolist() == [0, 3, 0, 0]
    assert counts.together(words[[0] * 4], words, 2).tolist() == [0, 0, 3, 0]


def test_the_command_reports_bad_lines_and_keeps_the_rest(tmp_path, capsys):
    heard, chosen = tmp_path / "heard.jsonl", tmp_path / "chosen.jsonl"
    lines = [json.dumps(RATES), "", '["a", [', json.dumps({"id": 7, "Positions": RATES}), "{}"]
    heard.write_text("\r\n".join(lines), encoding="utf-16")
    argv = ["choose", "-i", str(heard), "--explain", "--pin", "bank=bank%1:06:00::"]
    assert main([*argv, "-o", str(chosen)]) == 3
    errors = capsys.readouterr().err
    assert "line 3: Expected one whole JSON" in errors
    assert "line 5: There is no field 'positions'" in errors
    first, second = map(json.loads, chosen.read_text().splitlines())
    assert second == first | {"fields": {"id": 7}}
    assert first["words"][0]["sense"] == first["choices"][1]["sense"] == "bank%1:06:00::"
    assert main(argv) == 3
    assert "word-frequency" in capsys.readouterr().out
    assert main([*argv, "-o", str(heard)]) == 1
    assert "overwrite" in capsys.readouterr().err
    assert main([*argv, "--domain", "lwa"]) == 1
    assert capsys.readouterr().err.count("no domain 'lwa'") == 1
    heard.write_text(json.dumps([RATES], indent=1))
    assert main(argv) == 1
    assert "spreads JSON over lines" in capsys.readouterr().err


def test_a_transcript_stays_on_one_line(tmp_path, capsys):
    (tmp_path / "heard.jsonl").write_text(json.dumps({"positions": RATES, "note": "a\u2028b"}))
    assert main(["choose", "-i", str(tmp_path / "heard.jsonl"), "-f", "jsonl"]) == 0
    [line] = capsys.readouterr().out.splitlines()
    assert json.loads(line)["fields"] == {"note": "a\u2028b"}
