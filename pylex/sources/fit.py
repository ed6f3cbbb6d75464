"""Whether any of a word's senses fits."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pylex.features.context import Context
from pylex.features.findings import NO_FIT, Doubt, Finding
from pylex.features.passage import Passage
from pylex.sources import TrainedSource


class Fit(TrainedSource):
    """Lets *none* win where the other sources' absolute features speak against the best sense."""

    name = "fit"
    doubts = (NO_FIT,)

    def findings(self, passage: Passage) -> Iterator[Finding]:
        yield Doubt(NO_FIT, "prior", np.ones(len(passage)))
        # With few other words, no sense can find support.
        sentence = passage.shared(Context).sentence
        words = np.bincount(sentence)[passage.sentence[passage.token]]
        yield Doubt(NO_FIT, "little context", 1 / words)
        # The text stage may see a verb where the dictionary has only a noun.
        yield Doubt(NO_FIT, "word class", np.maximum(passage.fit, -8))
