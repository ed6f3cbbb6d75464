"""Reads the solver's chains back as sentences, with each word's points, rivals and reasons."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np

from pylex._support.model import POINTS
from pylex.features.findings import Cues
from pylex.features.passage import Ints, Passage
from pylex.results import Alternative, Chain, Link, Reason, Sentence, Word
from pylex.solving.bridge import Solution
from pylex.solving.engine import Solved
from pylex.solving.evidence import Evidence
from pylex.solving.problems import Problems

_MOST_CUES = 4

_Link = tuple[int, int, str, int, tuple[str, ...]]


class Verdict:
    """Every candidate's points by source, with the other words held at their chosen senses."""

    def __init__(self, solved: Solved, *, calibrated: bool) -> None:
        evidence, problems, solutions = solved
        passage, best = evidence.passage, [found[0] for found in solutions]
        self._senses, self._first, self._token = passage.senses, passage.first, passage.token
        self.texts = [token.text for token in passage.tokens]
        self._points = dict(evidence.points)
        self._cues = {source: list(cues) for source, cues in evidence.cues.items()}
        self.chosen = problems.chosen(best)
        self.allowed = evidence.allowed.copy()
        """The candidates that their words could take beside the others' chosen senses."""
        self.links: list[list[_Link]] = [[] for _ in passage.segments]
        """For each sentence: two words, a source, the points that they earn and their stems."""
        self._hold_pairs(evidence)
        self._hold_overlaps(evidence, problems, best)
        self.scores: Ints = sum(self._points.values(), np.zeros(len(passage), int))
        self.confidences = None
        if calibrated and len(passage):
            logits = np.where(self.allowed, self.scores / POINTS, -np.inf)
            self.confidences = passage.softmax(logits).round(4)

    def ranking(self, index: int) -> list[int]:
        """Return the candidates of a word, the chosen one first and then by falling score."""
        start, stop = self._first[index : index + 2].tolist()
        chosen, order = int(self.chosen[index]), np.argsort(-self.scores[start:stop], kind="stable")
        return [chosen, *(c for c in (order + start).tolist() if c != chosen and self.allowed[c])]

    def alternatives(self, index: int) -> tuple[Alternative, ...]:
        """Return the senses that a word did not take, the runner-up first."""
        return tuple(
            Alternative(
                self._senses[c],
                self.scores.item(c),
                None if self.confidences is None else self.confidences.item(c),
                self.why(c),
            )
            for c in self.ranking(index)[1:]
        )

    def reasons(self, index: int) -> tuple[Reason, ...]:
        """Return the points of a word's chosen sense, by source."""
        return self.why(int(self.chosen[index]))

    def why(self, candidate: int) -> tuple[Reason, ...]:
        """Return the points of a candidate, by source."""
        responsible = self._responsible
        return tuple(
            Reason(source, earned, responsible.get((source, candidate), ()))
            for source, points in self._points.items()
            if (earned := points.item(candidate))
        )

    @cached_property
    def _responsible(self) -> dict[tuple[str, int], tuple[str, ...]]:
        """The words that each source names for each candidate, other than its own."""
        found: dict[tuple[str, int], tuple[str, ...]] = {}
        for source, listed in self._cues.items():
            for candidates, tokens in listed:
                other = tokens != self._token[candidates]
                for c, token in zip(
                    candidates[other].tolist(), tokens[other].tolist(), strict=True
                ):
                    words = found.get((source, c), ())
                    if len(words) < _MOST_CUES and self.texts[token] not in words:
                        found[source, c] = (*words, self.texts[token])
        return found

    def excerpt(self, words: range, tokens: range) -> Verdict:
        """Return a copy that knows only of these words and tokens, numbered from 0."""
        part, (start, stop) = Verdict.__new__(Verdict), self._first[[words.start, words.stop]]
        part._senses, part.texts = self._senses[start:stop], self.texts[tokens.start : tokens.stop]
        part._first = self._first[words.start : words.stop + 1] - start
        part._token = self._token[start:stop] - tokens.start
        part.chosen = self.chosen[words.start : words.stop] - start
        part.allowed, part.scores = self.allowed[start:stop], self.scores[start:stop]
        part.confidences = None if self.confidences is None else self.confidences[start:stop]
        part._points = {source: points[start:stop] for source, points in self._points.items()}
        part._cues = {
            source: [
                Cues(candidates[mine] - start, named[mine] - tokens.start)
                for candidates, named in listed
                for mine in [(candidates >= start) & (candidates < stop)]
            ]
            for source, listed in self._cues.items()
        }
        return part

    def _credit(self, source: str, candidates: Ints, points: Ints, cues: Cues) -> None:
        gained = np.bincount(candidates, points, len(self._senses)).astype(int)
        self._points[source] = self._points.get(source, 0) + gained
        self._cues.setdefault(source, []).append(cues)

    def _hold_pairs(self, evidence: Evidence) -> None:
        passage = evidence.passage
        picked = np.zeros(len(passage), bool)
        picked[self.chosen] = True
        for source, left, right, values in evidence.pairs():
            near, far = np.concatenate((left, right)), np.concatenate((right, left))
            both = np.concatenate((values, values))
            self.allowed[near[picked[far] & (both == -np.inf)]] = False
            held = np.flatnonzero(picked[far] & (both != -np.inf))
            held = held[np.argsort(-both[held], kind="stable")]
            cues = Cues(near[held], passage.token[far[held]])
            self._credit(source, near[held], both[held].astype(int), cues)
            won = picked[left] & picked[right]
            left, right, points = left[won], right[won], values[won].astype(int)
            columns = passage.sentence[passage.token[left]], passage.word[left], passage.word[right]
            for sentence, i, j, earned in np.transpose((*columns, points)).tolist():
                self.links[sentence].append((i, j, source, earned, ()))

    def _hold_overlaps(
        self, evidence: Evidence, problems: Problems, best: Sequence[Solution]
    ) -> None:
        passage = evidence.passage
        # The solver explains all plain overlaps before the weighted ones.
        asked = sorted(evidence.overlaps, key=lambda found: found[1].weights is not None)
        for nth, (source, _) in enumerate(asked):
            points: list[int] = []
            partners = []
            bases = passage.bounds.tolist()
            for base, solution, found in zip(bases, best, self.links, strict=False):
                words, links = solution.explained[nth]
                points += (earned for word in words for earned in word)
                for i, j, earned, stems in links:
                    found.append((base + i, base + j, source, earned, tuple(stems)))
                    partners += [(base + i, base + j), (base + j, base + i)]
            near, far = np.array(partners, int).reshape(-1, 2).T
            cues = Cues(self.chosen[near], passage.places[far])
            self._credit(source, problems.sent, np.array(points, int), cues)


class _Share(NamedTuple):
    """One document's part of a verdict. Its pickle holds nothing of the other documents."""

    verdict: Verdict
    words: range
    tokens: range

    def __reduce__(self) -> tuple[Any, ...]:
        return copy, (self.verdict.excerpt(self.words, self.tokens),)

    def reasons(self, index: int) -> tuple[Reason, ...]:
        return self.verdict.reasons(self.words[index])

    def alternatives(self, index: int) -> tuple[Alternative, ...]:
        return self.verdict.alternatives(self.words[index])


def _explainers(verdict: Verdict, passage: Passage) -> Iterator[tuple[_Share, int]]:
    """Yield each word's share of the verdict, and its number there."""
    edges = np.flatnonzero(np.diff(passage.document, prepend=-1, append=-1))
    bounds = zip(
        pairwise(passage.places.searchsorted(edges).tolist()), pairwise(edges), strict=True
    )
    for words, tokens in bounds:
        share = _Share(verdict, range(*words), range(*tokens))
        yield from zip(repeat(share), range(len(share.words)))


def sentences(solved: Solved, *, calibrated: bool, threshold: float) -> Iterator[Sentence]:
    """Yield the passage's sentences, leaving out the words whose confidence is too low."""
    evidence, problems, solutions = solved
    passage, verdict = evidence.passage, Verdict(solved, calibrated=calibrated)
    chosen, senses = verdict.chosen, passage.senses
    own, scores = evidence.total()[chosen].tolist(), verdict.scores[chosen].tolist()
    confidences = verdict.confidences
    sure = [None] * len(own) if confidences is None else confidences[chosen].tolist()
    tokens = map(passage.tokens.__getitem__, passage.places.tolist())
    columns = tokens, chosen.tolist(), scores, sure, _explainers(verdict, passage)
    words = [
        Word(t.text, t.start, t.end, senses[c], score, confidence, t.id, *explainer)
        for t, c, score, confidence, explainer in zip(*columns, strict=True)
    ]
    others = [
        problems.chosen([found[min(nth, len(found) - 1)] for found in solutions])
        for nth in range(1, max(map(len, solutions), default=0))
    ]
    rows = passage.segments, passage.sentences(), verdict.links, evidence.chains(), solutions
    for segment, span, links, count, (best, *rest) in zip(*rows, strict=True):
        shown = [w for w in span if (sure[w] or 0) >= threshold] if threshold else span
        at = {w: index for index, w in enumerate(shown)} if links else {}
        points = own[span.start : span.stop]
        score = sum(points) + sum(link[3] for link in links)
        yield Sentence(
            segment.text,
            segment.start,
            tuple(map(words.__getitem__, shown)),
            score,
            best.optimal,
            count,
            bool(links) or any(points),
            tuple(
                Link(at[i], at[j], source, earned, stems)
                for i, j, source, earned, stems in links
                if i in at and j in at
            ),
            tuple(
                Chain(
                    tuple(senses[chain[w]] for w in shown),
                    score + other.score - best.score,
                    other.optimal,
                )
                for other, chain in zip(rest, others, strict=False)
            ),
        )
