"""Reads what a recogniser offers for each position."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from math import isfinite, log
from numbers import Real
from typing import Any, Literal, cast

import numpy as np

from pylex.errors import PylexError

Position = str | Mapping[str, float] | Iterable[str | tuple[str, float]]
"""A word that is certain, or candidate words, with or without the recogniser's scores."""
Scale = Literal["probability", "log"]

MOST_CANDIDATES = 50
LONGEST_WORD = 200
LARGEST_TEXT = 100_000
"""The work on a position grows as the square of its candidates; this limits the sum."""

# The log odds against its best rival that stand for a candidate's having no chance.
_LEAST = -30.0
_NUMBER = re.compile(r"\s*-?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?\s*")


def read_positions(positions: Iterable[Position], scale: Scale | None) -> list[dict[str, float]]:
    """Return each position's words, sorted, with the recogniser's log odds against its best.

    Raises PylexError, naming the position, for anything malformed.

    >>> read_positions(["a", {"tank": -0.5, "bank": -2.0}], None)
    [{'a': 0.0}, {'bank': -1.5, 'tank': 0.0}]
    """
    if scale not in (None, "probability", "log"):
        raise PylexError(f"Scores are on the scale 'probability' or 'log', not {scale!r}.")
    if isinstance(positions, str | Mapping) or not isinstance(positions, Iterable):
        raise PylexError("Expected a list of positions, such as ['the', ['bank', 'tank']].")
    offered, size = [], 0
    for number, position in enumerate(positions, 1):
        try:
            offered.append(_offered(position, scale))
        except ValueError as error:
            raise PylexError(f"Position {number} {error}.") from None
        if (size := size + len(offered[-1]) ** 2) > LARGEST_TEXT:
            raise PylexError(
                "This text is over the limit, which is 4,000 positions of 5 candidates, or 1,000 "
                "of 10. Give it a few sentences at a time."
            )
    negative = any(score and score < 0 for words in offered for _, score in words)
    return [_odds(words, logs=scale == "log" or negative) for words in offered]


def _offered(position: object, scale: Scale | None) -> list[tuple[str, float | None]]:
    if isinstance(position, str | bytes) or not isinstance(position, Iterable):
        position = [position]
    elif isinstance(position, Mapping):
        named = isinstance(_fields(position).get("word"), str)
        position = [position] if named else position.items()
    words = list(map(_candidate, position))
    if not 1 <= len(words) <= MOST_CANDIDATES:
        raise ValueError(f"has {len(words)} candidates; give 1 to {MOST_CANDIDATES}")
    if len({score is None for _, score in words}) > 1:
        raise ValueError("has scores for some candidates only; give them for all or none")
    if scale == "probability" and any(score and score < 0 for _, score in words):
        raise ValueError("has a negative probability")
    return words


def _candidate(candidate: object) -> tuple[str, float | None]:
    match _fields(candidate) if isinstance(candidate, Mapping) else candidate:
        case {"word": word, "score": number}:
            return _candidate((word, number))
        case {"word": word, **others} if not others:
            return _candidate((word, None))
        case dict():
            raise ValueError(f"has {candidate!r:.60}; name its fields 'word' and 'score'")
        case (str(word), str(number)) if _NUMBER.fullmatch(number):
            return _candidate((word, float(number)))
        case str(word) | (str(word), None):
            score = None
        case (str(word), Real() as number) if not isinstance(number, bool):
            if not -1e300 < cast(float, number) < 1e300 and number != -np.inf:
                raise ValueError(f"gives {word!r:.40} the score {number!r:.20}")
            score = float(number)
        case _:
            raise ValueError(f"has {candidate!r:.60}, which is not a word or a word with a number")
    if not 0 < len(word := " ".join(word.split())) <= LONGEST_WORD:
        raise ValueError(f"has a candidate that is empty or over {LONGEST_WORD} characters")
    return word, score


def _fields(record: Mapping[Any, object]) -> dict[str, object]:
    return {str(key).strip().lower(): value for key, value in record.items()}


def _odds(words: Sequence[tuple[str, float | None]], *, logs: bool) -> dict[str, float]:
    odds: dict[str, float] = {}
    # A fixed order keeps the result from depending on the order of listing; lower case wins ties.
    for word, score in sorted(words, key=lambda pair: (pair[0].lower(), pair[0].swapcase())):
        if score is None:
            odds[word] = 0.0
        else:
            value = score if logs else log(score) if score else -np.inf
            odds[word] = float(np.logaddexp(odds.get(word, -np.inf), value))
    if not isfinite(best := max(odds.values())):
        return dict.fromkeys(odds, 0.0)
    return {word: max(value - best, _LEAST) for word, value in odds.items()}
