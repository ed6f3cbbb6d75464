"""The readers of dictionary files, one module for each format. Each fills a LexiconBuilder."""

from pathlib import PurePath

from pylex._support import files
from pylex.errors import LexiconError
from pylex.lexicons.builder import LexiconBuilder
from pylex.lexicons.readers import (
    archives,
    facts,
    lmf,
    markdown,
    nested,
    obo,
    omw,
    princeton,
    skos,
    tabular,
    wiktextract,
)

__all__ = ["archives", "lmf", "nested", "read", "read_wordnet"]

_UNREAD = ".xls .ods .numbers .yaml .yml .toml .tbx .doc .docx .odt .rtf .pdf .htm .html"


def read(content: bytes, builder: LexiconBuilder) -> None:
    """Read a file in the format that its name's ending gives; any other ending is a table."""
    name, path = builder.name, PurePath(builder.name.lower())
    ending = path.suffix
    if ending in archives.OPENERS:
        content = archives.decompressed(content, ending, name)
        ending = ".tar" if ending == ".tgz" else PurePath(path.stem).suffix
        if ending != ".tar" and ending not in skos.FORMATS and content.startswith(b"<?xml"):
            ending = ".xml"
    match ending:
        case ".tar":
            read_wordnet(archives.from_tar(content, name), builder)
        case ".zip":
            read_wordnet(archives.from_zip(content, name), builder)
        case ".xlsx" | ".xlsm":
            tabular.read_workbook(content, builder)
        case ".xml" if not skos.is_rdf(content):
            lmf.read_files([content], builder)
        case _ if ending in skos.FORMATS:
            skos.read(content, ending, builder)
        case ".jsonld":  # Its contexts would have to be fetched.
            raise LexiconError(f"Cannot read JSON-LD. Save {name} as Turtle or RDF/XML.")
        case _ if ending in _UNREAD.split():
            raise LexiconError(f"Cannot read the format of {name}. Save it as .xlsx or CSV.")
        case _:
            _read_text(files.decode(content, name), ending, builder)


def read_wordnet(contents: archives.Files, builder: LexiconBuilder) -> None:
    """Read the files of a folder or archive: Princeton's database, WN-LMF, or one .tab file."""
    names = {PurePath(path).name: content for path, content in contents.items()}
    tabs = [name for name in names if name.endswith(".tab")]
    if "data.noun" in names:
        princeton.read(names, builder)
    elif xml := [content for path, content in contents.items() if path.endswith(".xml")]:
        lmf.read_files(xml, builder)
    elif len(tabs) == 1:
        omw.read(files.decode(names[tabs[0]], builder.name), builder)
    elif tabs:
        raise LexiconError(f"{builder.name} holds several wordnets. Name one, such as {tabs[0]}.")
    else:
        raise LexiconError(
            f"{builder.name} holds no wordnet: no data.noun, .xml or .tab file. "
            "Name the dictionary's own file."
        )


def _read_text(text: str, ending: str, builder: LexiconBuilder) -> None:
    match ending:
        case ".pl" | ".pro" | ".prolog":
            facts.read(text, builder)
        case ".md" | ".markdown":
            markdown.read(text, builder)
        case ".txt" if markdown.is_plain_list(text):
            markdown.read_plain_list(text, builder)
        case ".obo":
            obo.read(text, builder)
        case ".json" | ".jsonl" | ".ndjson":
            (wiktextract.read if wiktextract.recognises(text) else nested.read_json)(text, builder)
        case ".tab" if omw.recognises(text):
            omw.read(text, builder)
        case _:
            tabular.read_text(text, builder)
