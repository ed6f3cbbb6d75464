"""Coarse answers: the likeliest class of senses, rather than the likeliest sense."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pylex.errors import PylexError
from pylex.features.arrays import Floats, Ints
from pylex.features.context import groups
from pylex.features.derived import gather, hashes
from pylex.lexicons import Lexicon
from pylex.lexicons.homographs import homograph
from pylex.solving.options import Options

GRAINS = ("sense", "supersense", "homograph")


@dataclass(frozen=True)
class Grain:
    """A way to class senses. A sense whose dictionary gives it no class is one by itself."""

    name: str

    def coarsen(self, options: Options, chosen: Ints, chances: Floats) -> tuple[Ints, Floats]:
        """Return the best sense of each chosen span's likeliest class, and each class's chance."""
        if not len(options.passage):
            return chosen, chances
        classes = options.spread(gather(options.passage, _classes, self.name))
        same = groups(options.by_span.number, classes)
        summed = np.bincount(same, chances)[same].astype(float)
        ranked = np.where(summed == options.by_span.best(summed), chances, -1)
        best = options.by_span.leaders(ranked)[options.by_span.number[chosen]]
        return np.where(chances[chosen] > 0, best, chosen), summed


def find_grain(name: str) -> Grain | None:
    """Return a grain, or None for that of senses. Raises PylexError if there is no such grain."""
    if name not in GRAINS:
        raise PylexError(f"There is no grain {name!r}. Choose from {', '.join(GRAINS)}.")
    return None if name == "sense" else Grain(name)


def _classes(lexicon: Lexicon) -> dict[str, Ints]:
    names = [(sense.supersense or sense.id, homograph(sense)) for sense in lexicon]
    return dict(zip(GRAINS[1:], map(hashes, zip(*names, strict=True)), strict=True))
