"""Dictionaries: read from any source into one model, compiled once, and opened at once."""

from pylex.lexicons.folding import fold
from pylex.lexicons.lexicon import Lexicon
from pylex.lexicons.opening import LexiconSpec, open_lexicon
from pylex.lexicons.sense import PARTS_OF_SPEECH, Sense

__all__ = ["PARTS_OF_SPEECH", "Lexicon", "LexiconSpec", "Sense", "fold", "open_lexicon"]
