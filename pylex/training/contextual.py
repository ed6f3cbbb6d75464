"""Trains method `contextual`. Encodings are kept in the cache, so a second run resumes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pylex._support.cache import Arrays
from pylex._support.model import POINTS, Model, Weights
from pylex.features.encoder.head import PREFIX, Head
from pylex.features.encoder.transformer import Transformer, open_encoder
from pylex.methods import METHODS, shipped_model
from pylex.sources.encoder import Encoder, encoder_names
from pylex.training.combined import (
    COMBINED,
    as_if_unknown,
    learn_profile,
    with_documents,
    word_vectors,
)
from pylex.training.curriculum import Curriculum
from pylex.training.examples import Labelled, each, examples
from pylex.training.glossaries import glossary_examples, learn_glossary_weights
from pylex.training.head import learn_head
from pylex.training.head_examples import head_examples, joined
from pylex.training.weights import learn_weights

if TYPE_CHECKING:
    from pylex._support.files import StrPath
    from pylex.lexicons import Lexicon

ENCODERS = ("FacebookAI/roberta-base", "sentence-transformers/all-MiniLM-L6-v2")
"""The encoders that read text and definitions, unless others are chosen."""

CONTEXTUAL = METHODS["contextual"]
# The head leaves only a fifth as many documents unseen as the tables do, so the written
# sentences, whose senses are equally common, must count for as much less.
_WRITTEN_SHARE = 0.2


class Encoders:
    """The encoders for text and for definitions. Raises PylexError if one is unusable."""

    def __init__(self, chosen: StrPath | None = None) -> None:
        self.names = encoder_names(chosen, ENCODERS)
        self.reader: Transformer
        self.reader, self.definer = map(open_encoder, self.names)

    def notes(self, lexicon: Lexicon) -> dict[str, Any]:
        """Return what weights must record of them."""
        fingerprints = [self.reader.fingerprint, self.definer.fingerprint]
        about = {"names": self.names, "fingerprints": fingerprints, "language": lexicon.language}
        return {"encoder": about}

    def are_shipped(self, lexicon: Lexicon) -> bool:
        """Say whether the shipped head is for these encoders and the lexicon's language."""
        ours, theirs = self.notes(lexicon)["encoder"], shipped_model(CONTEXTUAL).notes["encoder"]
        return all(ours[key] == theirs[key] for key in ("fingerprints", "language"))

    def fit_head(
        self,
        texts: Sequence[Labelled],
        lexicon: Lexicon,
        start: Model | None = None,
    ) -> Arrays:
        """Return a head that is learned from the texts, going on from that of `start` if given."""
        found = each(examples(texts, lexicon, Model(fingerprint="")), "Encoding")
        data = joined([head_examples(self.reader, example) for example in found])
        arrays = Head(start.arrays, self.reader, self.definer).arrays if start else {}
        return learn_head(data, lexicon, self.definer, arrays)


def partial_head(curriculum: Curriculum, encoders: Encoders) -> Arrays:
    """Return a head that has not seen the development documents, or the held-out sentences."""
    texts = [*curriculum.running, *curriculum.recent, *curriculum.quoted, *curriculum.taught]
    return encoders.fit_head(texts, curriculum.partial_lexicon)


def learn_profiles(
    curriculum: Curriculum, encoders: Encoders, tables: Model, head: Arrays, combined: Model
) -> dict[str, Weights]:
    """Return the weights that mix a partial head with partial tables, drawn to `combined`'s."""
    notes = encoders.notes(curriculum.general)
    model = Model(arrays={**tables.arrays, **head}, notes={**tables.notes, **notes})
    held_out = [*curriculum.development, *_lighter(with_documents(curriculum.held_out), 1)]
    found = examples([*held_out, *curriculum.recent_held_out], curriculum.partial_lexicon, model)
    general = learn_profile(CONTEXTUAL, found, combined.profiles[COMBINED.name])
    layered = glossary_examples(held_out, curriculum.modern, model)
    glossary = learn_glossary_weights(CONTEXTUAL.sources, layered, general)

    # Another dictionary has no learned tables, and no traits or prototypes in the head.
    own = (f"{PREFIX}traits", f"{PREFIX}prototypes", f"{PREFIX}prototypes.uses")
    arrays = {**word_vectors(), **head, **{name: np.zeros_like(head[name]) for name in own}}
    stranger = Model(arrays=arrays, notes=notes)
    some = [*curriculum.development, *_lighter(curriculum.held_out, 3)]
    found = as_if_unknown(some, curriculum.general, stranger)
    untrained = learn_profile(CONTEXTUAL, found, combined.profiles[f"{COMBINED.name}/untrained"])
    name = CONTEXTUAL.name
    return {name: general, f"{name}/glossary": glossary, f"{name}/untrained": untrained}


def _lighter(texts: Sequence[Labelled], step: int) -> list[Labelled]:
    """Return one text in `step`, which together count for their share."""
    return [replace(t, importance=t.importance * _WRITTEN_SHARE * step) for t in texts[::step]]


def final_model(curriculum: Curriculum, encoders: Encoders, profiles: dict[str, Weights]) -> Model:
    """Return the weights, with a head that is learned again from all the texts.

    Going on from the partial head would be quicker, but overfits.
    """
    head = encoders.fit_head([*curriculum.everything(), *curriculum.quoted], curriculum.lexicon)
    ready = Head(head, encoders.reader, encoders.definer).ready(curriculum.lexicon)
    return Model(profiles, {**head, **ready}, encoders.notes(curriculum.general))


def refit(
    encoders: Encoders, standard: Sequence[Labelled], own: Sequence[Labelled], lexicon: Lexicon
) -> Model:
    """Return the shipped head adapted to a user's texts or, where it cannot be, a new one."""
    shipped, notes = shipped_model(CONTEXTUAL), encoders.notes(lexicon)
    if encoders.are_shipped(lexicon) and not standard:
        # Weights learned on a user's corpus alone would be worse than the shipped ones.
        profiles = {n: own for n, own in shipped.profiles.items() if n.startswith(CONTEXTUAL.name)}
        return Model(profiles, encoders.fit_head(own, lexicon, shipped), notes)

    combined, curriculum = shipped_model(COMBINED), Curriculum([])
    texts = [*standard, *(text for number, text in enumerate(own) if number % 4)]
    held_out = [*own[::4], *(curriculum.development if standard else ())]
    if standard and combined.knows(lexicon):
        texts += [*curriculum.recent, *curriculum.quoted, *curriculum.written()]
    head = encoders.fit_head(texts, lexicon)
    found = examples(held_out, lexicon, combined.overlaid(Model(arrays=head, notes=notes)))
    # Started from nothing, a few held-out labels could give the head a negative weight.
    trusted = {name: [POINTS / 2] for name in ("sense", "reading")}
    start = {**combined.profile(COMBINED.name, lexicon), Encoder.name: trusted}
    weights, _ = learn_weights(CONTEXTUAL.sources, found, start)
    if not standard:  # The held-out quarter of a small corpus may have all the uses of a sense.
        head = encoders.fit_head(own, lexicon)
    profiles = {
        CONTEXTUAL.name + kind: weights for kind in ("", "/untrained", "/untrained/foreign")
    }
    for kind in ("/glossary", "/glossary/foreign"):
        # A glossary's senses take the new head's weights beside those that they have without it.
        more = {
            source: weights[source]
            for source in weights.keys() - set(COMBINED.sources)
            if source in CONTEXTUAL.sources
        }
        profiles[CONTEXTUAL.name + kind] = {**combined.profiles[COMBINED.name + kind], **more}
    return Model(profiles, head, notes)
