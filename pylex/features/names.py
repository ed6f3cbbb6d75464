"""Sets the odds on each kind of name against the kinds of name that a word's senses are."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pylex._support.cache import Arrays
from pylex.features.arrays import Floats
from pylex.features.derived import gather
from pylex.features.findings import NAME, Doubt, Finding, Points
from pylex.features.passage import GLOSSARY, Passage
from pylex.lexicons import Lexicon

COMMON, PERSON, PLACE, OTHER = range(4)
_KINDS = {"noun.person": PERSON, "noun.location": PLACE, "noun.object": PLACE}


def name_findings(passage: Passage, chances: Floats) -> Iterator[Finding]:
    """Yield features, given (candidates, 4) the chance that the word is of each kind."""
    ordinary = chances[:, COMMON]

    kind = gather(passage, name_kinds, "kind")
    # A glossary does not say what kind of thing its names are, so they suit any.
    any_kind = (passage.standing == GLOSSARY) & (kind != COMMON)
    bearer = np.where(
        any_kind, 1 - ordinary, chances[np.arange(len(kind)), kind] * (kind != COMMON)
    )
    yield Points("kind", np.log(ordinary + bearer + 1e-3))

    listed = passage.by_span.best(bearer)
    yield Doubt(NAME, "odds", np.log((1.001 - ordinary) / (ordinary + 0.001)))
    yield Doubt(NAME, "unlisted", np.log((1.05 - ordinary - listed) / (ordinary + listed + 0.05)))
    yield Doubt(NAME, "person", chances[:, PERSON])
    for label, code in (("person", PERSON), ("place", PLACE), ("other", OTHER)):
        yield Doubt(NAME, f"listed {label}", bearer * (kind == code))
    yield Doubt(NAME, "listed whole", bearer * gather(passage, name_kinds, "multiword"))
    yield Doubt(NAME, "listed and counted", bearer * gather(passage, name_kinds, "counted"))
    yield Doubt(NAME, "proper", kind != COMMON)


def name_kinds(lexicon: Lexicon) -> Arrays:
    """Return what kind of name each sense is, if its headword has a capital."""
    rows = [
        (
            _KINDS.get(s.supersense or "", OTHER) if s.headword != s.headword.lower() else COMMON,
            "_" in s.lemma,
            bool(s.frequency),
            s.headword[1:2].isupper(),
            s.headword[:1].isupper(),
        )
        for s in lexicon
    ]
    kind, *flags = np.array(rows, np.uint8).T
    columns = zip(("multiword", "counted", "acronym", "capital"), flags, strict=True)
    return {"kind": kind, **{name: flag.astype(bool) for name, flag in columns}}
