"""Lets a glossary's sense win over the general dictionary where its context is present."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from pylex._support.model import POINTS
from pylex.features import vectors
from pylex.features.arrays import Floats, Ints
from pylex.features.context import Context, groups
from pylex.features.findings import Cues, Finding, Points
from pylex.features.graph import rarity, terms
from pylex.features.passage import Belief, Passage
from pylex.lexicons.memo import per_lexicon
from pylex.sources import Source

if TYPE_CHECKING:
    from pylex.lexicons import Lexicon, Sense

_REACH = 30
# What a cue is worth beside a rare word of the definition that stands in the same sentence.
_ELSEWHERE, _INDIRECT, _RELATED = 0.5, 0.5, 3.0
_ENOUGH, _SETTLED = 1.2, 2.0

_Entry = tuple[frozenset[str], frozenset[str], frozenset[str]]


class Glossary(Source):
    """Sets a layered glossary's sense level with the best general one, then weighs its cues.

    A cue is a word of the sense's entry, a term whose entry names this one or has its subject,
    or a related word. Frequency and training know nothing of a glossary, so they do not decide.
    """

    name = "glossary"
    batches = True

    def late_findings(self, passage: Passage, belief: Belief) -> Iterator[Finding]:
        general, rows = _general(passage.lexicon)
        special = (passage.rows < rows.start) | (passage.rows >= rows.stop)
        candidates = np.flatnonzero(special & (belief.chances > 0))
        if not len(candidates):
            return
        hints, strength = _Hints(passage, candidates, general), np.zeros(len(passage))
        strength[candidates] = [_ENOUGH * _capitals(passage, int(c), general) for c in candidates]
        rival = passage.by_span.best(belief.chances * ~special)
        if vectors.usable(passage):
            related = _relatedness(passage)
            # Words that suit a likely general sense too are weaker evidence.
            likely = ~special & (belief.chances > rival / 20)
            strength += _RELATED * (related - passage.by_span.best(related * likely) / 2)
        else:
            strength += _ENOUGH / 2
        # A sense that cues have settled, or that has no general rival, speaks for its subject.
        alone = np.where(special, strength + hints.strengths(np.ones(len(passage))), -np.inf)
        top = passage.by_span.best(alone)
        trust = np.where((top > _SETTLED) | (rival == 0), (alone == top) / _INDIRECT, 1)
        lead = np.clip(strength + hints.strengths(trust) - _ENOUGH, -1.5, 1.5)[candidates]
        odds = np.zeros(len(passage))
        odds[candidates] = 2 * lead + np.sign(lead)
        faced = candidates[rival[candidates] > 0]
        fit = np.maximum(passage.fit, -12)
        rival_fit = passage.by_span.best(np.where(belief.chances == rival, fit, -np.inf))
        odds[faced] += np.log(rival[faced] / belief.chances[faced]) + (fit - rival_fit)[faced] / 2
        yield Points("context", odds * POINTS)
        yield hints.cues


def _general(lexicon: Lexicon) -> tuple[Lexicon, range]:
    """Return the general dictionary and its rows: WordNet, or else the lowest layer."""
    names = [layer.name for layer in lexicon.layers]
    place = names.index("wordnet") if "wordnet" in names else 0
    start = sum(map(len, lexicon.layers[:place]))
    return lexicon.layers[place], range(start, start + len(lexicon.layers[place]))


class _Hints:
    """The words near each of a glossary's candidates that are cues for it."""

    def __init__(self, passage: Passage, candidates: Ints, general: Lexicon) -> None:
        lexicon, context = passage.lexicon, passage.shared(Context)
        words = [terms(lexicon, passage.tokens[place].lemma) for place in context.places.tolist()]
        entries: list[dict[int, _Entry]] = [{} for _ in words]
        at = context.at[candidates]
        for candidate, word in zip(candidates.tolist(), at.tolist(), strict=True):
            entries[word][candidate] = _entry(lexicon, passage.senses[candidate])
        rows = []
        reaches = map(range, *context.around(at, at + 1, _REACH))
        for candidate, word, reach in zip(candidates.tolist(), at.tolist(), reaches, strict=True):
            own, said, subjects = entries[word][candidate]
            for other in reach:
                if own.issuperset(words[other]):
                    continue
                if not said.isdisjoint(words[other]):
                    rows.append((candidate, other, -1, 1.0))
                for lender, (_, theirs, fields) in entries[other].items():
                    if ties := (own <= theirs) + (not subjects.isdisjoint(fields)):
                        rows.append((candidate, other, lender, _INDIRECT * ties))
        table = np.array(rows).reshape(-1, 4).T
        self._candidates, others, self._lenders = table[:3].astype(int)
        # From nothing for a word in one entry of 20, to one for a word in one of a thousand.
        worth, rare = np.zeros(len(words)), rarity(general, context.terms)
        np.maximum.at(worth, context.owners, np.clip((rare - 3) / 4, 0, 1.5))
        beside = context.sentence[others] == context.sentence[context.at[self._candidates]]
        self._shares, self._worth = table[3], worth[others] * np.where(beside, 1, _ELSEWHERE)
        self._groups = groups(self._candidates, context.lemmas[others])
        self.cues = Cues(self._candidates, context.places[others])

    def strengths(self, trust: Floats) -> Floats:
        """Sum each candidate's cues, a word once, given how far each term's senses are trusted."""
        shares = np.minimum(self._shares * np.where(self._lenders < 0, 1, trust[self._lenders]), 1)
        best, owners = np.zeros(len(shares)), np.zeros(len(shares), int)
        np.maximum.at(best, self._groups, shares * self._worth)
        owners[self._groups] = self._candidates
        return np.bincount(owners, best, len(trust)).astype(float)


def _capitals(passage: Passage, candidate: int, general: Lexicon) -> float:
    """Return how far the text's capitals speak for an acronym such as REST, or against it."""
    sense, place = passage.senses[candidate], passage.token[candidate]
    written, headword = passage.spans[passage.span[candidate]].text, sense.headword
    if (
        headword[1:] == headword[1:].lower()
        or passage.segments[passage.sentence[place]].text.isupper()
    ):
        return 0
    if not written.startswith(headword):
        return -0.5
    return 1.5 * all(other.headword != headword for _, other in general.entry(sense.lemma))


def _relatedness(passage: Passage) -> Floats:
    """Return the cosine between each candidate's vector and the rest of its sentence's."""
    context, words = passage.shared(Context), passage.shared(vectors.context_vectors)
    lemma = groups(context.sentence, context.lemmas)
    sentences, lemmas = np.zeros((len(passage.segments), words.shape[1])), np.zeros(words.shape)
    np.add.at(sentences, context.sentence, words)
    np.add.at(lemmas, lemma, words)
    around = vectors.unit(sentences[context.sentence] - lemmas[lemma])[context.at]
    return np.asarray((around * passage.shared(vectors.sense_vectors)).sum(1) / vectors.LENGTH)


@per_lexicon(1 << 14)
def _entry(lexicon: Lexicon, sense: Sense) -> _Entry:
    """Return the terms of a sense's headword, those of the rest of its entry, and its subjects."""
    own = frozenset(terms(lexicon, sense.lemma))
    said = frozenset((*sense.stems, *lexicon.stems(" ".join((*sense.examples, *sense.domains)))))
    return own, said - own, frozenset(domain.lower() for domain in sense.domains)
