"""What a user's labelled sentences say about other uses of their words."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import log
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from pylex._support.cache import Arrays
from pylex._support.model import POINTS
from pylex.features.arrays import Floats, Ints
from pylex.features.derived import hashed
from pylex.features.findings import NAME, NO_FIT, Doubt, Finding, Notes, Points, SpanPoints
from pylex.features.passage import Belief, Passage
from pylex.features.vectors import unit
from pylex.sources import Source, TrainedSource
from pylex.text.tokens import Segment, Token

NONE = ""
"""The sense of a use that none of the dictionary's senses fits."""

_PREFIX = "labels."
_CERTAIN = 50.0
# The log odds that *none* has before labels speak for it, and those that it has among labels.
_UNLABELLED_NONE, _LABELLED_NONE = -3.0, -1.5


class Use(NamedTuple):
    """One labelled use of a word."""

    lemma: str
    sense: str
    mark: int
    """The hash of its sentence and its place there."""
    note: str


class Bank(NamedTuple):
    """Labelled uses, and their contexts (uses, width) by name."""

    uses: Sequence[Use]
    contexts: Mapping[str, Floats]

    def arrays(self) -> Arrays:
        """Return the bank as a model's arrays, which hold none of its sentences."""
        lemmas, senses, marks, _ = zip(*self.uses, strict=True)
        arrays = {"lemmas": np.array(lemmas), "senses": np.array(senses), "marks": np.array(marks)}
        arrays |= {f"context.{name}": own.astype("f2") for name, own in self.contexts.items()}
        return {_PREFIX + name: array for name, array in arrays.items()}

    @classmethod
    def of(cls, arrays: Arrays) -> Bank | None:
        """Return the bank that a model's arrays hold, if any."""
        if f"{_PREFIX}senses" not in arrays:
            return None
        columns = (arrays[_PREFIX + name].tolist() for name in ("lemmas", "senses", "marks"))
        uses = [Use._make((*row, "the training corpus")) for row in zip(*columns, strict=True)]
        head = f"{_PREFIX}context."
        return cls(uses, {n.removeprefix(head): a for n, a in arrays.items() if n.startswith(head)})

    @classmethod
    def joined(cls, banks: Sequence[Bank]) -> Bank:
        """Return several banks as one, with the kinds of context that they all have."""
        names = [name for name in banks[0].contexts if all(name in b.contexts for b in banks)]
        contexts = {n: np.concatenate([b.contexts[n] for b in banks], dtype="f") for n in names}
        return cls([use for bank in banks for use in bank.uses], contexts)


def contexts_of(passage: Passage, spans: Ints, sources: Iterable[Source]) -> dict[str, Floats]:
    """Return the contexts of some spans, as all the sources see them."""
    return {name: own for s in sources for name, own in s.contexts(passage, spans).items()}


def mark(passage: Passage, span: int) -> int:
    """Return a hash that a span shares only with the same word of the same sentence."""
    return _mark(passage.segments[passage.sentence[passage.places[span]]], passage.spans[span])


def _mark(segment: Segment, token: Token) -> int:
    before = segment.text[: token.start - segment.start]
    return hashed("|".join("".join(text.split()) for text in (before, token.text, segment.text)))


def likeness(
    bank: Bank, uses: Sequence[int], contexts: Mapping[str, Floats], senses: Sequence[str]
) -> tuple[dict[str, Floats], Ints]:
    """Compare some contexts (spans, width) with a word's labelled `uses`.

    Returns features (spans, senses), and the use that is nearest to each span among each sense's.
    """
    member = np.array([[bank.uses[use].sense == sense for use in uses] for sense in senses])
    sizes = member.sum(1)
    contrasted = (sizes > 0).sum() > 1
    amount = 1 - 1 / np.sqrt(len(uses))
    features: dict[str, Floats] = {}
    overall: Floats = np.zeros(1)
    for name in filter(contexts.__contains__, bank.contexts):
        ours, theirs = contexts[name], bank.contexts[name][uses]
        similarities = np.where(member, (ours @ theirs.T)[:, None], -1)  # (spans, senses, uses)
        overall = overall + similarities
        means = member @ theirs / sizes.clip(1)[:, None]
        features[f"nearest {name}"] = similarities.max(2) * (sizes > 0)
        features[f"mean {name}"] = ours @ unit(means).T
        # What all the senses' uses have in common says nothing between them.
        centre = means[sizes > 0].mean(0)
        contrast = unit(ours - centre) @ unit(means - centre).T * (sizes > 0) * contrasted
        features[f"contrast {name}"] = contrast
        features[f"contrast {name}, with more labels"] = contrast * amount
    shape = np.shape(overall)[:2]
    features["labelled"] = np.broadcast_to(sizes > 0, shape) * 1.0
    features["labelled, with more labels"] = features["labelled"] * amount
    features["labelled, as are others"] = features["labelled"] * contrasted
    return features, np.asarray(uses)[np.argmax(overall, 2)]


def damping(log_chances: Floats, senses: Sequence[str]) -> dict[str, Floats]:
    """Return features by which labels of several senses can take over from the other evidence."""
    logs = np.maximum(log_chances, -15) * (len(set(senses)) > 1)
    return {
        "other evidence": logs,
        "other evidence, with more labels": logs * (1 - len(senses) ** -0.5),
    }


class Labels(TrainedSource):
    """Prefers the sense whose labelled uses are most like this one."""

    name = "labels"
    fixed = MappingProxyType({"labels": POINTS})

    def __init__(
        self, bank: Bank, sources: Sequence[Source], weights: Mapping[str, Sequence[float]]
    ) -> None:
        """`sources` give the contexts, and `weights` are those of this source's features."""
        self._bank, self._sources = bank, sources
        self._weights = {feature: weight[0] / POINTS for feature, weight in weights.items()}
        self.batches = all(source.batches for source in sources)
        self._uses: dict[str, list[int]] = defaultdict(list)
        for number, use in enumerate(bank.uses):
            self._uses[use.lemma].append(number)
        self._marked = {use.mark: use for use in bank.uses}  # A later label corrects an earlier.

    def attends(self, sentences: Sequence[Segment]) -> Iterator[Token]:
        for sentence in sentences:
            tokens = (*sentence.tokens, *(multiword.token for multiword in sentence.multiwords))
            for token in filter(self._lemma, tokens):
                contested = sentence.multiwords and token.content
                if contested or _mark(sentence, token) in self._marked:
                    yield token

    def late_findings(self, passage: Passage, belief: Belief) -> Iterator[Finding]:
        spans = defaultdict(list)
        for span, token in enumerate(passage.spans):
            if passage.candidates(span) and (lemma := self._lemma(token)):
                spans[lemma].append(span)
        if not spans:
            return
        every = np.sort(np.concatenate(list(spans.values())))
        contexts = contexts_of(passage, every, self._sources)
        logits, none, name = np.zeros((3, len(passage)))
        certain, notes = np.zeros(len(passage.spans)), dict[int, str]()
        for lemma, own in spans.items():
            for span in own:
                row = every.searchsorted([span])
                mine = slice(*passage.first[span : span + 2])
                gains, spoke = self._gains(
                    passage, belief, span, lemma, {n: c[row] for n, c in contexts.items()}
                )
                logits[mine] = gains[:-1]
                notes |= {c: n for c, n in zip(passage.candidates(span), spoke, strict=False) if n}
                # A multiword that has no fitting sense falls apart.
                apart = span in passage.rivals and gains[-1] > _CERTAIN / 2
                certain[span] = -1 if apart else gains.max() > _CERTAIN / 2
                after = np.logaddexp.reduce(np.log(belief.chances[mine] + 1e-30) + gains[:-1])
                # Only likeness to a label speaks against a name.
                name[mine] = -max(after - self._closed(lemma), 0)
                none[mine] = gains[-1] - _UNLABELLED_NONE - after if spoke[-1] else name[mine]
        yield Points("labels", logits)
        yield Doubt(NO_FIT, "labels", none)
        yield Doubt(NAME, "labels", name)
        yield SpanPoints(certain * _CERTAIN * POINTS)
        yield Notes(list(notes), list(notes.values()))

    def _lemma(self, token: Token) -> str | None:
        """Return the likeliest of a token's lemmas that has labels."""
        known = [(fit, lemma) for lemma, _, fit in token.readings if lemma in self._uses]
        return max(known)[1] if known else None

    def _closed(self, lemma: str) -> float:
        """Return Good and Turing's log odds that a use has one of the senses that have labels."""
        sizes = Counter(self._bank.uses[use].sense for use in self._uses[lemma])
        odds = sizes.total() / (1 + [*sizes.values()].count(1))
        return max(log(odds), 0) * (len(sizes) > 1)

    def _weighed(self, features: Mapping[str, Floats]) -> Floats:
        weighed = [self._weights.get(name, 0) * own[0] for name, own in features.items()]
        return np.asarray(np.sum(weighed, 0))

    def _gains(
        self, passage: Passage, belief: Belief, span: int, lemma: str, context: Mapping[str, Floats]
    ) -> tuple[Floats, list[str]]:
        """Return the logits that labels add to a span's candidates and to *none*, with notes."""
        own, uses = passage.candidates(span), self._uses[lemma]
        senses = [*(passage.lexicon.sense(passage.rows.item(c)).id for c in own), NONE]
        labels = [self._bank.uses[use] for use in uses]
        exact = self._marked.get(mark(passage, span))
        if not (exact or any(label.sense in senses for label in labels)):
            return np.zeros(len(senses)), [""] * len(senses)
        features, nearest = likeness(self._bank, uses, context, senses)
        gains = self._weighed(features)
        # The more often each sense is labelled, the less room is left for any other.
        if (labelled := features["labelled, as are others"][0] > 0).any():
            gains[labelled] += self._closed(lemma) - gains[labelled].min()
        logs = np.append(np.log(belief.chances[own] + 1e-30), _LABELLED_NONE)
        gains += self._weighed(damping(logs[None], [label.sense for label in labels]))
        # Labels say which sense is meant, and leave the part of speech to the other evidence.
        fits = np.append(passage.fit[own], passage.fit[own].max())
        doubtful = fits < fits.max() - 3
        gains = np.where(doubtful, np.minimum(gains, gains[~doubtful].min()), gains)
        gains[-1] += _LABELLED_NONE
        notes = [
            self._bank.uses[use].note if self._bank.uses[use].sense == sense else ""
            for use, sense in zip(nearest[0].tolist(), senses, strict=True)
        ]
        if exact and exact.sense in senses:
            gains[senses.index(exact.sense)] += _CERTAIN
            notes[senses.index(exact.sense)] = exact.note
        return gains, notes
