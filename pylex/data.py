"""Third-party data: found or downloaded on first use, then kept in the cache."""

from __future__ import annotations

import functools
import json
import pickle
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from pylex._support import cache
from pylex.errors import PylexError

# Where NLTK keeps each set: its present package, then the pickle that came before NLTK 3.9.
_PLACES = {
    "wordnet": ("corpora/wordnet",),
    "semcor": ("corpora/semcor",),
    "masc": ("corpora/masc_tagged",),
    "stopwords": ("corpora/stopwords",),
    "tagger": (
        "taggers/averaged_perceptron_tagger_eng",
        "taggers/averaged_perceptron_tagger/averaged_perceptron_tagger.pickle",
    ),
    "punkt": ("tokenizers/punkt_tab/english", "tokenizers/punkt/PY3/english.pickle"),
}
_BUNDLE = "data/conda-forge-2"


def locate(name: str) -> Path:
    """Return the folder of "wordnet", "semcor", "masc", "stopwords", "tagger" or "punkt".

    It is laid out as NLTK's present package is. Raises PylexError if the data cannot be had.
    """
    return cache.folder(f"data/{name}", functools.partial(_fill, name))


@functools.cache
def wordnet() -> Any:
    """Return NLTK's reader of WordNet 3.0, which threads may share.

    >>> wordnet().lemma_from_key("bank%1:14:00::").synset()
    Synset('depository_financial_institution.n.01')
    """
    import nltk.data

    from pylex._support.nltk_reader import Reader

    folder = str(locate("wordnet").resolve())
    nltk.data.path.append(folder)  # NLTK reads nothing outside its data path.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return Reader(folder, None)


def _fill(name: str, target: Path) -> None:
    """Fill `target` from the first source that has the data."""
    import nltk.data

    from pylex._support import download

    roots = [Path(root) for root in nltk.data.path]
    if cache.is_whole(cache.root() / _BUNDLE):
        roots.append(cache.root() / _BUNDLE)
    if any(_take(name, root, target) for root in roots):
        return
    package = _PLACES[name][0].split("/")[1]
    places = [place for places in _PLACES.values() for place in places]

    def from_index(scratch: Path) -> Path:
        download.from_nltk_index(package, scratch)
        return scratch

    def from_conda(_: Path) -> Path:
        # The package is large, so one download keeps all that may be needed later.
        return cache.folder(_BUNDLE, functools.partial(download.from_conda_forge, places))

    failures = []
    for source, fetch in (("NLTK's index", from_index), ("conda-forge", from_conda)):
        with tempfile.TemporaryDirectory(dir=target) as scratch:
            try:
                if _take(name, fetch(Path(scratch)), target):
                    return
                failures.append(f"{source} (its copy is not usable)")
            except download.DownloadError as error:
                failures.append(f"{source} ({error})")
    raise PylexError(
        f"Cannot download {package} from {' or from '.join(failures)}. Check the network and "
        f"try again, or set NLTK_DATA to a folder that holds NLTK's package {package}."
    )


def _take(name: str, root: Path, target: Path) -> bool:
    """Copy the data from an NLTK data folder, if that has a sound copy."""
    for place in _PLACES[name]:
        try:
            files = _read(name, root, place)
        except (OSError, EOFError, zipfile.BadZipFile, zlib.error, pickle.UnpicklingError):
            continue
        # People do put WordNet 3.1 in the place of 3.0, and its sense keys differ.
        if not files or (name == "wordnet" and b"WordNet 3.0" not in files.get("data.adv", b"")):
            continue
        for file, content in files.items():
            # NLTK refuses data that the group can write, as some umasks would allow.
            for parent in reversed(Path(file).parents):
                (target / parent).mkdir(0o755, exist_ok=True)
            (target / file).touch(0o644)
            (target / file).write_bytes(content)
        return True
    return False


def _read(name: str, root: Path, place: str) -> dict[str, bytes]:
    """Return the files at a place, whether NLTK left its package zipped or unpacked it."""
    kind, inside = place.split("/", 1)
    source: Traversable = root / place
    if not (root / place).exists():
        source = zipfile.Path(root / kind / f"{inside.split('/')[0]}.zip") / inside
    if not place.endswith(".pickle"):
        return dict(_walk(source))
    texts = _tagger_files(source) if name == "tagger" else _punkt_files(source)
    return {file: text.encode() for file, text in texts.items()}


def _walk(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, bytes]]:
    for child in folder.iterdir():
        if child.is_file():
            yield prefix + child.name, child.read_bytes()
        elif child.name != "..":
            yield from _walk(child, f"{prefix}{child.name}/")


def _tagger_files(source: Traversable) -> dict[str, str]:
    from nltk.picklesec import allowlisted_pickle_load

    with source.open("rb") as file:
        weights, tagdict, classes = allowlisted_pickle_load(
            file, allowed_globals=[("__builtin__", "set"), ("builtins", "set")]
        )
    tables = {"weights": weights, "tagdict": tagdict, "classes": sorted(classes)}
    return {
        f"averaged_perceptron_tagger_eng.{part}.json": json.dumps(table)
        for part, table in tables.items()
    }


def _punkt_files(source: Traversable) -> dict[str, str]:
    from nltk.picklesec import allowlisted_pickle_load

    classes = ("PunktSentenceTokenizer", "PunktLanguageVars", "PunktToken", "PunktParameters")
    allowed = [("nltk.tokenize.punkt", name) for name in classes]
    allowed += [("builtins", "set"), ("builtins", "int"), ("collections", "defaultdict")]
    with source.open("rb") as file:
        model = allowlisted_pickle_load(file, allowed_globals=allowed)._params
    tables = {
        "abbrev_types.txt": model.abbrev_types,
        "sent_starters.txt": model.sent_starters,
        "collocations.tab": map("\t".join, model.collocations),
        "ortho_context.tab": (f"{word}\t{flags}" for word, flags in model.ortho_context.items()),
    }
    return {file: "\n".join(sorted(lines)) for file, lines in tables.items()}
