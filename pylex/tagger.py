"""The tagger: text in, senses out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import pylex
from pylex import bridge, verdict
from pylex.errors import ConstraintError, PylexError
from pylex.evidence import Evidence
from pylex.files import LEXICON, StrPath
from pylex.lexicons import open_lexicon
from pylex.methods import DEFAULT, SOLVERS, Method, find_method, make_source
from pylex.model import load_model
from pylex.passage import Passage
from pylex.problems import Problems
from pylex.results import Result, Sentence
from pylex.text import Given, Reader, passages

if TYPE_CHECKING:
    from pylex.lexicons import LexiconSpec
    from pylex.sources import Source
    from pylex.text.tokens import Segment, Token

# Given tokens are tagged in passages of about as many as raw text's passages hold.
_PASSAGE_TOKENS = 4000


class Tagger:
    """Tags text by one method over one lexicon. It pickles, and threads can share it.

    Raises PylexError for an unknown method, solver or source, or unreadable weights, and
    LexiconError for a dictionary that cannot be read.

    >>> tagger = Tagger("first-sense")
    >>> [word.sense.id for word in tagger.tag("Geese honk.").words]
    ['goose%1:05:00::', 'honk%2:32:00::']
    """

    def __init__(
        self,
        method: str | Method = DEFAULT,
        *,
        lexicon: LexiconSpec = "wordnet",
        language: str | None = None,
        solver: str | None = None,
        without: Iterable[str] = (),
        sources: Iterable[Source] = (),
        weights: StrPath | None = None,
        encoder: StrPath | None = None,
        threshold: float = 0.0,
        seed: int = 0,
    ) -> None:
        method = find_method(method)
        if solver not in (None, *SOLVERS):
            raise PylexError(f"There is no solver {solver!r}. Choose from {', '.join(SOLVERS)}.")
        if not 0 <= threshold <= 1:
            raise PylexError(f"A threshold is a confidence from 0 to 1, not {threshold}.")
        if not method.trained and (threshold or weights):
            raise PylexError(
                f"The method {method.name!r} is not trained, so it takes no weights and has no "
                f"confidence to set a threshold on. Use {DEFAULT!r}."
            )
        chosen = _without(method, [without] if isinstance(without, str) else list(without))
        self.method = method._replace(sources=(*chosen, *sources), solver=solver or method.solver)
        self.sources = [make_source(source) for source in self.method.sources]
        self.lexicon = open_lexicon(lexicon, language=language)
        self.reader = Reader(self.lexicon)
        self.threshold, self.seed = threshold, seed
        files = [*(LEXICON / name for name in method.trained), *([weights] if weights else [])]
        self.model = load_model(files, {"chosen_encoder": encoder} if encoder else None)
        self.weights = self.model.weights(method.name, self.lexicon)
        self._options = {
            "weights": weights,
            "encoder": encoder,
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
        settings = {
            "method": self.method.name,
            "sources": "+".join(source.name for source in self.sources),
            "solver": self.method.solver,
            "lexicon": f"{self.lexicon.name}.{self.lexicon.fingerprint[:8]}",
            "weights": self.model.fingerprint or "none",
            "threshold": self.threshold,
            "seed": self.seed,
            "version": pylex.__version__,
        }
        return "|".join(f"{name}:{value}" for name, value in settings.items())

    def tag(self, text: str, *, constraints: Sequence[Source] = (), chains: int = 1) -> Result:
        """Tag one document, and keep the `chains` best chains of each sentence.

        Raises ConstraintError if the constraints cannot all hold.
        """
        if not isinstance(text, str):
            raise PylexError(f"Expected text, not {type(text).__name__}. For many, use tag_many.")
        read = (self.reader.read(piece, offset) for offset, piece in passages(text))
        return self._result(read, constraints, chains)

    def tag_tokens(
        self,
        sentences: Iterable[Iterable[str | tuple[str, str] | Given]],
        *,
        constraints: Sequence[Source] = (),
        chains: int = 1,
    ) -> Result:
        """Tag one document whose sentences are split into words or (word, tag) pairs."""
        segments = self.reader.given([_given(sentence) for sentence in sentences])
        return self._result(_batched(segments), constraints, chains)

    def tag_many(
        self,
        texts: Iterable[str],
        *,
        jobs: int = 1,
        constraints: Sequence[Source] = (),
        chains: int = 1,
    ) -> Iterator[Result]:
        """Tag documents lazily and in order, over `jobs` processes."""
        from pylex.parallel import spread

        if isinstance(texts, str):
            raise PylexError("Expected several texts. For one, use tag.")
        return spread(partial(self.tag, constraints=constraints, chains=chains), texts, jobs)

    def tag_passage(
        self, segments: Sequence[Segment], *, constraints: Sequence[Source] = (), chains: int = 1
    ) -> list[Sentence]:
        """Tag prepared sentences, which are each other's context."""
        if chains < 1:
            raise PylexError(f"Ask for at least one chain, not {chains}.")
        evidence = Evidence(self.passage(segments), self.sources, self.weights, constraints)
        problems = Problems(evidence, chains=chains)
        solutions = bridge.solve(
            problems.problems, solver=self.method.solver, chains=chains, seed=self.seed
        )
        if not all(solutions):
            raise ConstraintError("No chain of senses satisfies the constraints.")
        calibrated = bool(self.method.trained)
        return list(
            verdict.sentences(
                evidence, problems, solutions, calibrated=calibrated, threshold=self.threshold
            )
        )

    def passage(self, segments: Sequence[Segment]) -> Passage:
        """Return the words that this method tags, with their candidate senses."""
        stop_words = self.lexicon.stop_words

        def off_the_list(token: Token) -> bool:
            return token.id is not None or token.text.lower() not in stop_words

        def content(token: Token) -> bool:
            return token.content or token.id is not None

        takes_sense = off_the_list if self.method.every_word else content
        return Passage(segments, self.lexicon, self.model, takes_sense)

    def problems(self, segments: Sequence[Segment]) -> list[bridge.Problem]:
        """Return what the solver would be given for these sentences."""
        return Problems(Evidence(self.passage(segments), self.sources, self.weights)).problems

    def _result(
        self, read: Iterable[Sequence[Segment]], constraints: Sequence[Source], chains: int
    ) -> Result:
        tagged = (self.tag_passage(part, constraints=constraints, chains=chains) for part in read)
        return Result(tuple(sentence for part in tagged for sentence in part))


def disambiguate(
    text: str,
    method: str | Method = DEFAULT,
    *,
    constraints: Sequence[Source] = (),
    chains: int = 1,
    **options: Any,
) -> Result:
    """Tag one text; the options are those of Tagger.

    >>> disambiguate("We sat on the bank of the river.").words[1].definition
    'sloping land (especially the slope beside a body of water)'
    """
    return Tagger(method, **options).tag(text, constraints=constraints, chains=chains)


def _without(method: Method, unwanted: list[str]) -> list[str | Source]:
    names = [source if isinstance(source, str) else source.name for source in method.sources]
    for name in unwanted:
        if name not in names:
            raise PylexError(
                f"The method {method.name!r} has no source {name!r}. It has {', '.join(names)}."
            )
    return [s for name, s in zip(names, method.sources, strict=True) if name not in unwanted]


def _given(sentence: Iterable[str | tuple[str, str] | Given]) -> list[Given]:
    if isinstance(sentence, str):
        raise PylexError("Expected a list of sentences, each a list of words: [['A', 'word']].")
    tokens = (Given(token) if isinstance(token, str) else token for token in sentence)
    return [
        token if isinstance(token, Given) else Given(token[0], tag=token[1]) for token in tokens
    ]


def _batched(segments: Iterable[Segment]) -> Iterator[list[Segment]]:
    batch: list[Segment] = []
    size = 0
    for segment in segments:
        batch.append(segment)
        size += len(segment.tokens)
        if size >= _PASSAGE_TOKENS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
