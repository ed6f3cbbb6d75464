"""From raw or already split text to sentences of tokens, each with its readings."""

from pylex.text.reader import Reader
from pylex.text.sentences import passages
from pylex.text.tokens import Given

__all__ = ["Given", "Reader", "passages"]
