"""The closed lists of English words, which `lexicon/word_lists.toml` describes."""

import tomllib

from pylex._support.files import LEXICON

_LISTS = {
    name: frozenset(words.split())
    for name, words in tomllib.loads((LEXICON / "word_lists.toml").read_text("utf-8")).items()
}

FUNCTION = _LISTS["function"]
PHRASES = _LISTS["phrases"]
EITHER = _LISTS["either"] | _LISTS["prepositions"] | _LISTS["contractions"]
POSSESSIVES = _LISTS["possessives"]
TITLES = _LISTS["titles"]
ABBREVIATIONS = _LISTS["abbreviations"] | TITLES
NUMBERED = _LISTS["numbered"]
PREFIXES = _LISTS["prefixes"]
PARTICLES = _LISTS["particles"]
LINKS = _LISTS["links"]
QUANTIFIERS = _LISTS["quantifiers"]
MODALS = _LISTS["modals"]
