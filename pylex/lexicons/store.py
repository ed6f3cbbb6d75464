"""A compiled dictionary: one SQLite file in the cache, written once and then only read."""

import marshal
import sqlite3
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from threading import Lock
from typing import Any

from pylex._support.progress import progress
from pylex.errors import LexiconError
from pylex.lexicons.languages import Language
from pylex.lexicons.sense import PARTS_OF_SPEECH, Sense

FILE = "senses.sqlite"

# An entry holds all of a lemma's senses, so that a look-up is one query and one decoding.
_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE about (language, size);
CREATE TABLE entries (row INTEGER PRIMARY KEY, senses);
CREATE TABLE lemmas (lemma PRIMARY KEY, row, classes, key) WITHOUT ROWID;
CREATE INDEX keys ON lemmas (key) WHERE key IS NOT NULL;
CREATE TABLE concepts (concept, row, PRIMARY KEY (concept, row)) WITHOUT ROWID;
"""
_CLASSES = (*PARTS_OF_SPEECH, None)
_CLASS_SETS = [
    tuple(pos for bit, pos in enumerate(_CLASSES) if bits >> bit & 1)
    for bits in range(1 << len(_CLASSES))
]
_PAGE = 500


def write(folder: Path, senses: Iterable[Sense], language: Language) -> None:
    """Compile senses, those of a lemma adjacent. A sense without stems gets its definition's."""
    lemmas = []
    concepts: list[tuple[str, int]] = []

    def entries() -> Iterator[tuple[int, bytes]]:
        for lemma, group in groupby(progress(senses, "Compiling senses"), attrgetter("lemma")):
            row = len(concepts)
            entry = [s if s.stems else s._replace(stems=stemmed(s, language.stems)) for s in group]
            classes = sum({1 << _CLASSES.index(sense.pos) for sense in entry})
            key = None if language.name == "english" else language.key(lemma)
            lemmas.append((lemma, row, classes, key))
            concepts.extend((sense.concept, n) for n, sense in enumerate(entry, row))
            yield row, marshal.dumps([tuple(sense) for sense in entry])

    with _writing(folder / FILE) as database:
        database.executescript(_SCHEMA)
        database.executemany("INSERT INTO entries VALUES (?, ?)", entries())
        database.executemany("INSERT INTO lemmas VALUES (?, ?, ?, ?)", sorted(lemmas))
        database.executemany("INSERT INTO concepts VALUES (?, ?)", sorted(concepts))
        database.execute("INSERT INTO about VALUES (?, ?)", (language.name, len(concepts)))


@contextmanager
def _writing(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path)) as database, database:
            yield database
    except sqlite3.OperationalError as error:  # The cache reports a full disk, given an OSError.
        raise OSError(str(error)) from error


def stemmed(sense: Sense, stems: Callable[[str], tuple[str, ...]]) -> tuple[str, ...]:
    """Return the 1993 form of a sense's definition, which starts with the headword."""
    return stems(f"{sense.lemma} {sense.definition}") or (sense.lemma,)


class Store:
    """The queries on a compiled dictionary. Lemmas go in folded."""

    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.name = folder, name
        address = f"{(folder / FILE).absolute().as_uri()}?immutable=1"
        try:
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        except sqlite3.OperationalError as error:  # as when a pickle outlives its cache
            raise LexiconError(f"{name} is not in the cache at {folder}. Open it again.") from error
        weakref.finalize(self, self._database.close)
        self._lock = Lock()
        self.language: str
        self.size: int
        [(self.language, self.size)] = self._query("SELECT language, size FROM about")

    def __reduce__(self) -> tuple[Any, ...]:
        return Store, (self.folder, self.name)

    def __iter__(self) -> Iterator[Sense]:
        row = 0
        while row < self.size:
            page = "SELECT senses FROM entries WHERE row >= ? ORDER BY row LIMIT ?"
            for (blob,) in self._query(page, row, _PAGE):
                entry = _decode(blob)
                row += len(entry)
                yield from entry

    def lemmas(self) -> list[str]:
        """Return the lemmas in the order of their rows."""
        return [lemma for (lemma,) in self._query("SELECT lemma FROM lemmas ORDER BY row")]

    def entry(self, lemma: str) -> tuple[int, list[Sense]]:
        """Return a lemma's first row and its senses, of which an unknown lemma has none."""
        query = "SELECT row, senses FROM lemmas JOIN entries USING (row) WHERE lemma = ?"
        for row, blob in self._query(query, lemma):
            return row, _decode(blob)
        return 0, []

    def sense(self, row: int) -> Sense:
        """Return the sense in a row."""
        query = "SELECT row, senses FROM entries WHERE row <= ? ORDER BY row DESC LIMIT 1"
        [(first, blob)] = self._query(query, row)
        return Sense._make(marshal.loads(blob)[row - first])

    def classes(self, lemma: str) -> tuple[str | None, ...]:
        """Return the parts of speech that a lemma has."""
        found = self._query("SELECT classes FROM lemmas WHERE lemma = ?", lemma)
        return _CLASS_SETS[found[0][0] if found else 0]

    def keyed(self, key: str) -> list[str]:
        """Return the lemmas that have this stem; English has rules instead, and no keys."""
        return [lemma for (lemma,) in self._query("SELECT lemma FROM lemmas WHERE key = ?", key)]

    def concept(self, concept: str) -> list[Sense]:
        """Return the senses that share a concept."""
        rows = self._query("SELECT row FROM concepts WHERE concept = ?", concept)
        return [self.sense(row) for (row,) in rows]

    def _query(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(query, values).fetchall()
        except UnicodeEncodeError:  # A lone surrogate is in no dictionary.
            return []


def _decode(blob: bytes) -> list[Sense]:
    return [tuple.__new__(Sense, fields) for fields in marshal.loads(blob)]
