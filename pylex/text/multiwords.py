"""Finding the runs of words that spell one of the lexicon's multiwords."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pylex import cache
from pylex.lexicons import Lexicon
from pylex.text.forms import Form, Forms, code

_JOINT = re.compile(r"_|(?<=[^_])(?='s?(?:_|$))")
_MAX_TOKENS = 12
_REMEMBERED = 1 << 15


class Span(NamedTuple):
    """Tokens from `first` to `last`, and the form that they have together."""

    first: int
    last: int
    form: Form


class Multiwords:
    """Proposes multiwords, inflected or not. Whether they are meant is for the context to say."""

    def __init__(self, forms: Forms) -> None:
        self._forms = forms
        layers = forms.lexicon.layers
        self._pairs = [layer.derived("word-pairs-1", _pairs)["pairs"] for layer in layers]
        self._links = lru_cache(_REMEMBERED)(self._link)
        self._phrases = lru_cache(_REMEMBERED)(self._phrase)

    def __call__(self, forms: Sequence[Form], start: int) -> Iterator[Span]:
        """Yield the spans of a sentence whose first token is number `start`, in order."""
        links = [self._links(form.key) for form in forms]
        for first in range(len(forms) - 1):
            followers = links[first][1]
            if followers and (forms[first + 1].key == "_" or followers & links[first + 1][0]):
                phrase = forms[first].spelling
                for last in range(first + 1, min(first + _MAX_TOKENS, len(forms))):
                    word = forms[last].spelling
                    if word == "-" and not phrase.endswith("-"):
                        phrase += word
                        continue
                    phrase += word if word[:1] == "'" or phrase.endswith("-") else f" {word}"
                    form, continues = self._phrases(phrase)
                    if form:
                        yield Span(start + first, start + last, form)
                    if not continues:
                        break

    def _link(self, key: str) -> tuple[frozenset[int], frozenset[int]]:
        """Return the codes that a word goes by, and those of the words that may follow it."""
        lexicon = self._forms.lexicon
        followers: set[int] = set()
        for guise in _guises(lexicon, key):
            for pairs in self._pairs:
                low, high = pairs[0].searchsorted(np.array((guise, guise + 1), pairs.dtype))
                followers.update(pairs[1, low:high].tolist())
        return _guises(lexicon, key.partition("_")[0]), frozenset(followers)

    def _phrase(self, phrase: str) -> tuple[Form | None, bool]:
        """Return the form of words that are a multiword, and whether a longer one starts so."""
        lexicon, form = self._forms.lexicon, self._forms.get(phrase)
        continues = any(lexicon.continues(base) for base, _ in lexicon.bases(form.key))
        return form if form.readings and "--" not in phrase else None, continues


def _guises(lexicon: Lexicon, key: str) -> frozenset[int]:
    if lexicon.language == "english":
        return frozenset(code(base) for base, _ in lexicon.bases(key))
    return frozenset([code(lexicon.stem(key) or key)])


def _pairs(lexicon: Lexicon) -> cache.Arrays:
    """Pair each beginning of a multiword with its next word, which spares most look-ups."""
    pairs = set()
    for lemma in lexicon.lemmas():
        for joint in _JOINT.finditer(lemma):
            words = lemma[: joint.start()], _JOINT.split(lemma[joint.end() :])[0]
            if lexicon.language != "english":
                words = lexicon.stem(words[0]) or words[0], lexicon.stem(words[1]) or words[1]
            pairs.add((code(words[0]), code(words[1])))
    return {"pairs": np.array(sorted(pairs), np.uint32).reshape(-1, 2).T.copy()}
