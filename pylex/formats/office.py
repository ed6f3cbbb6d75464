"""The text of Word, PDF, EPUB and RTF files."""

import io
import posixpath
import re
import statistics
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any
from urllib.parse import unquote

from pylex._support.files import decode, paired
from pylex.errors import PylexError
from pylex.formats import markup
from pylex.formats.visible import PARAGRAPH

MAX_UNPACKED = 1 << 28
"""The limit on the bytes of XML in an archive, and on the characters of a PDF."""

_NAMES = {"docx": "Word", "pdf": "PDF", "epub": "EPUB", "rtf": "RTF"}

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Deleted and moved text, a text box's second copy for old programs, and hidden runs.
_NOT_SHOWN = (
    "//w:del | //w:moveFrom | //mc:Fallback"
    " | //w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]]"
)
_PREFIXES = {"w": _W[1:-1], "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006"}
_MARKS = {f"{_W}{name}": mark for name, mark in {"tab": " ", "br": "\n", "cr": "\n"}.items()}
_MARKS[f"{_W}noBreakHyphen"] = "-"
_PDF_LINE = re.compile(r"[^\r\n]*[^\s]")
_ATTACHED_DIGIT = re.compile(r"(?<=[^\s\d])\d")
_PARAGRAPH_PITCH = 1.3
"""Lines that are this many times further apart than is usual on their page are in two blocks."""
_RTF_TARGET = re.compile(r'\(+"(?:[a-z]+:|#)[^"\s]*"\)')
_RTF_HIDING = re.compile(r"\\(?:v|deleted)(?![a-z])")
_RTF_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d*) ?|\\.|[{}]|[^\\{}]+", re.DOTALL)


def text(kind: str, data: bytes, name: str) -> str:
    """Return a document's paragraphs with blank lines between them.

    Raises PylexError if it is damaged, locked or past a limit, or its library is not installed.
    """
    with _reading(kind, name):
        return PARAGRAPH.join(filter(None, map(str.strip, _PARAGRAPHS[kind](data, name))))


@contextmanager
def _reading(kind: str, name: str) -> Iterator[None]:
    try:
        yield
    except (PylexError, MemoryError):
        raise
    except ImportError as error:
        raise PylexError(
            f"{name}: reading {_NAMES[kind]} needs the extra 'documents': "
            "pip install 'pylex[documents]'."
        ) from error
    except Exception as error:  # A damaged file raises whatever its parser met.
        raise PylexError(
            f"{name} cannot be read as {_NAMES[kind]} ({str(error)[:100].rstrip('.')}). "
            "Save it again, without a password."
        ) from error


def _archive(data: bytes, name: str) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    # zipfile reads no more of a part than the size that it states.
    if sum(part.file_size for part in archive.filelist) > MAX_UNPACKED:
        raise PylexError(f"{name} unpacks past the limit of 256 MB. Split it, or save it as text.")
    return archive


def _word(data: bytes, name: str) -> Iterator[str]:
    """Yield the paragraphs of the body, tables and text boxes too, and then those of the notes."""
    from docx.opc.package import OpcPackage
    from lxml import etree

    _archive(data, name)
    body = OpcPackage.open(io.BytesIO(data)).main_document_part
    notes = [r for r in body.rels.values() if r.reltype.endswith(("/footnotes", "/endnotes"))]
    for part in (body, *(note.target_part for note in notes)):
        root = etree.fromstring(part.blob, etree.XMLParser(resolve_entities=False))
        if not root.tag.startswith(_W):
            raise ValueError("it holds no document")
        for element in root.xpath(_NOT_SHOWN, namespaces=_PREFIXES):
            element.clear()
        paragraphs: dict[Any, list[str]] = {paragraph: [] for paragraph in root.iter(f"{_W}p")}
        for item in root.iter(f"{_W}t", *_MARKS):
            if item.getparent().tag == f"{_W}r":
                paragraph = next(item.iterancestors(f"{_W}p"))
                paragraphs[paragraph].append(_MARKS.get(item.tag) or item.text or "")
        yield from map("".join, paragraphs.values())


def _pdf(data: bytes, name: str) -> Iterator[str]:
    from pypdfium2 import PdfDocument

    pages, size = [], 0
    with PdfDocument(data) as document:
        for page in document:
            pages.append(_pdf_page(page.get_textpage()))
            page.close()
            if (size := size + len(pages[-1])) > MAX_UNPACKED:
                raise PylexError(f"{name} has text past the limit of 256 MB. Split it.")
    if not any(character.isalpha() for page in pages for character in page):
        raise PylexError(f"{name} has no text, only pictures of it. Run OCR on it first.")
    # A sentence may run on to the next page. PDFium marks where it joined a hyphenated word.
    yield "\n".join(filter(None, pages)).replace("\ufffe", "-\n").replace("\x02", "-\n")


def _pdf_page(page: Any) -> str:
    """Return a page's lines, with a blank one wherever their spacing shows a new block."""
    lines = list(_PDF_LINE.finditer(page.get_text_range()))
    for edge in (0, -1):
        if lines and lines[edge][0].strip().isdigit():  # The page's number.
            del lines[edge]
    if not lines:
        return ""

    def baseline(index: int) -> float:
        return float(page.get_charbox(min(index, page.count_chars() - 1), loose=True)[1])

    def spelled(line: re.Match[str]) -> str:
        """Return a line with a space before each raised number, which refers to a note."""

        def spaced(digit: re.Match[str]) -> str:
            place = line.start() + digit.start()
            return " " * (baseline(place) > baseline(place - 1) + 1) + digit[0]

        return _ATTACHED_DIGIT.sub(spaced, line[0])

    drops = [
        baseline(above.end() - 1) - baseline(below.start()) for above, below in pairwise(lines)
    ]
    # Short paragraphs may outnumber the wrapped lines, so the usual drop is one of the smaller.
    falling = [drop for drop in drops if drop > 1] or [0.0]
    usual = statistics.quantiles(falling * 2, n=4, method="inclusive")[0]
    gaps = [PARAGRAPH if drop > usual * _PARAGRAPH_PITCH else "\n" for drop in drops]
    return "".join(spelled(line) + gap for line, gap in zip(lines, [*gaps, ""], strict=True))


def _epub(data: bytes, name: str) -> Iterator[str]:
    """Yield the text of each page in the book's reading order, without its table of contents."""
    from defusedxml.ElementTree import fromstring

    archive = _archive(data, name)
    [root, *_] = fromstring(archive.read("META-INF/container.xml")).iterfind(".//{*}rootfile")
    package_path = root.attrib["full-path"]
    package = fromstring(archive.read(package_path))
    locked = set()
    if "META-INF/encryption.xml" in archive.namelist():
        ciphers = fromstring(archive.read("META-INF/encryption.xml"))
        locked = {unquote(one.get("URI", "")) for one in ciphers.iterfind(".//{*}CipherReference")}
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    spine = [items[one.get("idref")] for one in package.iterfind("{*}spine/{*}itemref")]
    folder = posixpath.dirname(package_path)
    paths = (
        posixpath.normpath(posixpath.join(folder, unquote(item.attrib["href"])))
        for item in spine
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    )
    for path in dict.fromkeys(paths):
        if path in locked:
            raise PylexError(f"{name} is locked by DRM, so its text cannot be read.")
        yield markup.html(decode(archive.read(path), f"{name}, {path}", language="english")).text


def _rtf(data: bytes, name: str) -> Iterator[str]:
    from striprtf.striprtf import rtf_to_text

    if not data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf"):
        raise ValueError("it does not start with {\\rtf")
    source = decode(data.rstrip(b"\0"), name, language="english")
    if _RTF_HIDING.search(source):
        source = "".join(_shown_rtf(source))
    found = paired(rtf_to_text(source))  # type: ignore[no-untyped-call]
    # A bar ends each cell of a table.
    for line in _RTF_TARGET.sub("", found).splitlines():
        yield from line.split("|") if "|" in (line[:1], line[-1:]) else [line]


def _shown_rtf(source: str) -> Iterator[str]:
    """Yield the tokens of RTF without its hidden and deleted text, which striprtf would keep."""
    hiding: list[frozenset[str]] = [frozenset()]
    for match in _RTF_TOKEN.finditer(source):
        token, word = match[0], match[1]
        if token == "{":
            hiding.append(hiding[-1])
        elif token == "}":
            del hiding[max(len(hiding) - 1, 1) :]
        elif word in ("v", "deleted"):
            hiding[-1] = hiding[-1] - {word} if match[2] == "0" else hiding[-1] | {word}
        elif word == "plain":
            hiding[-1] = frozenset()
        elif hiding[-1] and token != r"\*" and word not in ("par", "cell", "row"):
            continue
        yield token


_PARAGRAPHS: dict[str, Callable[[bytes, str], Iterator[str]]] = {
    "docx": _word,
    "pdf": _pdf,
    "epub": _epub,
    "rtf": _rtf,
}
