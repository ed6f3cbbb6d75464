"""Dictionaries in the form of the 1993 paper: Prolog facts, read as terms and never run."""

import re
import tempfile
from collections.abc import Iterator
from typing import Any

from pylex.lexicons import fields
from pylex.lexicons.builder import LexiconBuilder
from pylex.lexicons.folding import fold

_PAGE = 2000


def read(text: str, builder: LexiconBuilder) -> None:
    """Read words' facts, and the facts that describe their senses."""
    lemmas: dict[str, dict[str, list[dict[str, Any]]]] = {}
    for line, (_, name, *arguments) in _facts(text):
        if name == "fault":
            raise builder.fault(f"line {line}", arguments[0])
        if name == "pylex_lexicon":
            builder.state_language(f"line {line}", arguments[1])
            continue
        word = arguments[0]
        entries = lemmas.setdefault(fold(word), {}).setdefault(word, [])
        if name == "entry":
            shown = word.replace("_", " ").strip() or word
            entries += ({"line": line, "word": shown, "stems": stems} for stems in arguments[1])
        else:
            try:
                _describe(entries, line, *arguments)
            except ValueError as error:
                raise builder.fault(f"line {line}", error) from error

    for lemma in list(lemmas):
        spellings = lemmas.pop(lemma)  # so that entries and senses are not both held in full
        entries = [entry for spelling in spellings.values() for entry in spelling]
        if len(spellings) > 1:  # The senses of set-up and set_up may alternate.
            entries.sort(key=lambda entry: entry["line"])
        for entry in entries:
            builder.add(f"line {entry['line']}", entry, split=False)


def _describe(entries: list[dict[str, Any]], line: int, *arguments: Any) -> None:
    word, number, id, pos, definition, details = arguments
    if not 0 < number <= len(entries):
        raise ValueError(f"no earlier fact gives {word!r} a sense {number}")
    entry = entries[number - 1]
    if "id" in entry:
        raise ValueError(f"sense {number} of {word!r} is already described on line {entry['line']}")
    entry.update(line=line, id=id, pos=None if pos == "none" else pos, definition=definition)
    for detail in details:
        match detail:
            case [None, "relations", list(links)]:
                entry["relations"] = list(map(_relation, links))
            case [None, str(name), value] if field := fields.named_by(name):
                entry[field] = value
            case _:
                raise ValueError(f"a detail of {word!r} is not of a form such as domains([law])")


def _relation(link: object) -> object:
    match link:
        case [None, kind, target]:
            return f"{kind}:{target}"
    return link


def _facts(text: str) -> Iterator[tuple[int, list[Any]]]:
    from pylex._support import prolog

    # Prolog ends a comment only at a line feed, and reads a file without holding all of it.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.write(re.sub("\r\n?", "\n", text))
        file.flush()
        alias = prolog.call("facts", "open_facts(File, Alias)", File=file.name)["Alias"]
    try:
        while True:
            page = prolog.call("facts", "fact_rows(Alias, Count, Rows)", Alias=alias, Count=_PAGE)
            for line, fact in page["Rows"]:
                if fact == "end_of_file":
                    return
                yield line, fact
    finally:
        prolog.call("facts", "close(Alias)", Alias=alias)
