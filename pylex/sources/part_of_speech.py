"""Part of speech as points, so that other evidence can overrule the tagger."""

from __future__ import annotations

from collections.abc import Iterator
from types import MappingProxyType

import numpy as np

from pylex._support.model import POINTS
from pylex.features.context import shifted
from pylex.features.derived import gather
from pylex.features.entries import entries
from pylex.features.findings import Finding, Points
from pylex.features.passage import Passage
from pylex.sources import TrainedSource
from pylex.text.tokens import WORD_CLASSES

_UNLIKELY = -12.0
_PUNCTUATION = WORD_CLASSES.index("punctuation")


class PartOfSpeech(TrainedSource):
    """The tagger's odds for each reading, and capitals as the mark of a proper noun."""

    name = "part-of-speech"
    fixed = MappingProxyType({"likeliest": 0.75 * POINTS})

    def findings(self, passage: Passage) -> Iterator[Finding]:
        fit = passage.fit
        yield Points("fit", np.where(fit == -np.inf, fit, np.maximum(fit, _UNLIKELY)))
        # A reading with many senses shares its chance out, and would lose to a lone rival sense.
        yield Points("likeliest", (fit == passage.by_span.best(fit)) - 1.0)
        # Context tends to give nouns more points than verbs, the more so the more there is of it.
        yield Points("class", np.ones(len(passage)))
        own = passage.places[passage.own]
        for scope, of_token in (("sentence", passage.sentence), ("text", passage.document)):
            words = np.bincount(of_token[own], minlength=len(passage.segments))
            plenty = (1 - np.maximum(words, 1) ** -0.5)[of_token[passage.token]]
            yield Points(f"class in {scope}", plenty, wide=scope == "text")

        proper = gather(passage, entries, "capital").astype(float)
        capital = passage.span_columns.capital
        # Capitals say little at the start of a sentence, or in a headline.
        opens = shifted(passage, passage.classes, -1, _PUNCTUATION) == _PUNCTUATION
        sentence = passage.sentence[passage.places]
        share = np.bincount(sentence, capital) / np.maximum(np.bincount(sentence), 1)
        forced = (opens | (share[sentence] > 0.75))[passage.span]
        written = capital[passage.span]
        yield Points("capital", proper * (written & ~forced))
        yield Points("forced capital", proper * (written & forced))
        yield Points("no capital", proper * ~written)
