"""The spaCy component and the replacement for NLTK's lesk."""

import inspect
import subprocess
import sys
from dataclasses import replace

import pytest

import pylex
from pylex import data
from pylex.results import Unmatched

TEXTS = ["She  kicked the bucket.\n\nWe sat on the bank of the river", "", "Ice creams melt."]
RIVER = ["We", "sat", "on", "the", "bank", "of", "the", "river", "."]


@pytest.fixture(scope="module")
def nlp():
    import spacy

    import pylex.integrations.spacy  # noqa: F401 (a checkout has no entry point)

    nlp = spacy.blank("en")
    nlp.add_pipe("pylex")
    return nlp


def annotations(docs):
    return [[token._.pylex for token in doc] for doc in docs]


def test_a_blank_pipeline_finds_senses_and_multiwords(nlp):
    doc = nlp(TEXTS[0])
    spans = {span.text: span for span in doc.spans["pylex"]}
    assert list(spans) == ["kicked the bucket", "sat", "bank", "river"]
    assert spans["bank"].kb_id_ == spans["bank"][0]._.pylex.sense == "bank%1:17:01::"
    assert {token._.pylex for token in spans["kicked the bucket"]} == {doc[2:5]._.pylex}
    assert doc[2]._.pylex.lemma == "kick_the_bucket"
    assert doc[0]._.pylex is None


@pytest.mark.parametrize(("tag", "lemma"), [("NOUN", "saw"), ("VERB", "saw"), ("VERB", "see")])
def test_spacys_tags_and_lemmas_are_used(nlp, tag, lemma):
    from spacy.tokens import Doc

    doc = Doc(nlp.vocab, ["they", "saw"], pos=["PRON", tag], lemmas=["they", lemma])
    found = nlp(doc)[1]._.pylex
    assert (found.pos, found.lemma) == (tag.lower(), lemma)


def test_a_batch_is_tagged_as_each_text_is(nlp):
    texts = ["We sat on the bank of the river.", "", "The bank made a loan."]
    together, alone = nlp.pipe(texts), map(nlp, texts)
    for one, other in zip(together, alone, strict=True):
        assert [token._.pylex for token in one] == [token._.pylex for token in other]
        assert bool(one.spans["pylex"]) == bool(one.text)


def test_unmatched_words_and_every_part_of_a_multiword_are_annotated(nlp):
    from spacy.tokens import Doc

    from pylex.integrations.spacy import _annotate

    text = "Put my feed off"
    [sentence] = pylex.disambiguate(text).sentences
    gapped = replace(sentence.words[0], _parts=((0, 3), (12, 15)))
    feed = Unmatched("feed", 7, 11, "feed", "no sense fits", "a list of posts", 0.75)
    result = pylex.Result((replace(sentence, words=(gapped,), unmatched=(feed,)),))
    doc = Doc(nlp.vocab).from_bytes(_annotate(nlp.make_doc(text), result).to_bytes())
    assert [span.text for span in doc.spans["pylex"]] == ["Put", "off"]
    assert doc[0]._.pylex.sense == doc[3]._.pylex.sense == gapped.sense.id
    assert [token._.pylex_unmatched for token in doc] == [None, None, feed, None]
    assert [span.label_ for span in doc.spans["pylex_unmatched"]] == ["no sense fits"]


def test_results_survive_a_docbin(nlp):
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    docs = list(nlp.pipe(TEXTS))
    restored = DocBin().from_bytes(DocBin(docs=docs).to_bytes()).get_docs(Vocab())
    assert annotations(restored) == annotations(docs)
    assert docs[2][0]._.pylex.lemma == "ice_cream"


def test_results_survive_processes_started_after_tagging(nlp):
    expected = annotations(nlp.pipe(TEXTS))
    assert annotations(nlp.pipe(TEXTS, n_process=2, batch_size=1)) == expected


def test_a_saved_pipeline_loads_through_the_entry_point(nlp, tmp_path):
    from importlib.metadata import entry_points

    if not entry_points(group="spacy_factories", name="pylex"):
        pytest.skip("pylex is not installed, so it has no entry point")
    nlp.to_disk(tmp_path)
    script = "import spacy, sys; print(spacy.load(sys.argv[1])(sys.argv[2])[0]._.pylex.sense)"
    found = subprocess.check_output([sys.executable, "-c", script, tmp_path, TEXTS[2]], text=True)
    assert found == "ice_cream%1:13:00::\n"


def test_lesk_takes_nltks_arguments():
    from nltk import wsd

    ours, theirs = (inspect.signature(f).parameters.values() for f in (pylex.lesk, wsd.lesk))
    assert [(p.name, p.default, p.kind) for p in ours] == [
        (p.name, p.default, p.kind) for p in theirs
    ]


@pytest.mark.parametrize(
    ("context", "word", "pos", "name"),
    [
        (RIVER, "bank", None, "bank.n.01"),
        (iter(RIVER), "Bank", "n", "bank.n.01"),
        (set(RIVER), "bank", "n", "bank.n.01"),
        ("The banks lent money.", "bank", "n", "depository_financial_institution.n.01"),
        (["loan", "money", "deposit"], "bank", "n", "depository_financial_institution.n.01"),
        (["She", "is", "tall"], "is", "v", "be.v.01"),
        ([], "ice_cream", None, "ice_cream.n.01"),
    ],
)
def test_lesk_chooses_a_synset(context, word, pos, name):
    assert pylex.lesk(context, word, pos) == data.wordnet().synset(name)


@pytest.mark.filterwarnings("ignore:The multilingual")
def test_the_quick_reader_knows_what_nltks_own_does():
    from nltk.corpus.reader import WordNetCorpusReader

    class Plain(WordNetCorpusReader):
        def map_wn(self, version="wordnet"):
            pass

    ours = data.wordnet()
    theirs = Plain(ours.root, None)
    lemmas = list(theirs.all_lemma_names())
    assert list(ours.all_lemma_names()) == lemmas
    for word in [*lemmas[::500], "Geese", "better", "axes", "xyzzy", ""]:
        synsets = theirs.synsets(word)
        assert ours.synsets(word) == synsets
        assert ours.offsets(word) == [(synset.pos(), synset.offset()) for synset in synsets]


def test_lesk_answers_names_function_words_and_new_senses():
    sentence = "Apple said that a post in her feed has gone viral , Mr. Baker"
    words = sentence.split()
    for word in words:
        assert pylex.lesk(words, word) in (data.wordnet().synsets(word) or [None])


def test_lesk_keeps_to_the_part_of_speech_and_the_synsets_given():
    assert pylex.lesk(RIVER, "bank", "v").pos() == "v"
    assert pylex.lesk(["a", "bright", "child"], "bright", "s").pos() == "s"
    rest = data.wordnet().synsets("bank")[1:]
    assert pylex.lesk(RIVER, "bank", synsets=rest) in rest
    strangers = [data.wordnet().synset(name) for name in ("dog.n.01", "levee.n.03")]
    assert pylex.lesk(["river"], "bank", synsets=strangers) in strangers


@pytest.mark.parametrize("arguments", [("xyzzy",), ("river", "r"), ("bank", None, [])])
def test_lesk_returns_none_without_a_synset(arguments):
    assert pylex.lesk(RIVER, *arguments) is None
