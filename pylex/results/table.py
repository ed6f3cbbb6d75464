"""Results as plain text, for people."""

import re
from collections.abc import Iterator, Sequence

from pylex.results import Sentence, Word
from pylex.results.wording import changes, contest, in_order, links, percent, spelling, verdict

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def table(sentence: Sentence, *, explain: bool = False) -> str:
    """Return the sentence, a line for each word and the verdict, ending in a newline."""
    words = in_order(sentence)
    rows = [
        (spelling(word, sentence), word.sense.id, percent(word.confidence), word.definition)
        if isinstance(word, Word)
        else (
            spelling(word, sentence),
            f"({word.reason})",
            percent(word.confidence),
            word.definition or "",
        )
        for word in words
    ]
    lines = [printable(sentence.text)]
    for word, line in zip(words, align(rows, "<<><", indent=2), strict=True):
        lines.append(line)
        if explain and isinstance(word, Word):
            lines += _reasons(word)
    if explain and sentence.links:
        lines += ["  links", *align(links(sentence), "<<><", indent=6)]
    lines.append(f"  {verdict(sentence)}")
    lines += _runners_up(sentence)
    return "\n".join(lines) + "\n"


def printable(text: str) -> str:
    """Return the text on one line, without characters that a terminal would obey."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", " ".join(text.split()))


def _reasons(word: Word) -> list[str]:
    """Show each source's points for the chosen sense, beside those for the runner-up."""
    if not word.alternatives:
        points = [(source, pro, words) for source, pro, _, words in contest(word)]
        return ["      the only sense allowed", *align(points, "<><", indent=6)]
    rival = word.alternatives[0].sense
    heading = f"runner-up  {printable(rival.id)}  {printable(rival.definition)}"
    rows: list[Sequence[str | int]] = [("source", "chosen", "runner-up", "words"), *contest(word)]
    return [f"      {heading}", *align(rows, "<>><", indent=6)]


def _runners_up(sentence: Sentence) -> Iterator[str]:
    """Show each further chain by the senses in which it differs from the best."""
    for rank, chain in enumerate(sentence.runners_up, 2):
        yield f"  chain {rank}: score {chain.score}{'' if chain.optimal else ', rank not proved'}"
        rows = [(word.text, sense.id, sense.definition) for word, sense in changes(sentence, chain)]
        yield from align(rows, "<<<", indent=6)


def align(rows: Sequence[Sequence[str | int]], sides: str, *, indent: int) -> list[str]:
    """Pad the cells into columns, each to the left (<) or right (>), and drop empty columns."""
    columns = []
    for side, column in zip(sides, zip(*rows, strict=True), strict=False):
        cells = [printable(str(cell)) for cell in column]
        if width := max(map(len, cells)):
            columns.append([f"{cell:{side}{width}}" for cell in cells])
    return [(" " * indent + "  ".join(row)).rstrip() for row in zip(*columns, strict=True)]
