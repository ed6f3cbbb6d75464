"""What each sense's own entry says, read in one pass for all the tables that want it."""

import numpy as np

from pylex._support.cache import Arrays
from pylex._support.memory import collector_paused
from pylex.features.derived import hashed
from pylex.lexicons import Lexicon

COMMON, PERSON, PLACE, OTHER = range(4)
"""The kinds of name that a sense can be."""

_KINDS = {"noun.person": PERSON, "noun.location": PLACE, "noun.object": PLACE}
_COLUMNS = np.dtype(
    [
        ("kind", "u1"),
        *((flag, "?") for flag in ("multiword", "counted", "acronym", "capital")),
        *((number, "f8") for number in ("frequency", "derivations")),
        *((hash, "u4") for hash in ("lemma", "class", "subject")),
    ]
)


@collector_paused()
def entries(lexicon: Lexicon) -> Arrays:
    """Return the table of each sense's kind of name, capitals, counts and hashes."""
    rows = (
        (
            _KINDS.get(s.supersense or "", OTHER) if s.headword != s.headword.lower() else COMMON,
            "_" in s.lemma,
            bool(s.frequency),
            s.headword[1:2].isupper(),
            capital := s.headword[:1].isupper(),
            s.frequency or 0,
            [kind for kind, _ in s.relations].count("derivation"),
            hashed(s.lemma),
            hashed(f"{s.supersense or s.pos} {capital}"),
            hashed(s.domains[0] if s.domains else ""),
        )
        for s in lexicon
    )
    table = np.fromiter(rows, _COLUMNS, len(lexicon))
    return {name: table[name] for name in _COLUMNS.names or ()}
