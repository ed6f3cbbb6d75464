"""Sentences that a user has labelled, applied with no training step."""

import csv
import io
import json
import pickle

import openpyxl
import pytest

import pylex
from pylex import PylexError, Tagger
from pylex.concordances import views
from pylex.formats import labels as reading
from pylex.formats.labels import read_labels

BIRD, MACHINE = "crane%1:05:00::", "crane%1:06:00::"
# Nothing in the definitions tells the two senses apart: only labels can.
BLICK = {"blick": ["one kind", "another kind"]}
ROWS = [
    {"text": "The green blick grew in the wet café garden.", "word": "blick", "sense": "blick.1"},
    {"text": 'The loud, "angry" blick shouted at us.', "word": "blick", "sense": "blick.2"},
]


def label(text, word, sense, **more):
    return {"text": text, "word": word, "sense": sense, **more}


def answers(tagger, text, lemma):
    return [word.sense.id for word in tagger.tag(text).words if word.lemma == lemma]


def chance(tagger, text, id):
    words = tagger.tag(text).words
    return sum(e.confidence for w in words for e in (w, *w.alternatives) if e.sense.id == id)


def test_one_label_settles_its_sentence_and_sways_those_like_it(default_tagger):
    text, alike = "We watched the crane all morning.", "They watched a crane all evening."
    for sense in (BIRD, MACHINE):
        tagger = Tagger(labels=[label(text, "crane", sense)])
        assert answers(tagger, f"It was cold. {text}", "crane") == [sense]
        assert chance(tagger, alike, sense) > chance(default_tagger, alike, sense)


def test_a_few_labels_leave_room_for_other_senses_and_names():
    tagger = Tagger(
        labels=[
            label("The bank is on the corner.", "bank", "bank%1:06:00::"),
            label("The bank refused my loan.", "bank", "bank%1:14:00::"),
            label("I ate an apple.", "apple", "apple%1:13:00::"),
            label("The apple is in blossom.", "apple", "apple%1:20:00::"),
            label("The crane waded.", "crane", BIRD),
            label("A paper crane.", "crane", "none"),
        ]
    )
    assert answers(tagger, "Reeds grow on the muddy bank of the river.", "bank") == [
        "bank%1:17:01::"
    ]
    assert answers(tagger, "A crane lifted the steel beam onto the roof.", "crane") == [MACHINE]
    assert [word.reason for word in tagger.tag("Apple shares fell.").unmatched] == ["name"]


@pytest.mark.parametrize("lexicon", [BLICK, ["wordnet", BLICK]], ids=["alone", "layered"])
def test_labels_teach_what_a_glossary_does_not(lexicon):
    tagger = Tagger(lexicon=lexicon, labels=ROWS)
    assert answers(tagger, "A wet blick grew by the garden wall.", "blick") == ["blick.1"]
    assert answers(tagger, "An angry blick shouted all night.", "blick") == ["blick.2"]


def test_labels_work_in_another_language():
    rows = [
        label("Hay un banco verde en el parque.", "banco", "banco.1"),
        label("El banco me prestó dinero.", "banco", "banco.2"),
    ]
    tagger = Tagger(lexicon={"banco": ["un tipo", "otro tipo"]}, language="es", labels=rows)
    assert answers(tagger, "Tengo dinero en el banco.", "banco") == ["banco.2"]
    assert answers(tagger, "El banco del parque es verde.", "banco") == ["banco.1"]


def test_a_label_may_say_that_no_sense_fits(default_tagger):
    text, alike = "Fold the paper crane along the line.", "Fold a paper crane along this line."
    tagger = Tagger(labels=[label(text, "crane", "None")])
    assert [(w.text, w.reason) for w in tagger.tag(text).unmatched] == [("crane", "no sense fits")]
    assert chance(tagger, alike, BIRD) < chance(default_tagger, alike, BIRD)
    assert answers(tagger, "A crane lifted the steel beam onto the roof.", "crane") == [MACHINE]


@pytest.mark.parametrize(
    ("text", "word", "sense"),
    [
        ("We spoke to Mr. Baker about it.", "Baker", "baker%1:18:00::"),
        ("It was a viral video on social media.", "viral", "viral%3:01:00::"),
        ("He ate a hot dog with mustard.", "dog", "dog%1:05:00::"),
        ("The bus stops outside the library.", "bus stops", "bus_stop%1:15:00::"),
        ("They put the meeting off until Friday.", "put", "put_off%2:37:00::"),
        ("Geese flew over.", "goose", "goose%1:18:00::"),
        ("They bank on the river.", "bank", "bank%1:17:01::"),
        ("We saw the planks in half.", "saw", "saw%2:35:00::"),
        ("She has banked the cheque.", "banked", "bank%2:35:00::"),
        ("The old bank closed.", "bank", "bank%2:40:00::"),
        ("You can go now.", "can", "can%2:41:00::"),
    ],
)
def test_a_label_overrules_whatever_else_its_sentence_seemed(text, word, sense):
    other = label("We saw a bird.", "saw", "see%2:39:00::")
    words = Tagger(labels=[label(text, word, sense), other]).tag(text).words
    assert sense in [each.sense.id for each in words]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("He ate a hot dog with mustard.", "hot dog"),
        ("She listens to a podcast.", "podcast"),
        ("He dropped the florbix.", "florbix"),
    ],
)
def test_none_may_be_said_of_a_multiword_or_an_unknown_word(text, word):
    words = Tagger(labels=[label(text, word, "none")]).tag(text).words
    assert word not in [each.text for each in words]


def test_where_multiwords_are_settled_first_a_label_names_the_whole():
    text, options = "He ate a hot dog with mustard.", {"without": ["multiwords"]}
    tagger = Tagger(labels=[label(text, "hot dog", "hot_dog%1:18:00::")], **options)
    assert answers(tagger, text, "hot_dog") == ["hot_dog%1:18:00::"]
    with pytest.raises(PylexError, match="no word 'dog'"):
        Tagger(labels=[label(text, "dog", "dog%1:05:00::")], **options)


def test_start_tells_two_uses_apart():
    text = "A blick met a blick."
    rows = [label(text, "blick", "blick.2", start=2), label(text, "blick", "blick.1", start="14.0")]
    assert answers(Tagger(lexicon=BLICK, labels=rows), text, "blick") == ["blick.2", "blick.1"]


def test_a_later_label_corrects_an_earlier_one():
    rows = [label("A blick.", "blick", sense) for sense in ("blick.1", "blick.1", "blick.2")]
    assert answers(Tagger(lexicon=BLICK, labels=rows), "A blick.", "blick") == ["blick.2"]


def test_rows_without_a_sense_are_skipped():
    empty = [label("No such word.", "blick", sense) for sense in ("", " ", None, float("nan"))]
    assert len(read_labels([*empty, *ROWS])) == 2
    tagger = Tagger(lexicon=BLICK, labels=empty)
    assert tagger.tag("A blick.") == Tagger(lexicon=BLICK).tag("A blick.")


def test_reasons_name_the_label_that_spoke(tmp_path):
    (tmp_path / "mine.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    tagger = Tagger(lexicon=BLICK, labels=tmp_path / "mine.jsonl")
    [word] = tagger.tag("An angry blick shouted all night.").words
    [[note]] = [reason.words for reason in word.reasons if reason.source == "labels"]
    assert note.endswith(f"mine.jsonl, line 2: {ROWS[1]['text']}")
    assert sum(reason.points for reason in word.reasons) == word.score


def test_words_without_labels_keep_their_answers(default_tagger):
    rows = [label("We saw a crane.", "crane", BIRD), label("A paper crane.", "crane", "none")]
    text = "Mr. Baker gave up his podcast. The bank raised its rates, and he ate a hot dog."
    assert Tagger(labels=rows).tag(text) == default_tagger.tag(text)
    mixed = f"{text} A crane lifted the beam."
    assert Tagger(labels=rows).tag(mixed).sentences[:2] == default_tagger.tag(mixed).sentences[:2]


def test_a_labelled_tagger_pickles_and_batches(tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps(ROWS))
    tagger = Tagger(lexicon=BLICK, labels=tmp_path / "mine.json")
    (tmp_path / "mine.json").unlink()
    copy = pickle.loads(pickle.dumps(tagger))
    assert copy.signature == tagger.signature != Tagger(lexicon=BLICK).signature
    texts = ["A wet blick.", "", "An angry blick shouted.", "Blick", ROWS[1]["text"]] * 2
    assert list(copy.tag_many(texts)) == list(map(tagger.tag, texts))


def test_labels_bear_on_candidate_words_and_give_way_to_pins():
    tagger, words = (
        Tagger(lexicon=BLICK, labels=ROWS),
        ["An", "angry", ["blick", "blck"], "shouted"],
    )
    assert [word.sense.id for word in tagger.choose(words).words] == ["blick.2"]
    pinned = tagger.tag(ROWS[1]["text"], constraints=[pylex.Pin("blick", "blick.1")])
    assert pinned.words[0].sense.id == "blick.1"


def table(delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        [["Sense", "Word", "Text", "Start"], *([*reversed(row.values()), ""] for row in ROWS)]
    )
    return text.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", table(",").encode("utf-8-sig")),
        ("a.csv", table(";").encode("cp1252")),
        ("a.tsv", table("\t").encode()),
        ("a.txt", table("\t").encode("utf-16")),
        ("a.jsonl", "\r\n\r\n".join(map(json.dumps, ROWS)).encode()),
        ("a.json", json.dumps(ROWS, indent=2).encode()),
        ("a.xlsx", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_form_of_file_gives_the_same_labels(tmp_path, name, content):
    if content:
        (tmp_path / name).write_bytes(content)
    else:
        book = openpyxl.Workbook()
        sheet = book.create_sheet("Labels")
        for row in [["My labels"], [], list(ROWS[0]), *(list(row.values()) for row in ROWS)]:
            sheet.append(row)
        book.save(tmp_path / name)
    found = [each[:4] for each in read_labels(tmp_path / name)]
    assert found == [(row["text"], "blick", None, row["sense"]) for row in ROWS]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (
            "A blick.,blick,blick.9,",
            r"(?s)line 3: 'blick' has no sense 'blick.9'.*blick.2  another",
        ),
        ("A blick.,block,blick.1,", "line 3: the text has no word 'block'"),
        ("A blick.,blick,blick.1,0", "line 3: the text has no word 'blick' at offset 0"),
        ("A blick.,blick,blick.1,two", "line 3: start must be"),
        ("A blick or blick.,blick,blick.1,", "line 3: .* more than once.* 2 or 11"),
        ("A dog.,dog,dog.1,", "line 3: the lexicon .* has no word 'dog'"),
        (",blick,blick.1,", "line 3: a label needs its text"),
        pytest.param(f"{'a ' * 10_001},a,x,", "line 3: .* limit of 20,000", id="long"),
    ],
)
def test_a_faulty_row_is_named(tmp_path, row, message):
    (tmp_path / "mine.csv").write_text(f"text,word,sense,start\nA blick.,blick,blick.1,\n{row}\n")
    with pytest.raises(PylexError, match=message):
        Tagger(lexicon=BLICK, labels=tmp_path / "mine.csv")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text,word\nA blick.,blick\n", "sense"),
        ("a.jsonl", f"{json.dumps(ROWS[0])}\n{{oops\n", "line 2: this is not JSON"),
        ("a.jsonl", '{"text": "A blick.", "word": "blick"}', "line 1 has no field 'sense'"),
        ("a.json", f"[{json.dumps(ROWS[0])}, 7]", "item 2: expected the fields"),
        ("a.xlsx", "not a workbook", "a.xlsx cannot be read as Excel"),
        ("absent.csv", None, "absent.csv"),
    ],
)
def test_a_faulty_file_is_named(tmp_path, name, content, message):
    if content:
        (tmp_path / name).write_text(content)
    with pytest.raises(PylexError, match=message):
        read_labels(tmp_path / name)


@pytest.mark.parametrize(("start", "offset"), [("2,00", 2), ("2.0E+00", 2), ("NA", None)])
def test_an_offset_may_be_spelled_as_spreadsheets_do(start, offset):
    assert read_labels([ROWS[0] | {"start": start}])[0].start == offset


def test_misplaced_labels_are_refused(monkeypatch):
    with pytest.raises(PylexError, match="takes no weights or labels"):
        Tagger("chip", lexicon=BLICK, labels=ROWS)
    for wrong in (7, ROWS[0], [7]):
        with pytest.raises(PylexError, match="text, word and sense"):
            Tagger(lexicon=BLICK, labels=wrong)
    monkeypatch.setattr(reading, "MOST_LABELS", 1)
    with pytest.raises(PylexError, match="label 2 is past the limit"):
        read_labels(ROWS)


def test_a_corrected_concordance_is_a_file_of_labels(tmp_path):
    texts = ["It rained. =A blick, and\nthen a blick.", "The blicks left."]
    found = pylex.concordance("blick", texts, tagger=Tagger(lexicon=BLICK))
    rows = list(csv.DictReader(io.StringIO("".join(views.csv(found)))))
    assert [(row["answer"], row["sense"]) for row in rows] == [("blick.1", "")] * 3
    rows[1]["sense"], rows[0]["sense"] = "blick.2", "blick.1"
    with (tmp_path / "uses.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    tagger = Tagger(lexicon=BLICK, labels=tmp_path / "uses.csv")
    assert answers(tagger, texts[0], "blick") == ["blick.1", "blick.2"]
