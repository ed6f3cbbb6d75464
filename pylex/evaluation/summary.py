"""Lay out figures as Markdown tables, which also read well at a terminal."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations

from pylex.evaluation import Evaluation


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a padded table, with floats to one decimal place, or four in a column `p`.

    >>> print(table(["Method", "F1"], [["chip", 41.04]]))
    | Method | F1   |
    |--------|------|
    | chip   | 41.0 |
    """
    places = [4 if name == "p" else 1 for name in header]
    cells = [list(map(_cell, row, places)) for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells]
    lines.insert(1, f"|{'|'.join('-' * (width + 2) for width in widths)}|")
    return "\n".join(lines)


def summary(evaluations: Sequence[Evaluation], *, errors: bool = False) -> str:
    """Return each method's scores and signature, then the paired tests."""
    blocks = []
    for result in evaluations:
        header = [result.method, "Targets", "Precision", "Recall", "F1", "95% interval"]
        rows = [
            (name, s.targets, s.precision, s.recall, s.f1, f"{s.low:.1f} to {s.high:.1f}")
            for name, s in result.scores.items()
        ]
        notes = [f"Signature: {result.signature}"]
        if result.calibration_error is not None:
            notes.insert(0, f"Expected calibration error: {result.calibration_error:.3f}")
        blocks += [table(header, rows), "\n".join(notes)]
    if pairs := [
        (a.method, b.method, a.scores["all"].f1 - b.scores["all"].f1, a.p_values[b.method])
        for a, b in combinations(evaluations, 2)
    ]:
        blocks.append(table(["Method", "Against", "Difference in F1", "p"], pairs))
    if unknown := evaluations[0].unknown_gold:
        blocks.append(f"Targets whose word lacks its gold sense in the lexicon: {unknown}.")
    if errors:
        blocks += [
            f"{result.method}: {mistake.id} is {' or '.join(mistake.gold)}, "
            f"answered {mistake.answer or 'nothing'}\n  {mistake.sentence}"
            for result in evaluations
            for mistake in result.errors
        ]
    return "\n\n".join(blocks)


def _cell(value: object, places: int) -> str:
    if isinstance(value, float):
        return f"{value:,.{places}f}"
    text = f"{value:,}" if isinstance(value, int) else "" if value is None else str(value)
    return " ".join(re.sub(r"<(?=\S)", "&lt;", text).replace("|", "\\|").split())
