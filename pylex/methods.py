"""Methods are data: a choice of knowledge sources, their weights and a solver."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from pylex.errors import PylexError

if TYPE_CHECKING:
    from pylex._support.model import Model
    from pylex.sources import Source

SOLVERS = ("clpfd", "exhaustive", "annealing")

SOURCES = {
    "overlap": "pylex.sources.papers:SharedStems",
    "repeats": "pylex.sources.papers:Repeats",
    "normalised-repeats": "pylex.sources.papers:NormalisedRepeats",
    "lesk": "pylex.sources.papers:Lesk",
    "tag-filter": "pylex.sources.papers:TagFilter",
    "likeliest-reading": "pylex.sources.papers:LikeliestReading",
    "part-of-speech": "pylex.sources.part_of_speech:PartOfSpeech",
    "frequency": "pylex.sources.frequency:Frequency",
    "definitions": "pylex.sources.definitions:Definitions",
    "domains": "pylex.sources.domains:Domains",
    "collocates": "pylex.sources.collocates:Collocates",
    "preferences": "pylex.sources.preferences:Preferences",
    "dictionary-collocates": "pylex.sources.usage:DictionaryCollocates",
    "dictionary-preferences": "pylex.sources.preferences:DictionaryPreferences",
    "discourse": "pylex.sources.discourse:Discourse",
    "glossary": "pylex.sources.glossary:Glossary",
    "concepts": "pylex.sources.concepts:Concepts",
    "names": "pylex.sources.names:Names",
    "multiwords": "pylex.sources.multiwords:Multiwords",
    "fit": "pylex.sources.fit:Fit",
    "encoder": "pylex.sources.encoder:Encoder",
}


class Method(NamedTuple):
    """A way to tag.

    >>> Method("chip-annealed", ("overlap",), solver="annealing").solver
    'annealing'
    """

    name: str
    sources: tuple[str | Source, ...]
    """Built-in sources by name, and sources of your own."""
    solver: str = "clpfd"
    trained: tuple[str, ...] = ()
    """The shipped files that hold this method's weights; without any, every weight is 1."""
    every_word: bool = False
    """Whether all words off the stop list take a sense, as in 1993, or only content words."""
    optional: tuple[str, ...] = ()
    """The built-in sources that it has weights for, but that run only when they are asked for."""
    encodes: bool = False
    """Whether it runs an encoder, which the user may choose."""


_PROPOSED = (
    *("part-of-speech", "definitions", "domains"),
    *("dictionary-collocates", "dictionary-preferences"),
)
# The glossary comes first, since the other late evidence builds on the level that it sets.
_COMBINED = (
    *("glossary", "part-of-speech", "frequency", "definitions", "collocates", "concepts"),
    *("discourse", "names", "multiwords", "fit"),
)
_OPTIONAL = ("domains", "preferences")
_WEIGHTS = ("word_vectors.npz", "combined.npz")

METHODS = {
    method.name: method
    for method in (
        Method("combined", _COMBINED, trained=_WEIGHTS, optional=_OPTIONAL),
        Method(
            "contextual",
            (*_COMBINED, "encoder"),
            trained=(*_WEIGHTS, "contextual.npz"),
            optional=_OPTIONAL,
            encodes=True,
        ),
        Method("chip", ("overlap",), every_word=True),
        Method("chip-pos", ("tag-filter", "overlap"), every_word=True),
        Method("cowie", ("repeats",), solver="annealing"),
        Method("wilks-stevenson", ("tag-filter", "normalised-repeats"), solver="annealing"),
        Method("wilks-stevenson-full", _PROPOSED, trained=_WEIGHTS),
        Method("lesk", ("lesk",)),
        Method("first-sense", ("likeliest-reading",)),
    )
}
DEFAULT = "combined"


def find_method(method: str | Method) -> Method:
    """Return the method of that name. Raises PylexError if there is none."""
    if isinstance(method, Method):
        return method
    if method not in METHODS:
        raise PylexError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    return METHODS[method]


def make_source(source: str | Source) -> Source:
    """Return the built-in source of that name. Raises PylexError if there is none."""
    if not isinstance(source, str):
        return source
    if source not in SOURCES:
        raise PylexError(f"There is no source {source!r}. Choose from {', '.join(SOURCES)}.")
    made: Source = resolve_name(SOURCES[source])()
    return made


def shipped_model(method: Method) -> Model:
    """Return what pylex ships for a method."""
    from pylex._support.model import load_shipped

    return load_shipped(*method.trained)
