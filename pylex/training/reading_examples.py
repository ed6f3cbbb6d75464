"""From labelled sentences to the inputs and right answers of the text stage's network."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, chain
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pylex.text import Reader, features, lemmas
from pylex.text.forms import NOUNS, ROW, SLOTS, VERBS, Form, Kind, Word
from pylex.text.multiwords import Span, propose
from pylex.text.network import APART, AUXILIARY, CLASSES, Inputs, Ints
from pylex.training.reading_labels import (
    FUNCTION,
    ORDINARY,
    Label,
    Passage,
    Sentence,
    is_role,
)
from pylex.training.retyping import NO_APOSTROPHE

_EVERY_SLOT = (1 << SLOTS) - 1
_NOTHING = Label(0, 0, (), ())
_DISGUISED = 0.15
"""The share of multiwords that are shown again as a glossary's, which the network does not know."""
_UNJOINED = 0.25
"""The share of the compounds that SemCor never joins that count as not meant. WordNet gained most
of them after SemCor was tagged."""


class Example(NamedTuple):
    """One sentence or a batch of them. Answers are sets, with a bit for each; 0 says nothing."""

    words: Inputs
    word_answers: Ints
    """The right classes and the right kinds of name, (words, 2)."""
    multiwords: Inputs
    multiword_answers: Ints
    """The possible answers and the right ones, (multiwords, 2)."""


def examples(passages: Sequence[Passage], reader: Reader, random: Random) -> Iterator[Example]:
    """Yield an example for each sentence of some passages."""
    rows: list[list[Form]] = []
    counts, numbers, answers = [], [], list[tuple[int, int]]()
    spans: list[tuple[Span, int, bool, Counter[tuple[str, str | None]] | None]] = []
    for number, passage in enumerate(passages):
        for sentence in passage.sentences:
            split = reader.split(sentence.text, abbreviations={})
            words, forms = [*chain(*split.words)], [*chain(*split.forms)]
            labels = [_label(word, sentence) for word in words]
            own = [_answers(*triple, reader) for triple in zip(words, forms, labels, strict=True)]
            for span in propose(forms, 0, reader.forms):
                right, clear = _multiword_answer(span, words, labels, own, sentence, random)
                moved = Span(tuple(len(answers) + place for place in span.places), span.form)
                spans += [(moved, right, False, passage.counts)] if right else []
                if clear and random.random() < _DISGUISED:
                    spans.append((moved, right, True, None))
            rows.append(forms)
            answers += own
            counts += [passage.counts] * len(forms)
            numbers.append(number)
    forms = [*chain(*rows)]
    seen = [place for place, form in enumerate(forms) if form.row]
    layout = features.lay_out(rows)
    held = _without_own_counts(layout.rows, [(forms[place], counts[place]) for place in seen])
    word_inputs = features.word_inputs(layout._replace(rows=held), np.array(numbers))
    word_answers = np.array(answers, np.int32).reshape(-1, 2)[seen]

    proposed = [span for span, *_ in spans]
    wholes = _without_own_counts(
        features.multiword_rows(proposed), [(s[0].form, s[3]) for s in spans]
    )
    disguised = np.array([span[2] for span in spans], bool)
    wholes[disguised] = np.zeros(1, wholes.dtype)
    inputs = features.multiword_inputs(layout, proposed, wholes)
    possible = np.where(disguised, _EVERY_SLOT, wholes["slots"]) | 1 << APART
    multiword_answers = np.column_stack([possible, np.array([span[1] for span in spans], int)])

    sizes = np.bincount(layout.sentence, minlength=len(rows))
    bounds = layout.sentence[inputs.places[:, 0]].searchsorted(np.arange(len(rows) + 1))
    for number, (start, size) in enumerate(zip(accumulate(sizes, initial=0), sizes, strict=False)):
        these, those = slice(start, start + size), slice(bounds[number], bounds[number + 1])
        if size:
            yield Example(
                word_inputs.part(these),
                word_answers[these],
                inputs.part(those)._replace(places=inputs.places[those] - start),
                multiword_answers[those],
            )


def _without_own_counts(
    rows: NDArray[np.void], items: Sequence[tuple[Form, Counter[tuple[str, str | None]] | None]]
) -> NDArray[np.void]:
    """Take each document's own share out of WordNet's frequencies, which were counted on SemCor."""
    rows = rows.copy()
    weights = rows["weights"]
    for row, (form, counts) in enumerate(items):
        for lemma, pos, slot, _ in form.shares if counts else ():
            if counts and (count := counts.get((lemma, pos))):
                weights[row, slot] = max(weights[row, slot] - count, lemmas.UNSEEN)
    return rows


def _label(word: Word, sentence: Sentence) -> Label:
    """Return the label within which a word starts."""
    before = bisect(sentence.labels, word[1], key=lambda label: label.start)
    label = sentence.labels[before - 1] if before else _NOTHING
    return label if word[1] < label.end else _NOTHING


def _answers(word: Word, form: Form, label: Label, reader: Reader) -> tuple[int, int]:
    """Return the right classes of a word, and the right kinds of name."""
    text, start, _ = word
    names = label.names
    if form.kind > Kind.EITHER or (label is _NOTHING and text.islower()):
        names = (ORDINARY,)
    # A corpus's name may begin with "Senator", which keeps its sense.
    opens = start == label.start and start + len(text) < label.end and not text.islower()
    if opens and names and ORDINARY not in names and is_role(form.key, reader.lexicon):
        names = (ORDINARY,)
    classes, lemma = _classes(word, form, label)
    right = _bits(classes)
    of_lemma = sum({1 << slot for own, _, slot, _ in form.shares if own == lemma})
    # The lexicon tells whether the word is inflected, if it has the word in that class.
    slots = right & of_lemma or right & form.slots or right & _EVERY_SLOT
    return slots | right & ~_EVERY_SLOT, sum(1 << name for name in names)


def _classes(word: Word, form: Form, label: Label) -> tuple[tuple[str, ...], str | None]:
    """Return the classes that a word may have, given the label that it starts in, and its lemma."""
    text, start, _ = word
    end, classes, lemma = start + len(text), label.classes, label.lemma
    if form.kind > Kind.NUMBER:
        return () if form.readings else (form.pos or "other",), None
    if form.kind == Kind.NUMBER:
        counted = classes in (("noun",), ("adjective",)) and form.slots
        return classes if counted else ("number", "noun", "adjective"), None
    if end > label.end:  # "well-known" in a treebank, or "ill" for "I'll".
        contracted = NO_APOSTROPHE in text and {*classes} <= {*FUNCTION}
        classes, lemma = classes if contracted else (), None
    elif (start, end) != (label.start, label.end) and ORDINARY in label.names:  # In a multiword.
        head = start == label.start if classes == ("verb",) else end == label.end
        classes, lemma = classes if head and classes in (("verb",), ("noun",)) else (), None
    if form.kind == Kind.FUNCTION:
        allowed = (*FUNCTION, "adverb")
        classes = tuple(pos for pos in classes if pos in allowed) or allowed
    return classes, lemma


@cache
def _bits(classes: tuple[str, ...]) -> int:
    names = (*CLASSES[:AUXILIARY], "auxiliary", *CLASSES[AUXILIARY + 1 :])
    return sum(1 << answer for answer, name in enumerate(names) if name in classes)


def _multiword_answer(
    span: Span,
    words: Sequence[Word],
    labels: Sequence[Label],
    answers: Sequence[tuple[int, int]],
    sentence: Sentence,
    random: Random,
) -> tuple[int, bool]:
    """Return the right answers for a multiword, and whether they would be for a glossary's too."""
    first, last, form = span.places[0], span.places[-1], span.form
    start, end, label = words[first][1], words[last][1] + len(words[last][0]), labels[first]
    whole = label.until == end or (label.end == end and not span.gap)
    if label.start == start and (whole or any(r.lemma == label.lemma for r in form.readings)):
        if ORDINARY not in label.names and not form.traits & lemmas.PROPER:
            return 0, False
        return form.slots & _bits(label.classes) or form.slots, True
    if end <= max(label.end, label.until or 0):
        return 0, False
    opening, closing = answers[first][0], answers[last][0]
    if not form.slots & ~NOUNS:
        impossible = (closing and not closing & NOUNS) or (opening and not opening & ~VERBS)
    elif span.gap or not form.slots & ~VERBS:
        impossible = opening and not opening & VERBS
        impossible = impossible or (span.gap and closing == _bits(("preposition",)))
    else:
        impossible = False
    if impossible:
        return 1 << APART, True
    classes = {"verb"} if span.gap else {reading.pos for reading in form.readings}
    if not classes.issubset(sentence.complete):
        return 0, False
    never_joined = np.frombuffer(form.row, ROW)["weights"].sum() < 1
    if label.lemma and never_joined and not form.slots & ~NOUNS and random.random() > _UNJOINED:
        return 0, False
    return 1 << APART, bool(span.gap)
