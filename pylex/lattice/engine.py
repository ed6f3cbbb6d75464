"""Weighs words and senses together, so that one solve chooses both."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, cast

import numpy as np

from pylex._support.model import POINTS
from pylex.features.findings import Cues, Overlap, Pairs
from pylex.features.passage import Bools, Floats, Ints, Passage
from pylex.lattice.association import association
from pylex.lattice.passage import Lattice, read
from pylex.lattice.spellings import Words
from pylex.solving.engine import Engine
from pylex.solving.evidence import Cells, Evidence
from pylex.text.tokens import Segment, Token

if TYPE_CHECKING:
    from pylex.tagger import Tagger

LEVELLING = "levelling"
"""The points that put the best senses of rival words on a level."""

# The most that a typical weighted stem may be worth, in points of a trained method.
_STEM = 10
# How often the guessed words' senses are revised to suit each other before levelling.
_ROUNDS = 3
# Tables grow as the square of a position's senses, so one with rival words keeps only so many.
_MOST_SENSES = 24


class LatticeEngine(Engine):
    """Tags one text of candidate words."""

    def __init__(self, tagger: Tagger, words: Words) -> None:
        super().__init__(tagger)
        self.avoid_annealing()  # Its schedule suits the papers' scores, not these.
        self.words = words
        self._guess = words.guess()
        self.segments, self._tokens = read(words, self._guess, tagger.reader)
        self._offered: dict[int, list[int]] = {}
        for position, guess in enumerate(self._guess.tolist()):
            # Of the words in one place, sources relate the last to its head or dependent.
            rivals = [spelling for spelling in words.spellings(position) if spelling != guess]
            self._offered[self._tokens[guess].start] = [*rivals, guess]

    def offers(self, token: Token) -> list[Token]:
        """Return the candidate words of a guessed word's position."""
        return [self._tokens[spelling] for spelling in sorted(self._offered[token.start])]

    def weight(self, segment: Segment) -> int:
        """Return how many certain tokens would be as much work as a sentence."""
        sizes = (len(self._offered[token.start]) for token in segment.tokens)
        return sum(max(size**2, _MOST_SENSES) if size > 1 else 1 for size in sizes)

    def passage(self, segments: Sequence[Segment], wanted: Collection[Token] = ()) -> Lattice:
        """Return the positions that have rival words or take a sense."""
        plain = Passage(segments, self.tagger.lexicon, self.tagger.model, lambda token: False)
        offered = [self._offered[token.start] for token in plain.tokens]
        return Lattice(plain, self.words, self._tokens, offered, self.takes_sense(wanted))

    def spellings(self, passage: Passage) -> Ints:
        """Number the candidates by the candidate word that each is a sense of."""
        return cast(Lattice, passage).spelled.word

    def weigh(self, passage: Passage, allowed: Bools | None = None) -> Evidence:
        """Return the method's evidence on senses, joined by the evidence that compares words."""
        lattice = cast(Lattice, passage)
        evidence = Evidence(lattice, (), {}, allowed)
        if not len(lattice):
            return evidence
        if len(lattice.inner):
            open = self.words.open[lattice.spelling]
            self._weigh_senses(evidence, lattice)
            pairs = association(lattice, open)
            evidence.cells.append(_in_points(pairs, nat(evidence)))
            ranking, whole = self._beside_guesses(evidence, lattice)
            evidence.points[LEVELLING] = _levelling(lattice, ranking, whole, nat(evidence)) * open
            evidence.allowed &= lattice.beam(whole, _MOST_SENSES) | ~open
        self._weigh_words(evidence, lattice)
        return evidence

    def _weigh_words(self, evidence: Evidence, lattice: Lattice) -> None:
        """Give each allowed sense the points of its word, alone and beside the others."""
        words, spelled, unit = self.words, lattice.spelled, nat(evidence)
        for source, odds in words.own.items():
            points = np.rint(unit * odds * words.open[:-1])
            evidence.points[source] = points[lattice.spelling].astype(int)

        known = lattice.spelling[spelled.first[:-1]]
        left, right, odds = words.pairs
        here = np.isin(left, known) & np.isin(right, known)
        earlier, later = known.searchsorted((left[here], right[here]))
        link, left, right = spelled.cells(earlier, later, evidence.allowed)
        sentence = lattice.sentence[lattice.token]
        beside = sentence[left] == sentence[right]
        pairs = Cells("neighbours", left[beside], right[beside], odds[here][link][beside])
        evidence.cells.append(_in_points(pairs, unit))

        spellings, tokens = words.cues[0], words.cues[1] - lattice.offset
        here = np.isin(spellings, known) & (tokens >= 0) & (tokens < len(lattice.tokens))
        own = known.searchsorted(spellings[here])
        link, candidates, same = spelled.cells(own, own, evidence.allowed)
        once = candidates == same
        evidence.cues["neighbours"] = [Cues(candidates[once], tokens[here][link[once]])]

    def _weigh_senses(self, evidence: Evidence, lattice: Lattice) -> None:
        inner, outer = lattice.inner, lattice.outer
        allowed = evidence.allowed[outer]
        # Constraints may rule out a whole word, but the sources expect every word to have a sense.
        found = _Rivals(
            inner, self.tagger.sources, self.tagger.weights, allowed | ~inner.best(allowed)
        )
        evidence.allowed[outer] &= found.allowed
        back = np.full(len(lattice), len(inner))
        back[outer] = np.arange(len(inner))
        evidence.points = {name: np.append(own, 0)[back] for name, own in found.points.items()}
        for name, listed in found.cues.items():
            evidence.cues[name] = [Cues(outer[cues.candidates], cues.tokens) for cues in listed]
        for name, left, right, points in found.cells:
            evidence.cells.append(Cells(name, outer[left], outer[right], points))
        for name, (stems, weights) in found.overlaps:
            padded = [*stems, ()]
            shares = None if weights is None else np.append(weights, 1)[back].tolist()
            evidence.overlaps.append((name, Overlap([padded[c] for c in back.tolist()], shares)))

    def _beside_guesses(self, evidence: Evidence, lattice: Lattice) -> tuple[Floats, Floats]:
        """Return each sense's points beside the guessed words: from trained sources, and in all."""
        spelled, trained = lattice.spelled, self.tagger.weights
        own = np.where(
            evidence.allowed | ~spelled.best(evidence.allowed), evidence.total(), -np.inf
        )
        whole, guessed = own, np.isin(lattice.spelling, self._guess)
        for _ in range(_ROUNDS):
            leaders = np.flatnonzero(guessed & (whole == spelled.best(whole)))
            held = np.zeros(len(lattice), bool)
            held[leaders[np.diff(spelled.word[leaders], prepend=-1) != 0]] = True
            ranking = own + _held((c for c in evidence.cells if c.source in trained), held)
            whole = ranking + _held((c for c in evidence.cells if c.source not in trained), held)
        return ranking, whole


def _levelling(lattice: Lattice, ranking: Floats, whole: Floats, unit: int) -> Ints:
    """Return points that leave each word's best sense what its senses earn on average.

    Trained sources only rank the senses of one word, so their `ranking` weights that average, and
    what is averaged is the rest of the `whole`.
    """
    spelled = lattice.spelled

    def mass(points: Floats) -> Floats:
        """Return the log of the sum of a word's odds, as a multiple of its best sense's."""
        return np.asarray(-unit * np.log(spelled.best(spelled.softmax(points / unit))))

    return np.asarray(np.rint(mass(whole) - mass(ranking) - spelled.best(ranking)), int)


class _Rivals(Evidence):
    """Evidence on a passage whose words may share a token, and then cannot be paired."""

    def _add_pairs(self, source: str, pairs: Pairs, weight: float) -> None:
        apart = self.passage.token[pairs.left] != self.passage.token[pairs.right]
        super()._add_pairs(
            source, Pairs(pairs.feature, *(part[apart] for part in pairs[1:])), weight
        )


def nat(evidence: Evidence) -> int:
    """Return the points for one unit of log odds, on the scale of the method's own points."""
    shares = [max(found.weights or [0]) for _, found in evidence.overlaps]
    return POINTS * max([1, *(share // _STEM for share in shares)])


def _in_points(odds: Cells, unit: int) -> Cells:
    points = np.rint(unit * odds.points.astype(float))
    some = points != 0
    return Cells(odds.source, odds.left[some], odds.right[some], points[some])


def _held(cells: Iterable[Cells], held: Bools) -> Floats:
    """Return each candidate's points from its pairs with those that are held."""
    total = np.zeros(len(held))
    for _, left, right, points in cells:
        for near, far in ((left, right), (right, left)):
            total += np.bincount(
                near, np.where(held[far] & (points > -np.inf), points, 0), len(held)
            )
    return total
