"""Finds the words that a user's labels name, and gathers their contexts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from textwrap import shorten
from typing import TYPE_CHECKING

import numpy as np

from pylex._support.parallel import batched
from pylex.errors import PylexError
from pylex.features.findings import NO_FIT, TOGETHER
from pylex.lexicons import Lexicon
from pylex.solving.pipeline import Pipeline
from pylex.sources.labels import NONE, Bank, Labels, Use, contexts_of, mark
from pylex.text import Reader
from pylex.text.covering import settle
from pylex.text.sentences import PASSAGE
from pylex.text.tokens import Segment, Token

if TYPE_CHECKING:
    from pylex.formats.labels import Label

_EXCERPT = 60


def with_labels(pipeline: Pipeline, labels: Sequence[Label], reader: Reader) -> Pipeline:
    """Return the pipeline with a source for these labels and any that its weights hold."""
    stored = Bank.of(pipeline.model.arrays)
    if not (banks := [*filter(None, [stored]), *_banks(labels, reader, pipeline)]):
        return pipeline
    if not (bank := Bank.joined(banks)).contexts:
        raise PylexError("Labels need the source 'definitions' or 'collocates'.")
    source = Labels(bank, pipeline.sources, pipeline.weights.get(Labels.name, {}))
    doubts = pipeline.doubts | (
        {NO_FIT} if any(use.sense == NONE for b in banks for use in b.uses) else set()
    )
    return replace(pipeline, sources=[*pipeline.sources, source], doubts=doubts)


def _banks(labels: Sequence[Label], reader: Reader, pipeline: Pipeline) -> list[Bank]:
    """Return the labels' uses. Raises PylexError if a label's word or sense is not found."""
    lexicon, banks = pipeline.listed or pipeline.lexicon, []
    for batch in batched(labels, lambda label: len(label.text), PASSAGE):
        read = [*zip(batch, reader.read_many([label.text for label in batch]), strict=True)]
        if TOGETHER not in pipeline.doubts:  # Labels then name the settled words.
            read = [(label, list(map(settle, sentences))) for label, sentences in read]
        known = [(*pair, word) for pair in read if (word := _find(*pair, lexicon))]
        if not known:
            continue
        kept, parts, found = zip(*known, strict=True)
        passage = pipeline.passage(parts, {token for token, _, _ in found})
        documents = passage.document[passage.places].tolist()
        numbers = {key: n for n, key in enumerate(zip(documents, passage.spans, strict=True))}
        spans = np.array([numbers[n, token] for n, (token, _, _) in enumerate(found)])
        uses = [
            Use(lemma, sense, mark(passage, span), f"{label.place}: {_excerpt(label.text, token)}")
            for label, span, (token, lemma, sense) in zip(kept, spans.tolist(), found, strict=True)
        ]
        banks.append(Bank(uses, contexts_of(passage, spans, pipeline.sources)))
    return banks


def _excerpt(text: str, token: Token) -> str:
    """Return a short text whole, or a few words around one of a longer text's."""
    before = text[: token.start].split()
    skips = len(text) > _EXCERPT and len(before) > 3
    rest = " ".join(["[...]", *before[-3:], text[token.start :]]) if skips else text
    return shorten(rest, _EXCERPT)


def _find(
    label: Label, sentences: Sequence[Segment], lexicon: Lexicon
) -> tuple[Token, str, str] | None:
    """Return the token that a label names, its lemma, and the id of its sense.

    There is nothing to learn from *none* for a word that has no senses anyway.
    """
    word = lexicon.fold(label.word)
    tokens = [t for s in sentences for t in (*s.tokens, *(m.token for m in s.multiwords))]
    near = [t for t in tokens if label.start is None or t.start <= label.start < t.end]
    named = [t for t in near if lexicon.fold(t.text) == word]
    named = named or [t for t in near if any(reading.lemma == word for reading in t.readings)]
    if not named:
        where = "" if label.start is None else f" at offset {label.start}"
        raise PylexError(f"{label.place}: the text has no word {label.word!r}{where}.")
    if len({token.start for token in named}) > 1:
        raise PylexError(
            f"{label.place}: the text has {label.word!r} more than once. Give the offset of the "
            f"one that you mean as start: {' or '.join(str(token.start) for token in named[:5])}."
        )
    # A multiword's sense may be given under any of its words.
    _, start, end = named[0][:3]
    covering = [t for t in tokens if any(a < end and start < b for a, b in t.parts or [t[1:3]])]
    senses = [
        (token, sense)
        for token in (*named, *covering)
        for lemma, pos, _ in sorted(token.readings, key=lambda reading: -reading.fit)
        for _, sense in lexicon.entry(lemma)
        if sense.pos == pos
    ]
    if not senses:
        if label.sense.lower() == "none":
            return (named[0], named[0].lemma, NONE) if named[0].readings else None
        raise PylexError(f"{label.place}: the lexicon {lexicon.name} has no word {label.word!r}.")
    for same in (str, str.lower):
        for token, sense in senses:
            if same(sense.id) == same(label.sense):
                return token, sense.lemma, sense.id
    if label.sense.lower() == "none":
        return senses[0][0], senses[0][1].lemma, NONE
    listed = "".join(f"\n  {id}  {d}" for id, d in {s.id: s.definition for _, s in senses}.items())
    raise PylexError(
        f"{label.place}: {label.word!r} has no sense {label.sense!r}. Write none, or:{listed}"
    )
