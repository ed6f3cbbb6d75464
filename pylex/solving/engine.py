"""The steps from prepared sentences to solved problems."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, NamedTuple

from pylex.errors import PylexError
from pylex.features.passage import Bools, Ints, Passage
from pylex.solving import bridge
from pylex.solving.evidence import Evidence
from pylex.solving.problems import Problems

if TYPE_CHECKING:
    from pylex.tagger import Tagger
    from pylex.text.tokens import Segment, Token

MOST_CHAINS = 1000

# The remains of a contraction or possessive go with the stop words.
_CLITIC = re.compile(r"n?['’][a-z]{1,2}")


class Solved(NamedTuple):
    """A passage's evidence, its problems and the best chains of each."""

    evidence: Evidence
    problems: Problems
    solutions: list[list[bridge.Solution]]


class Engine:
    """Runs a tagger's method step by step, so that constraints can come between the steps."""

    def __init__(self, tagger: Tagger) -> None:
        self.tagger, self.solver = tagger, tagger.method.solver

    def avoid_annealing(self) -> None:
        """Search exactly from now on, even if the method anneals."""
        if self.solver == "annealing":
            self.solver = "clpfd"

    def passage(self, segments: Sequence[Segment], wanted: Collection[Token] = ()) -> Passage:
        """Return the words to tag, the `wanted` tokens among them."""
        return Passage(segments, self.tagger.lexicon, self.tagger.model, self.takes_sense(wanted))

    def batch(self, parts: Sequence[Sequence[Segment]]) -> Passage:
        """Return several passages as one, in which each is a document of its own."""
        segments = [segment for part in parts for segment in part]
        documents = [number for number, part in enumerate(parts) for _ in part]
        tagger = self.tagger
        return Passage(segments, tagger.lexicon, tagger.model, self.takes_sense(()), documents)

    def takes_sense(self, wanted: Collection[Token]) -> Callable[[Token], bool]:
        """Return the method's test for the tokens that it tags."""
        stop_words = self.tagger.lexicon.stop_words

        def off_the_list(token: Token) -> bool:
            word = token.text.lower()
            return not (word in stop_words or _CLITIC.fullmatch(word)) or token.id is not None

        def content(token: Token) -> bool:
            return token.content or token.id is not None

        usual = off_the_list if self.tagger.method.every_word else content
        return (lambda token: usual(token) or token in wanted) if wanted else usual

    def offers(self, token: Token) -> Sequence[Token]:
        """Return the words that may stand in a token's position, in the order of `spellings`."""
        return (token,)

    def spellings(self, passage: Passage) -> Ints:
        """Number the candidates by the written word that each is a sense of."""
        return passage.word

    def weigh(self, passage: Passage, allowed: Bools | None = None) -> Evidence:
        """Return what the sources make of a passage."""
        return Evidence(passage, self.tagger.sources, self.tagger.weights, allowed)

    def search(
        self, problems: Sequence[bridge.Problem], chains: int = 1
    ) -> list[list[bridge.Solution]]:
        """Return each problem's best chains, or none if it has no chain."""
        return bridge.solve(problems, solver=self.solver, chains=chains, seed=self.tagger.seed)

    def solve(self, evidence: Evidence, chains: int = 1) -> Solved:
        """Return the best chains of each sentence of a passage."""
        problems = Problems(evidence, whole=chains > 1)
        return Solved(evidence, problems, self.search(problems.problems, chains))


def check_chains(chains: object) -> int:
    """Return a number of chains to find. Raises PylexError if it is out of range."""
    if not (isinstance(chains, Integral) and 1 <= int(chains) <= MOST_CHAINS):
        raise PylexError(f"Ask for 1 to {MOST_CHAINS:,} chains, not {chains!r}.")
    return int(chains)
