"""Reads the solver's chains back as sentences, with each word's points, rivals and reasons."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

import numpy as np

from pylex.bridge import Solution
from pylex.evidence import Evidence
from pylex.model import POINTS
from pylex.passage import Ints
from pylex.problems import Problems
from pylex.results import Alternative, Chain, Link, Reason, Sentence, Word
from pylex.sources import Cues

_MOST_CUES = 4

_Link = tuple[int, int, str, int, tuple[str, ...]]


class Verdict:
    """Every candidate's points by source, with the other words held at their chosen senses."""

    def __init__(
        self, evidence: Evidence, problems: Problems, best: list[Solution], *, calibrated: bool
    ) -> None:
        passage = evidence.passage
        self._senses, self._first, self._allowed = passage.senses, passage.first, evidence.allowed
        self._texts = [token.text for token in passage.tokens]
        self._points = dict(evidence.points)
        self._cues = {source: list(cues) for source, cues in evidence.cues.items()}
        self.chosen = problems.chosen(best)
        self.links: list[list[_Link]] = [[] for _ in passage.segments]
        """For each sentence: two words, a source, the points that they earn and their stems."""
        self._hold_pairs(evidence)
        self._hold_overlaps(evidence, problems, best)
        self.scores: Ints = sum(self._points.values(), np.zeros(len(passage), int))
        self.confidences = None
        if calibrated and len(passage):
            logits = np.where(self._allowed, self.scores / POINTS, -np.inf)
            self.confidences = passage.softmax(logits).round(4)

    def ranking(self, index: int) -> tuple[Alternative, ...]:
        """Return the senses of a word, the chosen one first and then by falling score."""
        candidates = [c for c in range(*self._first[index : index + 2]) if self._allowed[c]]
        candidates.sort(key=lambda c: (c != self.chosen[index], -self.scores[c]))
        return tuple(
            Alternative(
                self._senses[c],
                int(self.scores[c]),
                None if self.confidences is None else float(self.confidences[c]),
                tuple(self._reasons(c)),
            )
            for c in candidates
        )

    def _reasons(self, candidate: int) -> Iterator[Reason]:
        for source, points in self._points.items():
            if points[candidate]:
                words = dict.fromkeys(
                    self._texts[token]
                    for cues in self._cues.get(source, ())
                    for token in cues.tokens[cues.candidates == candidate]
                )
                yield Reason(source, int(points[candidate]), tuple(words)[:_MOST_CUES])

    def _credit(self, source: str, candidates: Ints, points: Ints, cues: Cues) -> None:
        gained = np.bincount(candidates, points, len(self._senses)).astype(np.int32)
        self._points[source] = self._points.get(source, 0) + gained
        self._cues.setdefault(source, []).append(cues)

    def _hold_pairs(self, evidence: Evidence) -> None:
        passage = evidence.passage
        picked = np.zeros(len(passage), bool)
        picked[self.chosen] = True
        for source, left, right, values in evidence.cells:
            points = np.where(np.isfinite(values), values, 0).astype(int)
            near, far = np.concatenate((left, right)), np.concatenate((right, left))
            both = np.tile(points, 2)
            held = picked[far] & (both != 0)
            self._credit(source, near[held], both[held], Cues(near[held], passage.token[far[held]]))
            won = picked[left] & picked[right] & (points != 0)
            left, right = left[won], right[won]
            columns = passage.sentence[passage.token[left]], passage.word[left], passage.word[right]
            for sentence, i, j, earned in np.transpose((*columns, points[won])).tolist():
                self.links[sentence].append((i, j, source, earned, ()))

    def _hold_overlaps(self, evidence: Evidence, problems: Problems, best: list[Solution]) -> None:
        passage = evidence.passage
        # The solver explains all plain overlaps first, each of them sentence by sentence.
        asked = sorted(evidence.overlaps, key=lambda found: found[1].weights is not None)
        for nth, (source, _) in enumerate(asked):
            points: list[int] = []
            partners = []
            for group, solution in zip(problems.groups, best, strict=True):
                base = int(passage.bounds[group.start])
                explained = solution.explained[nth * len(group) :]
                for sentence, (words, links) in zip(group, explained, strict=False):
                    points += (earned for word in words for earned in word)
                    for i, j, earned, stems in links:
                        self.links[sentence].append(
                            (base + i, base + j, source, earned, tuple(stems))
                        )
                        partners += [(base + i, base + j), (base + j, base + i)]
            near, far = np.array(partners, int).reshape(-1, 2).T
            cues = Cues(self.chosen[near], passage.places[far])
            self._credit(source, problems.sent, np.array(points, int), cues)


def sentences(
    evidence: Evidence,
    problems: Problems,
    solutions: list[list[Solution]],
    *,
    calibrated: bool,
    threshold: float,
) -> Iterator[Sentence]:
    """Yield the passage's sentences, leaving out the words whose confidence is too low."""
    passage = evidence.passage
    verdict = Verdict(evidence, problems, [s[0] for s in solutions], calibrated=calibrated)
    chosen, tokens, senses = verdict.chosen, passage.tokens, passage.senses
    own = evidence.total()[chosen].tolist()
    choices = np.bincount(passage.word[evidence.allowed]).tolist()
    scores = verdict.scores[chosen].tolist()
    sure = (
        [None] * len(own) if verdict.confidences is None else verdict.confidences[chosen].tolist()
    )
    words = [
        Word(
            token.text, token.start, token.end, senses[c], scores[w], sure[w], token.id, verdict, w
        )
        for w, (c, place) in enumerate(zip(chosen.tolist(), passage.places.tolist(), strict=True))
        for token in (tokens[place],)
    ]
    spans = passage.sentences()
    others = [
        problems.chosen([found[min(nth, len(found) - 1)] for found in solutions])
        for nth in range(1, max(map(len, solutions), default=0))
    ]
    for group, (best, *rest) in zip(problems.groups, solutions, strict=True):
        for sentence in group:
            segment, span, links = (
                passage.segments[sentence],
                spans[sentence],
                verdict.links[sentence],
            )
            shown = [w for w in span if (sure[w] or 0) >= threshold]
            at = {w: index for index, w in enumerate(shown)}
            score = sum(own[span.start : span.stop]) + sum(link[3] for link in links)
            yield Sentence(
                segment.text,
                segment.start,
                tuple(words[w] for w in shown),
                score,
                best.optimal,
                prod(choices[span.start : span.stop]),
                bool(links) or any(own[span.start : span.stop]),
                tuple(Link(at[i], at[j], *why) for i, j, *why in links if i in at and j in at),
                tuple(
                    Chain(
                        tuple(senses[chain[w]] for w in shown),
                        score + other.score - best.score,
                        other.optimal,
                    )
                    for other, chain in zip(rest, others, strict=False)
                ),
            )
