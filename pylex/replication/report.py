"""Write the experiments' results as Markdown with plots, and as JSON."""

from __future__ import annotations

import json
import platform
from collections.abc import Sequence
from pathlib import Path
from textwrap import fill

import numpy as np

from pylex.errors import PylexError
from pylex.evaluation import digest
from pylex.evaluation.statistics import RESAMPLES
from pylex.evaluation.tables import table
from pylex.files import StrPath, replacing
from pylex.replication.study import Plot, Section, Study, count_words, targets_of
from pylex.tagger import Tagger

_TITLE = "# Replication of Demetriou (1993) and Wilks and Stevenson (1997)"
_COLOURS: Sequence[str] = ("#999999", "#56b4e9", "#0072b2", "#e69f00")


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


def findings(sections: Sequence[Section]) -> str:
    """Return the table of claims and verdicts."""
    rows = [
        (section.title[:4], f.claim, f.verdict, f.paper, f.ours)
        for section in sections
        for f in section.findings
    ]
    return table(("Year", "Claim", "Verdict", "Paper", "Ours"), rows)


def write(study: Study, sections: Sequence[Section], folder: Path) -> None:
    """Write report.md, report.json and the plots."""
    signature = f"{Tagger(lexicon=study.lexicon).signature}|data:{digest(study.documents)}"
    machine = f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
    samples = _samples(study)
    blocks = [_TITLE, "## Findings", "Verdicts are on the large samples unless they say otherwise."]
    blocks += [findings(sections), f"## {samples.title}", samples.note]
    blocks += [table(samples.header, samples.rows), f"Signature: `{signature}`. Run on {machine}."]
    for section in sections:
        blocks += [f"## {section.title}", section.note]
        if section.rows:
            blocks.append(table(section.header, section.rows))
        if section.plot and section.rows:
            name = f"report-{section.plot.name}.png"
            _draw(section, section.plot, folder / name)
            blocks.append(f"![{section.title}]({name})")
        if verdicts := [
            f"- **{f.verdict.capitalize()}:** {f.claim}. Test: {f.test}." for f in section.findings
        ]:
            blocks.append("\n".join(verdicts))
    records = [
        {
            "title": section.title,
            "note": section.note,
            "rows": [dict(zip(section.header, row, strict=True)) for row in section.rows],
            "findings": [finding._asdict() for finding in section.findings],
        }
        for section in (samples, *sections)
    ]
    figures = {"format": "pylex-replication-1", "signature": signature, "sections": records}
    texts = {"md": "\n\n".join(blocks), "json": json.dumps(figures, indent=1, ensure_ascii=False)}
    for suffix, text in texts.items():
        with replacing(folder / f"report.{suffix}") as file:
            file.write_bytes(f"{text}\n".encode())


def _samples(study: Study) -> Section:
    setting = (
        f"The dictionary is `{study.lexicon.name}`. Every method is given the corpus's tokens and "
        "lemmas; tags come from pylex's tagger. `random` is what a uniform choice among a "
        "lemma's senses can expect. Intervals are 95% and p-values are paired, both by sentence; "
        f"no p-value can fall below 1/{RESAMPLES + 1}."
    )
    notes = [setting]
    if study.documents[0].id.startswith("semcor."):
        notes.append(
            "LDOCE and the papers' test sentences are not public, so the sentences are SemCor's, "
            "labelled by people, from documents that no training sees. WordNet's sense order and "
            "counts come from all of SemCor, these documents too, which favours `first-sense`, "
            "`combined` and any method that breaks ties by that order."
        )
    if not study.true_homographs:
        notes.append("**The homographs in this report are only parts of speech.**")
    elif not study.marked:
        notes.append(
            "Homographs are a lemma's parts of speech, split further by the clusters. "
            "Where those are silent, a right tag is a right homograph, which makes that "
            "grain easier."
        )
    rows = [
        (name, len(pool), sum(s.words for s in pool), len(targets_of(pool)))
        for name, pool in (("1993, small", study.small_1993), ("1993, large", study.short))
    ]
    counted = {target.id for target in study.large_1997.targets}
    rows += [
        (name, len(pool), count_words(pool), sum(t.id in counted for row in pool for t in row))
        for name, pool in (("1997, small", study.small_1997), ("1997, large", study.sentences))
    ]
    notes.append(
        "The 1993 paper has 20 sentences with 62 words off its stop list; the 1997 paper has ten "
        "with 209 words in all. Words are counted likewise here."
    )
    return Section("Samples", "\n\n".join(notes), ("Sample", "Sentences", "Words", "Scored"), rows)


def _draw(section: Section, plot: Plot, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.4), layout="constrained")
    axes = figure.subplots()
    places, width = np.arange(len(section.rows)), 0.84 / len(plot.columns)
    colours = _COLOURS  # Grey is always the paper's.
    if plot.paper:
        axes.axhspan(*plot.paper, color=colours[0], alpha=0.4, linewidth=0, label="Paper's range")
        axes.set_yscale("log")
        colours = colours[1:]
    for nth, (column, colour) in enumerate(zip(plot.columns, colours, strict=False)):
        values = np.array([row[section.header.index(column)] for row in section.rows], float)
        shift = (nth - (len(plot.columns) - 1) / 2) * width
        bars = axes.bar(places + shift, values, width, label=column, color=colour)
        axes.bar_label(bars, fmt="{:.1f}", fontsize=7)
    axes.set_xticks(places, [fill(str(row[0]), 16) for row in section.rows], fontsize=9)
    axes.set(title=section.title, xlabel=section.header[0], ylabel=plot.axis)
    axes.margins(y=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=len(_COLOURS), frameon=False)
    with replacing(path) as file:
        figure.savefig(file, format="png", dpi=100)
