"""Teaching the text stage's network from SemCor and from WordNet's examples."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice

import numpy as np

from pylex import corpora
from pylex._support.files import StrPath
from pylex._support.progress import progress
from pylex.lexicons import open_lexicon
from pylex.text import network
from pylex.text.forms import UNSEEN, Kind
from pylex.text.multiwords import Span
from pylex.text.network import NONE, Examples
from pylex.text.reader import Reader
from pylex.text.span_features import gather

Root = tuple[str, str | None]
Teacher = Callable[[Span, int, int], list[int]]
"""Gives the right answers for a span between two offsets; none if it cannot tell."""


def train(path: StrPath = network.WEIGHTS, *, seed: int = 0) -> None:
    """Learn the network from SemCor's training documents and WordNet, and write it to `path`."""
    reader = Reader(open_lexicon())
    documents = progress(corpora.semcor("train"), "Reading SemCor")
    parts = [*(from_document(reader, document) for document in documents), *from_lexicon(reader)]
    network.save(network.fit(Examples(*map(np.concatenate, zip(*parts, strict=True))), seed), path)


def from_document(reader: Reader, document: corpora.Document) -> Examples:
    """Return the examples in a document that labels all its content words, or all its verbs."""
    # With an id on every token, `raw` tells where each of them is.
    tokens = list(chain(*document.sentences))
    ids = map(str, range(len(tokens)))
    numbered = [[token._replace(id=next(ids)) for token in row] for row in document.sentences]
    text, places = corpora.raw(document._replace(sentences=numbered))
    spans = [places[str(number)] for number in range(len(tokens))]
    starts = {start for start, _ in spans}
    roots: dict[tuple[int, int], Root | None] = {}
    for token, place in zip(tokens, spans, strict=True):
        if token.id:
            key = min(document.gold[token.id])
            senses = reader.lexicon.senses(key.partition("%")[0])
            roots[place] = next(((s.lemma, s.pos) for s in senses if s.id == key), None)
        elif token.lemma:
            roots[place] = None
    counts = Counter(roots.values())
    verbs_only = all(root is None or root[1] == "verb" for root in counts)
    # A name's words, or a longer multiword's, are no example either way.
    inner = {n for start, end in spans if " " in text[start:end] for n in range(start, end)}
    whole = set(spans)
    root_at = {start: root for (start, _), root in roots.items()}

    def teach(span: Span, start: int, end: int) -> list[int]:
        if span.parted:
            return (_slots(span, root_at.get(start)) or [NONE]) if start not in inner else []
        if (start, end) in roots:
            return _slots(span, roots[start, end])
        if (
            start in inner
            and (start, end) not in whole
            and starts.isdisjoint(range(start + 1, end))
        ):
            return []
        unlabelled = [slot for _, pos, slot, _ in span.form.shares if pos != "verb"]
        return [NONE, *unlabelled] if verbs_only else [NONE]

    return _examples(reader, text, teach, counts)


def from_lexicon(reader: Reader) -> Iterator[Examples]:
    """Yield what the dictionary's examples show: rare readings, commands and bare phrases."""
    illustrated: dict[str, set[Root]] = {}
    for sense in reader.lexicon:
        for example in sense.examples:
            illustrated.setdefault(example, set()).add((sense.lemma, sense.pos))
    items = iter(illustrated.items())
    while batch := list(islice(items, 500)):
        yield _from_examples(reader, batch)


def _from_examples(reader: Reader, examples: list[tuple[str, set[Root]]]) -> Examples:
    text = "".join(f"{example[:1].upper()}{example[1:]}.\n\n" for example, _ in examples)
    roots_at = [roots for example, roots in examples for _ in range(len(example) + 3)]

    def teach(span: Span, start: int, end: int) -> list[int]:
        if span.form.kind is Kind.EITHER and span.form.key in ("be", "is", "was", "have", "do"):
            return []
        return [slot for root in roots_at[start] for slot in _slots(span, root)]

    return _examples(reader, text, teach, Counter())


def _examples(reader: Reader, text: str, teach: Teacher, counts: Counter[Root | None]) -> Examples:
    words, forms = reader.split(text)
    spans = reader.spans(forms)
    _, clues = gather(forms, spans)
    weights = clues.weights.copy()
    possible, right = weights > 0, np.zeros(weights.shape, bool)
    for row, span in enumerate(spans):
        possible[row, NONE] = span.first < span.last or span.form.kind is Kind.EITHER
        last, start, _ = words[span.last]
        right[row, teach(span, words[span.first][1], start + len(last))] = True
        # WordNet's frequencies were counted on SemCor, so they must forget this document.
        for lemma, pos, slot, _ in span.form.shares:
            weights[row, slot] = max(weights[row, slot] - counts[lemma, pos], UNSEEN)
    right &= possible
    telling = right.any(axis=1) & (right != possible).any(axis=1)
    numbers = clues._replace(weights=weights).numbers()
    return Examples(*(array[telling] for array in (clues.features, numbers, possible, right)))


def _slots(span: Span, root: Root | None) -> list[int]:
    return [slot for lemma, pos, slot, _ in span.form.shares if (lemma, pos) == root]
