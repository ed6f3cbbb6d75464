"""Counts the chains that the solver had to choose from."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from itertools import pairwise
from math import prod
from operator import or_

import numpy as np

from pylex.features.arrays import Runs
from pylex.solving.evidence import Evidence

Choice = tuple[int, int, int]
"""An option's bit, the ways that it stands for, and the bits of the options that it bars."""


def count_chains(evidence: Evidence) -> Iterator[int]:
    """Yield the number of chains that each sentence's allowed options and pairs make."""
    options, allowed = evidence.options, evidence.allowed
    sizes = np.bincount(options.variable[allowed], minlength=len(options.places)).tolist()
    tangled: list[list[list[Choice]]] = [[] for _ in options.passage.segments]
    for sentence, variable, choices in _tangled(evidence):
        sizes[variable] = 1
        tangled[sentence].append(choices)
    for (start, stop), variables in zip(pairwise(options.bounds.tolist()), tangled, strict=True):
        yield prod(sizes[start:stop]) * (_count(variables) if variables else 1)


def _tangled(evidence: Evidence) -> Iterator[tuple[int, int, list[Choice]]]:
    """Yield the sentence, number and choices of each variable that may bar another's options."""
    options, ways = evidence.options, evidence.allowed.astype(int)
    tangled = options.linked.copy()
    if evidence.barred:
        tangled[options.variable[np.ravel(evidence.barred)]] = True
    elif options.passage.rivals:
        # A span's options clash with the same others, so its first can stand for them all.
        spans = options.by_span
        ways = np.zeros(len(options), int)
        ways[spans.starts] = np.add.reduceat(evidence.allowed, spans.starts, dtype=int)
    else:
        return
    listed = (tangled[options.variable] & (ways > 0)).nonzero()[0]
    sentences = options.passage.sentence[options.token[listed]]
    places = np.arange(len(listed)) - sentences.searchsorted(sentences)
    bits = {option: 1 << n for option, n in zip(listed.tolist(), places.tolist(), strict=True)}
    bars = dict.fromkeys(bits, 0)
    clashes = zip(*(side.tolist() for side in options.clashes(ways > 0)), strict=True)
    for left, right in (*evidence.barred, *clashes):
        if left in bits and right in bits:
            bars[left] |= bits[right]
            bars[right] |= bits[left]
    choices = [*zip(bits.values(), ways[listed].tolist(), bars.values(), strict=True)]
    variables = Runs(options.variable[listed])
    owners = (
        sentences[variables.starts].tolist(),
        options.variable[listed[variables.starts]].tolist(),
    )
    own = [choices[start:stop] for start, stop in pairwise(variables.first.tolist())]
    yield from zip(*owners, own, strict=True)


def _count(variables: list[list[Choice]]) -> int:
    """Count by forward checking; chains that bar the same later options count together."""
    waiting = {sum([bit for bit, _, _ in choices]): choices for choices in variables}
    later, ways = sum(waiting), {0: 1}
    while waiting:
        # Variables that bar each other are taken in a row, or their choices would multiply.
        barred, bits = reduce(or_, ways, 0), next(iter(waiting))
        if barred and len(waiting) > 1:
            bits = max(waiting, key=lambda own: (barred & own).bit_count() / own.bit_count())
        later -= bits
        before, ways = ways, defaultdict(int)
        for bit, size, bars in waiting.pop(bits):
            for out, count in before.items():
                if not out & bit:
                    ways[(out | bars) & later] += count * size
    return sum(ways.values())
