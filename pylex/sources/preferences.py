"""Selectional preferences: what verbs want of their arguments, and adjectives of their nouns."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from pylex._support.cache import Arrays
from pylex.features import learned
from pylex.features.arrays import Ints
from pylex.features.derived import gather, mixed
from pylex.features.findings import Finding, Pairs
from pylex.features.learned import CLASS, CONCEPT, PARENT, SENSE
from pylex.features.passage import Belief, Passage
from pylex.features.syntax import OBJECT, PASSIVE, SUBJECT, tied
from pylex.sources import TrainedSource

if TYPE_CHECKING:
    from pylex.lexicons import Lexicon

BITS = 22
_SOMEBODY, _SOMETHING, _EITHER = 1, 2, 3
_ANIMATE = dict.fromkeys(("noun.group", "noun.animal", "noun.Tops"), _EITHER)
_ANIMATE["noun.person"] = _SOMEBODY
# The levels at which the senses of a head and its dependent are paired.
_HEADS, _DEPENDENTS = np.transpose(
    [(SENSE, CLASS), (CLASS, SENSE), (CLASS, CLASS), (CONCEPT, PARENT), (PARENT, CONCEPT),
     (PARENT, CLASS), (CLASS, PARENT)]
)  # fmt: skip


class DictionaryPreferences(TrainedSource):
    """Whether a verb's frames want somebody or something as its subject and object."""

    name = "dictionary-preferences"

    def late_findings(self, passage: Passage, belief: Belief) -> Iterator[Finding]:
        kind, head, dependent = belief.shared(tied)
        subjects, objects, animacy = gather(passage, _animacy, "kinds").T
        for feature, wants, bound in (
            ("wrong subject", subjects[head], kind == SUBJECT),
            ("wrong object", objects[head], (kind == OBJECT) | (kind == PASSIVE)),
        ):
            known = bound & (wants != 0) & (animacy[dependent] != 0)
            yield Pairs(feature, head, dependent, known & (wants & animacy[dependent] == 0))


class Preferences(DictionaryPreferences):
    """What frames want, and which heads and dependents went together in a labelled corpus."""

    name = "preferences"
    learns = ("pylex.training.collocations:learn_preferences",)

    def late_findings(self, passage: Passage, belief: Belief) -> Iterator[Finding]:
        yield from super().late_findings(passage, belief)
        if learned.applies(passage):
            kind, head, dependent = belief.shared(tied)
            weights = passage.model.arrays["preferences.weights"][
                slots(passage, kind, head, dependent)
            ]
            yield Pairs("seen together", head, dependent, weights.sum(1) / learned.STEPS)


def slots(passage: Passage, kind: Ints, head: Ints, dependent: Ints) -> Ints:
    """Return the slots of the weights for pairs of candidates in a relation."""
    levels = passage.shared(learned.levels)
    kind = np.where(kind == PASSIVE, OBJECT, kind)[:, None]
    return learned.slots(
        mixed(kind, levels[head][:, _HEADS], levels[dependent][:, _DEPENDENTS]), BITS
    )


def _animacy(lexicon: Lexicon) -> Arrays:
    """Return whether a verb's subject and object, and a noun, are somebody or something."""
    rows = []
    for sense in lexicon:
        subject = object_ = 0
        for frame in sense.frames:
            subject |= (
                frame.startswith("Somebody ") * _SOMEBODY
                | frame.startswith("Something") * _SOMETHING
            )
            object_ |= ("----s somebody" in frame) * _SOMEBODY | (
                "----s something" in frame
            ) * _SOMETHING
        noun = sense.pos == "noun" and sense.supersense is not None
        rows.append((subject, object_, noun * _ANIMATE.get(sense.supersense or "", _SOMETHING)))
    return {"kinds": np.array(rows, np.uint8)}
