"""Remember a function's results for a lexicon, without keeping every lexicon open."""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from typing import TypeVar

from pylex.lexicons.lexicon import Lexicon

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_LEXICONS = 8


def per_lexicon(
    size: int,
) -> Callable[[Callable[[Lexicon, Key], Value]], Callable[[Lexicon], Callable[[Key], Value]]]:
    """Return a decorator that turns `f(lexicon, key)` into `f(lexicon)(key)`, which remembers.

    It keeps `size` results for each of the lexicons used last. One large `lru_cache` would hold
    on to thousands of lexicons, and so to their files.
    """

    def decorate(
        function: Callable[[Lexicon, Key], Value],
    ) -> Callable[[Lexicon], Callable[[Key], Value]]:
        return lru_cache(_LEXICONS)(lambda lexicon: lru_cache(size)(partial(function, lexicon)))

    return decorate
