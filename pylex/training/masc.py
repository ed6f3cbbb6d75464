"""Recent running text: MASC's written documents, and the labels that pylex has for them.

A language model labelled the hard words, in `lexicon/masc.tsv`, and `contextual` the ones that it
was sure of. A label gives its passage's name, and offsets in the words joined with spaces.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from pylex._support.files import LEXICON
from pylex._support.model import load_shipped
from pylex._support.progress import progress
from pylex.data import locate
from pylex.solving.pipeline import DOUBT
from pylex.text import Given, Reader
from pylex.text.covering import settle
from pylex.training.examples import Label, Labelled

_SENTENCES = 100
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")

COLUMNS = ("passage", "start", "end", "senses")
Row = tuple[str, int, int, str]


def passages(*, held_out: bool) -> Iterator[tuple[str, list[list[Given]]]]:
    """Yield the name and the sentences of each passage; one in eight is held out."""
    for file in sorted((locate("masc") / "written").iterdir()):
        # The standard tests have articles from the same newspaper and year.
        if not file.name.startswith("wsj"):
            sentences = _sentences(file)
            for start in range(0, len(sentences), _SENTENCES):
                name = f"{file.stem}:{start}"
                if (crc32(name.encode()) % 8 == 0) == held_out:
                    yield name, sentences[start : start + _SENTENCES]


def labelled(reader: Reader, *, held_out: bool) -> dict[str, Labelled]:
    """Return the passages by name. Those held out have a random sample of their words labelled."""
    labels: dict[str, dict[tuple[int, int], Label]] = defaultdict(dict)
    for name, start, end, keys in (*sure_labels(), *model_labels()):
        labels[name][start, end] = Label(frozenset(keys.split()))
    return {
        name: Labelled(
            [settle(segment, doubt=DOUBT) for segment in reader.given(sentences, merge=True)],
            labels[name],
            "masc",
        )
        for name, sentences in progress(list(passages(held_out=held_out)), "Reading MASC")
    }


def model_labels() -> Iterator[Row]:
    """Yield the language model's labels."""
    for line in (LEXICON / "masc.tsv").read_text("utf-8").splitlines()[2:]:
        name, start, end, keys = line.split("\t")
        yield name, int(start), int(end), keys


def sure_labels() -> Iterator[Row]:
    """Yield the labels that `contextual` was sure of."""
    arrays = load_shipped("sure_labels.npz").arrays
    return zip(*(arrays[column].tolist() for column in COLUMNS), strict=True)


def _sentences(file: Path) -> list[list[Given]]:
    lines = file.read_text("utf-8").translate(_STRAIGHT).split("\n")
    words = ([tagged.rpartition("_")[0] for tagged in line.split()] for line in lines)
    return [[Given(word) for word in row if word] for row in words if any(row)]
