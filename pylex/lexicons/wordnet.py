"""A wordnet in Princeton's own files, such as WordNet 3.0, as senses.

The files are parsed here in one pass: NLTK's reader seeks on disk for every pointer and count,
which takes many times as long.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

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
_in_use: "WeakValueDictionary[str, Database]" = WeakValueDictionary()


class Entry(NamedTuple):
    """A line of WordNet's index of senses."""

    key: str
    lemma: str
    folded: str
    pos: str
    concept: str
    number: int
    frequency: int


class Database:
    """The files of one wordnet, given a function from a file's name to its text."""

    def __init__(self, read: Callable[[str], str]) -> None:
        self._read = read

    @cached_property
    def index(self) -> list[Entry]:
        """An entry for every sense key, in the order of a lexicon's rows.

        A lemma's nouns come first, then its verbs, adjectives and adverbs. Where spellings fold
        together (set-up, set up), the commoner comes first.
        """
        entries = []
        counts: Counter[tuple[str, str]] = Counter()
        for key, offset, number, count in map(str.split, self._lines("index.sense")):
            lemma, _, rest = key.rpartition("%")
            pos = _KEY_TYPES[rest[0]]
            concept = f"{offset}-{_LETTERS[pos]}"
            entries.append(Entry(key, lemma, fold(lemma), pos, concept, int(number), int(count)))
            if count != "0":
                counts[lemma, pos] -= int(count)
        rank, count_of = PARTS_OF_SPEECH.index, counts.get
        entries.sort(
            key=lambda e: (e.folded, rank(e.pos), count_of((e.lemma, e.pos), 0), e.lemma, e.number)
        )
        return entries

    def irregular_forms(self) -> Iterator[tuple[str, str, str]]:
        """Yield each irregular form with its lemma and part of speech."""
        for pos, name in _FILES.items():
            for form, *lemmas in map(str.split, self._lines(f"{name}.exc")):
                yield from ((form, lemma, pos) for lemma in lemmas)

    def glosses(self) -> Iterator[str]:
        """Yield the definition and examples of every synset."""
        for name in _FILES.values():
            yield from (line.partition(" | ")[2] for line in self._lines(f"data.{name}"))

    def senses(self) -> list[Sense]:
        """Return every sense, without stems, in the order of the index."""
        from nltk.corpus.reader.wordnet import VERB_FRAME_STRINGS

        frame_texts = [(frame or "").replace("%s", "----s") for frame in VERB_FRAME_STRINGS]
        supersenses = [line.split()[1] for line in self._lines("lexnames")]
        lines = {
            f"{line[:8]}-{_LETTERS[pos]}": line
            for pos, name in _FILES.items()
            for line in self._lines(f"data.{name}")
        }
        rows = defaultdict(list)
        for row, entry in enumerate(self.index):
            rows[entry.concept].append(row)
        senses: list[Any] = [None] * len(self.index)
        for concept, own_rows in rows.items():
            lexfile, words, pointers, all_frames, definition, examples = _synset(lines[concept])
            lowered, supersense = [*map(str.lower, words)], supersenses[lexfile]
            for row in own_rows:
                key, lemma, folded, pos, _, _, frequency = self.index[row]
                # A synset may have a word in two cases (Earth, earth), which share one key.
                word = lemma if lemma in words else words[lowered.index(lemma)]
                relations = {
                    link: None for at, link in pointers if not at or lowered[at - 1] == lemma
                }
                domains: tuple[str, ...] = ()
                frames: tuple[str, ...] = ()
                if ";c" in lines[concept]:
                    topics = [lines[end] for kind, end in relations if kind == "domain"]
                    domains = tuple(fold(line.split(maxsplit=5)[4]) for line in topics)
                if all_frames:
                    own = (n for at, n in all_frames if not at or lowered[at - 1] == lemma)
                    frames = tuple(frame_texts[n] for n in own)
                senses[row] = Sense(
                    *(key, folded, pos, definition, word.replace("_", " "), examples, ()),
                    *(concept, None, supersense, domains, frames, frequency, tuple(relations)),
                )
        return senses

    def _lines(self, name: str) -> list[str]:
        return self._read(name).splitlines()


def princeton() -> Database:
    """Return WordNet 3.0. Those who use it at the same time share what was parsed."""
    folder = data.locate("wordnet")
    database = Database(lambda name: (folder / name).read_text("utf-8"))
    return _in_use.setdefault(str(folder), database)


class _Synset(NamedTuple):
    """A line of a data file. A pointer or frame has its word's place, or 0 for all words."""

    lexfile: int
    words: list[str]
    pointers: list[tuple[int, tuple[str, str]]]
    frames: list[tuple[int, int]]
    definition: str
    examples: tuple[str, ...]


def _synset(line: str) -> _Synset:
    columns, _, gloss = line.partition(" | ")
    fields, gloss = columns.split(), " ".join(gloss.split())
    end_of_words = 4 + 2 * int(fields[3], 16)
    end_of_pointers = end_of_words + 1 + 4 * int(fields[end_of_words])
    words = [word.partition("(")[0] for word in fields[4:end_of_words:2]]
    pointers = [
        (int(fields[n + 3][:2], 16), (kind, f"{fields[n + 1]}-{fields[n + 2].replace('s', 'a')}"))
        for n in range(end_of_words + 1, end_of_pointers, 4)
        if (kind := _POINTERS.get(fields[n]))
    ]
    frames = [
        (int(fields[n + 1], 16), int(fields[n])) for n in range(end_of_pointers + 2, len(fields), 3)
    ]
    definition, examples = gloss, []
    if '"' in gloss:
        definition = _EXAMPLES.split(gloss, maxsplit=1)[0]
        examples = [example.strip("; ") for example in gloss[len(definition) :].split('"')[1::2]]
    return _Synset(
        int(fields[1]), words, pointers, frames, definition.strip("; "), (*filter(None, examples),)
    )
