"""Uses the first release's documented names, and prints what must not change."""

import inspect
import math
import pickle
import sys
from pathlib import Path

import pylex
import pylex.replication
import pylex.training
from pylex import Domain, Forbid, OneSubject, Pin, Same, Tagger, corpora, lesk
from pylex.data import locate
from pylex.errors import ConstraintError, LexiconError
from pylex.evaluation import Scorer, answer, evaluate, read_clusters
from pylex.lattice.results import Choice, Option
from pylex.results import Alternative, Chain, Link, Reason
from pylex.text import Given

TEXT = "The bank made a loan."
scratch = Path(sys.argv[1])
lexicon = pylex.open_lexicon(Path(__file__).with_name("glossary.csv"), language="english")
tagger = Tagger("chip", lexicon=lexicon, solver="clpfd", without=(), threshold=0, seed=0)


class NoMoney(pylex.Source):
    name = "no-money"

    def score(self, sense, token, sentence):
        assert token.text in [other.text for other in sentence.tokens]
        return 0

    def link(self, sense, other):
        return -math.inf if "finance" in sense.domains else 0


def ids(result):
    return " ".join(word.sense.id for word in result.words)


def raised(function, *arguments, **options):
    try:
        function(*arguments, **options)
    except pylex.PylexError as error:
        return type(error)


# Results
result = tagger.tag(TEXT, chains=2)
[sentence], word = result.sentences, result.words[0]
print(ids(result), result.score, result.optimal, result.evidence, result.chains)
print(sentence.text, sentence.start, sentence.end)
print(word.text, word.start, word.end, word.lemma, word.pos, word.supersense, word.definition)
print(word.confidence, word.id, word.score == sum(reason.points for reason in word.reasons))
[link], [runner_up] = sentence.links, sentence.runners_up
print(link.first, link.second, link.source, link.points, sorted(link.stems))
print([sense.id for sense in runner_up.senses], runner_up.score, runner_up.optimal)
parts = link, runner_up, word.reasons[0], word.alternatives[0]
assert all(map(isinstance, parts, (Link, Chain, Reason, Alternative)))
assert pickle.loads(pickle.dumps(result)) == result

# Ways in
print(ids(pylex.disambiguate(TEXT, "first-sense", lexicon=lexicon)))
print(
    [ids(each) for each in pickle.loads(pickle.dumps(tagger)).tag_many([TEXT, "A loan."], jobs=1)]
)
print(ids(tagger.tag_tokens([["a", ("loan", "NN"), Given("banks", "bank", "NOUN")]], merge=False)))
transcript = tagger.choose(["The", ["write", "bank"], "made", "a", {"loan": 0.9, "blick": 0.1}])
choice = transcript.choices[1]
print(transcript.text, [option.text for option in choice.options], choice.word.sense.id)
assert isinstance(choice, Choice)
assert isinstance(choice.options[0], Option)
print(ids(Tagger(pylex.Method("mine", ("overlap", NoMoney())), lexicon=lexicon).tag(TEXT)))
print(lesk("I put money in the bank".split(), "overdraft", pos="n").name())  # noqa: SIM905

# Constraints and errors
for constraint in (
    Pin("bank", "bank/river", at=1),
    Forbid("bank", "bank/money"),
    Same("bank"),
    Domain("nature", strict=True),
    OneSubject(),
):
    print(ids(tagger.tag(TEXT, constraints=[constraint])))
assert raised(tagger.tag, TEXT, constraints=[Pin("bank", "none")]) is ConstraintError
assert raised(pylex.open_lexicon, scratch / "absent.csv") is LexiconError

# Dictionaries
print(len(lexicon), len(lexicon.senses("bank")), sorted(lexicon.lemmas()))
print(list(lexicon.stems("the loans")))
pylex.export(lexicon, scratch / "bare.txt", format="csv", columns=["word", "definition"])
print((scratch / "bare.txt").read_text("utf-8-sig").splitlines()[:2])

# Experiments
(scratch / "data.xml").write_text(
    '<corpus><text id="d"><sentence id="d.s">'
    '<instance id="d.s.1" lemma="bank" pos="NOUN">bank</instance>'
    '<instance id="d.s.2" lemma="loan" pos="NOUN">loan</instance>'
    "</sentence></text></corpus>"
)
(scratch / "gold.txt").write_text("d.s.1 bank/money\nd.s.2 loan/money\n")
documents = corpora.read_corpus(scratch / "data.xml", scratch / "gold.txt")
answers, confidences = answer(tagger, documents)
evaluation = evaluate([tagger], documents, shown="gold", grain="sense", jobs=1)[0]
print(evaluation.scores["all"].f1)
assert Scorer(documents, tagger.lexicon).score(answers) == evaluation.scores["all"]
assert (locate("wordnet") / "data.noun").is_file()

# These take too long to run, but must still take their documented arguments.
inspect.signature(corpora.semcor).bind("development")
inspect.signature(read_clusters).bind(scratch)
inspect.signature(pylex.replication.replicate).bind(documents, lexicon, scratch, clusters=None)
inspect.signature(pylex.training.train).bind(documents, lexicon)
