"""Find a lexicon in the cache, or compile it there."""

import hashlib
import marshal
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import Stemmer

from pylex._support import cache, pruning
from pylex._support.files import LEXICON, StrPath
from pylex._support.memory import collector_paused
from pylex.errors import LexiconError, PylexError
from pylex.lexicons import english, layers, store, wordnet
from pylex.lexicons.builder import MAX_BYTES, LexiconBuilder
from pylex.lexicons.languages import language as get_language
from pylex.lexicons.languages import language_name
from pylex.lexicons.lexicon import Lexicon
from pylex.lexicons.linking import Linker
from pylex.lexicons.sense import Sense

Source = StrPath | Mapping[str, Any] | Lexicon
LexiconSpec = Source | Sequence[Source]

# Raise the first when any dictionary would compile to something else, and the second when only
# users' files would.
_VERSION, _READING = f"5-{Stemmer.version()}", 9
_NOTES, _AS_WRITTEN = "notes.txt", "as-written.bin"
MODERN_NAME = "modern"
"""The dictionary of present-day senses that WordNet lacks, which comes with pylex."""


def open_lexicon(spec: LexiconSpec = "wordnet", *, language: str | None = None) -> Lexicon:
    """Open "wordnet", "modern", a file or folder, "wn:NAME", a mapping, or a list of layers.

    The lowest layer comes first. `language` is for dictionaries that do not state theirs; the
    default is that of the layer below, or English. Raises LexiconError for a faulty dictionary.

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


def bare(lexicon: Lexicon) -> Lexicon:
    """Return a lexicon's words, classes, definitions and examples alone, as a glossary has them.

    Senses keep their ids, but these link to nothing: nothing learned applies to them.
    """

    def fill(folder: Path) -> None:
        senses = (
            Sense(*sense[:6], concept=sense.id)
            for lemma in lexicon.lemmas()
            for _, sense in lexicon.entry(lemma)
        )
        store.write(folder, senses, get_language(lexicon.language), linked=False)

    name = f"lexicon-{_digest('bare', lexicon.fingerprint)}"
    with cache.holding(name):
        return _lexicon(cache.folder(name, fill), "bare glossary")


def unlinked(lexicon: Lexicon) -> Lexicon:
    """Return a lexicon with its dictionaries' own ids for concepts, in place of WordNet 3.0's."""

    def as_written(layer: Lexicon) -> Lexicon:
        if not (path := layer.stores[0].folder / _AS_WRITTEN).exists():
            return layer

        def fill(folder: Path) -> None:
            senses = map(Sense._make, marshal.loads(path.read_bytes()))
            store.write(folder, senses, get_language(layer.language), linked=False)

        name = f"lexicon-{_digest('unlinked', layer.fingerprint)}"
        with cache.holding(name):
            return _lexicon(cache.folder(name, fill), layer.name)

    return open_lexicon(list(map(as_written, lexicon.layers)), language=lexicon.language)


def _open(source: Source, language: str) -> Lexicon:
    if isinstance(source, Lexicon):
        return source
    if source == "wordnet":
        return _lexicon(cache.folder(f"wordnet-3.0-{_VERSION}", _compile_wordnet), "wordnet")

    if source == MODERN_NAME:
        return _modern()

    from pylex.lexicons import readers

    if isinstance(source, Mapping):
        # A mapping's contents are known only by reading it.
        builder = LexiconBuilder("the mapping", language)
        readers.nested.read_mapping(source, builder)
        key = repr([*map(tuple, builder.senses()), builder.claims])
        return _compiled(builder, "mapping", key, lambda: None)
    if not isinstance(source, str | os.PathLike):
        raise LexiconError(f"A lexicon is a file's name or a mapping of words, not {source!r:.60}.")
    builder = LexiconBuilder(os.fspath(source), language)
    if builder.name.startswith("wn:"):
        found = readers.lmf.installed(builder.name.removeprefix("wn:"))
        return _compiled(
            builder,
            "lexicon",
            found.specifier(),
            lambda: readers.lmf.read_installed(found, builder),
        )
    path = Path(builder.name).expanduser()
    origin = ascii(str(path.absolute()))
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir may raise)
        contents = readers.archives.from_folder(path, builder.name)
        key = repr({name: hashlib.sha256(data).digest() for name, data in contents.items()})
        return _compiled(
            builder, "lexicon", key, lambda: readers.read_wordnet(contents, builder), origin
        )
    content = _content(builder.name)
    ending = path.suffixes[-2:] if path.suffix.lower() in readers.archives.OPENERS else path.suffix
    key = f"{ending} {hashlib.sha256(content).hexdigest()}"
    return _compiled(builder, "lexicon", key, lambda: readers.read(content, builder), origin)


def _modern() -> Lexicon:
    builder = LexiconBuilder(str(LEXICON / "modern.tsv"), "english")
    content = _content(builder.name)

    def read() -> None:
        from pylex.lexicons import readers  # Slow to import, and every tagger opens this lexicon.

        readers.read(content, builder)

    key, origin = f".tsv {hashlib.sha256(content).hexdigest()}", ascii(builder.name)
    [modern] = _compiled(builder, "lexicon", key, read, origin).stores
    return _lexicon(modern.folder, MODERN_NAME)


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


def _compiled(
    builder: LexiconBuilder, kind: str, key: str, read: Callable[[], None], origin: str = ""
) -> Lexicon:
    """Return the lexicon kept under `key`; if there is none, `read` fills the builder."""

    def fill(folder: Path) -> None:
        with collector_paused():
            try:
                read()
            except PylexError as error:  # Decoding and tables know nothing of dictionaries.
                raise LexiconError(str(error)) from error
            language = get_language(builder.language)
            senses = builder.senses()
            linker = Linker(senses, language, builder.claims, builder.undefined, open_lexicon)
            store.write(folder, linker.senses(), language, linked=linker.linked)
            if linker.renames:
                (folder / _AS_WRITTEN).write_bytes(marshal.dumps([*map(tuple, senses)]))
        (folder / _NOTES).write_text("\n".join(builder.notes), encoding="utf-8")
        if origin:
            (folder / pruning.ORIGIN).write_text(origin)

    name = f"{kind}-{_digest(key, builder.language)}"
    with cache.holding(name):
        folder = cache.folder(name, fill)
        for note in (folder / _NOTES).read_text("utf-8").splitlines():
            warnings.warn(f"{builder.name}: {note}.", stacklevel=4)
        return _lexicon(folder, builder.name)


@collector_paused()
def _compile_wordnet(folder: Path) -> None:
    database = wordnet.princeton()
    english.tables()  # Built now, they share the parsed index.
    store.write(folder, database.senses(), get_language("english"), linked=True)


def _laid_over(upper: Lexicon, lower: Lexicon) -> Lexicon:
    """Return the upper layer, or a copy with other ids if some of them are taken."""

    def fill(folder: Path) -> None:
        if ids := layers.new_ids(upper, lower):
            senses = (layers.renamed(sense, ids) for sense in upper)
            store.write(folder, senses, get_language(upper.language), linked=upper.linked)

    name = f"layer-{_digest(upper.fingerprint, upper.name, lower.fingerprint)}"
    with cache.holding(name):
        folder = cache.folder(name, fill)
        return _lexicon(folder, upper.name) if (folder / store.FILE).exists() else upper


def _digest(*key: str) -> str:
    return hashlib.sha256(ascii([_VERSION, _READING, *key]).encode()).hexdigest()[:20]


@lru_cache(maxsize=8)
def _lexicon(folder: Path, name: str) -> Lexicon:
    return Lexicon([store.Store(folder, name)])
