"""Wordnets in the WN-LMF format, through the `wn` library."""

import gzip
import io
import lzma
import re
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pylex.errors import LexiconError
from pylex.lexicons import fields
from pylex.lexicons.builder import MAX_BYTES, Entry, LexiconBuilder
from pylex.lexicons.languages import OTHER, language_name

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


def read_file(content: bytes, builder: LexiconBuilder) -> None:
    """Read an XML file, which may be compressed with gzip or xz."""
    wn = _wn()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "wordnet.xml")
        path.write_bytes(_unpacked(content, builder.name))
        try:
            lexicons = wn.lmf.load(path, progress_handler=None)["lexicons"]
            _read(lexicons, builder)
        except (wn.Error, AssertionError, LookupError, ValueError) as error:
            cause = error.__cause__ or error
            raise LexiconError(
                f"{builder.name} is not valid WN-LMF: {str(cause) or 'an element is incomplete'}. "
                "'python -m wn validate' may say more."
            ) from error


def installed(specifier: str) -> Any:
    """Return the wordnet that `wn` has in its database under a name such as "oewn:2024"."""
    wn = _wn()
    found = wn.lexicons(lexicon=specifier)
    if not found:
        raise LexiconError(
            f"wn has no wordnet {specifier!r}. Run 'python -m wn download {specifier}'."
        )
    return found[-1]


def read_installed(wordnet: Any, builder: LexiconBuilder) -> None:
    """Read a wordnet from the database of `wn`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "wordnet.xml")
        _wn().export([wordnet], path, version="1.1")
        read_file(path.read_bytes(), builder)


def _wn() -> Any:
    try:
        import wn
        import wn.lmf
    except ImportError as error:
        raise LexiconError("Reading WN-LMF needs the wn library: pip install wn") from error
    return wn


def _unpacked(content: bytes, name: str) -> bytes:
    opener: Any = {".gz": gzip.open, ".xz": lzma.open}.get(Path(name).suffix.lower())
    if opener:
        try:
            content = opener(io.BytesIO(content)).read(MAX_BYTES + 1)
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise LexiconError(f"Cannot unpack {name}: {error}.") from error
    if len(content) > MAX_BYTES:
        raise LexiconError(f"{name} unpacks to more than the limit of {MAX_BYTES // 10**6} MB.")
    return content.removeprefix(b"\xef\xbb\xbf")


def _read(lexicons: list[Any], builder: LexiconBuilder) -> None:
    if any("extends" in lexicon for lexicon in lexicons):
        raise LexiconError(
            f"{builder.name} only extends another wordnet, and cannot be read alone."
        )
    languages = {lexicon["language"] for lexicon in lexicons}
    if len(languages) > 1:
        raise LexiconError(f"{builder.name} mixes {sorted(languages)}. Give each language a file.")
    for lexicon in lexicons:
        try:
            builder.language = language_name(lexicon["language"])
        except LexiconError:
            builder.language = OTHER
        for entry in _entries(lexicon):
            builder.add(f"sense {entry['id']!r}", entry)


def _rank(lemma: Any) -> tuple[int, bool]:
    """Order a word's entries as WordNet does, and a common word (turkey) before a name."""
    order = {"n": 0, "v": 1, "a": 2, "s": 2, "r": 3}
    return order.get(lemma["partOfSpeech"], 4), not lemma["writtenForm"].islower()


def _entries(lexicon: Any) -> Iterator[Entry]:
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
        yield {
            "word": lemma["writtenForm"],
            "id": sense["id"],
            "pos": lemma["partOfSpeech"] if lemma["partOfSpeech"] in "nvasr" else None,
            "definition": definition.strip()
            or ", ".join(word for concept in nearby for word in members.get(concept, [])),
            "examples": [re.sub(r'^"(.*)"$', r"\1", example["text"]) for example in examples],
            "concept": synset["id"],
            "supersense": synset.get("lexfile"),
            "domains": [
                members[c][0] for kind, c in relations if kind == "domain" and c in members
            ],
            "frames": [frames[frame] for frame in sense.get("subcat", []) if frame in frames],
            "frequency": sum(counts) if counts else None,
            "relations": [f"{kind}:{concept}" for kind, concept in relations],
        }
