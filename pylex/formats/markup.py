"""What a reader sees of HTML, Markdown and subtitles, and of plain text with stray tags."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from html import unescape
from html.entities import html5
from html.parser import HTMLParser
from typing import Any

from pylex._support.markdown import markdown_events
from pylex.errors import PylexError
from pylex.formats.visible import PARAGRAPH, Visible

CODE = "\N{WHITE SQUARE}"
"""Stands for code or a formula within a sentence."""


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_BLOCKS = _names(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html legend li main menu nav ol p "
    "pre section summary table tbody td tfoot th thead tr ul"
)
_STYLING = _names("a abbr b big cite code em font i mark s small span strike strong sub sup u wbr")
_GAPS = dict.fromkeys(_BLOCKS, PARAGRAPH) | {"br": "\n"}
_GAPS |= dict.fromkeys(("button", "img", "input", "label"), " ")
_INLINE_CODE = _names("code kbd math samp tt")
_UNSEEN = _INLINE_CODE | _names(
    "audio canvas datalist iframe noscript object pre rp rt script select style svg template "
    "textarea title video"
)
_VOID = _names("area base br col embed hr img input link meta source track wbr")
# Elements whose end tag may be left out, and the start tags that then end them.
_ENDED_BY = {"p": _BLOCKS, "li": _names("li"), "tr": _names("tr")}
_ENDED_BY |= dict.fromkeys(("td", "th"), _names("td th tr"))
_ENDED_BY |= dict.fromkeys(("dd", "dt"), _names("dd dt"))
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_NOTE_MARKS = re.compile(r"noteref|backlink|pagebreak")
# Where a link or a superscript starts or ends, these are a word and the number of a note.
_BESIDE_NOTE = re.compile(r"[^\s\d(][\d[]|\d[A-Z]")

_ENTITY = r"&(?:[a-zA-Z][a-zA-Z\d]{1,31}|#\d{1,7}|#[xX][\da-fA-F]{1,6})"
# All that is not copied letter for letter: entities, and white space that collapses.
_IN_PAGE = re.compile(rf"({_ENTITY};?)|[ \t\r\n]{{2,}}|\A[ \t\r\n]|[ \t\r\n]\Z")
_SPACES = str.maketrans("\t\r\n", "   ")
# Every attribute must have a value, or "a<b and c>d" would hold a tag.
_STRAY = re.compile(
    rf"&amp;(?P<twice>{_ENTITY[1:]};)|(?P<entity>{_ENTITY};)"
    r"|</?(?P<tag>[a-zA-Z][a-zA-Z\d]{0,9})"
    r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*+\s*/?>"""
)

_MARKDOWN_UNSEEN = _names("CodeBlock HtmlBlock Image")
_MARKDOWN_INLINE = _names("Emphasis Image Link Strikethrough Strong")
_END_TAG = re.compile(r"</([\w-]+)")
_TIME = r"(?:\d+:)?\d+:\d+(?:[.,]\d+)?"
_TIMING = re.compile(rf"[ \t]*({_TIME})[ \t]*-->[ \t]*({_TIME})")
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_IN_CUE = re.compile(rf"({_ENTITY};)|<rt>[^<]*|</?[a-zA-Z\d][^<>]*>|\{{\\[^{{}}]*\}}|(\\[Nn])")


def plain(source: str, source_offset: int = 0, offset: int = 0) -> Visible | None:
    """Return plain text without its stray HTML, or None if it has none.

    >>> plain("It&#39;s <b>good</b> if a<b and c>d.").text
    "It's good if a<b and c>d."
    """
    visible, done = Visible(offset), 0
    for match in _STRAY.finditer(source):
        if tag := (match["tag"] or "").lower():
            seen = _GAPS.get(tag, "" if tag in _STYLING else None)
        else:
            entity = match["entity"] or f"&{match['twice']}"
            seen = unescape(entity) if entity[1] == "#" else html5.get(entity[1:])
        if seen is not None:
            start, end = source_offset + match.start(), source_offset + match.end()
            visible.add(source[done : match.start()], source_offset + done, start)
            visible.add(seen, start, end)
            done = match.end()
    visible.add(source[done:], source_offset + done, source_offset + len(source))
    return visible if done else None


def html(source: str) -> Visible:
    """Return the text of a page. Raises PylexError if it cannot be parsed.

    >>> html("<style>p {}</style><h1>News</h1><p>The  caf&eacute; <b>clo</b>sed.").text
    'News\\n\\nThe café closed.'
    """
    page = _Page(source)
    page.read(0, len(source))
    return page.visible


def markdown(source: str) -> Visible:
    """Return the text of Markdown, as GitHub would show it.

    >>> markdown("---\\ntitle: x\\n---\\n# News\\nA [*bank*](b.md) runs `git`.").text
    'News\\n\\nA bank runs □.'
    """
    page, unseen = _Page(source), 0
    visible = page.visible
    events = list(markdown_events(source))
    for (kind, value, start, end), ends in zip(events, _end_tags(events), strict=True):
        if kind in ("Start", "End"):
            if (kind, value) == ("Start", "HtmlBlock"):
                page.read(start, end)
            if value in _MARKDOWN_UNSEEN:
                unseen += 1 if kind == "Start" else -1
            if value not in _MARKDOWN_INLINE:
                visible.separate(PARAGRAPH)
                page.end_block()
        elif kind == "InlineHtml":
            page.read(start, end, ends)
        elif unseen or page.hidden:
            continue
        elif kind in ("Text", "Code", "DisplayMath"):
            visible.add(value if kind == "Text" else CODE, start, end)
        elif kind in ("SoftBreak", "HardBreak"):
            visible.separate(" " if kind == "SoftBreak" else "\n")
    return visible


def subtitles(source: str) -> Visible:
    """Return the spoken words of SRT or WebVTT. Raises PylexError if it has text but no cue."""
    visible, in_cue, timed = Visible(), False, False
    lines = list(_LINE.finditer(source))
    until, said, above, height, rolling = "", "", 0, 0, False
    for line, following in zip(lines, [*lines[1:], lines[-1]], strict=True):
        text, done = line[1], line.start()
        if timing := _TIMING.match(text):
            in_cue = timed = True
            rolling, until = timing[1] == until, timing[2]
            above, height = height, 0
        elif not text or (text.strip(" \t\ufeff").isdigit() and _TIMING.match(following[1])):
            in_cue = False
        elif in_cue:
            height += 1
            if not (words := _IN_CUE.sub(r"\1", text).strip()):
                continue
            # Captions that roll up show the last line of one cue again as the first of the next.
            again = rolling and words == said and (above > 1 or bool(following[1]))
            said, rolling = words, False
            if again:
                continue
            # A dash brings in another speaker. Otherwise a sentence runs on from line to line.
            visible.separate("\n" if text.startswith("-") else " ")
            for match in _IN_CUE.finditer(source, *line.span(1)):
                visible.add(source[done : match.start()], done, match.start())
                visible.add(unescape(match[1] or "") or " " * bool(match[2]), *match.span())
                done = match.end()
            visible.add(source[done : line.end(1)], done, line.end(1))
    if not timed and source.strip() and not source.startswith("WEBVTT"):
        raise PylexError("no line gives a cue's times, as in 00:00:01,000 --> 00:00:04,000")
    return visible


def _end_tags(events: Iterable[tuple[str, Any, int, int]]) -> list[dict[str, int]]:
    """Return for each event where the last end tag of each name stands in its block."""
    ends: dict[str, int] = {}
    found = []
    for kind, value, start, _ in events:
        if kind in ("Start", "End") and value not in _MARKDOWN_INLINE:
            ends = {}
        elif kind == "InlineHtml" and (tag := _END_TAG.match(value)):
            ends[tag[1].lower()] = start
        found.append(ends)
    return found


class _Page(HTMLParser):
    """Collects the visible text of parts of a source that are HTML."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self.visible = Visible()
        self.hidden = 0
        """How many of the open elements hide what they hold."""
        self._source = source
        self._open: list[tuple[str, bool]] = []
        self._open_names: Counter[str] = Counter()
        self._line_starts: list[int] = []
        self._text_start: int | None = None
        self._at_edge = False
        self._ends: Mapping[str, int] | None = None
        self._hiding_inline: list[str] = []

    def read(self, start: int, end: int, ends: Mapping[str, int] | None = None) -> None:
        """Add the text from `start` to `end`.

        Within a block of Markdown, whose end tags are `ends`, only a tag that is ended hides text.
        """
        self._ends = ends
        part = self._source[start:end]
        self._line_starts = [start, *(start + line.end() for line in re.finditer("\n", part))]
        self.reset()
        try:
            self.feed(part)
            # What is left over at a "<" is a tag or comment that the file's end cut short.
            if self.rawdata.startswith("<"):
                end -= len(self.rawdata)
            else:
                self.close()
        except (AssertionError, ValueError) as error:
            raise PylexError(f"its HTML is damaged ({str(error)[:80]})") from error
        self._end_text(end)

    def end_block(self) -> None:
        """End the code and hidden text that a block of Markdown left open."""
        for tag in (*_INLINE_CODE, *self._hiding_inline):
            self._close(tag)
        self._hiding_inline.clear()

    def handle_data(self, data: str) -> None:
        # The text comes with its entities replaced, so it is taken from the source instead.
        if self._text_start is None and not self.hidden:
            self._text_start = self._here()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start = self._here()
        self._end_text(start)
        self._at_edge |= tag in ("a", "sup")
        while self._open and tag in _ENDED_BY.get(self._open[-1][0], ()):
            self._close(self._open[-1][0])
        hides = tag in _UNSEEN or any(
            name == "hidden"
            or (name == "style" and _HIDING_STYLE.search(value or ""))
            or (name in ("role", "epub:type") and _NOTE_MARKS.search(value or ""))
            for name, value in attrs
        )
        if hides and self._ends is not None and (hides := self._ends.get(tag, -1) > start):
            self._hiding_inline.append(tag)
        if not self.hidden:
            if hides and tag in _INLINE_CODE:
                self.visible.add(CODE, start, start + len(self.get_starttag_text() or ""))
            # Links that touch are the items of a menu, which styles set apart.
            touching = tag == "a" and self._source.endswith("</a>", 0, start)
            self.visible.separate(" " if touching else _GAPS.get(tag, ""))
        if tag not in _VOID:
            # A page that hides its whole body shows it once its scripts have run.
            hides = hides and tag not in ("html", "body")
            self._open.append((tag, hides))
            self._open_names[tag] += 1
            self.hidden += hides

    def handle_endtag(self, tag: str) -> None:
        self._end_text(self._here())
        self._at_edge |= tag in ("a", "sup")
        self._close(tag)
        if tag in _BLOCKS and not self.hidden:
            self.visible.separate(PARAGRAPH)

    def handle_comment(self, data: str) -> None:
        self._end_text(self._here())

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def _here(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _close(self, tag: str) -> None:
        """Close the innermost such element, if there is one, and all within it."""
        name = None
        while self._open_names[tag] and name != tag:
            name, hides = self._open.pop()
            self._open_names[name] -= 1
            self.hidden -= hides

    def _end_text(self, end: int) -> None:
        if (start := self._text_start) is None:
            return
        text, done, self._text_start = self._source[start:end], 0, None
        if self._at_edge and _BESIDE_NOTE.match(self.visible.last + text[:1]):
            self.visible.separate(" ")
        self._at_edge = False
        for match in _IN_PAGE.finditer(text):
            first, last = match.span()
            self.visible.add(text[done:first].translate(_SPACES), start + done, start + first)
            if match[1]:
                self.visible.add(unescape(match[1]), start + first, start + last)
            else:
                self.visible.separate(" ")
            done = last
        self.visible.add(text[done:].translate(_SPACES), start + done, end)
