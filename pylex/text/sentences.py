"""Where passages and sentences end."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import itemgetter

from pylex.text import lists
from pylex.text.forms import CLOSED_CLASS, LOWER, TITLE, Form, Kind, Word
from pylex.text.tokens import Token

PASSAGE = 20_000
"""The length in characters past which a passage ends as soon as it well can."""
PASSAGE_TOKENS = 4000
"""Given tokens are tagged in passages of about as many as raw text's passages hold."""
MAX_SENTENCE = 99
"""The most tokens in a sentence that is never cut."""
PIECE = 50
"""The most tokens with readings in a piece of a longer one."""

_NEWLINE = r"(?:\r\n?+|[\n\v\f\x85\u2028])"
_BLANK_LINE = rf"{_NEWLINE}[^\S\r\n]{{0,200}}{_NEWLINE}|\u2029"
_LINE_BREAK = re.compile(rf"(?:{_NEWLINE}|\u2029)\s*")
_PARAGRAPH = re.compile(_BLANK_LINE)
# From the best place to end a passage to the worst.
_CUTS = (
    _PARAGRAPH,
    re.compile(r"(?<=[^\W\dA-Z]{5})[.!?][\"”’)]?\s(?=[\"“(]?[A-Z])"),
    re.compile(rf"[.!?]\s|。|{_NEWLINE}"),
    re.compile(r"\s"),
)
_ITEM = re.compile(r"(?:[-*+•‣◦▪·]|#{1,6}|\(?(?:\d{1,2}|[a-z])[.)])[ \t]|\|")
_STOPS = frozenset({".", "!", "?", "..."})
_CLOSERS = frozenset({"''", "'", ")", "]", "}", "*", "_"})
_OPENERS = frozenset({"``", "(", "[", "¿", "¡"})
_MAX_HEADING, _RAGGED = 80, 20
# Wrapped lines fill this share of the widest near them, and no text is wrapped narrower than this.
_FULL, _NARROWEST = 0.75, 25


def passages(text: str) -> Iterator[tuple[int, str]]:
    """Yield a document's passages, each with its offset. Together they are the whole text.

    Where one ends depends only on the 30,000 characters from its start.
    """
    start = 0
    while start < len(text):
        end = limit = start + PASSAGE * 3 // 2
        if limit < len(text):
            found = (cut.search(text, start + PASSAGE, limit) for cut in _CUTS)
            end = next((match.end() for match in found if match), limit)
        yield start, text[start:end]
        start = end


def sentences(words: list[Word], text: str, offset: int) -> list[list[Word]]:
    """Group the words of a text that starts at `offset` into sentences."""
    cuts = {0, len(words), *_line_cuts(words, text, offset)}
    for place in [n for n, (_, _, form) in enumerate(words) if form.stops]:
        # The full stop of "1." in a list is part of the item.
        if place - 1 not in cuts or not _ITEM.match(text, words[place - 1][1] - offset):
            cuts.add(_stop_cut(words, place))
    return [words[start:end] for start, end in pairwise(sorted(cuts))]


def pieces(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """Yield a sentence whole or, if it runs on, in pieces that end at punctuation if they can."""
    start = pause = count = 0
    if len(tokens) > MAX_SENTENCE:
        for place, token in enumerate(tokens):
            if token.readings and count == PIECE:
                end = pause if pause > start else place
                yield tokens[start:end]
                start, count = end, sum(bool(other.readings) for other in tokens[end:place])
            count += bool(token.readings)
            if token.text in (",", ";", ":", "--", "—") and count > PIECE // 2:
                pause = place + 1
    yield tokens[start:]


def is_headline(forms: Sequence[Form]) -> bool:
    """Say whether words are all in capitals or in Title Case."""
    capitals = 0
    for form in forms:
        if form.case == LOWER and form.kind == Kind.WORD and form.spelling[:1].islower():
            return False
        capitals += form.case != LOWER
    return capitals > 0


def _stop_cut(words: Sequence[Word], place: int) -> int:
    """Return where the next sentence starts if the stop at `place` ends one, and else 0."""
    stop, end = words[place][2], place + 1
    while end < len(words) and words[end][2].spelling in _CLOSERS and _touch(words, end):
        end += 1
    ahead = [form for _, _, form in words[end : end + 3] if form.spelling not in _OPENERS]
    if not ahead or (_touch(words, end) and words[place][0].isascii() and ahead[0].case != TITLE):
        return 0
    after = ahead[0]
    if stop.spelling not in _STOPS:  # An abbreviation, which may end a sentence as well.
        return end if _opens(after) and stop.key[:-1] not in lists.TITLES else 0
    if stop.spelling == "." and end == place + 1:
        numbered = after.kind == Kind.NUMBER and words[place - 1][2].key in lists.NUMBERED
        return 0 if numbered or after.spelling in (",", ";", ".", "''", ")") else end
    return 0 if after.spelling[:1].islower() or after.spelling in (",", ";", ".") else end


def _line_cuts(words: Sequence[Word], text: str, offset: int) -> Iterator[int]:
    """Yield the first word of each line that starts a sentence, whatever the punctuation."""
    gaps = {0: ""}
    for match in _LINE_BREAK.finditer(text):
        place = bisect_left(words, offset + match.end(), key=itemgetter(1))
        if 0 < place < len(words) and _end(words[place - 1]) <= offset + match.start():
            gaps.setdefault(place, match[0])
    lines = [words[start:end] for start, end in pairwise([*gaps, len(words)])]
    fresh = True  # Whether the line before the break began a sentence.
    for number, place in enumerate(list(gaps)[1:]):
        line, below = lines[number : number + 2]
        last, after = line[-1][2], below[0][2]
        unfinished = last.kind in CLOSED_CLASS or last.key == "," or last.key[:-1] in lists.TITLES
        if _PARAGRAPH.search(gaps[place]) or line[0][0] == "#":
            cut = True
        elif _ITEM.match(text, below[0][1] - offset):  # But "born in\n12. Then" is no list.
            cut = not unfinished or after.kind != Kind.NUMBER or line[0][2].kind == Kind.NUMBER
        else:
            alone = fresh and (_heads(line, below) or _is_listed(lines, number))
            cut = not unfinished and (_opens(after) or alone)
        if cut:
            yield place
        fresh = cut or last.spelling in _STOPS


def _heads(line: Sequence[Word], below: Sequence[Word]) -> bool:
    """Say whether a line is a heading: in Title Case, or too short for a wrap to explain."""
    width, room = _end(line[-1]) - line[0][1], _end(below[-1]) - _end(below[0])
    if below[0][2].case != TITLE or width > _MAX_HEADING:
        return False
    return width + _RAGGED < room or is_headline([form for _, _, form in line])


def _is_listed(lines: Sequence[Sequence[Word]], number: int) -> bool:
    """Say whether a line is one of several without stops, and too short for a wrap to explain."""
    line, below = lines[number : number + 2]
    if any(form.spelling in _STOPS for row in lines[number : number + 3] for _, _, form in row):
        return False
    widest = max(_end(row[-1]) - row[0][1] for row in lines[max(number - 3, 0) : number + 4])
    needed = _end(line[-1]) - line[0][1] + 1 + len(below[0][0])
    return needed < max(widest * _FULL, _NARROWEST)


def _opens(form: Form) -> bool:
    """Say whether a word has a capital that only the start of a sentence would explain."""
    return form.case == TITLE and form.kind in CLOSED_CLASS and form.key not in ("i", "may")


def _end(word: Word) -> int:
    return word[1] + len(word[0])


def _touch(words: Sequence[Word], place: int) -> bool:
    return _end(words[place - 1]) == words[place][1]
