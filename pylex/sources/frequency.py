"""How common a sense is: the dictionary's counts if it has them, and its order of senses."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pylex.features.counts import count_table, counts, log_share
from pylex.features.derived import gather
from pylex.features.findings import Finding, Points
from pylex.features.passage import Passage
from pylex.sources import TrainedSource

# A dictionary says more, and cross-refers more, where a sense is common.
_PROMINENCE = ("references", "derivations", "kinds", "words")
_GLOSSARY_SIZE = 5000


class Frequency(TrainedSource):
    """Prefers the senses that were counted more often, or that the dictionary lists first."""

    name = "frequency"

    def findings(self, passage: Passage) -> Iterator[Finding]:
        own, synonyms, rank = passage.shared(counts)
        reading = passage.reading
        total = np.bincount(reading, own)[reading]
        share = log_share(passage, own, rank)
        yield Points("share", share)
        yield Points("share of few", share / (1 + total / 8))
        # A glossary's author lists senses as they come to mind, not by how common they are.
        trust = 1 if len(passage.lexicon) > _GLOSSARY_SIZE else 0.5
        yield Points("order", -np.log1p(rank) * trust)
        yield Points("first", (rank == 0) * trust)
        yield Points("never counted", (own == 0) * np.log1p(total))
        yield Points("synonyms", np.log1p(synonyms) / np.sqrt(1 + own))
        yield Points("lemma", np.log1p(total))
        for feature in _PROMINENCE:
            yield Points(feature, gather(passage, count_table, feature) * trust)
