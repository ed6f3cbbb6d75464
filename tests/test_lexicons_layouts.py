"""The layouts that people keep glossaries in, each of which reads as a clean table does."""

import json
import re

import pytest

from pylex import PylexError
from pylex.lexicons import readers
from pylex.lexicons.builder import LexiconBuilder

CLEAN = [("bank", "land by a river"), ("shell", "a program")]
ROWS = "\nbank,land by a river\nshell,a program\n"
WORDS = dict(CLEAN)
TABLE = "| Term | Definition |\n|:-:|---|\n| bank | land by a river |\n| shell | a program |\n"


def read(content, name="a.csv", notes=()):
    builder = LexiconBuilder(name, "english")
    if name == "mapping":
        readers.nested.read_mapping(content, builder)
    else:
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        readers.read(text.encode(), builder)
    senses = [(sense.headword, sense.definition) for sense in builder.senses()]
    assert builder.notes == list(notes)
    return senses


@pytest.mark.parametrize(
    "header",
    [
        "Business Term,Business Definition",
        "Term (English),Definition(s)",
        "Term / Acronym,Short description",
        "Term or phrase,Term definition",
        "term_name,definition_en",
        "Concept,Definition",
        "Column Name,Description",
        "Terms of use,with their definitions\nLabel,Meaning",
    ],
)
def test_a_header_may_say_more_than_the_fields_name(header):
    assert read(header + ROWS) == CLEAN


@pytest.mark.parametrize(
    "table",
    [
        "Acronym,Term\nHR,heart rate",
        "Term,Abbreviation\nheart rate,HR",
        "Abbreviation,Name\nHR,heart rate",
        "Acronym,Full Name\nHR,heart rate",
    ],
)
def test_a_term_defines_its_acronym(table):
    assert read(table) == [("HR", "heart rate")]


@pytest.mark.parametrize("long", ["Expansion", "Term"])
@pytest.mark.parametrize("blank", ["", " ", "n/a"])
def test_a_long_form_stands_in_for_a_missing_definition(long, blank):
    senses = read(f"Acronym,{long},Definition\nHR,heart rate,pulse\nBP,blood pressure,{blank}")
    assert dict(senses) == {
        **dict.fromkeys(["HR", "heart rate"], "pulse"),
        **dict.fromkeys(["BP", "blood pressure"], "blood pressure"),
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TABLE),
        ("a.txt", "Term: Definition\nbank: land by a river\r\n\n- shell – a program\n"),
        ("a.org", TABLE.replace("|:-:|---|", "|---+---|")),
        ("a.txt", "+--+--+\n" + TABLE.replace("|:-:|---|", "+==+==+") + "+--+--+\n"),
        ("a.md", TABLE.replace("\n", "\r\n")),
        ("a.md", f"---\ntitle: Terms\n---\nOur terms.\n\n{TABLE}\nSee also the wiki, page 2.\n"),
        ("a.md", "Term|Gloss\n-|-\n**bank**|land by<br>a [river](r.md)\n`shell`|a *program*"),
        (
            "a.md",
            TABLE.replace("| shell", "\n## S\n\n| Meaning | Word |\n|-|-|\n| a program | shell")[
                :-13
            ],
        ),
        (
            "a.md",
            "# Terms\n\n- **bank**: land by a river\n  - as in: Thames\n- **shell:** a program",
        ),
        ("a.md", "## B\n**bank** — land by\na river\n## S\n**shell**\n\na program\n"),
        ("a.md", "**bank** - land by a river\n**shell** - a program\n"),
        ("a.md", "* bank: land by a river\n* shell - a program\n"),
        ("a.md", "## bank\nland by a river\n## shell\na program\n## See also\nThe wiki.\n"),
        ("a.md", "bank\n: land by a river\n\nshell\n\n: a program\n"),
        ("a.md", "# Terms\nOurs.\n## bank\nland by a river\n\n**See:** x\n## shell\n\na program"),
    ],
)
def test_markdown_plain_lists_and_drawn_tables(name, content):
    assert read(content, name) == CLEAN


@pytest.mark.parametrize("name", ["a.json", "mapping"])
@pytest.mark.parametrize(
    "document",
    [
        {"terms": WORDS},
        {"name": "Ours", "description": "Terms", "metadata": {"v": 1}, "Glossary": WORDS},
        {"glossary": {"title": "Ours", "description": "Terms", "key_terms": WORDS}},
        {"terms": {"bank": WORDS["bank"]}, "acronyms": {"shell": [WORDS["shell"]]}},
        {"entries": {word: {"gloss": gloss, "title": "x"} for word, gloss in CLEAN}},
        {"definitions": [{"label": word, "description": gloss} for word, gloss in CLEAN]},
    ],
)
def test_words_may_be_wrapped_under_a_key(name, document):
    assert read(document, name) == CLEAN


def test_a_wrappers_name_may_be_a_word_and_a_fields_name_may_be_wrapped():
    sense = {"definition": "facts", "source": "x", "notes": "y"}
    assert read({"data": sense, "bank": {"gloss": "land"}}, "a.json")[0] == ("data", "facts")
    words = {f"word{n}": "x" for n in range(13)} | {"meaning": "sense"}
    assert read({"terms": words}, "a.json") == list(words.items())


def test_a_key_and_its_acronym_are_both_words():
    senses = read({"heart rate": {"acronym": "HR", "definition": "pulse"}}, "a.json")
    assert dict(senses) == {"heart rate": "pulse", "HR": "pulse"}


def test_what_is_left_out_is_reported():
    note = "table 1 was not read: no header names 'word' and 'definition'"
    assert read(f"Column|Description\n-|-\nTerm|The word\n\n{TABLE}", "a.md", [note]) == CLEAN
    note = "'law' was not read, as the entries are under 'terms'"
    assert read({"terms": WORDS, "law": {"tort": "a wrong"}}, "a.json", [note]) == CLEAN
    note = "what stands outside tables, as line 6, was not read"
    assert read(f"{TABLE}\n**tort**: a wrong", "a.md", [note]) == CLEAN


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "Term (EN),Term (DE),Definition\na,b,c", "both 'Term (EN)' and 'Term (DE)'"),
        ("a.csv", "Term,Meaning 1,Meaning 2\na,b,c", "give each sense a row"),
        ("a.csv", "Term,Acronym,Definition\nvein,-,", "line 2: 'vein' has no definition"),
        ("a.md", TABLE + "| or | a | b |\n", "line 5: the row has more cells"),
        ("a.md", "# Terms\n\n**bank**\n\n**shell**: x", "line 3: 'bank' has no definition"),
        ("a.md", "| a | b |\n|-|-|\n| c | d |", "table 1 was not read"),
        ("a.json", {"terms": WORDS | {"meaning": "sense"}}, "may be a word with one sense"),
        ("a.json", {"Nature": WORDS}, "no key of 'Nature', such as 'bank', names a definition"),
        ("a.html", "<dl></dl>", "Save it as .xlsx or CSV"),
    ],
)
def test_a_doubtful_layout_is_refused_with_its_cause(name, content, message):
    with pytest.raises(PylexError, match=re.escape(message)):
        read(content, name)
