"""Concordances, from Python and from the command line."""

import csv
import json
import random
from pathlib import Path

import pytest

import pylex
from pylex._support.cells import restore
from pylex.cli import main
from pylex.concordances import views

GLOSSARY = """word,pos,definition
bank,noun,land beside a river
bank,noun,a firm that lends money
loan,noun,money that is owed
river,noun,a stream of water
bank holiday,noun,a day when firms close
"""
TEXT = (
    "=1 Banks made\r\n  a loan.\n\nThe river bank is wet. Our bank made a loan on a bank holiday."
)


@pytest.fixture(scope="module")
def tagger():
    return pylex.Tagger()


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("terms.csv").write_text(GLOSSARY)
    Path("a.txt").write_bytes(TEXT.encode())

    def run(*arguments):
        status = main(["concordance", "-m", "chip", "--lexicon", "terms.csv", *arguments])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("word", "text", "found"),
    [
        ("cell", "Cells divide. A stem cell has a _cell_ wall.", ["Cells", "stem cell", "cell"]),
        ("cell", "Excellent cellars. See www.cell.com or cell_id.", []),
        ("prisoner", "The pris-\noner met two priso\xadners.", ["prisoner", "priso\xadners"]),
        ("geese", "A goose honked at the geese.", ["goose", "geese"]),
        ("see", "I saw him. He sharpened the saw.", ["saw"]),
        ("leaf", "The leaves fell. She leaves the room.", ["leaves"]),
        ("glass", "He wore glasses.", ["glasses"]),
        ("cafe", "The CAFÉ closed.", ["CAFÉ"]),
        ("ice cream", "We ate ice creams, but no cream.", ["ice creams"]),
        ("green door", "The green doors shut. A door is green.", ["green doors"]),
        ("kubelet", "Kubelets restart a kubelet.", ["Kubelets", "kubelet"]),
        ("can", "We can go.", ["can"]),
    ],
)
def test_every_form_of_a_word_is_found_and_no_other_word(tagger, word, text, found):
    uses = sorted(pylex.concordance(word, text, tagger=tagger).uses, key=lambda u: u.document_start)
    assert [use.word for use in uses] == found
    for use in uses:
        assert use.text[use.start :].startswith(use.word)
        assert (
            text[use.document_start : use.document_end].replace("-\n", "").split()
            == use.word.split()
        )
        assert (use.sense is None) != (use.reason is None)


def test_skipping_text_finds_what_tagging_it_all_does(run):
    rng = random.Random(0)
    words = ["loan", "river", "Mr. Smith", *["the", "of", "water"] * 20, "bank"]
    sentences = (f"The {' '.join(rng.choices(words, k=9))} runs" for _ in range(1500))
    text = "".join(sentence + rng.choice([". ", ".\n\n", "?\n"]) for sentence in sentences)
    tagger = pylex.Tagger("chip", lexicon="terms.csv")
    everything = {
        (word.start, word.sense, " ".join(sentence.text.split()))
        for sentence in tagger.tag(text).sentences
        for word in sentence.words
        if word.lemma == "bank"
    }
    uses = pylex.concordance("bank", [text], tagger=tagger).uses
    assert {(use.document_start, use.sense, use.text) for use in uses} == everything
    assert len(uses) == len(everything) > 100


def test_uses_are_grouped_by_sense_or_put_the_least_sure_first(tagger):
    texts = ["We sat on the bank of the river.", "The bank lent money.", "Banks charge interest."]
    found = pylex.concordance(["bank", "yak"], texts, tagger=tagger)
    assert [(group.sense.id, len(group.uses)) for group in found.groups] == [
        ("bank%1:14:00::", 2),
        ("bank%1:17:01::", 1),
    ]
    assert [record["document"] for record in found.records()] == ["1", "2", "0"]
    assert tuple(found.records()[0]) == views.COLUMNS
    assert "== yak: 0 uses" in str(found)
    assert found._repr_html_().count("<mark>") == 3
    doubts = pylex.concordance("bank", texts, tagger=tagger, least_sure_first=True).uses
    assert [use.confidence for use in doubts] == sorted(use.confidence for use in found.uses)


def test_documents_keep_their_names_fields_and_offsets(run):
    source = "<p>The <i>river</i> <b>bank</b>."
    Path("a.html").write_text(source)
    Path("a.jsonl").write_text('{"text": [["So"], ["A", "bank", "loan"]], "x": 1.10}')
    status, out, _ = run("bank", "-i", "a.html", "a.jsonl", "-f", "jsonl")
    page, row = map(json.loads, out.splitlines())
    assert (status, page["text"], page["document_start"]) == (
        0,
        "The river bank.",
        source.index("bank"),
    )
    assert (row["answer"], row["document"], row["document_start"]) == ("bank.2", "a.jsonl:1", 5)
    assert out.endswith('"fields": {"x": 1.10}}\n')
    [use] = pylex.concordance("bank", pylex.read_documents("a.html")).uses
    assert use.document_start == page["document_start"]


def test_the_table_and_the_page_count_each_sense(run):
    out = run("bank", "-i", "a.txt")[1]
    assert out.startswith("== bank: 4 uses\n\nbank.2  (2 uses, 50%)  a firm that lends money\n")
    assert "The river [bank] is wet." in out
    Path("<img>.txt").write_text("A bank <script>")
    page = run("bank", "<u>", "-i", "a.txt", "<img>.txt", "-f", "html")[1]
    assert (page.count("<mark>"), page.count("<summary")) == (5, 3)
    assert not any(markup in page for markup in ("<img>", "<script>", "<u>"))


def test_the_csv_is_ready_to_correct_and_corrections_are_never_overwritten(run):
    assert run("bank", "-i", "a.txt", "-o", "uses.csv")[0] == 0
    assert run("bank", "-i", "a.txt", "-o", "uses.csv")[0] == 0
    saved = Path("uses.csv").read_text("utf-8-sig")
    rows = list(csv.DictReader(saved.splitlines()))
    assert (rows[0]["text"], rows[0]["answer"]) == ("'=1 Banks made a loan.", "bank.2")
    for row in rows:
        assert restore(row["text"])[int(row["start"]) :].startswith(row["word"])
        assert row["sense"] == ""
    corrected = saved.replace("Banks,,", "Banks,bank.1,")
    Path("uses.csv").write_text(corrected)
    status, _, err = run("bank", "-i", "a.txt", "-o", "uses.csv")
    assert (status, Path("uses.csv").read_text()) == (1, corrected)
    assert "corrections" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["?", "-i", "a.txt"], "not a word"), (["bank", "-i", "absent"], "No such file")],
)
def test_a_mistake_gets_one_message(run, arguments, cause):
    status, out, err = run(*arguments)
    assert (status, out, len(err.splitlines())) == (1, "", 1)
    assert cause in err


def test_a_corrected_concordance_corrects_the_next(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(
        "- The café's\r\n bank lent us money.\n\nBanks charge interest.", "utf-8"
    )
    command, slope = ["concordance", "bank", "-i", "a.txt"], "bank%1:17:01::"
    assert main([*command, "-o", "uses.csv"]) == 0
    saved = Path("uses.csv").read_text("utf-8")
    Path("uses.csv").write_text(saved.replace("\nbank,,", f"\nbank,{slope},"), "utf-8")
    assert main([*command, "--labels", "uses.csv", "-f", "jsonl"]) == 0
    uses = map(json.loads, capsys.readouterr().out.splitlines())
    assert [use["answer"] for use in uses if use["word"] == "bank"] == [slope]
    assert main([*command, "--labels", "uses.csv", "-o", "uses.csv"]) == 1
