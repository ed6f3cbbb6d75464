"""Checks a tagger's settings, and shares what is slow to make between taggers that agree."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np

from pylex._support.files import LEXICON, StrPath
from pylex._support.model import Model, Weights, load_model
from pylex.errors import PylexError
from pylex.features.findings import NO_FIT
from pylex.lexicons import Lexicon, open_lexicon
from pylex.lexicons.opening import MODERN_NAME, unlinked
from pylex.methods import DEFAULT, SOLVERS, Method, make_source
from pylex.solving.pipeline import Pipeline
from pylex.sources import Source
from pylex.text import Reader

_built_in = lru_cache(make_source)


def adapted(
    method: Method, solver: str | None, without: Iterable[str], more: Iterable[Source | str]
) -> Method:
    """Return a method with another solver or other sources. Raises PylexError for a bad one."""
    if solver not in (None, *SOLVERS):
        raise PylexError(f"There is no solver {solver!r}. Choose from {', '.join(SOLVERS)}.")
    unwanted = [without] if isinstance(without, str) else list(without)
    added = [more] if isinstance(more, str | Source) else list(more)
    for each in (*method.sources, *added):
        if not isinstance(each, str | Source):
            raise PylexError(f"A source is an instance of a subclass of Source, not {each!r}.")
    names = [each if isinstance(each, str) else each.name for each in method.sources]
    for name in unwanted:
        if name not in (*names, *method.optional):
            raise PylexError(
                f"The method {method.name!r} has no source {name!r}. It has {', '.join(names)}."
            )
    for each in added:
        # It would be given the built-in source's weights.
        if method.trained and isinstance(each, Source) and each.name in names:
            raise PylexError(f"A built-in source is named {each.name!r}. Rename yours.")
        if method.trained and isinstance(each, str) and each not in (*names, *method.optional):
            raise PylexError(
                f"The method {method.name!r} has no weights for a source {each!r}. "
                f"It can add {', '.join(method.optional) or 'none'}."
            )
    added = [each for each in added if each not in names]
    kept = (each for name, each in zip(names, method.sources, strict=True) if name not in unwanted)
    return method._replace(sources=(*kept, *added), solver=solver or method.solver)


def check_training(method: Method, weights: object, labels: object, threshold: object) -> None:
    """Raise PylexError unless the method can use these weights, labels and threshold."""
    if not (isinstance(threshold, int | float) and 0 <= threshold <= 1):
        raise PylexError(f"A threshold is a confidence from 0 to 1, not {threshold!r}.")
    if not method.trained and (threshold or weights or labels is not None):
        raise PylexError(
            f"The method {method.name!r} is not trained, so it takes no weights or labels and has "
            f"no confidence to set a threshold on. Use {DEFAULT!r}."
        )


def calibrated(method: Method, lexicon: Lexicon, model: Model, threshold: float) -> bool:
    """Say whether confidence has a basis. Raises PylexError for a threshold where it has none."""
    if lexicon.language == "english" or model.knows(lexicon):
        return bool(method.trained)
    if threshold:
        raise PylexError(
            f"pylex was trained on English, so in {lexicon.language.title()} it has no confidence "
            "to set a threshold on. Train it on a labelled corpus first."
        )
    return False


def pipeline(
    method: Method, lexicon: Lexicon, model: Model, weights: Weights, seed: int
) -> Pipeline:
    """Return a method ready to run. Raises PylexError if one of its sources cannot."""
    sources = list(map(source, method.sources))
    for each in sources:
        each.prepare(model)
    doubts = frozenset(doubt for each in sources for doubt in each.doubts if doubt in weights)
    # A use that a modern sense wins has no sense that fits, so those go with that doubt.
    whole = with_modern(lexicon) if NO_FIT in doubts else lexicon
    listed = None if whole is lexicon else lexicon
    return Pipeline(
        whole, model, sources, weights, method.solver, seed, method.every_word, doubts, listed
    )


def source(given: str | Source) -> Source:
    """Return a source, or the built-in one of that name."""
    return _built_in(given) if isinstance(given, str) else given


def with_modern(lexicon: Lexicon) -> Lexicon:
    """Return WordNet and its layers with the modern senses on top, or any other as it is."""
    names = [layer.name for layer in lexicon.layers]
    if "wordnet" not in names or MODERN_NAME in names:
        return lexicon
    return _with_modern(lexicon, lexicon.name)


@lru_cache(maxsize=8)
def _with_modern(lexicon: Lexicon, name: str) -> Lexicon:
    return open_lexicon([lexicon, MODERN_NAME])


def reader(lexicon: Lexicon) -> Reader:
    """Return the reader of text for a lexicon."""
    return _reader(lexicon, lexicon.name)  # Equal lexicons may go by different names.


def as_trained(lexicon: Lexicon, weights: StrPath | None) -> Lexicon:
    """Return the lexicon with the ids that a user's weights know its concepts by."""
    if not weights or not (model := load_model([weights])).notes.get("unlinked"):
        return lexicon
    own = unlinked(lexicon)
    return own if "concepts" not in model.notes or model.knows(own) else lexicon


def trained(
    method: Method, lexicon: Lexicon, weights: StrPath | None, encoder: StrPath | None
) -> tuple[Model, Weights]:
    """Return a method's model and weights. Raises PylexError if a user's do not fit."""
    if encoder and not method.encodes:
        raise PylexError(f"The method {method.name!r} takes no encoder. Use 'contextual'.")
    files: list[StrPath] = [LEXICON / name for name in method.trained]
    if weights:
        load_model([weights]).check(method.name, lexicon, weights)
        files.append(weights)
    return _trained(method.name, lexicon, tuple(map(_version, files)), str(encoder or ""))


@lru_cache(maxsize=8)
def _reader(lexicon: Lexicon, name: str) -> Reader:
    return Reader(lexicon)


@lru_cache(maxsize=16)
def _trained(
    method: str, lexicon: Lexicon, files: tuple[tuple[Path, object], ...], encoder: str
) -> tuple[Model, Weights]:
    model = load_model(
        [path for path, _ in files], {"chosen_encoder": encoder} if encoder else None
    )
    weights = model.weights(method, lexicon)
    return model, {s: {f: np.array(w) for f, w in own.items()} for s, own in weights.items()}  # type: ignore[misc]


def _version(file: StrPath) -> tuple[Path, object]:
    """Return a file's path, with something that changes whenever the file does."""
    path = Path(file).absolute()
    return path, path.is_file() and (path.stat().st_mtime_ns, path.stat().st_size)
