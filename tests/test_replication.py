import json
import re

import pytest

from pylex import PylexError, corpora, open_lexicon
from pylex.cli import main
from pylex.replication import EXPERIMENTS, chip, report, search, sense_tagging
from pylex.replication.study import Study, count_words, targets_of


@pytest.fixture(scope="module")
def study():
    return Study(corpora.semcor("test"), open_lexicon(), None)


def test_the_small_samples_have_the_papers_shapes(study):
    assert (len(study.small_1993), len(targets_of(study.small_1993))) == (20, 62)
    assert all(2 <= sentence.words <= 6 for sentence in study.short)
    assert len(study.small_1997) == 10
    assert abs(count_words(study.small_1997) - 209) <= 5


def test_the_worked_example_scores_as_in_the_paper(study):
    scores = {row[0]: row[-1] for row in chip.worked_example(study).rows}
    assert (scores["bank.8"], scores["bank.10"]) == (8, 9)


def test_verdicts_follow_the_figures(study, monkeypatch):
    sample = study.large_1993
    assert not chip.success(study).findings[0].holds
    perfect = {target.id: min(target.keys) for target in sample.targets}
    monkeypatch.setattr(sample, "answers", lambda method: perfect)
    assert chip.success(study).findings[0].holds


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
    sections = json.loads((tmp_path / "report.json").read_bytes())["sections"]
    assert len(sections) == len(EXPERIMENTS) + 1
    assert set(re.findall(r"\]\((.*?)\)", text)) == {file.name for file in tmp_path.glob("*.png")}
    assert "only parts of speech" in text
    assert "87%" not in text
    verdicts = {f["claim"]: f["holds"] for section in sections for f in section["findings"]}
    assert verdicts["Constraint search agrees with conventional search"]
    assert capsys.readouterr().out.count("| holds ") == sum(verdicts.values())
    assert report.prepare(tmp_path) == tmp_path


def test_a_users_own_report_is_not_replaced(tmp_path):
    (tmp_path / "report.md").write_text("# Mine")
    with pytest.raises(PylexError, match="not a report of pylex's"):
        report.prepare(tmp_path)
