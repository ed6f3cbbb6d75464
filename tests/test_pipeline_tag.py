"""`pylex tag`, from each kind of input to each kind of output."""

import csv
import gzip
import io
import json
import pickle
import random
import re
import sys
from dataclasses import replace
from html import unescape
from html.parser import HTMLParser
from pathlib import Path

import pytest

import pylex
from pylex._support import cells
from pylex.cli import main
from pylex.formats import inputs, readers
from pylex.formats.pieces import Piece
from pylex.formats.writers import Writer
from pylex.results import Unmatched
from pylex.text import passages

GLOSSARY = """word,pos,definition
bank,noun,land beside a river
bank,noun,a firm that lends money
loan,noun,money that is owed
river,noun,a stream of water
ice cream,noun,a frozen sweet
café,noun,a place to drink coffee
"""
TEXT = "The bank made a loan.\r\n\r\nA café by the river bank sells ice cream."
SENSES = ["bank.2", "loan.1", "cafe.1", "river.1", "bank.1", "ice_cream.1"]
CONLLU = (
    "# newdoc id = one\n# text = The bank's loan\n"
    "1\tThe\tthe\tDET\tDT\t_\t2\tdet\t_\t_\n"
    "2-3\tbank's\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "2\tbank\tbank\tNOUN\tNN\tNumber=Sing\t4\tnmod\t_\tSpaceAfter=No\n"
    "3\t's\t's\tPART\tPOS\t_\t2\tcase\t_\t_\n"
    "4\tloan\tloan\tNOUN\tNN\t_\t0\troot\t_\t_\n"
    "4.1\triver\triver\tNOUN\t_\t_\t_\t_\t_\t_\n\n"
    "# newdoc id = two\n"
    "1\tice\tice\tNOUN\tNN\t_\t2\tcompound\t_\t_\n"
    "2\tcream\tcream\tNOUN\tNN\t_\t0\troot\t_\t_\n\n"
)
XML = """<corpus><text id="d0"><sentence id="d0.s0">
<wf lemma="the" pos="DET">The</wf><instance id="d0.s0.t0" lemma="bank" pos="NOUN">banks</instance>
<wf lemma="loan" pos="NOUN">loan</wf></sentence></text></corpus>"""


@pytest.fixture
def tag(tmp_path, monkeypatch, capsys):
    """Run the command in a folder of its own, and return its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    Path("terms.csv").write_text(GLOSSARY, "utf-8")

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        status = main(["tag", "--method", "chip", "--lexicon", "terms.csv", *arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def records(tag):
    def run(*arguments, **options):
        status, out, err = tag("--format", "jsonl", *arguments, **options)
        assert (status, err) == (0, "")
        return [json.loads(line) for line in out.splitlines()]

    return run


def words(records):
    return [word for record in records for word in record["words"]]


def senses(records):
    return [word["sense"] for word in words(records)]


def save(name, content):
    Path(name).parent.mkdir(exist_ok=True, parents=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def long_text(sentences):
    rng, vocabulary = random.Random(1), ["bank", "loan", "river", "café", *["the", "of"] * 9]
    return "".join(
        " ".join(rng.choices(vocabulary, k=12)).capitalize() + rng.choice([". ", ".\r\n\r\n"])
        for _ in range(sentences)
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_files_and_pipes_read_alike_however_saved(records, encoding, pack):
    data = pack(TEXT.encode(encoding))
    for found in (records(TEXT), records("-i", save("in", data)), records(stdin=data)):
        assert senses(found) == SENSES
        assert all(TEXT[word["start"] : word["end"]] == word["text"] for word in words(found))


def test_joined_gzip_files_are_read_to_the_end(records):
    data = gzip.compress(TEXT[:9].encode()) + gzip.compress(TEXT[9:].encode()) + bytes(9)
    assert senses(records(stdin=data)) == SENSES


@pytest.mark.parametrize("format", ["table", "jsonl", "csv", "conllu", "html", "key"])
def test_empty_input_gives_empty_output(tag, format):
    assert tag("--format", format) == (0, "", "")


def test_a_streamed_file_is_tagged_as_the_whole_text_is(records, monkeypatch):
    monkeypatch.setattr(inputs, "_BLOCK", 7001)
    text = long_text(1500)
    whole = pylex.Tagger("chip", lexicon="terms.csv").tag(text)
    found = records("-i", save("long.txt", text))
    assert [(r["text"], r["score"]) for r in found] == [(s.text, s.score) for s in whole.sentences]
    assert [(w["start"], w["sense"]) for w in words(found)] == [
        (word.start, word.sense.id) for word in whole.words
    ]


@pytest.mark.parametrize("size", [997, 20_000, 30_000, 30_001, 70_000])
def test_passages_do_not_depend_on_the_chunks(size):
    text = long_text(1500) + "x" * 70_000 + long_text(500)
    chunks = [text[start : start + size] for start in range(0, len(text), size)]
    pieces = list(readers.Reading("text").text(chunks, "a"))
    assert [(piece.offset, piece.content) for piece in pieces] == list(passages(text))
    assert [piece.opens for piece in pieces] == [True] + [False] * (len(pieces) - 1)


@pytest.mark.parametrize("size", [1, 2, 3, 50])
def test_lines_do_not_depend_on_the_chunks(size):
    lines = ["a\u2028b\r\n", "\n", "c\r", "d\n", "e"]
    text = "".join(lines)
    assert list(inputs.Lines([text[i : i + size] for i in range(0, len(text), size)], "")) == lines


@pytest.mark.parametrize(
    ("kind", "line"),
    [("text", "{}"), ("csv", "text\n{}"), ("jsonl", '{{"text": "{}"}}'), ("tokens", "{}")],
)
def test_an_endless_input_streams(kind, line):
    def chunks():
        for _ in range(50):
            yield (line.format("A loan .") + "\n") * 1000
        pytest.fail("The reader wanted the whole input.")

    assert next(readers.Reading(kind).text(chunks(), "endless")).content


def test_a_folder_is_read_in_order_without_hidden_files(records):
    for name in ("in/b.txt", "in/a/z.txt", "in/.hidden", "in/.git/x"):
        save(name, "A loan.")
    assert [record["document"] for record in records("-i", "in")] == ["in/a/z.txt", "in/b.txt"]


def test_csv_keeps_its_other_fields_and_its_rows_without_text(records):
    save("in.csv", 'Reviews\n\nid;Body;id\n007;"A bank with a\nloan";x\n\n008;;y\n')
    first, second = records("-i", "in.csv", "--column", "body")
    assert (first["document"], first["fields"]) == ("in.csv:4", {"id": "007", "id#3": "x"})
    assert senses([first]) == ["bank.2", "loan.1"]
    assert (second["words"], second["fields"]) == ([], {"id": "008", "id#3": "y"})


def test_a_column_with_the_very_name_comes_before_a_like_one(records):
    [record] = records("-i", save("in.csv", "Q1.1,Q11\nriver,loan\n"), "--column", "Q11")
    assert (senses([record]), record["fields"]) == (["loan.1"], {"Q1.1": "river"})


def test_a_cell_that_says_text_is_not_taken_for_the_header(tag):
    status, out, err = tag("-i", save("in.csv", "review,label\nA bank,text\nA river,image\n"))
    assert (status != 0, out) == (True, "")
    assert "either line 1 or line 2 could be the header" in err


def test_a_column_makes_a_table_of_a_file_named_txt(records):
    save("in.txt", "id\tbody\r\nriver\tA loan.\r\n".encode("utf-16"))
    [record] = records("-i", "in.txt", "--column", "body")
    assert (senses([record]), record["fields"]) == (["loan.1"], {"id": "river"})


def test_json_lines_keep_their_other_fields_and_may_be_split(records):
    rows = [
        {"Text": "A loan\ud800.", "score": [1, None], "note": "a\u2028b"},
        {"text": ["ice", "cream"]},
        {"text": [["river"], ["loan"]]},
    ]
    save("in.jsonl", "\n\n".join(map(json.dumps, rows)))
    status = main(
        ["tag", "-m", "chip", "--lexicon", "terms.csv", "-i", "in.jsonl", "-o", "out.json"]
    )
    found = [json.loads(line) for line in Path("out.json").read_text("utf-8").splitlines()]
    assert (status, senses(found)) == (0, ["loan.1", "ice_cream.1", "river.1", "loan.1"])
    assert found[0]["fields"] == {"score": [1, None], "note": "a\u2028b"}


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("lines", "the bank loan\nriver bank"),
        ("tokens", "the bank loan\n\nriver bank\n"),
        ("tagged", "the/DT bank/NN loan/NOUN\nriver_NN bank_NN"),
    ],
)
def test_each_line_can_be_a_document_or_a_split_sentence(records, kind, text):
    found = records("--input-format", kind, stdin=text.encode())
    assert [senses([record]) for record in found] == [["bank.2", "loan.1"], ["river.1", "bank.1"]]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_conllu_changes_only_in_misc(tag, end):
    expected = (
        CONLLU.replace("SpaceAfter=No", "SpaceAfter=No|Sense=bank.2")
        .replace("root\t_\t_\n4.1", "root\t_\tSense=loan.1\n4.1")
        .replace("compound\t_\t_", "compound\t_\tSense=ice_cream.1|SenseSpan=2")
        .replace("\n", end)
    )
    assert tag("-f", "conllu", stdin=CONLLU.replace("\n", end).encode()) == (0, expected, "")
    assert tag("-f", "conllu", stdin=expected.encode()) == (0, expected, "")


def test_a_line_that_is_not_conllu_is_reported_and_kept(tag):
    status, out, err = tag("-i", save("a.conllu", "1 bank\n\n" + CONLLU), "-f", "conllu")
    assert (status, out.count("Sense=")) == (3, 3)
    assert out.startswith("1 bank\n\n")
    assert "a.conllu, line 1" in err


def test_raw_text_becomes_conllu_that_reads_back(tag, records):
    assert tag(TEXT, "-o", "out.conllu")[0] == 0
    assert re.findall(r"Sense=([^|\s]+)", Path("out.conllu").read_text("utf-8")) == SENSES
    assert senses(records("-i", "out.conllu")) == SENSES


def test_split_tokens_stay_split_in_conllu(tag):
    out = tag("ice cream", "--input-format", "tokens", "-f", "conllu")[1]
    assert re.findall(r"^\d\t([^\t]+).*\t(.*)", out, re.MULTILINE) == [
        ("ice", "Sense=ice_cream.1|SenseSpan=2"),
        ("cream", "_"),
    ]


def test_a_key_has_no_space(tag):
    save("terms.csv", "word,id,definition\nbank,bank 2.1,a firm\n")
    assert tag("-i", save("a.xml", XML), "-f", "key")[1] == "d0.s0.t0 bank_2.1\n"


def test_keys_answer_the_instances_only(tag):
    assert tag("-i", save("a.xml", XML), "-f", "key") == (0, "d0.s0.t0 bank.2\n", "")


def test_csv_output_keeps_text_as_text_and_loses_no_field(tag):
    rows = [{"text": "A loan", "pos": "=1+1", "n": -5}, {"text": "", "late": True}]
    assert tag("-i", save("a.jsonl", "\n".join(map(json.dumps, rows))), "-o", "a.csv.gz")[0] == 0
    with gzip.open("a.csv.gz", "rt", newline="") as file:
        first, second = csv.DictReader(file)
    assert (first["input_pos"], first["n"], first["pos"]) == ("'=1+1", "-5", "noun")
    assert (second["sense"], second["other_fields"]) == ("", '{"late": true}')


def test_a_protected_cell_is_restored_exactly():
    rng = random.Random(1)
    for text in ("".join(rng.choices("'=+-@\t 1a", k=rng.randrange(5))) for _ in range(2000)):
        assert cells.restore(cells.safe(text)) == text
        assert not cells.safe(text).lstrip().startswith(("=", "@"))


def test_the_table_explains_and_gives_further_chains(tag):
    out = tag("The bank made a loan.", "--explain", "--chains", "2")[1]
    assert "runner-up  bank.1  land beside a river" in out
    assert re.search(r"bank \+ loan +\S+ +1 +money", out)
    assert "score 1, proved the best of 2 chains\n  chain 2: score 0\n      bank  bank.1" in out


def test_the_table_says_when_there_is_no_evidence_and_obeys_no_escape(tag):
    out = tag("A bank \x1b[2J")[1]
    assert "no evidence" in out
    assert "\x1b" not in out


def test_json_explains_only_when_asked(records):
    [plain], [full] = records("bank loan"), records("bank loan", "--explain", "--chains", "2")
    assert not {"links", "reasons", "runners_up"} & {*plain, *plain["words"][0]}
    bank = full["words"][0]
    assert sum(reason["points"] for reason in bank["reasons"]) == bank["score"] == 1
    assert [other["sense"] for other in bank["alternatives"]] == ["bank.1"]
    assert [link["stems"] for link in full["links"]] == [["money"]]
    assert full["runners_up"] == [{"senses": ["bank.1", "loan.1"], "score": 0, "optimal": True}]


def test_an_occurrence_is_counted_through_all_passages(records):
    text = "A bank loan. " + "It is so. " * 4000 + "A bank loan."
    found = records("-i", save("a.txt", text), "--pin", "bank@2=bank.1")
    assert senses(found) == ["bank.2", "loan.1", "bank.1", "loan.1"]


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.names, self.text = set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.names |= {tag, *dict(attrs)}

    def handle_data(self, data):
        self.text += data


def test_the_page_keeps_text_as_text_and_needs_nothing_else(tag):
    markup = """"'><img src=x onerror=alert(1)><script>"""
    save("terms.csv", GLOSSARY + f"vault,noun,money {markup}\n")
    row = json.dumps({"text": f"The bank vault {markup.replace('<', '&lt;')}", markup: markup})
    assert tag("-i", save("a.jsonl", row), "-o", "a.html", "--chains", "2")[0] == 0
    notebook = pylex.Tagger("chip", lexicon="terms.csv").tag(f"The bank vault {markup}")
    for page in Page(Path("a.html").read_text("utf-8")), Page(notebook._repr_html_()):
        assert not page.names & {"img", "script", "src", "href", "onerror", "id", "link"}
        assert {"svg", "path", "style"} <= page.names
        assert all(part in page.text for part in (markup, "bank.2", "bank.1", "bank + vault"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("absent.txt", None, "No such file"),
        ("binary.txt", bytes(range(256)), "UTF-8"),
        ("cut.gz", gzip.compress(TEXT.encode())[:-9], "cut short"),
        ("damaged.gz", b"\x1f\x8b" + b"x" * 99, "damaged"),
        ("bomb.gz", gzip.compress(b"a " * 2**20) * 40, "limit"),
        ("wide.jsonl", b"a" * (2**24 + 1), "limit"),
        ("array.json", "[1]", "item 1"),
        ("indented.json", '{\n  "text": "a",\n}', "line 3"),
        ("deep.jsonl", '{"text": "a", "x": ' + "[" * 200 + "]" * 200 + "}", "limit"),
        ("other.jsonl", '{"body": "a"}', "--column"),
        ("number.jsonl", '{"text": 1}', "not text"),
        ("other.csv", "id,body\n1,a\n", "header"),
        ("other.xml", "<a>", "XML"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_document_is_reported_and_the_rest_are_tagged(tag, name, content, cause):
    if content:
        save(name, content)
    status, out, err = tag("-i", name, "-o", save("out", "earlier"))
    assert (status, out, Path("out").read_text()) == (1, "", "earlier")
    [message] = err.splitlines()
    assert name in message
    assert cause in message
    status, out, again = tag("-i", name, "-i", save("good.txt", "A loan."))
    assert (status, again) == (3, err)
    assert "loan.1" in out


def test_a_document_that_cannot_be_tagged_does_not_stop_the_next(tag):
    save("a.txt", "bank " * 40 + "\nA loan.")
    status, out, err = tag("-i", "a.txt", "--input-format", "lines", "--solver", "exhaustive")
    assert (status, "loan.1" in out, err.startswith("pylex: a.txt:1: ")) == (3, True, True)


def test_split_input_without_sentence_ends_still_comes_in_passages():
    for kind, text in ("tokens", "a " * 90_000), ("conllu", ("1\ta" + "\t_" * 8 + "\n") * 90_000):
        sizes = [sum(map(len, piece.content)) for piece in readers.Reading(kind).text([text], "")]
        assert (sum(sizes), max(sizes) < 45_000) == (90_000, True)


def test_a_flood_of_errors_is_counted(tag):
    status, out, err = tag("-i", save("a.jsonl", "x\n" * 100 + '{"text": "A loan."}'))
    assert (status, "loan.1" in out, len(err.splitlines())) == (3, True, 21)
    assert "80 more errors" in err


@pytest.mark.parametrize(
    ("source", "target"),
    [("in/a.txt", "in/../in/a.txt"), ("in", "in/a.txt"), ("in", "link"), ("in", "terms.csv")],
)
def test_an_input_is_never_overwritten(tag, source, target):
    Path("link").symlink_to(save("in/a.txt", TEXT))
    before = Path(target).read_bytes()
    status, _, err = tag("-i", source, "-o", target)
    assert (status, Path(target).read_bytes()) == (1, before)
    assert "overwrite" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a", "-i", "terms.csv"], "not both"),
        (["terms.csv"], "-i"),
        (["terms.csv", "terms.csv"], "-i"),
        (["a", "-o", "senses.xlsx"], "--format"),
        (["a", "--jobs", "0"], "jobs"),
        (["a", "--chains", "0"], "chain"),
        (["-i", "terms.csv", "--column", "word", "--pin", "nil=nil.1"], "no word 'nil'"),
        (["a", "-f", "key"], "XML"),
        (["a", "-f", "conllu", "--explain"], "--explain"),
        (["a", "-o", "no/such/folder"], "Cannot write"),
    ],
)
def test_a_mistake_gets_one_message(tag, arguments, cause):
    status, out, err = tag(*arguments)
    assert (status, out, len(err.splitlines())) == (1, "", 1)
    assert cause in err


def test_choosing_follows_the_outputs_name_as_tagging_does(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    command = ["choose", "-i", save("heard.jsonl", '["A", "bank"]'), "-o"]
    assert main([*command, "out.json"]) == 0
    assert json.loads(Path("out.json").read_bytes())["text"] == "A bank"
    assert main([*command, "out.csv"]) == 1
    assert "There is no .csv output" in capsys.readouterr().err


def test_output_has_synonyms_and_concepts_and_csv_may_have_the_sentence(tag, records):
    save("terms.csv", 'word,synonyms,definition\nbank,shore;strand,"land, ""wet"""\n')
    [word] = words(records("A bank."))
    assert (word["synonyms"], bool(word["concept"])) == (["shore", "strand"], True)
    [row] = csv.DictReader(io.StringIO(tag("@ A bank,\nso.", "-f", "csv", "--with-sentence")[1]))
    assert (row["synonyms"], row["concept"]) == ("shore; strand", word["concept"])
    assert (row["definition"], row["sentence"]) == ('land, "wet"', "'@ A bank,\nso.")
    result = pickle.loads(pickle.dumps(pylex.Tagger("chip", lexicon="terms.csv").tag("A bank.")))
    assert result.records() == [word | {"sentence": "A bank.", "sentence_start": 0}]


@pytest.mark.parametrize("format", ["jsonl", "table", "html", "reading"])
def test_unmatched_words_and_the_parts_of_a_multiword_are_shown(tag, format):
    [sentence] = pylex.Tagger("chip", lexicon="terms.csv").tag("Bank my feed up").sentences
    gapped = replace(sentence.words[0], _parts=((0, 4), (13, 15)))
    feed = Unmatched("feed", 8, 12, "feed", "no sense fits", "a list of <posts>", 0.75)
    sentence = replace(sentence, words=(gapped,), unmatched=(feed,))
    writer = Writer(format.replace("reading", "html"), "", explain=format == "html")
    out = writer.write(Piece("a", sentence.text), [], [sentence])
    if format == "jsonl":
        record = json.loads(out)
        assert (record["unmatched"], record["words"][0]["parts"]) == (
            [{name: value for name, value in feed._asdict().items() if name != "parts"}],
            [[0, 4], [13, 15]],
        )
    else:
        shown = out if format == "table" else unescape(out)
        assert all(part in shown for part in ("Bank … up", "no sense fits", "75%", feed.definition))
        assert format == "table" or ("<posts>" not in out and ">up</" in out)


def test_a_document_is_a_page_of_paragraphs_unless_it_is_explained(tag):
    save("a.txt", "The bank made\na loan.  A river.\r\n\r\n" * 30)
    reading, full = (tag("-i", "a.txt", "-f", "html", *more)[1] for more in ([], ["--explain"]))
    assert (reading.count('<p class="prose"'), reading.count("<section>")) == (30, 0)
    assert reading.count('title="a firm that lends money\nbank.2"') == 30
    assert (full.count('<p class="prose"'), full.count("<section>")) == (0, 60)


def test_an_abbreviation_reaches_the_rest_of_its_document_and_no_other(records):
    save("a.txt", "An ice cream (IC) melts.\n\n" + "It is so. " * 7000 + "\n\nWe ate ICs.")
    save("b.txt", "We ate ICs.")
    *_, late, other = records("-i", "a.txt", "b.txt")
    assert (senses([late]), senses([other])) == (["ice_cream.1"], [])
    tagger = pylex.Tagger("chip", lexicon="terms.csv")
    uses = pylex.concordance("IC", pylex.read_documents("a.txt"), tagger=tagger).uses
    assert [(use.word, use.sense.id) for use in uses] == [
        ("IC", "ice_cream.1"),
        ("ICs", "ice_cream.1"),
    ]
