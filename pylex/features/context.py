"""The words around a word, as several sources want them."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING

import numpy as np

from pylex.features.arrays import distinct, ranges
from pylex.features.derived import Hashes, hashed
from pylex.features.findings import Cues
from pylex.features.graph import terms
from pylex.lexicons.folding import split
from pylex.lexicons.memo import per_lexicon
from pylex.text.tokens import WORD_CLASSES

if TYPE_CHECKING:
    from pylex.features.arrays import Bools, Ints
    from pylex.features.passage import Belief, Passage
    from pylex.lexicons import Lexicon

# A sense less likely than this on its own evidence earns no points in pairs.
_PLAUSIBLE = 0.05
_OFFSETS = np.array([[0], [1], [2], [-2], [-1]])  # Each is at its own index.
_TELLS = np.array(
    [name not in ("determiner", "conjunction", "punctuation") for name in WORD_CLASSES]
)


class Context:
    """A passage's content words, numbered in order, whether or not the lexicon has them."""

    def __init__(self, passage: Passage) -> None:
        tokens = passage.tokens
        content = passage.content.copy()
        content[passage.token] = True
        self.places: Ints = content.nonzero()[0]
        """Each content word's token."""
        self.at: Ints = self.places.searchsorted(passage.places)[passage.span]
        """Each candidate's content word."""
        self.sentence: Ints = passage.sentence[self.places]
        self.document: Ints = passage.document[self.places]
        self.lemmas: Hashes = passage.columns.spelling[self.places]
        numbers: dict[str, int] = {}
        lemmas = [numbers.setdefault(tokens[n].lemma, len(numbers)) for n in self.places.tolist()]
        self.lemma: Ints = np.array(lemmas, int)
        """Each content word's lemma, as a number among the distinct ones."""
        self.keys = [*map(_keys(passage.lexicon), numbers)]
        """For each of those: the packed hashes of its terms, and of its words and their stems."""
        packed = [own for own, _ in self.keys]
        sizes = np.fromiter(map(len, packed), int, len(packed)) // 4
        self.owners, items = ranges((sizes.cumsum() - sizes)[self.lemma], sizes[self.lemma])
        """Each term's content word."""
        self.terms: Hashes = np.frombuffer(b"".join(packed), np.uint32)[items]
        """The terms of all the content words, in order."""

    def around(self, starts: Ints, stops: Ints, reach: int | Ints) -> tuple[Ints, Ints]:
        """Widen runs of content words by `reach` on each side, as far as their documents go."""
        document = self.document[starts]
        first, last = self.document.searchsorted((document, document + 1))
        return np.maximum(starts - reach, first), np.minimum(stops + reach, last)


def groups(scope: Ints, keys: Ints) -> Ints:
    """Number the distinct pairs of a scope and a key of up to 32 bits."""
    return distinct(scope << 32 | keys)[1]


def beside(passage: Passage) -> Ints:
    """Return (offsets, spans) the token so far on from each span in its sentence, or -1.

    It is indexed by an offset from -2 to 2. Get it by `passage.shared`.
    """
    places = np.where(_OFFSETS > 0, passage.lasts, passage.places) + _OFFSETS
    own = passage.sentence[passage.places]
    first, end = passage.sentence.searchsorted((own, own + 1))
    return np.where((places >= first) & (places < end), places, -1)


def shifted(passage: Passage, values: Ints | Bools, offset: int, outside: int = 0) -> Ints:
    """Return, for each span, the value of the token `offset` on from it in its sentence."""
    places = passage.shared(beside)[offset]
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
def _keys(lexicon: Lexicon, lemma: str) -> tuple[bytes, bytes]:
    """Return the hashes of a lemma's terms, and those of each of its words and its stem."""
    words = [key for word in split(lemma) or [lemma] for key in (word, lexicon.stem(word) or word)]
    packed = array("I", map(hashed, terms(lexicon, lemma))), array("I", map(hashed, words))
    return packed[0].tobytes(), packed[1].tobytes()
