"""What reading needs to know of each lemma, compiled so that no sense has to be decoded."""

import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from zlib import crc32

import numpy as np

from pylex._support import cache
from pylex._support.memory import collector_paused
from pylex.lexicons import PARTS_OF_SPEECH, Lexicon, Sense

UNSEEN = 0.3
"""What a sense adds to its lemma's frequency by being in the dictionary at all."""
SMALL = 5000
"""The most senses in a dictionary whose keys are kept in memory."""

# A lemma has a trait if any of its senses has.
PERSON, PLACE, THING = NAMES = 1, 2, 4
"""It names somebody, somewhere, or something else."""
COMMON, PROPER = 8, 16
"""It is written in lower case, or with a capital."""
FAMOUS = 32
"""It was counted with a capital in a corpus."""
ACRONYM, PLAIN = 64, 128
"""It is written as an acronym, or not as one."""
TERM = 256
"""It is in a glossary: a dictionary that, unlike a wordnet, gives no supersenses."""

Entry = tuple[str, str | None, float, int, int, int]
"""A lemma and part of speech, their frequency and traits, a supersense's code, and verb frames."""

_CLASSES = (*PARTS_OF_SPEECH, None)
_RECORD = struct.Struct("<BfHHB")
_KINDS = {"noun.location": PLACE, "noun.object": PLACE, "noun.group": THING, "noun.artifact": THING}
# An individual has dates or a mythology, which an American or a Democrat has not.
_INDIVIDUAL = re.compile(r"^\(|\d")
_FRAMES = ("----s$", "----s some", "^Something", "CLAUSE|INFINITIVE", "PP")
_MAIN_SENSES = 3
_HASH_BITS = 63


def code(text: str) -> int:
    """Return a hash that is the same in every process."""
    return crc32(text.encode("utf-8", "replace")) >> 1


def is_acronym(word: str) -> bool:
    """Say whether a word is written as acronyms are: US, PhD and mRNA, but not McCoy."""
    if word.islower() or " " in word:
        return False
    capitals = sum(map(str.isupper, word))
    return capitals > 1 and capitals >= sum(map(str.islower, word))


def traits(sense: Sense) -> int:
    """Return the traits of one sense."""
    found = ACRONYM if is_acronym(sense.headword) else PLAIN
    found |= 0 if sense.supersense else TERM
    if not sense.headword[:1].isupper():
        return found | COMMON
    if sense.supersense == "noun.person" and _INDIVIDUAL.search(sense.definition):
        found |= PERSON
    return found | PROPER | _KINDS.get(sense.supersense or "", 0) | FAMOUS * bool(sense.frequency)


class Lemmas:
    """Looks up the lemmas of one layer of a lexicon."""

    def __init__(self, layer: Lexicon) -> None:
        arrays = layer.derived("lemmas-2", _compile)
        self._hashes, self._records = arrays["hashes"].data, arrays["records"].data
        self._buckets = arrays["buckets"].data
        self._shift = _HASH_BITS + 1 - len(self._buckets).bit_length()
        # Most words are not in a small dictionary, and a set says so soonest.
        self._lemmas = frozenset(layer.lemmas()) if len(layer) <= SMALL else None

    def entries(self, bases: Iterable[tuple[str, str | None]]) -> list[Entry]:
        """Return the entries that are among a form's bases, by the rule of `Lexicon.roots`."""
        found: list[Entry] = []
        for lemma, guess in bases:
            if self._lemmas is not None and lemma not in self._lemmas:
                continue
            wanted, hashes = _hash(lemma), self._hashes
            row = self._buckets[wanted >> self._shift]
            while (met := hashes[row]) <= wanted:
                if met == wanted:
                    number, weight, own, field, frames = _RECORD.unpack_from(
                        self._records, row * _RECORD.size
                    )
                    pos = _CLASSES[number]
                    fits = guess is None or guess == pos or (pos is None and guess != "adjective")
                    if fits and (entry := (lemma, pos, weight, own, field, frames)) not in found:
                        found.append(entry)
                row += 1
        return found


def _hash(lemma: str) -> int:
    """Return 63 bits, enough for no two words ever to be confused."""
    letters = lemma.encode("utf-8", "surrogatepass")
    return crc32(letters) << 31 ^ crc32(letters[::-1])


@collector_paused()
def _compile(layer: Lexicon) -> cache.Arrays:
    rows = sorted(
        (_hash(lemma), record)
        for lemma, senses in groupby(layer, attrgetter("lemma"))
        for record in _records(list(senses))
    )
    hashes = np.array([*(key for key, _ in rows), 1 << _HASH_BITS], np.uint64)  # It ends a search.
    bits = len(hashes).bit_length()
    prefixes = np.arange(1 << bits, dtype=np.uint64) << np.uint64(_HASH_BITS - bits)
    return {
        "hashes": hashes,
        "buckets": hashes.searchsorted(prefixes).astype(np.uint32),
        "records": np.frombuffer(b"".join([record for _, record in rows]), np.uint8),
    }


@lru_cache(1 << 12)
def _frame_bits(frames: tuple[str, ...]) -> int:
    text = "\n".join(frames)
    return sum(bool(re.search(f, text, re.MULTILINE)) << bit for bit, f in enumerate(_FRAMES))


def _records(senses: Sequence[Sense]) -> Iterator[bytes]:
    """Yield a record for each part of speech of one lemma."""
    for pos in {sense.pos for sense in senses}:
        group = [sense for sense in senses if sense.pos == pos]
        weight, own, frames = 0.0, 0, 0
        for sense in group:
            weight += (sense.frequency or 0) + UNSEEN
            own |= traits(sense)
        if pos == "verb":
            for sense in group[:_MAIN_SENSES]:
                frames |= _frame_bits(sense.frames)
        field = code(group[0].supersense or "") & 0xFFFF
        yield _RECORD.pack(_CLASSES.index(pos), weight, own, field, frames)
