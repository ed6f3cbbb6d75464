"""What training learned, and the file that holds it: a NumPy archive with a JSON header."""

from __future__ import annotations

import hashlib
import json
import os
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import numpy as np

from pylex._support import cache
from pylex._support.files import LEXICON, StrPath, replacing
from pylex.errors import PylexError

if TYPE_CHECKING:
    from pylex.lexicons import Lexicon

Weights = Mapping[str, Mapping[str, Sequence[float]]]
"""Points per unit of a source's feature: one number, or one for each part of speech and none."""

FORMAT = 1
UNSAVED = "unsaved-"

POINTS = 100
"""A trained method's points for one unit of log odds."""


@dataclass(frozen=True)
class Model:
    """Weights by method, the sources' learned arrays, and notes on how they were made."""

    profiles: Mapping[str, Weights] = field(default_factory=dict, compare=False)
    """By method: NAME, NAME/untrained for other dictionaries, NAME/foreign for other languages."""
    arrays: cache.Arrays = field(default_factory=dict, compare=False)
    notes: Mapping[str, Any] = field(default_factory=dict, compare=False)
    fingerprint: str = field(default_factory=lambda: f"{UNSAVED}{uuid4()}")
    """What tells models apart: a digest of the files, if it was read from any."""

    def knows(self, lexicon: Lexicon) -> bool:
        """Return whether this was trained on the lexicon, going by a sample of its concepts."""
        return _has_most(lexicon, tuple(self.notes.get("concepts", ())))

    def weights(self, method: str, lexicon: Lexicon) -> Weights:
        """Return a method's weights for a lexicon. Raises PylexError if there are none."""
        if not self.profiles:
            return {}
        if method not in self.profiles:
            raise PylexError(f"These weights were not trained for the method {method!r}.")
        fitting = []
        if not self.knows(lexicon):
            fitting = ["untrained"] if lexicon.language == "english" else ["foreign", "untrained"]
        names = (*(f"{method}/{kind}" for kind in fitting), method)
        return next(self.profiles[name] for name in names if name in self.profiles)

    def check(self, method: str, lexicon: Lexicon, name: StrPath) -> None:
        """Raise PylexError, naming the file, unless these weights suit the method and lexicon."""
        if not self.profiles:
            raise PylexError(f"{name} does not hold weights from `pylex train`.")
        if method not in self.profiles:
            raise PylexError(
                f"{name} is for the method {next(iter(self.profiles))!r}, not {method!r}."
            )
        if not (self.knows(lexicon) or any("/untrained" in each for each in self.profiles)):
            raise PylexError(
                f"{name} was trained with another dictionary than {lexicon.name}. "
                "Tag with the dictionary that it was trained with, or train again."
            )

    def save(self, path: StrPath) -> None:
        """Write the model; the same model always gives the same bytes."""
        header = {"format": FORMAT, "profiles": self.profiles, "notes": self.notes}
        with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:

            def entry(name: str) -> zipfile.ZipInfo:
                info = zipfile.ZipInfo(name)
                info.compress_type = zipfile.ZIP_DEFLATED
                return info

            archive.writestr(entry("header.json"), json.dumps(header, indent=1))
            for name, array in self.arrays.items():
                with archive.open(entry(f"{name}.npy"), "w") as file:
                    np.lib.format.write_array(file, array, allow_pickle=False)


@lru_cache(maxsize=16)
def _has_most(lexicon: Lexicon, concepts: tuple[str, ...]) -> bool:
    return 2 * sum(bool(lexicon.concept(concept)) for concept in concepts) > len(concepts)


def load_model(paths: Sequence[StrPath], notes: Mapping[str, Any] | None = None) -> Model:
    """Read weight files, a later one's parts replacing an earlier one's.

    Raises PylexError if a file is missing, damaged or from a later release.
    """
    parts = [*map(_read, paths), Model(notes=notes or {}, fingerprint="")]
    return Model(
        {name: weights for part in parts for name, weights in part.profiles.items()},
        {name: array for part in parts for name, array in part.arrays.items()},
        {name: note for part in parts for name, note in part.notes.items()},
        "".join(part.fingerprint for part in parts),
    )


@lru_cache(maxsize=8)
def load_shipped(*names: str) -> Model:
    """Read weight files that come with pylex."""
    return load_model([LEXICON / name for name in names])


def _read(path: StrPath) -> Model:
    try:
        with zipfile.ZipFile(path) as archive:
            header = json.loads(archive.read("header.json"))
            checksums = repr([(info.filename, info.CRC) for info in archive.infolist()])
        if header["format"] > FORMAT:
            raise PylexError(f"{path} was trained by a later pylex. Upgrade to read it.")
        fingerprint = hashlib.sha256(checksums.encode()).hexdigest()[:12]
        arrays = _unpacked(os.fspath(path), fingerprint)
        return Model(header["profiles"], arrays, header["notes"], fingerprint)
    except OSError as error:
        raise PylexError(f"Cannot read the weights {path}: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError) as error:
        raise PylexError(f"{path} is damaged, or not weights from `pylex train`.") from error


@lru_cache(maxsize=8)
def _unpacked(path: str, fingerprint: str) -> cache.Arrays:
    def unpack() -> cache.Arrays:
        with np.load(path) as archive:
            return {name: archive[name] for name in archive if name != "header.json"}

    return cache.arrays(f"weights-{fingerprint}", unpack)
