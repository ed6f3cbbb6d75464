"""The closed lists of English words, which `lexicon/word_lists.toml` describes."""

import tomllib

from pylex.files import LEXICON

_LISTS = {
    name: frozenset(words.split())
    for name, words in tomllib.loads((LEXICON / "word_lists.toml").read_text("utf-8")).items()
}

FUNCTION = _LISTS["function"]
EITHER = _LISTS["either"]
DETERMINERS = _LISTS["determiners"]
TITLES = _LISTS["titles"]
ROLES = _LISTS["roles"]
ABBREVIATIONS = _LISTS["abbreviations"] | TITLES
NUMBERED = _LISTS["numbered"]
