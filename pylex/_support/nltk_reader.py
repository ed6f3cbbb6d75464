"""NLTK's reader of WordNet, made quick to open and safe for threads."""

import re
import threading
from collections.abc import Iterator, Mapping
from typing import Any

from nltk.corpus.reader import WordNetCorpusReader

_LOCK = threading.RLock()


class Reader(WordNetCorpusReader):  # type: ignore[misc]
    """Reads WordNet 3.0. NLTK's own parses the whole index at once, which takes seconds."""

    def map_wn(self, version: str = "wordnet") -> None:
        """Skip mapping WordNet 3.0 to itself, which would need NLTK's own copy."""

    def synset_from_pos_and_offset(self, pos: str, offset: int) -> Any:
        """Return a synset. This seeks in a file that the reader keeps open."""
        with _LOCK:
            return super().synset_from_pos_and_offset(pos, offset)

    def lemma_from_key(self, key: str) -> Any:
        """Return a lemma. This seeks in a file that the reader keeps open."""
        with _LOCK:
            return super().lemma_from_key(key)

    def offsets(self, word: str) -> list[tuple[str, int]]:
        """Return the part of speech and offset of each of `synsets(word)`, without reading them."""
        return [
            ("s" if pos == "a" and offset in self.satellite_offsets else pos, offset)
            for pos in "nvar"
            for form in self._morphy(word.lower(), pos)
            for offset in self._lemma_pos_offset_map[form][pos]
        ]

    def _scan_satellites(self) -> None:
        found = re.findall(r"\n(\d{8}) \d\d s ", self._text("data.adj"))
        self.satellite_offsets = set(map(int, found))

    def _load_lemma_pos_offset_map(self) -> None:
        texts = {pos: self._text(f"index.{name}") for pos, name in self._FILEMAP.items()}
        self._lemma_pos_offset_map = _Index(texts, self.satellite_offsets)

    def _text(self, name: str) -> str:
        with self.open(name) as file:
            return str(file.read())


class _Index(Mapping[str, dict[str, list[int]]]):
    """Each lemma's offsets by part of speech, parsed when asked for. An unknown lemma has none."""

    def __init__(self, texts: Mapping[str, str], satellites: set[int]) -> None:
        self._lines = {
            pos: dict(line.split(" ", 1) for line in text.splitlines() if line[0] != " ")
            for pos, text in texts.items()
        }
        self._satellites = satellites

    def __getitem__(self, lemma: str) -> dict[str, list[int]]:
        entry = {}
        for pos, lines in self._lines.items():
            if fields := lines.get(lemma, "").split():
                entry[pos] = [*map(int, fields[-int(fields[1]) :])]
                if pos == "a":
                    entry["s"] = [offset for offset in entry[pos] if offset in self._satellites]
        return entry

    def __contains__(self, lemma: object) -> bool:
        return any(lemma in lines for lines in self._lines.values())

    def __iter__(self) -> Iterator[str]:
        return iter({lemma: None for lines in self._lines.values() for lemma in lines})

    def __len__(self) -> int:
        return sum(1 for _ in self)
