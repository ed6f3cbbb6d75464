"""Accuracy of a trained method on an all-words test, and what each source contributes."""

import argparse
from collections.abc import Iterator
from operator import attrgetter

from pylex import Source, Tagger, corpora, open_lexicon
from pylex.corpora import Document
from pylex.evaluation import Scorer, answer, evaluate
from pylex.evaluation.summary import table
from pylex.features.findings import Pairs
from pylex.lexicons.homographs import homograph
from pylex.lexicons.opening import bare
from pylex.methods import METHODS, make_source

Row = tuple[object, ...]


def unpaired(name: str) -> Source:
    """Return a source without its points for pairs, so that each word is chosen by itself."""
    source = make_source(name)
    late = source.late_findings
    source.late_findings = lambda *given: (f for f in late(*given) if not isinstance(f, Pairs))
    return source


def coarse(method: str, grain: str, documents: list[Document]) -> Iterator[float]:
    """Yield the percentage of right classes: from the best sense, and from the likeliest class."""
    kind = {"supersense": attrgetter("supersense"), "homograph": homograph}[grain]
    senses = {sense.id: sense for sense in open_lexicon()}
    gold = {target: keys for document in documents for target, keys in document.gold.items()}
    for tagger in Tagger(method), Tagger(method, grain=grain):
        answers = answer(tagger, documents)[0].items()
        right = (kind(senses[key]) in {kind(senses[k]) for k in gold[at]} for at, key in answers)
        yield 100 * sum(right) / len(gold)


def headline(name: str, tagger: Tagger, documents: list[Document]) -> Row:
    """Return the figures with gold lemmas and tags, then those from raw text."""
    gold, raw = (evaluate([tagger], documents, shown=shown)[0] for shown in ("gold", "raw"))
    subsets = ("all", "all but semeval2007", "not first sense")
    sentences = [s for d in documents for s in tagger.tag(corpora.raw(d)[0]).sentences]
    errors = (result.calibration_error for result in (gold, raw))
    return (
        name,
        *(gold.scores[subset].f1 if subset in gold.scores else None for subset in subsets),
        raw.scores["all"].recall,
        *(error and f"{error:.3f}" for error in errors),
        f"{sum(sentence.optimal for sentence in sentences):,} of {len(sentences):,}",
    )


def ablation(method: str, documents: list[Document]) -> Iterator[Row]:
    """Yield each source's F1 alone and left out, with the weights as they are."""
    scorer, full = Scorer(documents, open_lexicon()), Tagger(method)
    answers = answer(full, documents)[0]
    names = [name for name in METHODS[method].sources if name not in ("glossary", "concepts")]

    def against_full(tagger: Tagger) -> Row:
        theirs = answer(tagger, documents)[0]
        raw = scorer.score(answer(tagger, documents, shown="raw")[0])
        return scorer.score(theirs).f1, f"{scorer.compare(answers, theirs):.3f}", raw.recall

    yield "nothing", None, *against_full(full)
    for name in names:
        alone = Tagger(method, without=set(names) - {name, "part-of-speech"})
        yield (
            name,
            scorer.score(answer(alone, documents)[0]).f1,
            *against_full(Tagger(method, without=[name])),
        )
    for name in METHODS[method].optional:
        yield f"(with {name})", None, *against_full(Tagger(method, sources=[name]))
    lone = METHODS[method]._replace(sources=tuple(map(unpaired, METHODS[method].sources)))
    yield "pairs", None, *against_full(Tagger(lone))
    yield "the joint solve", None, *against_full(Tagger(lone, without=["multiwords"]))


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="an all-words XML file")
    parser.add_argument("gold", help="its key file")
    parser.add_argument("--method", default="combined")
    parser.add_argument("--ablate", action="store_true")
    args = parser.parse_args()
    documents, method = corpora.read_corpus(args.data, args.gold), args.method
    taggers = {
        f"`{method}`": Tagger(method),
        f"`{method}`, bare glossary": Tagger(method, lexicon=bare(open_lexicon())),
        "`wilks-stevenson-full`": Tagger("wilks-stevenson-full"),
        "`first-sense`": Tagger("first-sense"),
    }
    header = (
        "Method",
        "F1",
        "Without semeval2007",
        "Not first sense",
        "Raw text",
        "ECE",
        "ECE, raw",
        "Proved",
    )
    print(table(header, [headline(name, tagger, documents) for name, tagger in taggers.items()]))
    scores = {
        threshold: evaluate([Tagger(method, threshold=threshold)], documents)[0].scores["all"]
        for threshold in (0.5, 0.7, 0.9)
    }
    rows = [(threshold, score.precision, score.recall) for threshold, score in scores.items()]
    print(f"\n{table(('Threshold', 'Precision', 'Recall'), rows)}")
    rows = [(grain, *coarse(method, grain, documents)) for grain in ("supersense", "homograph")]
    print(f"\n{table(('Grain', 'Class of the best sense', 'Likeliest class'), rows)}")
    if args.ablate:
        header = ("Source", "F1 alone", "F1 without", "p", "Raw text without")
        print(f"\n{table(header, ablation(method, documents))}")


if __name__ == "__main__":
    main()
