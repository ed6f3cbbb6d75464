"""English morphology: what a form could be an inflection of, and which root stands for a stem."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import Stemmer

from pylex._support import cache as disk
from pylex.lexicons import wordnet
from pylex.lexicons.folding import fold, split
from pylex.lexicons.sense import PARTS_OF_SPEECH

_VERSION = 2

_PLURAL = [
    ("s", "(?<=.[^s_])s", ""),
    ("es", "(?:(?<=[sxzo])|(?<=[cs]h))es", ""),
    ("ies", "ies", "y"),
]


def _endings(*suffixes: str) -> Iterator[tuple[str, str, str]]:
    for suffix in suffixes:
        yield suffix, rf"(?<=[^aeio]){suffix}" if suffix == "ing" else suffix, "e"
        yield suffix, suffix, ""
        yield suffix, rf"(?<=([bdgklmnprtvz]))\1{suffix}", ""
        if suffix != "ing":
            yield suffix, f"i{suffix}", "y"


_RULES = [
    (pos, suffix, re.compile(f"{pattern}$"), replacement)
    for pos, rules in {
        "noun": [*_PLURAL, ("men", "men", "man")],
        "verb": [*_PLURAL, *_endings("ed", "ing")],
        "adjective": list(_endings("er", "est")),
    }.items()
    for suffix, pattern, replacement in rules
]
_LONGEST = 4
"""The most letters that a rule removes."""
_INFLECTIONS = {"noun": ["s"], "verb": ["s", "ed", "ing"], "adjective": ["er", "est"], "adverb": []}
# Such a word doubles its last letter before a vowel, so "hoped" is not from "hop".
_SHORT = re.compile(r"[^aeiouy]*[aeiou][bdgklmnprt]")
_VOWELLESS = re.compile(r"[^aeiouy\d]{0,3}")


class Tables(NamedTuple):
    """What WordNet knows of English words."""

    irregular: dict[str, list[list[str]]]
    """Each irregular form's lemmas and parts of speech."""
    usual: dict[str, str]
    """The lemma of each irregular form that is more often that than a word of its own."""
    roots: dict[str, str]
    """The shortest common word that has each Snowball stem, where that is not the stem itself."""


@cache
def tables() -> Tables:
    """Return the tables, which are built on first use."""
    folder = disk.folder(f"english-{_VERSION}-{Stemmer.version()}", _write_tables)
    return Tables(*json.loads((folder / "tables.json").read_bytes()))


def bases(form: str) -> list[tuple[str, str]]:
    """Return each lemma and part of speech that a folded form could be an inflection of."""
    found = [*_word_bases(form)]
    if "_" in form:
        first, _, rest = form.partition("_")
        # A verb inflects at the front (took off), and a noun at either end (attorneys general).
        start, _, last = form.rpartition("_")
        found += [(f"{base}_{rest}", pos) for base, pos in _word_bases(first) if pos != "adjective"]
        found += [(f"{start}_{base}", pos) for base, pos in _word_bases(last)]
    return found


def inflections(word: str, pos: str | None) -> list[str]:
    """Return the forms that a lower-case word may take; an unknown class is noun or verb.

    >>> inflections("carry_out", "verb")
    ['carried_out', 'carries_out', 'carrying_out']
    """
    forms: list[str] = []
    for each in (pos,) if pos else ("noun", "verb"):
        parts = re.split(r"([_-])", word)
        head = 0 if each == "verb" else len(parts) - 1
        start, end = "".join(parts[:head]), "".join(parts[head + 1 :])
        forms += _irregular_forms().get((word, each), ())
        forms += (start + form + end for form in _word_forms(parts[head], each))
    return [form for form in dict.fromkeys(forms) if form != word]


def _word_forms(word: str, pos: str) -> list[str]:
    """Spell the regular forms, and keep those from which the rules lead back to the word."""
    forms = []
    for suffix in _INFLECTIONS[pos]:
        if re.search("[^aeiou]y$", word) and suffix != "ing":
            forms.append(f"{word[:-1]}i{'es' if suffix == 's' else suffix}")
        elif suffix == "s":
            forms += [f"{word}es"] if re.search("[sxzo]$|[cs]h$", word) else []
            forms += [] if re.search("[sxz]$|sh$", word) else [f"{word}s"]
            forms += [f"{word[:-3]}men"] if word.endswith("man") else []
        elif re.search("[^aeio]e$" if suffix == "ing" else "e$", word):
            forms.append(word[:-1] + suffix)
        else:
            forms.append(word + suffix)
            forms += [word + word[-1] + suffix] if _SHORT.fullmatch(word) else []
    regular = [form for form in forms if (word, pos) in _word_bases(form)]
    return _irregular_forms().get((word, pos), []) + regular


@cache
def _irregular_forms() -> dict[tuple[str, str], list[str]]:
    forms = defaultdict(list)
    for form, readings in tables().irregular.items():
        for base, pos in readings:
            forms[base, pos].append(form)
    return forms


@lru_cache(1 << 12)  # A multiword's words have just been seen by themselves.
def _word_bases(form: str) -> list[tuple[str, str]]:
    found: list[Any] = [*map(tuple, tables().irregular.get(form, ()))]
    for pos, suffix, pattern, replacement in () if "_" in form else _rules(form[-3:]):
        # WordNet lists a word as its own base where it only looks inflected: bed, gas.
        if (form, pos) not in found and (ending := pattern.search(form, len(form) - _LONGEST)):
            base = form[: ending.start()] + replacement
            if _regular(base, form, suffix):
                found.append((base, pos))
    return found


@lru_cache(1 << 12)
def _rules(ending: str) -> list[tuple[str, str, re.Pattern[str], str]]:
    return [rule for rule in _RULES if ending.endswith(rule[1])]


def _regular(base: str, form: str, suffix: str) -> bool:
    if suffix in ("s", "es", "ies", "men"):
        return len(base) > 1
    undoubled = form == base + suffix and _SHORT.fullmatch(base)
    return not undoubled and not _VOWELLESS.fullmatch(form.removesuffix(suffix))


def _write_tables(folder: Path) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    database = wordnet.princeton()
    for entry in database.index:
        counts[entry.folded, entry.pos] += entry.frequency
    irregular = defaultdict(list)
    for form, base, pos in database.irregular_forms():
        irregular[fold(form)].append([fold(base), pos])
    usual = {"women": "woman"}  # WordNet leaves this to a rule, and Snowball has none.
    for form, readings in irregular.items():
        best = max(((base, pos) for base, pos in readings), key=counts.__getitem__)
        if counts[best] >= sum(counts[form, pos] for pos in PARTS_OF_SPEECH):
            usual[form] = best[0]
    roots = _roots(counts, " ".join(database.glosses()))
    (folder / "tables.json").write_text(json.dumps(Tables(irregular, usual, roots)))


def _roots(counts: Counter[tuple[str, str]], glosses: str) -> dict[str, str]:
    families: defaultdict[str, dict[str, int]] = defaultdict(dict)
    snowball = Stemmer.Stemmer("english", 0)
    for (word, _), count in counts.items():
        if word.isalpha():
            family = families[snowball.stemWord(word)]
            family[word] = family.get(word, 0) + count
    # Glosses have words that are no lemma's, such as "something".
    vocabulary = sorted(set(split(" ".join(set(glosses.split())))), key=lambda w: (-len(w), w))
    roots = dict(zip(snowball.stemWords(vocabulary), vocabulary, strict=True))
    for stem, family in families.items():
        most = max(family.values())
        _, roots[stem] = min([(len(word), word) for word, n in family.items() if 4 * n >= most])
    return {stem: root for stem, root in roots.items() if stem != root}
