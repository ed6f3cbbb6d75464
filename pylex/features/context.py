"""The words around a word, as several sources want them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pylex.features.arrays import distinct
from pylex.features.derived import Hashes, hashes
from pylex.features.findings import Cues
from pylex.features.graph import terms
from pylex.lexicons.memo import per_lexicon
from pylex.text.tokens import WORD_CLASSES

if TYPE_CHECKING:
    from pylex.features.arrays import Bools, Ints
    from pylex.features.passage import Belief, Passage
    from pylex.lexicons import Lexicon

# A sense less likely than this on its own evidence earns no points in pairs.
_PLAUSIBLE = 0.05
_TELLS = np.array(
    [name not in ("determiner", "conjunction", "punctuation") for name in WORD_CLASSES]
)


class Context:
    """A passage's content words, numbered in order, whether or not the lexicon has them."""

    def __init__(self, passage: Passage) -> None:
        tokens = passage.tokens
        content = passage.content.copy()
        content[passage.token] = True
        self.places: Ints = np.flatnonzero(content)
        """Each content word's token."""
        self.at: Ints = self.places.searchsorted(passage.token)
        """Each candidate's content word."""
        self.sentence: Ints = passage.sentence[self.places]
        self.document: Ints = passage.document[self.places]
        self.lemmas: Hashes = passage.columns.spelling[self.places]
        self.words = [tokens[place].lemma for place in self.places.tolist()]
        """Each content word's lemma, as text."""
        found = [*map(_terms(passage.lexicon), self.words)]
        self.terms: Hashes = np.frombuffer(b"".join(found), np.uint32)
        """The terms of all the content words, in order."""
        sizes = np.fromiter(map(len, found), int, len(found)) // self.terms.itemsize
        self.owners: Ints = np.arange(len(found)).repeat(sizes)
        """Each term's content word."""

    def around(self, starts: Ints, stops: Ints, reach: int | Ints) -> tuple[Ints, Ints]:
        """Widen runs of content words by `reach` on each side, as far as their documents go."""
        document = self.document[starts]
        first, last = self.document.searchsorted((document, document + 1))
        return np.maximum(starts - reach, first), np.minimum(stops + reach, last)


def groups(scope: Ints, keys: Ints) -> Ints:
    """Number the distinct pairs of a scope and a key of up to 32 bits."""
    return distinct(scope << 32 | keys)[1]


def beside(passage: Passage, offset: int) -> Ints:
    """Return the token `offset` on from each span in its sentence, or -1."""
    places = (passage.lasts if offset > 0 else passage.places) + offset
    inside = np.minimum(np.maximum(places, 0), len(passage.tokens) - 1)
    same = (inside == places) & (passage.sentence[inside] == passage.sentence[passage.places])
    return np.where(same, places, -1)


def shifted(passage: Passage, values: Ints | Bools, offset: int, outside: int = 0) -> Ints:
    """Return, for each span, the value of the token `offset` on from it in its sentence."""
    places = beside(passage, offset)
    return np.where(places >= 0, values[places], outside)


def telling(passage: Passage, candidates: Ints, tokens: Ints) -> Cues:
    """Return the cues without those tokens, such as "the", that would explain nothing."""
    named = _TELLS[passage.classes[tokens]]
    return Cues(candidates[named], tokens[named])


def plausible(belief: Belief) -> Bools:
    """Return the candidates that are still in the running after the early sources."""
    best = belief.passage.by_span.best(belief.chances)
    return np.asarray(belief.chances >= np.minimum(_PLAUSIBLE, best))


@per_lexicon(1 << 15)
def _terms(lexicon: Lexicon, lemma: str) -> bytes:
    return hashes(terms(lexicon, lemma)).tobytes()
