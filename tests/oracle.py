"""Random knowledge sources, and the best chains under them by plain enumeration."""

import random
from itertools import combinations, product
from math import inf

from pylex import Method, Source, Tagger

WORDS = ("bank", "account", "bass", "scale", "note", "goose", "plaintiff", "overdraft")


class Dice(Source):
    """Few distinct values, so that ties are common."""

    name = "dice"

    def __init__(self, seed, *, spread=3, forbids=False):
        self.seed, self.spread, self.forbids = seed, spread, forbids

    def score(self, sense, token, sentence):
        return self.at(sense, token.start)

    def at(self, sense, start):
        return random.Random(f"{self.seed} {sense.id} {start}").randint(-self.spread, self.spread)

    def link(self, sense, other):
        values = [0, 0, 0, 0, -2, -1, 1, 2, *[-inf] * self.forbids]
        return random.Random(f"{self.seed} {sense.id} {other.id}").choice(values)


def tagger(lexicon, dice, *, overlap=False):
    sources = (dice, "overlap") if overlap else (dice,)
    return Tagger(Method("random", sources, every_word=True), lexicon=lexicon)


def text_of(sentences):
    return "\n\n".join(" ".join(words) for words in sentences)


def ranked(lexicon, dice, sentences, *, overlap=False, holds=lambda chain: True):
    """Return each chain of the whole text that holds, with its score: the best and earliest first.

    A chain is a tuple of senses for each sentence.
    """
    start, scored = 0, []
    for words in sentences:
        options = []
        for word in words:
            options.append([(sense, dice.at(sense, start)) for sense in lexicon.senses(word)])
            start += len(word) + 1
        start += 1
        scored.append([])
        for choice in product(*options):
            senses, points = zip(*choice, strict=True)
            links = (
                dice.link(a, b) + overlap * len(set(a.stems) & set(b.stems))
                for a, b in combinations(senses, 2)
            )
            scored[-1].append((senses, sum(points) + sum(links)))
    chains = (zip(*choice, strict=True) for choice in product(*scored))
    found = [(chain, sum(scores)) for chain, scores in chains if holds(chain)]
    return sorted((pair for pair in found if pair[1] > -inf), key=lambda pair: -pair[1])


def chain_of(result):
    return tuple(tuple(word.sense for word in sentence.words) for sentence in result.sentences)


def chains_of(sentence):
    best = (tuple(word.sense for word in sentence.words),), sentence.score
    return [best, *(((chain.senses,), chain.score) for chain in sentence.runners_up)]
