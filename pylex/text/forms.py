"""What can be known of a spelling without its context, worked out once for each."""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from math import log
from zlib import crc32

from pylex.lexicons import PARTS_OF_SPEECH, Lexicon, Sense
from pylex.text import lists
from pylex.text.perceptron import perceptron
from pylex.text.tokens import Reading

SLOT = {pos: 2 * number for number, pos in enumerate(PARTS_OF_SPEECH)}
"""A reading falls in the slot of its part of speech or, if it is inflected, in the next."""
SLOTS = 2 * len(SLOT)
ANY_SLOT = SLOTS
"""The slot of a reading whose dictionary gives no part of speech."""
UNSEEN = 0.3
"""What a sense adds to its lemma's frequency by being in the dictionary at all."""
REMEMBERED = 1 << 14
"""How many spellings each memo keeps, which bounds the memory that reading takes."""

LOWER, TITLE, UPPER = range(3)

_ROW = struct.Struct(f"10i{SLOTS + 1}f")
_CONTRACTIONS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'s": "is"}
_ADDRESS = re.compile(r".*(?:://|@\w|\\)|www\.|.*\w\w\.[a-z]{2}|[#~]|\.*/")
_MARKUP = re.compile(r"[<&]\S")
_CONCRETE = {f"noun.{kind}" for kind in ("person", "animal", "plant", "food", "artifact", "object")}
_MARK_TAGS = {"[": "(", "]": ")", "(": "(", ")": ")", "``": "``", "''": "''", ",": ","}
_MARK_TAGS |= dict.fromkeys(".!?", ".") | dict.fromkeys("$£€¥", "$")
_MARK_TAGS |= dict.fromkeys([":", ";", "--", "...", "/", "=", "|"], ":")
_MARK_TAGS |= {"&": "CC", "%": "NN", "'": "POS"}


class Kind(IntEnum):
    """What sort of token a spelling makes."""

    WORD = 0
    EITHER = 1
    """A function word in some contexts only."""
    FUNCTION = 2
    NUMBER = 3
    ADDRESS = 4
    MARK = 5


CLOSED_CLASS = (Kind.FUNCTION, Kind.EITHER)
_CLASSES = {Kind.NUMBER: "number", Kind.ADDRESS: "other", Kind.MARK: "punctuation"}
_TAGS = {Kind.NUMBER: "CD", Kind.ADDRESS: "NN"}


@dataclass(slots=True, eq=False)
class Form:
    """A spelling, and what the lexicon and the tagger know of it."""

    spelling: str
    key: str
    kind: Kind
    case: int
    lemma: str
    pos: str | None
    content: bool
    """These three hold until the context says otherwise; no `pos` leaves it to the tagger."""
    row: bytes = b""
    """The numbers that `context` reads: the tagger's codes, features, and each slot's weight."""
    readings: tuple[Reading, ...] = ()
    """With the fits that frequency alone gives."""
    shares: tuple[tuple[str, str | None, int, float], ...] = ()
    """Each reading's lemma, part of speech and slot, and the log of its share of that slot."""
    doubtful: bool = False
    """Whether context decides between its readings, or between them and none."""
    common: bool = False
    """Whether the lexicon writes it in lower case in some sense."""
    proper: bool = False
    """Whether the lexicon writes it with a capital in some sense."""
    person: bool = False
    """Whether the lexicon has it as somebody's name."""
    surname: bool = False
    """Whether it is a common word whose only other use is as a name, of nobody often meant."""
    concrete: bool = False
    """Whether its first sense is one person or thing, which would need a determiner."""
    term: bool = False
    """Whether a glossary has it: a dictionary that, unlike a wordnet, gives no supersenses."""


Word = tuple[str, int, Form]
"""A token's text, its offset and its form."""
_Senses = dict[tuple[str, str | None], list[Sense]]


def code(text: str) -> int:
    """Return a hash that is the same in every process."""
    return crc32(text.encode(errors="replace")) >> 1


class Forms:
    """Describes spellings for one lexicon, and remembers the latest."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.english = lexicon.language == "english"
        self.get = lru_cache(REMEMBERED)(self._describe)

    def _describe(self, spelling: str, lemma: str | None = None) -> Form:
        """Return the form of a spelling, with only the readings of `lemma` if it is known."""
        key = self.lexicon.fold(spelling) if spelling.strip("-_") else spelling
        senses = self._senses(key, lemma)
        every = [sense for group in senses.values() for sense in group]
        kind = self._kind(spelling, key, every)
        case = LOWER if not spelling[:1].isupper() else UPPER if spelling[1:].isupper() else TITLE
        form = Form(
            spelling, key, kind, case, key.strip("_") or key, _CLASSES.get(kind), kind is Kind.WORD
        )
        weights = _add_readings(form, senses, self.english)
        _add_traits(form, every)
        form.row = self._row(form, every, weights)
        return form

    def _senses(self, key: str, lemma: str | None) -> _Senses:
        """Return the senses of each lemma and part of speech that a folded form could be."""
        entry, roots = self.lexicon.entry, self.lexicon.roots
        if lemma and (known := entry(lemma := self.lexicon.fold(lemma))):
            found = tuple(dict.fromkeys((lemma, sense.pos) for _, sense in known))
        else:
            found = roots(_CONTRACTIONS.get(key, key) if self.english else key)
            if not found and key.endswith("."):
                found = roots(key[:-1])
        return {(root, pos): [s for _, s in entry(root) if s.pos == pos] for root, pos in found}

    def _kind(self, spelling: str, key: str, senses: Sequence[Sense]) -> Kind:
        if not key.isalpha():
            if not any(map(str.isalpha, key)):
                return Kind.NUMBER if any(map(str.isdigit, key)) else Kind.MARK
            if not senses and _MARKUP.match(key):
                return Kind.MARK
            if not senses and _ADDRESS.match(key):
                return Kind.ADDRESS
            if key[-1] == "_" and key[:-1] in lists.PREFIXES:
                return Kind.FUNCTION
        if key in (lists.FUNCTION if self.english else self.lexicon.stop_words):
            kind = Kind.FUNCTION
        elif self.english and key in lists.EITHER:
            kind = Kind.EITHER
        else:
            return Kind.WORD
        acronym = spelling[1:].isupper() and any(s.headword == spelling for s in senses)
        return Kind.WORD if acronym else kind

    def _row(self, form: Form, senses: Sequence[Sense], weights: Sequence[float]) -> bytes:
        tag = _MARK_TAGS.get(form.spelling) if form.kind is Kind.MARK else _TAGS.get(form.kind)
        # Emphasis, emoji and a compound's hyphen would only hide words from each other.
        if not self.english or (form.kind is Kind.MARK and not tag and not senses):
            return b""
        shape = 12 * form.kind + 4 * form.case + 2 * form.proper + form.common
        slots = sum({1 << slot for _, _, slot, _ in form.shares})
        field = code(senses[0].supersense or "") if senses else 0
        features = code(form.key), code(form.key[-2:]), shape, slots, field
        return _ROW.pack(*perceptron().codes(form.spelling, tag), *features, *weights)


def _add_traits(form: Form, senses: Sequence[Sense]) -> None:
    """Fill in what a form's senses say of it as a name."""
    form.term = any(sense.supersense is None for sense in senses)
    names = [sense for sense in senses if sense.headword[:1].isupper()]
    form.common, form.proper = len(names) < len(senses), bool(names)
    if people := [sense for sense in names if sense.supersense == "noun.person"]:
        form.person = all(
            pos != "adjective" or lemma != form.key for lemma, pos, _ in form.readings
        )
        obscure = people == names and not any(sense.frequency for sense in people)
        form.surname = form.common and obscure
    if senses and senses[0].lemma == form.key and not senses[0].headword[:1].isupper():
        form.concrete = senses[0].supersense in _CONCRETE and len(form.key) > 1


def _add_readings(form: Form, senses: _Senses, english: bool) -> list[float]:
    """Fill in a form's readings, and return the frequency of each slot."""
    totals = [0.0] * (SLOTS + 1)
    if not senses:
        return totals
    found = []
    for (lemma, pos), group in senses.items():
        slot = SLOT[pos] + (lemma.rstrip(".") != form.key.rstrip(".")) if pos else ANY_SLOT
        weight = sum([sense.frequency or 0 for sense in group]) + UNSEEN * len(group)
        weight = weight if english else 1.0
        totals[slot] += weight
        found.append((lemma, pos, slot, weight))
    total = sum(totals)
    form.readings = tuple([Reading(lemma, pos, log(w / total)) for lemma, pos, _, w in found])
    form.shares = tuple([(lemma, pos, n, log(w / totals[n])) for lemma, pos, n, w in found])
    if form.kind not in CLOSED_CLASS:
        form.lemma, pos, _, _ = max(found, key=lambda reading: reading[3])
        form.pos, form.content = pos if english else None, True
        form.doubtful = english and total > max(totals)
    if english and (form.kind is Kind.EITHER or (form.kind is Kind.NUMBER and not form.term)):
        form.content, form.doubtful = False, True
    return totals
