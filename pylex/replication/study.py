"""What the experiments share: samples shaped like the papers', answers, and findings."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from math import ceil
from typing import NamedTuple

from pylex.corpora import Document
from pylex.errors import PylexError
from pylex.evaluation import Scorer, Shown, answer
from pylex.evaluation.scorer import Answers, Clusters, Target
from pylex.lexicons import Lexicon
from pylex.methods import Method
from pylex.tagger import Tagger
from pylex.text import Given

SIGNIFICANT = 0.05
# The 1993 test set: so many sentences of each length make 20 sentences and 62 words.
_LENGTHS_1993 = {2: 7, 3: 8, 4: 2, 5: 2, 6: 1}
_ASSORTED = 200
_SENTENCES_1997, _WORDS_1997 = 10, 209


class Finding(NamedTuple):
    """A paper's claim, the test that it has to pass here, and whether it does."""

    claim: str
    test: str
    paper: str
    ours: str
    holds: bool | None
    """None if the corpus or the dictionary has too little to test it on."""

    @property
    def verdict(self) -> str:
        """The outcome in words."""
        return {True: "holds", False: "does not hold", None: "cannot be tested"}[self.holds]


class Plot(NamedTuple):
    """Draws some columns of a section's table against its first."""

    name: str
    axis: str
    columns: Sequence[str]
    paper: tuple[float, float] | None = None
    """A range of ratios to shade, on a logarithmic axis."""


class Section(NamedTuple):
    """One experiment."""

    title: str
    note: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    findings: Sequence[Finding] = ()
    plot: Plot | None = None


class Short(NamedTuple):
    """A sentence of two to six words: its ambiguous targets, and how many words are tagged."""

    tokens: list[Given]
    targets: list[Target]
    words: int


class Sample:
    """Labelled sentences, the targets that count in them, and each method's answers."""

    def __init__(self, scorer: Scorer, documents: Sequence[Document], targets: list[Target]):
        self.scorer, self.documents, self.targets = scorer, documents, targets
        self.answers = cache(self._answers)

    def success(self, method: str | Method, targets: Sequence[Target]) -> float | None:
        """Return the percentage of these targets that a method gets right, or `random` would."""
        if not targets:
            return None
        if method == "random":
            return self.scorer.chance(targets)
        return self.scorer.recall(self.answers(method), targets)

    def _answers(self, method: str | Method, shown: Shown = "lemmas") -> Answers:
        return answer(Tagger(method, lexicon=self.scorer.lexicon), self.documents, shown=shown)[0]


class Study:
    """The samples that both papers' experiments are rerun on.

    Raises PylexError if the corpus has no sentence like the 1993 paper's.
    """

    def __init__(
        self, documents: Sequence[Document], lexicon: Lexicon, clusters: Clusters | None
    ) -> None:
        self.documents, self.lexicon = documents, lexicon
        self.chip = Tagger("chip", lexicon=lexicon)
        senses = Scorer(documents, lexicon)
        self.homographs = Scorer(documents, lexicon, grain="homograph", clusters=clusters)
        seen = [sense for target in senses.targets for sense in target.senses]
        self.marked = any(sense.homograph for sense in seen)
        self.true_homographs = self.marked or any(sense.id in (clusters or ()) for sense in seen)

        self.sentences = [tokens for document in documents for tokens in document.sentences]
        self.assorted = self.sentences[:: ceil(len(self.sentences) / _ASSORTED)]
        self.short = list(self._short(senses))
        if not self.short:
            raise PylexError(
                "The corpus has no sentence of two to six words with two ambiguous targets, "
                "as the 1993 experiments need. Label some short sentences."
            )
        together = Document("short", [sentence.tokens for sentence in self.short], {})
        self.large_1993 = Sample(senses, [together], targets_of(self.short))
        self.small_1993 = self._like_1993()
        self.large_1997 = Sample(senses, documents, self.homographs.targets)
        self.small_1997 = self._like_1997()

    def examples(self) -> Sample | None:
        """Return short examples from the dictionary, each labelled with the sense that it shows."""
        found = list(islice(self._examples(), 2 * len(self.short)))
        if not found:
            return None
        gold = {token.id: keys for tokens, keys in found for token in tokens if token.id}
        documents = [Document("examples", [tokens for tokens, _ in found], gold)]
        scorer = Scorer(documents, self.lexicon)
        return Sample(scorer, documents, scorer.targets)

    def _short(self, scorer: Scorer) -> Iterator[Short]:
        ambiguous = {target.id: target for target in scorer.targets if len(target.senses) > 1}
        for tokens in self.sentences:
            targets = [ambiguous[token.id] for token in tokens if token.id in ambiguous]
            if 2 <= len(targets) <= 6 and (words := self._words(tokens)) <= 6:
                yield Short(tokens, targets, words)

    def _words(self, tokens: list[Given]) -> int:
        return len(self.chip.passage(self.chip.reader.given([tokens])).places)

    def _like_1993(self) -> list[Short]:
        pool = random.Random(0).sample(self.short, len(self.short))
        # Every word of the paper's sentences was ambiguous and labelled.
        pool.sort(key=lambda sentence: sentence.words - len(sentence.targets))
        return [
            sentence
            for length, count in _LENGTHS_1993.items()
            for sentence in [found for found in pool if len(found.targets) == length][:count]
        ]

    def _like_1997(self) -> list[list[Given]]:
        news = [document for document in self.documents if document.id.startswith("semcor.br-a")]
        pool = [tokens for document in news or self.documents for tokens in document.sentences]
        chance = random.Random(0)
        draws = (chance.sample(pool, min(_SENTENCES_1997, len(pool))) for _ in range(200))
        return min(draws, key=lambda draw: abs(count_words(draw) - _WORDS_1997))

    def _examples(self) -> Iterator[tuple[list[Given], frozenset[str]]]:
        lemmas, chance = list(self.lexicon.lemmas()), random.Random(0)
        chance.shuffle(lemmas)
        for lemma in lemmas:
            senses = [sense for _, sense in self.lexicon.entry(lemma)]
            shown = [(sense, example) for sense in senses for example in sense.examples]
            if len(senses) < 2 or not shown:
                continue
            sense, example = chance.choice(shown)
            read = [token for part in self.chip.reader.read(example) for token in part.tokens]
            # WordNet's synonyms share their examples, so this one may not hold the lemma.
            held = (n for n, t in enumerate(read) if any(r.lemma == lemma for r in t.readings))
            if (place := next(held, None)) is not None:
                tokens = [Given(token.text) for token in read]
                tokens[place] = Given(read[place].text, lemma, id=sense.id)
                if 2 <= self._words(tokens) <= 6:
                    yield tokens, frozenset([sense.id])


def targets_of(sentences: Iterable[Short]) -> list[Target]:
    """Return the targets of these sentences."""
    return [target for sentence in sentences for target in sentence.targets]


def count_words(sentences: Iterable[list[Given]]) -> int:
    """Count the written words: each part of a multiword, but no marks or clitics."""
    words = (word for tokens in sentences for token in tokens for word in token.text.split())
    return sum(word[0].isalnum() and word != "n't" for word in words)
