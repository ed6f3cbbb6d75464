"""The text stage from end to end: words, sentences, multiwords and readings."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, chain, repeat
from typing import Any, NamedTuple

import numpy as np

from pylex._support.memory import collector_paused
from pylex.lexicons import Lexicon
from pylex.text import decisions
from pylex.text.abbreviations import defined, expanded
from pylex.text.forms import Form, Forms, Word
from pylex.text.given import corrected, joined, name_evidence, placed, with_lemmas
from pylex.text.grammar import idle_words
from pylex.text.multiwords import Span, propose
from pylex.text.names import NO_DOUBT, named, recased
from pylex.text.network import Floats
from pylex.text.other_languages import WordClasses
from pylex.text.sentences import pieces, sentences
from pylex.text.tokenizer import Words, blanked
from pylex.text.tokens import Given, Multiword, Segment, Token

Spell = Callable[[Sequence[Word | Token]], str]
"""Gives the text that some words cover."""


class Split(NamedTuple):
    """A passage that is cut into sentences of words."""

    words: list[list[Word]]
    forms: list[list[Form]]
    """The words' forms once shouting and given lemmas are allowed for."""
    spell: Spell
    abbreviations: Mapping[str, str]


class Reader:
    """Prepares text for one lexicon. Threads may share one.

    >>> from pylex.lexicons import open_lexicon
    >>> [sentence] = Reader(open_lexicon()).read("She has given up ice creams.")
    >>> [(places, token.lemma) for places, token, odds in sentence.multiwords if odds > 0]
    [((2, 3), 'give_up'), ((4, 5), 'ice_cream')]
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.forms = Forms(lexicon)
        self._words = Words(self.forms)
        self._foreign = None if self.forms.english else WordClasses(lexicon)

    def __reduce__(self) -> tuple[Any, ...]:
        return Reader, (self.lexicon,)

    @collector_paused()
    def read(
        self, text: str, offset: int = 0, abbreviations: Mapping[str, str] | None = None
    ) -> list[Segment]:
        """Return the sentences of one passage, which starts at `offset` in its document.

        `abbreviations` are those that the document defines; by default, those of this text.
        """
        return self._read([self.split(text, offset, abbreviations)])[0]

    @collector_paused()
    def read_many(self, texts: Sequence[str]) -> list[list[Segment]]:
        """Return what `read` would for each of some short texts, but several times faster."""
        return self._read([*map(self.split, texts)])

    @collector_paused()
    def given(
        self,
        sentences: Sequence[Sequence[Given]],
        *,
        merge: bool = False,
        abbreviations: Mapping[str, str] | None = None,
    ) -> list[Segment]:
        """Return sentences that are already split, with a token for each one given.

        With `merge`, multiwords are proposed too, but none over a token that has an id.
        """
        words = [*placed(sentences, self.forms)]
        forms = [
            with_lemmas(recased(row, self.forms), sentence, self.forms)
            for sentence, row in zip(filter(None, sentences), words, strict=True)
        ]
        if abbreviations is None:
            bracketed = (row for row in words if any(form.key == "(" for _, _, form in row))
            spelled = (" ".join(form.spelling for _, _, form in row) for row in bracketed)
            abbreviations = defined("\n\n".join(spelled).replace(" - ", "-"))
        split = Split(words, forms, joined, abbreviations)
        return self._read([split], [*chain(*sentences)], merge=merge)[0]

    def split(
        self, text: str, offset: int = 0, abbreviations: Mapping[str, str] | None = None
    ) -> Split:
        """Cut a passage into sentences of words."""

        def spell(words: Sequence[Word | Token]) -> str:
            return text[words[0][1] - offset : words[-1][1] + len(words[-1][0]) - offset]

        plain = blanked(text)
        found = self._words(plain, offset)
        if plain != text:  # A word that is broken at a hyphen may hold some of the marks.
            found = [(text[at - offset : at - offset + len(w)], at, form) for w, at, form in found]
        words = [*map(self._words.closed, sentences(found, plain, offset))]
        forms = [recased(row, self.forms) for row in words]
        return Split(words, forms, spell, defined(text) if abbreviations is None else abbreviations)

    def _read(
        self, passages: Sequence[Split], givens: Sequence[Given] = (), *, merge: bool = True
    ) -> list[list[Segment]]:
        rows = [row for passage in passages for row in passage.forms]
        if not rows:
            return [[] for _ in passages]
        words = [*chain(*[row for passage in passages for row in passage.words])]
        forms = [*chain(*rows)]
        starts = [*accumulate(map(len, rows), initial=0)]
        idle = {*idle_words(forms, starts)} if self.forms.english else set()
        spans = [*chain(*map(propose, rows, starts, repeat(self.forms)))] if merge else []
        targets = {place for place, given in enumerate(givens) if given.id}
        short = _abbreviated(passages)
        spans = [
            span
            for span in spans
            if targets.isdisjoint(span.places)
            and (span.form.term or not idle.issuperset(span.places))  # "as well" in "as well as"
            and (span.form.term or short.keys().isdisjoint(span.places))
        ]
        numbers = np.arange(len(passages)).repeat([len(passage.forms) for passage in passages])
        tokens, names, verdicts = (
            self._foreign(words, rows, spans)
            if self._foreign
            else decisions.weigh(words, rows, numbers, spans)
        )
        for place in idle:
            if not forms[place].term:
                tokens[place] = tokens[place]._replace(content=False)
        if names is not None:
            names = names + name_evidence(givens) if givens else names
            _name(tokens, forms, set(starts), names)
        if givens:
            tokens = [*map(corrected, tokens, forms, givens)]
        for place in short.keys() - targets:
            tokens[place] = expanded(tokens[place], forms[place], short[place], self.forms)
        found = sorted(
            zip(spans, verdicts, strict=True), key=lambda pair: pair[0].places, reverse=True
        )
        return _segments(passages, tokens, found, names)


def _abbreviated(passages: Sequence[Split]) -> dict[int, Mapping[str, str]]:
    """Return the place of each word that its passage defines, and that passage's abbreviations."""
    found, start = {}, 0
    for passage in passages:
        if known := passage.abbreviations:
            for place, (text, _, _) in enumerate(chain(*passage.words), start):
                if text in known or text.removesuffix("s") in known:
                    found[place] = known
        start += sum(map(len, passage.words))
    return found


def _name(tokens: list[Token], forms: Sequence[Form], starts: set[int], names: Floats) -> None:
    """Give each token that may be a name its odds. Sentences begin at the `starts`."""
    places = (np.maximum.reduce(names.T.copy()) >= NO_DOUBT).nonzero()[0]
    people = {n for n in (names[:, 0] > 0).nonzero()[0].tolist() if forms[n].content}
    for place, odds in zip(places.tolist(), names[places].tolist(), strict=True):
        before = place not in starts and place - 1 in people
        after = place + 1 not in starts and place + 1 in people
        tokens[place] = named(tokens[place], forms[place], odds, accompanied=before or after)


def _segments(
    passages: Sequence[Split],
    tokens: Sequence[Token],
    found: list[tuple[Span, tuple[decisions.Verdict, float]]],
    names: Floats | None,
) -> list[list[Segment]]:
    """Deal out the tokens, and the multiwords in `found`, which has the first of them last."""
    read: list[list[Segment]] = []
    start = 0
    for passage in passages:
        read.append([])
        for row in passage.words:
            for piece in pieces(tokens[start : start + len(row)]):
                end, multiwords = start + len(piece), []
                while found and found[-1][0].places[0] < end:
                    span, (verdict, odds) = found.pop()
                    if span.places[-1] < end:
                        whole = _whole(span, verdict, tokens, passage.spell, names)
                        places = tuple([place - start for place in span.places])
                        multiwords.append(Multiword(places, whole, odds))
                text = passage.spell(piece)
                read[-1].append(Segment(text, piece[0].start, tuple(piece), _nested(multiwords)))
                start = end
    return read


def _whole(
    span: Span,
    verdict: decisions.Verdict,
    tokens: Sequence[Token],
    spell: Spell,
    names: Floats | None,
) -> Token:
    """Return the token of a multiword."""
    lemma, pos, readings = verdict
    first, second, last = tokens[span.places[0]], tokens[span.places[1]], tokens[span.places[-1]]
    if span.gap:
        parts = (first.start, first.end), (second.start, last.end)
        return Token(*first[:3], lemma, pos or first.pos, readings, content=True, parts=parts)
    text = spell([tokens[place] for place in span.places])
    whole = Token(text, first.start, last.end, lemma, pos or first.pos, readings, content=True)
    if names is None or not (first.name or last.name):
        return whole
    return named(whole, span.form, ((names[span.places[0]] + names[span.places[-1]]) / 2).tolist())


def _nested(multiwords: list[Multiword]) -> tuple[Multiword, ...]:
    """Weigh each multiword against single words, not against a shorter one inside it too."""
    if len(multiwords) < 2:
        return tuple(multiwords)
    multiwords.sort(key=lambda multiword: len(multiword.places))
    for number, (places, token, odds) in enumerate(multiwords):
        inner = [m.odds for m in multiwords[:number] if set(m.places) < set(places)]
        if inner:
            multiwords[number] = Multiword(places, token, odds + float(np.logaddexp(0, max(inner))))
    return tuple(sorted(multiwords, key=lambda multiword: multiword.places))
