"""One sense per discourse, as a preference that a sentence can overrule."""

from collections.abc import Iterator

import numpy as np

from pylex.features.context import groups
from pylex.features.findings import Finding, Points
from pylex.features.learned import CONCEPT, levels
from pylex.features.passage import Passage
from pylex.sources import Source


class Discourse(Source):
    """Prefers the sense that a word's other occurrences, and its synonyms, lean to."""

    name = "discourse"
    batches = True

    def late_findings(self, passage: Passage) -> Iterator[Finding]:
        belief, document = passage.belief, passage.document[passage.token]
        sense = groups(document, passage.rows)
        total, others = np.bincount(sense, belief)[sense], np.bincount(sense)[sense] - 1
        elsewhere = np.maximum(total - belief, 0)
        yield Points("share elsewhere", elsewhere / (others + 1))
        support = np.log((elsewhere + 0.1) / (others + 1))
        yield Points("odds elsewhere", (support - passage.best(support)) * others / (others + 1))
        concept = groups(document, passage.shared(levels)[:, CONCEPT])
        synonyms = np.maximum(np.bincount(concept, belief)[concept] - total, 0)
        yield Points("synonyms", np.log1p(synonyms))
