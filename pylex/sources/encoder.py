"""The knowledge source that compares a word in its context with each sense's definition."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pylex.errors import PylexError
from pylex.features.encoder import windows
from pylex.features.encoder.head import Head
from pylex.features.encoder.transformer import Vectors, open_encoder
from pylex.features.findings import Finding, Points
from pylex.sources import Source

if TYPE_CHECKING:
    from pylex._support.files import StrPath
    from pylex._support.model import Model
    from pylex.features.passage import Passage
    from pylex.text.tokens import Segment


class Encoder(Source):
    """Scores each candidate by how well its concept's vector matches its word's."""

    name = "encoder"

    def prepare(self, model: Model) -> None:
        """Fetch the encoders if need be. Raises PylexError if they are not the weights' own."""
        _head(model)

    def findings(self, passage: Passage) -> Iterator[Finding]:
        """Yield each sense's log probability within its reading, and each reading's."""
        head = _head(passage.model)
        trained, language = passage.model.notes["encoder"]["language"], passage.lexicon.language
        if language != trained:
            raise PylexError(
                f"The encoder's weights were trained on {trained.title()}, and the dictionary is "
                f"in {language.title()}. Use the method 'combined', or train your own weights."
            )
        scores = np.zeros(len(passage))
        # A word's only candidate is certain whatever its score, so it needs no vector.
        rivals = np.flatnonzero(np.diff(passage.first)[passage.span] > 1)
        if len(rivals):
            words = _words(head, passage)[passage.span[rivals]]
            concepts = head.concepts(passage.lexicon, [passage.senses[c].concept for c in rivals])
            scores[rivals] = np.einsum("ij,ij->i", words, concepts, dtype=float)
        chances = passage.by_span.softmax(scores)
        readings = np.bincount(passage.reading, chances)[passage.reading]
        yield Points("sense", np.log(chances / readings))
        yield Points("reading", np.log(readings))

    def word_odds(
        self, model: Model, sentence: Segment, place: int, words: Sequence[str]
    ) -> Sequence[float]:
        """Return the encoder's guesses at the token when it is masked."""
        return windows.odds(_head(model).reader, sentence, place, words)


def encoder_names(chosen: StrPath | None, defaults: Sequence[str]) -> list[str]:
    """Return the encoders for text and for definitions, given `TEXT` or `TEXT,DEFINITIONS`.

    >>> encoder_names("mine", ["a", "b"]), encoder_names(",mine", ["a", "b"])
    (['mine', 'b'], ['a', 'mine'])
    """
    spec = os.fspath(chosen or "")
    names = (spec, "") if Path(spec).is_dir() else spec.partition(",")[::2]
    return [os.path.expanduser(n.strip()) or d for n, d in zip(names, defaults, strict=True)]  # noqa: PTH111


def _words(head: Head, passage: Passage) -> Vectors:
    """Return each word's vector. Documents stay apart, since even rounding must not mix them."""
    owners = dict(zip(passage.sentence.tolist(), passage.document.tolist(), strict=True))
    documents = [
        [windows.spell(head.reader, passage.segments[sentence]) for sentence in sentences]
        for _, sentences in groupby(owners, owners.get)
    ]
    states = windows.vectors(head.reader, documents, passage.places)
    starts = np.flatnonzero(np.diff(passage.document[passage.places])) + 1
    return np.concatenate([head.words(part) for part in np.split(states, starts)])


def _head(model: Model) -> Head:
    return _opened(model, model.notes.get("chosen_encoder"))


@lru_cache(maxsize=4)
def _opened(model: Model, chosen: str | None) -> Head:
    if not (about := model.notes.get("encoder")):
        raise PylexError("These weights have no encoder. Use the method 'contextual'.")
    encoders = []
    names = encoder_names(chosen, about["names"])
    for name, trained, fingerprint in zip(
        names, about["names"], about["fingerprints"], strict=True
    ):
        encoders.append(open_encoder(name))
        if encoders[-1].fingerprint != fingerprint:
            raise PylexError(
                f"The encoder {name} is not the copy of {trained} that the weights were trained "
                "with. Use that, or train new weights: pylex train --method contextual --encoder …"
            )
    return Head(model.arrays, *encoders)
