"""Sets the odds on each kind of name against the kinds of name that a word's senses are."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pylex.features.arrays import Floats
from pylex.features.derived import gather
from pylex.features.entries import COMMON, OTHER, PERSON, PLACE, entries
from pylex.features.findings import NAME, Doubt, Finding, Points
from pylex.features.passage import GLOSSARY, Passage


def name_findings(passage: Passage, chances: Floats) -> Iterator[Finding]:
    """Yield features, given (candidates, 4) the chance that the word is of each kind."""
    ordinary = chances[:, COMMON]

    kind = gather(passage, entries, "kind")
    proper = kind != COMMON
    # A glossary does not say what kind of thing its names are, so they suit any.
    chance = chances[np.arange(len(kind)), kind]
    bearer = np.where(passage.standing == GLOSSARY, 1 - ordinary, chance) * proper
    yield Points("kind", np.log(ordinary + bearer + 1e-3))

    listed = passage.by_span.best(bearer)
    yield Doubt(NAME, "odds", np.log((1.001 - ordinary) / (ordinary + 0.001)))
    yield Doubt(NAME, "unlisted", np.log((1.05 - ordinary - listed) / (ordinary + listed + 0.05)))
    yield Doubt(NAME, "person", chances[:, PERSON])
    for label, code in (("person", PERSON), ("place", PLACE), ("other", OTHER)):
        yield Doubt(NAME, f"listed {label}", bearer * (kind == code))
    yield Doubt(NAME, "listed whole", bearer * gather(passage, entries, "multiword"))
    yield Doubt(NAME, "listed and counted", bearer * gather(passage, entries, "counted"))
    yield Doubt(NAME, "proper", proper)
