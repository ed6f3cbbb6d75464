"""Whether a word is a name and, if so, whether the dictionary has its bearer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from types import MappingProxyType

import numpy as np

from pylex._support.cache import Arrays
from pylex._support.model import POINTS
from pylex.features.arrays import Bools
from pylex.features.context import shifted
from pylex.features.derived import derived, gather
from pylex.features.entries import COMMON, PERSON, entries
from pylex.features.findings import NAME, Doubt, Finding
from pylex.features.names import name_findings
from pylex.features.passage import Passage
from pylex.lexicons import Lexicon
from pylex.sources import TrainedSource
from pylex.text.names import NO_DOUBT

_LIMIT = 8.0
_COMMON_NAME = 6  # So many namesakes make a word a first name even when it stands alone.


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
        if len(named):
            yield Doubt(NAME, "first name", _first_names(passage))


def _first_names(passage: Passage) -> Bools:
    """Return the famous bearers of words that are used as first names.

    Corpora do not say who a person is, so nothing learned tells a colleague from the Virgin Mary.
    """
    odds, named = np.full(len(passage.tokens), -np.inf), passage.columns.named.nonzero()[0]
    odds[named] = [(passage.tokens[n].name or [0])[0] for n in named.tolist()]
    before_surname = shifted(passage, odds > 0, 1, False)[passage.span]
    namesakes = gather(passage, _namesakes, "namesakes")
    first = (namesakes >= _COMMON_NAME) | (before_surname & (namesakes > 0))
    return np.asarray(first & (odds[passage.token] > NO_DOUBT))


def _namesakes(lexicon: Lexicon) -> Arrays:
    """Return, for a person with a name of one word, how many people's names start with it."""
    people = np.flatnonzero(derived(lexicon, entries)["kind"] == PERSON)
    senses = list(map(lexicon.sense, people.tolist()))
    bearers = {
        (sense.lemma.partition("_")[0], sense.concept) for sense in senses if "_" in sense.lemma
    }
    starts = Counter(name for name, _ in bearers)
    namesakes = np.zeros(len(lexicon), np.int16)
    namesakes[people] = [
        0 if "_" in sense.lemma else 1 + starts[sense.lemma] * (not _is_title(lexicon, sense.lemma))
        for sense in senses
    ]
    return {"namesakes": namesakes}


def _is_title(lexicon: Lexicon, lemma: str) -> bool:
    """Say whether a word is in use for a kind of person, as "lord" and "president" are."""
    return any(
        sense.frequency and sense.supersense == "noun.person" and sense.headword.islower()
        for _, sense in lexicon.entry(lemma)
    )
