"""Weighing words in context: their readings, and the odds of names and multiwords."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from pylex._support import blas
from pylex.text import features, network
from pylex.text.forms import ANY_SLOT, NOUNS, SLOT, SLOTS, VERBS, Form, Kind, Word
from pylex.text.grammar import is_hour, is_label, takes_infinitive
from pylex.text.multiwords import Span
from pylex.text.network import APART, AUXILIARY, CLASSES, Floats, Inputs, Ints
from pylex.text.tokens import Reading, Token, make

Verdict = tuple[str, str | None, tuple[Reading, ...]]
"""The likeliest lemma and part of speech, and every reading."""
Sketch = tuple[str, str | None, tuple[Reading, ...], bool]
"""Those, and whether it is a content word."""

_BITS = 1 << np.arange(SLOTS + 1)[:, None]
_REST = tuple(Token._field_defaults.values())[2:]
"""The fields of a token from `id` on. Adding them is faster than unpacking them."""
_BLOCK = 800
_UNGRAMMATICAL = 8.0
_CONTENT = 0.7
"""A sense for a function word is half as bad as none for a content word: log 2."""
# For each answer that is a noun or verb: the slots that would bear it out, and the other's.
_NEEDED = np.array(
    [{"noun": ~VERBS, "verb": VERBS | 1 << ANY_SLOT}.get(pos, -1) for pos in CLASSES]
)
_RIVALS = np.array([{"noun": VERBS, "verb": NOUNS}.get(pos, 0) for pos in CLASSES])
_RIVALS[AUXILIARY] = 0
_TERM = 2.0
"""The log-odds that a multiword of WordNet's gains by being in a glossary too."""


class Weighed(NamedTuple):
    """What the context says of some words, and of the multiwords that they spell."""

    tokens: list[Token]
    names: Floats | None
    """The log-odds of each word's being each kind of name, (words, 3)."""
    multiwords: list[tuple[Verdict, float]]
    """Each with the log-odds that it is meant, unless it is part of a longer one that is."""


def weigh(
    words: Sequence[Word],
    sentences: Sequence[Sequence[Form]],
    passages: Ints,
    spans: Sequence[Span],
) -> Weighed:
    """Weigh English words, given their forms by sentence, and each sentence's passage."""
    layout, trained = features.lay_out(sentences), network.trained()
    if not len(layout.rows):
        plain = sketches(chain(*sentences))
        return Weighed(tokens_of(words, plain, ["other"] * len(words)), None, [])
    with blas.one_thread():
        inputs = network.indexed(trained, features.word_inputs(layout, passages))
        vectors = np.concatenate([network.read_words(trained, part) for part in _blocks(inputs)])
        logits, names = network.score_words(trained, vectors)
        multiwords = _multiwords(layout, vectors, spans) if spans else []
    tokens = _words(words, sentences, logits[layout.row_of])
    return Weighed(tokens, (names[:, 1:] - names[:, :1])[layout.row_of], multiwords)


def _blocks(inputs: Inputs) -> Iterator[Inputs]:
    """Yield runs of sentences that are short enough to stay in the processor's cache."""
    starts = {row - inputs.places[row] for row in range(0, len(inputs.places), _BLOCK)}
    for start, end in pairwise([*sorted(starts), len(inputs.places)]):
        yield inputs.part(slice(start, end))


def sketches(forms: Iterable[Form]) -> list[Sketch]:
    """Return what each word is in any context."""
    return [(form.lemma, form.pos, form.readings, form.content) for form in forms]


def tokens_of(
    words: Iterable[Word], found: Iterable[Sketch], classes: Iterable[str]
) -> list[Token]:
    """Return the words' tokens. A word has one of the `classes` if its sketch has none."""
    rows = zip(words, found, classes, strict=True)
    return [
        make(Token, (w, at, at + len(w), lemma, pos or guess, readings, content) + _REST)  # noqa: RUF005
        for (w, at, _), (lemma, pos, readings, content), guess in rows
    ]


def _words(
    words: Sequence[Word], sentences: Sequence[Sequence[Form]], logits: Floats
) -> list[Token]:
    """Return the words' tokens, given the logits of their classes: (words, classes)."""
    forms, starts = [*chain(*sentences)], {*accumulate(map(len, sentences), initial=0)}
    answers = logits.argmax(axis=1)
    slots = np.array([form.slots for form in forms], int)
    # "Please advice me" has a verb that the lexicon lacks, so its noun fits badly.
    strays = (slots & _NEEDED[answers] == 0) & (slots & _RIVALS[answers] > 0)
    doubtful = strays | np.array([form.doubtful for form in forms], bool)
    places, classes = doubtful.nonzero()[0].tolist(), answers.tolist()
    found = sketches(forms)
    # Words such as "found" and "lay", both a verb and another's past, are too rare to learn from.
    for place in (slots & VERBS == VERBS).nonzero()[0].tolist():
        if place not in starts and takes_infinitive(forms[place - 1]):
            logits[place, SLOT["verb"] + 1] -= _UNGRAMMATICAL
    logits, slots = logits[doubtful], slots[doubtful] | (strays << answers)[doubtful]
    fits, lexical = _normalised(logits[:, :SLOTS], slots)
    others = logits[:, SLOTS:]
    meant = (np.exp(lexical + _CONTENT) > np.einsum("ij->i", np.exp(others, dtype=float))).tolist()
    instead = (others.argmax(axis=1) + SLOTS).tolist()
    for place, by_slot, content, other in zip(places, fits.tolist(), meant, instead, strict=True):
        form = forms[place]
        lemma, pos, readings = _verdict(form, by_slot)
        if form.content:
            found[place] = lemma, pos or form.pos, readings, True
            continue
        previous = None if place in starts else forms[place - 1]
        if form.kind == Kind.NUMBER:
            following = None if place + 1 in starts else classes[place + 1]
            content, other = not is_label(previous, following), CLASSES.index("number")
        elif form.kind == Kind.FUNCTION or is_hour(previous, form):
            content = False
        if not content:
            verbs = [r for r in readings if r.pos == "verb"] if other == AUXILIARY else []
            lemma, pos = verbs[0].lemma if verbs else form.key, CLASSES[other]
        found[place] = lemma, pos or form.pos, readings, content
    return tokens_of(words, found, map(CLASSES.__getitem__, classes))


def _multiwords(
    layout: features.Layout, vectors: Floats, spans: Sequence[Span]
) -> list[tuple[Verdict, float]]:
    trained, own = network.trained(), features.multiword_rows(spans)
    inputs = network.indexed(trained, features.multiword_inputs(layout, spans, own))
    _, logits = network.score_multiwords(trained, vectors, inputs)
    fits, _ = _normalised(logits[:, :SLOTS], [span.form.slots for span in spans])
    # Its odds are those of WordNet's readings or, if it is new to the network, of any.
    known = own["slots"] > 0
    _, together = _normalised(logits[:, :SLOTS], np.where(known, own["slots"], (1 << SLOTS) - 1))
    odds = together - logits[:, APART] + _TERM * (known & [span.form.term for span in spans])
    verdicts = map(_verdict, (span.form for span in spans), fits.tolist())
    return [*zip(verdicts, odds.tolist(), strict=True)]


def _normalised(logits: Floats, slots: Sequence[int] | Ints) -> tuple[Floats, Floats]:
    """Return the log-probability of each slot whose bit is set, and the log of their total odds."""
    present = np.array(slots, int) & _BITS > 0  # (slots, items)
    fits, logits = np.full(present.shape, -np.inf), logits.T.copy()
    np.copyto(fits[:SLOTS], logits, where=present[:SLOTS])
    # A reading that could be any part of speech is as good as the best that is not.
    best = np.maximum.reduce(fits)
    best = np.where(best > -np.inf, best, np.maximum.reduce(logits))
    np.copyto(fits[ANY_SLOT], best, where=present[ANY_SLOT])
    total = np.log(np.exp(fits - best).T.copy().sum(1)) + best
    return (fits - total).T, total


def _verdict(form: Form, slots: Sequence[float]) -> Verdict:
    readings, top = [], -inf
    for lemma, pos, slot, share in form.shares:
        fit = slots[slot] + share
        readings.append(make(Reading, (lemma, pos, fit)))
        if fit > top:
            best, best_pos, top = lemma, pos, fit
    return best, best_pos, tuple(readings)
