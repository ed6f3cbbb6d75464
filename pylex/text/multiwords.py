"""Finding the runs of words that spell one of the lexicon's multiwords."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pylex._support import cache
from pylex.lexicons import Lexicon
from pylex.text import lists
from pylex.text.forms import REMEMBERED, Form, Forms, Kind, code
from pylex.text.grammar import opens_phrase

_JOINT = re.compile(r"_|(?<=[^_])(?='s?(?:_|$))")
_END = 1 << 31  # Follows a whole multiword, and is no word's code.
_GLUE = ("-", "/")
_OWNERS = {code(word): f"{word}'s" for word in ("one", "someone")}
_MAX_TOKENS = 12
_MAX_OBJECT = 4
_NOTHING: frozenset[int] = frozenset()


class Span(NamedTuple):
    """Tokens from `first` to `last`, and the form that they have together."""

    first: int
    last: int
    form: Form
    parted: bool = False
    """Whether it is a verb and its particle, with an object between them."""


class Multiwords:
    """Proposes multiwords, inflected or not. Whether they are meant is for the context to say."""

    def __init__(self, forms: Forms) -> None:
        self._forms = forms
        layers = forms.lexicon.layers
        self._pairs = [layer.derived("word-pairs-3", _pairs) for layer in layers]
        self._links = lru_cache(REMEMBERED)(self._link)

    def __call__(self, forms: Sequence[Form], start: int) -> Iterator[Span]:
        """Yield the spans of a sentence whose first token is number `start`."""
        english, keys = self._forms.english, [form.key for form in forms]
        guises, followers = zip(*map(self._links, keys), strict=True)
        for first, apart in enumerate(map(frozenset.isdisjoint, followers, guises[1:])):
            second = first + 1
            if not apart or (keys[second] in _GLUE and followers[first]):
                for last, form in self._runs(forms, first):
                    if not (english and opens_phrase(forms, first, last)):
                        yield Span(start + first, start + last, form)
            if keys[second] in lists.PARTICLES and english:
                for verb in reversed(range(max(first - _MAX_OBJECT, 0), first)):
                    if forms[verb + 1].kind is Kind.MARK:
                        break
                    if followers[verb] & guises[second]:
                        form = self._forms.get(f"{forms[verb].spelling} {keys[second]}")
                        if form.readings and form.pos in ("verb", None):
                            yield Span(start + verb, start + second, form, parted=True)

    def _runs(self, forms: Sequence[Form], first: int) -> Iterator[tuple[int, Form]]:
        """Yield the last token and the form of each multiword that starts at `first`."""
        phrase, key = forms[first].spelling, forms[first].key
        _, followers = self._links(key)
        glue = ""
        for last, form in enumerate(forms[first + 1 : first + _MAX_TOKENS], first + 1):
            if form.key in _GLUE and not glue:
                glue = form.key
                continue
            if followers.isdisjoint(self._links(form.key)[0]):
                return
            gap, glue = glue or ("" if form.key[:1] == "'" else " "), ""
            owners = followers & _OWNERS.keys() if form.key in lists.POSSESSIVES else None
            owner = _OWNERS[min(owners)] if owners else None
            phrase += f"{gap}{owner or form.spelling}"
            key += f"{gap and '_'}{owner or form.key}"
            _, followers = self._links(key)
            if _END in followers and (whole := self._forms.get(phrase)).readings:
                yield last, whole

    def _link(self, key: str) -> tuple[frozenset[int], frozenset[int]]:
        """Return the codes that words begin with, and those of the words that may follow them."""
        lexicon, key = self._forms.lexicon, key.replace("/", "_")
        guises, followers = _guises(lexicon, key), list[int]()
        for pairs in self._pairs:
            firsts, seconds = pairs["firsts"].data, pairs["seconds"].data
            for guise in guises:
                start = bisect_left(firsts, guise)
                followers += seconds[start : bisect_right(firsts, guise, start)]
        if "_" in key:
            guises = _guises(lexicon, key.partition("_")[0])
        elif key in lists.POSSESSIVES:
            guises = guises.union(_OWNERS)
        return guises, frozenset(followers) or _NOTHING


def _guises(lexicon: Lexicon, key: str) -> frozenset[int]:
    if lexicon.language == "english":
        return frozenset([code(base) for base, _ in lexicon.bases(key)])
    return frozenset([code(lexicon.stem(key) or key)])


def _pairs(lexicon: Lexicon) -> cache.Arrays:
    """Pair each beginning of a multiword with what follows it, which spares most look-ups."""

    def coded(words: str) -> int:
        return code(words if lexicon.language == "english" else lexicon.stem(words) or words)

    pairs = set()
    for lemma in lexicon.lemmas():
        lemma = lemma.replace("/", "_")
        for joint in _JOINT.finditer(lemma):
            following = _JOINT.split(lemma[joint.end() :])[0]
            pairs |= {(coded(lemma[: joint.start()]), coded(following)), (coded(lemma), _END)}
    firsts, seconds = np.array(sorted(pairs), np.uint32).reshape(-1, 2).T
    return {"firsts": firsts.copy(), "seconds": seconds.copy()}
