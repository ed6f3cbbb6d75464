"""What training learned, and the file that holds it: a NumPy archive with a JSON header."""

from __future__ import annotations

import hashlib
import json
import os
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import numpy as np

from pylex._support import cache
from pylex._support.files import LEXICON, StrPath, replacing
from pylex.errors import PylexError

if TYPE_CHECKING:
    from pylex.lexicons import Lexicon

Weights = Mapping[str, Mapping[str, Sequence[float]]]
"""Points for a unit of each source's features. A feature has one number, or one for each part of
speech and none, or those again for each standing of a sense."""

FORMAT = 2
UNSAVED = "unsaved-"

POINTS = 100
"""A trained method's points for one unit of log odds."""

_CLASSES = 5


@dataclass(frozen=True)
class Model:
    """Weights by method, the sources' learned arrays, and notes on how they were made."""

    profiles: Mapping[str, Weights] = field(default_factory=dict, compare=False)
    """By method: NAME; NAME/untrained for other dictionaries; NAME/glossary for the senses of a
    glossary; and those two with /foreign, for other languages."""
    arrays: cache.Arrays = field(default_factory=dict, compare=False)
    notes: Mapping[str, Any] = field(default_factory=dict, compare=False)
    fingerprint: str = field(default_factory=lambda: f"{UNSAVED}{uuid4()}")
    """What tells models apart: a digest of the files, if it was read from any."""

    def knows(self, lexicon: Lexicon) -> bool:
        """Return whether this was trained on the lexicon, going by a sample of its concepts."""
        speaks = self.notes.get("language") in (None, lexicon.language)
        return speaks and _has_most(lexicon, tuple(self.notes.get("concepts", ())))

    def profile(self, method: str, lexicon: Lexicon) -> Weights:
        """Return a method's weights for a lexicon's general senses."""
        kinds = [] if self.knows(lexicon) else ["/untrained"]
        return self._first(method, lexicon, kinds) or self.profiles[method]

    def weights(self, method: str, lexicon: Lexicon) -> Weights:
        """Return a method's weights for each standing and part of speech.

        Raises PylexError if there are none for the method.
        """
        if not self.profiles:
            return {}
        if method not in self.profiles:
            raise PylexError(f"These weights were not trained for the method {method!r}.")
        glossary = self._first(method, lexicon, ["/glossary"])
        return by_standing(self.profile(method, lexicon), glossary)

    def _first(self, method: str, lexicon: Lexicon, kinds: list[str]) -> Weights:
        foreign = [f"{kind}/foreign" for kind in kinds if lexicon.language != "english"]
        names = (method + kind for kind in (*foreign, *kinds))
        return next((self.profiles[name] for name in names if name in self.profiles), {})

    def check(self, method: str, lexicon: Lexicon, name: StrPath) -> None:
        """Raise PylexError, naming the file, unless these weights suit the method and lexicon."""
        if not self.profiles:
            raise PylexError(f"{name} does not hold weights from `pylex train`.")
        if method not in self.profiles:
            raise PylexError(
                f"{name} is for the method {next(iter(self.profiles))!r}, not {method!r}."
            )
        # An encoder's head serves any dictionary, even if it comes with labels for one.
        if "labelled" in self.notes and "encoder" not in self.notes:
            suits = _has_most(lexicon, tuple(self.notes["labelled"]))
        else:
            suits = self.knows(lexicon) or any("/untrained" in each for each in self.profiles)
        if not suits:
            raise PylexError(
                f"{name} was trained with another dictionary than {lexicon.name}. "
                "Tag with the dictionary that it was trained with, or train again."
            )

    def overlaid(self, other: Model) -> Model:
        """Return this model with the other's parts in place of its own."""
        same = other.fingerprint == self.fingerprint
        # The arrays whose names start alike were learned together, and must not be mixed.
        replaced = {name.partition(".")[0] for name in other.arrays}
        kept = {n: array for n, array in self.arrays.items() if n.partition(".")[0] not in replaced}
        return Model(
            {**self.profiles, **other.profiles},
            {**kept, **other.arrays},
            {**self.notes, **other.notes},
            self.fingerprint if same else self.fingerprint + other.fingerprint,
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


def by_standing(general: Weights, glossary: Weights) -> Weights:
    """Return weights for every standing. A source that has none for a glossary keeps its own."""
    merged = {}
    for source in {**general, **glossary}:
        ours = general.get(source, {})
        theirs = glossary.get(source, ours)
        merged[source] = {
            name: np.append(
                np.resize(ours.get(name, [0]), 2 * _CLASSES),
                np.resize(theirs.get(name, [0]), _CLASSES),
            ).tolist()
            for name in {**ours, **theirs}
        }
    return merged


@lru_cache(maxsize=16)
def _has_most(lexicon: Lexicon, concepts: tuple[str, ...]) -> bool:
    return 2 * sum(bool(lexicon.concept(concept)) for concept in concepts) > len(concepts)


def load_model(paths: Sequence[StrPath], notes: Mapping[str, Any] | None = None) -> Model:
    """Read weight files, a later one's parts replacing an earlier one's.

    Raises PylexError if a file is missing, damaged or from a later release.
    """
    parts = [*map(_read, paths), Model(notes=notes or {}, fingerprint="")]
    return reduce(Model.overlaid, parts)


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
        model = Model(header["profiles"], arrays, header["notes"], fingerprint)
        return _from_format_1(model) if header["format"] == 1 and model.profiles else model
    except OSError as error:
        raise PylexError(f"Cannot read the weights {path}: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError) as error:
        raise PylexError(f"{path} is damaged, or not weights from `pylex train`.") from error


def _from_format_1(model: Model) -> Model:
    """Add what format 1 had no weights for, such as the doubts and glossaries, as shipped."""
    shipped = load_shipped("combined.npz").profiles
    profiles: dict[str, Weights] = {}
    for name, weights in model.profiles.items():
        method, slash, kind = name.replace("/foreign", "/untrained/foreign").partition("/")
        # Every format 1 method with sense counts was `combined`, or built on it.
        if "frequency" in weights:
            weights = {**shipped[f"combined{slash}{kind}"], **weights}
            for glossary in ("/glossary", "/glossary/foreign"):
                profiles[method + glossary] = shipped[f"combined{glossary}"]
        profiles[f"{method}{slash}{kind}"] = weights
    # Its tables know concepts by their dictionary's own ids, and it does not name its language.
    notes = {**model.notes, "unlinked": True}
    if "concepts" in notes:
        notes["language"] = None
    return Model(dict(sorted(profiles.items())), model.arrays, notes, model.fingerprint)


@lru_cache(maxsize=8)
def _unpacked(path: str, fingerprint: str) -> cache.Arrays:
    def unpack() -> cache.Arrays:
        with np.load(path) as archive:
            return {name: archive[name] for name in archive if name != "header.json"}

    return cache.arrays(f"weights-{fingerprint}", unpack)
