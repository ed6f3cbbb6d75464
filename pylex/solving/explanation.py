"""Spells out a word's reasons and alternatives, when they are asked for."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pylex.features.arrays import Bools, Floats, Ints
from pylex.features.findings import Cues
from pylex.lexicons import Sense
from pylex.results import Alternative, Reason
from pylex.solving.outcome import Outcome

_MOST_CUES = 4


@dataclass(frozen=True)
class Explanation:
    """What is kept of an Outcome for as long as its words live. Arrays are (options,)."""

    texts: Sequence[str]
    token: Ints
    span: Ints
    rows: Ints
    sense: Callable[[int], Sense]
    headwords: Callable[[str], tuple[str, ...]]
    listed: Bools
    """Whether the option is a sense that the word could have taken."""
    scores: Ints
    confidences: Floats | None
    points: Mapping[str, Ints]
    cues: Mapping[str, Sequence[Cues]]
    notes: Mapping[tuple[str, int], str]

    @classmethod
    def of(cls, outcome: Outcome, confidences: Floats | None, listed: Bools) -> Explanation:
        """Return the explanation of an outcome, of whose options the `listed` can be answers."""
        options, passage = outcome.options, outcome.options.passage
        texts = [token.text for token in passage.tokens]
        spans = options.span[outcome.chosen]
        for span in spans[passage.is_rival[spans]].tolist():
            texts[passage.places[span]] = passage.spans[span].text
        return cls(
            texts,
            options.token,
            options.by_span.number,
            options.spread(passage.rows, -1),
            passage.lexicon.sense,
            passage.lexicon.synonyms,
            outcome.allowed & listed,
            outcome.scores,
            confidences,
            outcome.points,
            outcome.cues,
            outcome.notes,
        )

    def alternatives(self, option: int) -> tuple[Alternative, ...]:
        """Return the other senses of an option's span, the runner-up first."""
        start, stop = self.span.searchsorted(self.span[option] + np.array([0, 1])).tolist()
        order = start + np.argsort(-self.scores[start:stop], kind="stable")
        return tuple(
            Alternative(
                self.sense(self.rows.item(other)),
                self.scores.item(other),
                None if self.confidences is None else self.confidences.item(other),
                self.reasons(other),
            )
            for other in order[self.listed[order] & (order != option)].tolist()
        )

    def reasons(self, option: int) -> tuple[Reason, ...]:
        """Return the points of an option, by source."""
        return tuple(
            Reason(source, earned, self._words(source, option))
            for source, points in self.points.items()
            if (earned := points.item(option))
        )

    def synonyms(self, concept: str) -> tuple[str, ...]:
        """Return the headwords of a concept."""
        return self.headwords(concept)

    def _words(self, source: str, option: int) -> tuple[str, ...]:
        """Return the words that a source names for an option, other than its own."""
        named: list[str] = [note] if (note := self.notes.get((source, option))) is not None else []
        if source in self._sorted_cues:
            first, tokens = self._sorted_cues[source]
            own, cues = self.token.item(option), tokens[first.item(option) : first.item(option + 1)]
            named += [self.texts[token] for token in cues.tolist() if token != own]
        return tuple(dict.fromkeys(named))[:_MOST_CUES]

    @cached_property
    def _sorted_cues(self) -> dict[str, tuple[Ints, Ints]]:
        """For each source: where each option's cues start, and their tokens."""
        found = {}
        for source, listed in self.cues.items():
            options, tokens = np.concatenate(listed, 1).astype(int)
            order = options.argsort(kind="stable")
            found[source] = (
                options[order].searchsorted(np.arange(len(self.token) + 1)),
                tokens[order],
            )
        return found

    def excerpt(self, options: range, tokens: range, shown: Ints) -> Explanation:
        """Return a copy that knows only of these options and tokens, and needs no lexicon."""
        part = slice(options.start, options.stop)
        rows = self.rows[part]
        senses = {row: self.sense(row) for row in rows[self.listed[part]].tolist()}
        concepts = {self.sense(row).concept for row in self.rows[shown].tolist()}
        cues = {
            source: [
                Cues(named[mine] - options.start, places[mine] - tokens.start)
                for named, places in listed
                for mine in [(named >= options.start) & (named < options.stop)]
            ]
            for source, listed in self.cues.items()
        }
        return Explanation(
            self.texts[tokens.start : tokens.stop],
            self.token[part] - tokens.start,
            self.span[part],
            rows,
            senses.__getitem__,
            {concept: self.headwords(concept) for concept in concepts}.__getitem__,
            self.listed[part],
            self.scores[part],
            None if self.confidences is None else self.confidences[part],
            {source: points[part] for source, points in self.points.items()},
            cues,
            {
                (source, o - options.start): note
                for (source, o), note in self.notes.items()
                if o in options
            },
        )


class Share(NamedTuple):
    """One document's part of an explanation. Its pickle holds nothing of the other documents."""

    explanation: Explanation
    options: range
    tokens: range
    shown: Ints
    """The options of the whole passage that are words' senses, in ascending order."""

    def __reduce__(self) -> tuple[Any, ...]:
        low, high = self.shown.searchsorted([self.options.start, self.options.stop])
        return copy, (self.explanation.excerpt(self.options, self.tokens, self.shown[low:high]),)

    def synonyms(self, concept: str) -> tuple[str, ...]:
        """Return the headwords of a concept."""
        return self.explanation.headwords(concept)

    def reasons(self, option: int) -> tuple[Reason, ...]:
        """Return the points of one of its options, by source."""
        return self.explanation.reasons(self.options[option])

    def alternatives(self, option: int) -> tuple[Alternative, ...]:
        """Return the other senses of one of its options' span."""
        return self.explanation.alternatives(self.options[option])
