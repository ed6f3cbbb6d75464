"""Sense-labelled corpora: the standard all-words files, and SemCor."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from pylex._support import cache
from pylex._support.files import StrPath, read_text
from pylex.errors import PylexError
from pylex.text import Given
from pylex.text.detokenizer import detokenize

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

Part = Literal["train", "development", "test"]

# Fully tagged documents from across Brown's genres; every other document is for training.
HELD_OUT: dict[Part, str] = {
    "development": "a13 b13 c04 d02 e24 f16 g17 h16 j12 j58 k14 l15 n15 r08",
    "test": "a01 a02 a12 b20 c02 d03 e22 f10 f21 g15 g21 h13 j04 j55 k08 k21 l12 n12 p09 r06",
}

_NAME_TAGS = {"person": "PERSON", "location": "LOCATION", "group": "GROUP", "other": "NAME"}
_SENSE_KEY = re.compile(r"(\S+)%([1-5])(:\d\d:\d\d:)(\S*?)(?:\((?:a|p|ip)\))?(:\d*)")


class Document(NamedTuple):
    """A text's sentences, and the senses that are right for each of its targets."""

    id: str
    sentences: list[list[Given]]
    gold: dict[str, frozenset[str]]


def canonical(key: str) -> str:
    """Return a sense key as WordNet 3.0 spells it; in any other id, a space becomes `_`.

    >>> canonical("previous%3:00:00:preceding(a):00")
    'previous%5:00:00:preceding:00'
    """
    if not (match := _SENSE_KEY.fullmatch(key.lower())):
        return key.replace(" ", "_")
    lemma, kind, place, head, number = match.groups()
    return f"{lemma}%{'5' if head else kind}{place}{head}{number}"


def read_corpus(data: StrPath, gold: StrPath | None = None) -> list[Document]:
    """Read an all-words XML file and, if given, its key file.

    Raises PylexError if either is malformed, or if their ids do not match.
    """
    documents = parse_corpus(read_text(data), data)
    if gold is not None:
        homes = {id: document for document in documents for id in _ids(document)}
        keys = _read_keys(gold, homes, data)
        for id, document in homes.items():
            document.gold[id] = keys[id]
    return documents


def parse_corpus(xml: str, name: StrPath) -> list[Document]:
    """Parse all-words XML. Raises PylexError, with the input's name, if it is malformed."""
    documents = [
        Document(text.get("id") or f"d{number:03}", list(_sentences(text, name)), {})
        for number, text in enumerate(_parse(xml, name).iter("text"))
    ]
    if not any(document.sentences for document in documents):
        raise PylexError(f"{name} has no <text> with a <sentence> of <wf> and <instance> elements.")
    uses = Counter(id for document in documents for id in _ids(document))
    if repeated := next((id for id, count in uses.items() if count > 1), None):
        raise PylexError(f"{name} has two instances with the id {repeated!r}. Rename one.")
    return documents


def _ids(document: Document) -> Iterator[str]:
    return (token.id for tokens in document.sentences for token in tokens if token.id)


def _parse(xml: str, path: StrPath) -> Element:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import ParseError, fromstring

    try:
        root: Element = fromstring(xml.lstrip())
    except DefusedXmlException as error:
        raise PylexError(f"{path} declares XML entities. Write their text out instead.") from error
    except ParseError as error:
        raise PylexError(f"{path} is not an all-words XML file: {error}.") from error
    return root


def _sentences(text: Element, path: StrPath) -> Iterator[list[Given]]:
    for sentence in text.iter("sentence"):
        tokens = []
        for word in sentence:
            form = " ".join("".join(word.itertext()).split())
            id = word.get("id", "").strip() if word.tag == "instance" else None
            if word.tag not in ("wf", "instance") or id == "" or (id and not form):
                raise PylexError(
                    f"{path}, sentence {sentence.get('id')!r}: <{word.tag}>{form} is neither "
                    "a <wf> nor an <instance> with an id and a word."
                )
            if form:
                tokens.append(
                    Given(form, word.get("lemma") or None, word.get("pos") or None, id=id)
                )
        if tokens:
            yield tokens


def _read_keys(path: StrPath, ids: dict[str, Document], data: StrPath) -> dict[str, frozenset[str]]:
    keys: dict[str, frozenset[str]] = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not (fields := re.findall(r'[^\s,;"]+', line)) or line.startswith("#"):
            continue
        id, *senses = fields
        where = f"{path}, line {number}: {id[:80]!r}"
        if id not in ids:
            raise PylexError(f"{where} is not an instance of {data}. Lines read ID SENSE [SENSE…].")
        if id in keys:
            raise PylexError(f"{where} is listed twice. Put all its senses on one line.")
        if not senses:
            raise PylexError(f"{where} has no sense. Lines read ID SENSE [SENSE…].")
        keys[id] = frozenset(map(canonical, senses))
    if missing := [id for id in ids if id not in keys]:
        raise PylexError(
            f"{path} has no line for {len(missing)} of the instances in {data}, "
            f"first {missing[0]!r}. Add their senses, or make them <wf> elements."
        )
    return keys


def semcor(part: Part = "train") -> list[Document]:
    """Return one part of SemCor's fixed split by document. No training may see `test`.

    Tags are Penn's, but a name that has no sense is a PERSON, LOCATION, GROUP or other NAME.
    """
    if part != "train" and part not in HELD_OUT:
        raise PylexError(f"SemCor has no part {part!r}. Choose train, development or test.")
    file = cache.folder("semcor-3", _store_semcor) / f"{part}.json"
    distinct, documents = json.loads(file.read_bytes())
    tokens = list(map(Given._make, distinct))
    return [
        Document(
            id,
            [[tokens[number] for number in numbers] for numbers in sentences],
            {target: frozenset(keys.split()) for target, keys in gold.items()},
        )
        for id, sentences, gold in documents
    ]


def _store_semcor(folder: Path) -> None:
    from pylex.data import locate

    index = (locate("wordnet") / "index.sense").read_text(encoding="utf-8")
    known = {line.split()[0] for line in index.splitlines()}
    parts: dict[Part, list[Document]] = {"train": [], "development": [], "test": []}
    for file in sorted(locate("semcor").glob("*/tagfiles/*.xml"), key=lambda file: file.name):
        held = (part for part, names in HELD_OUT.items() if file.stem[3:] in names.split())
        parts[next(held, "train")].append(_semcor_document(file, known))
    for part, documents in parts.items():
        # Each distinct token is stored once, which makes loading several times faster.
        numbers: dict[Given, int] = {}
        stored = [
            (
                id,
                [[numbers.setdefault(token, len(numbers)) for token in row] for row in sentences],
                {target: " ".join(sorted(keys)) for target, keys in gold.items()},
            )
            for id, sentences, gold in documents
        ]
        (folder / f"{part}.json").write_text(json.dumps([list(numbers), stored]))


def _semcor_document(file: Path, known: set[str]) -> Document:
    document = Document(f"semcor.{file.stem}", [], {})
    for row, sentence in enumerate(_parse(file.read_text(encoding="utf-8"), file).iter("s")):
        tokens = []
        for column, word in enumerate(sentence):
            # A name's lemma is only its class, such as "person".
            lemma = None if word.get("pn") else word.get("lemma")
            senses = word.get("lexsn", "").split(";") if lemma else []
            id = None
            if keys := frozenset(canonical(f"{lemma}%{sense}") for sense in senses) & known:
                id = f"{document.id}.s{row:03}.t{column:03}"
                document.gold[id] = keys
            text = re.sub(r"_(?=')|(?<=\b[Oo]_')_", "", word.text or "").replace("_", " ").strip()
            tag = "." if word.tag == "punc" else word.get("pos", "").split("|")[0]
            tag = _NAME_TAGS.get(word.get("pn", ""), tag)
            if text:
                tokens.append(Given(text, lemma, tag or None, id=id))
        if tokens:
            document.sentences.append(tokens)
    return document


def raw(document: Document) -> tuple[str, dict[str, tuple[int, int]]]:
    """Return a document as ordinary running text, and each target's span in it."""
    return detokenize(document.sentences)


def untagged(sentences: Iterable[list[Given]]) -> list[list[Given]]:
    """Return sentences without their part-of-speech tags."""
    return [[token._replace(tag=None) for token in tokens] for tokens in sentences]
