import argparse
import pickle
import random
from itertools import combinations

import oracle
import pytest

from pylex import ConstraintError, Domain, Forbid, OneSubject, Pin, Same, Tagger
from pylex.cli import constraints as options
from pylex.cli import main

FILLER = "Nothing that the lexicon knows is said in this sentence.\n\n" * 800


def ids(tagger, text, *constraints):
    return " ".join(word.sense.id for word in tagger.tag(text, constraints=constraints).words)


@pytest.mark.parametrize(
    ("text", "constraints", "expected"),
    [
        ("bass scale", [], "bass.1 scale.1"),
        ("bass scale", [Pin("bass", "bass.2")], "bass.2 scale.2"),
        ("bass scale", [Forbid("scale", "scale.1")], "bass.2 scale.2"),
        ("Geese and a GOOSE", [Pin("goose", "goose.2")], "goose.2 goose.2"),
        ("Geese and a goose", [Pin("Geese", "goose.2")], "goose.2 goose.2"),
        ("Geese. A goose.", [Pin("goose", "goose.2", at=2)], "goose.1 goose.2"),
        ("A goose. Geese.", [Forbid("geese", "goose.1", at=1)], "goose.1 goose.2"),
        ("Two ice creams", [Pin("Ice-cream", "ice_cream.2")], "ice_cream.2"),
        ("Two ice creams", [Pin("cream", "cream.1")], "ice_cream.1"),
        ("They banked. A bank.", [Pin("bank", "bank.3")], "bank.4 bank.3"),
        ("goose", [Pin("bank", "bank.2"), Forbid("bank", "bank.1"), Same("bank")], "goose.1"),
        ("River bank. Bank overdraft.", [], "river.1 bank.1 bank.2 overdraft.1"),
        ("River bank. Bank overdraft.", [Same("bank")], "river.1 bank.1 bank.1 overdraft.1"),
        ("They banked. A bank.", [Same("bank")], "bank.4 bank.4"),
        ("bass scale", [Domain("Fishing")], "bass.2 scale.2"),
        ("bass scale", [Domain("law")], "bass.1 scale.3"),
        ("a bank", [Domain("aviation")], "bank.1"),
        ("a bank", [Domain("aviation", strict=True)], "bank.3"),
        ("bass scale", [Domain("law", "fishing")], "bass.2 scale.2"),
        ("overdraft scale", [OneSubject()], "overdraft.1 scale.3"),
        ("plaintiff overdraft note", [OneSubject()], "plaintiff.1 overdraft.1 note.2"),
        ("", [OneSubject(), Domain("law"), Same("bank")], ""),
    ],
)
def test_the_rest_is_solved_around_a_constraint(small_tagger, text, constraints, expected):
    assert ids(small_tagger, text, *constraints) == expected


def test_a_word_of_an_earlier_result_names_its_occurrence(small_tagger):
    word = small_tagger.tag("Geese. A goose.").words[1]
    pin = Pin(word.lemma, word.alternatives[0].sense, at=word)
    assert ids(small_tagger, "Geese. A goose.", pin) == "goose.1 goose.2"
    with pytest.raises(ConstraintError, match="no 'goose' at offset 9"):
        ids(small_tagger, "A goose.", pin)


def test_constraints_overrule_the_text_stage(miniature):
    tagger = Tagger("wilks-stevenson", lexicon=miniature)
    assert ids(tagger, "They will go.") == ""
    assert ids(tagger, "They will go.", Pin("will", "will.2", at=1)) == "will.2"
    assert ids(tagger, "On the scale.", Pin("scale", "scale.4")) == "scale.4"
    tagged = [[("scale", "VB")], [("scale", "NN")]]
    first, second = tagger.tag_tokens(tagged, constraints=[Same("scale")]).words
    assert first.sense == second.sense


def test_occurrences_are_counted_and_tied_across_passages(small_tagger):
    text = f"A bank by the river.\n\n{FILLER}The bank account has an overdraft."
    assert ids(small_tagger, text).startswith("bank.1 river.1 bank.2")
    assert ids(small_tagger, text, Same("bank")).startswith("bank.2 river.1 bank.2")
    assert ids(small_tagger, text, Pin("bank", "bank.3", at=2)).startswith("bank.1 river.1 bank.3")


def test_whatever_was_tagged_can_be_pinned_as_written(chip_tagger):
    text = "She gave up her knick-knacks, T-shirts and the U.S. geese."
    words = chip_tagger.tag(text).words
    pins = [Pin(word.text, word.sense, at=word) for word in words]
    assert ids(chip_tagger, text, *pins) == " ".join(word.sense.id for word in words)


def test_a_domain_includes_its_branches(chip_tagger):
    [word] = chip_tagger.tag("shortstops", constraints=[Domain("sport", strict=True)]).words
    assert "baseball" in word.sense.domains


def test_a_domain_does_not_turn_a_noun_into_a_verb():
    senses = [
        {"pos": "noun", "domain": "fishing", "definition": "a fish"},
        {"pos": "verb", "definition": "to complain"},
    ]
    lexicon = {"carp": senses, "writ": [{"domain": "law", "definition": "an order"}]}
    tagger = Tagger("chip-pos", lexicon=lexicon)
    assert tagger.tag_tokens([[("carp", "NN")]], constraints=[Domain("law")]).words[0].pos == "noun"


@pytest.mark.parametrize(
    ("text", "constraints", "message"),
    [
        ("bass", [Pin("bass", "bass.9")], r"(?s)no sense 'bass.9'.*bass.1 .*bass.2  a fish"),
        ("bass", [Forbid("bass", "bank.1")], "no sense 'bank.1'"),
        ("bass", [Same("bsas")], "no word 'bsas'"),
        ("bass", [Pin("bass", "bass.1", at=2)], "no occurrence 2 of 'bass'.*only 1"),
        ("bass", [Pin("bank", "bank.1", at=1)], "has none"),
        ("banked", [Pin("bank", "bank.1", at=1)], "'banked', which is not a form of the noun"),
        ("An ice cream and cream", [Pin("cream", "cream.1", at=1)], "part of 'ice cream'"),
        ("bass", [Domain("musik")], "no domain 'musik'.* are music"),
        ("bass", ["bass=bass.1"], "not a constraint"),
        ("bass", [OneSubject], "not a constraint"),
        ("river", [Forbid("river", "river.1")], r"cannot hold.*: Forbid\('river', 'river.1'\)\.$"),
        (
            "bass scale goose",
            [Pin("bass", "bass.1"), Pin("goose", "goose.1"), OneSubject(), Pin("scale", "scale.2")],
            r": Pin\('bass', 'bass.1'\), OneSubject\(\), Pin\('scale', 'scale.2'\)\.$",
        ),
    ],
)
def test_errors_name_the_cause(small_tagger, text, constraints, message):
    with pytest.raises(ConstraintError, match=message):
        small_tagger.tag(text, constraints=constraints)


def test_a_lexicon_without_domains_says_so():
    with pytest.raises(ConstraintError, match="gives no sense a domain"):
        Tagger("chip", lexicon={"bass": ["a fish"]}).tag("bass", constraints=[Domain("law")])


@pytest.mark.parametrize(
    "make", [lambda: Pin("a", "b", at=0), lambda: Same("a", at=[1]), lambda: Domain(["law"])]
)
def test_a_malformed_constraint_is_refused_at_once(make):
    with pytest.raises(ConstraintError):
        make()


def test_constraints_are_values():
    made = [Pin("a", "b", 1), Forbid("a", "b", 1), Same("a", [1, 2]), Domain("c"), OneSubject()]
    assert pickle.loads(pickle.dumps(made)) == made
    assert len({*made, *made}) == 5


def random_constraint(chance, lexicon, words):
    word = chance.choice(words)
    numbers = range(1, words.count(word) + 1)
    sense, at = chance.choice(lexicon.senses(word)).id, chance.choice([None, *numbers])
    return chance.choice(
        [
            Pin(word, sense, at),
            Forbid(word, sense, at),
            Same(word, chance.sample(numbers, 2) if at and len(numbers) > 1 else ()),
            Same(word),
            Domain("music", "finance"),
            OneSubject(),
        ]
    )


def holds(constraint, chain):
    senses = [sense for sentence in chain for sense in sentence]
    own = [sense for sense in senses if sense.lemma == getattr(constraint, "word", None)]
    match constraint:
        case Pin(sense=id, at=at):
            return all(sense.id == id for sense in (own[at - 1 : at] if at else own))
        case Forbid(sense=id, at=at):
            return all(sense.id != id for sense in (own[at - 1 : at] if at else own))
        case Same(at=at):
            return len({own[n - 1] for n in at} or set(own)) == 1
        case Domain(names=names):
            return all(set(sense.domains) & set(names) for sense in senses if sense.domains)
    subjects = ([set(sense.domains) for sense in sentence if sense.domains] for sentence in chain)
    return all(a & b for sentence in subjects for a, b in combinations(sentence, 2))


@pytest.mark.parametrize("overlap", [False, True])
@pytest.mark.parametrize("lengths", [(4,), (2, 3), (2, 1, 2)])
def test_constrained_chains_and_conflicts_agree_with_exhaustive_search(miniature, lengths, overlap):
    conflicts = 0
    for seed in range(60):
        chance, dice = random.Random(f"{seed} {lengths}"), oracle.Dice(seed, spread=2)
        vocabulary = chance.sample(["bank", "account", "scale", "note"], 3)
        sentences = [chance.choices(vocabulary, k=length) for length in lengths]
        words = [word for sentence in sentences for word in sentence]
        given = [random_constraint(chance, miniature, words) for _ in range(chance.randint(1, 6))]
        tagger, text = oracle.tagger(miniature, dice, overlap=overlap), oracle.text_of(sentences)
        every = oracle.ranked(miniature, dice, sentences, overlap=overlap)

        def under(constraints, every=every):
            return [pair for pair in every if all(holds(each, pair[0]) for each in constraints)]

        if expected := under(given):
            result = tagger.tag(text, constraints=given)
            assert (oracle.chain_of(result), result.score) == expected[0]
            assert result.optimal
            if len(sentences) == 1:
                [sentence] = tagger.tag(text, constraints=given, chains=12).sentences
                assert oracle.chains_of(sentence) == expected[:12]
                assert sentence.chains == len(expected)
            continue
        conflicts += 1
        with pytest.raises(ConstraintError) as error:
            tagger.tag(text, constraints=given)
        named = {each for each in given if repr(each) in str(error.value)}
        assert not under(named)
        assert all(under(named - {each}) for each in named)
    assert conflicts


def parsed(*argv):
    parser = argparse.ArgumentParser()
    options.add_arguments(parser)
    return options.from_arguments(parser.parse_args(argv))


def test_options_state_every_constraint():
    assert parsed(
        *("--pin", "ice cream = a=b", "--forbid", "C#@2=c.1", "--same", "bank", "--same", "go@1,3"),
        *("--domain", "law", "--domain", "music", "--strict-domain", "--one-subject"),
    ) == [
        Pin("ice cream", "a=b"),
        Forbid("C#", "c.1", at=2),
        Same("bank"),
        Same("go", at=(1, 3)),
        Domain("law", "music", strict=True),
        OneSubject(),
    ]


@pytest.mark.parametrize("option", ["--pin=bank", "--forbid==x", "--pin=a@0=x", "--strict-domain"])
def test_a_malformed_option_is_refused(option):
    with pytest.raises(ConstraintError):
        parsed(option)


def test_the_command_counts_occurrences_through_a_long_file(tmp_path, capsys):
    filler = "Xqzt vlorp, of the zzyx.\n\n" * 1800
    (tmp_path / "long.txt").write_text(f"A bank.\n\n{filler}A bank.")
    argv = ["tag", "--method", "chip", "-i", str(tmp_path / "long.txt"), "--format", "jsonl"]
    assert main([*argv, "--pin", "bank@2=bank%1:06:00::"]) == 0
    first, *_, last = capsys.readouterr().out.splitlines()
    assert "bank%1:06:00::" in last
    assert "bank%1:06:00::" not in first
    assert main([*argv, "--pin", "bank@2=bank%1:06:00::", "--same", "bank"]) == 0
    assert capsys.readouterr().out.count("bank%1:06:00::") == 2


@pytest.mark.parametrize("gap", [",", "."])
def test_a_method_that_anneals_still_finds_the_best_shared_sense(miniature, gap):
    text = f"A bank account{gap} A bank overdraft."
    words = Tagger("cowie", lexicon=miniature).tag(text, constraints=[Same("bank")]).words
    assert words[0].sense == words[2].sense != miniature.senses("bank")[0]


def test_many_shared_senses_in_one_sentence_are_counted(chip_tagger):
    words = ["run", "break", "cut", "play", "make"]
    result = chip_tagger.tag(", ".join(words * 2), constraints=[Same(word) for word in words])
    assert result.chains == chip_tagger.tag(", ".join(words)).chains


def test_a_long_tie_is_pruned_or_else_refused(default_tagger, chip_tagger):
    text = "They run it. " * 700
    result = default_tagger.tag(text, constraints=[Same("run")])
    assert result.optimal
    assert len({word.sense for word in result.words}) == 1
    with pytest.raises(ConstraintError, match="too many occurrences"):
        chip_tagger.tag(text, constraints=[Same("run")])
