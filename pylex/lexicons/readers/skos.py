"""Thesauri in SKOS, through `rdflib`. Nothing that a file refers to is fetched."""

import re
from collections import Counter
from typing import Any

from pylex._support import files
from pylex.errors import LexiconError
from pylex.lexicons.builder import LexiconBuilder
from pylex.lexicons.readers.extra import library

FORMATS = {".ttl": "turtle", ".nt": "turtle", ".rdf": "xml", ".owl": "xml", ".xml": "xml"}
MAX_BYTES = 100_000_000
"""A graph takes some twenty times its file's size in memory."""

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
# Relative names would otherwise be resolved against the working directory.
_BASE = "file:///"


def is_rdf(content: bytes) -> bool:
    """Say whether an XML file is RDF."""
    return bool(re.search(rb"<(?:\w+:)?RDF\s", content[:20_000]))


def read(content: bytes, ending: str, builder: LexiconBuilder) -> None:
    """Read each concept that has a label in the builder's language, or else in the commonest."""
    rdflib = library("rdflib", builder.name)
    graph = _parsed(rdflib, content, FORMATS[ending], builder.name)
    skos, xl = rdflib.Namespace(_SKOS), rdflib.Namespace(_XL)

    def literals(concept: Any, name: str) -> list[Any]:
        found = [*graph.objects(concept, skos[name]), *graph.objects(concept, xl[name])]
        # A label or note may be a resource that holds the text.
        holders = xl.literalForm | rdflib.RDF.value
        found += [text for node in found for text in graph.objects(node, holders)]
        return sorted((text for text in found if isinstance(text, rdflib.Literal)), key=str)

    labelled = set(graph.subjects(skos.prefLabel | xl.prefLabel))
    for kind in (skos.ConceptScheme, skos.Collection, skos.OrderedCollection):
        labelled -= set(graph.subjects(rdflib.RDF.type, kind))
    labelled -= set(graph.subjects(rdflib.OWL.deprecated, rdflib.Literal(True)))
    if not labelled:
        raise LexiconError(f"{builder.name} has no concept with a skos:prefLabel.")
    concepts = sorted(labelled, key=str)
    tags = Counter(text.language for c in concepts for text in literals(c, "prefLabel"))
    named = [tag for tag, _ in tags.most_common() if tag]
    spoken = builder.choose_language(named) if named else []

    def texts(concept: Any, *names: str) -> list[str]:
        found = (text for name in names for text in literals(concept, name) if text.strip())
        return [str(text) for text in found if _is_in(text.language, spoken)]

    for concept in concepts:
        if not (words := texts(concept, "prefLabel", "altLabel", "hiddenLabel")):
            continue
        parents = sorted(set(graph.objects(concept, skos.broader | ~skos.narrower)), key=str)
        related = sorted(graph.objects(concept, skos.related), key=str)
        entry = {
            "word": words[0],
            "id": _id(concept),
            "concept": _id(concept),
            "pos": "noun",
            "definition": "; ".join(texts(concept, "definition") or texts(concept, "scopeNote")),
            "synonyms": words[1:],
            "examples": texts(concept, "example"),
            "relations": [f"hypernym:{_id(p)}" for p in parents]
            + [f"also:{_id(other)}" for other in related],
        }
        nearby = words + [word for parent in parents for word in texts(parent, "prefLabel")]
        builder.add(f"concept {_id(concept)}", entry, stand_in=", ".join(nearby))


def _parsed(rdflib: Any, content: bytes, format: str, name: str) -> Any:
    if len(content) > MAX_BYTES:
        raise LexiconError(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB for RDF.")
    data = content if format == "xml" else re.sub("\r\n?", "\n", files.decode(content, name))
    try:
        return rdflib.Graph().parse(data=data, format=format, publicID=_BASE)
    except Exception as error:  # Each of rdflib's parsers raises whatever it met.
        cause = " ".join(str(error).split())
        raise LexiconError(f"{name} is not valid RDF: {cause:.200}.") from error


def _is_in(tag: str | None, spoken: list[str]) -> bool:
    return not tag or not spoken or tag.partition("-")[0] in (s.partition("-")[0] for s in spoken)


def _id(concept: Any) -> str:
    return str(concept).removeprefix(_BASE)
