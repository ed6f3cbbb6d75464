"""Ontologies in the OBO format, through `obonet`. Imports are not followed."""

import io
import re
from typing import Any

from pylex.errors import LexiconError
from pylex.lexicons.builder import LexiconBuilder
from pylex.lexicons.readers.extra import library

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)')
_ESCAPE = re.compile(r"\\(.)")


def read(text: str, builder: LexiconBuilder) -> None:
    """Read each term that is not obsolete, with its exact synonyms."""
    obonet = library("obonet", builder.name)
    # obonet takes empty lines, and only those, for the ends of stanzas, and logs a missing name.
    lines = filter(None, map(str.strip, re.split(r"[\r\n]+", text)))
    spaced = "\n".join(f"\n{line}" if line[0] == "[" else line for line in lines)
    try:
        graph = obonet.read_obo(io.StringIO(f"ontology: x\n{spaced}"), include_clauses=True)
    except (ValueError, LookupError, TypeError) as error:
        cause = "a term has no id" if isinstance(error, KeyError) else " ".join(str(error).split())
        raise LexiconError(f"{builder.name} is not valid OBO: {cause:.200}.") from error
    if imports := graph.graph.get("import"):
        builder.notes.append(f"what it imports is not read, such as {imports[0]}")
    terms = {id: term for id, term in graph.nodes(data=True) if term.get("name")}
    names = {id: _plain(term["name"]).replace("_", " ") for id, term in terms.items()}
    for id, term in terms.items():
        parents = term.get("is_a", [])
        wholes = [r.split()[1] for r in term.get("relationship", ()) if r.startswith("part_of ")]
        synonyms = [text for text, scope in _quoted(term, "synonym") if scope == "EXACT"]
        synonyms += [text for text, _ in _quoted(term, "exact_synonym")]
        entry = {
            "word": names[id],
            "id": id,
            "concept": id,
            "pos": "noun",
            "definition": "; ".join(text for text, _ in _quoted(term, "def")),
            "synonyms": [synonym.replace("_", " ") for synonym in synonyms],
            "relations": [*(f"hypernym:{p}" for p in parents), *(f"holonym:{w}" for w in wholes)],
        }
        nearby = [names[id], *synonyms, *(names[parent] for parent in parents if parent in names)]
        builder.add(f"term {id}", entry, stand_in=", ".join(nearby))


def _quoted(term: Any, tag: str) -> list[tuple[str, str]]:
    """Return the quoted text of each clause with this tag, and the word that follows it."""
    found = []
    for clause in term["_clauses"].get(tag, ()):
        # obonet takes an exclamation mark for the start of a comment even between quotes.
        match = _QUOTED.match(f"{clause['value']} ! {clause['comment']}")
        found.append((_plain(match[1]), match[2]) if match else (_plain(clause["value"]), ""))
    return found


def _plain(text: str) -> str:
    return _ESCAPE.sub(lambda escape: " " if escape[1] in "ntW" else escape[1], text)
