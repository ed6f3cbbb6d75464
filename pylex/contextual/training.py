"""Trains method `contextual`. Every stage is kept in the cache, so a second run resumes."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from pylex import cache
from pylex.contextual.encoder import open_encoder
from pylex.contextual.head import PREFIX, Head
from pylex.contextual.learning import learn_head
from pylex.contextual.lessons import joined, lessons, quotations
from pylex.contextual.source import encoder_names
from pylex.corpora import Document, semcor
from pylex.errors import PylexError
from pylex.files import LEXICON
from pylex.methods import METHODS
from pylex.model import Model, load_model
from pylex.training import as_if_unknown
from pylex.training.examples import Example, examples
from pylex.training.weights import learn_weights

if TYPE_CHECKING:
    from pylex.files import StrPath
    from pylex.lexicons import Lexicon

ENCODERS = ("FacebookAI/roberta-base", "sentence-transformers/all-MiniLM-L6-v2")
"""The encoders that read text and definitions, unless others are chosen."""

_METHOD, _COMBINED = METHODS["contextual"], METHODS["combined"]


def train(
    documents: Sequence[Document], lexicon: Lexicon, *, encoder: StrPath | None = None
) -> Model:
    """Return a head learned from the documents, and weights that mix it with `combined`.

    Without SemCor among the documents or another encoder, this adapts the shipped head.
    Raises PylexError if too few labels are senses of the lexicon, or an encoder is unusable.
    """
    combined = load_model([LEXICON / name for name in _COMBINED.trained])
    standard = [document for document in documents if document.id.startswith("semcor.")]
    others = [document for document in documents if not document.id.startswith("semcor.")]
    own = list(examples(others, lexicon, combined))
    # The head fits its own lessons too well, so the weights are learned on passages kept from it.
    kept, taught = own[::4], [example for n, example in enumerate(own) if n % 4]
    if standard:
        kept += examples(semcor("development"), lexicon, combined)
    if not (kept and (standard or taught)):
        raise PylexError(
            f"Too few of the corpus's labels are senses of their words in {lexicon.name}. "
            "Check the lexicon, and the ids with `pylex senses`."
        )

    names = encoder_names(encoder, ENCODERS)
    reader, definer = map(open_encoder, names)
    fingerprints = [reader.fingerprint, definer.fingerprint]
    shipped = None if standard else load_model([LEXICON / name for name in _METHOD.trained])
    if shipped and shipped.notes["encoder"]["fingerprints"] != fingerprints:
        shipped = None

    def learn() -> cache.Arrays:
        passages = chain(examples(standard, lexicon, combined), taught)
        parts = [lessons(reader, example) for example in passages]
        if shipped:
            start = Head(shipped.arrays, reader, definer)
            return learn_head(joined(parts), lexicon, definer, start.arrays)
        quoted = examples(list(quotations(lexicon)), lexicon, combined)
        parts += [lessons(reader, example, quoted=True) for example in quoted]
        return learn_head(joined(parts), lexicon, definer, {})

    inputs = [
        documents,
        lexicon.fingerprint,
        fingerprints,
        shipped and shipped.fingerprint,
    ]
    key = hashlib.sha256(json.dumps(inputs, default=sorted).encode()).hexdigest()[:16]
    arrays = dict(sorted(cache.arrays(f"head-1-{key}", learn).items()))
    about = {"names": names, "fingerprints": fingerprints, "language": lexicon.language}
    return mix(Model(arrays=arrays, notes={"encoder": about}), combined, kept)


def mix(head: Model, combined: Model, kept: Sequence[Example]) -> Model:
    """Return the head with weights for all the sources, from passages that neither has seen."""
    lexicon = kept[0].lexicon
    both = Model(arrays={**combined.arrays, **head.arrays}, notes={**combined.notes, **head.notes})
    start = combined.weights(_COMBINED.name, lexicon)
    weights = learn_weights(_METHOD.sources, [example.under(both) for example in kept], start)
    profiles = {_METHOD.name: weights, f"{_METHOD.name}/untrained": weights}
    if combined.knows(lexicon):
        # Another dictionary has no learned tables, and no traits that the head knows.
        arrays = {n: a for n, a in both.arrays.items() if n.startswith(("words.", PREFIX))}
        arrays[f"{PREFIX}traits"] = np.zeros_like(arrays[f"{PREFIX}traits"])
        stranger = Model(arrays=arrays, notes=head.notes)
        profiles[f"{_METHOD.name}/untrained"] = learn_weights(
            _METHOD.sources,
            as_if_unknown([example.under(stranger) for example in kept], lexicon),
            combined.profiles[f"{_COMBINED.name}/untrained"],
        )
    return replace(head, profiles=profiles)
