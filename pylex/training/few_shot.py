"""Learns how far a few labels should count, from episodes where examples stand in for them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np

from pylex._support.model import POINTS, Weights
from pylex.features.arrays import Floats, Ints
from pylex.methods import make_source
from pylex.sources import Source
from pylex.sources.labels import Bank, Labels, Use, contexts_of, damping, likeness, mark
from pylex.training.examples import Example, each
from pylex.training.features import Features, nested
from pylex.training.regression import Choices, regress_by_class

_EPISODES = 6
_SHOTS = (1, 1, 2, 3, 5, 8)
_TESTS, _UNLABELLED_TESTS = 3, 2
"""The most uses of a sense that an episode tests. A user's text has more of the labelled ones."""
_PENALTY = 3.0


class _Case(NamedTuple):
    senses: list[str]
    log_chances: Floats
    passage: int


def bank_of(example: Example, sources: Sequence[Source]) -> tuple[Bank, Ints]:
    """Return the uses that an example labels with a sense, and a right candidate for each."""
    spans, first = np.unique(example.span[example.exact], return_index=True)
    candidates = example.exact.nonzero()[0][first]
    senses = map(example.lexicon.sense, example.rows[candidates].tolist())
    uses = [
        Use(sense.lemma, sense.id, mark(example, span), "")
        for span, sense in zip(spans.tolist(), senses, strict=True)
    ]
    return Bank(uses, contexts_of(example, spans, sources) if uses else {}), candidates


def learn_label_weights(
    names: Iterable[str | Source], found: Sequence[Features], weights: Weights
) -> Weights:
    """Return the weights of the labels' source, given the other sources' features and weights."""
    sources = list(map(make_source, names))
    banks, cases = list[Bank](), list[_Case]()
    passages = each([features.example for features in found], "Contexts of labels")
    for number, (features, example) in enumerate(zip(found, passages, strict=True)):
        bank, candidates = bank_of(example, sources)
        logits = features.logits(weights)
        for candidate in candidates.tolist():
            own = np.flatnonzero(example.reading == example.reading[candidate])
            senses = [example.lexicon.sense(row).id for row in example.rows[own].tolist()]
            logs = logits[own] - np.logaddexp.reduce(logits[own])
            cases.append(_Case(senses, logs, -len(cases) if example.text.apart else number))
        banks += [bank] if bank.uses else []
    bank = Bank.joined(banks)

    parts: list[tuple[Any, ...]] = []
    for labels, tests in _episodes(bank, cases):
        senses = cases[tests[0]].senses
        contexts = {name: own[tests] for name, own in bank.contexts.items()}
        logs = np.array([cases[test].log_chances for test in tests])
        columns = likeness(bank, labels, contexts, senses)[0]
        columns |= damping(logs, [bank.uses[label].sense for label in labels])
        right = np.array([[bank.uses[test].sense == sense for sense in senses] for test in tests])
        groups = np.repeat(np.arange(len(tests)) + (len(parts) << 32), len(senses))
        table = np.stack([columns[name].ravel() for name in sorted(columns)], 1)
        parts.append((table, groups, right.ravel(), logs.ravel()))
    if not parts:
        return {}
    table, groups, right, offset = map(np.concatenate, zip(*parts, strict=True))
    choices = Choices(groups, right, offset, np.full(len(right), 1 / _EPISODES))
    penalties = np.full((table.shape[1], 1), _PENALTY)
    fitted = regress_by_class(table, np.ones((len(table), 1)), choices, penalties, 200)
    return nested([(Labels.name, name) for name in sorted(columns)], fitted * POINTS)


def _episodes(bank: Bank, cases: Sequence[_Case]) -> Iterator[tuple[list[int], list[int]]]:
    """Yield the uses that a user might have labelled, and uses from other passages to test."""
    random, words = Random(0), defaultdict(list)
    for use, case in enumerate(cases):
        words[tuple(case.senses)].append(use)
    for uses in words.values():
        if len({bank.uses[use].sense for use in uses}) < 2:
            continue
        for episode in range(_EPISODES):
            random.shuffle(uses)
            totals = Counter(bank.uses[use].sense for use in uses)
            # People label the sense that was missed, or a few senses, or all that they have met.
            size = (1, random.randint(2, max(len(totals) - 1, 2)), len(totals))[episode % 3]
            wanted = random.sample(list(totals), size)
            shots = random.choice(_SHOTS)
            labels = _first(bank, uses, {s: min(shots, max(totals[s] - 1, 1)) for s in wanted})
            seen = {cases[label].passage for label in labels}
            others = [use for use in uses if cases[use].passage not in seen]
            limits = {**dict.fromkeys(totals, _UNLABELLED_TESTS), **dict.fromkeys(wanted, _TESTS)}
            tests = _first(bank, others, limits)
            # With none of a labelled sense left to test, labelling would seem to count against it.
            if any(bank.uses[test].sense in wanted for test in tests):
                yield labels, tests


def _first(bank: Bank, uses: Sequence[int], limits: dict[str, int]) -> list[int]:
    """Return the first uses of each sense, up to its limit."""
    left = Counter(limits)
    taken = []
    for use in uses:
        if left[bank.uses[use].sense] > 0:
            left[bank.uses[use].sense] -= 1
            taken.append(use)
    return taken
