"""Rerun the experiments of the two papers, and judge their claims by the results."""

from __future__ import annotations

from collections.abc import Sequence

from pylex._support.files import StrPath
from pylex._support.progress import progress
from pylex.corpora import Document
from pylex.evaluation import digest
from pylex.evaluation.scorer import Clusters
from pylex.lexicons import Lexicon
from pylex.replication import chip, examples, report, search, sense_tagging
from pylex.replication.findings import Section
from pylex.replication.study import Study, samples
from pylex.tagger import Tagger

EXPERIMENTS = (
    *(samples, examples.worked, examples.discussed),
    *(chip.success, chip.by_senses, chip.by_length, chip.overlap),
    *(chip.long_definitions, chip.word_classes, examples.from_dictionary),
    *(search.speed, search.forward_checking, search.annealing),
    *(examples.tagged, sense_tagging.senses, sense_tagging.homographs),
    *(sense_tagging.part_of_speech, sense_tagging.normalising),
)


def replicate(
    documents: Sequence[Document],
    lexicon: Lexicon,
    folder: StrPath,
    *,
    clusters: Clusters | None = None,
) -> list[Section]:
    """Run every experiment, and write `report.md`, its plots and `report.json` into a folder.

    Raises PylexError if the corpus is too small for the experiments, or a file cannot be written.
    """
    study = Study(documents, lexicon, clusters)
    path = report.prepare(folder)
    sections = [experiment(study) for experiment in progress(EXPERIMENTS, "experiments")]
    signature = f"{Tagger(lexicon=lexicon).signature}|data:{digest(documents)}"
    report.write(sections, signature + (f"|clusters:{digest(clusters)}" if clusters else ""), path)
    return sections
