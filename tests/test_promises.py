"""What the first release stored still opens, and what its manual showed still works."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import pylex

RELEASED = Path(__file__).parent / "released"
PROLOG = Path(__file__).parent.parent / "prolog" / "pylex.pl"


def output(command):
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "json", "jsonl", "pl"])
def test_an_exported_dictionary_opens_whole(ending):
    stored = map(json.loads, (RELEASED / "senses.jsonl").read_text("utf-8").splitlines())
    lexicon = pylex.open_lexicon(RELEASED / f"glossary.{ending}")
    for sense, fields in zip(lexicon, stored, strict=True):
        assert json.loads(json.dumps({name: getattr(sense, name) for name in fields})) == fields


@pytest.mark.parametrize(
    ("program", "load"),
    [
        (RELEASED / "glossary.pl", "true"),
        (PROLOG, "consult(Export)"),
        (PROLOG, "load_lexicon(Export)"),
    ],
    ids=["with its own solver", "consulted", "as facts"],
)
def test_a_prolog_export_runs_in_swipl(program, load):
    goal = (
        f"current_prolog_flag(argv, Arguments), last(Arguments, Export), {load},"
        "bank([_, _, _]), senses(write, [_]), sense(bank, 2, Id, noun, _, _),"
        'disambiguate("The banks and loans.", [domain(law)], Chain, Score), print(Id-Chain-Score)'
    )
    command = ["swipl", "-g", goal, "-t", "halt", program, "--", RELEASED / "glossary.pl"]
    assert output(command) == "'bank/money'-[bank-2,loan-1]-3"


def test_trained_weights_tag_as_they_were_trained_to():
    def words(**options):
        tagger = pylex.Tagger(lexicon=RELEASED / "glossary.csv", **options)
        cues = ["green", "wet", "loud", "angry"]
        return [tagger.tag(f"I met a {cue} blick.").words[0] for cue in cues]

    taught = ["blick/a", "blick/a", "blick/b", "blick/b"]
    trained = words(weights=RELEASED / "weights.npz")
    assert [word.sense.id for word in trained] == taught
    assert all(word.confidence > 0.8 for word in trained)
    assert [word.sense.id for word in words()] != taught


@pytest.mark.parametrize("opened", [False, True])
def test_weights_still_know_a_dictionary_that_now_links_to_wordnet(opened):
    lexicon = pylex.open_lexicon(RELEASED / "keyed.csv") if opened else RELEASED / "keyed.csv"
    tagger = pylex.Tagger(lexicon=lexicon, weights=RELEASED / "keyed.npz")
    for each in (tagger, pickle.loads(pickle.dumps(tagger))):
        words = [each.tag(f"I met a {cue} bank.").words[0] for cue in ("wet", "loud")]
        assert [word.sense.id for word in words] == ["bank%1:17:01::", "bank%1:14:00::"]
        assert all(word.confidence > 0.8 for word in words)
    with pytest.raises(pylex.PylexError, match="another dictionary"):
        pylex.Tagger(weights=RELEASED / "keyed.npz")


def test_a_program_that_follows_the_first_manual_prints_the_same(tmp_path):
    printed = output([sys.executable, RELEASED / "program.py", tmp_path])
    assert printed == (RELEASED / "program.txt").read_text("utf-8")
