"""Errors in choosing among look-alike and sound-alike words, beside two baselines.

    python benchmarks/candidates.py [--method NAME]... [--all-words ALL.data.xml]

Every sense-tagged word of each sentence is replaced by a set that holds it, up to two words that
sound like it and up to two that look like it. There are no recogniser scores.
"""

import argparse
import random
import re
from collections import Counter, defaultdict

import pylex
from pylex._support.progress import progress
from pylex.corpora import read_corpus, semcor
from pylex.evaluation.summary import table

# Spellings that sound the same, and then consonants that are easily misheard.
SOUNDS = [
    *[("^[kg]n", "n"), ("^wr", "r"), ("^wh", "w"), ("mb$", "m"), ("ph", "f"), ("gh", "")],
    *[("c(?=[eiy])", "s"), ("ck|[cq]", "k"), ("x", "ks"), ("(?<=..)e$", "")],
    *[("[aeiouy]+w?", "a"), (r"(.)\1", r"\1")],
]
MISHEARD = str.maketrans("bdgvzm", "ptkfsn")


def sounds(word):
    """Return a key that sound-alikes share."""
    for pattern, sound in SOUNDS:
        word = re.sub(pattern, sound, word)
    return {word.translate(MISHEARD)}


def looks(word):
    """Return keys that look-alikes share: the word with at most one letter left out."""
    return {word, *(word[:n] + word[n + 1 :] for n in range(len(word)))}


class Confusions:
    """Draws rivals from a vocabulary; a word always gets the same ones."""

    def __init__(self, vocabulary, seed):
        self.seed, self.alike = seed, defaultdict(set)
        for word in vocabulary:
            for keys in (sounds, looks):
                for key in keys(word):
                    self.alike[keys, key].add(word)

    def __call__(self, text):
        """Return a word and its rivals, capitalised alike and sorted."""
        word = text.lower()
        chance, found = random.Random(f"{self.seed} {word}"), {word}
        for keys in (sounds, looks):
            pool = sorted(set().union(*(self.alike[keys, key] for key in keys(word))) - found)
            found.update(chance.sample(pool, min(2, len(pool))))
        case = str.upper if text[1:].isupper() else str.title if text.istitle() else str.lower
        return sorted({text, *map(case, found - {word})})


def words(documents):
    """Yield the documents' words in lower case."""
    tokens = (token for each in documents for sentence in each.sentences for token in sentence)
    return (word for token in tokens for word in token.text.lower().split())


def trials(documents, confusions, size):
    """Return a sample of sentences, each a list of a true word and its candidates."""
    sentences = [
        [
            (text, confusions(text) if token.id and token.text.isalpha() else [text])
            for token in sentence
            for text in token.text.split()
        ]
        for document in documents
        for sentence in document.sentences
    ]
    doubtful = [each for each in sentences if any(len(offered) > 1 for _, offered in each)]
    return random.Random(0).sample(doubtful, min(size, len(doubtful)))


def measure(name, sentences, counts, taggers):
    """Yield a row for each baseline and each tagger."""
    sets = [pair for sentence in sentences for pair in sentence if len(pair[1]) > 1]
    commonest = sum(max(offered, key=lambda w: counts[w.lower()]) != word for word, offered in sets)

    def row(chooser, errors, confidence=""):
        fewer = f"{1 - errors / commonest:.0%}" if confidence else ""
        return [name, f"{len(sets):,}", chooser, f"{errors / len(sets):.1%}", fewer, confidence]

    yield row("random choice", sum(1 - 1 / len(offered) for _, offered in sets))
    yield row("most frequent word", commonest)
    for tagger in taggers:
        errors = confidence = 0
        for sentence in progress(sentences, tagger.method.name):
            choices = tagger.choose([offered for _, offered in sentence]).choices
            for (word, offered), choice in zip(sentence, choices, strict=True):
                errors += choice.text != word
                confidence += choice.confidence * (len(offered) > 1)
        yield row(f"`{tagger.method.name}`", errors, f"{confidence / len(sets):.1%}")


def main():
    """Print the table."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--method", action="append", help="may be repeated (default: combined)")
    parser.add_argument("--all-words", metavar="XML", help="also measure on this corpus")
    parser.add_argument("--part", choices=["test", "development"], default="test")
    parser.add_argument("--sentences", type=int, default=1000, help="how many of each corpus")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    corpora = {f"SemCor {args.part}": semcor(args.part)}
    if args.all_words:
        corpora["all-words"] = read_corpus(args.all_words)
    # The baseline counts the same running text as the model does.
    counts = Counter(words(semcor("train")))
    taggers = [pylex.Tagger(method) for method in args.method or ["combined"]]
    rows = []
    for name, documents in corpora.items():
        # Rivals can be unseen words too, or being unseen would give the true word away.
        vocabulary = {w for w in {*counts, *words(documents)} if w.isalpha() and len(w) > 1}
        sentences = trials(documents, Confusions(vocabulary, args.seed), args.sentences)
        rows += measure(name, sentences, counts, taggers)
    print(table(["Text", "Sets", "Chooser", "Errors", "Fewer errors", "Mean confidence"], rows))


if __name__ == "__main__":
    main()
