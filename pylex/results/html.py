"""Results as a web page, or as part of a notebook's.

The view has no scripts and no ids, so any number can share a page.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from html import escape
from importlib.resources import files
from itertools import accumulate, compress

from pylex.lexicons.sense import Sense
from pylex.results import Sentence, Word
from pylex.results.wording import changes, contest, links, percent, verdict

FOOT = "</main>\n</body>\n</html>\n"

_ALTERNATIVES = 4
_FEW_SENTENCES = 3


def head() -> str:
    """Return the start of a page, which `sections` fill and FOOT ends."""
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Word senses</title>
{_style()}
</head>
<body class="pylex-page">
<main class="pylex">
<header><h1>Word senses</h1>
<p>Select a word for its reasons and alternatives. Its bar shows the confidence, and its colour:
<span class="noun">noun</span> <span class="verb">verb</span>
<span class="adjective">adjective</span> <span class="adverb">adverb</span></p></header>
"""


def fragment(sentences: Sequence[Sentence]) -> str:
    """Return the view of some sentences with its styles, to stand inside another page."""
    return f'{_style()}<div class="pylex tex2jax_ignore mathjax_ignore">{sections(sentences)}</div>'


def heading(title: str) -> str:
    """Return the heading of a document."""
    return f"<h2>{escape(title)}</h2>\n"


def sections(sentences: Sequence[Sentence]) -> str:
    """Return the view of each sentence; where there are few, their links start unfolded."""
    unfolded = " open" if len(sentences) <= _FEW_SENTENCES else ""
    return "".join(_section(sentence, unfolded) for sentence in sentences)


@cache
def _style() -> str:
    return f"<style>\n{(files(__package__) / 'view.css').read_text('utf-8')}</style>"


def _section(sentence: Sentence, unfolded: str) -> str:
    text, done = [], 0
    for word in sentence.words:
        text += [escape(sentence.text[done : word.start - sentence.start]), _word(word)]
        done = word.end - sentence.start
    text.append(escape(sentence.text[done:]))
    kind = "verdict" if sentence.optimal and sentence.evidence else "verdict doubtful"
    if chain := _links(sentence) + _runners_up(sentence):
        summary = f'<summary class="{kind}">Chain: {verdict(sentence)}</summary>'
        foot = f"<details{unfolded}>{summary}{chain}</details>"
    else:
        foot = f'<p class="{kind}">Chain: {verdict(sentence)}</p>'
    return f'<section><div class="text" dir="auto">{"".join(text)}</div>{foot}</section>\n'


def _word(word: Word) -> str:
    """Return a word over the start of its definition, and the card that selecting it opens."""
    sure = percent(word.confidence)
    return (
        f'<label class="word {escape(word.pos or "")}" title="{escape(word.definition)}"'
        f' style="--sure:{sure or "0%"}"><input type="checkbox"><b>{escape(word.text)}</b>'
        f"<small>{escape(word.definition)}</small></label>{_card(word)}"
    )


def _card(word: Word) -> str:
    sure, others = percent(word.confidence), word.alternatives
    facts = [word.pos, word.supersense, sure and f"confidence {sure}"]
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
        f'<div class="card {escape(word.pos or "")}"><p><b>{escape(word.sense.headword)}</b> '
        f'<span class="facts">{escape(" · ".join(filter(None, facts)))}</span></p>'
        f"<p>{_sense(word.sense)}</p>{tables}</div>"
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
