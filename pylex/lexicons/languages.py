"""A language's stop list and stemmer."""

from functools import cache, lru_cache, partial
from threading import Lock

import Stemmer

from pylex import data
from pylex._support.files import LEXICON
from pylex.errors import LexiconError
from pylex.lexicons import english
from pylex.lexicons.folding import fold, split

# The languages that have a Snowball stemmer and a stop list, each with its codes.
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


def _stop_words(name: str) -> list[str]:
    if name == OTHER:
        return []
    path = LEXICON / "stop_words.txt" if name == "english" else data.locate("stopwords") / name
    lines = path.read_text(encoding="utf-8").splitlines()
    return [word for line in lines for word in line.partition("#")[0].split()]
