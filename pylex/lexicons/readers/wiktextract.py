"""Wiktionary as Wiktextract writes it: JSON Lines, an object for each word and part of speech."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pylex._support.json_values import json_values
from pylex.lexicons.builder import Entry, LexiconBuilder

_POS = {"noun": "noun", "name": "noun", "verb": "verb", "adj": "adjective", "adv": "adverb"}
_NOT_WORDS = re.compile(r".*fix|character|punct|romanization|combining_form|root|syllable")
_RELATIONS = {"hypernyms": "hypernym", "holonyms": "holonym", "antonyms": "antonym"}
_SIGNS = re.compile(r'"lang_code"\s*:'), re.compile(r'"glosses"\s*:\s*\[')


def recognises(text: str) -> bool:
    """Say whether the text is Wiktextract's, and not just any JSON."""
    lines = text[: 1 << 22].split("\n")[:1000]
    return any(line[:1] == "{" and all(sign.search(line) for sign in _SIGNS) for line in lines)


def read(text: str, builder: LexiconBuilder) -> None:
    """Read the words of the builder's language, or else of the commonest."""
    found: list[tuple[str, int, Entry]] = []
    for line, _, word in json_values(text, builder.name, json.JSONDecoder()):
        try:
            found += [(str(word["lang_code"]), line, entry) for entry in _entries(word)]
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise builder.fault(f"line {line}", "this is no entry of Wiktextract") from error
    codes = [code for code, _ in Counter(code for code, _, _ in found).most_common()]
    spoken = builder.choose_language(codes) if codes else []
    for code, line, entry in found:
        if code in spoken:
            builder.add(f"line {line}", entry, split=False)


def _entries(word: Any) -> Iterator[Entry]:
    """Yield a word's senses, but for those that only say what it is an inflection of."""
    if _NOT_WORDS.fullmatch(word.get("pos", "")):
        return
    for sense in word.get("senses", ()):
        if sense.get("glosses") and not sense.get("form_of"):
            examples = (example.get("text", "") for example in sense.get("examples", ()))
            yield {
                "word": word["word"],
                "pos": _POS.get(word.get("pos")),
                # A subsense's glosses begin with those of the senses above it.
                "definition": " ".join(sense["glosses"]),
                "examples": list(examples),
                "homograph": word.get("etymology_number"),
                "domains": sense.get("topics"),
                "relations": [
                    f"{kind}:{link['word']}"
                    for key, kind in _RELATIONS.items()
                    for link in sense.get(key, ())
                    if "word" in link
                ],
            }
