"""The knowledge sources of the systems that the two papers describe and compare."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from pylex._support.model import POINTS
from pylex.features.findings import Cues, Finding, Overlap, Points
from pylex.features.passage import UNMARKED, Passage
from pylex.lexicons import Lexicon
from pylex.lexicons.memo import per_lexicon
from pylex.sources import Source

# Divisible by every length up to 16, so that most definitions' shares are exact.
_WHOLE = 720_720


class SharedStems(Source):
    """The 1993 score: a point for each stem that two definitions share, over all pairs."""

    name = "overlap"
    batches = True

    def findings(self, passage: Passage) -> Iterator[Finding]:
        yield Overlap([sense.stems for sense in passage.senses])


class Repeats(Source):
    """Cowie, Guthrie and Guthrie's score: a stem or subject code in n senses counts n - 1."""

    name = "repeats"
    batches = True

    def __init__(self, *, domains: bool = True) -> None:
        self._domains = domains

    def findings(self, passage: Passage) -> Iterator[Finding]:
        stems = [
            (*own, *(f"<{domain}>" for domain in dict.fromkeys(sense.domains) if self._domains))
            for sense, own in zip(passage.senses, _definitions(passage), strict=True)
        ]
        yield Overlap(stems, [1] * len(stems))


class NormalisedRepeats(Source):
    """The 1997 score: each repeat counts as its share of the definition that it came from."""

    name = "normalised-repeats"
    unit = POINTS * _WHOLE // 10
    batches = True

    def findings(self, passage: Passage) -> Iterator[Finding]:
        stems = _definitions(passage)
        yield Overlap(stems, [round(_WHOLE / max(len(own), 1)) for own in stems])


class Lesk(Source):
    """Lesk's score: each sense against all the definitions of each other word."""

    name = "lesk"
    batches = True

    def findings(self, passage: Passage) -> Iterator[Finding]:
        definitions, values = _definitions(passage), np.zeros(len(passage))
        cues = []
        for words in passage.sentences():
            bags = {
                word: {stem for c in passage.candidates(word) for stem in definitions[c]}
                for word in words
            }
            holders = Counter(stem for bag in bags.values() for stem in bag)
            for word in words:
                for c in passage.candidates(word):
                    if stems := [stem for stem in definitions[c] if holders[stem] > 1]:
                        values[c] = sum(holders[stem] - 1 for stem in stems)
                        others = (w for w in words if w != word and not bags[w].isdisjoint(stems))
                        cues += [(c, passage.places[other]) for other in others]
        yield Points("overlap", values)
        yield Cues(*np.array(cues, int).reshape(-1, 2).T)


class TagFilter(Source):
    """Rules out the senses whose part of speech is not the tagger's, unless that leaves none."""

    name = "tag-filter"
    batches = True

    def findings(self, passage: Passage) -> Iterator[Finding]:
        fits = (passage.pos == passage.span_classes[passage.span]) | (passage.pos == UNMARKED)
        yield Points("fits", np.where(fits, 0, -np.inf))


class LikeliestReading(Source):
    """Rules out all but the likeliest lemma and part of speech, which leaves its first sense."""

    name = "likeliest-reading"
    batches = True

    def findings(self, passage: Passage) -> Iterator[Finding]:
        yield Points("fits", np.where(passage.fit == passage.by_span.best(passage.fit), 0, -np.inf))


def _definitions(passage: Passage) -> list[tuple[str, ...]]:
    """Return each candidate's stems without the headword, which only the 1993 paper adds."""
    stems = _stems(passage.lexicon)
    return [stems(sense.definition) for sense in passage.senses]


@per_lexicon(1 << 16)
def _stems(lexicon: Lexicon, definition: str) -> tuple[str, ...]:
    return lexicon.stems(definition)
