"""Decide which answers are right, at the grain of senses, supersenses or homographs."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pylex._support.files import StrPath, read_text
from pylex.corpora import Document, canonical
from pylex.errors import PylexError
from pylex.evaluation import statistics
from pylex.lexicons import Lexicon, open_lexicon
from pylex.lexicons.linking import keyed_sense, sense_key
from pylex.lexicons.sense import Sense
from pylex.solving.grains import find_grain
from pylex.text import Given

Answers = Mapping[str, str]
"""The id of the sense chosen for each target that was answered."""

Clusters = Mapping[str, int]


class Target(NamedTuple):
    """A labelled word; `senses` are those of its lemma, in every part of speech."""

    id: str
    token: Given
    sentence: list[Given]
    test_set: str
    keys: frozenset[str]
    gold: tuple[Sense, ...]
    senses: tuple[Sense, ...]

    @property
    def pos(self) -> str | None:
        """The part of speech of the gold sense."""
        return self.gold[0].pos if self.gold else None

    @property
    def peers(self) -> tuple[Sense, ...]:
        """The senses in the right part of speech, in the dictionary's order."""
        return tuple(sense for sense in self.senses if sense.pos == self.pos)


class Scorer:
    """The targets of a corpus that count at one grain, and the judge of answers to them.

    Raises PylexError if no target counts.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        lexicon: Lexicon,
        *,
        grain: str = "sense",
        clusters: Clusters | None = None,
    ) -> None:
        find_grain(grain)
        self.lexicon, self.grain, self._clusters = lexicon, grain, clusters or {}
        # In WordNet itself, a key that is not an id links to nothing.
        self._linked = any(layer.linked and layer.name != "wordnet" for layer in lexicon.layers)
        labelled = [target for document in documents for target in self._targets(document)]
        self.unknown = [target for target in labelled if not target.gold]
        if len(self.unknown) == len(labelled):
            raise PylexError(
                f"No gold sense of the corpus is in the lexicon {lexicon.name}. "
                "Give the lexicon that the corpus was labelled with, and write a space in a "
                "sense's id as _."
            )
        self.targets = list(filter(self._counts, labelled))
        if not self.targets:
            need = "a supersense" if grain == "supersense" else "more than one homograph"
            raise PylexError(
                f"No target has {need} in {lexicon.name}. To score by {grain}, use a lexicon "
                f"that marks {grain}s."
            )

    def label(self, sense: Sense) -> Hashable:
        """Return what senses share if they are the same at this grain."""
        if self.grain != "homograph":
            return sense.id if self.grain == "sense" else sense.supersense
        if sense.homograph is not None:
            return sense.lemma, sense.homograph
        return sense.lemma, sense.pos, self._clusters.get(sense.id)

    def sense(self, token: Given, key: str) -> Sense | None:
        """Return the token's sense with this id, or the one that a WordNet 3.0 key links to."""
        key = canonical(key)
        for sense in self._candidates(token, key):
            if key in (canonical(sense.id), sense_key(sense.id)):
                return sense
        if self._linked and sense_key(key) and (keyed := keyed_sense(open_lexicon(), key)):
            return next(
                (s for s in self._candidates(token, key) if s.concept == keyed.concept), None
            )
        return None

    def right(self, target: Target, key: str | None) -> bool:
        """Say whether an answer matches any of the target's gold senses."""
        if key is None:
            return False
        if self.grain == "sense":
            return canonical(key) in target.keys or any(key == sense.id for sense in target.gold)
        sense = self.sense(target.token, key)
        return sense is not None and self.label(sense) in map(self.label, target.gold)

    def score(self, answers: Answers, targets: Iterable[Target] | None = None) -> statistics.Score:
        """Score answers to every target, or to some."""
        return statistics.summarise(self._tally(answers, targets))

    def recall(self, answers: Answers, targets: Sequence[Target]) -> float:
        """Return the percentage of these targets that were answered rightly."""
        right = sum(self.right(target, answers.get(target.id)) for target in targets)
        return statistics.percentage(right, len(targets))

    def compare(
        self, first: Answers, second: Answers, targets: Sequence[Target] | None = None
    ) -> float:
        """Return the p-value of the difference in F1 between two sets of answers."""
        return statistics.paired_test(self._tally(first, targets), self._tally(second, targets))

    def chance(self, targets: Sequence[Target]) -> float:
        """Return the percentage that a random choice among each lemma's senses can expect."""
        expected = sum(
            self.right(target, sense.id) / len(target.senses)
            for target in targets
            for sense in target.senses
        )
        return statistics.percentage(expected, len(targets))

    def _tally(self, answers: Answers, targets: Iterable[Target] | None) -> statistics.Tally:
        rows: dict[int, list[int]] = {}
        for target in self.targets if targets is None else targets:
            row = rows.setdefault(id(target.sentence), [0, 0, 0])
            row[0] += self.right(target, answers.get(target.id))
            row[1] += target.id in answers
            row[2] += 1
        return np.array(list(rows.values()) or [[0, 0, 0]])

    def _targets(self, document: Document) -> Iterator[Target]:
        test_set = document.id.rpartition(".")[0]
        for sentence in document.sentences:
            for token in sentence:
                if token.id is not None and (keys := document.gold.get(token.id)):
                    gold = tuple(filter(None, (self.sense(token, key) for key in sorted(keys))))
                    senses = self._entry(gold[0].lemma) if gold else ()
                    yield Target(token.id, token, sentence, test_set, keys, gold, senses)

    def _counts(self, target: Target) -> bool:
        if self.grain == "homograph":
            return len(set(map(self.label, target.senses))) > 1
        return self.grain == "sense" or any(sense.supersense for sense in target.gold)

    def _candidates(self, token: Given, key: str) -> Iterator[Sense]:
        # A sense key names its lemma, which is not always the one that the corpus gives.
        yield from self._entry(key.partition("%")[0])
        yield from self._entry(token.lemma or token.text)
        yield from self.lexicon.senses(token.text)

    def _entry(self, lemma: str) -> tuple[Sense, ...]:
        return tuple(sense for _, sense in self.lexicon.entry(self.lexicon.fold(lemma)))


def read_clusters(path: StrPath) -> Clusters:
    """Return each sense's homograph within its word, from a file laid out as ChainNet's.

    Raises PylexError if it is laid out otherwise.
    """
    try:
        clusters = {
            canonical(key): number
            for word in json.loads(read_text(path))["content"]
            for number, cluster in enumerate(word["clusters"])
            if isinstance(cluster, list)
            for key in cluster
        }
    except json.JSONDecodeError as error:
        raise PylexError(f"{path}, line {error.lineno}: not JSON ({error.msg}).") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        clusters = {}
    if not clusters:
        raise PylexError(
            f"{path} holds no homograph clusters. It must be JSON like ChainNet's: "
            '{"content": [{"clusters": [["bank%1:14:00::", …], …]}, …]}.'
        )
    return clusters
