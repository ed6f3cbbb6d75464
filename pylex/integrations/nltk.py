"""A replacement for `nltk.wsd.lesk`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import compress, count
from typing import TYPE_CHECKING

from pylex import data
from pylex.results import Word
from pylex.tagger import Tagger
from pylex.text import Given

if TYPE_CHECKING:
    from nltk.corpus.reader.wordnet import Synset

    from pylex.lexicons.sense import Sense
    from pylex.text.tokens import Segment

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

    if synsets is None and lang != "eng":
        from nltk.corpus import wordnet

        synsets = wordnet.synsets(ambiguous_word, lang=lang)
    # Reading a synset is slow, so of the word's own only the winner is read.
    given = {(s.pos(), s.offset()): s for s in synsets or ()}
    keys = _offsets(ambiguous_word) if synsets is None else given
    allowed = {
        f"{offset:08}-{kind.replace('s', 'a')}": (kind, offset)
        for kind, offset in keys
        if not pos or kind == pos or (pos, kind) == ("a", "s")
    }

    def synset(concept: str) -> Synset:
        key = allowed[concept]
        return given.get(key) or data.wordnet().synset_from_pos_and_offset(*key)

    if len(allowed) < 2:
        return next(map(synset, allowed), None)
    for sense in _senses(words, ambiguous_word, _POS.get(pos or "")) if lang == "eng" else ():
        if sense.concept in allowed:
            return synset(sense.concept)

    # These are not the word's English senses, so only their definitions can tell them apart.
    from nltk import wsd

    return wsd.lesk(words, ambiguous_word, synsets=[*map(synset, allowed)])


@cache
def _tagger() -> Tagger:
    return Tagger()


@lru_cache(1 << 14)
def _offsets(word: str) -> list[tuple[str, int]]:
    return list(data.wordnet().offsets(word))


def _senses(words: tuple[str, ...], target: str, pos: str | None) -> Iterator[Sense]:
    """Yield the target's senses, the best first: as the sentence has it, then as it was given."""
    folded, tagged = _tagged(words)
    if target.lower() in folded:
        place = folded.index(target.lower())
    else:
        lexicon = _tagger().lexicon
        lemmas = {sense.lemma for sense in lexicon.senses(target)}
        alike = (any(s.lemma in lemmas for s in lexicon.senses(word)) for word in words)
        place = next(compress(count(), alike), len(words))
    if (word := tagged.get(place)) and pos in (None, word.pos):
        yield from _ranked(word)
    elif not word and place < len(words):
        # The sentence means no sense of a function word, so the commonest will do.
        yield from sorted(_tagger().lexicon.senses(target), key=lambda s: -(s.frequency or 0))
    yield from _as_target(words, place, target, pos)


def _ranked(word: Word) -> Iterator[Sense]:
    yield word.sense
    yield from (other.sense for other in word.alternatives)


def _as_target(words: tuple[str, ...], place: int, target: str, pos: str | None) -> list[Sense]:
    tokens = [Given(word) for word in words]
    tokens[place : place + 1] = [Given(target.replace("_", " "), tag=pos, id="target")]
    found = _tagger().tag_tokens([tokens]).words
    return [sense for word in found if word.id for sense in _ranked(word)]


@lru_cache(maxsize=16)
def _tagged(words: tuple[str, ...]) -> tuple[list[str], dict[int, Word]]:
    """Solve a sentence once, though callers ask about its words one at a time.

    Returns the words in lower case, and the answer for each content word by its place.
    """
    tagger, places = _tagger(), count()

    def targeted(segment: Segment) -> Segment:
        """Make each content word a target, which is answered even if no sense fits it well."""
        tokens = (
            token._replace(id=str(place)) if token.content else token
            for token, place in zip(segment.tokens, places, strict=False)
        )
        return segment._replace(tokens=tuple(tokens))

    [result] = tagger.tag_documents(
        [[[*map(targeted, part)] for part in tagger.read_tokens([words])]]
    )
    return [word.lower() for word in words], {int(w.id): w for w in result.words if w.id}
