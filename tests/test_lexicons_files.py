"""Users' dictionaries: every format, as people save it, and every fault."""

import gc
import gzip
import json
import re
import subprocess
import sys
import weakref
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from scratch_cache import scratch_cache  # noqa: F401

from pylex import LexiconError, Tagger, open_lexicon
from pylex._support import cache, pruning
from pylex._support.files import LEXICON
from pylex.lexicons import builder, opening

CLEAN = 'word,pos,definition\ncafé,noun,"a small, cheap restaurant"\nbank,n,land\nbank,v,tilt\n'
SENSES = [
    ("cafe.1", "café", "noun", "a small, cheap restaurant"),
    ("bank.1", "bank", "noun", "land"),
    ("bank.2", "bank", "verb", "tilt"),
]
ROWS = [["word", "pos", "definition"], *([*sense[1:]] for sense in SENSES)]
OBJECTS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="t" label="Test" language="es" email="" license="" version="1">
  <LexicalEntry id="w0"><Lemma writtenForm="Asiento" partOfSpeech="n"/>
    <Sense id="Asiento-1" synset="s1"/></LexicalEntry>
  <LexicalEntry id="w1"><Lemma writtenForm="banco" partOfSpeech="n"/>
    <Sense id="banco-1" synset="s1"><Count>7</Count></Sense>
    <Sense id="banco-2" synset="s2"/></LexicalEntry>
  <LexicalEntry id="w2"><Lemma writtenForm="asiento" partOfSpeech="n"/>
    <Sense id="asiento-1" synset="s3"/></LexicalEntry>
  <Synset id="s1" ili="" partOfSpeech="n"><Definition>entidad que guarda el dinero</Definition>
    <Example>Fue al banco.</Example></Synset>
  <Synset id="s2" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="s3"/></Synset>
  <Synset id="s3" ili="" partOfSpeech="n"><Definition>mueble para sentarse</Definition></Synset>
</Lexicon></LexicalResource>
"""


@pytest.fixture
def saved(tmp_path):
    def save(content, name="terms.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def summary(lexicon):
    return [(s.id, s.headword, s.pos, s.definition) for s in lexicon]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n\n,,,,\n"),
        CLEAN.replace("\nbank,v", "\nword,pos,definition\nbank,v"),
        CLEAN.replace("word,pos,definition", "Term, Part of Speech, MEANING"),
        'My "glossary, 2nd edition\n\n' + CLEAN,
        "sep=;\n" + "\n".join(";".join(row) for row in ROWS),
        "\n".join("\t".join(reversed(row)) for row in ROWS),
        "\n".join(" | ".join([*row, "notes"]) for row in ROWS),
    ],
)
def test_a_table_reads_alike_however_it_was_saved(saved, content):
    assert summary(open_lexicon(saved(content))) == SENSES


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(OBJECTS, indent=1)),
        ("a.json", json.dumps({"title": "Terms", "tags": ["x"], "entries": OBJECTS})),
        ("a.json", json.dumps({"café": OBJECTS[0], "bank": OBJECTS[1:]})),
        ("a.json", json.dumps([OBJECTS[0], {"word": "bank", "senses": OBJECTS[1:]}])),
        ("a.json", json.dumps([OBJECTS[0], OBJECTS[1] | {"senses": OBJECTS[2:]}])),
        ("a.jsonl", "\n\n".join(map(json.dumps, OBJECTS))),
    ],
)
def test_json_may_have_any_usual_shape(saved, name, content):
    assert summary(open_lexicon(saved(content, name))) == SENSES


def test_a_mapping_may_define_the_words_word_and_definition():
    lexicon = open_lexicon({"word": "a unit of speech", "definition": ["a gloss", "sharpness"]})
    assert [sense.id for sense in lexicon] == ["word.1", "definition.1", "definition.2"]


def test_a_json_mapping_may_define_the_names_of_fields(saved):
    words = {"term": "a period", "meaning": "sense", "data": [{"word": "Data", "gloss": "facts"}]}
    assert list(open_lexicon(saved(json.dumps(words), "a.json")).lemmas()) == list(words)


def test_any_change_to_a_mapping_is_noticed():
    for pos in ("noun", "verb"):
        assert open_lexicon({"a": {"definition": "b", "pos": pos}}).senses("a")[0].pos == pos


def test_every_sheet_of_a_workbook_is_read_or_reported(tmp_path):
    book = openpyxl.Workbook()
    sheets = {"Read me": [["Our terms"]], "A": [["Title"], [], *ROWS]}
    for title, rows in (sheets | {"B": [ROWS[0], [747, None, "a jet"]]}).items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "terms.xlsx")
    with pytest.warns(UserWarning, match="sheet 'Read me' was not read"):
        lexicon = open_lexicon(tmp_path / "terms.xlsx")
    assert summary(lexicon) == [*SENSES, ("747.1", "747", None, "a jet")]


def test_a_quotation_mark_in_tsv_may_be_plain_text(saved):
    lexicon = open_lexicon(saved('word\tdefinition\nhi\t"hello" in short\nin\t"inch\nx\ty\n'))
    assert [sense.definition for sense in lexicon] == ['"hello" in short', '"inch', "y"]


def test_frequencies_as_a_spreadsheet_writes_them(saved):
    lexicon = open_lexicon(saved('word,gloss,count\na,x,"1,200"\nb,x,1.200\nc,x,NA\nd,x,1 200\n'))
    assert [sense.frequency for sense in lexicon] == [1200, 1.2, None, 1200]


def test_one_sure_decimal_settles_the_others(saved):
    lexicon = open_lexicon(saved("word;gloss;count\na;x;1,234\nb;x;0,5\n"))
    assert [sense.frequency for sense in lexicon] == [1.234, 0.5]


def test_a_workbooks_number_is_sure_but_its_text_may_be_ambiguous(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "terms.xlsx"
    book.active.append(["word", "gloss", "count"])
    book.active.append(["a", "x", 1.234])
    book.save(path)
    assert [sense.frequency for sense in open_lexicon(path)] == [1.234]
    book.active.append(["b", "x", "1.200"])
    book.save(path)
    with pytest.raises(LexiconError, match=r"row 3: the frequency 1\.200 is ambiguous"):
        open_lexicon(path)


def test_an_acronym_or_label_beside_a_term_does_not_hide_it(saved):
    lexicon = open_lexicon(
        saved(
            "term,id,definition\nheart rate (HR),7,pulse\nECG (electrocardiogram),,a trace\n"
            "CAT (computing),,a command\npoly(A),,a tail\n"
        )
    )
    assert [(s.headword, s.id, s.concept, s.definition) for s in lexicon] == [
        ("heart rate", "7", "7", "pulse"),
        ("HR", "7/hr", "7", "pulse"),
        ("ECG", "ecg.1", "ecg.1", "a trace"),
        ("electrocardiogram", "electrocardiogram.1", "ecg.1", "a trace"),
        ("CAT", "cat.1", "cat.1", "(computing) a command"),
        ("poly(A)", "poly(a).1", "poly(a).1", "a tail"),
    ]


def test_a_part_of_speech_beside_a_term_is_its_own(saved):
    rows = ["heart rate (HR) (n.),a", '"deploy, ship (v.t.)",b', "velocity (v),c"]
    lexicon = open_lexicon(saved("\n".join(["term,definition", *rows])))
    assert [(s.headword, s.pos, s.definition) for s in lexicon] == [
        ("heart rate", "noun", "a"),
        ("HR", "noun", "a"),
        ("deploy", "verb", "b"),
        ("ship", "verb", "b"),
        ("velocity", None, "(v) c"),
    ]


def test_homographs_and_grammar_as_ldoce_writes_them(saved):
    rows = "bank¹,n,land,[C],\nbank² (air),v,tilt,[I0;T1],\nkm²,predeterminer,area,,bank²; bank 1\n"
    land, tilt, area = open_lexicon(saved(f"headword,pos,definition,grammar code,see\n{rows}"))
    assert (land.homograph, tilt.id, tilt.homograph) == ("1", "bank.2", "2")
    assert (tilt.frames, area.headword) == (("[I0;T1]",), "km²")
    assert area.relations == (("also", "bank.2"), ("also", "bank.1"))


def test_optional_fields_are_kept(saved):
    lexicon = open_lexicon(
        saved(
            "word;id;pos;hom;subject;example 1;example 2;freq;see also;definition\n"
            "bank;b1;n [C];2;Finance, civil law;A.|B.;C.;0,5;shore, hypernym:s1, x:y;a firm\n"
            "shore;s1;prep;;;;;;;land\n"
        )
    )
    bank, shore = lexicon
    assert (bank.pos, bank.homograph, bank.frequency) == ("noun", "2", 0.5)
    assert (bank.domains, bank.examples) == (("finance", "civil_law"), ("A.", "B.", "C."))
    assert bank.relations == (("also", "s1"), ("hypernym", "s1"), ("also", "x:y"))
    assert (bank.frames, shore.pos, shore.frames) == (("n [C]",), None, ("prep",))
    assert bank.synset is None


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "word,definition\n", "has no senses"),
        ("a.csv", "bank,land\n", "line 1: expected a header"),
        ("a.csv", "My terms;;\nItem;Price\nbank;land\n", "but found 'Item;Price'"),
        ("a.csv", "word,definition,Definition\na,b,c\n", "both 'definition' and 'Definition'"),
        ("a.csv", 'word,definition\na,"b\nc"\nbank,\n', "line 4: 'bank' has no definition"),
        ("a.csv", "word,definition\n,land\n", "line 2: the word is missing"),
        ("a.csv", "word,definition\nbank,land, by a river\n", "line 2: the row has more cells"),
        ("a.csv", 'word,definition\na,"open\nb,c\n', "line 2: a quoted cell is not closed"),
        ("a.csv", "word,definition,id\na,b,1\nc,d,1\n", "line 3: the id '1' is already that of"),
        ("a.csv", "word,definition,pos\na,b,nuon\n", "line 2: 'nuon' is not a part of speech"),
        ("a.csv", "word,definition,freq\na,b,-1\n", "line 2: the frequency must be a number"),
        ("a.csv", "word;definition;freq\na;b;1,234\n", "line 2: the frequency 1,234 is ambiguous"),
        ("a.csv", "word;definition;freq\na;b;1.234\n", "Write 1234 or 1.2340"),
        ("a.csv", "word,definition\na," + "b" * 40_000, "line 2: the definition is longer"),
        ("a.csv", "word,definition\n" + "a,b\n" * 1001, "line 1002: a word may have at most"),
        ("a.csv", bytes(range(256)), "text"),
        ("a.json", '{"a": "b",\n}', "line 2: this is not JSON"),
        ("a.json", '{"a": "b", "a": "c"}', "the key 'a' twice"),
        ("a.json", '{"a": [true]}', "the definition must be text"),
        ("a.json", '{"a": "\\ud800"}', "half of a surrogate pair"),
        ("a.json", '[\n{"word": "a"}]', "line 2, entry 1: 'a' has no definition"),
        ("a.json", '{"a": ["]", "b"],\n\n"c": ""}', "line 3, word 'c': 'c' has no definition"),
        ("a.json", '{"terms": [{"term": "a", "gloss": "b"},\n{}]}', "line 2, entry 2: the word"),
        ("a.csv", "word,definition,stemmer\na,b,elvish\n", "line 2: There is no stemmer"),
        ("a.csv", "word\tdefinition\tfreq\na\tb\t1.200\n", "line 2: the frequency 1.200 is"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.jsonl", '{"word":"a","gloss":"b"}\n{"word":"c"}', "line 2: 'c' has no definition"),
        ("a.jsonl", '{"word":"a","gloss":"b"}\n{"gloss":"c"}', "line 2: the word is missing"),
        ("a.xlsx", CLEAN, "cannot be read as Excel"),
        ("a.xls", CLEAN, "Save it as .xlsx"),
        ("a.xml", "<html/>", "not valid WN-LMF"),
        ("a.xml", LMF[:600], "not valid WN-LMF"),
        ("a.xml.gz", LMF, "Cannot unpack"),
        ("a.pl", "a([[b]]).\nbank([[land]).\n", "line 2: syntax error"),
        ("a.pl", "a([[b]]).\nice-cream([[a]]).\n", "line 2: expected a fact"),
        ("a.pl", "france([[Paris]]).\n", "line 1: Paris is a variable"),
        ("a.pl", "a([[b]]) :- halt.\n", "line 1: a lexicon holds facts, not rules"),
        ("a.pl", "a([[b]]).\nend_of_file.\nc([[d]]).\n", "line 2: end_of_file would hide"),
        ("a.pl", 'a([[b]]).\nsense(a, 2, x, noun, "y", []).\n', "line 2: no earlier fact"),
        ("a.pl", "pylex_lexicon(2, english, []).\n", "needs a later pylex"),
    ],
    ids=lambda value: str(value)[:30].encode("ascii", "replace").decode().replace("\0", ""),
)
def test_a_fault_names_the_file_the_line_and_the_cause(saved, name, content, message):
    path = saved(content, name)
    with pytest.raises(LexiconError, match=re.escape(message)) as caught:
        open_lexicon(path)
    assert str(path) in str(caught.value)


def test_a_missing_or_huge_file_is_refused(tmp_path):
    path = tmp_path / "terms.csv"
    with pytest.raises(LexiconError, match="No such file"):
        open_lexicon(path)
    with path.open("wb") as file:
        file.truncate(builder.MAX_BYTES + 1)
    with pytest.raises(LexiconError, match="limit of 500 MB"):
        open_lexicon(path)


def test_nothing_in_a_prolog_file_is_run(saved, tmp_path):
    mark = tmp_path / "mark"
    text = f":- open('{mark}', write, S), close(S).\n?- halt.\nhalt([[halt, stop, stop]]).\n"
    [sense] = open_lexicon(saved(text, "terms.pl"))
    assert (sense.id, sense.stems) == ("halt.1", ("halt", "stop"))
    assert not mark.exists()


def test_a_prolog_comment_ends_at_any_line_end(saved):
    lexicon = open_lexicon(saved("b([[x]]). a([[y]]). % two\rc([[z]]).\r", "terms.pl"))
    assert list(lexicon.lemmas()) == ["b", "a", "c"]


def test_the_papers_entries_have_their_optimum_at_banks_tenth_sense():
    tagger = Tagger("chip", lexicon=LEXICON / "demetriou_1993.pl")
    [sentence] = tagger.tag("The bank arranged for an overdraft on my account.", chains=2).sentences
    ids = [word.sense.id for word in sentence.words]
    assert (ids, sentence.score) == (["bank.10", "arrange.1", "overdraft.1", "account.1"], 9)


def test_an_edited_file_is_noticed(saved):
    assert open_lexicon(saved("word,definition\na,old\n")).senses("a")[0].definition == "old"
    assert open_lexicon(saved("word,definition\na,new\n")).senses("a")[0].definition == "new"


def test_only_the_last_two_versions_of_a_file_stay_in_the_cache(saved):
    def compile(content, name="terms.csv"):
        lexicon = open_lexicon(saved(f"word,definition\na,{content}\n", name))
        lexicon.derived("table", lambda _: {})
        return lexicon.fingerprint

    names = [compile("other", "other.csv"), *(compile(f"version {n}") for n in range(4))]
    opening._lexicon.cache_clear()
    gc.collect()
    pruning.prune(cache.root())
    kept = [any(cache.root().glob(f"{name}*")) for name in names]
    assert kept == [True, False, False, True, True]


def test_many_mappings_fill_neither_the_cache_nor_the_table_of_descriptors():
    before = len(list(Path("/dev/fd").iterdir()))
    lexicons = [open_lexicon({"bank": f"sense {n}"}) for n in range(24)]
    tables = [one.derived("table", lambda _: {"n": np.arange(9)}) for one in lexicons]
    assert len(list(Path("/dev/fd").iterdir())) <= before + 1
    assert all((cache.root() / lexicon.fingerprint).exists() for lexicon in lexicons)
    del lexicons, tables
    gc.collect()
    open_lexicon({"bank": "one more"})
    assert len(list(cache.root().glob("mapping-*.table"))) <= 2 * pruning.KEPT["mapping"]


def test_tagging_does_not_keep_every_lexicon_open():
    def tag(number):
        lexicon = open_lexicon({"bank": [f"land by river {number}", "money"], "river": "water"})
        assert Tagger(lexicon=lexicon).tag("The bank of the river.").words
        return weakref.ref(lexicon)

    first, *_ = map(tag, range(20))
    gc.collect()
    assert first() is None


def test_terms_are_found_in_inflected_text():
    tagger = Tagger("chip", lexicon=LEXICON / "glossary.csv")
    words = tagger.tag("We patched two race conditions in the C++ APIs.").words
    assert [word.lemma for word in words] == ["patch", "race_condition", "c++", "api"]


def test_a_layer_adds_to_wordnet_and_reuses_it():
    wordnet = open_lexicon()
    both = open_lexicon(["wordnet", {"bank": "a row of switches"}])
    *below, (row, sense) = both.entry("bank")
    assert (tuple(below), row, sense.id) == (wordnet.entry("bank"), len(wordnet), "bank.1")
    assert both.layers[0].fingerprint == wordnet.fingerprint


def test_ids_stay_distinct_across_layers(saved):
    lower = saved("word,id,definition\nbank,,land\nshore,7,coast\n", "lower.csv")
    upper = saved("word,id,definition,see\nbank,,firm,7\nloan,7,money,bank\n", "upper.csv")
    senses = list(open_lexicon([lower, upper, lower]))
    assert [sense.id for sense in senses] == ["bank.1", "7", "bank.2", "upper:7"]
    assert senses[2].relations == (("also", "upper:7"),)


def test_ids_stay_distinct_under_a_larger_layer():
    lower = {"bank": "land", "shore": {"id": "7", "definition": "coast"}}
    upper = {"bank": "firm", "loan": {"id": "7", "definition": "money"}, "cash": "coins"}
    ids = [sense.id for sense in open_lexicon([lower, upper])]
    assert ids == ["bank.1", "7", "bank.2", "the mapping:7", "cash.1"]


@pytest.mark.parametrize(
    ("language", "words", "forms"),
    [
        ("es", "ano año", {"Año": "año", "ano": "ano"}),
        (
            "es",
            "caso casa comer canción",
            {"casas": "casa", "comió": "comer", "cancion": "canción"},
        ),
        ("de", "Bar Bär Haus", {"Bären": "bär", "BAR": "bar", "Häuser": "haus"}),
        ("other", "ma má", {"má": "má"}),
    ],
)
def test_accents_and_endings_tell_words_apart_outside_english(language, words, forms):
    lexicon = open_lexicon(dict.fromkeys(words.split(), "x"), language=language)
    for form, lemma in forms.items():
        assert [sense.lemma for sense in lexicon.senses(form)] == [lemma]


def test_another_language_has_its_own_stemmer_and_stop_list():
    entries = {"banco": ["asiento de los parques", "entidad que guarda dinero"], "parque": "jardín"}
    lexicon = open_lexicon(entries, language="es")
    assert lexicon.senses("Bancos")[0].stems == ("banc", "asient", "parqu")
    words = Tagger("chip", lexicon=lexicon).tag("Los bancos de los parques.").words
    assert [word.sense.id for word in words] == ["banco.1", "parque.1"]
    with pytest.raises(LexiconError, match="is spanish, not english"):
        open_lexicon(["wordnet", lexicon])
    with pytest.raises(LexiconError, match="no stemmer for the language 'klingon'"):
        open_lexicon(entries, language="klingon")


@pytest.mark.parametrize(("name", "pack"), [("a.xml", bytes), ("a.xml.gz", gzip.compress)])
def test_a_wordnet_in_lmf(saved, name, pack):
    lexicon = open_lexicon(saved(pack(LMF.encode()), name))
    money, seat = lexicon.senses("bancos")
    assert (lexicon.language, money.id, money.pos) == ("spanish", "banco-1", "noun")
    assert (money.examples, money.frequency) == (("Fue al banco.",), 7)
    assert (seat.definition, seat.relations) == ("banco, asiento", (("hypernym", "s3"),))
    assert [sense.id for sense in lexicon.senses("asiento")] == ["asiento-1", "Asiento-1"]


def test_a_wordnet_that_wn_has_installed(saved, tmp_path):
    code = (
        "import sys, wn, pylex; wn.config.data_directory = sys.argv[1];"
        "wn.add(sys.argv[2], progress_handler=None);"
        "print(*(sense.id for sense in pylex.open_lexicon('wn:t:1').senses('banco')))"
    )
    command = [sys.executable, "-c", code, tmp_path, saved(LMF, "a.xml")]
    assert subprocess.check_output(command, text=True) == "banco-1 banco-2\n"
