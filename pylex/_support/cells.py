"""Keep a spreadsheet from running a cell of users' text as a formula."""

import re

# Text that already looks protected is protected again, so that `restore` is exact.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?")


def safe(text: str) -> str:
    """Return the text with an apostrophe before it if a spreadsheet would evaluate it.

    >>> safe("=1+1"), safe("-5"), safe("bank")
    ("'=1+1", '-5', 'bank')
    """
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def restore(cell: str) -> str:
    """Return the text that `safe` made this cell from.

    >>> restore("'=1+1"), restore("'tis")
    ('=1+1', "'tis")
    """
    return cell[1:] if cell[:1] == "'" and safe(cell[1:]) == cell else cell
