"""Ordinary files and questions that are easily misread."""

import csv
import json
import os
import select
import sys
from pathlib import Path
from subprocess import PIPE, Popen

import openpyxl
import pytest

import pylex
from pylex.cli import main
from pylex.formats import markup
from pylex.formats.inputs import Input


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def texts(name, source=None, **options):
    if source is not None:
        Path(name).write_text(source)
    return [document.text for document in pylex.read_documents(name, **options)]


def save_sheet(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save("a.xlsx")


def csv_rows(name):
    return list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    ("source", "seen"),
    [
        ("Run git show <object> to see it.\n\nA bank.", "Run git show  to see it.\n\nA bank."),
        ("A <video>b\n\nc</video> d", "A b\n\nc d"),
        ("A <object>*b*</object>c", "A c"),
        ("A <svg><svg>b</svg>\n\nc", "A \n\nc"),
        ("Intro.\n\n---\nA bank.\n\nMore.\n\n---\n\nEnd.", "Intro.\n\nA bank.\n\nMore.\n\nEnd."),
        ("---\r\né: x\r\n---\r\nA.\n\n---\nB.\n\n---\n\nC.", "A.\n\nB.\n\nC."),
    ],
)
def test_markdown_hides_only_what_a_reader_does_not_see(source, seen):
    assert markup.markdown(source).text == seen


@pytest.mark.parametrize("first", ["id", ""])
def test_a_row_of_data_is_not_taken_for_the_header(first):
    rows = [[first, "type", "body"], ["1", "text", "A bank."], ["2", "text", "A loan."]]
    save_sheet(rows)
    Path("a.csv").write_text("\n".join(map(",".join, rows)))
    for name in ("a.xlsx", "a.csv"):
        with pytest.raises(pylex.PylexError, match="either line 1 or line 2"):
            texts(name)
        assert texts(name, column="body") == ["A bank.", "A loan."]


def test_a_sheet_may_have_a_title_and_escaped_line_ends():
    save_sheet([[None, "Reviews"], [None, "id", "text"], [None, 1, "A_x000D_\nbank."]])
    assert texts("a.xlsx") == ["A\r\nbank."]


def test_hidden_and_deleted_rtf_is_left_out():
    source = r"{\rtf1 The {\deleted old {\b \'e9}}{\v index }bank \b\v x\v0 closed\v y\plain .\par}"
    assert texts("a.rtf", source) == ["The bank closed."]


def test_a_line_of_rolling_captions_counts_once_but_one_said_twice_does_not():
    cues = [" \nwe<00:00.500><c> went</c>", "we went\n ", "we went\nhome.", "No.", "No."]
    source = "".join(f"\n00:0{n}.000 --> 00:0{n + 1}.000\n{cue}\n" for n, cue in enumerate(cues))
    assert texts("a.vtt", f"WEBVTT\n{source}") == ["we went home. No. No."]


def test_a_page_without_visible_text_is_reported():
    with pytest.raises(pylex.PylexError, match="no visible text"):
        texts("a.html", "<html><script>show('A bank.')</script></html>")


@pytest.mark.parametrize(
    ("word", "text", "found"),
    [
        ("bad", "It is worse. It was the worst day.", ["worse", "worst"]),
        ("numb", "Pick a number.", []),
        ("leaves", "He leaves now. A leaf fell.", ["leaves", "leaf"]),
        ("have", "I haven't a clue. She hasn’t found a haven.", ["have", "has"]),
        ("can", "I can't go.", ["ca"]),
    ],
)
def test_a_concordance_has_the_rarer_forms(default_tagger, word, text, found):
    result = pylex.concordance(word, text, tagger=default_tagger)
    assert result.words == (word,)
    assert [use.word for use in sorted(result.uses, key=lambda use: use.document_start)] == found


def test_a_word_broken_at_a_line_end_can_be_labelled(default_tagger):
    text = "A well-\nknown gov-\r\nernor freed the pris-\noner."
    [record] = pylex.concordance("prisoner", text, tagger=default_tagger).records()
    assert record["text"] == "A well-known governor freed the prisoner."
    assert (record["word"], record["text"][record["start"] :]) == ("prisoner", "prisoner.")
    labelled = pylex.Tagger(labels=[record | {"sense": record["answer"]}])
    assert labelled.tag(text).words[-1].sense.id == record["answer"]


def test_a_concordance_carries_the_other_fields(default_tagger):
    Path("a.csv").write_text("year,Sense,text\n1999,x,A bank.\n")
    assert main(["concordance", "bank", "-i", "a.csv", "-o", "uses.csv"]) == 0
    found = pylex.concordance("bank", pylex.read_documents("a.csv"), tagger=default_tagger)
    for [record] in (csv_rows("uses.csv"), found.records()):
        assert list(record.items())[-2:] == [("year", "1999"), ("input_Sense", "x")]


def test_a_coarse_concordance_is_grouped_by_class():
    sentences = ["The prisoner of war fled.", "The prisoner fled."]
    found = pylex.concordance("prisoner", sentences, tagger=pylex.Tagger(grain="supersense"))
    assert [(group.sense_class, len(group.uses)) for group in found.groups] == [("noun.person", 2)]
    assert "noun.person  (2 uses" in str(found)
    assert "<b>noun.person</b>" in found._repr_html_()
    found = pylex.concordance("bank", "A bank.", tagger=pylex.Tagger(grain="homograph"))
    assert f"\n{found.groups[0].sense_class}  (1 use" in str(found)


def test_a_folder_is_read_without_the_files_of_pylex(capsys):
    Path("a.txt").write_text("The bank lent money.")
    Path("terms.csv").write_text("word,definition\nneobank,a bank without branches\n")
    Path("labels.csv").write_text("text,word,sense\nA bank.,bank,bank%1:14:00::\n")
    command = ["concordance", "bank", "-i", ".", "--labels", "labels.csv"]
    command += ["--lexicon", "wordnet", "--lexicon", "terms.csv"]
    for output in ("uses.html", "uses.html", "uses.csv"):
        assert main([*command, "-o", output]) == 0
    capsys.readouterr()
    assert main([*command, "-o", "again.csv"]) == 0
    assert [row["document"] for row in csv_rows("again.csv")] == ["a.txt"]
    assert capsys.readouterr().err.count("Left out") == 4
    assert main(["tag", "-i", ".", "-o", "uses.csv"]) == 1
    assert "would overwrite" in capsys.readouterr().err


@pytest.mark.parametrize("kind", ["lines", "text"])
def test_a_line_without_text_is_answered_on_an_open_pipe(kind):
    command = [sys.executable, "-m", "pylex", "tag", "--input-format", kind, "-f", "jsonl"]
    with Popen(command, stdin=PIPE, stdout=PIPE, text=True) as process:
        for line, count in [("", 0), ("A bank.", 1), ("<br>", 0), ("", 0)]:
            print(line, file=process.stdin, flush=True)
            assert select.select([process.stdout], [], [], 60)[0]
            assert len(json.loads(process.stdout.readline())["words"]) == count


@pytest.mark.parametrize(
    ("line", "prose", "long"),
    [("We sat on the", True, True), ("We sat on the", False, False), ('"We sat."', True, False)],
)
def test_a_writer_has_longer_to_finish_a_sentence(monkeypatch, line, prose, long):
    waits = []
    monkeypatch.setattr(select, "select", lambda *args: waits.append(args[3]) or [[]])
    reader, writer = os.pipe()
    os.write(writer, f"{line}\n".encode())
    os.close(writer)
    assert list(Input(f"/dev/fd/{reader}").blocks(prose=prose)) == [f"{line}\n".encode()]
    os.close(reader)
    assert [wait > 0.1 for wait in waits] == [long]
