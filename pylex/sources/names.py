"""Whether a word is a name and, if so, whether the dictionary has its bearer."""

from __future__ import annotations

from collections.abc import Iterator
from types import MappingProxyType

import numpy as np

from pylex._support.model import POINTS
from pylex.features.context import shifted
from pylex.features.derived import gather
from pylex.features.entries import COMMON, PERSON, entries
from pylex.features.findings import NAME, Doubt, Finding
from pylex.features.names import name_findings
from pylex.features.passage import Passage
from pylex.sources import TrainedSource

_LIMIT = 8.0


class Names(TrainedSource):
    """The text stage's odds that a word names a person, a place or something else."""

    name = "names"
    doubts = (NAME,)
    fixed = MappingProxyType({"first name": 3 * POINTS})

    def findings(self, passage: Passage) -> Iterator[Finding]:
        chances = np.zeros((len(passage.spans), 4))
        chances[:, COMMON] = 1
        named = passage.span_columns.named.nonzero()[0]
        odds = np.array([passage.spans[span].name for span in named.tolist()]).reshape(-1, 3)
        chances[named, 1:] = np.exp(np.minimum(odds, 2 * _LIMIT))
        chances[named] /= chances[named].sum(1, keepdims=True)
        yield Doubt(NAME, "prior", np.ones(len(passage)))
        yield from name_findings(passage, chances.take(passage.span, 0))
        # Corpora do not say who a person is, so nothing learned tells Mary Cook from the Virgin.
        person, tokens = passage.columns.named.copy(), passage.tokens
        person[person] = [(tokens[n].name or [0])[0] > 0 for n in person.nonzero()[0].tolist()]
        first = shifted(passage, person, 1, False)[passage.span]
        first &= (gather(passage, entries, "kind") == PERSON) & person[passage.token]
        yield Doubt(NAME, "first name", first & (gather(passage, entries, "multiword") == 0))
