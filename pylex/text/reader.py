"""The text stage from end to end: words, sentences, multiwords and readings."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from math import exp, inf, log
from typing import Any, NamedTuple

from pylex.lexicons import PARTS_OF_SPEECH, Lexicon
from pylex.text import context
from pylex.text.forms import Form, Forms, Kind, Word
from pylex.text.multiwords import Multiwords, Span
from pylex.text.names import names, recased
from pylex.text.sentences import pieces, sentences
from pylex.text.tags import AUXILIARY, PENN, word_class
from pylex.text.tokens import Given, Reading, Segment, Token
from pylex.text.words import Words, spelling

_CLASSES = [word_class(tag) or "other" for tag in PENN]
_KIND_CLASSES = {Kind.MARK: "punctuation", Kind.NUMBER: "number", Kind.ADDRESS: "other"}
_TREEBANK = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
# Log-odds against, past which words are taken merely to touch, or a word for a function word.
_APART, _FUNCTION = 0.0, 0.5
_TERM_BONUS = 4.0

_new: Any = tuple.__new__  # Twice as fast as calling a NamedTuple.

Read = list[tuple[Token, Form]]


class Verdict(NamedTuple):
    """What the context says of a word or multiword."""

    last: int
    form: Form
    fits: Sequence[float] | None
    content: bool


class Reader:
    """Prepares text for one lexicon. Threads may share one.

    >>> from pylex.lexicons import open_lexicon
    >>> [sentence] = Reader(open_lexicon()).read("She has given up ice creams.")
    >>> [(token.text, token.lemma) for token in sentence.tokens if token.content]
    [('given up', 'give_up'), ('ice creams', 'ice_cream')]
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.forms = Forms(lexicon)
        self.words = Words(self.forms)
        self.multiwords = Multiwords(self.forms)

    def __reduce__(self) -> tuple[Any, ...]:
        return Reader, (self.lexicon,)

    def read(self, text: str, offset: int = 0) -> list[Segment]:
        """Return the sentences of one passage, which starts at `offset` in its document."""
        found = sentences(self.words(text, offset), text, offset)
        read = self._read(found, [recased(words, self.forms) for words in found], merge=True)
        segments = []
        for sentence in read:
            tokens = [
                token
                if token.text
                else token._replace(text=text[token[1] - offset : token[2] - offset])
                for token, _ in sentence
            ]
            for piece in pieces(tokens):
                start, end = piece[0].start, piece[-1].end
                segments.append(Segment(text[start - offset : end - offset], start, tuple(piece)))
        return segments

    def given(self, sentences: Sequence[Sequence[Given]], *, merge: bool = False) -> list[Segment]:
        """Return sentences that are already split: a token for each one given.

        With `merge`, the words of a multiword become one token, unless one of them has an id.
        """
        sentences = [sentence for sentence in sentences if sentence]
        found = list(self._placed(sentences))
        forms = [
            [
                self.forms.get(form.spelling, given.lemma) if given.lemma else form
                for form, given in zip(recased(words, self.forms), sentence, strict=True)
            ]
            for words, sentence in zip(found, sentences, strict=True)
        ]
        fixed = {n for n, given in enumerate(chain(*sentences)) if given.id}
        read = self._read(found, forms, merge=merge, fixed=fixed)
        segments = []
        for words, sentence, tokens in zip(found, sentences, read, strict=True):
            told = list(_told(words, sentence, tokens))
            for piece in pieces(told):
                spans = [(token.text, token.start) for token in piece]
                segments.append(Segment(_joined(spans), piece[0].start, tuple(piece)))
        return segments

    def spans(self, sentences: Sequence[Sequence[Form]], *, merge: bool = True) -> list[Span]:
        """Return what context must decide: doubtful words, then any multiwords, in order."""
        spans = [_new(Span, (n, n, f)) for n, f in enumerate(chain(*sentences)) if f.doubtful]
        if merge:
            for forms, start in zip(
                sentences, accumulate(map(len, sentences), initial=0), strict=False
            ):
                spans += self.multiwords(forms, start)
        return spans

    def _placed(self, sentences: Sequence[Sequence[Given]]) -> Iterator[list[Word]]:
        start = 0
        for sentence in sentences:
            words, quoted = [], False
            for given in sentence:
                start = start if given.start is None else given.start
                word = spelling(
                    _TREEBANK.get(given.text, given.text), opens=given.text != "'" and not quoted
                )
                quoted = word == "``" or (quoted and word != "''")
                words.append((given.text, start, self.forms.get(word)))
                start += len(given.text) + 1
            yield words

    def _read(
        self,
        sentences: Sequence[Sequence[Word]],
        forms: Sequence[Sequence[Form]],
        *,
        merge: bool,
        fixed: Any = (),
    ) -> list[Read]:
        """Return each sentence's tokens with their forms. A multiword's text is left empty."""
        if not sentences:
            return []
        spans = self.spans(forms, merge=merge)
        if fixed:
            spans = [s for s in spans if s[0] == s[1] or fixed.isdisjoint(range(s[0], s[1] + 1))]
        classes, verdicts = self._weigh(forms, spans)
        read, place = [], 0
        for words, sentence in zip(sentences, forms, strict=True):
            tokens: Read = []
            first, taken = place, -1
            for (text, start, _), form in zip(words, sentence, strict=True):
                if place > taken:
                    end, pos = start + len(text), classes[place]
                    lemma, readings, content = form.lemma, form.readings, form.kind is Kind.WORD
                    if verdict := verdicts.get(place):
                        taken, form, fits, content = verdict
                        if taken > place:
                            text, end = "", words[taken - first][1] + len(words[taken - first][0])
                        lemma, best, readings = _readings(form, fits)
                        pos = (content and best) or pos
                    elif content:
                        pos = form.pos or pos
                    else:
                        pos = _KIND_CLASSES.get(form.kind, pos)
                    if not content and pos != "verb":
                        lemma = form.key or text
                    fields = text, start, end, lemma, pos, readings, content, None
                    tokens.append((_new(Token, fields), form))
                place += 1
            read.append(tokens)
        if self.forms.english:
            for number, place in list(names(read)):
                token, form = read[number][place]
                read[number][place] = token._replace(content=False, pos="noun"), form
        return read

    def _weigh(
        self, forms: Sequence[Sequence[Form]], spans: Sequence[Span]
    ) -> tuple[list[str], dict[int, Any]]:
        """Return each token's word class by the tagger, and verdicts by their first token."""
        if not self.forms.english:
            verdicts = {first: (last, form, None, True) for first, last, form in spans}
            return ["other"] * sum(map(len, forms)), verdicts
        tags, evidence = context.gather(forms, spans)
        fits, against, _ = context.judge(evidence)
        verdicts = {}
        for (first, last, form), row, odds in zip(
            spans, fits.tolist(), against.tolist(), strict=True
        ):
            if first == last:
                verdicts[first] = last, form, row, form.kind is Kind.WORD or odds < _FUNCTION
            elif odds < _APART + _TERM_BONUS * (not form.counted):
                verdicts[first] = last, form, row, True
        return [_CLASSES[tag] for tag in tags.tolist()], verdicts


def _readings(
    form: Form, fits: Sequence[float] | None
) -> tuple[str, str | None, tuple[Reading, ...]]:
    """Return the best lemma and part of speech, and all readings, given each slot's fit."""
    if fits is None:
        return form.lemma, None, form.readings
    readings, top = [], -inf
    for lemma, pos, slot, share in form.shares:
        fit = fits[slot] + share
        readings.append(_new(Reading, (lemma, pos, fit)))
        if fit > top:
            best, best_pos, top = lemma, pos, fit
    return best, best_pos, tuple(readings)


def _told(words: Sequence[Word], sentence: Sequence[Given], read: Read) -> Iterator[Token]:
    """Yield a sentence's tokens, corrected by the tags and ids that were given."""
    place = 0
    for token, form in read:
        first = place
        place += 1
        if token.text == words[first][0]:
            yield _tagged(token, form, sentence[first])
            continue
        while place < len(words) and words[place][1] < token.end:
            place += 1
        yield token._replace(text=_joined([word[:2] for word in words[first:place]]))


def _tagged(token: Token, form: Form, given: Given) -> Token:
    pos, content = word_class(given.tag), token.content
    lemma, readings = token.lemma, token.readings
    if pos:
        if fitting := [reading for reading in readings if reading.pos in (pos, None)]:
            lemma, _, top = max(fitting, key=lambda reading: reading.fit)
            total = top + log(sum(exp(reading.fit - top) for reading in fitting))
            readings = tuple(
                Reading(r.lemma, r.pos, r.fit - total if r in fitting else -inf) for r in readings
            )
        if form.kind is Kind.EITHER:
            lexical = pos in PARTS_OF_SPEECH and (given.tag or "").upper() not in AUXILIARY
            content = lexical and bool(fitting) and (content or pos not in ("verb", "adverb"))
        elif pos not in (*PARTS_OF_SPEECH, "number"):
            content = False
    content = content or bool(given.id)
    return Token(
        token.text, token.start, token.end, lemma, pos or token.pos, readings, content, given.id
    )


def _joined(spans: Sequence[tuple[str, int]]) -> str:
    """Return texts in a row, with spaces in the gaps that their offsets leave."""
    parts, end = [], spans[0][1]
    for text, start in spans:
        parts += " " * (start - end if start >= end else 1), text
        end = start + len(text)
    return "".join(parts)
