"""Knowledge sources: each looks at a passage's candidates and gives them points."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations, product
from numbers import Real
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pylex._support.model import POINTS
from pylex.errors import PylexError
from pylex.features.findings import Finding, Pairs, Points

if TYPE_CHECKING:
    from pylex._support.model import Model
    from pylex.features.arrays import Floats, Ints
    from pylex.features.passage import Belief, Passage
    from pylex.lexicons.sense import Sense
    from pylex.text.tokens import Segment, Token


class Source:
    """A knowledge source. Name it, and override `score`, `link`, or `findings` for speed.

    >>> class Brief(Source):
    ...     name = "brief"
    ...     def score(self, sense, token, sentence):
    ...         return -len(sense.definition)
    """

    name = "source"
    batches = False
    """Whether several documents may share a passage, and get what each would get alone."""
    trained = False
    """Whether a trained method's weights must give its features their worth in points."""
    fixed: Mapping[str, float] = MappingProxyType({})
    """The points for a unit of those of its features that are not trained."""
    learns: tuple[str, ...] = ()
    """The functions, as `module:name`, that learn from examples the arrays that it reads."""
    doubts: tuple[str, ...] = ()
    """What it lets the solver decide besides senses: NAME, NO_FIT or TOGETHER."""
    revises = False
    """Whether the sources after it should see a belief that includes its late findings."""
    on_spans = False
    """Whether it has something to say even of a passage in which no span has senses."""
    unit = POINTS
    """How many of its points stand for one unit of log odds."""

    def prepare(self, model: Model) -> None:
        """Raise PylexError if the source cannot run; called when a Tagger is made."""

    def score(self, sense: Sense, token: Token, sentence: Segment) -> float:
        """Return the points for a token's taking this sense, or minus infinity to rule it out."""
        return 0

    def link(self, sense: Sense, other: Sense) -> float:
        """Return the points for a sense and a later one in the sentence being chosen together."""
        return 0

    def findings(self, passage: Passage) -> Iterator[Finding]:
        """Yield the evidence for a whole passage."""
        if type(self).score is not Source.score:
            senses, segments = passage.senses, passage.segments
            scores = [
                self.score(sense, passage.spans[span], segments[passage.sentence[place]])
                for sense, span, place in zip(senses, passage.span, passage.token, strict=True)
            ]
            yield Points("score", self._numbers(scores))
        if type(self).link is not Source.link:
            senses = passage.senses
            cells = [
                (left, right, value)
                for words in passage.sentences()
                for word, other in combinations(words, 2)
                for left, right in product(passage.candidates(word), passage.candidates(other))
                if (value := self.link(senses[left], senses[right]))
            ]
            lefts, rights, values = self._numbers([*chain(*cells)]).reshape(-1, 3).T
            yield Pairs("link", lefts.astype(int), rights.astype(int), values)

    def late_findings(self, passage: Passage, belief: Belief) -> Iterator[Finding]:
        """Yield the evidence that builds on what all sources' `findings` have made likely."""
        yield from ()

    def attends(self, sentences: Sequence[Segment]) -> Iterable[Token]:
        """Return the tokens that it must see in every reading, even inside a likely multiword."""
        return ()

    def contexts(self, passage: Passage, spans: Ints) -> Mapping[str, Floats]:
        """Return unit vectors (spans, width), by name, that are alike where uses are alike."""
        return {}

    def word_odds(
        self, model: Model, sentence: Segment, place: int, words: Sequence[str]
    ) -> Sequence[float] | None:
        """Return each word's log probability of standing in for a token, if the source can tell."""
        return None

    def _numbers(self, values: Sequence[object]) -> NDArray[Any]:
        for value in values:
            if not isinstance(value, Real | np.bool_):
                raise PylexError(f"The source {self.name!r} gave {value!r:.60}, not a number.")
        return np.array(values, float)


class TrainedSource(Source):
    """A built-in source that scores a whole passage at once, by weights from training."""

    batches = True
    trained = True
