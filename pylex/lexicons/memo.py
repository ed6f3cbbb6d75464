"""Remember a function's results, in bounded memory."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from pylex.lexicons.lexicon import Lexicon

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_LEXICONS = 8


class Memo(dict[Key, Value]):
    """A function's results, which are quicker to look up and smaller than `lru_cache`'s.

    When it is full, it forgets the later half: common words are those that a text uses first.

    >>> Memo(str.upper, 100)["bank"]
    'BANK'
    """

    def __init__(self, function: Callable[[Key], Value], size: int) -> None:
        self._function, self._size = function, size

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._size:
            with suppress(KeyError):  # Other threads may be forgetting too.
                for _ in range(self._size // 2):
                    self.popitem()
        self[key] = value = self._function(key)
        return value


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
        return lru_cache(_LEXICONS)(
            lambda lexicon: Memo(partial(function, lexicon), size).__getitem__
        )

    return decorate
