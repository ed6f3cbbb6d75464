"""Measure how often a word whose right sense is hidden is told from an ordinary one.

Each labelled word of SemCor's test documents is tagged as it is, and again with its sense's whole
supersense ruled out. The modern senses are left out, so only the doubt itself can catch it.
"""

import argparse
from dataclasses import replace
from math import inf

import numpy as np

import pylex
from pylex import corpora
from pylex.solving.options import Kind
from pylex.solving.outcome import Outcome
from pylex.text import Reader

COST = 0.02


class Hide(pylex.Source):
    """Rules out a supersense at each of some offsets."""

    name = "hide"

    def __init__(self, hidden: dict[int, pylex.Sense]) -> None:
        self.hidden = hidden

    def score(self, sense, token, sentence) -> float:
        """Leave only the senses of the right part of speech and another supersense."""
        right = self.hidden.get(token.start)
        wrong = right and (sense.supersense == right.supersense or sense.pos != right.pos)
        return -inf if wrong else 0


def chances(tagger: pylex.Tagger, text: str, hidden: dict[int, pylex.Sense]) -> dict[int, float]:
    """Return the chance that no sense fits, by offset."""
    sources = [*tagger.pipeline.sources, Hide(hidden)]
    pipeline = replace(tagger.pipeline, lexicon=tagger.lexicon, listed=None, sources=sources)
    found = {}
    for solved in pipeline.run([[Reader(tagger.lexicon).read(text)]]):
        outcome = Outcome(solved, pipeline.unit)
        options, sure = outcome.options, outcome.confidences() / outcome.span_chances().clip(1e-9)
        for option in np.flatnonzero(options.kind == Kind.NO_FIT):
            found[options.passage.spans[options.span[option]].start] = sure[option]
    return found


def main() -> None:
    """Print the share that is caught at a fixed cost, and at the default."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", action="append")
    parser.add_argument("--documents", type=int, default=20)
    args = parser.parse_args()
    for method in args.method or ["contextual"]:
        tagger, ordinary, lacking = pylex.Tagger(method), [], []
        for document in corpora.semcor("test")[:: 20 // args.documents]:
            text, spans = corpora.raw(document)
            right, hidden = {}, {}
            for id, keys in document.gold.items():
                senses = tagger.lexicon.senses(min(keys).partition("%")[0])
                if sense := next((s for s in senses if s.id in keys), None):
                    right[spans[id][0]] = sense
                    peers = (s for s in senses if s[1:3] == sense[1:3])
                    if any(s.supersense != sense.supersense for s in peers):
                        hidden[spans[id][0]] = sense
            ordinary += [p for at, p in chances(tagger, text, {}).items() if at in right]
            lacking += [p for at, p in chances(tagger, text, hidden).items() if at in hidden]
        bar = np.quantile(ordinary, 1 - COST)
        print(
            f"{method}: of {len(lacking):,} hidden senses, {np.mean(lacking > bar):.1%} are caught "
            f"at a cost of {COST:.0%} of {len(ordinary):,} ordinary words; by default "
            f"{np.mean(np.array(lacking) > 0.5):.1%}, at a cost of "
            f"{np.mean(np.array(ordinary) > 0.5):.1%}"
        )


if __name__ == "__main__":
    main()
