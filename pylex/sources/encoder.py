"""The knowledge source that compares a word in its context with each sense's definition."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pylex.errors import PylexError
from pylex.features.arrays import Bools, Floats, Ints
from pylex.features.encoder import windows
from pylex.features.encoder.concepts import embed, encode
from pylex.features.encoder.head import DOUBTS, Head
from pylex.features.encoder.transformer import Vectors, open_encoder
from pylex.features.findings import NO_FIT, TOGETHER, Doubt, Finding, Points
from pylex.features.names import name_findings
from pylex.features.passage import GLOSSARY
from pylex.features.vectors import unit
from pylex.sources import TrainedSource

if TYPE_CHECKING:
    from pylex._support.files import StrPath
    from pylex._support.model import Model
    from pylex.features.passage import Passage
    from pylex.text.tokens import Segment


class Encoder(TrainedSource):
    """Compares a word's vector with each concept's, and its sentence's with each entry's."""

    name = "encoder"
    batches = False

    def prepare(self, model: Model) -> None:
        """Fetch the encoders if need be. Raises PylexError if they are not the weights' own."""
        _head(model)

    def findings(self, passage: Passage) -> Iterator[Finding]:
        head = _head(passage.model)
        trained, language = passage.model.notes["encoder"]["language"], passage.lexicon.language
        if language != trained:
            raise PylexError(
                f"The encoder's weights were trained on {trained.title()}, and the dictionary is "
                f"in {language.title()}. Use the method 'combined', or train your own weights."
            )
        words, (read, concepts, entries) = _words(head, passage), _concepts(head, passage)
        scores, cosines, matches = np.zeros((3, len(passage)))
        own = words[passage.span[read]]
        scores[read] = np.einsum("ij,ij->i", own, concepts, dtype=float)
        cosines[read] = np.einsum("ij,ij->i", unit(own), unit(concepts), dtype=float)
        sentences = passage.shared(_sentences)[passage.sentence[passage.token[read]]]
        matches[read] = np.einsum("ij,ij->i", sentences, entries, dtype=float)

        chances = passage.by_span.softmax(scores) + 1e-30
        readings = np.bincount(passage.reading, chances)[passage.reading]
        yield Points("sense", np.log(chances / readings))
        yield Points("reading", np.log(readings))
        yield Points("cosine", cosines, absolute=True)
        yield Points("sentence match", matches, absolute=True)
        ids, number = passage.shared(_ids)
        prototypes, uses = (column[number] for column in head.prototypes(ids.tolist()))
        likeness = np.einsum("ij,ij->i", unit(words)[passage.span], prototypes, dtype=float)
        yield Points("prototype", likeness)
        yield Points("has prototype", uses > 0)
        yield Points("uses", np.log1p(uses))

        products = np.einsum("ij,kj->ki", words, head.arrays["doubts"], dtype=float)
        logits = dict(zip(DOUBTS, products[:, passage.span], strict=True))
        yield Points("above none", (scores - logits["none"]) * read, absolute=True)
        yield Doubt(NO_FIT, "unread", ~read)
        yield Doubt(TOGETHER, "odds", logits["together"] - logits["apart"])
        kinds = np.array([logits[kind] for kind in ("ordinary", "person", "place", "other")])
        kinds = np.exp(kinds - np.logaddexp.reduce(kinds))
        yield from name_findings(passage, kinds.T)

    def contexts(self, passage: Passage, spans: Ints) -> Mapping[str, Floats]:
        states = _head(passage.model).standardised(passage.shared(_states)[spans])
        sentences = passage.shared(_sentences)[passage.sentence[passage.places[spans]]]
        return {"encoded word": unit(states), "encoded sentence": sentences}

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


def _states(passage: Passage) -> Vectors:
    return windows.span_vectors(_head(passage.model).reader, passage)


def _words(head: Head, passage: Passage) -> Vectors:
    """Return each span's vector. Documents stay apart, since even rounding must not mix them."""
    starts = np.flatnonzero(np.diff(passage.document[passage.places])) + 1
    parts = np.split(passage.shared(_states), [] if passage.for_training else starts)
    return np.concatenate([head.words(part) for part in parts])


def _sentences(passage: Passage) -> Vectors:
    vectors = embed if passage.for_training else encode
    return vectors(_head(passage.model).definer, [segment.text for segment in passage.segments])


def _ids(passage: Passage) -> tuple[NDArray[np.str_], Ints]:
    """Return the concepts of the distinct senses, and each candidate's place among them."""
    rows, row = np.unique(passage.rows, return_inverse=True)
    return np.array([passage.lexicon.sense(number).concept for number in rows.tolist()]), row


def _concepts(head: Head, passage: Passage) -> tuple[Bools, Vectors, Vectors]:
    """Return which candidates have vectors, and those of their concepts and their entries."""
    ids, row = passage.shared(_ids)
    # A rare word that has just one sense is nearly always right, and not worth encoding.
    wanted = (np.diff(passage.first)[passage.span] > 1) | (passage.standing == GLOSSARY)
    read = head.has_ready(passage.lexicon, ids.tolist())[row] | wanted
    needed, number = np.unique(row[read], return_inverse=True)
    concepts, entries = head.concepts(passage.lexicon, ids[needed].tolist())
    return read, concepts[number], entries[number]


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
