"""Draw samples shaped like the two papers' from a labelled corpus."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from typing import NamedTuple

from pylex.corpora import Document
from pylex.errors import PylexError
from pylex.evaluation import Scorer
from pylex.evaluation.scorer import Clusters, Target
from pylex.lexicons import Lexicon
from pylex.replication.findings import Section
from pylex.replication.sample import Sample, answering
from pylex.tagger import Tagger
from pylex.text import Given

# The 1993 test set: so many sentences of each length make 20 sentences and 62 words.
_LENGTHS_1993 = {2: 7, 3: 8, 4: 2, 5: 2, 6: 1}
_SENTENCES_1997, _WORDS_1997, _DRAWS = 10, 209, 200
_ASSORTED = 200


class Short(NamedTuple):
    """A sentence of two to six words: its ambiguous targets, and how many words are tagged."""

    tokens: list[Given]
    targets: list[Target]
    words: int


class Study:
    """The samples that both papers' experiments are rerun on.

    Raises PylexError if the corpus has no sentence like the 1993 paper's.
    """

    def __init__(
        self, documents: Sequence[Document], lexicon: Lexicon, clusters: Clusters | None
    ) -> None:
        self.documents, self.lexicon = documents, lexicon
        self.chip = Tagger("chip", lexicon=lexicon)
        scorer = Scorer(documents, lexicon)
        self.homographs = Scorer(documents, lexicon, grain="homograph", clusters=clusters)
        senses = [sense for target in scorer.targets for sense in target.senses]
        self.marked = any(sense.homograph for sense in senses)
        self.true_homographs = self.marked or any(sense.id in (clusters or ()) for sense in senses)

        self.sentences = _sentences(documents)
        self.assorted = self.sentences[:: ceil(len(self.sentences) / _ASSORTED)]
        self.short = list(self._short(scorer))
        if not self.short:
            raise PylexError(
                "The corpus has no sentence of two to six words with two ambiguous targets, "
                "as the 1993 experiments need. Label some short sentences."
            )
        self.like_1993, self.like_1997 = _like_1993(self.short), _like_1997(documents)

        answers = answering([Document("short", [s.tokens for s in self.short], {})], lexicon)
        self.of_1993 = Sample(scorer, answers, targets_of(self.short), targets_of(self.like_1993))
        large = self.homographs.targets
        small = targets_in(self.like_1997, large)
        self.of_1997 = Sample(scorer, answering(documents, lexicon), large, small)

    def length(self, tokens: list[Given]) -> int:
        """Return how many of a sentence's words the 1993 method tags."""
        return len(self.chip.pipeline.passage([self.chip.reader.given([tokens])]).places)

    def _short(self, scorer: Scorer) -> Iterator[Short]:
        ambiguous = {target.id: target for target in scorer.targets if len(target.senses) > 1}
        for tokens in self.sentences:
            targets = [ambiguous[token.id] for token in tokens if token.id in ambiguous]
            if 2 <= len(targets) <= 6 and (words := self.length(tokens)) <= 6:
                yield Short(tokens, targets, words)


def samples(study: Study) -> Section:
    """Describe the data that the experiments run on."""
    setting = (
        f"The dictionary is `{study.lexicon.name}`. Every method is given the corpus's tokens and "
        "lemmas; tags come from pylex's tagger. `random` is what a uniform choice among a "
        "lemma's senses can expect. Intervals are 95% and p-values are paired, both by sentence."
    )
    notes = [setting]
    if study.documents[0].id.startswith("semcor."):
        notes.append(
            "LDOCE and the papers' test sentences are not public, so the sentences are SemCor's, "
            "labelled by people, from documents that no training sees. WordNet's sense order and "
            "counts come from all of SemCor, these documents too, which favours `first-sense`, "
            "`combined` and any method that breaks ties by that order."
        )
    if not study.true_homographs:
        notes.append("**The homographs in this report are only parts of speech.**")
    elif not study.marked:
        notes.append(
            "Homographs are a lemma's parts of speech, split further by the clusters. Where those "
            "are silent, a right tag is a right homograph, which makes that grain easier."
        )
    notes.append("Words are counted as in each paper: in 1993, only those off the stop list.")
    few, many = (sum(s.words for s in pool) for pool in (study.like_1993, study.short))
    old, new = study.of_1993, study.of_1997
    rows = [
        ("1993, paper", 20, 62, 62),
        ("1993, small", len(study.like_1993), few, len(old.small)),
        ("1993, large", len(study.short), many, len(old.large)),
        ("1997, paper", _SENTENCES_1997, _WORDS_1997, None),
        ("1997, small", len(study.like_1997), _count_words(study.like_1997), len(new.small)),
        ("1997, large", len(study.sentences), _count_words(study.sentences), len(new.large)),
    ]
    return Section("Samples", "\n\n".join(notes), ("Sample", "Sentences", "Words", "Scored"), rows)


def targets_of(sentences: Iterable[Short]) -> list[Target]:
    """Return the targets of these short sentences."""
    return [target for sentence in sentences for target in sentence.targets]


def targets_in(sentences: Iterable[list[Given]], targets: Iterable[Target]) -> list[Target]:
    """Return those of the targets that stand in these sentences."""
    ids = {token.id for tokens in sentences for token in tokens}
    return [target for target in targets if target.id in ids]


def _like_1993(short: list[Short]) -> list[Short]:
    pool = random.Random(0).sample(short, len(short))
    # Every word of the paper's sentences was ambiguous and labelled.
    pool.sort(key=lambda sentence: sentence.words - len(sentence.targets))
    return [
        sentence
        for length, count in _LENGTHS_1993.items()
        for sentence in [found for found in pool if len(found.targets) == length][:count]
    ]


def _like_1997(documents: Sequence[Document]) -> list[list[Given]]:
    news = [document for document in documents if document.id.startswith("semcor.br-a")]
    pool, chance = _sentences(news or documents), random.Random(0)
    draws = (chance.sample(pool, min(_SENTENCES_1997, len(pool))) for _ in range(_DRAWS))
    return min(draws, key=lambda draw: abs(_count_words(draw) - _WORDS_1997))


def _sentences(documents: Iterable[Document]) -> list[list[Given]]:
    return [tokens for document in documents for tokens in document.sentences]


def _count_words(sentences: Iterable[list[Given]]) -> int:
    """Count the written words: each part of a multiword, but no marks or clitics."""
    words = (word for tokens in sentences for token in tokens for word in token.text.split())
    return sum(word[0].isalnum() and word != "n't" for word in words)
