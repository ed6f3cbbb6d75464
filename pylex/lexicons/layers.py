"""Keep ids apart when one dictionary is laid over others."""

import re
from itertools import count
from pathlib import PurePath

from pylex.lexicons.lexicon import Lexicon
from pylex.lexicons.sense import Sense


def new_ids(upper: Lexicon, lower: Lexicon) -> dict[str, str]:
    """Return a free id for each id of `upper` that `lower` already uses.

    Numbered senses are numbered on (bank.1 may become bank.4); other ids get their file's name.
    """
    renamed: dict[str, str] = {}
    for lemma in upper.lemmas() if len(upper) <= len(lower) else _lemmas_met(upper, lower):
        senses = [sense for _, sense in upper.entry(lemma)]
        below = {sense.id for _, sense in lower.entry(lemma)}
        numbered = re.compile(rf"{re.escape(lemma)}\.\d+").fullmatch
        clash = any(numbered(sense.id) and sense.id in below for sense in senses)
        free = (id for n in count(1) if (id := f"{lemma}.{n}") not in below)
        for sense in senses:
            if clash and numbered(sense.id):
                renamed[sense.id] = next(free)
            elif sense.id in below or (sense.id == sense.concept and lower.concept(sense.id)):
                renamed[sense.id] = f"{PurePath(upper.name).stem}:{sense.id}"
    return renamed


def _lemmas_met(upper: Lexicon, lower: Lexicon) -> set[str]:
    """Return the lemmas that could clash, without reading all of a large upper layer."""
    return {same.lemma for sense in lower for same in (sense, *upper.concept(sense.concept))}


def renamed(sense: Sense, ids: dict[str, str]) -> Sense:
    """Return the sense with new ids, in its cross-references too."""
    return sense._replace(
        id=ids.get(sense.id, sense.id),
        concept=ids.get(sense.concept, sense.concept),
        relations=tuple((kind, ids.get(concept, concept)) for kind, concept in sense.relations),
    )
