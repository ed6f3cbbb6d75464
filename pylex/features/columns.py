"""What the sources want to know of each token, as arrays."""

import struct
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pylex.features.arrays import Bools, Ints
from pylex.features.derived import Hashes, hashed
from pylex.lexicons.memo import Memo
from pylex.text.tokens import WORD_CLASSES, Token

# One letter stands for a token. Besides these: B is a form of "be", a an auxiliary, G a verb
# in -ing, t is "to", w opens a clause, and a comma is itself.
_CLASS_LETTERS = dict(zip(WORD_CLASSES, "NVJRPDO9CT.X", strict=True))
_WORD_LETTERS = {"to": "t", ",": ",", "'s": "D", "\u2019s": "D"}
_WORD_LETTERS |= dict.fromkeys(("that", "whether", "if", "how", "what", "why"), "w")
_WORD_LETTERS |= dict.fromkeys(("my", "your", "his", "its", "our", "their"), "D")


class Columns(NamedTuple):
    """Arrays with an item for each of some tokens."""

    text: Hashes
    lower: Hashes
    """Its text in lower case."""
    spelling: Hashes
    """Its lemma or, for a function word, its text in lower case."""
    ending: Hashes
    """Whether it has a capital, and which inflection it ends in."""
    classes: Ints
    """Its index in WORD_CLASSES."""
    letter: Ints
    """The code of the letter that stands for it in patterns of grammar."""
    content: Bools
    capital: Bools
    capitals: Bools
    """Whether its second letter is a capital, as an acronym's is."""
    target: Bools
    named: Bools
    """Whether it has odds of being a name."""
    expanded: Bools
    """Whether it is an abbreviation that the document defines."""

    def part(self, items: Ints | slice) -> "Columns":
        """Return the columns of some of the tokens."""
        return Columns._make([column[items] for column in self])


_PACKED = struct.Struct("=4I2B6?")
_RECORD = np.dtype("u4, u4, u4, u4, u1, u1, ?, ?, ?, ?, ?, ?")


def columns(tokens: Sequence[Token]) -> Columns:
    """Return the columns of some tokens."""
    packed = [
        _known[t.text, t.lemma, t.pos, t.content, not t.id, not t.name, not t.expansion]
        for t in tokens
    ]
    records = np.frombuffer(b"".join(packed), _RECORD)
    return Columns(*[records[name].copy() for name in _RECORD.names or ()])


def _packed(token: tuple[str, str, str, bool, bool, bool, bool]) -> bytes:
    text, lemma, pos, content, no_target, no_name, no_expansion = token
    lower, capital = text.lower(), text[:1].isupper()
    lexical = content or not no_target
    if pos != "verb":
        letter = (not content and _WORD_LETTERS.get(lower)) or _CLASS_LETTERS[pos]
    elif lemma == "be" or not lexical:
        letter = "B" if lemma == "be" else "a"
    else:
        letter = "G" if lower.partition(" ")[0].endswith("ing") else "V"
    written = hashed(text), hashed(lower), hashed(lemma if lexical else lower)
    ending = _ending(capital, text.endswith("s"), text.endswith("ed"), text.endswith("ing"))
    flags = content, capital, text[1:2].isupper(), not no_target, not no_name, not no_expansion
    return _PACKED.pack(*written, ending, WORD_CLASSES.index(pos), ord(letter), *flags)


_known = Memo(_packed, 3 << 14)


@lru_cache
def _ending(*flags: bool) -> int:
    return hashed(str(list(flags)))
