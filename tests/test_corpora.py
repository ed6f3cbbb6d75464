import pytest

from pylex import PylexError, corpora
from pylex.text import Given

XML = """<?xml version="1.0" encoding="UTF-8" ?>
<corpus><text id="d0"><sentence id="s0">
<wf lemma="the" pos="DET">The</wf>
<instance id="t0" lemma="previous" pos="ADJ">previous</instance>
<instance id="t1" lemma="cafe" pos="NOUN">café</instance>
</sentence></text></corpus>
"""
KEYS = "t0 previous%5:00:00:preceding:00\nt1 cafe%1:06:00:: Mine.2\n"


def read(folder, xml=XML, keys=KEYS, encoding="utf-8"):
    (folder / "data.xml").write_bytes(xml.encode(encoding))
    (folder / "gold.txt").write_bytes(keys.encode(encoding))
    return corpora.read_corpus(folder / "data.xml", folder / "gold.txt")


def test_reads_tokens_and_every_gold_sense(tmp_path):
    (document,) = read(tmp_path)
    assert document.sentences[0][0] == Given("The", "the", "DET")
    assert document.sentences[0][2] == Given("café", "cafe", "NOUN", id="t1")
    assert document.gold["t1"] == {"cafe%1:06:00::", "Mine.2"}


@pytest.mark.parametrize(
    "saved",
    [
        {"encoding": "utf-8-sig"},
        {"encoding": "utf-16"},
        {"keys": KEYS.replace("\n", "\r\n\r\n")},
        {"keys": KEYS.replace(" ", "\t")},
        {"keys": KEYS.replace(" ", ";") + ";;\n"},
        {"keys": KEYS.replace("%5", "%3").replace("preceding", "preceding(a)")},
        {"keys": KEYS.replace("cafe", "Cafe")},
        {"xml": "\n" + XML},
    ],
)
def test_files_as_people_save_them_read_the_same(tmp_path, saved):
    assert read(tmp_path, **saved) == read(tmp_path)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"keys": KEYS + "t9 x\n"}, "line 3: 't9' is not an instance"),
        ({"keys": KEYS + "t0 x\n"}, "line 3: 't0' is listed twice"),
        ({"keys": "t0\n"}, "line 1: 't0' has no sense"),
        ({"keys": "t0 x\n"}, "no line for 1 of the instances .* 't1'"),
        ({"xml": XML.replace('"t1"', '"t0"')}, "two instances with the id 't0'"),
        ({"xml": XML.replace(' id="t1"', "")}, "<instance> with an id"),
        ({"xml": XML[:-20]}, "not an all-words XML file"),
        ({"xml": "<html><p>Hello</p></html>"}, "has no <text>"),
        ({"xml": '<!DOCTYPE c [<!ENTITY a "aa">]><c>&a;</c>'}, "declares XML entities"),
    ],
)
def test_a_fault_is_named(tmp_path, fault, message):
    with pytest.raises(PylexError, match=message):
        read(tmp_path, **fault)


@pytest.mark.parametrize(
    ("sentences", "text"),
    [
        (["He said , `` do n't . ''", "It 's $ 5 ."], "He said, \"don't.\" It's $5."),
        (['A " 26 - year " wait - no more !'], 'A "26-year" wait - no more!'),
        (["A `` band `` said , `` Yes .", "No . ``"], 'A "band" said, "Yes. No."'),
        (["A headline", "The boys ' ice_cream -LRB- 5 % -RRB- ."], None),
    ],
)
def test_raw_text_is_as_people_write_it(sentences, text):
    tokens = [[Given(word) for word in sentence.split()] for sentence in sentences]
    expected = text or "A headline\n\nThe boys' ice cream (5%)."
    assert corpora.raw(corpora.Document("d", tokens, {}))[0] == expected


def test_semcor_is_split_by_document():
    ids = [{d.id for d in corpora.semcor(part)} for part in ("train", "development", "test")]
    assert list(map(len, ids)) == [318, 14, 20]
    assert len(set.union(*ids)) == 352


def test_semcor_targets_have_spans_and_names_are_not_targets():
    documents = corpora.semcor("test")
    name, said = documents[0].sentences[0][1:3]
    assert name == Given("Fulton County Grand Jury", None, "GROUP")
    assert documents[0].gold[said.id] == {"say%2:32:00::"}
    for document in documents:
        text, spans = corpora.raw(document)
        words = {t.id: t.text for tokens in document.sentences for t in tokens if t.id}
        assert words.keys() == document.gold.keys()
        assert {id: text[start:end] for id, (start, end) in spans.items()} == words
