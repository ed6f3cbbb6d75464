"""Results as a web page, or as part of a notebook's.

The full view explains each sentence, and the reading view keeps a document's paragraphs. Neither
has scripts or ids, so any number can share a page.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from importlib.resources import files
from itertools import accumulate, compress

from pylex.lexicons.sense import Sense
from pylex.results import Sentence, Unmatched, Word
from pylex.results.wording import changes, contest, links, percent, spelling, verdict

FOOT = "</main>\n</body>\n</html>\n"

_ALTERNATIVES = 4
_FEW_SENTENCES = 3
_SYNONYMS = 5
_UNSURE = 0.5
_SHORT = 600
_BLANK_LINE = re.compile(r"(?:\r\n?+|\n)[^\S\r\n]*[\r\n]|\u2029")

_CLASSES = """<span class="noun">noun</span> <span class="verb">verb</span>
<span class="adjective">adjective</span> <span class="adverb">adverb</span>
<span class="none">no sense</span>"""
_FULL_GUIDE = f"""<p>Select a word for its reasons and alternatives. Its bar shows the confidence,
and its colour: {_CLASSES}</p>"""
_TOGGLE = '<label class="toggle"><input type="checkbox"> Show every definition</label>'
_READING_GUIDE = f"""<p>Select a word for its sense. A dotted line marks one that is under 50% sure.
For all the reasons, tag with <code>--explain</code>.</p>{_TOGGLE}"""


def is_short(characters: int) -> bool:
    """Say whether a text is one to inspect in the full view, rather than to read."""
    return characters <= _SHORT


def head(*, full: bool) -> str:
    """Return the start of a page that `sections` fill if it is full, and else `paragraphs`."""
    return opening("Word senses", _FULL_GUIDE if full else _READING_GUIDE)


def opening(title: str, guide: str) -> str:
    """Return the start of a page, which FOOT ends. The guide is HTML."""
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{escape(title)}</title>
{_style()}
</head>
<body class="pylex-page">
<main class="pylex">
<header><h1>{escape(title)}</h1>
{guide}</header>
"""


def fragment(sentences: Sequence[Sentence]) -> str:
    """Return the view of some sentences, to stand inside another page."""
    if len(sentences) == 1 or is_short(sum(len(sentence.text) for sentence in sentences)):
        return embedded(sections(sentences))
    return embedded(f"<header>{_TOGGLE}</header>{paragraphs(sentences)}")


def embedded(content: str) -> str:
    """Return HTML with its styles, to stand inside another page."""
    return f'{_style()}<div class="pylex tex2jax_ignore mathjax_ignore">{content}</div>'


def heading(title: str) -> str:
    """Return the heading of a document."""
    return f"<h2>{escape(title)}</h2>\n"


def sections(sentences: Sequence[Sentence]) -> str:
    """Return the view of each sentence; where there are few, their links start unfolded."""
    unfolded = " open" if len(sentences) <= _FEW_SENTENCES else ""
    return "".join(_section(sentence, unfolded) for sentence in sentences)


def paragraphs(sentences: Sequence[Sentence], text: str | None = None, offset: int = 0) -> str:
    """Return the reading view of sentences, which come from a text that starts at `offset`.

    Without the text, any gap that is wider than a space is taken for the end of a paragraph.
    """
    found: list[list[str]] = []
    end = 0
    for sentence in sentences:
        if text is None:
            ends = sentence.start - end > 1
        else:
            ends = bool(_BLANK_LINE.search(text, max(end - offset, 0), sentence.start - offset))
        if ends or not found:
            found.append([])
        found[-1].append(_marked(sentence, _glossed))
        end = sentence.end
    return "".join(f'<p class="prose" dir="auto">{" ".join(parts)}</p>\n' for parts in found)


@cache
def _style() -> str:
    return f"<style>\n{(files(__package__) / 'view.css').read_text('utf-8')}</style>"


def _marked(sentence: Sentence, mark: Callable[[str, Word | Unmatched, Sentence], str]) -> str:
    """Return a sentence in which each part of each content word is marked."""
    words: list[Word | Unmatched] = [*sentence.words, *sentence.unmatched]
    parts = [(*part, word) for word in words for part in word.parts or [(word.start, word.end)]]
    text, at, done, written = sentence.text, sentence.start, 0, []
    for start, end, word in sorted(parts, key=lambda part: part[0]):
        written.append(escape(text[done : start - at], quote=False))
        written.append(mark(escape(text[start - at : end - at], quote=False), word, sentence))
        done = end - at
    return "".join(written) + escape(text[done:], quote=False)


def _glossed(text: str, word: Word | Unmatched, sentence: Sentence) -> str:
    """Return a word whose title holds its sense. The styles show that when it is selected."""
    sure = percent(word.confidence)
    if isinstance(word, Unmatched):
        kind, lines = "none", [word.definition, " · ".join(filter(None, [word.reason, sure]))]
    else:
        unsure = word.confidence is not None and word.confidence < _UNSURE
        kind = f"{word.pos or ''}{' unsure' * unsure}"
        whole = spelling(word, sentence) if len(word.parts) > 1 else ""
        synonyms = ", ".join(word.synonyms[:_SYNONYMS])
        lines = [word.definition, " · ".join(filter(None, [whole, synonyms, word.sense.id, sure]))]
        if unsure and (others := word.alternatives):
            lines.append(f"Or ({percent(others[0].confidence)}): {others[0].sense.definition}")
    title = escape("\n".join(filter(None, lines)))
    return f'<span tabindex="0" class="{escape(kind)}" title="{title}">{text}</span>'


def _section(sentence: Sentence, unfolded: str) -> str:
    kind = "verdict" if sentence.optimal and sentence.evidence else "verdict doubtful"
    if chain := _links(sentence) + _runners_up(sentence):
        summary = f'<summary class="{kind}">Chain: {verdict(sentence)}</summary>'
        foot = f"<details{unfolded}>{summary}{chain}</details>"
    else:
        foot = f'<p class="{kind}">Chain: {verdict(sentence)}</p>'
    return (
        f'<section><div class="text" dir="auto">{_marked(sentence, _word)}</div>{foot}</section>\n'
    )


def _word(text: str, word: Word | Unmatched, sentence: Sentence) -> str:
    """Return a word over the start of its definition, and the card that selecting it opens."""
    sure = percent(word.confidence)
    if isinstance(word, Word):
        kind, gloss, card = escape(word.pos or ""), escape(word.definition), _card(word, sentence)
    else:
        kind, gloss = "none", escape(word.definition or word.reason)
        facts = " · ".join(filter(None, [word.reason, sure and f"confidence {sure}"]))
        card = f'<p><b>{text}</b> <span class="facts">{facts}</span></p>'
        card += f"<p>{gloss}</p>" if word.definition else ""
    return (
        f'<label class="word {kind}" title="{gloss}" style="--sure:{sure or "0%"}">'
        f'<input type="checkbox"><b>{text}</b><small>{gloss}</small></label>'
        f'<div class="card {kind}">{card}</div>'
    )


def _card(word: Word, sentence: Sentence) -> str:
    sure, others = percent(word.confidence), word.alternatives
    whole = spelling(word, sentence) if len(word.parts) > 1 else ""
    facts = [whole, word.pos, word.supersense, sure and f"confidence {sure}"]
    names = ", ".join([word.sense.headword, *word.synonyms[:_SYNONYMS]])
    rows = contest(word)
    if others:
        tables = _table(("Source", "Points", "Runner-up", "Words"), rows) + _table(
            ("Alternative", "Points", "Confidence"),
            [(one.sense, one.score, percent(one.confidence)) for one in others[:_ALTERNATIVES]],
        )
    else:
        tables = _table(("Source", "Points", "Words"), [(row[0], row[1], row[3]) for row in rows])
    if len(others) > _ALTERNATIVES:
        tables += f'<p class="facts">and {len(others) - _ALTERNATIVES} more</p>'
    return (
        f"<p><b>{escape(names)}</b> "
        f'<span class="facts">{escape(" · ".join(filter(None, facts)))}</span></p>'
        f"<p>{_sense(word.sense)}</p>{tables}"
    )


def _links(sentence: Sentence) -> str:
    if not sentence.links:
        return ""
    return _arcs(sentence) + _table(("Link", "Source", "Points", "Shared"), links(sentence))


def _arcs(sentence: Sentence) -> str:
    """Draw the words in a row, with an arc for each linked pair, as thick as its points."""
    points: Counter[tuple[int, ...]] = Counter()
    for link in sentence.links:
        points[tuple(sorted((link.first, link.second)))] += link.points
    edges = [0, *accumulate(8 * len(word.text) + 20 for word in sentence.words)]
    middles = [(edges[i] + edges[i + 1]) // 2 for i in range(len(sentence.words))]
    strongest = max(map(abs, points.values())) or 1
    rises = {pair: round(3 * (middles[pair[1]] - middles[pair[0]]) ** 0.5) for pair in points}
    base = max(rises.values()) + 4
    shapes = [
        f'<path d="M{middles[i]} {base}A{(middles[j] - middles[i]) / 2} {rises[i, j]} 0 0 1 '
        f'{middles[j]} {base}" stroke-width="{1 + 3 * abs(total) / strongest:.1f}"'
        + (' class="against"/>' if total < 0 else "/>")
        for (i, j), total in points.items()
    ] + [
        f'<text x="{middle}" y="{base + 16}">{escape(word.text)}</text>'
        for middle, word in zip(middles, sentence.words, strict=True)
    ]
    return (
        f'<div class="arcs"><svg role="img" aria-label="The links listed below, drawn as arcs"'
        f' viewBox="0 0 {edges[-1]} {base + 22}" width="{edges[-1]}"'
        f' style="min-width:{edges[-1] * 2 // 3}px">{"".join(shapes)}</svg></div>'
    )


def _runners_up(sentence: Sentence) -> str:
    rows = [
        (rank, f"{chain.score}{'' if chain.optimal else ' (rank not proved)'}", word.text, sense)
        for rank, chain in enumerate(sentence.runners_up, 2)
        for word, sense in changes(sentence, chain)
    ]
    return _table(("Chain", "Score", "Differs at", "Sense"), rows) if rows else ""


def _table(header: Sequence[str], rows: Sequence[Sequence[str | int | Sense]]) -> str:
    """Return a table, without the columns that are empty."""
    kept = [any(cell != "" for cell in column) for column in zip(*rows, strict=True)]
    names = "".join(f"<th>{name}</th>" for name in compress(header, kept))
    body = "".join(f"<tr>{''.join(map(_cell, compress(row, kept)))}</tr>" for row in rows)
    return f"<table><tr>{names}</tr>{body}</table>"


def _cell(value: str | int | Sense) -> str:
    return f"<td>{_sense(value) if isinstance(value, Sense) else escape(str(value))}</td>"


def _sense(sense: Sense) -> str:
    return f"{escape(sense.definition)} <code>{escape(sense.id)}</code>"
