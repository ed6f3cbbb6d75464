"""What can be known of a spelling without its context, worked out once for each."""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from math import log
from typing import Literal
from zlib import crc32

from pylex.lexicons import PARTS_OF_SPEECH, Lexicon, Sense, fold
from pylex.text import lists
from pylex.text.perceptron import perceptron
from pylex.text.tokens import Reading

# A reading falls in one slot: a part of speech as the dictionary spells it, or inflected.
SLOTS = 2 * len(PARTS_OF_SPEECH)
ANY_SLOT = SLOTS
"""The slot of a reading whose dictionary gives no part of speech."""

_ROW = struct.Struct(f"9i{SLOTS + 1}f")
_REMEMBERED = 1 << 15
_UNSEEN = 0.3  # What a sense adds to its lemma's count for being in the dictionary at all.
_CONTRACTIONS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'s": "is"}
_ADDRESS = re.compile(r".*(?:://|@\w)|www\.|.*\w\w\.[a-z]{2}", re.IGNORECASE)
_MARK_TAGS = {"[": "(", "]": ")", "(": "(", ")": ")", "``": "``", "''": "''", ",": ","}
_MARK_TAGS |= dict.fromkeys(".!?", ".") | dict.fromkeys("$£€¥", "$") | {"&": "CC", "%": "NN"}


class Kind(IntEnum):
    """Whether a spelling can be a content word."""

    WORD = 0
    EITHER = 1
    """A function word in some contexts only."""
    FUNCTION = 2
    NUMBER = 3
    ADDRESS = 4
    MARK = 5


Case = Literal["lower", "title", "upper"]


@dataclass(slots=True, eq=False)
class Form:
    """A spelling, and what the lexicon and the tagger know of it."""

    spelling: str
    key: str
    kind: Kind
    case: Case
    readings: tuple[Reading, ...]
    """With the fits that frequency alone gives."""
    lemma: str
    pos: str | None
    """The lemma and part of speech of the most frequent reading."""
    shares: tuple[tuple[str, str | None, int, float], ...]
    """Each reading's lemma, part of speech and slot, and the log of its share of that slot."""
    doubtful: bool
    """Whether context decides between its readings, or between them and none."""
    common: bool
    """Whether the lexicon writes it in lower case in some sense."""
    proper: bool
    """Whether the lexicon writes it with a capital in some sense."""
    person: bool
    """Whether the lexicon has it as somebody's name."""
    counted: bool
    """Whether all its senses have frequencies."""
    row: bytes
    """The numbers that `context` reads: the tagger's codes, features, and each slot's weight."""


Word = tuple[str, int, Form]
"""A token's text, its offset and its form."""


def code(text: str) -> int:
    """Return a hash that is the same in every process."""
    return crc32(text.encode(errors="replace")) >> 1


class Forms:
    """Describes spellings for one lexicon, and remembers the latest."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.english = lexicon.language == "english"
        self.get = lru_cache(_REMEMBERED)(self._describe)

    def _describe(self, spelling: str, lemma: str | None = None) -> Form:
        """Return the form of a spelling, with only the readings of `lemma` if it is known."""
        key = fold(spelling)
        senses = self._senses(key, lemma)
        every = [sense for group in senses.values() for sense in group]
        case = _case(spelling)
        kind = self._kind(spelling, key, every)
        weights = [sum((s.frequency or 0) + _UNSEEN for s in group) for group in senses.values()]
        slots = [_slot(pos, root not in (key, key.rstrip("."))) for root, pos in senses]
        totals = [0.0] * (SLOTS + 1)
        for slot, weight in zip(slots, weights, strict=True):
            totals[slot] += weight
        total = sum(weights)
        readings, shares = [], []
        for (root, pos), slot, weight in zip(senses, slots, weights, strict=True):
            readings.append(Reading(root, pos, log(weight / total)))
            shares.append((root, pos, slot, log(weight / totals[slot])))
        best = readings[weights.index(max(weights))] if readings else Reading(key, None, 0.0)
        names = [sense for sense in every if sense.headword[:1].isupper()]
        shape = 3 * kind + ("lower", "title", "upper").index(case)
        shape = 4 * shape + 2 * bool(names) + (len(names) < len(every))
        present = sum(1 << slot for slot in set(slots))
        features = code(key), code(key[-2:]), shape, present
        return Form(
            spelling,
            key,
            kind,
            case,
            tuple(readings),
            best.lemma,
            best.pos,
            tuple(shares),
            doubtful=(kind == Kind.EITHER and bool(slots))
            or (kind == Kind.WORD and (len(set(slots)) > 1 or ANY_SLOT in slots)),
            common=len(names) < len(every),
            proper=bool(names),
            person=any(sense.supersense == "noun.person" for sense in names)
            and all(pos != "adjective" for _, pos in senses),
            counted=all(sense.frequency is not None for sense in every),
            row=_ROW.pack(*self._codes(spelling, kind), *features, *totals),
        )

    def _senses(self, key: str, lemma: str | None) -> dict[tuple[str, str | None], list[Sense]]:
        """Return the senses of each lemma and part of speech that a folded form could be."""
        entry, roots = self.lexicon.entry, self.lexicon.roots
        if lemma and (known := entry(lemma := fold(lemma))):
            found = tuple(dict.fromkeys((lemma, sense.pos) for _, sense in known))
        else:
            found = roots(_CONTRACTIONS.get(key, key) if self.english else key)
            if not found and key.endswith("."):
                found = roots(key[:-1])
        return {(root, pos): [s for _, s in entry(root) if s.pos == pos] for root, pos in found}

    def _kind(self, spelling: str, key: str, senses: Sequence[Sense]) -> Kind:
        if not key.isalpha():
            if key in ("'", "'s") and self.english:
                return Kind.FUNCTION if key == "'" else Kind.EITHER
            if not any(map(str.isalpha, key)):
                return Kind.NUMBER if any(map(str.isdigit, key)) else Kind.MARK
            if not senses and _ADDRESS.match(key):
                return Kind.ADDRESS
        if key in (lists.FUNCTION if self.english else self.lexicon.stop_words):
            kind = Kind.FUNCTION
        elif self.english and key in lists.EITHER:
            kind = Kind.EITHER
        else:
            return Kind.WORD
        acronym = spelling[1:].isupper() and any(s.headword == spelling for s in senses)
        return Kind.WORD if acronym else kind

    def _codes(self, spelling: str, kind: Kind) -> tuple[int, ...]:
        if not self.english:
            return (0,) * 5
        if kind == Kind.MARK:
            return perceptron().codes(spelling, _MARK_TAGS.get(spelling, ":"))
        return perceptron().codes(spelling, {Kind.NUMBER: "CD", Kind.ADDRESS: "NN"}.get(kind))


def _case(spelling: str) -> Case:
    if not spelling[:1].isupper():
        return "lower"
    return "upper" if spelling[1:].isupper() else "title"


def _slot(pos: str | None, inflected: bool) -> int:
    return ANY_SLOT if pos is None else 2 * PARTS_OF_SPEECH.index(pos) + inflected
