"""Tokens that the caller has split, and perhaps lemmatised and tagged."""

from collections.abc import Iterator, Sequence
from math import exp, inf, log

from pylex.lexicons import PARTS_OF_SPEECH, fold
from pylex.text.forms import Form, Forms, Kind, Word
from pylex.text.tags import word_class
from pylex.text.tokenizer import spelling
from pylex.text.tokens import Given, Token

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_MAX_GAP = 1000


def placed(sentences: Sequence[Sequence[Given]], forms: Forms) -> Iterator[list[Word]]:
    """Yield each sentence's words. A word without an offset follows the last after a space."""
    start = 0
    for sentence in filter(None, sentences):
        words, quoted = [], False
        for given in sentence:
            start = start if given.start is None else given.start
            word = _BRACKETS.get(given.text, given.text)
            word = spelling(word, opens=not quoted and word not in "'’")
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
        if form.kind is Kind.EITHER:
            # No tag set tells an auxiliary from a copula, or a particle from an adverb.
            content = content or pos in ("noun", "adjective")
            content = content and bool(fitting) and given.tag != "MD"
        content = content and pos in (*PARTS_OF_SPEECH, "number", "other")
    content = content or bool(given.id)
    name = None if given.id else token.name
    return Token(*token[:3], lemma, pos or token.pos, readings, content, given.id, name)


def joined(words: Sequence[Word | Token]) -> str:
    """Return words in a row, with spaces in the gaps that their offsets leave."""
    parts, end = [], words[0][1]
    for word in words:
        text, start = word[0], word[1]
        parts += [" " * (start - end if 0 <= start - end <= _MAX_GAP else 1), text]
        end = start + len(text)
    return "".join(parts)
