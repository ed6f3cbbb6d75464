"""From split sentences back to running text."""

import re
from collections.abc import Iterable, Sequence

from pylex.text.tokens import Given

_TREEBANK = {"``": '"', "''": '"', "`": "'", "-LRB-": "(", "-RRB-": ")"}
_TREEBANK |= {"-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_OPENS = {"`", "(", "[", "{", "-LRB-", "-LSB-", "-LCB-", "$", "/"}
_CLOSES = re.compile(r"[.,;:!?%/)\]}]+|''?|-R[RSC]B-|(n't|'(s|d|m|ll|re|ve))( .*)?", re.IGNORECASE)


def detokenize(sentences: Iterable[Sequence[Given]]) -> tuple[str, dict[str, tuple[int, int]]]:
    """Return split sentences as ordinary running text, and each target's span in it.

    >>> words = "`` It is n't -LRB- yet -RRB- . ''".split()
    >>> print(detokenize([[Given(word) for word in words]])[0])
    "It isn't (yet)."
    """
    text, spans, gap = "", {}, ""
    for tokens in sentences:
        quoted = False
        for place, token in enumerate(tokens, 1):
            opens, closes = token.text in _OPENS, bool(_CLOSES.fullmatch(token.text))
            if token.text in ('"', "``", "''"):  # The standard tests close with `` too.
                closes = closes or quoted or place == len(tokens)
                opens = quoted = not closes
            elif token.text == "-":  # SemCor splits "26-year", but writes a dash the same way.
                opens = closes = text[-1:].isdigit()
            form = _TREEBANK.get(token.text, token.text.replace("_", " "))
            text += form if closes and gap == " " else gap + form
            if token.id:
                spans[token.id] = (len(text) - len(form), len(text))
            gap = "" if opens else " "
        # Only a blank line can show where a headline ends.
        gap = " " if text.rstrip("\"')]").endswith((".", "!", "?")) else "\n\n"
    return text, spans
