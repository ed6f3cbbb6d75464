"""Cutting text into words and marks, each with its exact offset."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, islice

from pylex.lexicons.memo import Memo
from pylex.text import lists
from pylex.text.forms import REMEMBERED, Form, Forms, Word

# No dictionary's word is as long as these, which bound what a blob costs in time and memory.
_MAX_CHUNK, _MAX_WORD = 2000, 120

# Characters between spaces, where a line break after a word's hyphen is no space.
_CHUNK = re.compile(
    rf"((?:[^\s\x00-\x1f\x7f]{{1,{_MAX_CHUNK}}}+"
    r"(?:(?<=\w[-\xad\u2010])[ \t]{0,2}(?:\r\n?|\n)[ \t]{0,16}(?=[^\W\d_]))?){1,3})"
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")  # As in text that is copied from a terminal.
_QUOTING = re.compile(r"^(?: {0,3}>)++(?![=.:_<\d])", re.MULTILINE)

# The patterns below read a chunk's outline, in which one character stands for all like it.
_ACCENT, _INVISIBLE = "\u0300", "\u2060"
_ALIKE = {
    **dict.fromkeys("‘’‚‛ʼ´′", "'"),
    **dict.fromkeys("“”„‟«»", '"'),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("\r\n\t ", _INVISIBLE),
    "\u200b": "\u200b",
}
_LETTER = rf"(?:[^\W_]|{_ACCENT}|{_INVISIBLE}{{1,4}}(?=[^\W_]))"
_ENDINGS = "com|org|net|edu|gov|io|dev|ai|co|info|uk|de|fr|eu|py|js|txt|html?|pdf|csv|json|xml|md"
_ENDINGS += "|ya?ml|toml|ini|cfg|log|sh|css|png|jpe?g|docx?|xlsx?|zip|exe"
_ATOM = re.compile(
    rf"""
      (?i:(?:[a-z]{{2,8}}://|www\.)[^<>"]*[\w/])
    | \w[\w.+-]{{0,63}}@[\w-]+(?:\.[\w-]+)*                     # e-mail address
    | (?<!\w)(?:@|\#(?=[^\W\d]))\w+                             # @name, #topic
    | (?<![\w/])(?:~|\.\.?)?(?:/[\w.-]*\w){{2,}} | [A-Z]:(?:\\[\w.-]*\w)+   # a path
    | (?<![\w.)"'])\.[A-Za-z]\w+                                # .NET
    | </?[a-z][a-z\d]{{0,9}}/?> | &(?:[a-z]{{2,6}}|\#\d+);          # <b>, &amp;
    | (?:[\w-]{{1,63}}/){{0,8}}\w[\w-]{{0,62}}(?:\.[\w-]{{1,63}}){{0,4}}
      \.(?:{_ENDINGS})\b(?:/[^<>"]*[\w/])?
    | \d+(?:[.,:/]\d+)+
    | [^\W_]{{1,40}}(?:_[^\W_]+)+                                # snake_case
    | (?:[^\W\d_]\.){{2,}}+(?!\w) | [^\W\d_](?:\.[^\W\d_])+\b   # U.S., e.g
    | [A-Z]{{1,4}}&[A-Z]{{1,4}}s?\b | [A-Za-z](?:\+\+|\#)(?![^\W\d])
    | [OD]'[A-Z]\w+
    | (?i: n't\b | '(?:s|re|ve|ll|d|m)\b(?!') | [^\W_]{{1,6}}?(?=n't\b) )
    | [^\W_]{_LETTER}*
    | \.{{2,}} | -{{2,}} | `` | '' | [!?]+
    | [^{_INVISIBLE}\u200b][{_ACCENT}{_INVISIBLE}]*
    """,
    re.VERBOSE,
)
_BREAK = re.compile(r"[-\u2010\u2011]\s*|\u200b")
_INITIALS = re.compile(r"(?:[^\W\d_]\.){2,}|[A-HJ-Z]\.")
_MAX_ATOMS = 9
BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_MARKS = {"…": "...", "—": "--", "–": "--", "。": ".", "！": "!", "？": "?", "।": ".", "؟": "?"}


class Words:
    """Cuts text into words, keeping whole the terms that the lexicon has."""

    def __init__(self, forms: Forms) -> None:
        self._forms = forms
        self._remembered = Memo(self._cut, REMEMBERED)

    def __call__(self, text: str, offset: int) -> list[Word]:
        """Return the words of a text that starts at `offset`."""
        remembered, cut = self._remembered, self._cut
        parts = _CHUNK.split(text)  # Gaps and chunks by turns.
        starts = islice(accumulate(map(len, parts), initial=offset), 1, None, 2)
        return [
            (word, start + at, form)
            for chunk, start in zip(parts[1::2], starts, strict=False)
            for word, at, form in (remembered[chunk] if len(chunk) < 40 else cut(chunk))
        ]

    def closed(self, sentence: list[Word]) -> list[Word]:
        """Return a sentence in which a last word that looked like an initial is a letter."""
        text, start, _ = sentence[-1]
        if len(text) != 2 or not _INITIALS.fullmatch(text):
            return sentence
        return [*sentence[:-1], *self(text[0], start), *self(".", start + 1)]

    def _cut(self, chunk: str) -> tuple[Word, ...]:
        if chunk.isascii() and chunk.isalpha():
            return ((chunk, 0, self._forms.get(chunk[:_MAX_WORD])),)
        word, mark = chunk[:-1], chunk[-1]
        plain = mark in ",.;:" and word.isascii() and word.isalpha() and len(word) <= _MAX_WORD
        if plain and not (mark == "." and self._abbreviates(word)):
            return (word, 0, self._forms.get(word)), (mark, len(word), self._forms.get(mark))
        if chunk == "-":  # With spaces around it, a hyphen is a dash and joins nothing.
            return ((chunk, 0, self._forms.get("--")),)
        own = chunk.isascii() and chunk.isprintable() and " " not in chunk
        return tuple(self._pieces(chunk, chunk if own else "".join(map(_outline, chunk))))

    def _pieces(self, chunk: str, outline: str) -> Iterator[Word]:
        atoms = [match.span() for match in _ATOM.finditer(outline)]
        first = 0
        while first < len(atoms):
            start = atoms[first][0]
            for last in reversed(range(first + 1, min(first + _MAX_ATOMS, len(atoms)))):
                end = atoms[last][1]
                if form := self._term(chunk[start:end], outline[start:end]):
                    break
            else:
                last, end = first, atoms[first][1]
                opens = end < len(chunk) and outline[start - 1 : start] in "([—–-*_'\""
                word = spelling(chunk[start:end], opens=opens)
                if outline[end : end + 3].lower() == "n't":
                    word = BEFORE_NOT.get(word.lower(), word)
                elif outline[end : end + 1] == "-" and word.lower() in lists.PREFIXES:
                    word += "-"
                form = self._forms.get(word)
            yield chunk[start:end], start, form
            first = last + 1

    def _term(self, text: str, outline: str) -> Form | None:
        """Return the form of several atoms, if they are an abbreviation or in the lexicon."""
        if outline[0] in "-_'\"(" or outline[-1] in "-_'\",;:" or outline.lower().endswith("'s"):
            return None
        if outline[-1] == ".":
            return self._forms.get(outline) if self._abbreviates(outline[:-1]) else None
        spellings = [_BREAK.sub("-", text), _BREAK.sub("", text)]
        if outline[:3].lower() == "re-" and outline[3] != _INVISIBLE and outline[3] != "e":
            spellings.pop()  # To re-sign is not to resign.
        for word in map(spelling, dict.fromkeys(spellings)):
            if any(map(str.isalpha, word)) and self._forms.has(word):
                return self._forms.get(word)
        return None

    def _abbreviates(self, word: str) -> bool:
        """Say whether a full stop after a word is part of it."""
        key = word.lower()
        if _INITIALS.fullmatch(f"{word}."):
            return len(word) > 1 or not self._forms.get(word).term
        if key in lists.TITLES:
            return word != "MS"
        if key in lists.ABBREVIATIONS and self._forms.english:
            return not word.isupper()
        return self._forms.is_term(f"{key}.")


def blanked(text: str) -> str:
    """Return a text with spaces in place of colour codes and of the marks that quote mail."""
    for marks in (_COLOUR, _QUOTING) if ">" in text else (_COLOUR,):
        text = marks.sub(lambda found: " " * len(found[0]), text)
    return text


def spelling(text: str, *, opens: bool = False) -> str:
    """Return a token as the tagger knows it: with plain marks, and nothing invisible.

    >>> spelling("n’t"), spelling("“", opens=True), spelling("?!")
    ("n't", '``', '?')
    """
    if not text.isascii():
        plain = (_ALIKE.get(char, char) for char in text if _outline(char) != _INVISIBLE)
        text = _MARKS.get(text) or "".join(plain)
    if text == '"' or (opens and text == "'"):
        return "``" if opens else "''"
    return text[0] if text and not text.strip("!?") else text[:_MAX_WORD]


@lru_cache(1 << 14)
def _outline(char: str) -> str:
    category = unicodedata.category(char)
    return _ALIKE.get(char) or (
        _ACCENT if category[0] == "M" else _INVISIBLE if category == "Cf" else char
    )
