"""The readers of dictionary files, one module for each format. Each fills a Draft."""

from pathlib import PurePath

from pylex import files
from pylex.errors import LexiconError
from pylex.lexicons.draft import Draft
from pylex.lexicons.readers import facts, lmf, nested, tabular


def read(content: bytes, draft: Draft) -> None:
    """Read a file in the format that its name's ending gives; any other ending is a table."""
    match PurePath(draft.name).suffix.lower():
        case ".xlsx" | ".xlsm":
            tabular.read_workbook(content, draft)
        case ".xml" | ".gz" | ".xz":
            lmf.read_file(content, draft)
        case ".xls" | ".ods" | ".numbers" | ".yaml" | ".yml" | ".tbx" | ".docx" | ".pdf":
            raise LexiconError(f"Cannot read the format of {draft.name}. Save it as .xlsx or CSV.")
        case ".pl" | ".pro" | ".prolog":
            facts.read(files.decode(content, draft.name), draft)
        case ".json" | ".jsonl" | ".ndjson":
            nested.read_json(files.decode(content, draft.name), draft)
        case _:
            tabular.read_text(files.decode(content, draft.name), draft)
