"""Trains `combined` and `wilks-stevenson-full`: the sources' tables, and then their weights."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

from pylex._support.cache import Arrays
from pylex._support.model import Model, Weights, load_shipped
from pylex.lexicons import Lexicon
from pylex.lexicons.opening import bare
from pylex.methods import METHODS, Method, make_source, shipped_model
from pylex.training.curriculum import Curriculum
from pylex.training.examples import Example, Labelled, examples
from pylex.training.few_shot import learn_label_weights
from pylex.training.glossaries import glossary_examples, learn_glossary_weights
from pylex.training.weights import learn_optional, learn_weights, with_doubts

COMBINED, FULL = METHODS["combined"], METHODS["wilks-stevenson-full"]
_SAMPLE = 15


def word_vectors() -> Arrays:
    """Return the shipped word vectors."""
    return load_shipped("word_vectors.npz").arrays


def learn_tables(method: Method, texts: Sequence[Labelled], lexicon: Lexicon) -> Model:
    """Return the word vectors, and the arrays that a method's sources learn from the texts."""
    found = examples(texts, lexicon, Model(arrays=word_vectors(), fingerprint=_vectors_name()))
    found = [example for example in found if example.exact.any()]
    arrays = dict(word_vectors())
    for source in map(make_source, (*method.sources, *method.optional)):
        for learner in source.learns:
            arrays |= resolve_name(learner)(found)
    return Model(arrays=arrays, notes=lexicon_notes(found))


def _vectors_name() -> str:
    return load_shipped("word_vectors.npz").fingerprint


def lexicon_notes(found: Sequence[Example]) -> dict[str, Any]:
    """Return what tells whether a lexicon is the one that the examples are labelled with."""
    lexicon = found[0].lexicon
    rows = Counter(row for e in found if e.text.natural for row in e.rows[e.exact].tolist())
    concepts = dict.fromkeys(lexicon.sense(row).concept for row, _ in rows.most_common(_SAMPLE))
    return {"concepts": list(concepts), "language": lexicon.language}


def with_fragments(texts: Sequence[Labelled]) -> list[Labelled]:
    """Return the texts, and half of them again in fragments, as a query or a title would be."""
    return [*texts, *(text.fragmented() for text in texts[::2])]


def with_documents(texts: Sequence[Labelled]) -> list[Labelled]:
    """Return the texts, half of the modern ones as documents, lest their length give them away."""
    return [
        replace(text, apart=False) if text.origin == "modern" and number % 2 else text
        for number, text in enumerate(texts)
    ]


def learn_profile(
    method: Method, found: Sequence[Example], start: Weights | None = None
) -> Weights:
    """Return all of a method's weights for the general senses, and for doubts and labels."""
    weights, features = learn_weights(method.sources, found, start)
    weights = {
        **with_doubts(weights, features),
        **learn_optional(method.optional, features, weights),
    }
    return {**weights, **learn_label_weights(method.sources, features, weights)}


def partial_tables(curriculum: Curriculum) -> Model:
    """Return tables that have not seen a quarter of the documents, or the held-out sentences."""
    taught = [text for number, text in enumerate(curriculum.running) if number % 4]
    taught += [*curriculum.recent, *curriculum.taught]
    return learn_tables(COMBINED, taught, curriculum.partial_lexicon)


def learn_profiles(curriculum: Curriculum, partial: Model) -> dict[str, Weights]:
    """Return the weights of both methods, for every kind of dictionary."""
    running = [*curriculum.running[::4], *curriculum.development]
    held_out = [*with_fragments(running), *with_documents(curriculum.held_out)]
    held_out += curriculum.recent_held_out
    general = learn_profile(COMBINED, examples(held_out, curriculum.partial_lexicon, partial))
    layered = glossary_examples([*running, *curriculum.held_out], curriculum.modern, partial)
    # The other weights have fewer features, which half of the documents are enough for.
    fewer = with_fragments(running[::2])
    full, _ = learn_weights(FULL.sources, examples(fewer, curriculum.general, partial))
    untrained = Model(arrays=word_vectors(), fingerprint=_vectors_name())
    unknown = as_if_unknown([*fewer, *curriculum.held_out[::4]], curriculum.general, untrained)
    return {
        COMBINED.name: general,
        f"{COMBINED.name}/glossary": learn_glossary_weights(COMBINED.sources, layered, general),
        f"{COMBINED.name}/untrained": learn_profile(COMBINED, unknown),
        FULL.name: full,
        **_foreign(curriculum, running, layered),
    }


def as_if_unknown(texts: Sequence[Labelled], lexicon: Lexicon, model: Model) -> list[Example]:
    """Return the texts over a bare copy of the lexicon, and some of them over the lexicon itself.

    One set of weights then serves dictionaries with and without counts, subjects and references.
    """
    return examples(texts, bare(lexicon), model) + examples(texts[::3], lexicon, model)


def _foreign(
    curriculum: Curriculum, running: Sequence[Labelled], layered: Sequence[Example]
) -> dict[str, Weights]:
    """Return weights for other languages, learned on English with no word vectors or doubts."""
    nothing = Model(fingerprint="")
    found = as_if_unknown(with_fragments(running[::3]), curriculum.general, nothing)
    sources = [source for source in map(make_source, COMBINED.sources) if not source.doubts]
    general, features = learn_weights(sources, found)
    general = {**general, **learn_label_weights(sources, features, general)}
    found = [Example(example.text, example.lexicon, nothing) for example in layered[::2]]
    return {
        f"{COMBINED.name}/untrained/foreign": general,
        f"{COMBINED.name}/glossary/foreign": learn_glossary_weights(sources, found, general),
    }


def final_model(curriculum: Curriculum, profiles: dict[str, Weights]) -> Model:
    """Return the weights, with tables that are learned again from all the texts."""
    tables = learn_tables(COMBINED, curriculum.everything(), curriculum.lexicon)
    return Model(profiles, tables.arrays, tables.notes)


def refit(running: Sequence[Labelled], further: Sequence[Labelled], lexicon: Lexicon) -> Model:
    """Return tables learned from all the texts, and weights drawn towards the shipped ones.

    A feature that the shipped weights for this lexicon lack starts from nothing: what it is worth
    with tables from SemCor says little of what it is worth with tables from these texts.
    """
    shipped = shipped_model(COMBINED)
    taught = [text for number, text in enumerate(running) if number % 4]
    partial = learn_tables(COMBINED, [*taught, *further], lexicon)
    found = examples(with_fragments(running[::4]), lexicon, partial)
    profiles = {
        method.name: learn_weights(method.sources, found, shipped.profile(method.name, lexicon))[0]
        for method in (COMBINED, FULL)
    }
    tables = learn_tables(COMBINED, [*running, *further], lexicon)
    return Model(profiles, tables.arrays, tables.notes)
