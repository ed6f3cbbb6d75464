"""Tokens that the caller has split, and perhaps lemmatised and tagged."""

from collections.abc import Iterator, Sequence
from math import exp, inf, log

import numpy as np

from pylex.lexicons import PARTS_OF_SPEECH, fold
from pylex.text.forms import Form, Forms, Kind, Word
from pylex.text.network import Floats
from pylex.text.tags import NAME_TAGS, word_class
from pylex.text.tokenizer import BEFORE_NOT, spelling
from pylex.text.tokens import Given, Token

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_MAX_GAP = 1000
# A treebank tags about 95% of names as proper nouns, and about 1% of other words.
_PROPER, _NOT_PROPER = log(0.95 / 0.01), log(0.05 / 0.99)


def placed(sentences: Sequence[Sequence[Given]], forms: Forms) -> Iterator[list[Word]]:
    """Yield each sentence's words. A word without an offset follows the last after a space."""
    start = 0
    for sentence in filter(None, sentences):
        words, quoted = [], False
        for given, following in zip(sentence, [*sentence[1:], Given("")], strict=True):
            start = start if given.start is None else given.start
            word = _BRACKETS.get(given.text, given.text)
            word = spelling(word, opens=not quoted and word not in "'’")
            if following.text.lower() in ("n't", "n’t", "nt"):
                word = BEFORE_NOT.get(word.lower(), word)
            quoted = word == "``" or (quoted and word != "''")
            words.append((given.text, start, forms.get(word)))
            start += len(given.text) + 1
        yield words


def with_lemmas(found: Sequence[Form], sentence: Sequence[Given], forms: Forms) -> list[Form]:
    """Return a sentence's forms, each kept to the lemma that was given for it, if any."""
    return [
        forms.get(form.spelling, given.lemma) if given.lemma else form
        for form, given in zip(found, sentence, strict=True)
    ]


def name_evidence(givens: Sequence[Given]) -> Floats:
    """Return what each token's tag adds to the log-odds of its being a name, (tokens, 1)."""

    def evidence(tag: str | None) -> float:
        if not tag or tag == "noun" or not word_class(tag):
            return 0.0
        return _PROPER if tag.upper() in NAME_TAGS else _NOT_PROPER

    by_tag = {tag: evidence(tag) for tag in {given.tag for given in givens}}
    return np.array([by_tag[given.tag] for given in givens])[:, None]


def corrected(token: Token, form: Form, given: Given) -> Token:
    """Return a token that agrees with the lemma, tag and id that were given for it."""
    lemma, readings, content = token.lemma, token.readings, token.content
    if given.lemma and not readings:
        lemma = fold(given.lemma)
    if pos := word_class(given.tag):
        if fitting := [reading for reading in readings if reading.pos in (pos, None)]:
            lemma, _, top = max(fitting, key=lambda reading: reading.fit)
            total = top + log(sum(exp(reading.fit - top) for reading in fitting))
            readings = tuple(
                reading._replace(fit=reading.fit - total if reading in fitting else -inf)
                for reading in readings
            )
        if form.kind == Kind.EITHER:
            # No tag set tells an auxiliary from a copula, or a particle from an adverb.
            content = content or pos in ("noun", "adjective")
            content = content and bool(fitting or token.name) and given.tag != "MD"
        content = content and pos in (*PARTS_OF_SPEECH, "number", "other")
    content = content or bool(given.id)
    name = token.name if content and not given.id else None
    pos, listed = pos or token.pos, token.listed and name is not None
    return Token(*token[:3], lemma, pos, readings, content, given.id, name, listed=listed)


def joined(words: Sequence[Word | Token]) -> str:
    """Return words in a row, with spaces in the gaps that their offsets leave."""
    parts, end = [], words[0][1]
    for word in words:
        text, start = word[0], word[1]
        parts += [" " * (start - end if 0 <= start - end <= _MAX_GAP else 1), text]
        end = start + len(text)
    return "".join(parts)
