"""Trains the shipped methods from nothing but the word vectors and the text stage."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pylex._support.model import Model
from pylex.corpora import semcor
from pylex.methods import shipped_model
from pylex.training import combined
from pylex.training.curriculum import Curriculum

if TYPE_CHECKING:
    from pylex._support.files import StrPath


def train_combined() -> Model:
    """Return the weights of `combined` and `wilks-stevenson-full`, with the word vectors."""
    curriculum = Curriculum(semcor("train"))
    profiles = combined.learn_profiles(curriculum, combined.partial_tables(curriculum))
    return combined.final_model(curriculum, profiles)


def train_contextual(encoder: StrPath | None = None) -> Model:
    """Return a head, and the weights that mix it with the shipped `combined`."""
    from pylex.training import contextual

    curriculum, encoders = Curriculum(semcor("train")), contextual.Encoders(encoder)
    tables, head = (
        combined.partial_tables(curriculum),
        contextual.partial_head(curriculum, encoders),
    )
    start = shipped_model(combined.COMBINED)
    profiles = contextual.learn_profiles(curriculum, encoders, tables, head, start)
    return contextual.final_model(curriculum, encoders, profiles)
