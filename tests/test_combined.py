"""The default method on real WordNet, and on dictionaries that it was not trained on."""

import gc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import pylex
from pylex import corpora
from pylex._support.files import LEXICON
from pylex._support.memory import collector_paused
from pylex.evaluation import evaluate
from pylex.features import syntax, vectors
from pylex.features.arrays import distinct
from pylex.features.context import Context
from pylex.features.derived import search
from pylex.methods import METHODS

GLOSSARY = LEXICON / "glossary.csv"


def word(tagger, text, wanted):
    return next(word for word in tagger.tag(text).words if word.text == wanted)


@pytest.fixture(scope="module")
def held_out():
    return corpora.semcor("test")[:5]


@pytest.mark.parametrize(
    ("text", "wanted", "supersense"),
    [
        ("The pitcher threw a fast ball to the catcher.", "pitcher", "noun.person"),
        ("She poured lemonade from the pitcher into a glass.", "pitcher", "noun.artifact"),
        ("A crane lifted the steel beam onto the roof.", "crane", "noun.artifact"),
        ("The crane waded through the marsh and spread its wings.", "crane", "noun.animal"),
        ("We flew to China.", "China", "noun.location"),
        ("She broke the china and the glasses.", "china", "noun.artifact"),
    ],
)
def test_context_chooses_the_sense(default_tagger, text, wanted, supersense):
    assert word(default_tagger, text, wanted).supersense == supersense


def test_a_noun_without_context_is_not_taken_for_a_verb(default_tagger):
    nouns = ["bank", "plant", "interest", "mouse", "school", "market", "paper"]
    assert {result.words[0].pos for result in default_tagger.tag_many(nouns)} == {"noun"}


def test_it_beats_the_first_sense_and_is_calibrated(default_tagger, held_out):
    ours, baseline = evaluate([default_tagger], held_out)
    assert ours.scores["all"].f1 > baseline.scores["all"].f1 + 2
    assert ours.calibration_error < 0.05


def test_reasons_name_the_words_responsible(default_tagger):
    bank = word(default_tagger, "Reeds grow along the bank of the river.", "bank")
    reasons = {reason.source: reason for reason in bank.reasons}
    assert "river" in reasons["definitions"].words
    assert sum(reason.points for reason in bank.reasons) == bank.score
    total = bank.confidence + sum(other.confidence for other in bank.alternatives)
    assert 0.9 < total < 1


def speakers(tagger, document):
    words = tagger.tag(corpora.raw(document)[0][:3000]).words
    return {reason.source for word in words for reason in word.reasons}


@pytest.mark.parametrize(
    "source", sorted(set(METHODS["combined"].sources) - {"glossary", "concepts", "fit"})
)
def test_each_source_speaks_and_can_be_switched_off(default_tagger, held_out, source):
    assert source in speakers(default_tagger, held_out[0])
    assert source not in speakers(pylex.Tagger(without=[source]), held_out[0])


@pytest.mark.parametrize("source", METHODS["combined"].optional)
def test_an_optional_source_speaks_only_when_asked(default_tagger, held_out, source):
    assert source not in speakers(default_tagger, held_out[0])
    assert source in speakers(pylex.Tagger(sources=[source]), held_out[0])
    assert pylex.Tagger(without=[source]).signature == default_tagger.signature


def test_without_the_fit_some_sense_is_always_chosen(default_tagger):
    text = "It was a viral video on social media."
    assert [word.text for word in default_tagger.tag(text).unmatched][:1] == ["viral"]
    assert word(pylex.Tagger(without=["fit"]), text, "viral").pos == "adjective"


def test_other_occurrences_lend_their_sense(default_tagger):
    text = "The crane waded through the marsh and spread its wings. We watched the crane."
    with_it, without = (
        tagger.tag(text).words[-1]
        for tagger in (default_tagger, pylex.Tagger(without=["discourse"]))
    )
    assert with_it.sense == without.sense
    assert with_it.confidence > without.confidence


def test_the_1997_proposal_reads_nothing_that_a_corpus_taught():
    tagger = pylex.Tagger("wilks-stevenson-full")
    text = "The plant hired more workers and raised their pay."
    before = tagger.tag(text)
    words = {name: a for name, a in tagger.model.arrays.items() if name.startswith("words.")}
    tagger.pipeline = replace(tagger.pipeline, model=replace(tagger.model, arrays=words))
    assert tagger.tag(text) == before


@pytest.mark.parametrize("lexicon", [GLOSSARY, ["wordnet", GLOSSARY]])
@pytest.mark.parametrize(
    ("text", "wanted", "sense"),
    [
        ("Type the commands into a shell.", "shell", "shell/software"),
        ("A crab crawled out of its shell.", "shell", "shell/animal"),
        ("Thread the needle with silk thread.", "thread", "thread/sewing"),
        ("The bug made the program crash.", "bug", "bug/software"),
    ],
)
def test_a_glossary_sense_wins_in_its_context(lexicon, text, wanted, sense):
    assert word(pylex.Tagger(lexicon=lexicon), text, wanted).sense.id == sense


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("The gun fired a shell at the enemy.", "shell"),
        ("The pirate wore a patch over his eye.", "patch"),
        ("I lost the thread of his argument.", "thread"),
    ],
)
def test_a_glossary_sense_loses_outside_it(default_tagger, text, wanted):
    layered = pylex.Tagger(lexicon=["wordnet", GLOSSARY])
    assert word(layered, text, wanted).sense == word(default_tagger, text, wanted).sense


@pytest.mark.parametrize(
    ("text", "software"),
    [
        ("The patch fixes a bug in the shell.", True),
        ("We found a race condition in the shell.", True),
        ("The shell exploded in a patch of woods.", False),
    ],
)
def test_only_a_settled_term_passes_its_subject_on(text, software):
    shell = word(pylex.Tagger(lexicon=["wordnet", GLOSSARY]), text, "shell")
    assert (shell.sense.id == "shell/software") == software


def test_capitals_are_a_cue_for_a_glossarys_acronym():
    tagger = pylex.Tagger(lexicon=["wordnet", {"REST": "a style of interface for web services"}])
    assert word(tagger, "We chose REST in the end.", "REST").sense.headword == "REST"
    assert word(tagger, "We chose the rest in the end.", "rest").sense.headword == "rest"


def test_a_dictionarys_counts_outweigh_its_order():
    senses = [
        {"definition": "a rare thing", "frequency": 1},
        {"definition": "a usual thing", "frequency": 90},
    ]
    assert pylex.disambiguate("A blick.", lexicon={"blick": senses}).words[0].sense.id == "blick.2"


def test_another_language_is_tagged_by_shared_stems():
    lexicon = {"banco": ["asiento largo en un parque", "empresa que guarda dinero y da préstamos"]}
    tagger = pylex.Tagger(lexicon=lexicon, language="spanish")
    assert word(tagger, "Pidió un préstamo de dinero al banco.", "banco").sense.id == "banco.2"
    assert word(tagger, "Hay un banco en el parque.", "banco").sense.id == "banco.1"


def test_another_language_has_its_own_weights_and_no_confidence():
    options = {"lexicon": {"banco": ["un asiento", "una empresa"]}, "language": "spanish"}
    tagger = pylex.Tagger(**options)
    assert tagger.pipeline.doubts == frozenset()
    [banco] = tagger.tag("Vimos el Banco.").words
    assert [each.confidence for each in (banco, *banco.alternatives)] == [None, None]
    with pytest.raises(pylex.PylexError, match="in Spanish it has no confidence"):
        pylex.Tagger(threshold=0.5, **options)


def test_linked_words_of_another_language_inform_each_other():
    keys = {
        "grue": ["crane%1:06:00::", "crane%1:05:00::"],
        "héron": ["heron%1:05:00::"],
        "bulldozer": ["bulldozer%1:06:00::"],
    }
    entries = {w: [{"concept": key, "definition": "?"} for key in own] for w, own in keys.items()}
    tagger = pylex.Tagger(lexicon=entries, language="french")

    def lead(other):
        grue = word(tagger, f"La grue et le {other}.", "grue")
        points = {
            each.sense.id: sum(r.points for r in each.reasons if r.source == "concepts")
            for each in (grue, *grue.alternatives)
        }
        return points["grue.2"] - points["grue.1"]

    assert lead("héron") > 0 > lead("bulldozer")


@pytest.mark.parametrize(
    ("text", "kind", "head", "dependent"),
    [
        ("Dogs chase the old red ball.", syntax.OBJECT, "chase", "ball"),
        ("The dogs will often chase it.", syntax.SUBJECT, "chase", "dogs"),
        ("The ball was thrown.", syntax.PASSIVE, "thrown", "ball"),
        ("A heavy steel beam fell.", syntax.ADJECTIVE, "beam", "heavy"),
        ("Owls nest under the roof.", syntax.OBLIQUE, "nest", "roof"),
    ],
)
def test_patterns_find_arguments(default_tagger, text, kind, head, dependent):
    passage = default_tagger.pipeline.passage([default_tagger.reader.read(text)])
    texts = [token.text for token in passage.tokens]
    found = [(k, texts[h], texts[d]) for k, h, d in zip(*syntax.arcs(passage), strict=True)]
    assert (kind, head, dependent) in found


def test_affinity_agrees_with_plain_sums(default_tagger, held_out):
    passage = default_tagger.pipeline.passage(
        [default_tagger.reader.read(corpora.raw(held_out[1])[0][:4000])]
    )
    senses, words = vectors.sense_vectors(passage), vectors.context_vectors(passage)
    nearby, _, _, window, _ = vectors.affinity(passage, senses, "")
    context = Context(passage)
    for candidate in np.random.default_rng(0).choice(len(passage), 50):
        at = context.at[candidate]
        sims = (words @ senses[candidate]) / vectors.LENGTH * (context.lemmas != context.lemmas[at])
        distance = np.abs(np.arange(len(words)) - at).clip(1)
        near = (distance <= vectors.REACH) & (context.sentence == context.sentence[at])
        assert nearby.values[candidate] == pytest.approx((sims / distance)[near].sum(), abs=1e-4)
        # The window reaches 25 words beyond the word's sentence, or its part of a long one.
        own = np.flatnonzero(context.sentence == context.sentence[at])
        own = own[(at - own[0]) // 32 * 32 :][:32]
        around = slice(max(own[0] - 25, 0), own[-1] + 26)
        expected = sims[around].sum() / np.linalg.norm(words[around].sum(0))
        assert window.values[candidate] == pytest.approx(expected, abs=1e-4)


def test_a_doubtful_multiword_is_less_sure_than_a_plain_one():
    texts = {"looked up": "She looked up the word.", "ice creams": "I ate two ice creams."}
    doubtful, plain = (
        sum(each.confidence for each in (word, *word.alternatives))
        for phrase, text in texts.items()
        for word in pylex.disambiguate(text).words
        if word.text == phrase
    )
    assert doubtful < 0.9 < plain


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("The bank runs a small office.", ["bank", "run", "small", "office"]),
        ("The police officers want a raise.", ["police_officer", "want", "raise"]),
    ],
)
def test_a_compound_does_not_swallow_the_verb(text, lemmas):
    assert [word.lemma for word in pylex.disambiguate(text).words] == lemmas


def test_a_terminals_colour_codes_hide_no_word():
    text = "\x1b[32mReeds grow by the \x1b[01;31m\x1b[Kriver\x1b[m\x1b[K.\x1b[0m"
    [sentence] = pylex.disambiguate(text).sentences
    assert [text[word.start : word.end] for word in sentence.words] == ["Reeds", "grow", "river"]


@pytest.mark.parametrize("size", [0, 1, 50, 5000])
def test_the_quick_searches_and_sorts_agree_with_numpy(size):
    random = np.random.default_rng(size)
    pool = random.integers(0, 1 << 32, 300, np.uint32)
    pool[:2] = 0, (1 << 32) - 1
    keys, wanted = np.sort(random.choice(pool[::2], size)), random.choice(pool, (3, 1000))
    assert np.array_equal(search(keys, wanted, 32), keys.searchsorted(wanted))
    for items in (wanted[0].repeat(2), wanted.ravel().astype(int) << 31, -keys.astype(int)):
        assert all(map(np.array_equal, distinct(items), np.unique(items, return_inverse=True)))


@pytest.mark.parametrize("name", ["Mary", "Paul", "Elizabeth", "David"])
def test_a_common_first_name_is_no_famous_bearer(default_tagger, name):
    result = default_tagger.tag(f"The firm hired {name} to answer the phones.")
    assert name not in [word.text for word in result.words]


def test_a_title_is_not_taken_for_a_first_name(default_tagger):
    assert "Lord" in [word.text for word in default_tagger.tag("The Lord is my shepherd.").words]
    assert [word.text for word in default_tagger.tag("Lord Smith spoke.").words] == ["spoke"]


def test_quoted_mail_reads_as_it_would_unquoted(default_tagger):
    text = "We ate our ice\ncream and left.\n\nThe govern-\nment took my heart\nrate (HR) twice."
    quoted = "\n".join(f"> > {line}".strip() for line in text.split("\n"))
    plain, result = default_tagger.tag(text), default_tagger.tag(quoted)
    assert len(result.sentences) == 2
    assert {"ice_cream", "government", "heart_rate"} <= {word.lemma for word in result.words}
    assert [word.sense for word in result.words] == [word.sense for word in plain.words]
    assert all(quoted[word.start : word.end] == word.text for word in result.words)


def test_tagging_leaves_the_collector_as_it_was(default_tagger):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(default_tagger.tag, ["The bank closed."] * 40))
    assert gc.isenabled()
    with collector_paused():
        default_tagger.tag("The bank closed.")
        assert not gc.isenabled()
