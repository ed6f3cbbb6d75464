"""Adapts the shipped weights to a user's corpus, in the way that its size allows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pylex._support.model import Model
from pylex.corpora import Document, semcor
from pylex.errors import PylexError
from pylex.features.passage import GLOSSARY
from pylex.lexicons import Lexicon
from pylex.methods import DEFAULT, METHODS, Method, shipped_model
from pylex.solving import settings
from pylex.solving.answers import Answers, Display
from pylex.solving.labelling import with_labels
from pylex.sources.labels import Bank
from pylex.training import combined, corpora
from pylex.training.curriculum import Curriculum
from pylex.training.examples import Example, Labelled, examples
from pylex.training.few_shot import bank_of

if TYPE_CHECKING:
    from pylex._support.files import StrPath

LEAST_LABELS = 20
LARGE = 2000
"""With fewer labels than this, tables and weights would learn a corpus's accidents."""
_FOLDS = 4

Learner = Callable[[Sequence[Labelled]], Model]


def train(
    documents: Sequence[Document],
    lexicon: Lexicon,
    *,
    method: str = DEFAULT,
    encoder: StrPath | None = None,
) -> Model:
    """Return a model learned from the documents; the same input gives the same model.

    Its `notes["held out"]` has the percentage of held-out labels that are right `before` and
    `after`, unless the documents are all SemCor's. Raises PylexError if too few labels are senses
    of the lexicon, or an encoder is unusable.
    """
    if method not in ("combined", "contextual"):
        raise PylexError(f"Train the method 'combined' or 'contextual', not {method!r}.")
    chosen = METHODS[method]
    shipped, whole = shipped_model(chosen), settings.with_modern(lexicon)
    texts = corpora.from_documents(documents, settings.reader(whole))
    found = _checked(documents, examples(texts, whole, shipped), lexicon)
    own = [example.text for example in found if example.text.origin == "user"]
    standard = [example.text for example in found if example.text.origin == "semcor"]

    refit, comparable = _refitter(chosen, lexicon, standard, encoder)
    if not own:
        return refit([])

    def remember(texts: Sequence[Labelled]) -> Model:
        return _with_bank(shipped, chosen, texts, whole)

    def accuracy(model: Model, texts: Sequence[Labelled]) -> tuple[int, int]:
        return _right(
            chosen if comparable or model is not shipped else METHODS[DEFAULT],
            model,
            lexicon,
            texts,
        )

    def held_out(learn: Learner, folds: int) -> dict[str, float]:
        counts = np.zeros((2, 2))
        for fold in range(min(folds, len(own))):
            model = learn([text for n, text in enumerate(own) if n % _FOLDS != fold])
            counts += [accuracy(each, own[fold::_FOLDS]) for each in (shipped, model)]
        before, after = (100 * counts[:, 0] / counts[:, 1]).round(1).tolist()
        return {"before": before, "after": after, "labels": int(counts[0, 1])}

    def refit_and_remember(texts: Sequence[Labelled]) -> Model:
        return _with_bank(refit(texts), chosen, texts, whole, glossary_only=True)

    learn: Learner = refit_and_remember
    large = sum(len(text.labels) for text in own) >= LARGE
    scores = held_out(learn, 1) if large or standard or not comparable else None
    if comparable and not standard and not (scores and scores["after"] > scores["before"]):
        learn, scores = remember, held_out(remember, _FOLDS)
    model = learn(own)
    return Model(model.profiles, model.arrays, {**model.notes, "held out": scores})


def _checked(
    documents: Sequence[Document], found: list[Example], lexicon: Lexicon
) -> list[Example]:
    labels = sum(len(set(example.span[example.exact])) for example in found)
    if labels < LEAST_LABELS or len(found) < _FOLDS:
        raise PylexError(
            f"Only {labels} of the corpus's labels are senses of their words in {lexicon.name}, "
            f"and training needs {LEAST_LABELS} in several sentences. "
            "Check the lexicon, and the ids with `pylex senses`. For fewer, use --labels."
        )
    corpora.warn_of_unused_labels(documents, found)
    return found


def _refitter(
    method: Method, lexicon: Lexicon, standard: Sequence[Labelled], encoder: StrPath | None
) -> tuple[Learner, bool]:
    """Return what learns a method's tables or head anew, and whether the shipped ones could do."""
    whole = settings.with_modern(lexicon)
    if method.encodes:
        from pylex.training import contextual

        encoders = contextual.Encoders(encoder)
        comparable = encoders.are_shipped(lexicon)
        return lambda own: contextual.refit(encoders, standard, own, whole), comparable

    def refit(own: Sequence[Labelled]) -> Model:
        known = shipped_model(method).knows(lexicon)
        # Tables from a user's documents alone would be far worse than those that they replace.
        base = standard or corpora.from_documents(semcor() if known else [], settings.reader(whole))
        curriculum = Curriculum([])
        further = [*curriculum.recent, *curriculum.written()] if known else []
        return combined.refit([*base, *own], further, whole)

    return refit, True


def _with_bank(
    model: Model,
    method: Method,
    texts: Sequence[Labelled],
    lexicon: Lexicon,
    *,
    glossary_only: bool = False,
) -> Model:
    """Return the model with the texts' labels kept, to be used as `--labels` would use them."""
    full = shipped_model(method).overlaid(model)
    sources, banks, concepts = list(map(settings.source, method.sources)), [], []
    for example in examples(texts, lexicon, full):
        if not glossary_only or (example.standing[example.exact] == GLOSSARY).any():
            bank, candidates = bank_of(example, sources)
            banks.append(bank)
            concepts += [lexicon.sense(row).concept for row in example.rows[candidates].tolist()]
    if not banks:
        return model
    # The vectors that came with a head stay with the release that has that head.
    arrays = {name: array for name, array in model.arrays.items() if not name.startswith("ready.")}
    notes = {**model.notes, "labelled": list(dict.fromkeys(concepts))[:15]}
    return replace(model, arrays={**arrays, **Bank.joined(banks).arrays()}, notes=notes)


def _right(
    method: Method, model: Model, lexicon: Lexicon, texts: Sequence[Labelled]
) -> tuple[int, int]:
    """Return how many of the texts' labels a model gets right, and how many there are."""
    model = shipped_model(method).overlaid(model)
    pipeline = settings.pipeline(method, lexicon, model, model.weights(method.name, lexicon), 0)
    pipeline = with_labels(pipeline, [], settings.reader(pipeline.lexicon))
    display, right = Display(pipeline.unit, calibrated=False), 0
    solved = pipeline.run([text.segments] for text in texts)
    sentences = (sentence for each in solved for sentence in Answers(each, display).sentences())
    owners = (text for text in texts for _ in text.segments)
    for text, sentence in zip(owners, sentences, strict=True):
        for word in sentence.words:
            label = text.labels.get((word.start, word.end))
            right += bool(label and word.sense.id in label.senses)
    return right, sum(len(text.labels) for text in texts)
