"""Glossaries in Markdown: tables, terms in bold or in a list, or a heading for each term.

Plain text with a term and its definition on each line is such a list without its bullets.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from pylex._support.markdown import markdown_events
from pylex._support.tables import Row
from pylex.lexicons import fields
from pylex.lexicons.builder import LexiconBuilder
from pylex.lexicons.readers import tabular

_ROWS = ("TableHead", "TableRow")
_TITLE, _DEFINITION = "DefinitionListTitle", "DefinitionListDefinition"
_HEADINGS = ("H1", "H2", "H3", "H4", "H5", "H6")
_BLOCKS = ("Paragraph", "Item", "CodeBlock", "Table", _TITLE, _DEFINITION, *_ROWS, *_HEADINGS)
# In a block's marked text, these stand for each end of bold type and for the end of a cell.
_BOLD, _CELL = "\x02", "\x1f"
_BOLD_TERM = re.compile(r"(?s)(\x02.+?\x02(?: \([^()]*\))?)\s*(?:[:=–—]|-+\s)?(.*)")
_PLAIN_TERM = re.compile(r"(?s)(.{1,80}?)(?::\s|\s[-=–]+\s|—)(.+)")
_SECTION = re.compile(r"(?i)see also|further reading|table of contents")

Term = tuple[int, str, str]
"""A line, a term and its definition."""


@dataclass
class _Block:
    kind: str
    line: int
    depth: int
    """The number of lists around the block."""
    marked: str = ""

    @property
    def text(self) -> str:
        return self.marked.replace(_BOLD, "")


def read(text: str, builder: LexiconBuilder) -> None:
    """Read the tables that have a header, or else the layout that gives the most terms."""
    blocks = _blocks(re.sub(r"\r\n?", "\n", text))
    filled = [block for block in blocks if block.text.strip()]
    runs = groupby(blocks, lambda block: block.kind in _ROWS)
    tables = ([Row(b.line, b.text.split(_CELL)) for b in run] for is_table, run in runs if is_table)
    tabled = tabular.read_tables(
        {f"table {n}": t for n, t in enumerate(tables, 1)}, "line", builder
    )
    listed = list(_listed(filled))
    if tabled and listed:
        builder.notes.append(f"what stands outside tables, as line {listed[0][0]}, was not read")
    if not tabled:
        terms = max(listed, _headed(filled), key=lambda terms: len({term[1] for term in terms}))
        for line, word, definition in terms:
            if not _SECTION.fullmatch(word.strip(": ")):
                builder.add(f"line {line}", {"word": word, "definition": definition})


def is_plain_list(text: str) -> bool:
    """Say whether each line is like "term: definition", and none could be a table's header."""
    terms = map(_PLAIN_TERM.match, filter(str.strip, text.splitlines()))
    return bool(text.strip()) and all(t and not re.search(r"[\t,;|]", t[1]) for t in terms)


def read_plain_list(text: str, builder: LexiconBuilder) -> None:
    """Read text for which `is_plain_list` holds."""
    for line, term in enumerate(map(_PLAIN_TERM.match, text.splitlines()), 1):
        if term and (line, *map(fields.named_by, term.groups())) != (1, "word", "definition"):
            builder.add(f"line {line}", {"word": term[1].lstrip("-*• "), "definition": term[2]})


def _listed(blocks: list[_Block]) -> Iterator[Term]:
    """Yield the terms of definition lists, and those that open a paragraph or a list's item."""
    title = ""
    for block, below in pairwise([*blocks, _Block("", 0, 0)]):
        if block.kind == _TITLE:
            title = block.text
        elif block.kind == _DEFINITION:
            yield block.line, title, block.text
        elif block.kind in ("Paragraph", "Item") and block.depth <= 1:
            term = _BOLD_TERM.match(block.marked)
            if term := term or (_PLAIN_TERM.match(block.text) if block.depth else None):
                word, definition = (part.replace(_BOLD, "").strip() for part in term.groups())
                if not definition and below.kind not in _HEADINGS and below.marked[:1] != _BOLD:
                    definition = below.text
                yield block.line, word.removesuffix(":"), definition


def _headed(blocks: list[_Block]) -> list[Term]:
    """Return the headings of the commonest level, each with the paragraph under it."""
    pairs = [(a, b) for a, b in pairwise(blocks) if a.kind in _HEADINGS and b.kind == "Paragraph"]
    levels = Counter(heading.kind for heading, _ in pairs)
    level = max(levels, key=lambda level: (levels[level], level), default="")
    return [(head.line, head.text, body.text) for head, body in pairs if head.kind == level]


def _blocks(text: str) -> list[_Block]:
    blocks = [_Block("", 1, 0)]
    line, counted, lists, cell_end = 1, 0, 0, 0
    for kind, value, start, end in markdown_events(text, definitions=True):
        block = blocks[-1]
        if kind == "Start":
            line, counted = line + text.count("\n", counted, start), start
        if kind in ("Text", "Code"):
            block.marked += value
        elif kind in ("SoftBreak", "HardBreak") or (kind == "InlineHtml" and "<br" in value):
            block.marked += "\n"
        elif value == "List":
            lists += 1 if kind == "Start" else -1
        elif value == "Strong":
            if block.kind == "Paragraph" and block.marked[:1] + block.marked[-1:] == f"{_BOLD}\n":
                blocks.append(_Block(block.kind, line, lists))  # A term on each line
            blocks[-1].marked += _BOLD
        elif (kind, value) == ("End", "TableCell"):
            block.marked, cell_end = block.marked + _CELL, end
        elif (kind, value) == ("End", "TableRow"):  # The parser drops the cells that overflow.
            block.marked += text[cell_end:end].strip("| \n")
        # The paragraph that opens a definition is part of it.
        elif kind == "Start" and value in _BLOCKS and (block.marked or block.kind != _DEFINITION):
            blocks.append(_Block(value, line, lists))
    return blocks
