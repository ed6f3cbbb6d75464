"""A lexicon: one compiled dictionary, or several in layers."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, takewhile
from operator import eq
from typing import Any

from pylex._support import cache
from pylex.lexicons import english
from pylex.lexicons.folding import fold
from pylex.lexicons.languages import language
from pylex.lexicons.outline import Outline, outline_arrays
from pylex.lexicons.sense import Sense
from pylex.lexicons.store import Store

Root = tuple[str, str | None]

# An entry takes a few kilobytes, and is quick to read again.
_ENTRIES, _FORMS = 1 << 12, 1 << 14


class Lexicon:
    """Maps a lemma to its senses. Get one from `open_lexicon`.

    Senses are numbered by row from 0, and rows run on from layer to layer. All methods but
    `senses` and `stems` take words in the form that its own `fold` gives.
    """

    def __init__(self, stores: Sequence[Store]) -> None:
        self.stores = tuple(stores)
        self.name = " + ".join(store.name for store in stores)
        self.fingerprint = "+".join(store.folder.name for store in stores)
        self.language = stores[0].language
        self.linked = 2 * sum(s.size for s in stores if s.linked) > sum(s.size for s in stores)
        """Whether most of its concepts are WordNet 3.0's."""
        self.layers: tuple[Lexicon, ...] = (
            tuple(Lexicon([store]) for store in stores) if stores[1:] else (self,)
        )
        self._starts = [0, *accumulate(store.size for store in stores)]
        self._language = language(self.language)
        self.fold = self._language.fold
        self.stop_words = self._language.stop_words
        self.stem = self._language.stem
        self.stems = self._language.stems
        self.entry = lru_cache(_ENTRIES)(self._entry)
        self.sense = lru_cache(_FORMS)(self._sense)
        self.synonyms = lru_cache(_ENTRIES)(self._synonyms)
        self.bases = lru_cache(_ENTRIES)(self._bases)
        self.roots = lru_cache(_FORMS)(self._roots)

    def __reduce__(self) -> tuple[Any, ...]:
        return Lexicon, (self.stores,)

    def __repr__(self) -> str:
        return f"<Lexicon {self.name}: {len(self):,} senses>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lexicon) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Sense]:
        return chain.from_iterable(self.stores)

    def lemmas(self) -> Iterator[str]:
        """Yield each lemma once, in the order of its first row."""
        lemmas = chain.from_iterable(store.lemmas() for store in self.stores)
        return iter(dict.fromkeys(lemmas)) if self.stores[1:] else lemmas

    def senses(self, word: str) -> tuple[Sense, ...]:
        """Return the senses of a word in any spelling or inflection, its own first."""
        roots = self.roots(self.fold(word))
        lemmas = dict.fromkeys(lemma for lemma, _ in roots)
        senses = (sense for lemma in lemmas for _, sense in self.entry(lemma))
        return tuple(sense for sense in senses if (sense.lemma, sense.pos) in roots)

    def _sense(self, row: int) -> Sense:
        """Return the sense in a row. Raises IndexError if there is no such row."""
        if not 0 <= row < len(self):
            raise IndexError(f"{self.name} has no row {row}.")
        layer = bisect_right(self._starts, row) - 1
        return self.stores[layer].sense(int(row) - self._starts[layer])

    def concept(self, id: str) -> tuple[Sense, ...]:
        """Return the synonyms that share a concept."""
        return tuple(sense for store in self.stores for sense in store.concept(id))

    def runs(self, lemma: str, pos: str | None) -> list[tuple[int, int]]:
        """Return the rows of a lemma's senses of one class, as the start and size of each run."""
        return [
            (start + first, end - first)
            for start, store, outline in self._outlines
            if (rows := store.rows(lemma))
            for first, end in outline.runs(rows, pos)
        ]

    def derived(self, name: str, build: Callable[[Lexicon], cache.Arrays]) -> cache.Arrays:
        """Return arrays computed from this lexicon, which are kept in the cache under `name`."""
        return cache.arrays(f"{self.fingerprint}.{name}", lambda: build(self))

    @cached_property
    def _outlines(self) -> list[tuple[int, Store, Outline]]:
        """Each layer's first row, its store and its outline."""
        outlines = (Outline(layer.derived("outline-2", outline_arrays)) for layer in self.layers)
        return [*zip(self._starts, self.stores, outlines, strict=False)]

    def _entry(self, lemma: str) -> tuple[tuple[int, Sense], ...]:
        """Return the row and sense of each of a lemma's senses, lowest layer first."""
        found: list[tuple[int, Sense]] = []
        for start, store in zip(self._starts, self.stores, strict=False):
            row, senses = store.entry(lemma)
            found += enumerate(senses, start + row)
        return tuple(found)

    def _synonyms(self, concept: str) -> tuple[str, ...]:
        """Return the headwords of a concept, each once, in the order of their rows."""
        headwords: tuple[str, ...] = ()
        for _, store, outline in self._outlines:
            if (number := store.concept_number(concept)) is not None:
                headwords += outline.headwords(number)
        return tuple(dict.fromkeys(headwords))

    def _bases(self, form: str) -> tuple[Root, ...]:
        """Return what a form could be an inflection of, whether or not the lexicon has it.

        The form itself comes first, with no part of speech.
        """
        if self.language == "english":
            return tuple(dict.fromkeys([(form, None), *english.bases(form)]))
        lemma = self._language.lemma(form)
        first, gap, rest = form.partition("_")
        if gap and (head := self._language.lemma(first)):  # mis en place
            found = [form, f"{head}_{rest}", *self._nearest(form, self._same_stem(form))]
        elif lemma is None:
            shorter = [*filter(self._classes, self._language.without_endings(form))]
            found = [form, *(shorter or self._nearest(form, self._same_stem(form)))]
        else:
            return self._lemmatised(form, lemma)
        return tuple((base, None) for base in dict.fromkeys(found))

    def _lemmatised(self, form: str, lemma: str) -> tuple[Root, ...]:
        """Return a form, its lemma, and what else it could be: the lemmatiser gives one answer."""
        others = [other for other in self._same_stem(form) if other not in (form, lemma)]
        found = [form, lemma]
        if lemma != form:  # Spanish "ayudas" is a verb's form, and also the plural of "ayuda".
            found += [other for other in others if other in form][-1:]
        if not any(map(self._classes, found)):
            # The accents may be left out, or the lemmatiser may cite the word in another form.
            same = (lemma, None) if self._language.key(lemma) == self._language.key(form) else ()
            found += [o for o in others if fold(o) == fold(form) or self._language.lemma(o) in same]
        # French "porte" is a noun, and also a form of "porter".
        verbs = self._nearest(form, [o for o in others if "verb" in self._classes(o)])
        bases: list[Root] = [(base, None) for base in dict.fromkeys(found)]
        return (*bases, *((verb, "verb") for verb in verbs if verb not in found))

    def _classes(self, lemma: str) -> list[str | None]:
        return [pos for store in self.stores for pos in store.classes(lemma)]

    def _same_stem(self, form: str) -> list[str]:
        """Return the lemmas that have a form's stem, the shortest first."""
        key = self._language.key(form)
        lemmas = (lemma for store in self.stores for lemma in store.keyed(key))
        # Snowball drops an elided word, but "l'eau" is two words.
        return sorted((lemma for lemma in lemmas if ("'" in lemma) == ("'" in form)), key=len)

    @staticmethod
    def _nearest(form: str, lemmas: list[str]) -> list[str]:
        """Return the lemmas that start most like a form: of casa and caso, casa for casas."""
        shared = {lemma: sum(takewhile(bool, map(eq, form, lemma))) for lemma in lemmas}
        most = max(shared.values(), default=0)
        return [lemma for lemma, length in shared.items() if length == most]

    def _roots(self, form: str) -> tuple[Root, ...]:
        """Return each lemma and part of speech that a form could be, itself or inflected."""
        found: dict[Root, None] = {}
        for lemma, guess in self.bases(form):
            for store in self.stores:
                for pos in store.classes(lemma):
                    # A sense of unknown class is not taken for an adjective: a banker is no bank.
                    if guess in (None, pos) or (pos is None and guess != "adjective"):
                        found[lemma, pos] = None
        return tuple(found)
