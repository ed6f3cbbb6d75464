"""Write a lexicon to a file from which it can be read back with nothing lost."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from pylex._support import files
from pylex._support.progress import progress
from pylex.errors import PylexError
from pylex.lexicons import fields, headwords
from pylex.lexicons.lexicon import Lexicon
from pylex.lexicons.sense import Sense
from pylex.lexicons.store import stemmed
from pylex.lexicons.writers import facts, tabular

FORMATS = ("pl", "csv", "tsv", "xlsx", "json", "jsonl")


def export(
    lexicon: Lexicon,
    path: files.StrPath | None,
    *,
    format: str | None = None,
    columns: Sequence[str] | None = None,
) -> None:
    """Write a lexicon to a file, or to standard output if `path` is None or "-".

    The format is one of FORMATS, by default the ending of the file's name. `columns` chooses
    the fields of a table. Raises PylexError if the file cannot be written.
    """
    format = format_of(path, format, FORMATS)
    if format == "pl":
        if columns:
            raise PylexError("Only a table has columns to choose. Write a .csv file, for example.")
        with files.writing(path) as out:
            out.writelines(facts.lines(lexicon, _entries(lexicon)))
        return
    chosen = [_field(column) for column in columns or ()]
    if not chosen:
        used = {field for record in _records(lexicon) for field in record}
        chosen = [field for field in fields.NAMES if field in used]
    write_table(path, format, list(dict.fromkeys(chosen)), _records(lexicon))


def format_of(path: files.StrPath | None, format: str | None, formats: Sequence[str]) -> str:
    """Return the format asked for, or else named by the file's ending, or else the first."""
    format = format or PurePath(path or "").suffix.lower().removeprefix(".") or formats[0]
    if format not in formats:
        raise PylexError(f"Cannot write the format {format!r}. Choose from {', '.join(formats)}.")
    return format


def write_table(
    path: files.StrPath | None,
    format: str,
    columns: Sequence[str],
    records: Iterable[tabular.Record],
) -> None:
    """Write records in any format but Prolog's."""
    if format == "xlsx":
        if path is None or path == "-":
            raise PylexError("An Excel workbook needs a file. Name one with -o.")
        with files.replacing(path) as partial:
            tabular.write_workbook(partial, columns, records)
    elif format in ("csv", "tsv"):
        # Without a byte-order mark, Excel takes UTF-8 for Windows-1252.
        with files.writing(path, "utf-8-sig") as out:
            tabular.write_text(out, columns, records, "," if format == "csv" else "\t")
    else:
        with files.writing(path) as out:
            start, between, end = ("[\n", ",\n", "\n]\n") if format == "json" else ("", "\n", "\n")
            out.write(start)
            for number, line in enumerate(tabular.json_lines(columns, records)):
                out.write(between + line if number else line)
            out.write(end)


def _field(column: str) -> str:
    if field := fields.named_by(column):
        return field
    raise PylexError(f"There is no column {column!r}. Choose from {', '.join(fields.NAMES)}.")


def _entries(lexicon: Lexicon) -> Iterator[list[Sense]]:
    for lemma in progress(list(lexicon.lemmas()), "Exporting"):
        yield [sense for _, sense in lexicon.entry(lemma)]


def _records(lexicon: Lexicon) -> Iterator[tabular.Record]:
    """Yield each sense's fields, without those that reading would work out again."""
    for sense in progress(lexicon, "Exporting", total=len(lexicon)):
        record = sense._asdict()
        record["word"] = sense.headword
        record["relations"] = tuple(f"{kind}:{concept}" for kind, concept in sense.relations)
        # A word with a comma in it is read as one only beside a concept.
        if sense.concept == sense.id and len(headwords.terms(sense.headword)) == 1:
            del record["concept"]
        if sense.stems == stemmed(sense, lexicon.stems):
            del record["stems"]
        if lexicon.language != "english":
            record["stemmer"] = lexicon.language
        yield {field: value for field, value in record.items() if value not in (None, ())}
