"""Markup, office files and JSON, as a reader sees them.

The files in documents/ are notes.md as pandoc and LibreOffice save it.
"""

import gzip
import html
import io
import json
import pickle
import random
import re
import sys
import zipfile
from pathlib import Path

import pytest

import pylex
from pylex._support import workbooks
from pylex.cli import main
from pylex.formats import inputs, jsontext, markup, office

DOCUMENTS = Path(__file__).parent / "documents"
SAVED = sorted(path.name for path in DOCUMENTS.glob("*.*") if path.stem in ("pandoc", "writer"))
LONG = (
    "The bank didn’t close the café, although the owner had warned every customer in the village "
    "that the rising river would probably flood the cellar before the end of the long wet winter."
)


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(pylex.read_documents(tmp_path / name, **options))

    return read


@pytest.fixture
def tag(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def tag(name, content, *options):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        status = main(["tag", "-m", "first-sense", "-f", "jsonl", "-i", name, *options])
        out, err = capsys.readouterr()
        assert (status, err) == (0, "")
        return [json.loads(line) for line in out.splitlines()]

    return tag


def changed(name, part, change):
    """Return a saved archive in which one part is changed or added."""
    source, saved = zipfile.ZipFile(DOCUMENTS / name), io.BytesIO()
    parts = {part: b""} | {one: source.read(one) for one in source.namelist()}
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for one, content in parts.items():
            archive.writestr(one, change(content) if one == part else content)
    return saved.getvalue()


@pytest.mark.parametrize("name", SAVED)
def test_each_producers_file_gives_the_same_sentences(tag, name):
    found = tag(name, (DOCUMENTS / name).read_bytes())
    sentences = [" ".join(record["text"].split()) for record in found]
    assert sentences[:4] == ["River notes", "Bank news", LONG, "Reeds grow by the river."]
    words = set(" ".join(sentences).split())
    assert words >= {"short", "Geese", "melts", "Otter", "Stream"}
    assert "Loans" in words or name.endswith(".rtf")
    assert not re.search(r"example|title|font|[<>\\{|]", " ".join(sentences))


@pytest.mark.parametrize("name", SAVED)
def test_a_file_is_known_by_its_start_and_may_be_gzipped(read, name):
    data = (DOCUMENTS / name).read_bytes()
    assert read("unnamed", gzip.compress(data))[0].text == read(name, data)[0].text


@pytest.mark.parametrize(
    ("name", "source", "text"),
    [
        (
            "a.html",
            "<h1>Bank news</h1><p>Money\r\n\r\n  is<br>short",
            "Bank news\n\nMoney is\nshort",
        ),
        ("a.html", "<title>x</title><script>a<b</script><style>p{}</style>A<!-- b -->t", "At"),
        ("a.html", "<p hidden>a<p>b<div style='display: none'><div>c</div>d</div>e", "b\n\ne"),
        ("a.html", "<ul><li hidden>a<li>b</ul><svg><text>c</text></svg>", "b"),
        ("a.html", "Run <code>git add</code>.<pre>x = 1</pre>Done", "Run □.\n\nDone"),
        (
            "a.html",
            "AT&T &amp; R&D &lt;b&gt; caf&eacute;s &#x1F600; 1 < 2",
            "AT&T & R&D <b> cafés 😀 1 < 2",
        ),
        ("a.html", "1<sup>st</sup> bank<sup>2</sup> H<sub>2</sub>O", "1st bank 2 H2O"),
        ("a.html", '<a href="a>b">Home</a><a>About</a> <a href="cut', "Home About"),
        (
            "a.md",
            "+++\na = 1\n+++\nA\nbank\n\n```\ncode\n```\n    more\n\n> _é_ &amp; \\*",
            "A bank\n\né & *",
        ),
        ("a.md", "![alt](a.png) [x][1] $5 <kbd>C</kbd>\n\n[1]: b.html", " x $5 □"),
        (
            "a.md",
            "<div>\nA <b>bank</b>\n</div>\n\n<!-- no -->\n\n<script>\nno\n</script>\n\nB",
            "A bank\n\nB",
        ),
        (
            "a.srt",
            (
                "1\r\n00:00:01,000 --> 00:00:04,000\r\n{\\an8}<i>We sat</i>\r\n\r\n2\r\n"
                "00:00:05,000 --> 00:00:06,000\r\nhere in\r\n1984\r\n- Yes.\r\n"
            ),
            "We sat here in 1984\n- Yes.",
        ),
        (
            "a.vtt",
            (
                "WEBVTT\n\nNOTE no\n\nSTYLE\n::cue {}\n\nid\n00:01.000 --> 00:04.000 align:start\n"
                "<v Roger>Fish &amp;<00:02.000><c> chips</c>\n"
            ),
            "Fish & chips",
        ),
        ("a.txt", "A film.<br /><br />It&#39;s <i>caf&amp;eacute;</i>", "A film.\n\nIt's café"),
        (
            "a.txt",
            "List<String> a<b and c>d <me@x.org> &c; R&D",
            "List<String> a<b and c>d <me@x.org> &c; R&D",
        ),
    ],
)
def test_only_what_a_reader_sees_is_read(read, name, source, text):
    [document] = read(name, source)
    assert document.text == text


@pytest.mark.parametrize("options", [(), ("--same", "bank")])
@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        (
            "a.html",
            "<p class='x'>😀 The <b>ba</b>nk  sells <i>ice</i>\r\ncream in a caf&eacute;.</p>\r\n",
        ),
        ("a.md", "😀 The **bank** sells\r\nice cream in a [caf&eacute;](bank.md).\r\n\r\n"),
        ("a.txt", "😀 The <b>bank</b> sells ice cream in a caf&eacute;.<br>\r\n\r\n"),
    ],
)
def test_offsets_index_the_files_own_text(tag, monkeypatch, name, sentence, options):
    monkeypatch.setattr(inputs, "_BLOCK", 7001)
    source = sentence * 500 + "The bank sells ice cream in a café.\n\n" * 900
    found = tag(name, source, *options)
    assert len(found) == 1400
    assert {tuple(word["text"] for word in record["words"]) for record in found} == {
        ("bank", "sells", "ice cream", "café")
    }
    for word in (word for record in found for word in record["words"]):
        written = html.unescape(re.sub("<.*?>", "", source[word["start"] : word["end"]]))
        assert " ".join(written.split()) == word["text"]


@pytest.mark.parametrize("reader", [markup.html, markup.markdown, markup.plain])
def test_any_jumble_of_markup_keeps_its_words_in_place(reader):
    parts = ["<p>", "</p>", "<b>", "<", ">", "&", "&amp;", "<!--", "-->", "*", "`", "\n", "\r\n"]
    parts += ["\n\n", " ", "  ", "é ", "<br>", "[", "](x)", "> ", "- ", "\t", *[" bank "] * 6]
    rng, count = random.Random(0), 0
    for _ in range(400):
        source = "".join(rng.choices(parts, k=25))
        if visible := reader(source):
            document = pylex.Document("", visible.text, None, visible.runs)
            for match in re.finditer("bank", document.text):
                assert source[slice(*document.span(*match.span()))] == "bank", source
                count += 1
    assert count > 500


def test_word_gives_tracked_changes_as_accepted(read):
    new = (
        b"<w:p><w:ins><w:r><w:t>New</w:t></w:r></w:ins><w:del><w:r><w:delText>old</w:delText></w:r>"
        b"</w:del><w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>"
        b"<w:r><w:tab/><w:t>text</w:t></w:r></w:p>"
    )
    data = changed(
        "pandoc.docx", "word/document.xml", lambda x: x.replace(b"<w:body>", b"<w:body>" + new)
    )
    assert read("a.docx", data)[0].text.startswith("New text\n\nRiver notes")


def test_a_sheet_gives_a_document_for_each_row():
    first, empty, last = pylex.read_documents(DOCUMENTS / "reviews.xlsx")
    assert first.name.endswith("reviews.xlsx:reviews:4")
    assert (first.text, first.fields) == (
        "The café closed.",
        {"id": "7", "day": "2024-03-01", "stars": "4"},
    )
    assert (empty.text, empty.fields["stars"], last.text) == ("", "2.5", "Geese fly.\nReeds grow.")
    with pytest.raises(pylex.PylexError, match=r"No sheet .* 'body'"):
        list(pylex.read_documents(DOCUMENTS / "reviews.xlsx", column="body"))


@pytest.mark.parametrize("name", ["writer.docx", "writer.epub", "writer.pdf", "reviews.xlsx"])
def test_a_damaged_file_is_refused_by_name(read, name):
    with pytest.raises(pylex.PylexError, match=f"{name} cannot be read as"):
        read(name, (DOCUMENTS / name).read_bytes()[:900])


def test_what_has_no_readable_text_is_refused_by_name(read):
    lock = b'<e><CipherReference URI="EPUB/text/ch001.xhtml"/></e>'
    for name, content, cause in [
        ("scan.pdf", (DOCUMENTS / "scan.pdf").read_bytes(), "has no text"),
        ("a.epub", changed("pandoc.epub", "META-INF/encryption.xml", lambda _: lock), "DRM"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "Save it as .docx"),
        ("a.rtf", "Plain text", "cannot be read as RTF"),
        ("a.srt", "Plain text", "cue's times"),
    ]:
        with pytest.raises(pylex.PylexError, match=f"{name}.*{cause}"):
            read(name, content)


@pytest.mark.parametrize("name", ["writer.docx", "writer.epub", "reviews.xlsx"])
def test_an_archive_past_the_limit_is_refused_unread(read, monkeypatch, name):
    monkeypatch.setattr(workbooks if name.endswith("xlsx") else office, "MAX_UNPACKED", 1 << 20)
    with pytest.raises(pylex.PylexError, match="unpacks past the limit"):
        read(name, changed(name, "large.xml", lambda _: b" " * (1 << 20)))


def test_a_page_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(inputs, "MAX_WHOLE", 100)
    with pytest.raises(pylex.PylexError, match="over the limit"):
        read("a.html", "<p>a" * 26)


@pytest.mark.parametrize(
    ("name", "module"),
    [
        ("writer.pdf", "pypdfium2"),
        ("writer.docx", "docx.opc.package"),
        ("writer.rtf", "striprtf.striprtf"),
    ],
)
def test_a_missing_library_names_the_extra(monkeypatch, name, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(pylex.PylexError, match="extra 'documents'"):
        list(pylex.read_documents(DOCUMENTS / name))


@pytest.mark.parametrize(
    "source",
    [
        '[{"text": "One."}, {"Text": "Two."}]',
        '\n[\n  {"text": "One."},\n  "Two."\n]\n',
        '{\n  "text": "One."\n}\n{\n  "text": "Two."\n}\n',
    ],
)
def test_json_may_be_an_array_or_indented(read, source):
    assert [document.text for document in read("a.json", source)] == ["One.", "Two."]


def test_carried_numbers_keep_their_values_and_are_json():
    line = '{"id": 12345678901234567890, "x": [1.10, -0.0, 1e400], "p": 0.1234567890123456789}'
    assert jsontext.dump(pickle.loads(pickle.dumps(jsontext.parse(line)))) == line
    assert jsontext.dump(jsontext.parse("[NaN, -Infinity]")) == "[null, -1e999]"


@pytest.mark.parametrize(
    ("text", "encoding", "options"),
    [
        ("café", "cp1252", {}),
        ("банк", "cp1251", {"language": "ru"}),
        ("ağaç", "cp1254", {"language": "turkish"}),
        ("café", "mac-roman", {"encoding": "mac-roman"}),
        ("café", "utf-16-le", {"encoding": "utf-16-le"}),
        ("café", "utf-8-sig", {"encoding": "UTF8"}),
    ],
)
def test_the_language_or_the_user_says_the_code_page(read, text, encoding, options):
    assert read("a.txt", text.encode(encoding), **options)[0].text == text


def test_a_stray_byte_in_utf8_is_refused_with_its_line(read):
    with pytest.raises(pylex.PylexError, match="damaged, at line 1"):
        read("a.txt", b"caf\xe9\n" + "A café’s owner.\n".encode())
    with pytest.raises(pylex.PylexError, match="damaged, at line 51"):
        read("a.txt", "A café’s owner.\n".encode() * 50 + b"caf\xe9\n")


@pytest.mark.parametrize("encoding", ["nonsense", "zlib", "rot13"])
def test_an_unknown_encoding_is_refused(read, encoding):
    with pytest.raises(pylex.PylexError, match="no encoding"):
        read("a.txt", "a", encoding=encoding)
