"""The kinds of input, and how a file's name or its start tells them apart."""

import re

from pylex._support.files import suffix
from pylex.errors import PylexError

_ENDINGS = {
    "text": ".txt",
    "html": ".html .htm .xhtml",
    "markdown": ".md .markdown",
    "subtitles": ".srt .vtt",
    "docx": ".docx .docm",
    "pdf": ".pdf",
    "epub": ".epub",
    "rtf": ".rtf",
    "csv": ".csv .tsv",
    "xlsx": ".xlsx .xlsm",
    "jsonl": ".jsonl .ndjson .json",
    "conllu": ".conllu",
    "xml": ".xml",
}
_NAMED = {ending: kind for kind, endings in _ENDINGS.items() for ending in endings.split()}
_SAVE_AS = dict.fromkeys((".doc", ".odt", ".pages"), ".docx")
_SAVE_AS |= dict.fromkeys((".xls", ".ods", ".numbers"), ".xlsx")
_SAVE_AS |= dict.fromkeys((".ppt", ".pptx", ".odp"), "PDF")
_SIGNATURES = {
    "pdf": re.compile(rb"%PDF-\d"),
    "rtf": re.compile(rb"\{\\rtf"),
    "epub": re.compile(rb"PK\x03\x04.{26}mimetype.{0,64}application/epub", re.DOTALL),
    "docx": re.compile(rb"PK\x03\x04.*word/(_rels/)?document", re.DOTALL),
    "xlsx": re.compile(rb"PK\x03\x04.*xl/(_rels/)?workbook", re.DOTALL),
}
_OPENINGS = {
    "jsonl": re.compile(r'\s*+(\[\s*)?\{\s*"'),
    "html": re.compile(r"(?is)\s*+(<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(!doctype\s+html|html)\b"),
    "xml": re.compile(r"\s*+<(\?xml|corpus)\b"),
    "subtitles": re.compile(r"WEBVTT\b|\s*+\d+\s+[\d:]+[.,]\d+ *--> "),
    "conllu": re.compile(r"\s*+(#.*\n)*1(-\d+)?(\t[^\t\n]*){9}"),
}


def by_signature(name: str, opening: bytes) -> str | None:
    """Return the kind of a file that is not read as text, such as a PDF, and else None.

    Raises PylexError if its name is that of a format that pylex does not read.
    """
    named = _NAMED.get(ending := suffix(name))
    if named in _SIGNATURES and opening.startswith(b"PK"):  # One archive may hold another.
        return named
    for kind, signature in _SIGNATURES.items():
        if signature.match(opening):
            return kind
    if ending in _SAVE_AS:
        raise PylexError(f"Cannot read the format of {name}. Save it as {_SAVE_AS[ending]}.")
    return named if named in _SIGNATURES else None


def by_text(name: str, opening: str, column: str | None) -> str:
    """Return the kind of a file that is text."""
    named = _NAMED.get(suffix(name))
    # Spreadsheets save tables as .txt too.
    if named and not (named == "text" and column):
        return named
    kinds = (kind for kind, pattern in _OPENINGS.items() if pattern.match(opening))
    return next(kinds, "csv" if column else "text")
