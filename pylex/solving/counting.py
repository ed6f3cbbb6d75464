"""Counts the chains that the solver had to choose from."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import prod

import numpy as np

from pylex.solving.evidence import Evidence


def count_chains(evidence: Evidence) -> Iterator[int]:
    """Yield the number of chains that each sentence's allowed options and pairs make."""
    options, allowed = evidence.options, evidence.allowed
    ways, tangled = allowed.astype(int), options.linked.copy()
    if evidence.barred:
        tangled[options.variable[np.ravel(evidence.barred)]] = True
    elif tangled.any():
        # A span's options clash with the same others, so its first can stand for them all.
        ways = np.bincount(options.by_span.starts[options.by_span.number], allowed, len(options))
    bars = defaultdict(set)
    clashes = zip(*(side.tolist() for side in options.clashes(ways > 0)), strict=True)
    for left, right in (*evidence.barred, *clashes):
        bars[left].add(right)
        bars[right].add(left)

    choices: dict[int, dict[int, int]] = {
        variable: {} for variable in tangled.nonzero()[0].tolist()
    }
    listed = (tangled[options.variable] & (ways > 0)).nonzero()[0]
    for variable, option, size in np.array(
        (options.variable[listed], listed, ways[listed]), int
    ).T.tolist():
        choices[variable][option] = size
    sizes = np.where(tangled, 1, np.bincount(options.variable[allowed], minlength=len(tangled)))
    free, rest = sizes.tolist(), list(choices.values())
    cuts = pairwise(tangled.nonzero()[0].searchsorted(options.bounds).tolist())
    for (start, stop), (low, high) in zip(pairwise(options.bounds.tolist()), cuts, strict=True):
        yield prod(free[start:stop]) * (_count(rest[low:high], bars) if low < high else 1)


def _count(variables: Sequence[Mapping[int, int]], bars: Mapping[int, set[int]]) -> int:
    """Count by forward checking; chains that bar the same later options count together."""
    later = set[int]().union(*variables)
    ways: Counter[frozenset[int]] = Counter([frozenset()])
    waiting = list(variables)
    while waiting:
        # Variables that bar each other are taken in a row, or their choices would multiply.
        barred = frozenset[int]().union(*ways)
        choices = max(waiting, key=lambda own: len(barred.intersection(own)) / len(own))
        waiting.remove(choices)
        later -= choices.keys()
        before, ways = ways, Counter()
        for out, count in before.items():
            for option in choices.keys() - out:
                ways[(out | bars[option]) & later] += count * choices[option]
    return ways.total()
