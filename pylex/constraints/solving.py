"""Solves a document under constraints, or finds those that cannot hold together."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import accumulate, chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pylex.bridge import Table
from pylex.constraints import Constraint, Domain, Forbid, OneSubject, Pin, Same, checked
from pylex.constraints.occurrences import Occurrences, Place
from pylex.constraints.subjects import clashes, subjects
from pylex.engine import Engine, Solved, check_chains
from pylex.errors import ConstraintError
from pylex.evidence import Evidence
from pylex.passage import Bools, Ints, Passage
from pylex.problems import Problems, joined
from pylex.text.tokens import Segment


class _UnsatisfiableError(Exception):
    pass


def solve(
    engine: Engine,
    parts: Iterable[Sequence[Segment]],
    constraints: Iterable[Constraint],
    chains: int,
) -> Iterator[Solved]:
    """Solve the passages of a document. Raises ConstraintError, naming any conflict."""
    constraints, chains = checked(constraints), check_chains(chains)
    if any(constraint.spans_document for constraint in constraints):
        yield from _together(engine, list(parts), constraints, chains)
    else:
        for part in parts:
            yield from _together(engine, [part], constraints, chains)


def _together(
    engine: Engine,
    parts: Sequence[Sequence[Segment]],
    constraints: Sequence[Constraint],
    chains: int,
) -> list[Solved]:
    text = Occurrences(parts, engine.tagger.lexicon)
    places = {constraint: constraint.places(text) for constraint in constraints}

    def attempt(some: Sequence[Constraint], chains: int = 1) -> list[Solved] | None:
        try:
            return _solved(engine, parts, text, {each: places[each] for each in some}, chains)
        except _UnsatisfiableError:
            return None

    if (solved := attempt(list(places), chains)) is not None:
        return solved
    conflict = _minimal(list(places), lambda some: attempt(some) is None)
    if not conflict:
        raise ConstraintError("The knowledge sources forbid every chain of senses.")
    lead = "These constraints cannot all" if conflict[1:] else "This constraint cannot"
    raise ConstraintError(f"{lead} hold in this text: {', '.join(map(repr, conflict))}.")


def _minimal(
    constraints: list[Constraint], fails: Callable[[list[Constraint]], bool]
) -> list[Constraint]:
    """Return constraints that fail together, and would not if any one were dropped."""
    needed: list[Constraint] = []
    while constraints and not fails(needed):
        sizes = range(1, len(constraints))
        last = bisect_left(sizes, True, key=lambda size: fails(constraints[:size] + needed))
        needed.insert(0, constraints[last])
        constraints = constraints[:last]
    return needed


class _Draft:
    """A passage, and what the constraints on single words leave of it."""

    def __init__(self, passage: Passage, spellings: Ints) -> None:
        self.passage, self.spellings = passage, spellings
        self.allowed = np.ones(len(passage), bool)
        self.words = dict(zip(passage.places.tolist(), count()))
        self.named: set[int] = set()
        """The words that a constraint names, which no other constraint excuses."""

    def restrict(self, constraint: Pin | Forbid, place: int) -> None:
        if (word := self.words.get(place)) is None:
            return
        self.named.add(word)
        passage, candidates = self.passage, self.passage.candidates(word)
        hits = [c for c in candidates if passage.senses[c].id == constraint.id]
        if isinstance(constraint, Forbid):
            self.allowed[hits] = False
            return
        # Among candidate words, a pin on the lemma does not say which of them was written.
        pinned = self.spellings[candidates if constraint.at else hits].tolist()
        for c in candidates:
            self.allowed[c] &= c in hits or self.spellings[c] not in pinned

    def confine(self, domains: frozenset[str], *, strict: bool) -> None:
        passage = self.passage
        own = [subjects(sense) for sense in passage.senses]
        inside = np.array([not domains.isdisjoint(each) for each in own])
        within = inside | [not each for each in own]
        starts = np.flatnonzero(np.diff(self.spellings, prepend=-1))

        def best(values: NDArray[Any]) -> NDArray[Any]:
            return np.maximum.reduceat(values, starts)[self.spellings]

        # A noun with only foreign senses is left alone, rather than turned into a verb.
        likeliest = passage.fit == best(passage.fit)
        kept = within | (likeliest & ~best(likeliest & within))
        self.allowed &= np.where(best(likeliest & inside), inside, kept) if strict else kept


def _solved(
    engine: Engine,
    parts: Sequence[Sequence[Segment]],
    text: Occurrences,
    places: dict[Constraint, list[Place]],
    chains: int,
) -> list[Solved]:
    wanted = {
        text.token(place).start
        for constraint, named in places.items()
        if isinstance(constraint, Pin) or (isinstance(constraint, Same) and constraint.at)
        for place in named
    }
    passages = [engine.passage(part, wanted) for part in parts]
    drafts = [_Draft(passage, engine.spellings(passage)) for passage in passages]
    for constraint, named in places.items():
        if isinstance(constraint, Pin | Forbid):
            for part, place in named:
                drafts[part].restrict(constraint, place)
        elif isinstance(constraint, Domain):
            domains = constraint.subjects(engine.tagger.lexicon)
            for draft in drafts:
                if draft.words:
                    draft.confine(domains, strict=constraint.strict)
    ties = _ties(drafts, (named for each, named in places.items() if isinstance(each, Same)))
    for draft in drafts:
        if draft.words and not draft.passage.best(draft.allowed).all():
            raise _UnsatisfiableError

    weighed = [engine.weigh(draft.passage, draft.allowed.copy()) for draft in drafts]
    spanning = [tie for tie in ties if not _share(tie, drafts, weighed)]
    if OneSubject() in places:
        for draft, evidence in zip(drafts, weighed, strict=True):
            _keep_to_one_subject(evidence, draft.named)
    unproved = _settle(engine, spanning, weighed) if spanning else set()

    solved = [engine.solve(evidence, chains) for evidence in weighed]
    if not all(all(part.solutions) for part in solved):
        raise _UnsatisfiableError
    for part, sentence in unproved:
        found = solved[part].solutions[sentence]
        found[:] = [solution._replace(optimal=False) for solution in found]
    return solved


_Tie = list[tuple[int, int]]
"""Words that share a sense, each as a passage and a word of it, in order."""


def _ties(drafts: Sequence[_Draft], groups: Iterable[list[Place]]) -> list[_Tie]:
    """Return the groups of two or more words, with any that have a word in common merged."""
    ties: list[set[tuple[int, int]]] = []
    for group in groups:
        words = {(n, drafts[n].words[place]) for n, place in group if place in drafts[n].words}
        touched = [tie for tie in ties if tie & words]
        ties = [*(tie for tie in ties if not tie & words), words.union(*touched)]
    return [sorted(tie) for tie in ties if len(tie) > 1]


def _open(evidence: Evidence, word: int, among: Bools) -> dict[int, str]:
    """Return the sense id of each of a word's candidates among these."""
    passage = evidence.passage
    return {c: passage.senses[c].id for c in passage.candidates(word) if among[c]}


def _keep(evidence: Evidence, word: int, ids: Collection[str], among: Bools) -> None:
    for c in evidence.passage.candidates(word):
        evidence.allowed[c] = among[c] and evidence.passage.senses[c].id in ids


def _share(tie: _Tie, drafts: Sequence[_Draft], weighed: Sequence[Evidence]) -> bool:
    """Leave the words only their common senses; return whether one sentence holds them all."""
    # Where the sources leave no common sense, as between a noun and a verb, they give way.
    for masks in ([each.allowed for each in weighed], [draft.allowed for draft in drafts]):
        choices = (set(_open(weighed[n], word, masks[n]).values()) for n, word in tie)
        if common := set.intersection(*choices) - {""}:
            break
    else:
        raise _UnsatisfiableError
    for n, word in tie:
        _keep(weighed[n], word, common, masks[n])
        drafts[n].named.add(word)
    if len({_sentence(weighed, *word) for word in tie}) > 1:
        return False
    evidence = weighed[tie[0][0]]
    first, *rest = (_open(evidence, word, evidence.allowed) for _, word in tie)
    for other in rest:
        evidence.barred += [(a, b) for a in first for b in other if first[a] != other[b]]
    return True


def _keep_to_one_subject(evidence: Evidence, named: Collection[int]) -> None:
    senses = evidence.passage.senses
    for words in evidence.passage.sentences():
        own = [
            {c: subjects(senses[c]) for c in _open(evidence, w, evidence.allowed)} for w in words
        ]
        evidence.barred += clashes(own, [word not in named for word in words])


def _settle(
    engine: Engine, ties: Sequence[_Tie], weighed: Sequence[Evidence]
) -> set[tuple[int, int]]:
    """Solve tied sentences as one problem, and leave the tied words the senses that it gives.

    Returns those sentences if the solution is not proved.
    """
    involved = sorted({_sentence(weighed, *word) for tie in ties for word in tie})
    tied = defaultdict(list)
    for n, word in chain(*ties):
        tied[n].append(word)
    asked = {n: Problems(weighed[n], tied=words) for n, words in tied.items()}
    problems = [asked[n].problems[sentence] for n, sentence in involved]
    sizes = (len(problem.points) for problem in problems)
    bases = dict(zip(involved, accumulate(sizes, initial=0), strict=False))

    def variable(n: int, word: int) -> tuple[int, list[str]]:
        evidence, (_, sentence) = weighed[n], _sentence(weighed, n, word)
        number = bases[n, sentence] + asked[n].variable(word, sentence)
        return number, list(_open(evidence, word, evidence.allowed).values())

    problem, leaders, equalities = joined(problems), [], []
    for tie in ties:
        (i, ours), *rest = (variable(*word) for word in tie)
        leaders.append((i, ours))
        for j, theirs in rest:
            table: Table = [[0 if a == b else None for b in theirs] for a in ours]
            equalities.append((i, j, table))
    problem = problem._replace(pairs=[*problem.pairs, *equalities])
    if not (found := engine.search([problem])[0]):
        raise _UnsatisfiableError
    for tie, (i, ids) in zip(ties, leaders, strict=True):
        for n, word in tie:
            _keep(weighed[n], word, {ids[found[0].chain[i]]}, weighed[n].allowed)
    return set() if found[0].optimal else set(involved)


def _sentence(weighed: Sequence[Evidence], part: int, word: int) -> tuple[int, int]:
    passage = weighed[part].passage
    return part, int(passage.sentence[passage.places[word]])
