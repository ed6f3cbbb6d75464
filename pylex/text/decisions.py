"""Weighing words in context: their readings, and whether a multiword or an auxiliary is meant."""

from collections.abc import Sequence
from itertools import chain
from math import inf

import numpy as np
from numpy.typing import NDArray

from pylex._support import blas
from pylex.text import network
from pylex.text.forms import ANY_SLOT, CLOSED_CLASS, SLOT, SLOTS, Form, Kind
from pylex.text.grammar import is_function_word, is_label
from pylex.text.multiwords import Span
from pylex.text.perceptron import TAGS, Floats
from pylex.text.span_features import among, gather
from pylex.text.tags import word_class
from pylex.text.tokens import Reading, make

Verdict = tuple[Span, str, str | None, tuple[Reading, ...], bool, float]
"""A span, then its token's lemma, part of speech, readings, `content` and odds."""

_CLASSES = [word_class(tag) or "other" for tag in TAGS]
_BEFORE_INFINITIVE = among("MD TO")
_FINITE, _OBJECTS = among("VBZ VBP VBD"), among("DT PRP$")
_VERB = SLOT["verb"]
_UNGRAMMATICAL = 8.0

# The log-odds against a span that it can bear.
_MAIN_VERB = 0.7
_PHRASE, _PARTED = -0.4, -0.7  # A wrong one costs two words their senses.
_STRANDED = 1.0  # A particle that ends a clause is no preposition.
_COMPOUND = 1.5  # SemCor leaves apart many nouns that WordNet gained after it was tagged.
_CLAUSE = -3.0  # In "the bank runs a shop", what looks like a compound ends in the verb.
_TERM = 5.0


def weigh(
    sentences: Sequence[Sequence[Form]], spans: Sequence[Span]
) -> tuple[list[str], list[Verdict]]:
    """Return the tagger's word class for each token, and verdicts on words, then on multiwords."""
    tags, clues = gather(sentences, spans)
    with blas.one_thread():
        _, scores = network.forward(network.trained(), clues.features, clues.numbers())
    # Words such as "found" and "lay", both a verb and another's past, are too rare to learn from.
    infinitives = _BEFORE_INFINITIVE[clues.neighbours[:, 0]] & (clues.weights[:, _VERB] > 0)
    scores[infinitives, _VERB + 1] -= _UNGRAMMATICAL
    fits, against = _normalised(scores, clues.weights > 0)
    forms, words, multiwords = [*chain(*sentences)], [], []
    rows = zip(spans, fits.tolist(), against.tolist(), clues.neighbours.tolist(), strict=True)
    for span, slots, odds, neighbours in rows:
        first, last, form, _ = span
        if first == last:
            content = form.content or _lexical(form, forms[first - 1], odds, neighbours)
            words.append(_verdict(span, slots, content))
        else:
            odds = _tolerance(span, forms[last], tags[last], neighbours[1]) - odds
            multiwords.append(_verdict(span, slots, True, odds))
    return [_CLASSES[tag] for tag in tags.tolist()], words + multiwords


def _lexical(form: Form, previous: Form, odds: float, neighbours: Sequence[int]) -> bool:
    """Say whether a word that need not be a content word is one here."""
    before, after, second = map(TAGS.__getitem__, neighbours)
    if form.kind is Kind.NUMBER:
        return not is_label(previous, before, after)
    return odds < _MAIN_VERB and not is_function_word(form.key, before, after, second)


def _verdict(span: Span, slots: Sequence[float], content: bool, odds: float = 0.0) -> Verdict:
    readings, top = [], -inf
    for lemma, pos, slot, share in span[2].shares:
        fit = slots[slot] + share
        readings.append(make(Reading, (lemma, pos, fit)))
        if fit > top:
            best, best_pos, top = lemma, pos, fit
    return span, best, best_pos, tuple(readings), content, odds


def _normalised(scores: Floats, present: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Return the log-probability of each slot that is present, and the log-odds of none."""
    fits = np.where(present, scores, -np.inf)
    # A reading that could be any part of speech is as good as the best that is not.
    rivals = np.where(present[:, :SLOTS].any(axis=1, keepdims=True), fits, scores)
    best = rivals[:, :SLOTS].max(axis=1)
    fits[:, ANY_SLOT] = np.where(present[:, ANY_SLOT], best, -np.inf)
    total = np.log(np.exp(fits - best[:, None]).sum(axis=1)) + best
    return fits - total[:, None], scores[:, network.NONE] - total


def _tolerance(span: Span, last: Form, tag: int, after: int) -> float:
    """Return the odds that a multiword can bear, given the tags of its last word and the next."""
    form = span.form
    if span.parted:
        return _STRANDED if TAGS[after] in (".", ",", ":", "CC") else _PARTED
    # Such nouns as "say-so" and "lead-in" are far rarer than their words side by side.
    phrasal = span.last == span.first + 1 and last.kind in CLOSED_CLASS
    if phrasal or form.pos not in ("noun", None):
        return _COMPOUND if form.term else _PHRASE
    if form.term:
        return _TERM
    return _CLAUSE if _FINITE[tag] and _OBJECTS[after] else _COMPOUND
