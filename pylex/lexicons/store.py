"""A compiled dictionary: a folder in the cache, written once and then only read.

One file holds the senses, marshalled one after another. Arrays say where each starts, and which
belong to each lemma, concept and stem.
"""

import json
import marshal
import os
import weakref
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from pylex._support import cache, pruning
from pylex._support.progress import progress
from pylex.errors import LexiconError
from pylex.lexicons.index import Index, index_arrays
from pylex.lexicons.languages import Language
from pylex.lexicons.sense import PARTS_OF_SPEECH, Sense

FILE = "senses.bin"

_ABOUT, _INDEX = "about.json", "index.npy"
_CLASS_BITS = {pos: 1 << bit for bit, pos in enumerate((*PARTS_OF_SPEECH, None))}
_CLASS_SETS = [
    tuple(pos for pos, bit in _CLASS_BITS.items() if bits & bit)
    for bits in range(1 << len(_CLASS_BITS))
]
_STEMS = Sense._fields.index("stems")
_PAGE = 200

_as_sense: Callable[[Any], Sense] = partial(tuple.__new__, Sense)


def write(folder: Path, senses: Iterable[Sense], language: Language, *, linked: bool) -> None:
    """Compile senses, those of a lemma adjacent. A sense without stems gets its definition's."""
    stems = lru_cache(1 << 17)(language.stems)  # Synonyms share a definition.
    first_rows: dict[str, int] = {}
    concepts: dict[str, int] = {}
    sizes, classes, concept_numbers = [0], [], []
    with (folder / FILE).open("wb", 1 << 20) as file:
        for row, sense in enumerate(progress(senses, "Compiling senses")):
            fields: list[object] = [*sense]
            fields[_STEMS] = sense.stems or stemmed(sense, stems)
            sizes.append(file.write(marshal.dumps(fields)))
            if first_rows.setdefault(sense.lemma, row) == row:
                classes.append(0)
            classes[-1] |= _CLASS_BITS[sense.pos]
            concept_numbers.append(concepts.setdefault(sense.concept, len(concepts)))
    # English has rules for its inflections, and needs no stems to find them.
    keys: dict[str, int] = {}
    keyed = () if language.name == "english" else map(language.key, first_rows)
    key_numbers = [keys.setdefault(key, len(keys)) for key in keyed]
    arrays: cache.Arrays = {
        "offsets": np.cumsum(sizes, dtype=np.int64),
        "rows": np.array([*first_rows.values(), len(concept_numbers)], np.uint32),
        "classes": np.array(classes, np.uint8),
        **index_arrays("lemmas", first_rows),
        **index_arrays("concepts", concepts, concept_numbers),
        **index_arrays("keys", keys, key_numbers),
    }
    # As one record, the arrays take one file and one descriptor.
    layout = np.dtype([(name, a.dtype, a.shape) for name, a in arrays.items()], align=True)
    np.save(folder / _INDEX, np.array([tuple(arrays.values())], layout))
    (folder / _ABOUT).write_text(json.dumps({"language": language.name, "linked": linked}))


def stemmed(sense: Sense, stems: Callable[[str], tuple[str, ...]]) -> tuple[str, ...]:
    """Return the 1993 form of a sense's definition, which starts with the headword."""
    head, body = stems(sense.lemma), stems(sense.definition)
    joined = head + body if set(head).isdisjoint(body) else tuple(dict.fromkeys(head + body))
    return joined or (sense.lemma,)


class Store:
    """The queries on a compiled dictionary. Lemmas go in folded."""

    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.name = folder, name
        weakref.finalize(self, pruning.hold(folder.parent, folder.name))
        try:
            about = json.loads((folder / _ABOUT).read_bytes())
        except FileNotFoundError as error:  # as when a pickle outlives its cache
            raise LexiconError(f"{name} is not in the cache at {folder}. Open it again.") from error
        self.language: str = about["language"]
        self.linked: bool = about["linked"]
        record = cache.load_array(folder / _INDEX)
        arrays = {name: record[name][0] for name in record.dtype.names or ()}
        self._lemmas, self._concepts = Index("lemmas", arrays), Index("concepts", arrays)
        self._keys = Index("keys", arrays)
        self._offsets, self._rows = arrays["offsets"].data, arrays["rows"].data
        self._classes = arrays["classes"].data
        self.size = len(self._offsets) - 1
        self._read = self._reader(folder / FILE)

    def __reduce__(self) -> tuple[Any, ...]:
        return Store, (self.folder, self.name)

    def __iter__(self) -> Iterator[Sense]:
        pages = pairwise([*range(0, self.size, _PAGE), self.size])
        return chain.from_iterable(self._senses(first, end) for first, end in pages)

    def lemmas(self) -> list[str]:
        """Return the lemmas in the order of their rows."""
        return self._lemmas.keys()

    def concepts(self) -> list[str]:
        """Return the concepts in the order of their first rows."""
        return self._concepts.keys()

    def rows(self, lemma: str) -> range:
        """Return the rows of a lemma's senses."""
        number = self._lemmas.find(lemma)
        return range(0) if number is None else range(self._rows[number], self._rows[number + 1])

    def entry(self, lemma: str) -> tuple[int, Iterable[Sense]]:
        """Return a lemma's first row and its senses, of which an unknown lemma has none."""
        rows = self.rows(lemma)
        return rows.start, self._senses(rows.start, rows.stop) if rows else ()

    def sense(self, row: int) -> Sense:
        """Return the sense in a row."""
        start = self._offsets[row]
        return _as_sense(marshal.loads(self._read(self._offsets[row + 1] - start, start)))

    def classes(self, lemma: str) -> tuple[str | None, ...]:
        """Return the parts of speech that a lemma has."""
        number = self._lemmas.find(lemma)
        return () if number is None else _CLASS_SETS[self._classes[number]]

    def keyed(self, key: str) -> list[str]:
        """Return the lemmas that have this stem; English has rules instead, and no keys."""
        return [self._lemmas.key(number) for number in self._keys.members(key)]

    def concept_number(self, concept: str) -> int | None:
        """Return a concept's place in `concepts`, if it is there."""
        return self._concepts.find(concept)

    def concept(self, concept: str) -> list[Sense]:
        """Return the senses that share a concept."""
        return [self.sense(row) for row in self._concepts.members(concept)]

    def _senses(self, first: int, end: int) -> Iterator[Sense]:
        offsets = self._offsets[first : end + 1].tolist()
        base = offsets[0]
        block = self._read(offsets[-1] - base, base)
        records = [block[start - base : stop - base] for start, stop in pairwise(offsets)]
        return map(_as_sense, map(marshal.loads, records))

    def _reader(self, path: Path) -> Callable[[int, int], bytes]:
        """Return a function that reads so many bytes of a file, from an offset."""
        if self._offsets[-1] < cache.SMALL:
            content = path.read_bytes()
            return lambda size, start: content[start : start + size]
        # Mapped, the whole file would soon count as this process's memory.
        descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, descriptor).atexit = False
        return partial(os.pread, descriptor)
