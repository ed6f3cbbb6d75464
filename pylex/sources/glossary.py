"""Weighs a glossary's senses against those of the general dictionary under it."""

from __future__ import annotations

from collections.abc import Iterator
from types import MappingProxyType

import numpy as np

from pylex._support.model import POINTS
from pylex.features.arrays import Bools, Floats
from pylex.features.context import Context, groups
from pylex.features.counts import counts
from pylex.features.derived import gather
from pylex.features.entries import entries
from pylex.features.findings import NO_FIT, Doubt, Finding, Points
from pylex.features.passage import GLOSSARY, Belief, Passage
from pylex.sources import TrainedSource


class Glossary(TrainedSource):
    """Gives a glossary's sense the prior of the general senses together, then learned odds.

    Those grow with its own fit, which the other sources weigh, and with the glossary's other
    terms around it. They shrink with the fit of the general senses.
    """

    name = "glossary"
    revises = True
    fixed = MappingProxyType(
        {
            "level": POINTS,
            "acronym": 5 * POINTS,
            "no acronym": 2.5 * POINTS,
            "another subject": 10 * POINTS,
        }
    )

    def late_findings(self, passage: Passage, belief: Belief) -> Iterator[Finding]:
        special = passage.standing == GLOSSARY
        if not special.any():
            return
        spans = passage.by_span
        general = np.where(special, -np.inf, belief.logits)
        faced = special & np.isfinite(top := spans.best(general))
        shares = spans.softmax(general)
        level = np.where(faced, top, 0) - np.log(np.where(faced, spans.best(shares), 1))
        yield Points("level", level)
        yield Points("has rivals", faced)
        yield Points(
            "rivals' count", faced * np.log1p(spans.total(passage.shared(counts).own * shares))
        )
        fit = np.maximum(passage.fit, -12)
        yield Points("rivals' part of speech", faced * spans.total(fit * shares))
        for feature, values in belief.fits.items():
            yield Points(f"rivals' {feature}", faced * spans.total(values * shares))
        yield from _other_terms(passage, belief, special, faced)

        capitals = passage.span_columns.capitals[passage.span]
        acronym = special & gather(passage, entries, "acronym")
        shouted = np.array([segment.text.isupper() for segment in passage.segments])
        written = capitals & ~shouted[passage.sentence[passage.token]]
        for feature, sign, where in (("acronym", 1, written), ("no acronym", -1, ~capitals)):
            yield Points(feature, sign * (acronym & where))
            yield Doubt(NO_FIT, feature, -sign * (acronym & where))


def _other_terms(
    passage: Passage, belief: Belief, special: Bools, faced: Bools
) -> Iterator[Points]:
    """Count the other words nearby that are on a sense's subject, or could be."""
    context = passage.shared(Context)
    subject = gather(passage, entries, "subject")
    # A word that only the glossary has is sure to be its term.
    shares = passage.by_span.softmax(np.where(special, belief.logits.clip(-50), -1e3))
    sure: Floats = np.where(faced, 0.3, 1) * special * shares
    for name, scope in (("sentence", context.sentence), ("passage", context.document)):
        group = groups(scope[context.at], subject)
        same_word = groups(group, context.lemmas[context.at])
        others = np.bincount(group, sure)[group] - np.bincount(same_word, sure)[same_word]
        words = np.bincount(scope)[scope[context.at]]
        support = special * np.sqrt(others.clip(0) / (words + 3))
        yield Points(f"terms in {name}", support)
        if name == "sentence":
            # The made-up glossaries of training have one subject each, so cannot teach this.
            yield Points("another subject", special * (support - passage.by_span.best(support)))
