"""A spaCy component: `nlp.add_pipe("pylex")`.

Results are kept in `doc.spans["pylex"]` and `doc.spans["pylex_unmatched"]`, which spaCy
serialises with the document.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span, SpanGroup, Token

import pylex
from pylex._support.parallel import batched
from pylex.results import Unmatched

if TYPE_CHECKING:
    from pylex.text import Given

KEY = "pylex"
UNMATCHED = "pylex_unmatched"
_BATCH_TOKENS = 4000


class Annotation(NamedTuple):
    """The value of `token._.pylex` and `span._.pylex`."""

    sense: str
    lemma: str
    pos: str | None
    definition: str
    supersense: str | None
    confidence: float | None


class Component:
    """Gives a document's words their senses, using whatever tags and lemmas it has."""

    def __init__(self, tagger: "pylex.Tagger") -> None:
        self.tagger = tagger

    def __call__(self, doc: Doc) -> Doc:
        """Fill `doc.spans["pylex"]` with a span for each word or multiword."""
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        """Fill each document's spans. Short ones are tagged together, whatever the batch size."""
        for batch in batched(docs, lambda doc: len(doc) + 1, _BATCH_TOKENS):
            prepared = (self.tagger.read_tokens(_sentences(doc), merge=True) for doc in batch)
            yield from map(_annotate, batch, self.tagger.tag_documents(prepared))


@Language.factory(KEY, assigns=["doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    method: str = "combined",
    lexicon: str | list[str] = "wordnet",
    language: str | None = None,
    without: list[str] | None = None,
    weights: str | None = None,
    encoder: str | None = None,
    threshold: float = 0.0,
    labels: str | None = None,
    grain: str = "sense",
) -> Component:
    """Make the component; its settings are those of Tagger."""
    return Component(
        pylex.Tagger(
            method,
            lexicon=lexicon,
            language=language,
            without=without or (),
            weights=weights,
            encoder=encoder,
            threshold=threshold,
            labels=labels,
            grain=grain,
        )
    )


def _annotate(doc: Doc, result: "pylex.Result") -> Doc:
    spans = []
    annotations: dict[str, list[object]] = {}
    for word in result.words:
        sense = word.sense
        facts = [sense.id, sense.lemma, sense.pos, sense.definition, sense.supersense]
        for start, end in word.parts:
            if span := doc.char_span(start, end, sense.supersense or sense.pos or "", sense.id):
                spans.append(span)
                annotations |= {str(token.idx): [*facts, word.confidence] for token in span}
    spans.sort(key=lambda span: span.start)
    doc.spans[KEY] = SpanGroup(doc, name=KEY, spans=spans, attrs=annotations)

    spans, annotations = [], {}
    for lacking in result.unmatched:
        if span := doc.char_span(lacking.start, lacking.end, lacking.reason):
            spans.append(span)
            annotations |= {str(token.idx): list(lacking) for token in span}
    doc.spans[UNMATCHED] = SpanGroup(doc, name=UNMATCHED, spans=spans, attrs=annotations)
    return doc


def _sentences(doc: Doc) -> Iterator[list["Given"]]:
    """Yield spaCy's sentences, or else guess them; a blank line ends one too."""
    from pylex.text import Given

    if doc.has_annotation("SENT_START"):
        starts = [token.is_sent_start for token in doc]
    else:
        [starts] = Sentencizer().predict([doc])
    sentence: list[Given] = []
    for token, starts_one in zip(doc, starts, strict=True):
        if sentence and (starts_one or token.text.count("\n") > 1):
            yield sentence
            sentence = []
        if not token.is_space:
            tag = token.pos_ or token.tag_ or None
            sentence.append(Given(token.text, token.lemma_ or None, tag, token.idx))
    if sentence:
        yield sentence


def _facts(token: Token, key: str) -> Any:
    group = token.doc.spans.get(key)
    return group.attrs.get(str(token.idx)) if group else None


def _of_token(token: Token) -> Annotation | None:
    return Annotation(*facts) if (facts := _facts(token, KEY)) else None


def _unmatched(token: Token) -> Unmatched | None:
    if not (facts := _facts(token, UNMATCHED)):
        return None
    word = Unmatched(*facts)
    return word._replace(parts=tuple((start, end) for start, end in word.parts))  # Stored as lists.


def _of_span(span: Span) -> Annotation | None:
    found = {_of_token(token) for token in span}
    return found.pop() if len(found) == 1 else None


Token.set_extension(KEY, getter=_of_token, force=True)
Token.set_extension(UNMATCHED, getter=_unmatched, force=True)
Span.set_extension(KEY, getter=_of_span, force=True)
