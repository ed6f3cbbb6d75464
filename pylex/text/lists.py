"""The closed lists of English words, which `lexicon/word_lists.toml` describes."""

import tomllib

from pylex._support.files import LEXICON

_LISTS = {
    name: frozenset(words.split())
    for name, words in tomllib.loads((LEXICON / "word_lists.toml").read_text("utf-8")).items()
}

FUNCTION = _LISTS["function"]
PHRASES = _LISTS["phrases"]
PREPOSITIONS = _LISTS["prepositions"]
EITHER = _LISTS["either"] | PREPOSITIONS
DETERMINERS = _LISTS["determiners"]
POSSESSIVES = _LISTS["possessives"]
FIRST_NAMES = _LISTS["first_names"]
ACTS = _LISTS["acts"]
TITLES = _LISTS["titles"]
ROLES = _LISTS["roles"]
ABBREVIATIONS = _LISTS["abbreviations"] | TITLES
NUMBERED = _LISTS["numbered"]
PREFIXES = _LISTS["prefixes"]
PARTICLES = _LISTS["particles"]
DIRECTIONS = _LISTS["directions"]
PATHS = _LISTS["paths"]
DATES = _LISTS["dates"]
MOVES = _LISTS["moves"]
