"""What the head learns from: words' vectors, and the choices that each word's vector must make."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from pylex.features.arrays import Bools, Floats, Ints
from pylex.features.counts import counts
from pylex.features.encoder.head import DOUBTS
from pylex.features.encoder.transformer import Transformer
from pylex.features.encoder.windows import span_vectors
from pylex.features.learned import CLASS, levels
from pylex.training.examples import Example

_PRIOR = 0.3  # The frequency source supplies this much, so the head need not learn it.
_NONE_IMPORTANCE = 0.3
# An option is a row of the lexicon or, counting back from -1, one of DOUBTS.
_DOUBT = {name: -1 - number for number, name in enumerate(DOUBTS)}
_KINDS = ("ordinary", "person", "place", "other")


class HeadExamples(NamedTuple):
    """Labelled words, each with one or more groups of options, word after word."""

    states: Floats
    """(words, width) The encoder's vectors."""
    answers: Ints
    """(words,) The row of a right sense, or -1."""
    natural: Bools
    """(words,) Whether the word is from running text."""
    quoted: Bools
    """(words,) Whether it is from an example in its own sense's entry."""
    sizes: Ints
    """(words,) How many options it has in all."""
    options: Ints
    opens: Floats
    """(options,) At the first option of a group, the group's importance; elsewhere zero."""
    right: Bools
    prior: Floats


def head_examples(encoder: Transformer, example: Example) -> HeadExamples:
    """Return a passage's choices: among senses, against *none*, and on names and multiwords."""
    groups: dict[int, list[tuple[list[int], list[bool], list[float], float]]] = {}
    answers: dict[int, int] = {}
    competitors, classes = example.competitors(tagged=False), example.shared(levels)[:, CLASS]
    natural = example.text.natural
    # A dictionary illustrates rare senses as readily as common ones.
    prior = _PRIOR * np.log(example.shared(counts).own + 0.5) * natural
    for span in np.unique(example.span[example.right]).tolist():
        own = (
            np.flatnonzero(competitors[slice(*example.first[span : span + 2])])
            + example.first[span]
        )
        rows, right = example.rows[own], example.right[own]
        found = groups[span] = [(rows.tolist(), right.tolist(), prior[own].tolist(), 1.0)]
        if example.exact[own].any():
            answers[span] = rows[right][0]
            # *None* must lose to the right sense, and beat those of other supersenses.
            unrelated = rows[classes[own] != classes[own][right][0]].tolist()
            for options in ([answers[span], _DOUBT["none"]], [_DOUBT["none"], *unrelated]):
                first = [True] + [False] * (len(options) - 1)
                found.append((options, first, [0.0] * len(options), _NONE_IMPORTANCE))
    for span, kind in example.names().items():
        right_kinds = [name == (kind or "ordinary") for name in _KINDS]
        options = [_DOUBT[name] for name in _KINDS]
        groups.setdefault(span, []).append((options, right_kinds, [0.0] * len(options), 1.0))
    for span, meant in example.together().items():
        options = [_DOUBT["together"], _DOUBT["apart"]]
        groups.setdefault(span, []).append((options, [meant, not meant], [0.0, 0.0], 1.0))

    spans = sorted(groups)
    flat = [group for span in spans for group in groups[span]]
    return HeadExamples(
        span_vectors(encoder, example)[spans].astype(np.float16),
        np.array([answers.get(span, -1) for span in spans], int),
        np.full(len(spans), natural),
        np.full(len(spans), example.text.origin in ("wordnet", "modern")),
        np.array([sum(len(group[0]) for group in groups[span]) for span in spans], int),
        np.array([*chain(*(group[0] for group in flat))], int),
        np.array([g[3] * (not n) for g in flat for n in range(len(g[0]))], np.float32),
        np.array([*chain(*(group[1] for group in flat))], bool),
        np.array([*chain(*(group[2] for group in flat))], np.float32),
    )


def joined(parts: Sequence[HeadExamples]) -> HeadExamples:
    """Return several passages' examples as one."""
    return HeadExamples._make(map(np.concatenate, zip(*parts, strict=True)))
