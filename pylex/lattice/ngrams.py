"""How common a word is, and how well it goes with the words beside it.

The counts come from the lexicon's definitions and examples and, for English, from SemCor.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from pylex._support.cache import Arrays
from pylex._support.files import LEXICON
from pylex._support.model import load_shipped
from pylex.features.arrays import Floats, Ints
from pylex.lattice.counts import Counts, count, pieces, unpacked
from pylex.lexicons import Lexicon

FILE = LEXICON / "neighbours.npz"
STEPS = 8
"""The steps to a unit of log ratio in the stored tables of word classes."""

# Definitions are less like running text than examples are.
_DEFINITIONS = 0.3
# What a word is counted as for being in the lexicon, for its lemma's uses, and for nothing at all.
_LISTED, _INFLECTED, _UNKNOWN = 0.5, 0.02, 0.1
_SMOOTHING = 0.3


def shape(word: str) -> str:
    """Return the name under which the class of an unseen word is kept."""
    return " " + next((end for end in ("ed", "ing", "ly", "s") if word.endswith(end)), "")


class Neighbours:
    """A model of words in sequence, for one lexicon."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self._english = lexicon, lexicon.language == "english"
        corpus = [Counts(_shipped())] if self._english else []
        layers = lexicon.layers
        defining = [Counts(each.derived("defining-1", _defining), _DEFINITIONS) for each in layers]
        examples = [Counts(each.derived("examples-1", _examples)) for each in layers]
        self._texts = [*corpus, *defining, *examples]
        # A word with many senses has many examples, which do not make it any commoner.
        self._samples = corpus or defining
        # WordNet's frequencies are SemCor's, which are counted already.
        self._stating = [layer for layer in layers if layer.name != "wordnet"]
        self._classes = unpacked(_shipped()["classed"]) if self._english else {}

    def frequency(self, words: Sequence[str]) -> Floats:
        """Return the log of each word's probability with no context; `pieces` has folded them."""
        roots = [[lemma for lemma, _ in self.lexicon.roots(word)] for word in words]
        lemmas = [own[-1] if own else word for word, own in zip(words, roots, strict=True)]
        stated = [sum(map(self._stated, set(own))) for own in roots]
        listed = _LISTED + _INFLECTED * self._uses(lemmas) + stated
        counts = self._uses(words) + np.where(list(map(bool, roots)), listed, _UNKNOWN)
        return np.asarray(np.log(counts / sum(text.size for text in self._samples)))

    def attraction(
        self, words: Sequence[str], left: Ints, right: Ints, distance: int
    ) -> tuple[Floats, Floats]:
        """Return the log of how much likelier than by chance words are so far apart.

        The first answer is for the words themselves, and the second for their classes.
        """
        by_class = np.zeros(len(left))
        if self._english:
            arrays = _shipped()
            rows = [self._classes.get(word, self._classes[shape(word)]) for word in words]
            classes = arrays["classes"][rows]
            by_class = arrays[f"ratios{distance}"][classes[left], classes[right]] / STEPS
        seen, alone = np.zeros(len(left)), np.zeros(len(words))
        for text in self._texts:
            numbers = text.numbers(words)
            seen += text.together(numbers[left], numbers[right], distance)
            alone += text.alone(numbers)
        chance = alone[left] * alone[right] / sum(text.size for text in self._texts)
        # Rare words behave as their classes do, until their own counts say otherwise.
        surprise = (seen + _SMOOTHING) / (chance * np.exp(by_class) + _SMOOTHING)
        return by_class + np.log(surprise), by_class

    def _uses(self, words: Sequence[str]) -> Floats:
        return sum(
            (text.alone(text.numbers(words)) for text in self._samples), np.zeros(len(words))
        )

    def _stated(self, lemma: str) -> float:
        entries = (layer.entry(lemma) for layer in self._stating)
        return sum(sense.frequency or 0 for entry in entries for _, sense in entry)


neighbours = lru_cache(maxsize=4)(Neighbours)


def definitions(lexicon: Lexicon) -> Iterator[list[str]]:
    """Yield each distinct definition, without any mention of the word that it defines."""
    for definition, lemma in {sense.definition: sense.lemma for sense in lexicon}.items():
        if others := [piece for piece in pieces(definition, lexicon.fold) if piece != lemma]:
            yield others


def examples(lexicon: Lexicon) -> Iterator[list[str]]:
    """Yield each distinct example."""
    distinct = dict.fromkeys(text for sense in lexicon for text in sense.examples)
    return (pieces(text, lexicon.fold) for text in distinct)


def _defining(lexicon: Lexicon) -> Arrays:
    return count(definitions(lexicon))


def _examples(lexicon: Lexicon) -> Arrays:
    return count(examples(lexicon))


def _shipped() -> Arrays:
    return load_shipped(FILE.name).arrays
