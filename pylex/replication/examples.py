"""The sentences that the two papers print, and the dictionary's own examples."""

from __future__ import annotations

import random
from collections.abc import Iterator
from itertools import islice

from pylex._support.files import LEXICON
from pylex.corpora import Document, canonical
from pylex.evaluation import Scorer
from pylex.replication.chip import RIVALS
from pylex.replication.findings import Finding, Section
from pylex.replication.sample import Sample, answering
from pylex.replication.study import Study
from pylex.tagger import Tagger
from pylex.text import Given


def worked(study: Study) -> Section:
    """Solve the 1993 paper's sentence with the entries that it prints."""
    text = "The bank arranged for an overdraft on my account."
    tagger = Tagger("chip", lexicon=LEXICON / "demetriou_1993.pl")
    (sentence,) = tagger.tag(text, chains=len(tagger.lexicon.senses("bank"))).sentences
    best = sentence.words[0].sense
    scores = {best: sentence.score} | {c.senses[0]: c.score for c in sentence.runners_up}
    ours = next(score for sense, score in scores.items() if sense.id == "bank.8")
    return Section(
        "1993: the worked example",
        f'"{text}" The paper prints every sense of *bank* and one of each other word. It scores '
        f"one chain as an illustration; the best chain takes {best.id}.",
        ("Sense", "Stems", "Paper's score", "Our score"),
        [
            (sense.id, " ".join(sense.stems), 8 if sense.id == "bank.8" else None, score)
            for sense, score in scores.items()
            if score >= ours
        ],
        [Finding("The worked chain scores 8", "8", str(ours), "the same score", ours == 8)],
    )


def discussed(study: Study) -> Section:
    """Tag the two other sentences of the 1993 paper."""
    chest = study.chip.tag("a tight feeling in the chest")
    music = study.chip.tag("He's showing an interest in music")
    paper = {"showing": "noun 8", "interest": "verb 2"}
    classes = {word.text: word.pos for word in music.words if word.text in paper and word.pos}
    mistake = Finding(
        'Overlap mistakes a word class in "showing an interest"',
        "showing as noun, interest as verb",
        ", ".join(f"{text} as {pos}" for text, pos in classes.items()),
        "either word is in a wrong class",
        classes != {"showing": "verb", "interest": "noun"} if len(classes) == 2 else None,
    )
    return Section(
        "1993: the other two sentences",
        f'"a tight feeling in the chest" has {chest.chains:,} chains here and the best scores '
        f'{chest.score}; the paper has 392 and 5. "He\'s showing an interest in music" is the '
        "paper's example of a failure.",
        ("Word", "Paper", "Our sense", "Class", "Definition"),
        [
            (word.text, paper.get(word.text), word.sense.id, word.pos, word.definition)
            for word in (*chest.words, *music.words)
        ],
        [mistake],
    )


def tagged(study: Study) -> Section:
    """Tag the 1997 paper's sentence."""
    text = "A rapid rise in prices soon eventuated unemployment."
    paper = {
        "rapid": "done short time",
        "rise": "act grow greater powerful",
        "prices": "amount money which thing be offer sell buy",
        "soon": "long short time",
        "unemployment": "condition lack job",
    }
    words = Tagger("wilks-stevenson", lexicon=study.lexicon).tag(text).words
    return Section(
        "1997: the example sentence",
        f'"{text}"',
        ("Word", "Stems of the paper's sense", "Our sense", "Definition"),
        [(word.text, paper.get(word.text), word.sense.id, word.definition) for word in words],
    )


def from_dictionary(study: Study) -> Section:
    """Tag the word that each of the dictionary's own examples illustrates."""
    title = "1993: the dictionary's own examples"
    if not (found := list(islice(_labelled_examples(study), 2 * len(study.short)))):
        return Section(title, "Left out: the dictionary has no short examples of ambiguous words.")
    gold = {t.id: frozenset([canonical(t.id)]) for tokens in found for t in tokens if t.id}
    documents = [Document("examples", found, gold)]
    scorer = Scorer(documents, study.lexicon)
    sample = Sample(scorer, answering(documents, study.lexicon), scorer.targets)
    return Section(
        title,
        f"Percent right on {len(found):,} examples of two to six words, one for each of a random "
        "draw of ambiguous lemmas. The paper's 20 sentences include some, with no separate "
        "figure; it quotes 47% for `cowie` on 50 of LDOCE's.",
        ("Method", "Paper", "Ours"),
        [(m, 47.0 if m == "cowie" else None, sample.success(m, sample.large)) for m in RIVALS],
        [sample.beats_chance("Overlap beats chance on the dictionary's examples", "chip")],
    )


def _labelled_examples(study: Study) -> Iterator[list[Given]]:
    """Yield short examples, whose one target has the id of the sense that they illustrate."""
    lemmas, chance = list(study.lexicon.lemmas()), random.Random(0)
    chance.shuffle(lemmas)
    for lemma in lemmas:
        senses = [sense for _, sense in study.lexicon.entry(lemma)]
        shown = [(sense, example) for sense in senses for example in sense.examples]
        if len(senses) < 2 or not shown:
            continue
        sense, example = chance.choice(shown)
        read = [token for part in study.chip.reader.read(example) for token in part.tokens]
        # WordNet's synonyms share their examples, so this one may not hold the lemma.
        held = (n for n, token in enumerate(read) if any(r.lemma == lemma for r in token.readings))
        if (place := next(held, None)) is not None:
            tokens = [Given(token.text) for token in read]
            tokens[place] = Given(read[place].text, lemma, id=sense.id)
            if 2 <= study.length(tokens) <= 6:
                yield tokens
