"""The texts that the shipped weights are learned from, with a part held out from the tables."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from zlib import crc32

from pylex._support import cache
from pylex.corpora import Document, semcor
from pylex.lexicons import Lexicon, Sense, open_lexicon, store
from pylex.lexicons.languages import language
from pylex.lexicons.opening import MODERN_NAME
from pylex.text import Reader
from pylex.training import corpora, masc
from pylex.training.examples import Labelled

# How much a held-out sentence of each kind counts beside a word of SemCor. They set how far
# context can overrule frequency, and how readily a modern sense wins.
IMPORTANCE = {"written": 3.0, "modern": 2.0, "typed": 1.0}


class Curriculum:
    """Labelled documents, model-labelled passages, and the model-written sentences.

    Tables fit their own texts too well, so the weights are learned on texts held out from them.
    """

    def __init__(self, documents: Sequence[Document]) -> None:
        self.general, self.modern = open_lexicon(), open_lexicon(MODERN_NAME)
        self.lexicon = open_lexicon([self.general, self.modern])
        self.reader = Reader(self.lexicon)
        self._documents = documents

    def everything(self) -> list[Labelled]:
        """Return all the running text and the model-written sentences, with nothing held out."""
        running = [*self.running, *self.development, *self.recent, *self.recent_held_out]
        return [*running, *self.written()]

    def written(self) -> list[Labelled]:
        """Return all the model-written sentences."""
        return [*self.taught, *self.held_out]

    @cached_property
    def partial_lexicon(self) -> Lexicon:
        """The lexicon, without the modern senses' examples that are held out."""
        senses = [s._replace(examples=_examples(s, held_out=False)) for s in self.modern]
        return Lexicon([*self.general.stores, *_compiled(senses, MODERN_NAME).stores])

    @cached_property
    def running(self) -> list[Labelled]:
        """The training documents."""
        return corpora.from_documents(self._documents, self.reader)

    @cached_property
    def development(self) -> list[Labelled]:
        """SemCor's development documents."""
        return corpora.from_documents(semcor("development"), self.reader)

    @cached_property
    def recent(self) -> list[Labelled]:
        """The model-labelled passages of MASC that all tables learn from."""
        return [*masc.labelled(self.reader, held_out=False).values()]

    @cached_property
    def recent_held_out(self) -> list[Labelled]:
        """Its other passages."""
        return [*masc.labelled(self.reader, held_out=True).values()]

    @cached_property
    def quoted(self) -> list[Labelled]:
        """The general dictionary's own examples."""
        quoted = corpora.quotations(self.lexicon, self.general)
        return corpora.from_illustrations(quoted, self.reader, "wordnet")

    @cached_property
    def taught(self) -> list[Labelled]:
        """The model-written sentences that all tables learn from."""
        return self._sentences(held_out=False)

    @cached_property
    def held_out(self) -> list[Labelled]:
        """The other model-written sentences."""
        return self._sentences(held_out=True)

    def _sentences(self, *, held_out: bool) -> list[Labelled]:
        modern = (s._replace(examples=_examples(s, held_out=held_out)) for s in self.modern)
        kinds = {
            "written": [one for one, held in corpora.written() if held == held_out],
            "modern": corpora.quotations(self.lexicon, modern),
            "typed": list(corpora.typed_lines(held_out=held_out)),
        }
        return [
            text
            for origin, own in kinds.items()
            for text in corpora.from_illustrations(own, self.reader, origin, IMPORTANCE[origin])
        ]


def _examples(sense: Sense, *, held_out: bool) -> tuple[str, ...]:
    return tuple(text for text in sense.examples if (crc32(text.encode()) % 5 == 0) == held_out)


def _compiled(senses: Sequence[Sense], name: str) -> Lexicon:
    folder = cache.folder(
        f"training-{crc32(repr([*map(tuple, senses)]).encode()):08x}",
        lambda path: store.write(path, senses, language("english"), linked=False),
    )
    return Lexicon([store.Store(folder, name)])
