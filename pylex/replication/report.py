"""Write the experiments' results as Markdown with plots, and as JSON."""

from __future__ import annotations

import json
import platform
from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import fill

import numpy as np

from pylex._support.files import StrPath, replacing
from pylex.errors import PylexError
from pylex.evaluation.summary import table
from pylex.replication.findings import Plot, Section

_TITLE = "# Replication of Demetriou (1993) and Wilks and Stevenson (1997)"
_COLOURS: Sequence[str] = ("#999999", "#56b4e9", "#0072b2", "#e69f00", "#009e73")


def prepare(folder: StrPath) -> Path:
    """Make the report's folder. Raises PylexError rather than replace a file of the user's."""
    path = Path(folder)
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PylexError(f"Cannot make the folder {path}: {error.strerror}.") from error
    for name, start in (("report.md", _TITLE), ("report.json", '{\n "format": "pylex')):
        if (file := path / name).is_file() and not file.read_bytes().startswith(start.encode()):
            raise PylexError(f"{file} is not a report of pylex's. Choose another folder.")
    return path


def verdicts(sections: Sequence[Section]) -> str:
    """Return the table of claims and verdicts."""
    rows = [
        (section.title[:4], finding.claim, finding.verdict, finding.paper, finding.ours)
        for section in sections
        for finding in section.findings
    ]
    return table(("Year", "Claim", "Verdict", "Paper", "Ours"), rows)


def write(sections: Sequence[Section], signature: str, folder: Path) -> None:
    """Write report.md, report.json and the plots."""
    for section in sections:
        if section.plot:
            _draw(section, section.plot, folder)
    machine = f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
    blocks = [
        _TITLE,
        "## Findings",
        "Verdicts are on the large samples unless they say otherwise. Each section has its tests.",
        verdicts(sections),
        *(block for section in sections for block in _markdown(section)),
        f"## Signature\n\n`{signature}`, run on {machine}.",
    ]
    records = list(map(_record, sections))
    figures = {"format": "pylex-replication-1", "signature": signature, "sections": records}
    texts = {"md": "\n\n".join(blocks), "json": json.dumps(figures, indent=1, ensure_ascii=False)}
    for suffix, text in texts.items():
        with replacing(folder / f"report.{suffix}") as file:
            file.write_bytes(f"{text}\n".encode())


def _markdown(section: Section) -> Iterator[str]:
    yield f"## {section.title}\n\n{section.note}"
    if section.rows:
        yield table(section.header, section.rows)
    if section.plot:
        yield f"![{section.title}](report-{section.plot.name}.png)"
    if section.findings:
        yield "\n".join(f"- {f.claim}: **{f.verdict}**. Test: {f.test}." for f in section.findings)


def _record(section: Section) -> dict[str, object]:
    return {
        "title": section.title,
        "note": section.note,
        "rows": [dict(zip(section.header, row, strict=True)) for row in section.rows],
        "findings": [finding._asdict() for finding in section.findings],
    }


def _draw(section: Section, plot: Plot, folder: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.4), layout="constrained")
    axes = figure.subplots()
    places, width = np.arange(len(section.rows)), 0.84 / len(plot.columns)
    colours, base = _COLOURS, 0  # Grey is always the paper's.
    if plot.paper:
        axes.axhspan(*plot.paper, color=colours[0], alpha=0.4, linewidth=0, label="Paper's range")
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")
        colours, base = colours[1:], 1  # A ratio below 1 is a loss, so its bar hangs down.
    for nth, (column, colour) in enumerate(zip(plot.columns, colours, strict=False)):
        values = np.array([row[section.header.index(column)] for row in section.rows], float)
        shift = (nth - (len(plot.columns) - 1) / 2) * width
        bars = axes.bar(places + shift, values - base, width, base, label=column, color=colour)
        axes.bar_label(bars, [f"{value:,.1f}" for value in values], fontsize=7)
    axes.set_xticks(places, [fill(str(row[0]), 16) for row in section.rows], fontsize=9)
    axes.set(title=section.title, xlabel=section.header[0], ylabel=plot.axis)
    axes.use_sticky_edges = not plot.paper
    axes.margins(y=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=len(_COLOURS), frameon=False)
    with replacing(folder / f"report-{plot.name}.png") as file:
        figure.savefig(file, format="png", dpi=100)
