"""A language's stop list, function words, stemmer and lemmatiser."""

import tomllib
from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property, lru_cache, partial
from threading import Lock
from typing import NamedTuple

import Stemmer

from pylex import data
from pylex._support.files import LEXICON
from pylex.errors import LexiconError
from pylex.lexicons import english
from pylex.lexicons.folding import fold, split

# The languages that have a Snowball stemmer and a stop list. simplemma's code comes first.
_CODES = {
    "arabic": "ar ara arb",
    "basque": "eu eus baq",
    "catalan": "ca cat",
    "danish": "da dan",
    "dutch": "nl nld dut",
    "english": "en eng",
    "finnish": "fi fin",
    "french": "fr fra fre",
    "german": "de deu ger",
    "greek": "el ell gre",
    "hungarian": "hu hun",
    "indonesian": "id ind",
    "italian": "it ita",
    "nepali": "ne nep npi",
    "norwegian": "nb no nn nob nor nno",
    "portuguese": "pt por",
    "romanian": "ro ron rum",
    "russian": "ru rus",
    "spanish": "es spa",
    "swedish": "sv swe",
    "turkish": "tr tur",
}
LANGUAGES = {code: name for name, codes in _CODES.items() for code in codes.split()}
_NO_LEMMATISER = ("basque", "nepali")
_OWN_STOP_LIST = ("basque", "catalan")  # Most copies of NLTK's data lack them.
OTHER = "other"
"""Any other language: it has no stemmer and no stop list."""


def language_name(language: str) -> str:
    """Return the English name of a language, given that or its code.

    Raises LexiconError if there is no stemmer for it.

    >>> language_name("pt-BR"), language_name("German")
    ('portuguese', 'german')
    """
    name = fold(language).partition("_")[0]
    name = LANGUAGES.get(name, name)
    if name not in (*LANGUAGES.values(), OTHER):
        known = ", ".join(sorted(set(LANGUAGES.values())))
        raise LexiconError(
            f"There is no stemmer for the language {language!r}. Choose from {known}, "
            f"or {OTHER!r} to match words as they are written."
        )
    return name


def known_language(code: str) -> str:
    """Return the name of the language that a file states, or OTHER if it has no stemmer."""
    try:
        return language_name(code)
    except LexiconError:
        return OTHER


class Language:
    """Stems the words of one language. Words go in folded."""

    def __init__(self, name: str) -> None:
        self.name = name
        # Outside English an accent may make another word (año, ano), or an ending (comió).
        self._accents = name != "english"
        self.fold = partial(fold, accents=True) if self._accents else fold
        self.stop_words = frozenset(map(self.fold, _stop_words(name)))
        self.stem = lru_cache(maxsize=1 << 17)(self._stem)
        self.lemma = lru_cache(maxsize=1 << 14)(self._lemma)
        self._snowball = None if name == OTHER else Stemmer.Stemmer(name, 0)
        self._lock = Lock()

    def stems(self, text: str) -> tuple[str, ...]:
        """Return the stems of a text: compounds split, without stop words or repeats."""
        words = split(text, accents=self._accents)
        return tuple(filter(None, dict.fromkeys(map(self.stem, words))))

    def key(self, form: str) -> str:
        """Return what the inflections of a word or multiword have in common, without accents."""
        if self._snowball is not None:
            with self._lock:
                form = "_".join(self._snowball.stemWords(form.split("_")))
        return fold(form) if self._accents else form

    def without_endings(self, word: str) -> list[str]:
        """Return what a word is without each ending that it may have, the longest result first."""
        rules = (rule.partition(">") for rule in function_words(self.name).words["endings"])
        bases = {word.removesuffix(old) + new for old, _, new in rules if word[2:].endswith(old)}
        return sorted(bases, key=lambda base: (-len(base), base))

    def _lemma(self, word: str) -> str | None:
        """Return the likeliest lemma of a single word, if the lemmatiser knows one."""
        if not word.isalpha() or self.name in (*_NO_LEMMATISER, OTHER):
            return None
        with self._lock:
            lemma = self._lemmatiser(word)
        return self.fold(lemma) if lemma else None

    @cached_property
    def _lemmatiser(self) -> Callable[[str], str | None]:
        from simplemma.strategies import DefaultStrategy

        # Its usual tables take ten times the memory, and longer to load.
        strategy = DefaultStrategy(low_memory=True)
        return partial(strategy.get_lemma, lang=_CODES[self.name].split()[0])

    def _stem(self, word: str) -> str | None:
        if word in self.stop_words:
            return None
        if self.name != "english":
            return self.key(word)
        # Snowball's stems (relat) are replaced by real words (relate), as the 1993 paper has them.
        tables = english.tables()
        stem = self.key(tables.usual.get(word, word))
        root = tables.roots.get(stem, stem)
        return None if root in self.stop_words else root


@cache
def language(name: str) -> Language:
    """Return the one Language of this name."""
    return Language(name)


class FunctionWords(NamedTuple):
    """A language's part of `lexicon/function_words.toml`."""

    order: str
    words: defaultdict[str, frozenset[str]]
    """The folded words of each list."""


@cache
def function_words(name: str) -> FunctionWords:
    """Return the function words of a language but English; OTHER has none, and no order."""
    lists = tomllib.loads((LEXICON / "function_words.toml").read_text("utf-8")).get(name, {})
    order = lists.pop("order", "")
    words = {key: frozenset(fold(w, accents=True) for w in lists[key].split()) for key in lists}
    return FunctionWords(order, defaultdict(frozenset, words))


def _stop_words(name: str) -> list[str]:
    if name in (*_OWN_STOP_LIST, OTHER):
        lists = function_words(name).words
        return [word for key in lists.keys() - {"endings", "infinitives"} for word in lists[key]]
    path = LEXICON / "stop_words.txt" if name == "english" else data.locate("stopwords") / name
    lines = path.read_text(encoding="utf-8").splitlines()
    return [word for line in lines for word in line.partition("#")[0].split()]
