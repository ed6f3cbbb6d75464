"""Glossaries as people keep them, ontologies, thesauri and Wiktionary."""

import gzip
import json
import sys

import pytest
from scratch_cache import scratch_cache  # noqa: F401

from pylex import LexiconError, open_lexicon
from pylex.cli import main
from pylex.lexicons.readers import archives, skos
from pylex.lexicons.writers import export

OBO = r"""format-version: 1.2
import: other.obo
[Term]
id: T:1
name: coding_exon
def: "An exon that \"codes\" ! for protein." [T:x]

synonym: "CDS exon" EXACT []
synonym: "region" BROAD []
is_a: T:2 ! exon

[Term]
id: T:2
name: exon
relationship: part_of T:9

[Term]
id: T:3
name: old
is_obsolete: true
"""
TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<scheme> a skos:ConceptScheme; skos:prefLabel "Ships"@en .
<c1> skos:prefLabel "tanker"@en-GB, "pétrolier"@fr; skos:altLabel "oiler"@en;
  skos:definition "a ship for oil"@en, "navire"@fr; skos:broader <c2> .
<c2> skos:prefLabel "ship, large"@en .
"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="terms.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return open_lexicon(tmp_path / name, **options)

    return read


def synonyms(lexicon):
    return [list(lexicon.synonyms(c)) for c in dict.fromkeys(s.concept for s in lexicon)]


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (
            "Term,Acronym,Definition\nheart rate,HR,pulse\nvein,-,a tube",
            [["heart rate", "HR"], ["vein"]],
        ),
        ("Acronym,Term,Definition\nBP,,pressure", [["BP"]]),
        ("Abbreviation,Expansion\nAAF,Army Airfield", [["AAF"]]),
        ("Acronym,Stands for,Meaning\nCD,compact disc,a disc", [["CD", "compact disc"]]),
        ('Word,Synonyms,Gloss\ncar,"auto, motor; Car",x', [["car", "auto", "motor"]]),
        (
            'Term,Gloss\n"colour, color",x\nlift / elevator,y',
            [["colour", "color"], ["lift", "elevator"]],
        ),
        ('Term,Gloss\nTCP/IP,x\n"2,4-D",y\n"banco, -a",z', [["TCP/IP"], ["2,4-D"], ["banco, -a"]]),
        ('Term,Gloss\n"lift (UK, Ireland); heart rate (HR)",x', [["lift", "heart rate", "HR"]]),
        ('Term,Gloss\n"if it is not broken, leave it",x', [["if it is not broken, leave it"]]),
    ],
)
def test_an_entry_may_have_several_words(read, table, words):
    assert [sorted(group) for group in synonyms(read(table))] == [sorted(group) for group in words]


def test_a_words_own_senses_come_before_those_that_it_is_a_synonym_for(read):
    lexicon = read("word,synonyms,definition\nshore,bank,land\nbank,,a firm\n")
    assert [(s.id, s.definition) for s in lexicon.senses("bank")] == [
        ("bank.1", "a firm"),
        ("bank.2", "land"),
    ]


@pytest.mark.parametrize("format", ["csv", "jsonl", "pl"])
def test_a_word_with_a_comma_survives_an_export(read, tmp_path, format):
    lexicon = read('word,id,definition\n"easy come, easy go",7,a saying\n')
    assert lexicon.senses("easy come, easy go")[0].id == "7"
    export(lexicon, tmp_path / f"out.{format}")
    assert list(open_lexicon(tmp_path / f"out.{format}")) == list(lexicon)


@pytest.mark.parametrize("word", ["bank", "overdraft"])
def test_what_senses_prints_is_a_dictionary(read, capsys, word):
    assert main(["senses", word, "--format", "jsonl"]) == 0
    assert tuple(read(capsys.readouterr().out, "a.jsonl")) == open_lexicon().senses(word)


def test_an_ontology_in_obo(read):
    with pytest.warns(UserWarning, match="imports is not read"):
        lexicon = read(gzip.compress(OBO.encode()), "a.obo.gz")
    assert synonyms(lexicon) == [["coding exon", "CDS exon"], ["exon"]]
    [sense] = lexicon.senses("coding exons")
    assert (sense.id, sense.relations) == ("T:1", (("hypernym", "T:2"),))
    assert sense.definition == 'An exon that "codes" ! for protein.'
    assert not lexicon.linked


@pytest.mark.filterwarnings("ignore:.*several languages")
@pytest.mark.parametrize("name", ["a.ttl", "a.rdf", "a.xml", "a.nt"])
def test_a_thesaurus_in_skos(read, name):
    import rdflib

    graph = rdflib.Graph().parse(data=TURTLE, publicID="file:///t/")
    content = graph.serialize(format={"a.ttl": "turtle", "a.nt": "nt"}.get(name, "xml"))
    tanker, ship, oiler = read(content, name)
    assert (tanker.definition, tanker.relations) == ("a ship for oil", (("hypernym", ship.id),))
    assert (ship.headword, oiler.concept) == ("ship, large", tanker.id)
    assert [(s.lemma, s.definition) for s in read(content, name, language="fr")] == [
        ("pétrolier", "navire")
    ]


def test_rdf_reads_no_other_file(read, tmp_path):
    (tmp_path / "other").write_text("private")
    content = f"""<!DOCTYPE r [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    xmlns:s="http://www.w3.org/2004/02/skos/core#"><s:Concept rdf:about="c">
    <s:prefLabel>ship</s:prefLabel><s:definition>a boat&e;</s:definition></s:Concept></rdf:RDF>"""
    assert [sense.definition for sense in read(content, "a.rdf")] == ["a boat"]


def test_wiktextracts_json_lines(read):
    def entry(word, pos, *senses, code="en"):
        return {"word": word, "pos": pos, "lang_code": code, "senses": senses}

    firm = {"glosses": ["A firm."], "topics": ["finance"], "examples": [{"text": "My bank."}]}
    lines = [
        {"title": "Bank", "redirect": "bank"},
        entry("bank", "noun", firm, {"tags": ["no-gloss"]}) | {"etymology_number": 1},
        entry("banks", "noun", {"glosses": ["plural of bank"], "form_of": [{"word": "bank"}]}),
        entry("Bank", "noun", {"glosses": ["bench"]}, code="de"),
        entry("-ing", "suffix", {"glosses": ["Forms nouns."]}),
    ]
    with pytest.warns(UserWarning, match="only 'en' was read"):
        [sense] = read("\n".join(map(json.dumps, lines)), "a.jsonl")
    assert (sense.id, sense.pos, sense.definition) == ("bank.1", "noun", "A firm.")
    assert (sense.domains, sense.examples, sense.homograph) == (("finance",), ("My bank.",), "1")
    assert read(json.dumps(lines[3]), "b.jsonl").language == "german"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.obo", "[Term]\nname: x\n", "a term has no id"),
        ("a.obo", "[Term]\nid: 1\nnonsense\n", "not valid OBO"),
        ("a.ttl", "<a> <b>", "not valid RDF"),
        ("a.ttl", "<a> <b> <c> .", "no concept with a skos:prefLabel"),
        ("a.jsonld", "{}", "Save .* as Turtle"),
        ("a.jsonl", '{"word":"a","lang_code":"en","senses":[{"glosses":["b"]}]}\n[]', "line 2"),
        ("a.tar.xz", "text", "Cannot unpack"),
        ("a.zip", "text", "Cannot unpack"),
        ("a.tab", "00001740-n\tlemma\tser\nser\n", "line 2: expected an offset"),
    ],
)
def test_a_faulty_file_is_refused(read, name, content, message):
    with pytest.raises(LexiconError, match=message):
        read(content, name)


def test_a_file_past_a_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(archives, "MAX_BYTES", 100)
    monkeypatch.setattr(skos, "MAX_BYTES", 100)
    for content, name in ((gzip.compress(b"a" * 101), "a.csv.gz"), (TURTLE + "\n", "a.ttl")):
        with pytest.raises(LexiconError, match="the limit of"):
            read(content, name)


@pytest.mark.parametrize(("module", "name"), [("obonet", "a.obo"), ("rdflib", "a.ttl")])
def test_a_missing_library_names_its_extra(read, monkeypatch, module, name):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(LexiconError, match=r"pylex\[ontologies\]"):
        read("text", name)
