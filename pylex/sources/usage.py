"""The collocates that a dictionary itself gives: its examples' neighbours, and verb frames."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from pylex._support.cache import Arrays
from pylex._support.progress import progress
from pylex.features.context import beside, shifted, telling
from pylex.features.derived import gather, hashed
from pylex.features.findings import Finding, Points
from pylex.features.passage import VERB, Passage
from pylex.features.syntax import letters, spots
from pylex.lexicons import Lexicon, Sense
from pylex.sources import TrainedSource

if TYPE_CHECKING:
    from pylex.features.arrays import Ints

_WIDTH = 8
_WORD = re.compile(r"[^\W_]+|[^\w\s'-]")
_PREPOSITION = re.compile(r"(?:^|----s |\()(to|on|for|with|from|of|at|in)\b")
_SIDES = {"before": -1, "after": 1}

# What can follow a verb: as WordNet's frames put it, and in the letters of `syntax`.
_COMPLEMENTS = {
    "clause": (r"CLAUSE", r"w|[D9J]*[NO]+[aR]*[VB]"),
    "infinitive": (r"INFINITIVE", r"(?:[D9J]*[NO]+)?tR?[VB]"),
    "gerund": (r"VERB-ing|V-ing", r"G"),
    "object": (r"----s (?:some|his)", r"T?[D9JR]*[NO]"),
    "adjective": (r"Adjective", r"R?J"),
    "preposition": (r"(?:----s|----ing) (?:PP|to s|on s)", r"R?[PtT]"),
    "nothing": (r"(?:----s|----ing)$", r""),
}
_FRAMES = [re.compile(frame) for frame, _ in _COMPLEMENTS.values()]
_FOLLOWS = re.compile("|".join(f"({pattern})" for _, pattern in _COMPLEMENTS.values()))
_PASSIVE = re.compile(r"(?:(?<=B)|(?<=BR))V")
_OBJECT = list(_COMPLEMENTS).index("object")


class DictionaryCollocates(TrainedSource):
    """Neighbours seen in the dictionary's examples, and complements that its frames allow."""

    name = "dictionary-collocates"

    def findings(self, passage: Passage) -> Iterator[Finding]:
        words = passage.columns.lower
        rare = passage.content
        for side, offset in _SIDES.items():
            neighbours = shifted(passage, words, offset, 1)[passage.span]
            matches = np.flatnonzero(gather(passage, _usage, side) == neighbours[:, None]) // _WIDTH
            seen = np.bincount(matches, minlength=len(passage))
            content = shifted(passage, rare, offset)[passage.span]
            yield Points(f"word {side} in example", seen * content)
            yield Points(f"particle {side} in example", seen * (1 - content))
            yield telling(passage, matches, beside(passage, offset)[passage.span[matches]])
        yield Points("examples", np.log1p(gather(passage, _usage, "examples"), dtype=float))

        frames = gather(passage, _usage, "frames")
        complement = _complements(passage)[passage.span]
        unframed = (frames != 0) & (frames >> complement & 1 == 0)
        for number, name in enumerate(_COMPLEMENTS):
            yield Points(f"no frame for {name}", unframed & (complement == number))


def _complements(passage: Passage) -> Ints:
    text = passage.shared(letters)
    found = np.zeros(len(passage.places), int)
    verbs = np.unique(passage.span[passage.pos == VERB])
    found[verbs] = [
        _OBJECT if _PASSIVE.match(text, spot) else _complement(text[spot + 1 : spot + 7])
        for spot in spots(passage)[passage.lasts[verbs]].tolist()
    ]
    return found


@lru_cache(maxsize=1 << 14)
def _complement(following: str) -> int:
    match = _FOLLOWS.match(following)
    return ((match and match.lastindex) or len(_COMPLEMENTS)) - 1


def _neighbours(lexicon: Lexicon, sense: Sense, lemmas: set[str]) -> dict[str, list[str]]:
    """Return the words before and after the sense, or a synonym, in its examples and frames."""
    found: dict[str, list[str]] = {side: [] for side in _SIDES}
    for example in sense.examples:
        words = ["", *_WORD.findall(example.lower()), ""]
        for place, word in enumerate(words[1:-1], 1):
            if not lemmas.isdisjoint(_lemmas(lexicon, word)):
                for side, offset in _SIDES.items():
                    found[side].append(words[place + offset])
    found["after"] += (word for frame in sense.frames for word in _PREPOSITION.findall(frame))
    return found


@lru_cache(maxsize=1 << 16)
def _lemmas(lexicon: Lexicon, word: str) -> tuple[str, ...]:
    return tuple(lemma for lemma, _ in lexicon.roots(lexicon.fold(word)))


def _usage(lexicon: Lexicon) -> Arrays:
    synonyms: dict[str, set[str]] = {}
    for sense in lexicon:
        if sense.examples:
            synonyms.setdefault(sense.concept, set()).add(sense.lemma)
    sides = {side: np.zeros((len(lexicon), _WIDTH), np.uint32) for side in _SIDES}
    examples, frames = np.zeros((2, len(lexicon)), np.uint8)
    for row, sense in enumerate(progress(lexicon, "Reading examples", total=len(lexicon))):
        if sense.examples or sense.frames:
            found = _neighbours(lexicon, sense, synonyms.get(sense.concept, set()))
            for side, words in found.items():
                numbers = [hashed(word) for word in dict.fromkeys(words) if word][:_WIDTH]
                sides[side][row, : len(numbers)] = numbers
            own = sum(sense.lemma[:4] in example.lower() for example in sense.examples)
            examples[row], frames[row] = min(own, 255), _allowed(sense.frames)
    _lemmas.cache_clear()
    return {**sides, "examples": examples, "frames": frames}


@lru_cache(maxsize=1 << 12)
def _allowed(frames: tuple[str, ...]) -> int:
    return sum(any(map(frame.search, frames)) << bit for bit, frame in enumerate(_FRAMES))
