"""Subject domains: which a lexicon has, and which senses they leave open."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from pylex._support import cache
from pylex.lexicons import Lexicon, Sense, fold

if TYPE_CHECKING:
    from pylex.features.arrays import Bools
    from pylex.solving.options import Options


def subjects(sense: Sense) -> frozenset[str]:
    """Return a sense's domains in look-up form; a neutral sense has none."""
    return frozenset(map(fold, sense.domains))


def subjects_of(options: Options) -> list[frozenset[str]]:
    """Return each candidate's domains. A sense that cannot be an answer is neutral."""
    pairs = zip(options.passage.senses, options.unlisted.tolist(), strict=True)
    return [frozenset() if unlisted else subjects(sense) for sense, unlisted in pairs]


@lru_cache(maxsize=8)
def narrower(lexicon: Lexicon) -> dict[str, set[str]]:
    """Map each domain to itself and its branches, as sport to baseball."""
    found = defaultdict(set)
    for layer in lexicon.layers:
        for broad, narrow in layer.derived("branches-1", _branches)["pairs"].tolist():
            found[broad].add(narrow)
    return dict(found)


def subject_clashes(
    options: Options, allowed: Bools, named: Collection[int]
) -> Iterator[tuple[int, int]]:
    """Yield each sentence's options of different subjects; `named` variables are never excused."""
    of_senses = subjects_of(options)
    own = [of_senses[c] if c >= 0 else frozenset[str]() for c in options.candidate.tolist()]
    open_ = allowed & ~options.is_none
    for variables in options.sentences():
        choices = [{o: own[o] for o in options.of_variable(v) if open_[o]} for v in variables]
        yield from clashes(choices, [variable not in named for variable in variables])


def clashes(
    words: Sequence[dict[int, frozenset[str]]], excusable: Sequence[bool]
) -> Iterator[tuple[int, int]]:
    """Yield the pairs of candidates with different subjects, given each word's by candidate."""
    bound = [n for n, word in enumerate(words) if excusable[n] and word and all(word.values())]
    choices = [set[str]().union(*words[n].values()) for n in bound]
    excused = set() if not bound or set.intersection(*choices) else set(bound)
    marked = [(n, c, own) for n, word in enumerate(words) for c, own in word.items() if own]
    for (i, left, ours), (j, right, theirs) in combinations(marked, 2):
        if i != j and ours.isdisjoint(theirs) and not (i in excused and j in excused):
            yield left, right


def _branches(lexicon: Lexicon) -> cache.Arrays:
    names: set[str] = set()
    topics: set[str] = set()
    for sense in lexicon:
        if sense.domains:
            names |= subjects(sense)
            topics.update(concept for kind, concept in sense.relations if kind == "domain")
    called = {topic: names & {s.lemma for s in lexicon.concept(topic)} for topic in topics}
    pairs = {(name, name) for name in names}
    for topic in topics:
        line = [topic]
        for concept in line:
            above = (link for sense in lexicon.concept(concept) for link in sense.relations)
            line += {c for kind, c in above if kind in ("hypernym", "domain")} - set(line)
        pairs.update((b, n) for c in line for b in called.get(c, ()) for n in called[topic])
    return {"pairs": np.array(sorted(pairs), str).reshape(-1, 2)}
