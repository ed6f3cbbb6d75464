"""Dictionaries: read from any source into one model, compiled once, and opened at once."""

from collections.abc import Mapping, Sequence
from functools import cache as once
from typing import Any

from pylex import cache
from pylex.files import StrPath
from pylex.lexicons import store, wordnet
from pylex.lexicons.languages import language as get_language
from pylex.lexicons.lexicon import Lexicon
from pylex.lexicons.sense import PARTS_OF_SPEECH, Sense
from pylex.lexicons.words import fold

__all__ = ["PARTS_OF_SPEECH", "Lexicon", "LexiconSpec", "Sense", "fold", "open_lexicon"]

Source = StrPath | Mapping[str, Any] | Lexicon
LexiconSpec = Source | Sequence[Source]


def open_lexicon(spec: LexiconSpec = "wordnet", *, language: str | None = None) -> Lexicon:
    """Return a lexicon."""
    if isinstance(spec, Lexicon):
        return spec
    return _wordnet()


@once
def _wordnet() -> Lexicon:
    folder = cache.folder(
        "wordnet-3.0-1", lambda path: store.write(path, wordnet.senses(), get_language("english"))
    )
    return Lexicon([store.Store(folder, "wordnet")])
