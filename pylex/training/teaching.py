"""Lets `contextual` teach: it labels the words of recent text that it is sure of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from pylex._support.cache import Arrays
from pylex._support.model import Weights
from pylex._support.progress import progress
from pylex.lexicons import Sense
from pylex.methods import Method, make_source, shipped_model
from pylex.sources import Source
from pylex.text.tokens import Token
from pylex.training import masc
from pylex.training.curriculum import Curriculum
from pylex.training.examples import Example
from pylex.training.features import Features

_SURE = 0.8
# Keeping only so many uses of each sense favours the rare ones.
_MOST_USES, _MOST_UNAMBIGUOUS_USES = 20, 5


def teach(teacher: Method) -> Arrays:
    """Return the shipped teacher's labels for MASC, on words that have no other label."""
    curriculum, model = Curriculum([]), shipped_model(teacher)
    weights = model.profile(teacher.name, curriculum.lexicon)
    sources = list(map(make_source, teacher.sources))
    taken = {label[:3] for label in masc.model_labels()}
    texts = masc.labelled(curriculum.reader, held_out=False)
    found = [
        ((name, word.start, word.end, sense.id), ambiguous)
        for name, text in progress(list(texts.items()), "Labelling")
        for word, sense, ambiguous in _sure(
            Example(text, curriculum.lexicon, model), sources, weights
        )
        if (name, word.start, word.end) not in taken
    ]
    Random(0).shuffle(found)
    kept, uses = [], Counter[str]()
    for label, ambiguous in found:
        uses[label[-1]] += 1
        if uses[label[-1]] <= (_MOST_USES if ambiguous else _MOST_UNAMBIGUOUS_USES):
            kept.append(label)
    return dict(zip(masc.COLUMNS, map(np.array, zip(*sorted(kept), strict=True)), strict=True))


def _sure(
    example: Example, sources: Sequence[Source], weights: Weights
) -> Iterator[tuple[Token, Sense, bool]]:
    """Yield each plain word that has a sure sense, the sense, and whether the word has others."""
    if not len(example):
        return
    features = Features(example, sources)
    features.add_late(weights)
    contested = {place for rival in example.rivals.values() for place in rival.places}
    sizes = np.bincount(example.reading)[example.reading]
    for candidate in np.flatnonzero(features.belief(weights).chances > _SURE).tolist():
        word = example.spans[example.span[candidate]]
        if not (word.name or example.token[candidate] in contested):
            yield word, example.lexicon.sense(example.rows.item(candidate)), sizes[candidate] > 1
