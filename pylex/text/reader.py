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
from pylex.text.sentences import pieces, sentences
from pylex.text.tokenizer import Words
from pylex.text.tokens import Given, Segment, Token, make

Spell = Callable[[Sequence[Word | Token]], str]
"""Gives the text that some words cover."""


class Reader:
    """Prepares text for one lexicon. Threads may share one.

    >>> from pylex.lexicons import open_lexicon
    >>> [sentence] = Reader(open_lexicon()).read("She has given up ice creams.")
    >>> [(token.text, token.lemma) for token in sentence.tokens if token.content]
    [('given up', 'give_up'), ('ice creams', 'ice_cream')]
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._forms = Forms(lexicon)
        self._words = Words(self._forms)
        self._multiwords = Multiwords(self._forms)

    def __reduce__(self) -> tuple[Any, ...]:
        return Reader, (self.lexicon,)

    def read(self, text: str, offset: int = 0) -> list[Segment]:
        """Return the sentences of one passage, which starts at `offset` in its document."""

        def spell(words: Sequence[Word | Token]) -> str:
            return text[words[0][1] - offset : words[-1][1] + len(words[-1][0]) - offset]

        words, forms = self.split(text, offset)
        return _segments(self._read(words, forms, self.spans(forms), spell), spell)

    def given(self, sentences: Sequence[Sequence[Given]], *, merge: bool = False) -> list[Segment]:
        """Return sentences that are already split, with a token for each one given.

        With `merge`, the words of a multiword become one token, unless one of them has an id.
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
        read = self._read(words, forms, spans, joined)
        for one in read:
            one.tokens[:] = map(corrected, one.tokens, one.forms, (givens[n] for n in one.places))
        return _segments(read, joined)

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
    ) -> list[Read]:
        if not words:
            return []
        english = self._forms.english
        forms = [*chain(*sentences)]
        idle = idle_words(forms) if english else set()
        spans = [span for span in spans if not _is_idle(span, idle)]
        weigh = decisions.weigh if english else decisions.accept
        classes, verdicts = weigh(sentences, spans)
        tokens = _tokens(words, forms, classes)
        absorbed: set[int] = set()
        for (first, last, form, parted), lemma, pos, readings, content, certainty in verdicts:
            text, start, end, _, tagged = tokens[first][:5]
            if parted:
                tokens[last] = tokens[last]._replace(pos="particle", content=False)
            elif first < last:
                text, end, forms[first] = spell(words[first : last + 1]), tokens[last].end, form
                absorbed.update(range(first + 1, last + 1))
            if not content and not pos == tagged == "verb":  # An auxiliary keeps its lemma.
                lemma, pos = form.key, None
            pos = pos or classes[first]
            fields = text, start, end, lemma, pos, readings, content, None, certainty
            tokens[first] = make(Token, fields)
        for place in idle:
            if " " not in forms[place].spelling and not forms[place].term:
                tokens[place] = tokens[place]._replace(content=False)
        read = []
        for first, end in pairwise(accumulate(map(len, sentences), initial=0)):
            places = [place for place in range(first, end) if place not in absorbed]
            read.append(Read([tokens[n] for n in places], [forms[n] for n in places], places))
        if english:
            mark_names(read)
        return read


def _is_idle(span: Span, idle: set[int]) -> bool:
    """Say whether a span is a multiword within a function phrase: "as well" in "as well as"."""
    inside = span.first in idle and span.last in idle
    return inside and span.first < span.last and not span.form.term


def _tokens(words: Sequence[Word], forms: Sequence[Form], classes: Sequence[str]) -> list[Token]:
    """Return a token for each word, as it would be in any context."""
    return [
        make(Token, (w, at, at + len(w), f.lemma, f.pos or pos, f.readings, f.content, None, 1.0))
        for (w, at, _), f, pos in zip(words, forms, classes, strict=True)
    ]


def _segments(sentences: Sequence[Read], spell: Spell) -> list[Segment]:
    return [
        Segment(spell(piece), piece[0].start, tuple(piece))
        for sentence in sentences
        for piece in pieces(sentence.tokens)
    ]
