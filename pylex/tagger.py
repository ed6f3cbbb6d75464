"""The tagger: text in, senses out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any
from zlib import crc32

import pylex
from pylex._support.memory import collector_paused, reuse_pages
from pylex._support.parallel import batched, spread
from pylex.errors import PylexError
from pylex.formats.labels import LabelsSpec, read_labels
from pylex.lexicons import open_lexicon
from pylex.methods import DEFAULT, Method, find_method
from pylex.results import Result
from pylex.solving import settings
from pylex.solving.answers import Answers, Display
from pylex.solving.grains import find_grain
from pylex.solving.labelling import with_labels
from pylex.solving.pipeline import Part
from pylex.solving.problems import Problems
from pylex.text import Given, passages
from pylex.text.abbreviations import defined
from pylex.text.sentences import PASSAGE, PASSAGE_TOKENS

if TYPE_CHECKING:
    from pylex._support.files import StrPath
    from pylex.lattice.positions import Position, Scale
    from pylex.lattice.results import Transcript
    from pylex.lexicons import LexiconSpec
    from pylex.solving.bridge import Problem
    from pylex.solving.constraints import Constraint
    from pylex.sources import Source
    from pylex.text.tokens import Segment


class Tagger:
    """Tags text by one method over one lexicon. It pickles, and threads can share it.

    Raises PylexError for an unknown method, solver or source, or unreadable weights, and
    LexiconError for a dictionary that cannot be read.

    >>> tagger = Tagger("first-sense")
    >>> [word.sense.id for word in tagger.tag("The geese honked.").words]
    ['goose%1:05:00::', 'honk%2:39:00::']
    """

    def __init__(
        self,
        method: str | Method = DEFAULT,
        *,
        lexicon: LexiconSpec = "wordnet",
        language: str | None = None,
        solver: str | None = None,
        without: Iterable[str] = (),
        sources: Iterable[Source | str] = (),
        weights: StrPath | None = None,
        encoder: StrPath | None = None,
        labels: LabelsSpec | None = None,
        grain: str = "sense",
        threshold: float = 0.0,
        seed: int = 0,
    ) -> None:
        reuse_pages()
        self.method = settings.adapted(find_method(method), solver, without, sources)
        settings.check_training(self.method, weights, labels, threshold)
        opened = settings.as_trained(open_lexicon(lexicon, language=language), weights)
        self.lexicon = settings.reader(opened).lexicon
        self.model, trained = settings.trained(self.method, self.lexicon, weights, encoder)
        self.pipeline = settings.pipeline(self.method, self.lexicon, self.model, trained, seed)
        self.reader = settings.reader(self.pipeline.lexicon)
        self._labels = [] if labels is None else read_labels(labels)
        self.pipeline = with_labels(self.pipeline, self._labels, self.reader)
        self.grain, self.threshold, self.seed = grain, threshold, seed
        calibrated = settings.calibrated(self.method, self.lexicon, self.model, threshold)
        self._display = Display(self.pipeline.unit, calibrated, threshold, find_grain(grain))
        self._options: dict[str, Any] = {
            "weights": weights,
            "encoder": encoder,
            "labels": self._labels or None,
            "grain": grain,
            "threshold": threshold,
            "seed": seed,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Tagger, self.method, lexicon=self.lexicon, **self._options), ()

    def __repr__(self) -> str:
        return f"<Tagger {self.signature}>"

    @property
    def signature(self) -> str:
        """Everything that a result depends on, in one line."""
        parts = {
            "method": self.method.name,
            "sources": "+".join(source.name for source in self.pipeline.sources),
            "solver": self.method.solver,
            "lexicon": f"{self.lexicon.name}.{crc32(self.lexicon.fingerprint.encode()):08x}",
            "weights": self.model.fingerprint or "none",
            **({"labels": f"{crc32(ascii(self._labels).encode()):08x}"} if self._labels else {}),
            **({"grain": self.grain} if self._display.grain else {}),
            "threshold": self.threshold,
            "seed": self.seed,
            "version": pylex.__version__,
        }
        return "|".join(f"{name}:{value}" for name, value in parts.items())

    def tag(self, text: str, *, constraints: Sequence[Constraint] = (), chains: int = 1) -> Result:
        """Tag one document, and keep the `chains` best chains of each sentence, up to 1,000.

        Raises ConstraintError if the constraints cannot all hold.
        """
        return self.tag_documents([self.read(text)], constraints=constraints, chains=chains)[0]

    def tag_tokens(
        self,
        sentences: Iterable[Iterable[str | tuple[str, str] | Given]],
        *,
        merge: bool = False,
        constraints: Sequence[Constraint] = (),
        chains: int = 1,
    ) -> Result:
        """Tag one document whose sentences are split into words or (word, tag) pairs.

        With `merge`, the words of a multiword are tagged as one.
        """
        parts = self.read_tokens(sentences, merge=merge)
        return self.tag_documents([parts], constraints=constraints, chains=chains)[0]

    def tag_many(
        self,
        texts: Iterable[str],
        *,
        jobs: int = 1,
        constraints: Sequence[Constraint] = (),
        chains: int = 1,
    ) -> Iterator[Result]:
        """Tag documents lazily and in order, over `jobs` processes.

        Short ones are tagged in batches, so `texts` is read a little ahead of the results.
        """
        if isinstance(texts, str):
            raise PylexError("Expected several texts. For one, use tag.")
        if isinstance(constraints, Iterator):
            constraints = tuple(constraints)
        tag = partial(self._tag_texts, constraints=constraints, chains=chains)
        return chain.from_iterable(spread(tag, _growing_batches(texts), jobs))

    def choose(
        self,
        positions: Iterable[Position],
        *,
        scale: Scale | None = None,
        constraints: Sequence[Constraint] = (),
        chains: int = 1,
    ) -> Transcript:
        """Choose a word and its sense wherever a text has several candidate words.

        Scores are read as logarithms if any is negative, unless `scale` says what they are.

        >>> Tagger().choose(["We", "sat", "by", "the", {"liver": 0.6, "river": 0.4}]).text
        'We sat by the river'
        """
        from pylex.lattice.choosing import choose
        from pylex.lattice.positions import read_positions

        offered, reader = read_positions(positions, scale), settings.reader(self.lexicon)
        return choose(offered, reader, self.pipeline, self._display, constraints, chains)

    def read(
        self, text: str, offset: int = 0, abbreviations: Mapping[str, str] | None = None
    ) -> Iterator[list[Segment]]:
        """Prepare a document's passages.

        If the text is part of a longer one, `offset` is where it starts, and `abbreviations` are
        those that were defined before it.
        """
        if not isinstance(text, str):
            raise PylexError(f"Expected text, not {type(text).__name__}. For many, use tag_many.")
        known = {**defined(text), **(abbreviations or {})}
        return (self.reader.read(piece, offset + at, known) for at, piece in passages(text))

    def read_tokens(
        self, sentences: Iterable[Iterable[str | tuple[str, str] | Given]], *, merge: bool = False
    ) -> Iterator[list[Segment]]:
        """Prepare the passages of a document that is already split."""
        segments = self.reader.given([_given(sentence) for sentence in sentences], merge=merge)
        return batched(segments, lambda segment: len(segment.tokens), PASSAGE_TOKENS)

    @collector_paused()
    def tag_documents(
        self,
        documents: Iterable[Iterable[Part]],
        *,
        constraints: Sequence[Constraint] = (),
        chains: int = 1,
    ) -> list[Result]:
        """Tag prepared documents as each would be alone, but several times faster if short."""
        sizes: list[int] = []

        def counted(document: Iterable[Part]) -> Iterator[Part]:
            sizes.append(0)
            for part in document:
                sizes[-1] += len(part)
                yield part

        solved = self.pipeline.run(map(counted, documents), constraints, chains)
        sentences = iter([s for each in solved for s in Answers(each, self._display).sentences()])
        return [Result(tuple(islice(sentences, size))) for size in sizes]

    def problems(self, segments: Sequence[Segment]) -> list[Problem]:
        """Return what the solver would be given for these sentences."""
        passage = self.pipeline.passage([segments])
        return Problems(self.pipeline.evidence(*self.pipeline.options(passage))).problems

    @collector_paused()
    def _tag_texts(
        self, texts: list[str], constraints: Sequence[Constraint], chains: int
    ) -> list[Result]:
        documents: Iterable[Iterable[Part]] = map(self.read, texts)
        if all(isinstance(text, str) and len(text) <= PASSAGE for text in texts):
            documents = ([part] for part in self.reader.read_many(texts))
        return self.tag_documents(documents, constraints=constraints, chains=chains)


def disambiguate(
    text: str,
    method: str | Method = DEFAULT,
    *,
    constraints: Sequence[Constraint] = (),
    chains: int = 1,
    **options: Any,
) -> Result:
    """Tag one text; the options are those of Tagger.

    >>> disambiguate("We sat on the bank of the river.").words[1].definition
    'sloping land (especially the slope beside a body of water)'
    """
    return Tagger(method, **options).tag(text, constraints=constraints, chains=chains)


def _growing_batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Yield runs of 1, 2, 4, … texts, none much longer than a passage."""
    batch: list[str] = []
    size, most = 0, 1
    for text in texts:
        if not isinstance(text, str):
            # The texts before it are still tagged.
            yield from (batch, [text])
            return
        batch.append(text)
        size += len(text) + 1
        if len(batch) == most or size >= PASSAGE:
            yield batch
            batch, size, most = [], 0, min(2 * most, PASSAGE)
    yield batch


def _given(sentence: Iterable[str | tuple[str, str] | Given]) -> list[Given]:
    if isinstance(sentence, str):
        raise PylexError("Expected a list of sentences, each a list of words: [['A', 'word']].")
    tokens = []
    for token in sentence:
        match token:
            case Given():
                tokens.append(token)
            case str():
                tokens.append(Given(token))
            case (str(text), (str() | None) as tag):
                tokens.append(Given(text, tag=tag))
            case _:
                raise PylexError(f"Expected a word or a (word, tag) pair, not {token!r}.")
    return tokens
