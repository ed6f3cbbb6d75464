"""What a knowledge source can say about a passage's candidates."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import NDArray

if TYPE_CHECKING:
    from pylex.features.arrays import Ints


class Points(NamedTuple):
    """A feature's value for every candidate; minus infinity rules the candidate out."""

    feature: str
    values: NDArray[Any]
    absolute: bool = False
    """Whether it says how well a sense fits at all, and so bears on every doubt but NAME."""
    wide: bool = False
    """Whether it needs a whole text. Modern senses, taught by lone sentences, cannot refit it."""


NAME, NO_FIT, TOGETHER = "is a name", "no sense fits", "is a multiword"
"""What can be in doubt about a span, besides its sense."""


class Doubt(NamedTuple):
    """A feature of the log odds of a doubt. Each span takes the value of its leading candidate."""

    about: str
    feature: str
    values: NDArray[Any]


class Pairs(NamedTuple):
    """A feature's values for pairs of candidates in a sentence; minus infinity forbids a pair."""

    feature: str
    left: Ints
    right: Ints
    values: NDArray[Any]


class SpanPoints(NamedTuple):
    """Points for each span's being in use, whatever its sense. They tell only between rivals."""

    values: NDArray[Any]


class SpanPairs(NamedTuple):
    """Points for pairs of spans in a sentence being in use together, the earlier on the left."""

    left: Ints
    right: Ints
    values: NDArray[Any]


class SpanCues(NamedTuple):
    """The tokens responsible for spans' points, as pairs, the most telling first."""

    spans: Ints
    tokens: Ints


class Cues(NamedTuple):
    """The tokens responsible for candidates' points, as pairs, the most telling first."""

    candidates: Ints
    tokens: Ints


class Notes(NamedTuple):
    """What is responsible for candidates' points, where that is no word of the passage."""

    candidates: Sequence[int]
    texts: Sequence[str]


class Overlap(NamedTuple):
    """Asks Prolog to score the stems that the chosen senses of a sentence share.

    Without `weights` every two senses earn a point for each stem that they share. With a weight
    for each candidate, a stem earns the weights of the senses that hold it, less the largest.
    """

    stems: Sequence[Sequence[str]]
    """Each candidate's stems, without repeats."""
    weights: Sequence[int] | None = None


Finding = Points | Doubt | Pairs | Cues | Notes | Overlap | SpanPoints | SpanPairs | SpanCues
