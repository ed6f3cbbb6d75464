"""Markdown as a stream of events, as GitHub would parse it."""

import re
from collections.abc import Iterator
from typing import Any

_FRONT_MATTER = re.compile(
    r"(?s)[\s\ufeff]*+(---|\+\+\+)[ \t]*\r?\n(?![ \t]*\r?\n)"
    r".*?(?<=\n)(?:\1|\.\.\.)[ \t]*(?![^\r\n])"
)


def markdown_events(
    source: str, *, definitions: bool = False
) -> Iterator[tuple[str, Any, int, int]]:
    """Yield each event's kind, its text or its element's name, and its offsets.

    A heading's name is its level, "H1" to "H6". With `definitions`, lists of those are parsed too.
    """
    import numpy as np
    from pyromark import Options, events_with_range

    options = Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH
    options |= Options.ENABLE_TASKLISTS | Options.ENABLE_HEADING_ATTRIBUTES | Options.ENABLE_GFM
    if definitions:
        options |= Options.ENABLE_DEFINITION_LIST
    source = re.sub(r"\r(?!\n)", "\n", source)
    # The parser's own option would take any text between two rules for front matter.
    if front := _FRONT_MATTER.match(source):
        source = re.sub(r".", " ", front[0]) + source[front.end() :]
    # The parser counts bytes of UTF-8, of which those like 10xxxxxx start no character.
    data = source.encode(errors="replace")
    continuing = np.flatnonzero(np.frombuffer(data, np.uint8) >> 6 == 2)
    events: list[Any] = list(events_with_range(data.decode(), options=options))
    spans = np.array([(span["start"], span["end"]) for _, span in events], int)
    spans -= continuing.searchsorted(spans)
    for (event, _), (start, end) in zip(events, spans.tolist(), strict=True):
        [(kind, value)] = event.items() if isinstance(event, dict) else [(event, None)]
        if isinstance(value, dict):
            [(value, details)] = value.items()
            if value == "Heading":
                value = details["level"] if kind == "Start" else details
        yield kind, value, start, end
