"""Remember a function's results for a lexicon, without keeping every lexicon open."""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial, wraps
from typing import TypeVar

from pylex.lexicons.lexicon import Lexicon

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_LEXICONS = 8


def per_lexicon(
    size: int,
) -> Callable[[Callable[[Lexicon, Key], Value]], Callable[[Lexicon, Key], Value]]:
    """Return a decorator that keeps `size` results for each of the lexicons used last.

    One large `lru_cache` would hold on to thousands of lexicons, and so to their files.
    """

    def decorate(function: Callable[[Lexicon, Key], Value]) -> Callable[[Lexicon, Key], Value]:
        @lru_cache(_LEXICONS)
        def memo(lexicon: Lexicon) -> Callable[[Key], Value]:
            return lru_cache(size)(partial(function, lexicon))

        return wraps(function)(lambda lexicon, key: memo(lexicon)(key))

    return decorate
