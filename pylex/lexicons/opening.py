"""Find a lexicon in the cache, or compile it there."""

import hashlib
import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import Stemmer

from pylex import cache
from pylex.errors import LexiconError, PylexError
from pylex.files import StrPath
from pylex.lexicons import layers, store, wordnet
from pylex.lexicons.draft import MAX_BYTES, Draft
from pylex.lexicons.languages import language as get_language
from pylex.lexicons.languages import language_name
from pylex.lexicons.lexicon import Lexicon

Source = StrPath | Mapping[str, Any] | Lexicon
LexiconSpec = Source | Sequence[Source]

# Raise this when the same dictionary would compile to something else.
_VERSION = f"4-{Stemmer.version()}"
_NOTES = "notes.txt"


def open_lexicon(spec: LexiconSpec = "wordnet", *, language: str | None = None) -> Lexicon:
    """Open "wordnet", a file, "wn:NAME", a mapping of words, or a list of layers, lowest first.

    `language` is for dictionaries that do not state theirs; the default is the language of the
    layer below, or English. Raises LexiconError if a dictionary is at fault.

    >>> open_lexicon({"bank": ["land beside a river", "a place for money"]}).senses("Banks")
    (Sense('bank.1', 'land beside a river'), Sense('bank.2', 'a place for money'))
    """
    sources = spec if isinstance(spec, Sequence) and not isinstance(spec, str) else [spec]
    wanted = language and language_name(language)
    stores: list[store.Store] = []
    for source in sources:
        lexicon = _open(source, wanted or "english")
        wanted = wanted or lexicon.language
        if lexicon.language != wanted:
            raise LexiconError(
                f"The language of {lexicon.name} is {lexicon.language}, not {wanted}. "
                "Name only dictionaries of one language."
            )
        if len(sources) == 1:
            return lexicon
        for layer in lexicon.layers:
            if all(layer.fingerprint != lower.folder.name for lower in stores):
                stores += _laid_over(layer, Lexicon(stores)).stores if stores else layer.stores
    if not stores:
        raise LexiconError("The list of dictionaries is empty. Name a file, or 'wordnet'.")
    return Lexicon(stores)


def _open(source: Source, language: str) -> Lexicon:
    if isinstance(source, Lexicon):
        return source
    if source == "wordnet":
        english = get_language("english")
        folder = cache.folder(
            f"wordnet-3.0-{_VERSION}", lambda path: store.write(path, wordnet.senses(), english)
        )
        return _lexicon(folder, "wordnet")

    from pylex.lexicons import readers

    if isinstance(source, Mapping):
        # A mapping's contents are known only by reading it.
        draft = Draft("the mapping")
        readers.nested.read_mapping(source, draft)
        return _compiled(draft, language, repr([tuple(s) for s in draft.senses()]), lambda: None)
    if not isinstance(source, str | os.PathLike):
        raise LexiconError(f"A lexicon is a file's name or a mapping of words, not {source!r:.60}.")
    draft = Draft(os.fspath(source))
    if draft.name.startswith("wn:"):
        found = readers.lmf.installed(draft.name.removeprefix("wn:"))
        key = found.specifier()
        return _compiled(draft, language, key, lambda: readers.lmf.read_installed(found, draft))
    content = _content(draft.name)
    key = f"{Path(draft.name).suffix} {hashlib.sha256(content).hexdigest()}"
    return _compiled(draft, language, key, lambda: readers.read(content, draft))


def _content(name: str) -> bytes:
    path = Path(name).expanduser()
    try:
        if path.stat().st_size <= MAX_BYTES:
            with path.open("rb") as file:
                if len(content := file.read(MAX_BYTES + 1)) <= MAX_BYTES:  # A pipe has no size.
                    return content
    except OSError as error:
        raise LexiconError(f"Cannot read the dictionary {name}: {error.strerror}.") from error
    raise LexiconError(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB.")


def _compiled(draft: Draft, language: str, key: str, read: Callable[[], None]) -> Lexicon:
    """Return the lexicon kept under `key`; if there is none, `read` fills the draft."""

    def fill(folder: Path) -> None:
        try:
            read()
        except LexiconError:
            raise
        except PylexError as error:
            raise LexiconError(str(error)) from error
        (folder / _NOTES).write_text("\n".join(draft.notes), encoding="utf-8")
        try:
            stated = language_name(draft.language or language)
            store.write(folder, draft.senses(), get_language(stated))
        except LexiconError as error:
            error.args = (" ".join([*map(str, error.args), *_notes(folder, draft.name)]),)
            raise

    folder = _folder([key, language, draft.language or ""], fill)
    for note in _notes(folder, draft.name):
        warnings.warn(note, stacklevel=4)
    return _lexicon(folder, draft.name)


def _notes(folder: Path, name: str) -> list[str]:
    return [f"{name}: {note}." for note in (folder / _NOTES).read_text("utf-8").splitlines()]


def _laid_over(upper: Lexicon, lower: Lexicon) -> Lexicon:
    """Return the upper layer, or a copy with other ids if some of them are taken."""

    def fill(folder: Path) -> None:
        if ids := layers.new_ids(upper, lower):
            senses = (layers.renamed(sense, ids) for sense in upper)
            store.write(folder, senses, get_language(upper.language))

    folder = _folder([upper.fingerprint, upper.name, lower.fingerprint], fill)
    return _lexicon(folder, upper.name) if (folder / store.FILE).exists() else upper


def _folder(key: Iterable[str], fill: Callable[[Path], None]) -> Path:
    digest = hashlib.sha256(ascii([_VERSION, *key]).encode()).hexdigest()
    return cache.folder(f"lexicon-{digest[:20]}", fill)


@lru_cache(maxsize=8)
def _lexicon(folder: Path, name: str) -> Lexicon:
    return Lexicon([store.Store(folder, name)])
