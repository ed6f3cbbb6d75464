"""WordNet 3.0 as senses.

The files come through NLTK's reader, but are parsed here in one pass: the reader's own objects
seek on disk for every pointer and count, which takes many times as long.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pylex import data
from pylex.lexicons.folding import fold
from pylex.lexicons.sense import PARTS_OF_SPEECH, Sense

_FILES = dict(zip(PARTS_OF_SPEECH, ("noun", "verb", "adj", "adv"), strict=True))
# Adjective satellites, type 5 in a key and "s" in a pointer, count as adjectives.
_KEY_TYPES = dict(zip("12345", (*PARTS_OF_SPEECH, "adjective"), strict=True))
_LETTERS = dict(zip(PARTS_OF_SPEECH, "nvar", strict=True))
# Of two pointers that are each other's inverse, only one is kept.
_POINTERS = {
    "@": "hypernym",
    "@i": "hypernym",
    "#m": "holonym",
    "#s": "holonym",
    "#p": "holonym",
    "&": "similar",
    "^": "also",
    "=": "attribute",
    "+": "derivation",
    "<": "derivation",
    "\\": "pertainym",
    "*": "entailment",
    ">": "cause",
    "$": "verb_group",
    "!": "antonym",
    ";c": "domain",
}
_EXAMPLES = re.compile(r'[;:]\s*(?:e\.g\.,?\s*)?"')


class Entry(NamedTuple):
    """A line of WordNet's index of senses."""

    key: str
    lemma: str
    pos: str
    concept: str
    number: int
    frequency: int


def index() -> Iterator[Entry]:
    """Yield an entry for every sense key."""
    for line in _lines("index.sense"):
        key, offset, number, count = line.split()
        lemma, _, rest = key.partition("%")
        pos = _KEY_TYPES[rest[0]]
        yield Entry(key, lemma, pos, f"{offset}-{_LETTERS[pos]}", int(number), int(count))


def irregular_forms() -> Iterator[tuple[str, str, str]]:
    """Yield each irregular form with its lemma and part of speech."""
    for pos, name in _FILES.items():
        for form, *lemmas in map(str.split, _lines(f"{name}.exc")):
            yield from ((form, lemma, pos) for lemma in lemmas)


def glosses() -> Iterator[str]:
    """Yield the definition and examples of every synset."""
    for name in _FILES.values():
        yield from (line.partition(" | ")[2] for line in _lines(f"data.{name}"))


def senses() -> Iterator[Sense]:
    """Yield every sense, without stems: a lemma's nouns, verbs, adjectives and then adverbs."""
    from nltk.corpus.reader.wordnet import VERB_FRAME_STRINGS

    frames = [(frame or "").replace("%s", "----s") for frame in VERB_FRAME_STRINGS]
    supersenses = [line.split()[1] for line in _lines("lexnames")]
    synsets = {
        f"{line[:8]}-{_LETTERS[pos]}": line
        for pos, name in _FILES.items()
        for line in _lines(f"data.{name}")
    }
    for entry in _in_order(list(index())):
        columns, _, gloss = " ".join(synsets[entry.concept].split()).partition(" | ")
        fields = columns.split()
        end_of_words = 4 + 2 * int(fields[3], 16)
        end_of_pointers = end_of_words + 1 + 4 * int(fields[end_of_words])
        words = [word.partition("(")[0] for word in fields[4:end_of_words:2]]
        # A synset may have a word in two cases (Earth, earth), which share one key.
        places = [n for n, word in enumerate(words, 1) if word.lower() == entry.lemma]
        headword = entry.lemma if entry.lemma in words else words[places[0] - 1]
        own = ["00", *(f"{place:02x}" for place in places)]
        relations = {
            (_POINTERS[fields[n]], f"{fields[n + 1]}-{fields[n + 2].replace('s', 'a')}"): None
            for n in range(end_of_words + 1, end_of_pointers, 4)
            if fields[n] in _POINTERS and fields[n + 3][:2] in own
        }
        definition = _EXAMPLES.split(gloss, maxsplit=1)[0]
        yield Sense(
            id=entry.key,
            lemma=fold(entry.lemma),
            pos=entry.pos,
            definition=definition.strip("; "),
            headword=headword.replace("_", " "),
            examples=_examples(gloss[len(definition) :]),
            concept=entry.concept,
            supersense=supersenses[int(fields[1])],
            domains=tuple(
                fold(synsets[concept].split(maxsplit=5)[4])
                for kind, concept in relations
                if kind == "domain"
            ),
            frames=tuple(
                frames[int(fields[n])]
                for n in range(end_of_pointers + 2, len(fields), 3)
                if fields[n + 1] in own
            ),
            frequency=entry.frequency,
            relations=tuple(relations),
        )


def _examples(text: str) -> tuple[str, ...]:
    quoted = (example.strip("; ") for example in text.split('"')[1::2])
    return tuple(filter(None, quoted))


def _in_order(entries: list[Entry]) -> list[Entry]:
    """Sort senses; where spellings fold together (set-up, set up), the commoner comes first."""
    counts: Counter[tuple[str, str]] = Counter()
    for entry in entries:
        counts[entry.lemma, entry.pos] += entry.frequency
    return sorted(
        entries,
        key=lambda e: (
            fold(e.lemma),
            PARTS_OF_SPEECH.index(e.pos),
            -counts[e.lemma, e.pos],
            e.lemma,
            e.number,
        ),
    )


def _lines(name: str) -> list[str]:
    lines: list[str] = data.wordnet().raw(name).splitlines()
    return lines
