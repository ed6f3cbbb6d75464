import json
import re
from pathlib import Path

import pytest

from pylex import PylexError, corpora, open_lexicon
from pylex.cli import main
from pylex.replication import EXPERIMENTS, chip, examples, report, search, sense_tagging
from pylex.replication.findings import Finding
from pylex.replication.study import Study, samples

DOCS = Path(__file__).parent.parent / "docs"


@pytest.fixture(scope="module")
def study():
    return Study(corpora.semcor("test"), open_lexicon(), None)


def verdicts(folder):
    sections = json.loads((folder / "report.json").read_bytes())["sections"]
    return {f["claim"]: Finding(**f).verdict for section in sections for f in section["findings"]}


def test_the_small_samples_have_the_papers_shapes(study):
    shapes = {name: shape for name, *shape in samples(study).rows}
    assert shapes["1993, small"] == [20, 62, 62]
    assert shapes["1997, small"][:2] == [10, pytest.approx(209, abs=5)]
    assert all(2 <= sentence.words <= 6 for sentence in study.short)


def test_the_worked_example_scores_as_in_the_paper(study):
    scores = {row[0]: row[-1] for row in examples.worked(study).rows}
    assert (scores["bank.8"], scores["bank.10"]) == (8, 9)


def test_a_sentences_length_counts_its_unlabelled_words_too(study):
    rows, _ = chip._by_length(study, [0] * 4, lambda pool: max(s.words for s in pool))
    assert [row[-1] for row in rows] == [2, 3, 4, 6]


def test_verdicts_follow_the_figures(study):
    sample = study.of_1993
    perfect = {target.id: min(target.keys) for target in sample.large}
    wrong = dict.fromkeys(perfect, "none")
    for answers, holds in ((perfect, True), (wrong, False)):
        judged = sample._replace(answers={"chip": answers}.get)
        assert judged.reaches("", "chip", 58).holds is holds
        assert judged.beats_chance("", "chip").holds is holds
    nearly = perfect | {sample.large[0].id: "none"}
    pairs = (perfect, wrong), (perfect, nearly), (nearly, perfect)
    assert [sample.beats("", *pair).holds for pair in pairs] == [True, None, False]


def test_clusters_bring_back_what_part_of_speech_resolves():
    documents, lexicon = corpora.semcor("test")[:1], open_lexicon()
    nouns = [sense.id for sense in lexicon.senses("election") + lexicon.senses("term")]
    resolved = [
        sense_tagging.part_of_speech(Study(documents, lexicon, clusters)).rows[0][-1]
        for clusters in (dict.fromkeys(nouns, 0), {key: n for n, key in enumerate(nouns)})
    ]
    assert resolved[0] == 100 > resolved[1]


def test_the_command_writes_a_whole_report(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(search, "_SIZES", search._SIZES[:2])
    assert main(["replicate", "--sentences", "4", "-o", str(tmp_path)]) == 0
    text = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert len(json.loads((tmp_path / "report.json").read_bytes())["sections"]) == len(EXPERIMENTS)
    assert set(re.findall(r"\]\((.*?)\)", text)) == {file.name for file in tmp_path.glob("*.png")}
    assert "only parts of speech" in text
    assert "87%" not in text
    found = verdicts(tmp_path)
    assert found["Constraint search agrees with conventional search"] == "holds"
    assert capsys.readouterr().out.count("| holds ") == list(found.values()).count("holds")
    assert report.prepare(tmp_path) == tmp_path


def test_an_owner_of_another_dictionary_brings_their_own_sentences(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own.csv").write_text(
        "word,id,pos,homograph,definition,examples\n"
        "bank,bank 1,noun,1,land by a river,a steep bank to keep\n"
        "bank,bank 2,noun,2,a place to keep money,the bank keeps it\n"
        "keep,keep 1,verb,1,to have in a place,\nkeep,keep 2,noun,2,a tower of a castle,\n"
    )
    Path("data.xml").write_text(
        '<corpus><text><sentence><instance id="a">Banks</instance>'
        '<instance id="b">keep</instance><wf>it</wf></sentence></text></corpus>'
    )
    Path("gold.txt").write_text("a bank_2\nb keep_1\n")
    assert main(["replicate", "data.xml", "gold.txt", "--lexicon", "own.csv"]) == 0
    found = verdicts(Path("replication"))
    assert found["Overlap gets 58% right"] == "holds"
    assert found["Overlap rises with length"] == "undecided"
    assert "Overlap beats chance on the dictionary's examples" in found
    assert "Part of speech resolves about 87% of homographs" in found


def test_a_users_own_report_is_not_replaced(tmp_path):
    (tmp_path / "report.md").write_text("# Mine")
    with pytest.raises(PylexError, match="not a report of pylex's"):
        report.prepare(tmp_path)


def test_the_manual_gives_the_published_reports_verdicts():
    page = (DOCS / "replication.md").read_text(encoding="utf-8")
    stated = re.findall(
        r"^\| (.+?) \| \**(holds|does not hold|undecided)\** \|", page, re.MULTILINE
    )
    assert stated
    assert set(stated) <= verdicts(DOCS / "report").items()
