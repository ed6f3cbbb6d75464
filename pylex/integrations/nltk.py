"""A replacement for `nltk.wsd.lesk`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from pylex import data
from pylex.results import Word
from pylex.tagger import Tagger
from pylex.text import Given

if TYPE_CHECKING:
    from nltk.corpus.reader.wordnet import Synset

_POS = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}


def lesk(
    context_sentence: Iterable[str] | str,
    ambiguous_word: str,
    pos: str | None = None,
    synsets: Iterable[Synset] | None = None,
    lang: str = "eng",
) -> Synset | None:
    """Return the synset that a word has in a sentence, or None if it has none.

    The arguments are those of `nltk.wsd.lesk`, and the default tagger makes the choice.

    >>> lesk("I went to the bank to deposit money .".split(), "bank", "n")
    Synset('depository_financial_institution.n.01')
    """
    if isinstance(context_sentence, str):
        segments = _tagger().reader.read(context_sentence)
        context_sentence = [word for s in segments for t in s.tokens for word in t.text.split()]
    # A set has no order of its own, and the answer must not depend on the hash seed.
    unordered = isinstance(context_sentence, set | frozenset)
    words = tuple(sorted(context_sentence) if unordered else context_sentence)

    if synsets is None and lang == "eng":
        synsets = data.wordnet().synsets(ambiguous_word)
    elif synsets is None:
        from nltk.corpus import wordnet

        synsets = wordnet.synsets(ambiguous_word, lang=lang)
    allowed = [s for s in synsets if not pos or s.pos() == pos or (pos, s.pos()) == ("a", "s")]
    if len(allowed) < 2:
        return next(iter(allowed), None)

    by_concept = {f"{s.offset():08}-{s.pos().replace('s', 'a')}": s for s in allowed}
    for word in _readings(words, ambiguous_word, _POS.get(pos or "")) if lang == "eng" else ():
        if word.sense.concept in by_concept:
            return by_concept[word.sense.concept]
        for other in word.alternatives:
            if other.sense.concept in by_concept:
                return by_concept[other.sense.concept]

    # These are not the word's English senses, so only their definitions can tell them apart.
    from nltk import wsd

    return wsd.lesk(words, ambiguous_word, synsets=allowed)


@cache
def _tagger() -> Tagger:
    return Tagger()


def _readings(words: tuple[str, ...], target: str, pos: str | None) -> Iterable[Word]:
    """Yield the target as the sentence has it, then as it is when made to take a sense."""
    lexicon = _tagger().lexicon
    lemmas = {sense.lemma for sense in lexicon.senses(target)}
    places = [i for i, word in enumerate(words) if word.lower() == target.lower()] or [
        i for i, word in enumerate(words) if any(s.lemma in lemmas for s in lexicon.senses(word))
    ]
    place = places[0] if places else len(words)
    start = sum(len(word) + 1 for word in words[:place])
    found = [w for w in _tagged(words, False) if w.start == start]
    found = found or [w for w in _tagged(words, True) if w.start == start]
    yield from (word for word in found if pos in (None, word.pos))
    tokens = [Given(word) for word in words]
    tokens[place : place + 1] = [Given(target.replace("_", " "), tag=pos, id="target")]
    yield from (word for word in _tagger().tag_tokens([tokens]).words if word.id)


@lru_cache(maxsize=16)
def _tagged(words: tuple[str, ...], every: bool) -> tuple[Word, ...]:
    """Solve a sentence once, though callers ask about its words one at a time.

    With `every`, function words and names take senses too.
    """
    tokens = [Given(word, id="target" if every else None) for word in words]
    return _tagger().tag_tokens([tokens]).words
