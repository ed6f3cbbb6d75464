"""Lets a glossary's sense win over the general dictionary where its context is present."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from pylex.model import POINTS
from pylex.passage import Floats, Ints, Passage
from pylex.sources import Cues, Finding, Points, Source, vectors
from pylex.sources.context import Context, groups
from pylex.sources.graph import rarity, terms

if TYPE_CHECKING:
    from pylex.lexicons import Lexicon, Sense

_REACH = 30
# What a cue is worth beside a rare word of the definition that stands in the same sentence.
_ELSEWHERE, _INDIRECT, _RELATED = 0.5, 0.5, 3.0
_ENOUGH = 1.2


class Glossary(Source):
    """Sets a layered glossary's sense level with the best general one, then weighs its cues.

    A cue is a word of the sense's entry, a term whose entry names this one or has its subject,
    or a related word. Frequency and training know nothing of a glossary, so they do not decide.
    """

    name = "glossary"
    batches = True

    def late_findings(self, passage: Passage) -> Iterator[Finding]:
        general, rows = _general(passage.lexicon)
        special = (passage.rows < rows.start) | (passage.rows >= rows.stop)
        candidates = np.flatnonzero(special & (passage.belief > 0))
        if not len(candidates):
            return
        strength, cues = _strengths(passage, candidates, general)
        rival = passage.best(passage.belief * ~special)
        if vectors.usable(passage):
            related = _relatedness(passage)
            # Words that suit a likely general sense too are weaker evidence.
            likely = ~special & (passage.belief > rival / 20)
            strength += _RELATED * (related - passage.best(related * likely) / 2)[candidates]
        else:
            strength += _ENOUGH / 2
        lead = np.clip(strength - _ENOUGH, -1.5, 1.5)
        odds = np.zeros(len(passage))
        odds[candidates] = 2 * lead + np.sign(lead)
        faced = candidates[rival[candidates] > 0]
        fit = np.maximum(passage.fit, -12)
        rival_fit = passage.best(np.where(passage.belief == rival, fit, -np.inf))
        odds[faced] += np.log(rival[faced] / passage.belief[faced]) + (fit - rival_fit)[faced] / 2
        yield Points("context", odds * POINTS)
        yield cues


def _general(lexicon: Lexicon) -> tuple[Lexicon, range]:
    """Return the general dictionary and its rows: WordNet, or else the lowest layer."""
    names = [layer.name for layer in lexicon.layers]
    place = names.index("wordnet") if "wordnet" in names else 0
    start = sum(map(len, lexicon.layers[:place]))
    return lexicon.layers[place], range(start, start + len(lexicon.layers[place]))


def _strengths(passage: Passage, candidates: Ints, general: Lexicon) -> tuple[Floats, Cues]:
    lexicon, context = passage.lexicon, passage.shared(Context)
    words = [terms(lexicon, passage.tokens[place].lemma) for place in context.places.tolist()]
    # From nothing for a word in one entry of 20, to one for a word in one of a thousand.
    worth = np.zeros(len(words))
    np.maximum.at(worth, context.owners, np.clip((rarity(general, context.terms) - 3) / 4, 0, 1.5))
    entries: dict[int, list[Sense]] = {}
    for candidate in candidates:
        entries.setdefault(int(context.at[candidate]), []).append(passage.senses[candidate])
    strengths, cues = np.zeros(len(candidates)), []
    lows, highs = context.around(context.at[candidates], context.at[candidates] + 1, _REACH)
    for number, candidate in enumerate(candidates):
        sense, at = passage.senses[candidate], context.at[candidate]
        own, said, subjects = _entry(lexicon, sense)
        found: dict[tuple[str, ...], float] = {}
        for other in range(lows[number], highs[number]):
            if own.issuperset(words[other]):
                continue
            theirs = (_entry(lexicon, entry) for entry in entries.get(other, ()))
            indirect = max(((own <= s) + bool(subjects & d) for _, s, d in theirs), default=0)
            if share := max(not said.isdisjoint(words[other]), _INDIRECT * indirect):
                share *= 1 if context.sentence[other] == context.sentence[at] else _ELSEWHERE
                found[words[other]] = max(found.get(words[other], 0), share * worth[other])
                cues.append((candidate, context.places[other]))
        strengths[number] = sum(found.values()) + _ENOUGH * _capitals(passage, candidate, general)
    return strengths, Cues(*np.array(cues, int).reshape(-1, 2).T)


def _capitals(passage: Passage, candidate: int, general: Lexicon) -> float:
    """Return how far the text's capitals speak for an acronym such as REST, or against it."""
    sense, place = passage.senses[candidate], passage.token[candidate]
    written, headword = passage.tokens[place].text, sense.headword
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


@lru_cache(maxsize=1 << 14)
def _entry(lexicon: Lexicon, sense: Sense) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    """Return the terms of a sense's headword, those of the rest of its entry, and its subjects."""
    own = frozenset(terms(lexicon, sense.lemma))
    said = frozenset((*sense.stems, *lexicon.stems(" ".join((*sense.examples, *sense.domains)))))
    return own, said - own, frozenset(domain.lower() for domain in sense.domains)
