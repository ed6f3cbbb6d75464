"""Whether words that spell a multiword are meant together."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pylex.features.findings import TOGETHER, Doubt, Finding
from pylex.features.passage import Belief, Passage
from pylex.sources import TrainedSource


class Multiwords(TrainedSource):
    """The text stage's odds on a multiword, and how well its words fit by themselves."""

    name = "multiwords"
    doubts = (TOGETHER,)

    def late_findings(self, passage: Passage, belief: Belief) -> Iterator[Finding]:
        if not passage.rivals:
            return
        odds = np.zeros(len(passage.spans))
        odds[list(passage.rivals)] = [rival.odds for rival in passage.rivals.values()]
        yield Doubt(TOGETHER, "prior", np.ones(len(passage)))
        yield Doubt(TOGETHER, "odds", np.minimum(np.maximum(odds, -12), 12)[passage.span])

        pairs = [(span, place) for span, rival in passage.rivals.items() for place in rival.places]
        wholes, places = np.array(pairs).T
        leader = np.full(len(passage.tokens), -1)
        leaders = passage.by_span.leaders(belief.logits)
        leaders = leaders[passage.is_own[passage.span[leaders]]]
        leader[passage.token[leaders]] = leaders
        wholes, parts = wholes[leader[places] >= 0], leader[places][leader[places] >= 0]
        count = np.maximum(np.bincount(wholes, minlength=len(odds)), 1)
        for feature, values in belief.fits.items():
            mean = np.bincount(wholes, values[parts], len(odds)) / count
            yield Doubt(TOGETHER, f"parts' {feature}", mean[passage.span])
