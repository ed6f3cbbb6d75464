"""Rerun the experiments of the two papers, and judge their claims by the results."""

from __future__ import annotations

from collections.abc import Sequence

from pylex.corpora import Document
from pylex.evaluation.scorer import Clusters
from pylex.files import StrPath
from pylex.lexicons import Lexicon
from pylex.progress import progress
from pylex.replication import chip, report, search, sense_tagging
from pylex.replication.study import Section, Study

EXPERIMENTS = (
    *(chip.worked_example, chip.sentences, chip.success, chip.by_senses, chip.by_length),
    *(chip.overlap, chip.long_definitions, chip.word_classes, chip.dictionary_examples),
    *(search.speed, search.forward_checking, search.annealing),
    *(sense_tagging.example, sense_tagging.senses, sense_tagging.homographs),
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
    report.write(study, sections, path)
    return sections
