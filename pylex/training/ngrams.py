"""Builds the shipped counts of English words and word classes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from pylex._support.files import StrPath
from pylex._support.model import Model
from pylex.features.arrays import Floats, Ints
from pylex.lattice.counts import DISTANCES, count, numbered, packed, pieces
from pylex.lattice.ngrams import STEPS, definitions, examples, shape
from pylex.text.forms import Forms

if TYPE_CHECKING:
    from pylex.corpora import Document
    from pylex.lexicons import Lexicon

# So many of the commonest words are each a class of their own.
_OWN_CLASS = 150
# A reading with less than a sixth of a word's uses does not shape its class.
_LEAST_FIT = -1.8
_SMOOTHING = 2.5


def train(documents: Iterable[Document], lexicon: Lexicon, path: StrPath) -> None:
    """Count the documents' words, class them by the lexicon, and save both."""
    sentences = [
        [piece for token in sentence for piece in pieces(token.text)]
        for document in documents
        for sentence in document.sentences
    ]
    common = set(numbered(sentences)[0][:_OWN_CLASS])
    words, stream = numbered([*sentences, *examples(lexicon), *definitions(lexicon)])
    shapes = [shape(ending) for ending in ("", "ed", "ing", "ly", "s")]
    forms = Forms(lexicon)
    names = [(word, "") if word in common else _class(word, forms) for word in words]
    names += [(name, "") for name in shapes]
    broad, narrow = _numbers([name for name, _ in names]), _numbers(names)
    parents = np.zeros(narrow.max() + 1, int)
    parents[narrow] = broad
    arrays = count(sentences)
    order = np.argsort([*words, *shapes])  # Sorted words compress better.
    arrays["classed"] = packed(sorted([*words, *shapes]))
    arrays["classes"] = narrow[order].astype(np.uint16)
    for distance in DISTANCES:
        expected = _ratios(broad, stream, distance, 1.0)[np.ix_(parents, parents)]
        ratios = np.log(_ratios(narrow, stream, distance, expected))
        arrays[f"ratios{distance}"] = np.rint(STEPS * ratios).astype(np.int8)
    Model(arrays=arrays).save(path)


def _class(word: str, forms: Forms) -> tuple[str, str]:
    """Return a word's parts of speech and inflection, and its likeliest sense's supersense."""
    form = forms.get(word)
    if not form.readings:
        return shape(word), ""
    kinds = sorted({(r.pos, r.lemma != word) for r in form.readings if r.fit > _LEAST_FIT})
    ending = word[-1] if word[-1] in "sgd" and any(inflected for _, inflected in kinds) else ""
    lemma, pos, _ = max(form.readings, key=lambda reading: reading.fit)
    sense = next(sense for _, sense in forms.lexicon.entry(lemma) if sense.pos == pos)
    return f"{kinds} {ending}", sense.supersense or ""


def _numbers(names: Sequence[object]) -> Ints:
    numbers = {name: number for number, name in enumerate(sorted(set(names), key=str))}
    return np.array([numbers[name] for name in names])


def _ratios(classes: Ints, stream: Ints, distance: int, expected: Floats | float) -> Floats:
    """Return how much likelier than by chance classes are so far apart, drawn to `expected`."""
    seen = np.zeros((classes.max() + 1,) * 2)
    np.add.at(seen, (classes[stream[:-distance]], classes[stream[distance:]]), 1)
    chance = np.outer(seen.sum(1), seen.sum(0)) / seen.sum()
    return np.asarray(expected * (seen + _SMOOTHING) / (chance * expected + _SMOOTHING))
