"""From candidate words to a transcript."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, cast

import numpy as np

from pylex._support.parallel import batched
from pylex.lattice.engine import LatticeEngine, nat
from pylex.lattice.ngrams import neighbours
from pylex.lattice.passage import NO_SENSE, Lattice, read
from pylex.lattice.positions import Position, Scale, read_positions
from pylex.lattice.results import Choice, Option, Transcript
from pylex.lattice.spellings import Words
from pylex.results import Reason, Word
from pylex.solving.constraints.solving import solve
from pylex.solving.evidence import Evidence
from pylex.solving.explanation import Verdict
from pylex.text.sentences import PASSAGE_TOKENS

if TYPE_CHECKING:
    from pylex.solving.constraints import Constraint
    from pylex.tagger import Tagger

_SHOWN = ("recogniser", "word-frequency", "neighbours", "masked-word", "association")


def choose(
    tagger: Tagger,
    positions: Iterable[Position],
    scale: Scale | None,
    constraints: Iterable[Constraint],
) -> Transcript:
    """Choose a word and a sense for each position. Raises PylexError for malformed input."""
    if not (offered := read_positions(positions, scale)):
        return Transcript((), 0, optimal=True)
    words = Words(offered, neighbours(tagger.lexicon))
    if any(source.name == "encoder" for source in tagger.sources):
        _ask_encoder(tagger, words)
    engine = LatticeEngine(tagger, words)
    parts = batched(engine.segments, engine.weight, PASSAGE_TOKENS)
    choices: list[Choice] = []
    score, optimal, start = 0, True, 0
    for solved in solve(engine, parts, constraints, 1):
        verdict = Verdict(solved, calibrated=False)
        for choice in _choices(solved.evidence, verdict, words, tagger, start):
            choices.append(choice)
            start += len(choice.text) + 1
        score += int(solved.evidence.total()[verdict.chosen].sum())
        score += sum(link[3] for links in verdict.links for link in links)
        optimal &= all(best.optimal for [best] in solved.solutions)
    return Transcript(tuple(choices), score, optimal)


def _ask_encoder(tagger: Tagger, words: Words) -> None:
    from pylex.sources.encoder import word_odds

    segments, _ = read(words, words.guess(), tagger.reader)
    odds = np.zeros(len(words.texts))
    places = ((segment, place) for segment in segments for place in range(len(segment.tokens)))
    for position, (segment, place) in enumerate(places):
        if len(own := words.spellings(position)) > 1:
            found = word_odds(tagger.model, segment, place, words.texts[own.start : own.stop])
            odds[own] = np.subtract(found, max(found))
    words.defer_to(odds)


def _choices(
    evidence: Evidence, verdict: Verdict, words: Words, tagger: Tagger, start: int
) -> Iterator[Choice]:
    """Yield a choice for each token of a passage that begins at an offset."""
    lattice = cast(Lattice, evidence.passage)
    for place, c in zip(lattice.places.tolist(), verdict.chosen.tolist(), strict=True):
        verdict.texts[place] = words.texts[lattice.spelling[c]]
    chances = _weigh_chances(verdict, lattice, nat(evidence), bool(tagger.method.trained))
    numbers = {place: number for number, place in enumerate(lattice.places.tolist())}
    starts = accumulate((len(text) + 1 for text in verdict.texts), initial=start)
    for place, (text, start) in enumerate(zip(verdict.texts, starts, strict=False)):
        if (number := numbers.get(place)) is None:
            yield Choice(text, 1.0, None, ())
            continue
        chosen, word, options = verdict.chosen[number], None, {}
        for c in verdict.ranking(number) if words.open[lattice.spelling[chosen]] else ():
            if (spelling := words.texts[lattice.spelling[c]]) not in options:
                sense = None if lattice.senses[c] is NO_SENSE else lattice.senses[c]
                score, reasons = int(verdict.scores[c]), _summarised(verdict.why(c))
                options[spelling] = Option(spelling, sense, score, chances[c], reasons)
        sure = None if verdict.confidences is None else float(verdict.confidences[chosen])
        if (sense := lattice.senses[chosen]) is not NO_SENSE and (sure or 0) >= tagger.threshold:
            score = int(verdict.scores[chosen])
            word = Word(text, start, start + len(text), sense, score, sure, None, verdict, number)
        yield Choice(text, chances[chosen], word, tuple(options.values()))
    # A word's alternatives are its other senses, and not those of its rivals.
    verdict.allowed &= lattice.spelling == lattice.spelling[verdict.chosen][lattice.word]


def _weigh_chances(verdict: Verdict, lattice: Lattice, unit: int, calibrated: bool) -> list[float]:
    """Return the chance of each candidate's word, and share it out among that word's senses."""
    if not len(lattice):
        return []
    spelled = lattice.spelled
    logits = np.where(verdict.allowed, verdict.scores / unit, -np.inf)
    # Each word enters once, at its best sense, however many it has.
    entered = np.where(np.diff(spelled.word, prepend=-1), spelled.best(logits), -np.inf)
    chances = spelled.best(lattice.softmax(entered))
    if calibrated:
        shares = spelled.softmax(np.where(spelled.best(verdict.allowed), logits, 0))
        verdict.confidences = (chances * shares).round(4)
    return cast(list[float], chances.round(4).tolist())


def _summarised(reasons: Sequence[Reason]) -> tuple[Reason, ...]:
    """Gather the reasons that rank the senses of one word into one."""
    shown = [reason for reason in reasons if reason.source in _SHOWN]
    rest = sum(reason.points for reason in reasons if reason.source not in _SHOWN)
    return (*shown, *([Reason("senses", rest)] if rest else []))
