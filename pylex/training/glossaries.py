"""Learns when a glossary's sense wins, from glossaries made of the examples' senses.

Some are fields of the modern dictionary, stripped to their definitions and laid over WordNet. In
others, senses of WordNet are moved into such a layer: one of a word's, or all that it has.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from random import Random
from typing import Any

import numpy as np

from pylex._support.model import POINTS, Model, Weights, by_standing
from pylex.features.findings import NO_FIT
from pylex.features.passage import GLOSSARY
from pylex.lexicons import Lexicon, Sense, open_lexicon
from pylex.methods import make_source
from pylex.sources import Source
from pylex.training.doubts import learn_doubts
from pylex.training.examples import UNLINKED, Example, Labelled, each, examples
from pylex.training.features import Features, distinct, nested, rows_of
from pylex.training.regression import Choices, regress_by_class

_FIELDS, _DOCUMENTS = 6, 6
_GENERAL_USES = 1.3
"""How often a term is taken to have a general sense, for each use in the glossary's sense."""
_PENALTY = 5.0


def glossary_examples(texts: Sequence[Labelled], modern: Lexicon, model: Model) -> list[Example]:
    """Return the texts under each made-up glossary. The model must not have learned them."""
    wordnet, random = open_lexicon(), Random(0)
    running = [text for text in texts if text.natural]
    illustrative = [text for text in texts if text.origin in ("written", "modern")]
    fields = defaultdict(list)
    for sense in modern:
        fields[sense.domains].append(sense)
    layers = [(own, frozenset[int]()) for own in sorted(fields.values(), key=len)[-_FIELDS:]]
    labelled = {
        id for text in illustrative for label in text.labels.values() for id in label.senses
    }
    layers += [_moved(wordnet, labelled, share, random) for share in range(4)]

    found = []
    for senses, hidden in layers:
        lexicon = open_lexicon([wordnet, _entries(senses, random)])
        lemmas = {sense.lemma for sense in senses}
        some = [
            *_using(illustrative, lemmas),
            *random.sample(running, min(_DOCUMENTS, len(running))),
        ]
        found += examples([replace(text, hidden=hidden) for text in some], lexicon, model)
    return found


def _moved(
    wordnet: Lexicon, labelled: set[str], share: int, random: Random
) -> tuple[list[Sense], frozenset[int]]:
    """Return senses for a glossary, and the rows that WordNet must then go without."""
    lemmas = sorted({wordnet.fold(id.partition("%")[0]) for id in labelled})[share::4]
    senses, hidden = [], set()
    for entry in filter(None, map(wordnet.entry, lemmas)):
        # A glossary tells apart only senses that are far apart.
        ranked = sorted(entry, key=lambda pair: (pair[1].id not in labelled, random.random()))
        by_class = {sense.supersense: sense for _, sense in reversed(ranked)}
        first = by_class[ranked[0][1].supersense]
        alone = share >= 2
        moved = [s for s in by_class.values() if s.pos == first.pos] if alone else [first]
        order = {sense.id: row for row, sense in entry}
        moved.sort(key=lambda s: order[s.id] if share == 2 else random.random())
        senses += moved
        hidden |= {row for row, s in entry if alone or s.supersense == first.supersense}
    return senses, frozenset(hidden)


def _entries(senses: Iterable[Sense], random: Random) -> dict[str, list[dict[str, Any]]]:
    """Return a glossary as people write one: definitions, and now and then a little more."""
    entries = defaultdict(list)
    for sense in senses:
        entry = {"id": sense.id.replace("%", UNLINKED), "definition": sense.definition}
        if random.random() < 0.6:
            entry["pos"] = sense.pos or ""
        if random.random() < 0.25:
            entry["examples"] = "".join(sense.examples[:1])
        entries[sense.headword].append(entry)
    return dict(entries)


def _using(texts: Sequence[Labelled], lemmas: set[str]) -> Iterator[Labelled]:
    """Yield the sentences whose labelled word is one of these, since the rest teach nothing."""
    for number, text in enumerate(texts):
        segments = [
            segment
            for segment in text.segments
            for token in (*segment.tokens, *(rival.token for rival in segment.multiwords))
            if (token.start, token.end) in text.labels
            and any(reading.lemma in lemmas for reading in token.readings)
        ]
        if segments := [segment for segment, _ in groupby(segments)]:
            # Half of them make documents, or the length of a text would give its origin away.
            yield replace(text, segments=segments, apart=number % 2 == 0)


def learn_glossary_weights(
    names: Iterable[str | Source], examples: Sequence[Example], general: Weights
) -> Weights:
    """Return the weights for a glossary's senses, given those for the general senses."""
    sources = list(map(make_source, names))
    # Late sources that do not set the glossary's level come after it, with their usual weights.
    levellers = [source for source in sources if source.revises]
    found = []
    for example in each(examples, "Glossaries"):
        found.append(Features(example, sources))
        found[-1].add_late(general, levellers)
    columns = distinct(features.columns for features in found)

    parts: list[tuple[Any, ...]] = []
    for features in found:
        example = features.example
        special = example.standing == GLOSSARY
        spans = example.by_span
        # The general senses are one option, whose logit the glossary's starts from.
        rivals = np.zeros(len(example), bool)
        rivals[spans.leaders(~special)] = True
        rows = ((special | rivals) & spans.best(special) & spans.best(example.exact)).nonzero()[0]
        wins = spans.best(special & example.exact)
        right = np.where(special, example.exact, ~wins)
        table = rows_of(features.columns, columns, rows) * special[rows, None]
        kind = np.where(spans.best(~special), np.where(wins, 1, 2 + example.text.natural), 0)
        groups = example.span + (len(parts) << 32)
        parts.append((table, groups[rows], right[rows], kind[rows], (~special)[rows]))
    table, groups, right, kind, is_general = map(np.concatenate, zip(*parts, strict=True))
    sizes = np.bincount(kind[is_general], minlength=4).clip(1)
    worth = np.array([1, 1, *(_GENERAL_USES / 2 * sizes[1] / sizes[2:])])
    choices = Choices(groups, right, np.zeros(len(right)), worth[kind])
    penalties = np.full((len(columns), 1), _PENALTY)
    fitted = regress_by_class(table, np.ones((len(table), 1)), choices, penalties, 200)
    weights = nested(columns, fitted * POINTS)
    both = by_standing(general, weights)
    return {**weights, **learn_doubts(found, both, [GLOSSARY], {NO_FIT} & general.keys())}
