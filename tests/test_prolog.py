"""Plain swipl, with no Python: each plunit file, and constraints as Python has them."""

import json
import random
import subprocess
from pathlib import Path

import pytest

import pylex

SUITES = sorted((Path(__file__).parent / "prolog").glob("*.plt"))


@pytest.mark.parametrize("suite", SUITES, ids=lambda path: path.stem)
def test_plunit(suite, tmp_path):
    strict = ["--on-error=status", "--on-warning=status", "-f", "none"]
    done = subprocess.run(
        ["swipl", *strict, "-g", "run_tests", "-t", "halt", "-l", suite],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
        timeout=120,
    )
    report = done.stdout + done.stderr
    assert done.returncode == 0, report
    assert "passed" in report, report


WORDS = ["bass", "scale", "hook", "pitch", "court"]
DOMAINS = ["music", "Fly fishing", "sport", "baseball"]
ANSWER = """
answer(Words, Constraints) :-
    catch(best_chains(Words, Constraints, 3, Solutions),
          error(pylex(conflict(_)), _),
          Solutions = []),
    findall([Ids, Score],
            ( member(solution(Chain, Score, optimal), Solutions),
              findall(Text, ( member(W-N, Chain), sense(W, N, Id, _, _, _), atom_string(Id, Text) ),
                      Ids) ),
            Answer),
    print(Answer), nl.
"""


def random_dictionary(rng):
    """Return nouns that mostly have domains. Baseball is a branch of sport."""
    stems = ["river", "sound", "ball", "wire", "king", "wave"]
    entries = {
        word: [
            {
                "pos": "noun",
                "definition": " ".join(rng.sample(stems, 2)),
                "domains": rng.sample(DOMAINS, rng.choice([0, 1, 1, 1, 1, 2])),
            }
            for _ in range(rng.randint(1, 3))
        ]
        for word in WORDS
    }
    return entries | {
        "sport": [{"definition": "play", "domains": DOMAINS}],
        "baseball": [{"definition": "a game", "relations": "hypernym:sport.1"}],
        "coach": [{"definition": "a tutor", "domain": "sport", "relations": "domain:sport.1"}],
        "bunt": [{"definition": "a hit", "domain": "baseball", "relations": "domain:baseball.1"}],
    }


def random_constraint(rng, lexicon, tokens):
    """Return a constraint as Python has it, and as Prolog has it."""
    word = rng.choice(WORDS)
    sense = rng.choice(lexicon.senses(word)).id
    places = [f"at({n})" for n, token in enumerate(tokens, 1) if token.startswith(word)]
    names = rng.sample(DOMAINS, rng.randint(1, 2))
    choices = [
        (pylex.Pin(word, sense), f"pin({word}, '{sense}')"),
        (pylex.Forbid(word, sense), f"forbid({word}, '{sense}')"),
        (pylex.Same(word), f"same({word})"),
        (pylex.Domain(*names), f"domain({names})"),
        (pylex.Domain(names[0], strict=True), f"strict_domain('{names[0]}')"),
        *[(pylex.OneSubject(), "one_subject")] * 3,
    ]
    if places:
        choices += [
            (pylex.Pin(word, sense, at=len(places)), f"pin({places[-1]}, '{sense}')"),
            (pylex.Forbid(word, sense, at=1), f"forbid({places[0]}, '{sense}')"),
        ]
    if places[1:]:
        choices.append((pylex.Same(word, at=[1, 2]), f"same([{places[0]}, {places[1]}])"))
    return rng.choice(choices)


def python_answer(tagger, tokens, constraints):
    try:
        result = tagger.tag_tokens([tokens], constraints=constraints, chains=3)
    except pylex.ConstraintError:
        return []
    [sentence] = result.sentences
    chains = [([word.sense for word in sentence.words], sentence.score)]
    chains += [(chain.senses, chain.score) for chain in sentence.runners_up]
    return [[[sense.id for sense in senses], score] for senses, score in chains]


@pytest.mark.parametrize("seed", range(3))
def test_every_constraint_has_one_rule_in_python_and_at_the_prompt(seed, tmp_path):
    rng = random.Random(seed)
    lexicon = pylex.open_lexicon(random_dictionary(rng))
    tagger = pylex.Tagger("chip", lexicon=lexicon)
    goals, expected = [], []
    for _ in range(100):
        words = rng.choices(WORDS, k=rng.randint(2, 4))
        tokens = [word + "s" * (word in ("hook", "court") and rng.random() < 0.5) for word in words]
        pairs = [random_constraint(rng, lexicon, tokens) for _ in range(rng.randint(1, 3))]
        goals.append(f":- answer({tokens}, [{', '.join(term for _, term in pairs)}]).")
        expected.append(python_answer(tagger, tokens, [constraint for constraint, _ in pairs]))
    pylex.export(lexicon, tmp_path / "words.pl")
    (tmp_path / "goals.pl").write_text(ANSWER + "\n".join(goals))
    done = subprocess.run(
        ["swipl", "-g", "consult(goals)", "-t", "halt", "words.pl"],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")
    for goal, line, answer in zip(goals, done.stdout.splitlines(), expected, strict=True):
        assert json.loads(line) == answer, goal
