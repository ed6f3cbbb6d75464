"""Learns the weights of `combined` and `wilks-stevenson-full` from a labelled corpus."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from pylex._support.files import LEXICON
from pylex._support.model import Model, load_model
from pylex.corpora import Document, semcor
from pylex.errors import PylexError
from pylex.lexicons import Lexicon, opening
from pylex.methods import METHODS
from pylex.training.collocations import learn_tables
from pylex.training.examples import Example, examples, from_semcor, warn_of_unused_labels
from pylex.training.weights import learn_weights
from pylex.training.word_vectors import word_vectors

_COMBINED, _FULL = METHODS["combined"], METHODS["wilks-stevenson-full"]
_LEAST_LABELS = 20
_SAMPLE = 15


def train(documents: Sequence[Document], lexicon: Lexicon, *, afresh: bool = False) -> Model:
    """Return a model learned from the documents; the same input gives the same model.

    It starts from the shipped weights, and adds SemCor if the lexicon has WordNet's senses.
    `afresh` starts from nothing, and also learns word vectors and other dictionaries' weights.
    Raises PylexError if too few labels are senses of the lexicon.
    """
    shipped = None if afresh else load_model([LEXICON / name for name in _COMBINED.trained])
    start = _start(shipped, lexicon) if shipped else Model(arrays=word_vectors(lexicon))
    lessons = _lessons(documents, lexicon, start)
    # Tables from a few documents alone would be far worse than the ones that they replace.
    if shipped and shipped.knows(lexicon) and not any(map(from_semcor, documents)):
        lessons = [*examples(semcor("train"), lexicon, start), *lessons]
    concepts = Counter(e.senses[c].concept for e in lessons for c in np.flatnonzero(e.right))
    notes = {"concepts": [concept for concept, _ in concepts.most_common(_SAMPLE)]}

    # Tables fit their own documents too well, so weights are learned on documents kept from them.
    kept = lessons[::4]
    partial = learn_tables([lesson for lesson in lessons if lesson not in kept])
    model = Model(arrays={**start.arrays, **partial}, notes=notes)
    # The weights must suit a query or a title too, which has little context or none.
    kept += [lesson.fragmented() for lesson in kept[::2]]
    profiles = {
        method.name: learn_weights(
            method.sources, [e.under(model) for e in kept], start.profiles.get(method.name)
        )
        for method in (_COMBINED, _FULL)
    }
    if afresh:
        unknown = as_if_unknown(kept, lexicon)
        profiles[f"{_COMBINED.name}/untrained"] = learn_weights(_COMBINED.sources, unknown)
        unvectored = [lesson.under(Model(fingerprint="")) for lesson in unknown[::2]]
        profiles[f"{_COMBINED.name}/foreign"] = learn_weights(_COMBINED.sources, unvectored)
    return Model(profiles, {**start.arrays, **learn_tables(lessons)}, notes)


def _lessons(documents: Sequence[Document], lexicon: Lexicon, model: Model) -> list[Example]:
    lessons = list(examples(documents, lexicon, model))
    labels = sum(len(set(lesson.span[lesson.right])) for lesson in lessons)
    if labels < _LEAST_LABELS or len(lessons) < 2:
        raise PylexError(
            f"Only {labels} of the corpus's labels are senses of their words in {lexicon.name}, "
            f"and training needs {_LEAST_LABELS} in several sentences. "
            "Check the lexicon, and the ids with `pylex senses`."
        )
    warn_of_unused_labels(documents, lessons)
    return lessons


def _start(shipped: Model, lexicon: Lexicon) -> Model:
    """Return the shipped word vectors, and the weights that best suit the lexicon."""
    trained, fitting = shipped.profiles[_COMBINED.name], shipped.weights(_COMBINED.name, lexicon)
    combined = {source: {**trained[source], **fitting.get(source, {})} for source in trained}
    words = {name: array for name, array in shipped.arrays.items() if name.startswith("words.")}
    return Model({_COMBINED.name: combined, _FULL.name: shipped.profiles[_FULL.name]}, words)


def as_if_unknown(lessons: Sequence[Example], lexicon: Lexicon) -> list[Example]:
    """Return the lessons with no trained tables: most over a bare glossary, some as they are.

    One set of weights then serves dictionaries with and without counts, subjects and references.
    """
    bare = opening.bare(lexicon)
    return [*(e.under(e.model, bare) for e in lessons), *(e.under(e.model) for e in lessons[::3])]
