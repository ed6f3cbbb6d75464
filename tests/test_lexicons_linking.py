"""Other wordnets, and dictionaries that link to WordNet 3.0."""

import shutil

import pytest
from scratch_cache import scratch_cache  # noqa: F401

from pylex import LexiconError, open_lexicon
from pylex.corpora import Document
from pylex.evaluation import Scorer
from pylex.lexicons.opening import bare
from pylex.lexicons.writers import export
from pylex.text import Given

DOG, KEY = "02084071-n", "dog%1:05:00::"
HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">"""
ABOUT = 'label="Test" language="en" email="" license="" version="1"'
# The third synset's offset is that of "entity" in WordNet 3.0.
LEXICON = f"""<Lexicon id="oewn" {ABOUT}>
<LexicalEntry id="w"><Lemma writtenForm="dog" partOfSpeech="n"/>
  <Sense id="oewn-dog__1.18.01.." synset="oewn-10133978-n"/>
  <Sense id="oewn-dog__1.05.77.." synset="oewn-02086723-n"/>
  <Sense id="oewn-dog__1.06.77.." synset="oewn-00001740-n"/></LexicalEntry>
<Synset id="oewn-10133978-n" ili="" partOfSpeech="n"><Definition>a frump</Definition></Synset>
<Synset id="oewn-02086723-n" ili="i46360" partOfSpeech="n"><Definition>a pet</Definition></Synset>
<Synset id="oewn-00001740-n" ili="in" partOfSpeech="n"><Definition>a robot</Definition>
  <SynsetRelation relType="similar" target="oewn-02086723-n"/></Synset></Lexicon>"""
EXTENSION = f"""<LexiconExtension id="more" {ABOUT}><Extends id="oewn" version="1"/>
<ExternalLexicalEntry id="w"><ExternalSense id="oewn-dog__1.06.77..">
  <Example>The dog needs charging.</Example></ExternalSense></ExternalLexicalEntry>
<LexicalEntry id="x"><Lemma writtenForm="doggo" partOfSpeech="n"/>
  <Sense id="more-doggo" synset="oewn-02086723-n"/></LexicalEntry>
<ExternalSynset id="oewn-02086723-n"/></LexiconExtension>"""
TAB = f"# Test\tfra\turl\tlicence\n{DOG}\tfra:lemma\tchien\n02121620-n\tfra:lemma\tchat\n"
TAB += "02121620-n\tfra:def\t0\tun petit félin\n"


def lmf(path, *parts):
    path.write_text(f"{HEAD}{''.join(parts)}</LexicalResource>")
    return path


@pytest.mark.parametrize(
    "link",
    [
        {"id": KEY},
        {"concept": KEY},
        {"concept": DOG},
        {"id": "n02084071"},
        {"synset": "omw-en-02084071-n"},
        {"ili": "i46360"},
        {"concept": "i46360"},
    ],
)
def test_a_linked_sense_gets_what_wordnet_knows(link):
    lexicon = open_lexicon({"dog": {"definition": "a pet", **link}})
    [sense], same = lexicon, open_lexicon().senses("dog")[0]
    assert (sense.concept, sense.definition, lexicon.linked) == (DOG, "a pet", True)
    assert (sense.pos, sense.supersense, sense.frequency) == ("noun", "noun.animal", same.frequency)
    assert sense.synset.name() == "dog.n.01"


@pytest.mark.parametrize(
    "concepts",
    [
        ["i1", "i2", "i3"],
        ["00001740-n", "02086723-n", "10133978-n"],
        ["oewn-00001740-n"],
        ["dog%1:05:77::", "00000001-n"],
    ],
)
def test_ids_that_only_look_like_links_stay_unlinked(concepts):
    lexicon = open_lexicon({"dog": [{"definition": "x", "concept": c} for c in concepts]})
    assert not lexicon.linked
    assert not any(s.synset or s.supersense or open_lexicon().concept(s.concept) for s in lexicon)


def test_a_dictionarys_own_counts_and_order_are_kept():
    senses = [{"id": "dog%1:18:01::", "gloss": "a", "count": 3}, {"id": KEY, "gloss": "b"}]
    assert [s.frequency for s in open_lexicon({"dog": senses})] == [3, None]


def test_a_later_wordnet_links_by_ili_or_key_and_is_scored_by_keys(tmp_path):
    lexicon = open_lexicon(lmf(tmp_path / "a.xml", LEXICON))
    pet, frump, robot = lexicon
    assert [s.concept for s in lexicon] == [DOG, "10114209-n", "oewn-00001740-n"]
    assert (robot.relations, robot.synset) == ((("similar", DOG),), None)
    tokens = [Given("dog", id="a"), Given("dogs", id="b")]
    gold = {"a": frozenset([KEY]), "b": frozenset(["dog%1:18:01::"])}
    scorer = Scorer([Document("d", [tokens], gold)], lexicon)
    assert scorer.recall({"a": pet.id, "b": frump.id}, scorer.targets) == 100
    assert scorer.recall({"a": frump.id, "b": robot.id}, scorer.targets) == 0


@pytest.mark.parametrize("format", ["csv", "pl"])
def test_linked_dictionaries_survive_an_export(tmp_path, format):
    (tmp_path / "a.tab").write_text(TAB)
    for source in (lmf(tmp_path / "a.xml", LEXICON), tmp_path / "a.tab"):
        export(lexicon := open_lexicon(source), tmp_path / f"out.{format}")
        again = open_lexicon(tmp_path / f"out.{format}")
        assert (list(again), again.linked) == (list(lexicon), True)


def test_another_language_borrows_only_what_it_lacks(tmp_path):
    (tmp_path / "a.tab").write_text(TAB)
    dog, cat = lexicon = open_lexicon(tmp_path / "a.tab")
    english = open_lexicon().senses("dog")[0]
    assert (lexicon.language, lexicon.linked, dog.frequency) == ("french", True, None)
    assert (dog.definition, cat.definition) == (english.definition, "un petit félin")
    assert set(english.relations) <= set(dog.relations)
    assert {"chien", "wolf"} <= set(dog.stems) - {"the"} == set(dog.stems)


@pytest.mark.parametrize("packing", ["file", "folder", "xztar", "zip"])
def test_a_wordnet_with_its_extension(tmp_path, packing):
    (path := tmp_path / "both").mkdir()
    lmf(path / "b.xml", LEXICON)
    with pytest.raises(LexiconError, match="only extends the wordnet 'oewn'"):
        open_lexicon(lmf(path / "a.xml", EXTENSION))
    if packing == "file":
        path = lmf(tmp_path / "both.xml", LEXICON, EXTENSION)
    elif packing != "folder":
        path = shutil.make_archive(path, packing, tmp_path, "both")
    lexicon = open_lexicon(path)
    assert lexicon.synonyms(DOG) == ("dog", "doggo")
    assert lexicon.senses("dog")[-1].examples == ("The dog needs charging.",)


def test_a_folder_of_princetons_files_in_another_version(tmp_path):
    files = dict.fromkeys(("data.verb", "data.adj", "data.adv"), "") | {
        "lexnames": "00 noun.animal 1\n",
        "data.noun": '00001740 00 n 01 dog 0 000 | a pet; "good dog"\n'
        "00000007 00 n 01 doggo 0 001 @ 00001740 n 0000 | a cute one\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(LexiconError, match=r"lacks the file index\.sense"):
        open_lexicon(tmp_path)
    (tmp_path / "index.sense").write_text(f"{KEY} 00001740 1 5\ndoggo%1:05:00:: 00000007 1 0\n")
    dog, doggo = open_lexicon(tmp_path)
    assert (dog.concept, dog.examples, dog.frequency) == (DOG, ("good dog",), 5)
    assert (doggo.relations, doggo.synset) == ((("hypernym", DOG),), None)


def test_a_bare_copy_links_to_nothing():
    [sense] = lexicon = bare(open_lexicon({"dog": {"id": KEY, "definition": "a pet"}}))
    assert (sense.id, sense.concept, sense.frequency, lexicon.linked) == (KEY, KEY, None, False)
