"""A concordance as a table, CSV, JSON Lines or a page."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING

from pylex.formats.jsontext import dump, one_line
from pylex.formats.writers import csv_row, field_text
from pylex.results import html
from pylex.results.table import printable
from pylex.results.wording import percent

if TYPE_CHECKING:
    from pylex.concordances.uses import Concordance, Group, Use

COLUMNS = (
    *("word", "sense", "answer", "confidence", "definition", "text", "start", "query", "lemma"),
    *("pos", "supersense", "concept", "synonyms", "reason"),
    *("document", "document_start", "document_end"),
)

_WIDTH = 40
_UNFOLDED = 30
_GUIDE = "<p>Each bar is a sense. Select it for its uses, each with the confidence in it.</p>"


def table(concordance: Concordance) -> Iterator[str]:
    """Yield the lines of a table that has each use in the middle of its context."""
    for word, groups, total in _by_word(concordance):
        yield f"== {printable(word)}: {_uses(total)}\n"
        for group in groups:
            share = f"{_uses(len(group.uses))}, {len(group.uses) / total:.0%}"
            yield f"\n{printable(_name(group))}  ({share})  {printable(group.definition or '')}\n"
            for use in group.uses:
                left = printable(f"{use.text[: use.start][-_WIDTH:]}[")
                right = printable(f"{use.word}]{_sides(use)[1]}")[: _WIDTH + 10]
                line = f"{percent(use.confidence):>4} {left:>{_WIDTH + 2}}{right:<{_WIDTH + 10}}"
                yield f"  {line}  {printable(use.document)}@{use.document_start}\n"
        yield "\n"


def csv(concordance: Concordance) -> Iterator[str]:
    """Yield a header, and a row for each use."""
    carried = concordance.carried()
    yield csv_row([*COLUMNS, *carried.values()])
    for use in concordance.uses:
        record = use.record() | {"synonyms": "; ".join(use.synonyms)}
        others = (field_text((use.fields or {}).get(name)) for name in carried)
        yield csv_row([*(record[column] for column in COLUMNS), *others])


def jsonl(concordance: Concordance) -> Iterator[str]:
    """Yield an object for each use."""
    for use in concordance.uses:
        fields = {} if use.fields is None else {"fields": use.fields}
        yield one_line(dump(use.record() | fields)) + "\n"


def page(concordance: Concordance) -> Iterator[str]:
    """Yield a page of its own."""
    yield from (html.opening("Concordance", _GUIDE), chart(concordance), html.FOOT)


def chart(concordance: Concordance) -> str:
    """Return a bar for each sense, which unfolds to its uses."""
    parts, unfolded = [], " open" * (len(concordance.uses) <= _UNFOLDED)
    for word, groups, total in _by_word(concordance):
        parts.append(html.heading(f"{word}: {_uses(total)}"))
        for group in groups:
            count, sense = len(group.uses), group.sense
            kind, name = (sense.pos or "", sense.headword) if sense else ("none", _name(group))
            name = group.sense_class or name
            parts.append(
                f'<details class="sense {escape(kind)}"{unfolded}>'
                f'<summary style="--share:{count / len(groups[0].uses):.1%}">'
                f'<span class="count">{count:,} <small>{count / total:.0%}</small></span>'
                f'<span class="meaning"><b>{escape(name)}</b> {escape(group.definition or "")} '
                f"<code>{escape(sense.id if sense else '')}</code></span></summary>"
                f"<ul>{''.join(map(_item, group.uses))}</ul></details>\n"
            )
    return "".join(parts)


def _item(use: Use) -> str:
    before, after = map(escape, _sides(use))
    facts = " · ".join(filter(None, [percent(use.confidence), use.document]))
    return (
        f'<li dir="auto">{before}<mark>{escape(use.word)}</mark>{after} '
        f'<span class="facts">{escape(facts)}</span></li>\n'
    )


def _by_word(concordance: Concordance) -> Iterator[tuple[str, list[Group], int]]:
    for word in concordance.words:
        groups = [group for group in concordance.groups if group.query == word]
        yield word, groups, sum(len(group.uses) for group in groups)


def _sides(use: Use) -> tuple[str, str]:
    return use.text[: use.start], use.text[use.start + len(use.word) :]


def _name(group: Group) -> str:
    return group.sense_class or (group.sense.id if group.sense else f"({group.reason})")


def _uses(count: int) -> str:
    return "1 use" if count == 1 else f"{count:,} uses"
