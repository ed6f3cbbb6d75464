"""Solving with rival spans and *none*, against plain enumeration of the ways to cover a text."""

import pickle
import random
from collections import defaultdict
from itertools import product

import oracle
import pytest

import pylex
from pylex import Forbid, Pin, Tagger
from pylex.solving.answers import Answers, Display
from pylex.solving.options import Kind
from pylex.text.tokens import Multiword, Reading, Segment, Token

WORDS = ["bank", "account", "bass", "goose", "river", "of"]
PHRASES = ["ice_cream", "scale", "plaintiff"]
TEXTS = [
    "The hot dog panted.",
    "Mr. Baker gave up his podcast.",
    "They put the meeting off until Friday.",
    "The bus stops outside the New York Stock Exchange.",
    "He caught a big fish and looked up the hill.",
    "Apple shares fell after the post went viral.",
    "",
]


def random_sentence(chance, lexicon):
    """Return tokens under multiwords that overlap, some of them with a gap."""

    def token(lemma, place, **more):
        classes = dict.fromkeys(sense.pos for _, sense in lexicon.entry(lemma))
        readings = tuple(Reading(lemma, pos, -chance.random()) for pos in classes)
        pos = "noun" if readings else "preposition"
        return Token(
            lemma, 10 * place, 10 * place + 9, lemma, pos, readings, bool(readings), **more
        )

    words = chance.choices(WORDS, k=chance.randint(2, 4))
    names = [chance.choice([None, None, (0.5, -2.0, -1.0)]) for _ in words]
    tokens = [token(word, n, name=names[n]) for n, word in enumerate(words)]
    coverings = {
        tuple(sorted(chance.sample(range(len(words)), chance.randint(2, min(3, len(words))))))
        for _ in range(chance.randint(1, 3))
    }
    multiwords = [
        Multiword(places, token(chance.choice(PHRASES), places[0]), chance.uniform(-2, 2))
        for places in sorted(coverings)
    ]
    return Segment("".join(word.ljust(10) for word in words), 0, tuple(tokens), tuple(multiwords))


def enumerated(evidence):
    """Return the score of every chain in which each multiword is used whole or not at all."""
    options, total = evidence.options, evidence.total.tolist()
    pairs = defaultdict(float)
    for _, *cells in evidence.pairs():
        for left, right, points in zip(*cells, strict=True):
            pairs[left, right] += points
    variables = map(options.of_variable, range(len(options.places)))
    scores = {}
    for chain in product(*([o for o in own if evidence.allowed[o]] for own in variables)):
        used = defaultdict(list)
        for option in chain:
            used[options.span[option]].append(options.token[option])
        rivals = options.passage.rivals
        if all(tuple(used[span]) == rivals[span].places for span in used.keys() & rivals.keys()):
            links = sum(pairs.get(pair, 0) for pair in product(chain, chain))
            scores[chain] = sum(total[option] for option in chain) + links
    return scores


@pytest.mark.parametrize("constrained", [False, True])
def test_the_best_covering_is_that_of_enumeration(miniature, constrained):
    kinds, multiwords = set(), 0
    for seed in range(80):
        chance = random.Random(seed)
        dice = oracle.Dice(seed, spread=chance.choice([0, 100, 400]))
        pipeline = Tagger(lexicon=miniature, sources=[dice]).pipeline
        segment = random_sentence(chance, miniature)
        rules = []
        if constrained and (
            known := [token for token in segment.tokens if token.lemma in WORDS[:4]]
        ):
            sense = chance.choice(miniature.senses(chance.choice(known).lemma))
            rules = [chance.choice([Pin, Forbid])(sense.lemma, sense, 1)]
        [solved] = pipeline.run([[[segment]]], rules)
        answers = Answers(solved, Display(pipeline.unit, calibrated=True))
        [sentence], chosen = answers.sentences(), answers.outcome.chosen

        scores = enumerated(solved.evidence)
        assert tuple(chosen) == max(scores, key=scores.get), seed
        assert (sentence.score, sentence.chains) == (max(scores.values()), len(scores)), seed
        assert sentence.optimal
        for word in sentence.words:
            senses = (word, *word.alternatives)
            assert sum(each.confidence for each in senses) <= 1.001
            for each in senses:
                assert sum(reason.points for reason in each.reasons) == each.score
        for rule in rules:
            first = next(token for token in segment.tokens if token.lemma == sense.lemma)
            taken = [word.sense for word in sentence.words if word.start == first.start]
            assert (taken == [sense]) == isinstance(rule, Pin), seed
        kinds.update(solved.evidence.options.kind[chosen].tolist())
        multiwords += any(word.lemma in PHRASES for word in sentence.words)
    assert kinds >= {Kind.SENSE, Kind.NAME, Kind.BLANK, Kind.COVERED}
    assert 10 < multiwords < 70


def test_further_chains_are_the_next_best_of_the_same_covering(miniature):
    for seed in range(40):
        pipeline = Tagger(lexicon=miniature, sources=[oracle.Dice(seed, spread=200)]).pipeline
        [solved] = pipeline.run([[[random_sentence(random.Random(seed), miniature)]]], chains=6)
        answers = Answers(solved, Display(pipeline.unit, calibrated=True))
        [sentence], options = answers.sentences(), solved.evidence.options

        def covering(chain, options=options):
            return [(options.span[option], options.kind[option]) for option in chain]

        scores = enumerated(solved.evidence)
        best = covering(max(scores, key=scores.get))
        alike = sorted((s for chain, s in scores.items() if covering(chain) == best), reverse=True)
        assert [sentence.score, *(chain.score for chain in sentence.runners_up)] == alike[:6], seed


def test_every_solver_finds_the_same_covering(default_tagger):
    exhaustive = Tagger(solver="exhaustive")
    for text in TEXTS[:2]:
        assert exhaustive.tag(text) == default_tagger.tag(text)


@pytest.mark.parametrize("options", [{}, {"grain": "supersense"}])
def test_texts_with_doubts_get_in_a_batch_what_they_would_alone(options):
    tagger = Tagger(**options)
    for together, text in zip(tagger.tag_many(TEXTS * 2), TEXTS * 2, strict=True):
        alone = tagger.tag(text)
        assert together == alone
        copied = pickle.loads(pickle.dumps(together))
        for word, same in zip(copied.words, alone.words, strict=True):
            assert (word.reasons, word.alternatives) == (same.reasons, same.alternatives)
            assert sum(reason.points for reason in word.reasons) == word.score


GRAINED = {
    "blick": [
        {"definition": "a stone", "supersense": "noun.object", "homograph": 1, "frequency": 12},
        {"definition": "a song", "supersense": "noun.act", "homograph": 2, "frequency": 11},
        {"definition": "a dance", "supersense": "noun.act", "homograph": 2, "frequency": 11},
        {"definition": "a game", "supersense": "noun.act", "homograph": 2, "frequency": 11},
        {"definition": "a race", "supersense": "noun.act", "homograph": 2, "frequency": 11},
    ]
}


class Level(pylex.Source):
    name = "level"

    def score(self, sense, token, sentence):
        return 30 * (sense.id == "blick.1") + 10 * (sense.id == "blick.3")


@pytest.mark.parametrize("grain", ["supersense", "homograph"])
def test_a_grain_gives_the_best_sense_of_the_likeliest_class(grain):
    others = [source for source in pylex.methods.METHODS["combined"].sources if source != "fit"]
    options = {"lexicon": GRAINED, "without": others, "sources": [Level()]}
    [fine], [coarse] = (
        pylex.disambiguate("A blick.", grain=g, **options).words for g in ("sense", grain)
    )
    assert (fine.sense.id, coarse.sense.id) == ("blick.1", "blick.3")
    rest = sum(other.confidence for other in fine.alternatives)
    assert coarse.confidence == pytest.approx(rest, abs=0.001)
    assert sum(reason.points for reason in coarse.reasons) == coarse.score


def test_a_coarser_grain_is_surer_of_the_same_words(default_tagger):
    text = "The bank raised its interest rates, and the plant cut its staff."
    fine = default_tagger.tag(text).words
    for grain in ("supersense", "homograph"):
        tagger = pickle.loads(pickle.dumps(Tagger(grain=grain)))
        coarse = tagger.tag(text).words
        assert [word.text for word in coarse] == [word.text for word in fine]
        gains = [a.confidence - b.confidence for a, b in zip(coarse, fine, strict=True)]
        assert min(gains) >= 0
        assert max(gains) > 0.05
        assert f"grain:{grain}" in tagger.signature


def test_an_unknown_grain_is_refused():
    with pytest.raises(pylex.PylexError, match=r"no grain 'word'.*supersense"):
        Tagger(grain="word")
