"""One sense per discourse, as a preference that a sentence can overrule."""

from collections.abc import Iterator

import numpy as np

from pylex.features.context import groups
from pylex.features.findings import Finding, Points
from pylex.features.learned import CONCEPT, levels
from pylex.features.passage import Belief, Passage
from pylex.sources import TrainedSource


class Discourse(TrainedSource):
    """Prefers the sense that a word's other occurrences, and its synonyms, lean to."""

    name = "discourse"

    def late_findings(self, passage: Passage, belief: Belief) -> Iterator[Finding]:
        chances, document = belief.chances, passage.document[passage.token]
        sense = groups(document, passage.rows)
        total, others = np.bincount(sense, chances)[sense], np.bincount(sense)[sense] - 1
        elsewhere = np.maximum(total - chances, 0)
        yield Points("share elsewhere", elsewhere / (others + 1), wide=True)
        support = np.log((elsewhere + 0.1) / (others + 1))
        odds = (support - passage.by_span.best(support)) * others / (others + 1)
        yield Points("odds elsewhere", odds, wide=True)
        concept = groups(document, passage.shared(levels)[:, CONCEPT])
        synonyms = np.maximum(np.bincount(concept, chances)[concept] - total, 0)
        yield Points("synonyms", np.log1p(synonyms), wide=True)
