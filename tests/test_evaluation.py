import json

import numpy as np
import pytest

from pylex import PylexError, Tagger, corpora, open_lexicon
from pylex.cli import main
from pylex.evaluation import Scorer, answer, evaluate, read_clusters, statistics
from pylex.text import Given

XML = """<corpus>
<text id="one.d0"><sentence>
<instance id="a" lemma="bank" pos="NOUN">Banks</instance>
<instance id="b" lemma="lend" pos="VERB">lend</instance>
<instance id="c" lemma="money" pos="NOUN">money</instance><wf pos=".">.</wf>
</sentence></text>
<text id="semeval2007.d0"><sentence>
<wf>The</wf><instance id="d" lemma="ice" pos="NOUN">ice</instance>
<wf>cream</wf><wf>melted</wf><wf pos=".">.</wf>
</sentence></text>
</corpus>"""
KEYS = """a bank%1:14:00::
b lend%2:40:00:: lend%2:40:01::
c money%1:21:00::
d ice%1:27:00::
"""


@pytest.fixture
def files(tmp_path):
    (tmp_path / "data.xml").write_text(XML)
    (tmp_path / "gold.txt").write_text(KEYS)
    return [str(tmp_path / "data.xml"), str(tmp_path / "gold.txt")]


@pytest.fixture
def documents(files):
    return corpora.read_corpus(*files)


def test_an_unanswered_target_costs_recall_but_not_precision(documents):
    answers = {"a": "bank%1:17:01::", "b": "lend%2:40:01::", "c": "money%1:21:00::", "x": "y"}
    score = Scorer(documents, open_lexicon()).score(answers)
    assert score[:6] == pytest.approx((4, 3, 2, 200 / 3, 50, 400 / 7))


def test_a_satellite_may_be_written_with_type_3():
    token = Given("recent", "recent", id="t")
    document = corpora.Document("d", [[token]], {"t": frozenset(["recent%5:00:00:past:00"])})
    assert Scorer([document], open_lexicon()).score({"t": "recent%3:00:00:past:00"}).right == 1


@pytest.mark.parametrize(
    ("grain", "clusters", "key", "right"),
    [
        ("supersense", None, "bank%1:14:01::", True),
        ("supersense", None, "bank%1:17:01::", False),
        ("homograph", None, "bank%1:17:01::", True),
        ("homograph", None, "bank%2:40:00::", False),
        ("homograph", {"bank%1:14:00::": 0, "bank%1:17:01::": 1}, "bank%1:17:01::", False),
        ("homograph", {"bank%1:14:00::": 0, "bank%1:06:00::": 0}, "bank%1:06:00::", True),
    ],
)
def test_coarser_grains(documents, grain, clusters, key, right):
    scorer = Scorer(documents, open_lexicon(), grain=grain, clusters=clusters)
    assert scorer.right(scorer.targets[0], key) is right


def test_only_words_with_several_homographs_count(documents):
    scorer = Scorer(documents, open_lexicon(), grain="homograph")
    assert [target.id for target in scorer.targets] == ["a", "d"]


def test_a_dictionary_marks_its_own_homographs(tmp_path):
    path = tmp_path / "own.csv"
    path.write_text(
        "word,id,pos,homograph,definition\n"
        "bank,B1,noun,1,land by a river\nbank,B2,noun,1,a heap of earth\n"
        "bank,B3,noun,2,a place for money\n"
    )
    document = corpora.Document("d", [[Given("banks", id="t")]], {"t": frozenset(["B1"])})
    scorer = Scorer([document], open_lexicon(path), grain="homograph")
    assert [scorer.score({"t": key}).right for key in ("B1", "B2", "B3")] == [1, 1, 0]
    with pytest.raises(PylexError, match="No target has a supersense"):
        Scorer([document], open_lexicon(path), grain="supersense")
    with pytest.raises(PylexError, match="No gold sense"):
        Scorer([document], open_lexicon())


def test_on_raw_text_only_a_word_with_the_exact_span_answers(documents):
    tagger = Tagger("first-sense")
    assert set(answer(tagger, documents)[0]) == set("abcd")
    assert set(answer(tagger, documents, shown="raw")[0]) == set("abc")


def test_subsets_and_the_baseline(documents):
    chip, baseline = evaluate([Tagger("chip")], documents)
    assert (chip.method, baseline.method) == ("chip", "first-sense")
    assert {name: (s.right, s.targets) for name, s in baseline.scores.items()} == {
        "all": (3, 4),
        "all but semeval2007": (2, 3),
        "one": (2, 3),
        "semeval2007": (1, 1),
        "nouns": (2, 3),
        "verbs": (1, 1),
        "not first sense": (0, 1),
    }
    assert baseline.errors[0].sentence == "[Banks] lend money ."
    assert baseline.calibration_error is None


def test_not_first_sense_is_judged_at_the_grain(documents):
    (baseline,) = evaluate([Tagger("first-sense")], documents, grain="homograph")
    assert "not first sense" not in baseline.scores


def test_the_interval_is_near_the_binomial_one():
    score = statistics.summarise(np.array([[1, 1, 1]] * 600 + [[0, 1, 1]] * 400))
    assert (score.low, score.f1, score.high) == pytest.approx((57, 60, 63), abs=0.3)


def test_the_paired_test_is_near_the_exact_sign_test():
    first = np.array([[1, 1, 1]] * 8 + [[0, 1, 1]] * 2)
    second = np.array([[0, 1, 1]] * 8 + [[1, 1, 1]] * 2)
    assert statistics.paired_test(first, second) == pytest.approx(112 / 1024, abs=0.02)
    assert statistics.paired_test(first, first) == 1


def test_calibration_errors_in_different_bins_do_not_cancel():
    assert statistics.calibration_error([1.0, 0.0], [False, True]) == 1


@pytest.mark.parametrize("text", ["[1]", '{"content": [{"clusters": ["bank"]}]}', "{}"])
def test_a_file_without_clusters_is_refused(tmp_path, text):
    (tmp_path / "clusters.json").write_text(text)
    with pytest.raises(PylexError, match="no homograph clusters"):
        read_clusters(tmp_path / "clusters.json")


def test_the_command_prints_tables_or_json(files, capsys):
    assert main(["evaluate", *files, "--method", "first-sense", "--errors"]) == 0
    assert "a is bank%1:14:00::, answered bank%1:17:01::" in capsys.readouterr().out
    assert main(["evaluate", *files, "--method", "lesk", "--method", "chip", "--json"]) == 0
    lesk, _, baseline = json.loads(capsys.readouterr().out)
    assert set(lesk["p_values"]) == {"chip", "first-sense"}
    assert baseline["scores"]["all"]["f1"] == 75
    assert "|input:gold|grain:sense" in baseline["signature"]
    assert "errors" not in lesk
    assert main(["evaluate", *files, "--method", "first-sense", "--json", "--errors"]) == 0
    assert [error["id"] for error in json.loads(capsys.readouterr().out)[0]["errors"]] == ["a"]


def test_the_command_asks_for_the_key_file(files, capsys):
    assert main(["evaluate", files[0]]) == 1
    assert "Give the key file" in capsys.readouterr().err
