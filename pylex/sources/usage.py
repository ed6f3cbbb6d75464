"""The collocates that a dictionary itself gives: its examples' neighbours, and verb frames."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from pylex._support.cache import Arrays
from pylex._support.memory import collector_paused
from pylex._support.progress import progress
from pylex.features.context import beside, shifted, telling
from pylex.features.derived import gather, hashed
from pylex.features.findings import Finding, Points
from pylex.features.passage import VERB, Passage
from pylex.features.syntax import letters, spots
from pylex.lexicons import Lexicon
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
_NO_FRAME = [f"no frame for {name}" for name in _COMPLEMENTS]
_NUMBERS = np.arange(len(_COMPLEMENTS))[:, None]
_OBJECT = list(_COMPLEMENTS).index("object")


class DictionaryCollocates(TrainedSource):
    """Neighbours seen in the dictionary's examples, and complements that its frames allow."""

    name = "dictionary-collocates"

    def findings(self, passage: Passage) -> Iterator[Finding]:
        words = passage.columns.lower
        rare = passage.content
        for side, offset in _SIDES.items():
            neighbours = shifted(passage, words, offset, 1)[passage.span]
            usual = gather(passage, _usage, side).ravel()
            matches = (usual == neighbours.repeat(_WIDTH)).nonzero()[0] // _WIDTH
            seen = np.bincount(matches, minlength=len(passage))
            content = shifted(passage, rare, offset)[passage.span]
            yield Points(f"word {side} in example", seen * content)
            yield Points(f"particle {side} in example", seen * (1 - content))
            yield telling(passage, matches, passage.shared(beside)[offset, passage.span[matches]])
        yield Points("examples", np.log1p(gather(passage, _usage, "examples"), dtype=float))

        frames = gather(passage, _usage, "frames")
        complement = _complements(passage)[passage.span]
        unframed = (frames != 0) & (frames >> complement & 1 == 0)
        yield from map(Points, _NO_FRAME, unframed & (complement == _NUMBERS))


def _complements(passage: Passage) -> Ints:
    text = passage.shared(letters)
    found = np.zeros(len(passage.places), int)
    verbs = np.bincount(passage.span[passage.pos == VERB]).nonzero()[0]
    found[verbs] = [
        _OBJECT if _PASSIVE.match(text, spot) else _complement(text[spot + 1 : spot + 7])
        for spot in passage.shared(spots)[passage.lasts[verbs]].tolist()
    ]
    return found


@lru_cache(maxsize=1 << 14)
def _complement(following: str) -> int:
    match = _FOLLOWS.match(following)
    return ((match and match.lastindex) or len(_COMPLEMENTS)) - 1


def _neighbours(
    examples: Iterable[str], lemmas: set[str], lemmas_of: Callable[[str], list[str]]
) -> tuple[list[str], list[str]]:
    """Return the words before, and those after, the forms of some lemmas in examples."""
    before, after = [], []
    for example in examples:
        words = ["", *_WORD.findall(example.lower()), ""]
        for place, others in enumerate(map(lemmas_of, words[1:-1]), 1):
            if not lemmas.isdisjoint(others):
                before.append(words[place - 1])
                after.append(words[place + 1])
    return before, after


@collector_paused()
def _usage(lexicon: Lexicon) -> Arrays:
    @cache
    def lemmas_of(word: str) -> list[str]:
        return [lemma for lemma, _ in lexicon.roots(lexicon.fold(word))]

    # Synonyms have the same examples, as a rule.
    users: defaultdict[tuple[str, tuple[str, ...]], list[tuple[int, str, tuple[str, ...]]]]
    users, synonyms = defaultdict(list), defaultdict(set)
    for row, sense in enumerate(lexicon):
        if sense.examples:
            synonyms[sense.concept].add(sense.lemma)
        if sense.examples or sense.frames:
            users[sense.concept, sense.examples].append((row, sense.lemma, sense.frames))
    sides = {side: np.zeros((len(lexicon), _WIDTH), np.uint32) for side in _SIDES}
    counts, allowed = np.zeros((2, len(lexicon)), np.uint8)
    for (concept, examples), senses in progress(users.items(), "Reading examples"):
        before, after = _neighbours(examples, synonyms[concept], lemmas_of)
        for row, lemma, frames in senses:
            for side, words in (("before", before), ("after", after + _prepositions(frames))):
                numbers = [hashed(word) for word in dict.fromkeys(words) if word][:_WIDTH]
                sides[side][row, : len(numbers)] = numbers
            own = sum([lemma[:4] in example.lower() for example in examples])
            counts[row], allowed[row] = min(own, 255), _allowed(frames)
    return {**sides, "examples": counts, "frames": allowed}


@lru_cache(maxsize=1 << 12)
def _prepositions(frames: tuple[str, ...]) -> list[str]:
    return [word for frame in frames for word in _PREPOSITION.findall(frame)]


@lru_cache(maxsize=1 << 12)
def _allowed(frames: tuple[str, ...]) -> int:
    return sum(any(map(frame.search, frames)) << bit for bit, frame in enumerate(_FRAMES))
