"""The Open Multilingual Wordnet's .tab files: words and definitions for WordNet 3.0's offsets."""

import re
from collections import defaultdict

from pylex.lexicons.builder import LexiconBuilder
from pylex.lexicons.languages import known_language

_ROW = re.compile(r"(\d{8}-[nvasr])\t(?:([\w-]+):)??(lemma|def|exe)(:\w+)?\t(.*)")
# FinnWordNet and others mark a concept for which the language has no word.
_GAPS = ("GAP!", "PSEUDOGAP!")


def recognises(text: str) -> bool:
    """Say whether the text is in this format, and not just any table."""
    return any(map(_ROW.match, text[:10_000].splitlines()))


def read(text: str, builder: LexiconBuilder) -> None:
    """Read the rows of lemmas, definitions and examples."""
    code = ""
    values: dict[str, defaultdict[str, dict[str, int]]] = {
        kind: defaultdict(dict) for kind in ("lemma", "def", "exe")
    }
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if line.startswith("#"):
            code = code or line.partition("\t")[2].partition("\t")[0]
        elif row := _ROW.fullmatch(line):
            concept, prefix, kind, form, value = row.groups()
            code = code or prefix or ""
            # A definition or example comes after its number.
            value = value.split("\t")[0] if kind == "lemma" else re.sub(r"^\d+(?:\t|$)", "", value)
            value = value.strip()
            if value and value not in _GAPS and not form:
                values[kind][concept.replace("s", "a")].setdefault(value, number)
        elif line.strip():
            raise builder.fault(f"line {number}", "expected an offset, 'lemma' and a word")
    if code:
        builder.language = known_language(code)
    for concept, lemmas in values["lemma"].items():
        words = {lemma.replace("_", " "): number for lemma, number in lemmas.items()}
        for word, number in words.items():
            entry = {
                "word": word,
                "id": f"{word.replace(' ', '_')}-{concept}",
                "pos": concept[-1],
                "definition": "; ".join(values["def"].get(concept, ())),
                "examples": list(values["exe"].get(concept, ())),
                "concept": concept,
            }
            builder.add(f"line {number}", entry, stand_in=", ".join(words))
