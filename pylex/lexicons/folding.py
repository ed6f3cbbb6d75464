"""The look-up form of a word, and the words of a definition."""

import re
import unicodedata

# Only Latin and Greek letters lose their marks: in other scripts a mark makes another letter.
_ACCENTS = re.compile(r"(?<=[a-z\u03b1-\u03c9])[\u0300-\u036f]+")
# The small letter of a Turkish İ would otherwise have two dots.
_SECOND_DOT = re.compile(r"(?<=i)\u0307")
# Soft hyphens and marks of no width are dropped, and a curly apostrophe is a straight one.
_TYPOGRAPHY = str.maketrans("\u2019", "'", "\u00ad\u200b\ufeff")
# Arabic dictionaries write the short vowels, and texts do not.
_TYPOGRAPHY |= dict.fromkeys([0x640, *range(0x64B, 0x653), 0x670])
_GAPS = re.compile(r"[\s_\-\u2010-\u2013]+")
_LETTER = r"(?:[^\W_]|[\u0900-\u0963\u0b80-\u0bff])"
# A lone letter is the remains of "'s" or "e.g.", unless a symbol makes it a name such as C++.
_WORD = re.compile(rf"{_LETTER}(?:{_LETTER}*[+#]+(?!\w)|{_LETTER}+)")
_ASCII_WORD = re.compile(r"[a-z0-9]{2,}")  # The same for most English, and three times as fast.


def fold(text: str, *, accents: bool = False) -> str:
    """Return the look-up form: case and accents folded, and `_` for spaces and hyphens.

    >>> fold("Crème Brûlée"), fold("X-ray"), fold("C++")
    ('creme_brulee', 'x_ray', 'c++')
    >>> fold("Año", accents=True)
    'año'
    """
    if text.isascii():
        text = text.lower()
        if text.isalnum():
            return text
    else:
        text = unicodedata.normalize("NFKD", text.translate(_TYPOGRAPHY)).casefold()
        text = unicodedata.normalize("NFC", (_SECOND_DOT if accents else _ACCENTS).sub("", text))
    return _GAPS.sub("_", text.strip())


def split(text: str, *, accents: bool = False) -> list[str]:
    """Return the folded words of a text, with compounds split.

    >>> split("a driver's race-track")
    ['driver', 'race', 'track']
    """
    if not text.isascii():
        return _WORD.findall(fold(text, accents=accents))
    return (_WORD if "+" in text or "#" in text else _ASCII_WORD).findall(text.lower())
