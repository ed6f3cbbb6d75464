"""The exceptions that pylex raises."""


class PylexError(Exception):
    """Something that the user can put right; the message says what and how."""


class LexiconError(PylexError):
    """A dictionary cannot be read; the message names the file, the line and the cause."""


class ConstraintError(PylexError):
    """A constraint names something unknown, or several cannot all hold."""
