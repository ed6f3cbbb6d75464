"""From candidate words to a transcript."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from heapq import nlargest
from itertools import accumulate, product

import numpy as np

from pylex._support.parallel import batched
from pylex.features.arrays import Floats, Ints
from pylex.lattice import rivals
from pylex.lattice.association import Association
from pylex.lattice.ngrams import neighbours
from pylex.lattice.results import Choice, Option, Transcript, Wording
from pylex.lattice.spellings import Spellings
from pylex.lattice.word_evidence import WordEvidence
from pylex.methods import DEFAULT, METHODS, shipped_model
from pylex.results import Reason
from pylex.solving.answers import Answers, Display
from pylex.solving.constraints import Constraint
from pylex.solving.pipeline import Pipeline, Solved
from pylex.text import Reader
from pylex.text.sentences import PASSAGE_TOKENS
from pylex.text.tokens import Segment

# A position with rivals is at least as much work as so many certain tokens.
_LEAST_WORK = 24


def choose(
    offered: Sequence[Mapping[str, float]],
    reader: Reader,
    pipeline: Pipeline,
    display: Display,
    constraints: Iterable[Constraint],
    chains: int,
) -> Transcript:
    """Choose a word and a sense for each position, given its words' log odds."""
    if not offered:
        return Transcript((), 0, optimal=True)
    words = Spellings(offered, neighbours(reader.lexicon))
    segments, tokens = rivals.read(words, reader)
    if (odds := _masked_odds(words, segments, pipeline)) is not None:
        words.defer_to(odds)
        segments, tokens = rivals.read(words, reader)
    numbers = {token: spelling for spelling, token in enumerate(tokens)}
    more = [
        *(WordEvidence(name, words, numbers, pipeline.unit) for name in words.own),
        Association(shipped_model(METHODS[DEFAULT]), pipeline.unit),
    ]
    # Annealing's schedule suits the papers' scores, not these.
    pipeline = replace(
        pipeline.exact(),
        lexicon=reader.lexicon,
        sources=[*pipeline.sources, *more],
        doubts=frozenset(),
        listed=None,
        rivals_given=True,
    )

    choices: list[Choice] = []
    wordings = [Wording((), (), 0, optimal=True)]
    start = 0
    for solved in pipeline.run([batched(segments, _work, PASSAGE_TOKENS)], constraints, chains):
        answers = Answers(solved, display)
        for choice in _choices(answers, start, {source.name for source in more}):
            choices.append(choice)
            start += len(choice.text) + 1
        for endings in _wordings(solved, answers):
            # The best for the text so far are among the best for its sentences, end to end.
            pairs = nlargest(chains, product(wordings, endings), lambda p: p[0].score + p[1].score)
            wordings = [first.followed_by(last) for first, last in pairs]
    best, *others = wordings
    return Transcript(tuple(choices), best.score, best.optimal, tuple(others))


def _work(segment: Segment) -> int:
    """Return how many certain tokens would be as much work as a sentence."""
    sizes = Counter(rival.places for rival in segment.multiwords).values()
    return len(segment.tokens) + sum(max((size + 1) ** 2, _LEAST_WORK) - 1 for size in sizes)


def _masked_odds(
    words: Spellings, segments: Sequence[Segment], pipeline: Pipeline
) -> Floats | None:
    """Return each spelling's log odds against its best rival, if a source can guess at words."""
    odds, asked = np.zeros(len(words.texts)), False
    places = ((segment, place) for segment in segments for place in range(len(segment.tokens)))
    for position, (segment, place) in enumerate(places):
        own = words.of_position(position)
        texts = words.texts[own.start : own.stop]
        for source in pipeline.sources if texts[1:] else ():
            if found := source.word_odds(pipeline.model, segment, place, texts):
                odds[own], asked = np.subtract(found, max(found)), True
    return odds if asked else None


def _choices(answers: Answers, start: int, shown: set[str]) -> Iterator[Choice]:
    """Yield a choice for each token of a passage that begins at an offset."""
    outcome, explanation = answers.outcome, answers.explanation
    options, passage = outcome.options, outcome.options.passage
    chances = outcome.span_chances().round(4).tolist()
    variables = {place: variable for variable, place in enumerate(options.places.tolist())}
    words = dict(zip(answers.variables.tolist(), answers.words, strict=True))
    starts = accumulate((len(text) + 1 for text in explanation.texts), initial=start)
    for place, (text, start) in enumerate(zip(explanation.texts, starts, strict=False)):
        if (variable := variables.get(place)) is None:
            yield Choice(text, 1.0, None, ())
            continue
        chosen, rivals = outcome.chosen.item(variable), {}
        own = [o for o in options.of_variable(variable) if outcome.allowed[o]]
        own.sort(key=lambda option: (option != chosen, -outcome.scores[option]))
        for option in own if options.contested[chosen] else ():
            if (spelling := passage.spans[options.span[option]].text) not in rivals:
                row, score = explanation.rows.item(option), outcome.scores.item(option)
                sense = passage.lexicon.sense(row) if row >= 0 else None
                reasons = _summarised(explanation.reasons(option), shown)
                rivals[spelling] = Option(spelling, sense, score, chances[option], reasons)
        if word := words.get(variable):
            word = replace(word, start=start, end=start + len(text))
        yield Choice(text, chances[chosen], word, tuple(rivals.values()))


def _wordings(solved: Solved, answers: Answers) -> Iterator[list[Wording]]:
    """Yield each sentence's best chains."""
    options, passage = answers.outcome.options, answers.outcome.options.passage

    def spelled(chain: Ints) -> tuple[list[str], list[int]]:
        texts, rows = [token.text for token in passage.tokens], np.full(len(passage.tokens), -1)
        rows[options.places] = answers.explanation.rows[chain]
        for place, span in zip(options.places.tolist(), options.span[chain].tolist(), strict=True):
            texts[place] = passage.spans[span].text
        return texts, rows.tolist()

    chains = list(map(spelled, [answers.outcome.chosen, *answers.runners_up()]))
    start = 0
    sentences = passage.segments, answers.scores(), solved.solutions
    for segment, score, found in zip(*sentences, strict=True):
        own = slice(start, start := start + len(segment.tokens))
        yield [
            Wording(
                tuple(texts[own]),
                tuple(passage.lexicon.sense(row) if row >= 0 else None for row in rows[own]),
                score + solution.score - found[0].score,
                solution.optimal,
            )
            for solution, (texts, rows) in zip(found, chains, strict=False)
        ]


def _summarised(reasons: Sequence[Reason], shown: set[str]) -> tuple[Reason, ...]:
    """Gather the reasons that rank the senses of one word into one."""
    rest = sum(reason.points for reason in reasons if reason.source not in shown)
    kept = [reason for reason in reasons if reason.source in shown]
    return (*kept, *([Reason("senses", rest)] if rest else []))
