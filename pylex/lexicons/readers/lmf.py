"""Wordnets in the WN-LMF format, through the `wn` library."""

import codecs
import re
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from pylex.errors import LexiconError
from pylex.lexicons import fields
from pylex.lexicons.builder import Entry, LexiconBuilder
from pylex.lexicons.languages import known_language

# Of two relations that are each other's inverse, only one is kept, as for WordNet 3.0.
_KINDS = {
    **{kind: kind for kind in fields.KINDS},
    "instance_hypernym": "hypernym",
    "entails": "entailment",
    "causes": "cause",
    "holo_member": "holonym",
    "holo_part": "holonym",
    "holo_substance": "holonym",
    "participle": "derivation",
    "domain_topic": "domain",
}


def read_files(contents: list[bytes], builder: LexiconBuilder) -> None:
    """Read XML files that hold the lexicons of one language, and any extensions of them."""
    import wn.lmf

    with tempfile.TemporaryDirectory() as folder:
        path, lexicons = Path(folder, "wordnet.xml"), []
        try:
            for content in contents:
                path.write_bytes(content.removeprefix(codecs.BOM_UTF8))
                lexicons += wn.lmf.load(path, progress_handler=None)["lexicons"]
            _read(lexicons, builder)
        except (wn.Error, AssertionError, LookupError, ValueError) as error:
            cause = error.__cause__ or error
            raise LexiconError(
                f"{builder.name} is not valid WN-LMF: {str(cause) or 'an element is incomplete'}. "
                "'python -m wn validate' may say more."
            ) from error


def installed(specifier: str) -> Any:
    """Return the wordnet that `wn` has in its database under a name such as "oewn:2024"."""
    import wn

    found = wn.lexicons(lexicon=specifier)
    if not found:
        raise LexiconError(
            f"wn has no wordnet {specifier!r}. Run 'python -m wn download {specifier}'."
        )
    return found[-1]


def read_installed(wordnet: Any, builder: LexiconBuilder) -> None:
    """Read a wordnet from the database of `wn`."""
    import wn

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "wordnet.xml")
        wn.export([wordnet], path, version="1.1")
        read_files([path.read_bytes()], builder)


def _read(lexicons: list[Any], builder: LexiconBuilder) -> None:
    ids = {lexicon["id"] for lexicon in lexicons}
    for lexicon in lexicons:
        if "extends" in lexicon and (base := lexicon["extends"]["id"]) not in ids:
            raise LexiconError(
                f"{builder.name} only extends the wordnet {base!r}, and cannot be read alone. "
                "Put both files in a folder, and name that."
            )
    languages = sorted({lexicon["language"] for lexicon in lexicons})
    if len({code.partition("-")[0] for code in languages}) > 1:
        raise LexiconError(f"{builder.name} mixes {languages}. Give each language a file.")
    builder.language = known_language(languages[0])
    lexicons.sort(key=lambda lexicon: "extends" in lexicon)
    whole = {part: _merged(lexicons, part) for part in ("entries", "synsets")}
    whole["frames"] = [frame for lexicon in lexicons for frame in lexicon.get("frames", [])]
    for entry, stand_in in _entries(whole):
        builder.add(f"sense {entry['id']!r}", entry, stand_in=stand_in)


def _merged(owners: list[Any], part: str) -> list[Any]:
    """Return the elements of one kind, each with what extensions add to it."""
    elements: dict[str, Any] = {}
    for element in chain.from_iterable(owner.get(part, []) for owner in owners):
        if not element.get("external"):
            if elements.setdefault(element["id"], element) is not element:
                raise ValueError(f"the id {element['id']!r} is used twice")
            continue
        base = elements[element["id"]]
        for key in ("definitions", "relations", "examples", "counts"):
            base[key] = base.get(key, []) + element.get(key, [])
        base["senses"] = _merged([base, element], "senses")
    return list(elements.values())


def _rank(lemma: Any) -> tuple[int, bool]:
    """Order a word's entries as WordNet does, and a common word (turkey) before a name."""
    order = {"n": 0, "v": 1, "a": 2, "s": 2, "r": 3}
    return order.get(lemma["partOfSpeech"], 4), not lemma["writtenForm"].islower()


def _entries(lexicon: Any) -> Iterator[tuple[Entry, str]]:
    """Yield each sense, and what may stand in for its definition."""
    synsets = {synset["id"]: synset for synset in lexicon.get("synsets", [])}
    frames = {f.get("id"): f["subcategorizationFrame"] for f in lexicon.get("frames", [])}
    senses = [(e["lemma"], s) for e in lexicon.get("entries", []) for s in e.get("senses", [])]
    senses.sort(key=lambda pair: _rank(pair[0]))
    concepts = {sense["id"]: sense["synset"] for _, sense in senses}
    members: dict[str, list[str]] = {}
    for lemma, sense in senses:
        members.setdefault(sense["synset"], []).append(lemma["writtenForm"])

    for lemma, sense in senses:
        synset = synsets[sense["synset"]]
        relations = [
            (_KINDS[relation["relType"]], concepts.get(relation["target"], relation["target"]))
            for relation in synset.get("relations", []) + sense.get("relations", [])
            if relation["relType"] in _KINDS
        ]
        definition = "; ".join(item["text"] for item in synset.get("definitions", []))
        # Many wordnets have no definitions, and there the words around a sense must do.
        nearby = [synset["id"], *(concept for kind, concept in relations if kind == "hypernym")]
        examples = synset.get("examples", []) + sense.get("examples", [])
        counts = [count["value"] for count in sense.get("counts", [])]
        ili, key = synset.get("ili", ""), (sense.get("meta") or {}).get("identifier")
        entry = {
            "word": lemma["writtenForm"],
            "id": sense["id"],
            "pos": lemma["partOfSpeech"] if lemma["partOfSpeech"] in "nvasr" else None,
            "definition": definition,
            "examples": [re.sub(r'^"(.*)"$', r"\1", example["text"]) for example in examples],
            "concept": synset["id"],
            "ili": ili if ili[1:].isdecimal() else key,
            "supersense": synset.get("lexfile"),
            "domains": [
                members[c][0] for kind, c in relations if kind == "domain" and c in members
            ],
            "frames": [frames[frame] for frame in sense.get("subcat", []) if frame in frames],
            "frequency": sum(counts) if counts else None,
            "relations": relations,
        }
        yield entry, ", ".join(word for concept in nearby for word in members.get(concept, []))
