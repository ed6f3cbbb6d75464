"""One sense per discourse, as a preference that a sentence can overrule."""

from collections.abc import Iterator

import numpy as np

from pylex.passage import Passage
from pylex.sources import Finding, Points, Source
from pylex.sources.learned import CONCEPT, levels


class Discourse(Source):
    """Prefers the sense that a word's other occurrences, and its synonyms, lean to."""

    name = "discourse"

    def late_findings(self, passage: Passage) -> Iterator[Finding]:
        belief = passage.belief
        _, sense, counts = np.unique(passage.rows, return_inverse=True, return_counts=True)
        total, others = np.bincount(sense, belief)[sense], counts[sense] - 1
        elsewhere = np.maximum(total - belief, 0)
        yield Points("share elsewhere", elsewhere / (others + 1))
        support = np.log((elsewhere + 0.1) / (others + 1))
        yield Points("odds elsewhere", (support - passage.best(support)) * others / (others + 1))
        concept = np.unique(passage.shared(levels)[:, CONCEPT], return_inverse=True)[1]
        yield Points(
            "synonyms", np.log1p(np.maximum(np.bincount(concept, belief)[concept] - total, 0))
        )
