"""Word classes and readings in a language that has no trained tagger.

A sentence is a chain of classes. Each word weighs its classes by what the lemmatiser and the
dictionary say of it, each pair of neighbours by a table for the language's word order, and the
forward-backward algorithm gives each class's probability. The weights are set, not learned.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pylex.lexicons import Lexicon, open_lexicon
from pylex.lexicons.languages import function_words, language
from pylex.text.decisions import Verdict, Weighed, sketches, tokens_of
from pylex.text.forms import REMEMBERED, Form, Kind, Word
from pylex.text.multiwords import Span
from pylex.text.tokens import Reading

Floats = NDArray[np.float64]

# An infinitive is a verb in its dictionary form, and a mark is also a sentence's start or end.
NOUN, VERB, INFINITIVE, ADJECTIVE, ADVERB = _OPEN = range(5)
DETERMINER, PREPOSITION, PRONOUN, AUXILIARY, CONJUNCTION, NUMBER, MARK = range(5, 12)
_NAMES = ("noun", "verb", "verb", "adjective", "adverb", "determiner", "preposition", "pronoun")
_CLASS_NAMES = (*_NAMES, "verb", "conjunction", "number", "punctuation")
_LISTS = {
    "determiners": DETERMINER,
    "prepositions": PREPOSITION,
    "pronouns": PRONOUN,
    "conjunctions": CONJUNCTION,
    "particles": ADVERB,
}

# The log of how much likelier than chance it is that the row's class comes before the column's.
_NOUN_FIRST = """
         noun verb  inf  adj  adv  det prep pron  aux conj  num mark
    noun -1.5    0   -2    1    0   -1  0.5    0  0.5  0.5   -1  0.5
    verb -1.5   -2    1 -0.5    1    1  0.5   -1   -2    0    0    0
    inf  -1.5   -3    0 -0.5    0    1  0.5   -1   -2    0    0    0
    adj     0    0   -2 -0.5    0   -1  0.5    0    0  0.5   -1  0.5
    adv  -1.5    1  0.5    1  0.5    0    0    0    0  0.5    0    0
    det   1.5   -5   -4  0.5   -1   -2   -4   -3   -4   -4  0.5   -4
    prep  0.5   -3  1.5   -1   -1    1   -2 -0.5   -3   -2    1   -3
    pron   -4  1.5    1   -3   -1   -2   -1    1    2   -1   -2   -1
    aux    -2    2    0  0.5  1.5    0 -0.5   -1    1   -1   -1   -1
    conj -0.5    0    0    0    0  0.5    0    1    0   -1    0   -1
    num     1   -1   -2 -0.5   -1   -1    0   -1   -1    0    0  0.5
    mark -0.5 -0.5   -1 -0.5  0.5  0.5    0    1 -0.5    1    0    0
"""
# Where other word orders differ.
_ADJECTIVE_FIRST = {(NOUN, ADJECTIVE): -1, (ADJECTIVE, NOUN): 1, (DETERMINER, ADJECTIVE): 1}
_BARE_NOUNS = {(before, NOUN): 0 for before in (NOUN, VERB, INFINITIVE, ADVERB, AUXILIARY, MARK)}
_ORDERS: dict[str, dict[tuple[int, int], float]] = {
    "noun first": {},
    "adjective first": {
        **_ADJECTIVE_FIRST,
        (VERB, NOUN): -0.5,
        (VERB, PRONOUN): 0.5,
        (NOUN, INFINITIVE): 0,
        (PRONOUN, NOUN): -2,
        (PREPOSITION, ADJECTIVE): 0.5,
        (PREPOSITION, INFINITIVE): -2,
        (AUXILIARY, INFINITIVE): 1,
    },
    "verb first": {**_BARE_NOUNS, (PRONOUN, NOUN): -1, (PRONOUN, ADJECTIVE): 0},
    "verb last": {
        **_BARE_NOUNS,
        (PRONOUN, NOUN): 0,
        (PRONOUN, ADJECTIVE): 0,
        (ADJECTIVE, NOUN): 0.5,
        (NOUN, ADJECTIVE): 0,
        (VERB, AUXILIARY): 2,
        (VERB, MARK): 1,
        (AUXILIARY, VERB): 0,
    },
    "free": {**_BARE_NOUNS, **_ADJECTIVE_FIRST, (PRONOUN, NOUN): -1, (PRONOUN, ADJECTIVE): -1},
}
# In the other orders' languages, a verb's dictionary form is no infinitive, or is used alike.
_WITH_INFINITIVES = ("noun first", "adjective first")

# A reading's weight if its lemma is the word itself, or only has its stem; 1 is the lemmatiser's.
_ITSELF, _SAME_STEM = 0.3, 0.015
_IMPLAUSIBLE = 0.02
# A class's weight beside the 1 of a word's readings together, or of its closed class.
_UNLISTED = 0.02  # The dictionary may lack the word in its class.
_HOMONYM = 0.01  # French "son" and "été" are nouns too.
_NAME = 10.0
_MULTIWORD_ODDS = 10.0


class _Word(NamedTuple):
    """What is known of a spelling without its context."""

    weights: Floats
    """(classes,)"""
    shares: Floats
    """(readings, classes) The part of each class's weight that is each reading's."""
    closed: bool


class WordClasses:
    """Weighs words in context, as `decisions.weigh` does for English."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._language = lexicon, language(lexicon.language)
        self._lists = function_words(lexicon.language)
        order = self._lists.order
        self._infinitives = order in _WITH_INFINITIVES
        table = np.array([row.split()[1:] for row in _NOUN_FIRST.strip().splitlines()[1:]], float)
        for pair, value in _ORDERS.get(order, {}).items():
            table[pair] = value
        self._neighbours: Floats = np.exp(table if order else 0 * table)
        self._word = lru_cache(REMEMBERED)(self._describe)

    def __call__(
        self, words: Sequence[Word], sentences: Sequence[Sequence[Form]], spans: Sequence[Span]
    ) -> Weighed:
        """Weigh words, given their forms by sentence, and the multiwords that they spell."""
        forms, contexts = [*chain(*sentences)], list[Floats]()
        known = [self._word(form) for form in forms]
        for row in sentences:
            start = len(contexts)
            weights = np.array([word.weights for word in known[start : start + len(row)]])
            for place, form in enumerate(row[1:], 1):
                if form.spelling[:1].isupper() and row[place - 1].kind != Kind.MARK:
                    weights[place, NOUN] *= _NAME
            contexts += list(self._chances(weights))
        # Without a class in the lexicon, the context alone is too little to go by.
        classes = [
            _CLASS_NAMES[chances.argmax()] if word.closed else "other"
            for word, chances in zip(known, contexts, strict=True)
        ]
        found = sketches(forms)
        for place, form in enumerate(forms):
            if form.readings:
                (lemma, pos, readings), content = _verdict(form, known[place], contexts[place])
                if not content and not pos == classes[place] == "verb":
                    lemma, pos = form.key, None  # Only an auxiliary keeps its lemma.
                found[place] = lemma, pos, readings, content
        multiwords = []
        for places, form in spans:
            # Wordnets made by translation list runs of function words, such as "de la".
            meant = form.term or not all(known[place].closed for place in places)
            odds = _MULTIWORD_ODDS * (len(places) - 1 if meant else -1)
            word = self._word(form)
            # A multiword tends to have the class of its first word.
            chances = word.weights * (contexts[places[0]] + _UNLISTED)
            multiwords.append((_verdict(form, word, chances)[0], odds))
        return Weighed(tokens_of(words, found, classes), None, multiwords)

    def _chances(self, weights: Floats) -> Floats:
        """Return the probabilities of classes, given their weights; both are (words, classes)."""
        forward, backward = np.empty_like(weights), np.empty_like(weights)
        message = self._neighbours[MARK]
        for place, row in enumerate(weights):
            forward[place] = message * row
            message = forward[place] @ self._neighbours / forward[place].sum()
        message = self._neighbours[:, MARK]
        for place in reversed(range(len(weights))):
            backward[place] = message
            message = self._neighbours @ (message * weights[place])
            message /= message.sum()
        chances: Floats = forward * backward / (forward * backward).sum(axis=1, keepdims=True)
        return chances

    def _describe(self, form: Form) -> _Word:
        lemma = self._language.lemma(form.key)
        listed = np.zeros((len(form.readings), len(_CLASS_NAMES)))
        for row, (root, pos, _) in zip(listed, form.readings, strict=True):
            trust = 1.0 if lemma in (root, None) else _ITSELF if root == form.key else _SAME_STEM
            trust *= 1.0 if self._is_plausible(form, root, pos) else _IMPLAUSIBLE
            verb = INFINITIVE if self._infinitives and root == form.key else VERB
            classes = [verb if pos == "verb" else _NAMES.index(pos)] if pos else [*_OPEN]
            row[classes] = trust * self._commonness(root, pos) / len(classes)
        listed /= listed.sum() or 1
        weights = np.zeros(len(_CLASS_NAMES))
        closed = self._closed_classes(form, lemma)
        if closed:
            weights[closed] = 1
            main_verb = not self._lists.words["auxiliaries"].isdisjoint((form.key, lemma))
            listed[:, NOUN] *= _HOMONYM * (len(form.key) > 2)
            listed[:, [VERB, INFINITIVE]] *= main_verb
            listed[:, [ADJECTIVE, ADVERB]] = 0
        else:
            weights[_OPEN] = _UNLISTED
        weights += listed.sum(axis=0)
        return _Word(weights, listed / weights.clip(1e-9), bool(closed))

    def _is_plausible(self, form: Form, lemma: str, pos: str | None) -> bool:
        """Say whether a reading suits the shape of its lemma, and the form."""
        infinitive = lemma.partition("_")[0].endswith(tuple(self._lists.words["infinitives"]) or "")
        if pos == "verb":  # Wordnets made by translation list many nouns as verbs too.
            articles = tuple(self._lists.words["articles"])
            return infinitive and (lemma == form.key or not form.key.startswith(articles))
        # The noun "pouvoir" has a plural, but "peut" is only the verb's.
        also_verb = infinitive and any(other[:2] == (lemma, "verb") for other in form.readings)
        return form.key.startswith(lemma) or not (self._infinitives and also_verb)

    def _closed_classes(self, form: Form, lemma: str | None) -> list[int]:
        if form.kind in (Kind.MARK, Kind.NUMBER):
            return [MARK if form.kind == Kind.MARK else NUMBER]
        # A glossary means its terms, and an acronym is no function word.
        if form.kind == Kind.WORD and (form.term or form.key in self._lexicon.stop_words):
            return []
        words = self._lists.words
        classes = [number for name, number in _LISTS.items() if form.key in words[name]]
        if not (words["copulas"] | words["auxiliaries"]).isdisjoint((form.key, lemma)):
            classes.append(AUXILIARY)
        return classes

    def _commonness(self, lemma: str, pos: str | None) -> float:
        """Return how much a reading is used, going by its own counts or else by English's."""
        senses = [sense for _, sense in self._lexicon.entry(lemma) if sense.pos == pos]
        counts = [sense.frequency or 0 for sense in senses]
        if self._lexicon.linked and not any(counts):
            counts = [_english_count(sense.concept) for sense in senses]
        return float(np.sqrt(np.add(counts, 1)).sum())


@lru_cache(REMEMBERED)
def _english_count(concept: str) -> float:
    return sum(sense.frequency or 0 for sense in open_lexicon().concept(concept))


def _verdict(form: Form, word: _Word, chances: Floats) -> tuple[Verdict, bool]:
    """Return the verdict on a word and whether it has content, given each class's probability."""
    own = word.shares @ chances  # (readings,)
    fits = np.log((own + 1e-9) / (own + 1e-9).sum()).tolist()
    readings = tuple(Reading(*r[:2], fit) for r, fit in zip(form.readings, fits, strict=True))
    lemma, pos, _ = readings[own.argmax()]
    # A function word or stop word takes a sense only where the context calls for one.
    doubted = word.closed or not form.content
    content = bool(word.closed and own.sum() > 0.5) if doubted and not form.term else form.content
    return (lemma, pos, readings), content
