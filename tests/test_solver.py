"""Every solver against a brute force that is written from the scores' definitions."""

import itertools
import random

import pytest

from pylex.errors import PylexError
from pylex.solving.bridge import Problem, solve


def random_problem(rng, most_words=6):
    sizes = [rng.randint(1, 4) for _ in range(rng.randint(0, most_words))]
    spread, forbidden = rng.choice([0, 1, 3, 300]), rng.choice([0, 0, 0.1, 0.3])
    scale = rng.choice([1, 1, 100])

    def row(size, spread):
        cells = [scale * rng.randint(-spread, spread) for _ in range(size)]
        return [None if rng.random() < forbidden else cell for cell in cells]

    def span():
        first = rng.choice([0, rng.randint(0, len(sizes))])
        covered = sizes[first : rng.choice([None, None, -1])]
        stems = [[rng.sample("abcdefghijkl", rng.randint(0, 4)) for _ in range(n)] for n in covered]
        return first, stems

    density = rng.choice([0, 0, 0.4, 1])
    pairs = [
        (i, j, [row(sizes[j], spread + 1) for _ in range(sizes[i])])
        for i, j in itertools.combinations(range(len(sizes)), 2)
        for _ in range(rng.choice([1, 1, 2]))
        if rng.random() < density
    ]
    overlaps = [
        (scale * rng.choice([1, 1, 1, 2, 0, -1]), *span()) for _ in range(rng.choice([0, 1, 1, 2]))
    ]
    repeats = []
    for _ in range(rng.choice([0, 0, 1])):
        (first, stems), heaviest = span(), rng.choice([1, 5])
        weights = [[scale * rng.randint(1, heaviest) for _ in word] for word in stems]
        repeats.append((first, weights, stems))
    return Problem([row(size, spread) for size in sizes], pairs, overlaps, repeats)


def factor_scores(problem, chain):
    for weight, first, stems in problem.overlaps:
        chosen = [set(word[n]) for word, n in zip(stems, chain[first:], strict=False)]
        yield weight * sum(len(a & b) for a, b in itertools.combinations(chosen, 2))
    for first, weights, stems in problem.repeats:
        holders = {}
        for word, weight, n in zip(stems, weights, chain[first:], strict=False):
            for stem in word[n]:
                holders.setdefault(stem, []).append(weight[n])
        yield sum(sum(held) - max(held) for held in holders.values())


def score(problem, chain):
    cells = [points[n] for points, n in zip(problem.points, chain, strict=True)]
    cells += [rows[chain[i]][chain[j]] for i, j, rows in problem.pairs]
    return None if None in cells else sum(cells) + sum(factor_scores(problem, chain))


def ranking(problem):
    chains = itertools.product(*(range(len(points)) for points in problem.points))
    scored = [(list(chain), score(problem, chain)) for chain in chains]
    return sorted((pair for pair in scored if pair[1] is not None), key=lambda pair: -pair[1])


def sentence(rng, length):
    """Return a problem like a real sentence's, with headwords, repeated words and many ties."""
    heads = "abcdefgh"
    entries = [
        [sorted({head, *rng.sample(heads + "ijklmnopqrstuv", 3)}) for _ in range(rng.randint(1, 4))]
        for head in heads
    ]
    stems = rng.choices(entries, k=length)
    points = [[None if n and rng.random() < 0.03 else 0 for n in range(len(w))] for w in stems]
    return Problem(points, overlaps=[(100, 0, stems)])


def cowie(rng, problem):
    """Return a sentence under Cowie's score, with the same weights for the same word."""
    [(_, _, stems)], heaviest = problem.overlaps, rng.choice([1, 4])
    weights = {str(word): [rng.randint(1, heaviest) for _ in word] for word in stems}
    return Problem(problem.points, repeats=[(0, [weights[str(word)] for word in stems], stems)])


@pytest.fixture(scope="module")
def cases():
    rng = random.Random(1993)
    problems = [random_problem(rng) for _ in range(450)]
    problems += [sentence(rng, rng.randint(2, 6)) for _ in range(150)]
    problems += [cowie(rng, sentence(rng, rng.randint(2, 6))) for _ in range(150)]
    rng.shuffle(problems)
    return [(problem, ranking(problem)) for problem in problems]


@pytest.mark.parametrize(
    ("solver", "chains", "count"),
    [("clpfd", 1, 750), ("clpfd", 5, 300), ("exhaustive", 5, 200), ("literal", 2, 25)],
)
def test_exact_solvers_rank_chains_as_brute_force_does(cases, solver, chains, count):
    for problem, ranked in cases[:count]:
        [solutions] = solve([problem], solver=solver, chains=chains)
        assert [(s.chain, s.score) for s in solutions] == ranked[:chains], problem
        assert all(s.optimal for s in solutions)


def test_annealing_scores_truly_and_nearly_always_finds_the_optimum(cases):
    easy = [(p, ranked) for p, ranked in cases if ranked and "None" not in str(p.pairs)]
    answers = solve([problem for problem, _ in easy], solver="annealing")
    hits = 0
    for (problem, ranked), [solution] in zip(easy, answers, strict=True):
        assert solution.score == score(problem, solution.chain)
        assert solution.optimal == (len(ranked) == 1)
        hits += solution.score == ranked[0][1]
    assert hits > 0.9 * len(easy)


def test_reasons_add_up_and_predict_each_change_of_sense(cases):
    for problem, ranked in cases[:200]:
        if not ranked:
            continue
        [[solution]] = solve([problem])
        chain = solution.chain
        totals = list(factor_scores(problem, chain))
        firsts = [f[1] for f in problem.overlaps] + [f[0] for f in problem.repeats]
        assert [sum(link[2] for link in links) for _, links in solution.explained] == totals
        for k, (first, (points, _)) in enumerate(zip(firsts, solution.explained, strict=True)):
            for i, word in enumerate(points, first):
                for n, gain in enumerate(word):
                    changed = list(factor_scores(problem, [*chain[:i], n, *chain[i + 1 :]]))
                    assert changed[k] - totals[k] == gain - word[chain[i]]


def frustrated(rng, words, senses=3, spread=1):
    """Return random tables on every pair, which leave the bound loose and need labeling."""
    pairs = [
        (i, j, [[rng.randint(0, spread) for _ in range(senses)] for _ in range(senses)])
        for i, j in itertools.combinations(range(words), 2)
    ]
    return Problem([[0] * senses] * words, pairs)


def test_labeling_keeps_the_optimum_and_the_tie_rule():
    rng = random.Random(7)
    problems = [frustrated(rng, 7, spread=rng.choice([1, 1, 50])) for _ in range(40)]
    assert solve(problems) == solve(problems, solver="exhaustive")


def test_a_spent_budget_gives_a_true_score_but_no_proof():
    problem = frustrated(random.Random(2), 12)
    [[best]] = solve([problem])
    assert best.optimal
    for budget in (0, 2000, 5000):
        [[found]], [[again]] = solve([problem], budget=budget), solve([problem], budget=budget)
        assert found == again
        assert not found.optimal
        assert found.score == score(problem, found.chain) <= best.score


def test_unproved_chains_still_come_best_first():
    [found] = solve([frustrated(random.Random(2), 12, spread=50)], chains=6, budget=0)
    assert not any(s.optimal for s in found)
    assert len(found) == 6
    assert found == sorted(found, key=lambda s: (-s.score, s.chain))


def test_a_long_document_has_a_budget_to_match():
    rng = random.Random(3)
    parts = [sentence(rng, 10) for _ in range(200)]
    points = [word for part in parts for word in part.points]
    overlaps = [(100, 10 * n, part.overlaps[0][2]) for n, part in enumerate(parts)]
    [[whole]] = solve([Problem(points, overlaps=overlaps)], budget=10_000)
    assert whole.optimal
    assert whole.chain == [n for [solution] in solve(parts) for n in solution.chain]


def test_a_word_said_many_times_needs_no_search():
    word = [["a", "b"], ["b", "c", "d"], ["a", "d", "e"]]
    points, stems = [[0] * 3] * 50, [word] * 50
    problems = [
        Problem(points, overlaps=[(1, 0, stems)]),
        Problem(points, repeats=[(0, [[1] * 3] * 50, stems)]),
    ]
    found = [(s.chain, s.score, s.optimal) for [s] in solve(problems, budget=0)]
    assert found == [([1] * 50, 3 * 50 * 49 // 2, True), ([1] * 50, 3 * 49, True)]


def test_no_chain_found_is_not_called_unsatisfiable():
    differ = [[None if a == b else 0 for a in range(5)] for b in range(5)]
    pigeons = Problem(
        [[0] * 5] * 6, [(*pair, differ) for pair in itertools.combinations(range(6), 2)]
    )
    assert solve([pigeons]) == [[]]
    for options in ({"budget": 0}, {"solver": "annealing"}, {"solver": "literal", "budget": 9}):
        with pytest.raises(PylexError, match="ended before it found"):
            solve([pigeons], **options)


def test_annealing_respects_forbidden_pairs():
    same = [[0 if a == b else None for a in range(3)] for b in range(3)]
    [[found]] = solve([Problem([[9, 1, 0], [None, 1, 5]], [(0, 1, same)])], solver="annealing")
    assert found.chain == [2, 2]


def test_annealing_follows_its_seed_alone():
    problem = frustrated(random.Random(4), 30, senses=8)
    first, again = solve([problem, problem], solver="annealing", seed=1)
    assert first == again
    assert first != solve([problem], solver="annealing", seed=2)[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"solver": "exhaustive"}, "would try 10,000,000,000 chains"),
        ({"solver": "annealing", "chains": 2}, "only one chain"),
    ],
)
def test_refusals_say_why(options, message):
    with pytest.raises(PylexError, match=message):
        solve([Problem([[0] * 10] * 10)], **options)


def test_points_beyond_64_bits_stay_exact():
    big = 10**30
    [[found]] = solve([Problem([[big, 0], [0, 0]], [(0, 1, [[0, None], [0, big + 1]])])])
    assert (found.chain, found.score) == ([1, 1], big + 1)
