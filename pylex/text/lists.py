"""The closed lists of English words, which `lexicon/word_lists.toml` describes."""

import tomllib

from pylex.files import LEXICON

_LISTS = {
    name: frozenset(words.split())
    for name, words in tomllib.loads((LEXICON / "word_lists.toml").read_text("utf-8")).items()
}

FUNCTION = _LISTS["function"]
PREPOSITIONS = _LISTS["prepositions"]
EITHER = _LISTS["either"] | PREPOSITIONS
DETERMINERS = _LISTS["determiners"]
TITLES = _LISTS["titles"]
ROLES = _LISTS["roles"]
ABBREVIATIONS = _LISTS["abbreviations"] | TITLES
NUMBERED = _LISTS["numbered"]
PREFIXES = _LISTS["prefixes"]
PARTICLES = _LISTS["particles"]
PATHS = _LISTS["paths"]
DATES = _LISTS["dates"]
MOVES = _LISTS["moves"]
