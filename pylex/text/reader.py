"""The text stage from end to end: words, sentences, multiwords and readings."""

from collections.abc import Callable, Sequence
from itertools import accumulate, chain, pairwise
from typing import Any

from pylex.lexicons import Lexicon
from pylex.text import decisions
from pylex.text.forms import Form, Forms, Word
from pylex.text.given import corrected, joined, placed, with_lemmas
from pylex.text.grammar import idle_words
from pylex.text.multiwords import Multiwords, Span
from pylex.text.names import Read, mark_names, recased
from pylex.text.other_languages import WordClasses
from pylex.text.sentences import pieces, sentences
from pylex.text.tokenizer import Words
from pylex.text.tokens import Given, Multiword, Segment, Token, make

Spell = Callable[[Sequence[Word | Token]], str]
"""Gives the text that some words cover."""


class Reader:
    """Prepares text for one lexicon. Threads may share one.

    >>> from pylex.lexicons import open_lexicon
    >>> [sentence] = Reader(open_lexicon()).read("She has given up ice creams.")
    >>> [(places, token.lemma) for places, token, odds in sentence.multiwords if odds > 0]
    [((2, 3), 'give_up'), ((4, 5), 'ice_cream')]
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._forms = Forms(lexicon)
        self._words = Words(self._forms)
        self._multiwords = Multiwords(self._forms)
        self._weigh = decisions.weigh if self._forms.english else WordClasses(lexicon)

    def __reduce__(self) -> tuple[Any, ...]:
        return Reader, (self.lexicon,)

    def read(self, text: str, offset: int = 0) -> list[Segment]:
        """Return the sentences of one passage, which starts at `offset` in its document."""

        def spell(words: Sequence[Word | Token]) -> str:
            return text[words[0][1] - offset : words[-1][1] + len(words[-1][0]) - offset]

        words, forms = self.split(text, offset)
        return _segments(*self._read(words, forms, self.spans(forms), spell), spell)

    def given(self, sentences: Sequence[Sequence[Given]], *, merge: bool = False) -> list[Segment]:
        """Return sentences that are already split, with a token for each one given.

        With `merge`, multiwords are proposed too, but none over a token that has an id.
        """
        givens = [*chain(*sentences)]
        words: list[Word] = []
        forms = []
        for sentence, row in zip(
            filter(None, sentences), placed(sentences, self._forms), strict=True
        ):
            words += row
            forms.append(with_lemmas(recased(row, self._forms), sentence, self._forms))
        spans = [
            span
            for span in self.spans(forms, merge=merge)
            if span.first == span.last or not any(g.id for g in givens[span.first : span.last + 1])
        ]
        read, multiwords = self._read(words, forms, spans, joined)
        for one in read:
            one.tokens[:] = map(corrected, one.tokens, one.forms, (givens[n] for n in one.places))
        return _segments(read, multiwords, joined)

    def split(self, text: str, offset: int = 0) -> tuple[list[Word], list[list[Form]]]:
        """Return the words of a text, and their forms sentence by sentence."""
        rows = [*map(self._words.closed, sentences(self._words(text, offset), text, offset))]
        return [*chain(*rows)], [recased(row, self._forms) for row in rows]

    def spans(self, sentences: Sequence[Sequence[Form]], *, merge: bool = True) -> list[Span]:
        """Return what the context must decide: the doubtful words, then any multiwords."""
        numbered = enumerate(chain(*sentences))
        spans = [make(Span, (n, n, form, False)) for n, form in numbered if form.doubtful]
        start = 0
        for forms in sentences if merge else ():
            spans += self._multiwords(forms, start)
            start += len(forms)
        return spans

    def _read(
        self, words: list[Word], sentences: list[list[Form]], spans: list[Span], spell: Spell
    ) -> tuple[list[Read], list[Multiword]]:
        if not words:
            return [], []
        english = self._forms.english
        forms = [*chain(*sentences)]
        idle = idle_words(forms) if english else set()
        spans = [span for span in spans if not _is_idle(span, idle)]
        classes, verdicts = self._weigh(sentences, spans)
        tokens = _tokens(words, forms, classes)
        multiwords = []
        for (first, last, form, parted), lemma, pos, readings, content, odds in verdicts:
            text, start, end, _, tagged = tokens[first][:5]
            if not content and not pos == tagged == "verb":  # An auxiliary keeps its lemma.
                lemma, pos = form.key, None
            token = Token(text, start, end, lemma, pos or classes[first], readings, content)
            if parted:
                token = token._replace(parts=((start, end), tokens[last][1:3]))
                multiwords.append(Multiword((first, last), token, odds))
            elif first < last:
                token = token._replace(text=spell(words[first : last + 1]), end=tokens[last].end)
                multiwords.append(Multiword((*range(first, last + 1),), token, odds))
            else:
                tokens[first] = token
        for place in idle:
            if not forms[place].term:
                tokens[place] = tokens[place]._replace(content=False)
        read = [
            Read(tokens[first:end], forms[first:end], range(first, end))
            for first, end in pairwise(accumulate(map(len, sentences), initial=0))
        ]
        if english:
            mark_names(read)
        return read, multiwords


def _is_idle(span: Span, idle: set[int]) -> bool:
    """Say whether a span is a multiword within a function phrase: "as well" in "as well as"."""
    inside = span.first in idle and span.last in idle
    return inside and span.first < span.last and not span.form.term


def _tokens(words: Sequence[Word], forms: Sequence[Form], classes: Sequence[str]) -> list[Token]:
    """Return a token for each word, as it would be in any context."""
    return [
        Token(w, at, at + len(w), f.lemma, f.pos or pos, f.readings, f.content)
        for (w, at, _), f, pos in zip(words, forms, classes, strict=True)
    ]


def _segments(
    sentences: Sequence[Read], multiwords: Sequence[Multiword], spell: Spell
) -> list[Segment]:
    segments, first = [], 0
    for piece in chain.from_iterable(pieces(sentence.tokens) for sentence in sentences):
        own = [
            multiword._replace(places=tuple(place - first for place in multiword.places))
            for multiword in multiwords
            if first <= multiword.places[0] and multiword.places[-1] < first + len(piece)
        ]
        segments.append(Segment(spell(piece), piece[0].start, tuple(piece), tuple(own)))
        first += len(piece)
    return segments
