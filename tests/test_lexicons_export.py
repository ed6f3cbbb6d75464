"""Exports, the Prolog prompt on an export, and the commands that list words and senses."""

import csv
import gzip
import random
import subprocess

import openpyxl
import pytest
from scratch_cache import scratch_cache  # noqa: F401

from pylex import PylexError, Tagger, open_lexicon
from pylex.cli import main
from pylex.lexicons.writers import FORMATS, export

AWKWARD = [
    *("write", "halt", "time", "label", "senses", "sense", "disambiguate", "portray", "main"),
    *("end_of_file", "dynamic", ":-", "?-", "[]", "{}", "-", ".", ",", "|", "_", "a'b", 'a"b'),
    *("a\\b", "=1+1", "'=x", "@x", "007", "C++", "Émile", "日本", "ice-cream", "ice cream"),
    *('["a"]', "a|b", "a;b", "none", "%", "X", "word", "definition"),
]


def awkward_lexicon():
    chance = random.Random(0)

    def some():
        return chance.sample(AWKWARD, chance.randrange(3))

    def sense(word, number):
        return {
            "id": f"{word}#{number}",
            "pos": chance.choice(["noun", "verb", None, "prep"]),
            "definition": " ".join(chance.sample(AWKWARD, chance.randint(1, 3))),
            "homograph": chance.choice([None, "1", "=2"]),
            "frequency": chance.choice([None, 0, 1234, 1.234, 1e-7]),
            **{field: some() for field in ("examples", "domains", "relations", "frames", "stems")},
        }

    return open_lexicon({word: [sense(word, 1), sense(word, 2)] for word in AWKWARD})


def wordnet_sample():
    wordnet = open_lexicon()
    lemmas = ["set_up", "earth", "bank", *random.Random(0).sample(list(wordnet.lemmas()), 200)]
    return [sense for lemma in lemmas for _, sense in wordnet.entry(lemma)]


def swipl(file, goal):
    command = ["swipl", "-g", goal, "-t", "halt", file.name]
    done = subprocess.run(
        command,
        cwd=file.parent,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_reads_back_with_nothing_lost(tmp_path, format):
    spanish = open_lexicon({"canción": "música con letra"}, language="spanish")
    for lexicon in (awkward_lexicon(), spanish):
        export(lexicon, tmp_path / f"out.{format}")
        again = open_lexicon(tmp_path / f"out.{format}")
        assert list(map(tuple, again)) == list(map(tuple, lexicon))
        assert again.language == lexicon.language


@pytest.mark.parametrize("format", ["pl", "csv"])
def test_wordnets_senses_and_layers_survive_an_export(tmp_path, format):
    sample = wordnet_sample()
    entries = {}
    for sense in sample:
        links = [f"{kind}:{end}" for kind, end in sense.relations]
        entries.setdefault(sense.lemma, []).append(sense._asdict() | {"relations": links})
    lexicon = open_lexicon([entries, {"bank": "a row of switches"}])
    assert list(lexicon)[:-1] == sample
    export(lexicon, tmp_path / f"out.{format}")
    again = open_lexicon(tmp_path / f"out.{format}")
    for lemma in lexicon.lemmas():
        assert [s for _, s in again.entry(lemma)] == [s for _, s in lexicon.entry(lemma)]


def test_cells_stay_text_in_a_spreadsheet(tmp_path):
    lexicon = open_lexicon({"=cmd": "=1+1"})
    export(lexicon, tmp_path / "out.csv", columns=["word", "definition"])
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == "word,definition\n'=cmd,'=1+1\n"
    export(lexicon, tmp_path / "out.xlsx")
    rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows()
    assert {cell.data_type for row in rows for cell in row} == {"s"}


@pytest.mark.parametrize(
    ("name", "columns"),
    [("a.doc", None), ("a.csv", ["colour"]), ("a.pl", ["word"]), ("a.xlsx", [])],
)
def test_a_failed_export_leaves_the_old_file(tmp_path, name, columns):
    (tmp_path / name).write_text("old")
    with pytest.raises(PylexError):
        export(open_lexicon({"bell": "rings \a"}), tmp_path / name, columns=columns)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


def test_export_does_not_overwrite_its_source(tmp_path, capsys):
    path = tmp_path / "terms.csv"
    path.write_text("word,definition,notes\na,b,c\n")
    assert main(["export", "--lexicon", str(path), "-o", str(path)]) == 1
    assert "notes" in path.read_text()


def test_awkward_words_break_nothing_at_the_prompt(tmp_path):
    export(awkward_lexicon(), tmp_path / "words.pl")
    goal = (
        "aggregate_all(count, senses(_, [_, _]), N), write(N), nl, X in 3..4, once(label([X])),"
        "senses(halt, [_, _]), senses(write, [_, _]), disambiguate([_, _]), 'c++'([_, _]),"
        "predicate_property(time(_), imported_from(_)), assertz(word(mine)), senses(word, [_, _]),"
        "disambiguate([halt, write, senses], [halt-_, write-_, _], _), print(X)"
    )
    assert swipl(tmp_path / "words.pl", goal) == f"{len(AWKWARD)}\n3"


def test_the_prompt_agrees_with_python_even_from_the_quick_form(tmp_path, miniature):
    text = "“Geese” scaled the river's banks—with ice creams."
    [sentence] = Tagger("chip", lexicon=miniature).tag(text).sentences
    expected = f"{[word.sense.id for word in sentence.words]}-{sentence.score}".replace(" ", "")
    goal = (
        f'disambiguate("{text}", Chain, Score), bank([_|_]),'
        "findall(Id, (member(W-N, Chain), sense(W, N, Id, _, _, _)), Ids), print(Ids-Score)"
    )
    path = tmp_path / "words.pl"
    export(miniature, path)
    assert swipl(path, f"qcompile(words), consult('words.pl'), {goal}") == expected
    (tmp_path / "moved").mkdir()
    quick = path.with_suffix(".qlf").rename(tmp_path / "moved" / "words.qlf")
    path.unlink()
    assert swipl(quick, goal) == expected


def test_loading_again_replaces_a_lexicon_and_another_file_adds_to_it(tmp_path):
    export(open_lexicon({"bank": "land", "time": "hours"}), tmp_path / "words.pl")
    (tmp_path / "more.pl").write_text("bank([[firm]]).\n", "utf-8-sig")
    goal = (
        "consult(words), load_lexicon(more), load_lexicon(more), bank([_]),"
        "senses(time, [_]), senses(bank, Senses), print(Senses)"
    )
    assert swipl(tmp_path / "words.pl", goal) == "[[bank,land],[firm]]"


def test_senses_lists_ids_of_an_inflected_word(capsys):
    assert main(["senses", "Banks", "--pos", "verb"]) == 0
    assert capsys.readouterr().out.split()[:3] == ["bank%2:38:00::", "bank", "verb"]
    assert main(["senses", "zzzq"]) == 1
    assert "has no word 'zzzq'" in capsys.readouterr().err


def test_missing_words_include_names(tmp_path, capsys):
    (tmp_path / "corpus.txt").write_text("Their patients took Ozempic.")
    assert main(["missing", str(tmp_path / "corpus.txt")]) == 0
    assert capsys.readouterr().out.splitlines()[1:] == ["Ozempic,,,,1,Their patients took Ozempic."]


def test_missing_words_make_a_glossary_that_may_be_partly_filled(tmp_path):
    corpus, glossary = tmp_path / "corpus.txt", tmp_path / "terms.csv"
    corpus.write_text("Kubelets start pods. A kubelet reads etcd at https://x.org, or 42 kubelets.")
    command = ["missing", "-i", str(corpus), "-o", str(glossary)]
    assert main(command) == 0
    header, *rows = csv.reader(glossary.read_text("utf-8-sig").splitlines())
    assert [(row[0], row[4]) for row in rows] == [("kubelet", "3"), ("etcd", "1")]

    with pytest.raises(PylexError, match=r"has no senses.*no definition yet"):
        open_lexicon(glossary)
    rows[0][2] = "an agent on each node"
    with glossary.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    with pytest.warns(UserWarning, match="no definition yet are left out: line 3"):
        assert [sense.id for sense in open_lexicon(glossary)] == ["kubelet.1"]
    assert main(command) == 1
    assert "an agent" in glossary.read_text()


@pytest.mark.parametrize("command", [["export"], ["tag", "bank"]])
@pytest.mark.parametrize("name", ["terms.csv", "~/terms.csv"])
def test_the_dictionary_being_read_is_not_overwritten(tmp_path, monkeypatch, capsys, command, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    path, text = tmp_path / "terms.csv", "word,definition,note\nbank,a slope,mine\n"
    path.write_text(text)
    assert main([*command, f"--lexicon={name}", "-o", "terms.csv"]) == 1
    assert "would overwrite" in capsys.readouterr().err
    assert path.read_text() == text


@pytest.mark.parametrize(("last", "status"), [('{"text": "etcd"}', 3), ("", 1)])
def test_missing_words_count_a_flood_of_errors(tmp_path, capsys, last, status):
    (tmp_path / "corpus.jsonl").write_text("x\n" * 100 + last)
    assert main(["missing", str(tmp_path / "corpus.jsonl")]) == status
    out, err = capsys.readouterr()
    assert (bool(out), len(err.splitlines())) == (bool(last), 21)


def test_senses_are_aligned_and_obey_no_escape(tmp_path, capsys):
    path = tmp_path / "terms.csv"
    path.write_text("word,id,definition,examples\nbank,a,a \x1b slope,so steep\nbank,bb,a firm,\n")
    assert main(["senses", "bank", "--examples", "--lexicon", str(path)]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "a   bank  a \ufffd slope",
        '          "so steep"',
        "bb  bank  a firm",
    ]


def test_an_export_named_gz_is_gzipped(tmp_path, miniature):
    plain, packed = tmp_path / "words.csv", tmp_path / "words.csv.gz"
    export(miniature, plain)
    export(miniature, packed, format="csv")
    assert gzip.decompress(packed.read_bytes()) == plain.read_bytes()
