"""What can be known of a spelling without its context, worked out once for each."""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log

import numpy as np

from pylex.lexicons import PARTS_OF_SPEECH, Lexicon, open_lexicon
from pylex.text import lists
from pylex.text.lemmas import ACRONYM, COMMON, PLAIN, TERM, Entry, Lemmas, code, is_acronym
from pylex.text.tokens import Reading, make
from pylex.text.word_pairs import WordPairs

SLOT = {pos: 2 * number for number, pos in enumerate(PARTS_OF_SPEECH)}
"""A reading falls in the slot of its part of speech or, if it is inflected, in the next."""
SLOTS = 2 * len(SLOT)
ANY_SLOT = SLOTS
"""The slot of a reading whose dictionary gives no part of speech."""
NOUNS, VERBS = 3 << SLOT["noun"], 3 << SLOT["verb"]
"""The bits of their slots."""
REMEMBERED = 1 << 15
"""How many spellings each memo keeps, which bounds the memory that reading takes."""

LOWER, TITLE, UPPER = range(3)
MODAL = 32
"""What an auxiliary that a bare verb must follow adds to its shape."""

_FEATURES = ("word", "lemma", "ending", "suffix", "prefix", "kind", "case", "shape", "slots")
_FEATURES_OF_SENSES = ("traits", "noun", "verb", "frames")
ROW = np.dtype(
    [*((name, "i4") for name in _FEATURES + _FEATURES_OF_SENSES), ("weights", "f4", SLOTS)]
)
"""What the network is told of a spelling. Whatever the lexicon, it is what WordNet says."""
_ROW = struct.Struct(f"{len(_FEATURES + _FEATURES_OF_SENSES)}i{SLOTS}f")

_CONTRACTIONS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'s": "is"}
_ADDRESS = re.compile(r".*(?:://|@\w|\\)|www\.|.*\w\w\.[a-z]{2}|[#~]|\.*/")
_MARKUP = re.compile(r"[<&]\S")
_PUNCTUATION = frozenset({*"[](),.!?$£€¥:;/=|&%'", "``", "''", "--", "..."})


class Kind:
    """What sort of token a spelling makes. An enum's members are five times slower to get."""

    WORD = 0
    EITHER = 1
    """A function word in some contexts only."""
    FUNCTION = 2
    NUMBER = 3
    ADDRESS = 4
    MARK = 5


CLOSED_CLASS = (Kind.FUNCTION, Kind.EITHER)
_CLASSES = {Kind.NUMBER: "number", Kind.ADDRESS: "other", Kind.MARK: "punctuation"}


@dataclass(slots=True, eq=False)
class Form:
    """A spelling, and what the lexicon and the network know of it."""

    spelling: str
    key: str
    kind: int
    case: int
    lemma: str
    pos: str | None
    content: bool
    """These three hold until the context says otherwise; no `pos` leaves it to the network."""
    guises: tuple[int, ...]
    followers: frozenset[int]
    """The codes that it has in a multiword, and those of the words that may follow it there."""
    stops: bool
    """Whether it ends in a mark that may end a sentence."""
    common: bool
    """Whether it is an ordinary word of the language, which is written in lower case."""
    row: bytes = b""
    """A ROW, or nothing if the network looks past it."""
    readings: tuple[Reading, ...] = ()
    """With the fits that frequency alone gives."""
    shares: tuple[tuple[str, str | None, int, float], ...] = ()
    """Each reading's lemma, part of speech and slot, and the log of its share of that slot."""
    slots: int = 0
    """A bit for each slot that has a reading."""
    doubtful: bool = False
    """Whether context decides between its readings, or between them and none."""
    traits: int = 0
    """The traits of all its readings."""

    @property
    def term(self) -> bool:
        """Whether a glossary has it."""
        return bool(self.traits & TERM)


Word = tuple[str, int, Form]
"""A token's text, its offset and its form."""


class Forms:
    """Describes spellings for one lexicon, and remembers the latest."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.english = lexicon.language == "english"
        self.pairs = WordPairs(lexicon)
        self._layers = [*map(Lemmas, lexicon.layers)]
        self._wordnet = None
        if self.english:
            wordnet = open_lexicon()
            self._wordnet = self._layers[0] if lexicon.layers[0] == wordnet else Lemmas(wordnet)
        self.get = lru_cache(REMEMBERED)(self._describe)

    def has(self, spelling: str) -> bool:
        """Say whether the lexicon has a spelling or what it is an inflection of."""
        bases = self.lexicon.bases(self.lexicon.fold(spelling))
        return any(layer.entries(bases) for layer in self._layers)

    def is_term(self, lemma: str) -> bool:
        """Say whether a glossary has a lemma."""
        return any(e[3] & TERM for layer in self._layers for e in layer.entries([(lemma, None)]))

    def _describe(self, spelling: str, lemma: str | None = None) -> Form:
        """Return the form of a spelling, with only the readings of `lemma` if it is known."""
        key = self.lexicon.fold(spelling) if spelling.strip("-_") else spelling
        bases = self.lexicon.bases(key)
        entries, english = self._entries(bases)
        if not entries and not english and (usual := self._usual(spelling, key)):
            entries, english = self._entries(self.lexicon.bases(usual))
        elif self.english and key in _CONTRACTIONS:
            entries, english = self._entries(self.lexicon.bases(_CONTRACTIONS[key]))
        kind, ours, theirs = self._kind(spelling, key, entries), _traits(entries), _traits(english)
        common = bool((theirs or ours) & COMMON)
        if (ours | theirs) & ACRONYM:
            entries = _matching(entries, spelling, key, kind, common)
            english = _matching(english, spelling, key, kind, common)
        case = LOWER if not spelling[:1].isupper() else UPPER if spelling[1:].isupper() else TITLE
        guises, followers = self.pairs.links(key, bases)
        plain, pos, stops = key.strip("_") or key, _CLASSES.get(kind), spelling[-1:] in ".!?"
        content = kind == Kind.WORD
        form = Form(
            spelling, key, kind, case, plain, pos, content, guises, followers, stops, common
        )
        if lemma:
            entries = self._entries([(self.lexicon.fold(lemma), None)])[0] or entries
        if entries:
            _add_readings(form, entries, self.english)
        # Emphasis, emoji and a compound's hyphen would only hide words from each other.
        if self.english and (kind != Kind.MARK or entries or spelling in _PUNCTUATION):
            form.row = _row(form, english)
        return form

    def _entries(self, bases: Sequence[tuple[str, str | None]]) -> tuple[list[Entry], list[Entry]]:
        """Return the entries for some bases in the lexicon, and those in WordNet."""
        entries = lowest = self._layers[0].entries(bases)
        for layer in self._layers[1:]:
            if upper := layer.entries(bases):
                lemmas = [lemma for lemma, _ in bases]
                entries = sorted(entries + upper, key=lambda entry: lemmas.index(entry[0]))
        if self._wordnet is self._layers[0]:
            return entries, lowest
        return entries, self._wordnet.entries(bases) if self._wordnet else []

    def _usual(self, spelling: str, key: str) -> str | None:
        """Return how an unknown word might usually be spelled: `approx.`, `talkin`."""
        if key.endswith("."):
            return key[:-1]
        return f"{key}g" if self.english and key.endswith("in") and spelling.islower() else None

    def _kind(self, spelling: str, key: str, entries: Sequence[Entry]) -> int:
        if not key.isalpha():
            if not any(map(str.isalpha, key)):
                return Kind.NUMBER if any(map(str.isdigit, key)) else Kind.MARK
            if not entries and _MARKUP.match(key):
                return Kind.MARK
            if not entries and _ADDRESS.match(key):
                return Kind.ADDRESS
            if key[-1] == "_" and key[:-1] in lists.PREFIXES:
                return Kind.FUNCTION
        if key in (lists.FUNCTION if self.english else self.lexicon.stop_words):
            kind = Kind.FUNCTION
        elif self.english and key in lists.EITHER:
            kind = Kind.EITHER
        else:
            return Kind.WORD
        listed = any(entry[0] == key and entry[3] & ACRONYM for entry in entries)
        return Kind.WORD if listed and is_acronym(spelling) else kind


def _traits(entries: Sequence[Entry]) -> int:
    traits = 0
    for entry in entries:
        traits |= entry[3]
    return traits


def _matching(
    entries: list[Entry], spelling: str, key: str, kind: int, common: bool
) -> list[Entry]:
    """Return entries without the acronyms that a spelling is not, or with only one that it is."""
    acronyms = [entry for entry in entries if entry[3] & ACRONYM]
    stem = key.rstrip(".")
    exact = [entry for entry in acronyms if entry[0].rstrip(".") == stem]
    plural = [entry for entry in acronyms if f"{entry[0]}s" == stem and entry[1] != "verb"]
    if is_acronym(spelling):
        meant = exact + (plural if spelling[-1] == "s" or not common else [])
        if meant and kind == Kind.WORD:  # IS is then no form of "be".
            lemmas = {entry[0] for entry in meant}
            return [e for e in entries if e in meant or (e[0] in lemmas and e[1] in ("noun", None))]
    elif kind in CLOSED_CLASS:
        meant = []
    else:
        meant = exact + ([] if common else plural)
    return [entry for entry in entries if entry[3] & PLAIN or entry in meant]


def _slot(key: str, lemma: str, pos: str | None) -> int:
    if pos is None:
        return ANY_SLOT
    return SLOT[pos] + (lemma != key and lemma.rstrip(".") != key.rstrip("."))


def _add_readings(form: Form, entries: Sequence[Entry], english: bool) -> None:
    weights: dict[tuple[str, str | None, int], float] = {}
    totals = [0.0] * (SLOTS + 1)
    for lemma, pos, weight, traits, _, _ in entries:
        slot = _slot(form.key, lemma, pos)
        weight = weight if english else 1.0
        weights[lemma, pos, slot] = weights.get((lemma, pos, slot), 0) + weight
        totals[slot] += weight
        form.traits |= traits
        form.slots |= 1 << slot
    total, readings, shares = sum(totals), [], []
    for (lemma, pos, slot), weight in weights.items():
        readings.append(make(Reading, (lemma, pos, log(weight / total))))
        shares.append((lemma, pos, slot, log(weight / totals[slot])))
    form.readings, form.shares = tuple(readings), tuple(shares)
    if form.kind not in CLOSED_CLASS:
        form.lemma, pos, _ = max(weights, key=weights.__getitem__)
        form.pos, form.content = pos if english else None, True
        form.doubtful = english and form.slots.bit_count() > 1
    if english and (form.kind == Kind.EITHER or (form.kind == Kind.NUMBER and not form.term)):
        form.content, form.doubtful = False, True


def _row(form: Form, entries: Sequence[Entry]) -> bytes:
    """Return a ROW, given WordNet's entries."""
    key = form.key
    weights, slots, traits, frames = [0.0] * SLOTS, 0, 0, 0
    fields: dict[str | None, int] = {}
    likeliest, most = "", 0.0
    for lemma, pos, weight, own, field, own_frames in entries:
        slot = _slot(key, lemma, pos)
        weights[slot] += weight
        slots, traits, frames = slots | 1 << slot, traits | own, frames | own_frames
        fields[pos] = fields.get(pos, field)
        if weight > most:
            likeliest, most = lemma, weight
    shape = min(len(key), 5) + 8 * key.isalpha() + 16 * is_acronym(form.spelling)
    shape += MODAL * (key in lists.MODALS)
    if form.kind == Kind.WORD and (key in lists.FUNCTION or key in lists.EITHER):
        key = key.upper()  # The acronym IT is not the word "it".
    spelled = code(key), code(likeliest), code(key[-2:]), code(key[-3:]), code(key[:3])
    senses = traits, fields.get("noun", 0), fields.get("verb", 0), frames
    return _ROW.pack(*spelled, form.kind, form.case, shape, slots, *senses, *weights)
