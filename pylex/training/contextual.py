"""Trains method `contextual`. Every stage is kept in the cache, so a second run resumes."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from itertools import chain, filterfalse
from typing import TYPE_CHECKING

import numpy as np

from pylex._support import cache
from pylex._support.files import LEXICON
from pylex._support.model import Model, load_model
from pylex.corpora import Document, semcor
from pylex.errors import PylexError
from pylex.features.encoder.head import PREFIX, Head
from pylex.features.encoder.transformer import open_encoder
from pylex.methods import METHODS, Method
from pylex.sources.encoder import encoder_names
from pylex.training import as_if_unknown
from pylex.training.examples import Example, examples, from_semcor, warn_of_unused_labels
from pylex.training.head import learn_head
from pylex.training.head_examples import joined, lessons, quotations
from pylex.training.weights import learn_weights

if TYPE_CHECKING:
    from pylex._support.files import StrPath
    from pylex._support.model import Weights
    from pylex.lexicons import Lexicon

ENCODERS = ("FacebookAI/roberta-base", "sentence-transformers/all-MiniLM-L6-v2")
"""The encoders that read text and definitions, unless others are chosen."""

_METHOD, _COMBINED = METHODS["contextual"], METHODS["combined"]


def train(
    documents: Sequence[Document], lexicon: Lexicon, *, encoder: StrPath | None = None
) -> Model:
    """Return a head learned from the documents, and weights that mix it with `combined`.

    Unless given SemCor, another encoder or another language, this adapts the shipped head.
    Raises PylexError if too few labels are senses of the lexicon, or an encoder is unusable.
    """
    combined = _shipped(_COMBINED)
    standard = list(filter(from_semcor, documents))
    own = list(examples(list(filterfalse(from_semcor, documents)), lexicon, combined))
    # The head fits its own lessons too well, so the weights are learned on passages kept from it.
    kept, taught = own[::4], [example for number, example in enumerate(own) if number % 4]
    if standard:
        kept += examples(semcor("development"), lexicon, combined)
    if not (kept and (standard or taught)):
        raise PylexError(
            f"Too few of the corpus's labels are senses of their words in {lexicon.name}. "
            "Check the lexicon, and the ids with `pylex senses`."
        )
    warn_of_unused_labels(documents, own)

    names = encoder_names(encoder, ENCODERS)
    reader, definer = map(open_encoder, names)
    fingerprints = [reader.fingerprint, definer.fingerprint]
    start = None if standard else _adaptable(fingerprints, lexicon)

    def learn() -> cache.Arrays:
        passages = chain(examples(standard, lexicon, combined), own if start else taught)
        parts = [lessons(reader, example) for example in passages]
        quoted = examples([] if start else list(quotations(lexicon)), lexicon, combined)
        parts += [lessons(reader, example, quoted=True) for example in quoted]
        arrays = Head(start.arrays, reader, definer).arrays if start else {}
        return learn_head(joined(parts), lexicon, definer, arrays)

    inputs = [documents, lexicon.fingerprint, fingerprints, start and start.fingerprint]
    key = hashlib.sha256(json.dumps(inputs, default=sorted).encode()).hexdigest()[:16]
    head = dict(sorted(cache.arrays(f"head-3-{key}", learn).items()))
    notes = {
        "encoder": {"names": names, "fingerprints": fingerprints, "language": lexicon.language}
    }

    if start:
        # Weights from a small corpus would be far worse than the shipped ones.
        return Model(start.profiles, head, notes)
    if standard and lexicon.name == "wordnet":
        head |= Head(head, reader, definer).ready(lexicon)
    both = Model(arrays={**combined.arrays, **head}, notes={**combined.notes, **notes})
    kept = [example.under(both) for example in kept]
    weights = learn_weights(_METHOD.sources, kept, combined.weights(_COMBINED.name, lexicon))
    untrained = _untrained(kept, combined) if standard and combined.knows(lexicon) else weights
    return Model({_METHOD.name: weights, f"{_METHOD.name}/untrained": untrained}, head, notes)


def _adaptable(fingerprints: list[str], lexicon: Lexicon) -> Model | None:
    """Return the shipped model, if it has these encoders and the lexicon's language."""
    shipped = _shipped(_METHOD)
    about = shipped.notes["encoder"]
    suits = about["fingerprints"] == fingerprints and about["language"] == lexicon.language
    return shipped if suits else None


def _untrained(kept: Sequence[Example], combined: Model) -> Weights:
    """Return weights for a dictionary that has no learned tables, and no traits in the head."""
    model, lexicon = kept[0].model, kept[0].lexicon
    arrays = {n: array for n, array in model.arrays.items() if n.startswith(("words.", PREFIX))}
    arrays[f"{PREFIX}traits"] = np.zeros_like(arrays[f"{PREFIX}traits"])
    stranger = Model(arrays=arrays, notes={"encoder": model.notes["encoder"]})
    unknown = as_if_unknown([example.under(stranger) for example in kept], lexicon)
    return learn_weights(_METHOD.sources, unknown, combined.profiles[f"{_COMBINED.name}/untrained"])


def _shipped(method: Method) -> Model:
    return load_model([LEXICON / name for name in method.trained])
