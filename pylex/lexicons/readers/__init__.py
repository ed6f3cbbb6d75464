"""The readers of dictionary files, one module for each format. Each fills a LexiconBuilder."""

from pathlib import PurePath

from pylex._support import files
from pylex.errors import LexiconError
from pylex.lexicons.builder import LexiconBuilder
from pylex.lexicons.readers import facts, lmf, nested, tabular


def read(content: bytes, builder: LexiconBuilder) -> None:
    """Read a file in the format that its name's ending gives; any other ending is a table."""
    match PurePath(builder.name).suffix.lower():
        case ".xlsx" | ".xlsm":
            tabular.read_workbook(content, builder)
        case ".xml" | ".gz" | ".xz":
            lmf.read_file(content, builder)
        case ".xls" | ".ods" | ".numbers" | ".yaml" | ".yml" | ".tbx" | ".docx" | ".pdf":
            raise LexiconError(
                f"Cannot read the format of {builder.name}. Save it as .xlsx or CSV."
            )
        case ".pl" | ".pro" | ".prolog":
            facts.read(files.decode(content, builder.name), builder)
        case ".json" | ".jsonl" | ".ndjson":
            nested.read_json(files.decode(content, builder.name), builder)
        case _:
            tabular.read_text(files.decode(content, builder.name), builder)
