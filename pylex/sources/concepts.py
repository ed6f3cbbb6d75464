"""Lets the words of another language inform each other, through the concepts that they link to."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pylex._support.cache import Arrays
from pylex._support.model import load_shipped
from pylex.features import vectors
from pylex.features.arrays import Floats, Ints
from pylex.features.context import Context, groups
from pylex.features.derived import derived, find, gather
from pylex.features.findings import Finding, Points
from pylex.features.graph import Graph
from pylex.features.passage import Belief, Passage
from pylex.lexicons import Lexicon, open_lexicon
from pylex.sources import TrainedSource


class Concepts(TrainedSource):
    """Compares a sense's concept with those that the other words are likely to have.

    English text has no need of this, since its words can be compared with definitions directly.
    """

    name = "concepts"

    def late_findings(self, passage: Passage, belief: Belief) -> Iterator[Finding]:
        if vectors.usable(passage) or not passage.lexicon.linked:
            return
        english = derived(open_lexicon(), vectors.meanings, load_shipped("word_vectors.npz"))
        rows = gather(passage, _english_concepts, "rows")
        senses = english["vectors"][rows] * (rows >= 0)[:, None] / np.float32(vectors.LENGTH)
        expected = vectors.exact(senses * belief.chances[:, None].astype(np.float32))
        context = passage.shared(Context)
        for name, scope in (("sentence", context.sentence), ("passage", context.document)):
            whole = scope[context.at]
            same_word = groups(whole, context.lemmas[context.at])
            around = _sums(expected, whole) - _sums(expected, same_word)
            yield Points(f"related in {name}", np.einsum("ij,ij->i", senses, vectors.unit(around)))


def _sums(values: Floats, group: Ints) -> Floats:
    """Return, for each row, the sum of its group's rows."""
    sums = np.zeros((group.max() + 1, values.shape[1]), np.float32)
    np.add.at(sums, group, values)
    return sums[group]


def _english_concepts(lexicon: Lexicon) -> Arrays:
    """Return each concept's number among WordNet's, or -1."""
    ours, theirs = Graph(lexicon), Graph(open_lexicon()).keys
    order = theirs.argsort()
    places, known = find(theirs[order], ours.keys)
    return {"index": ours.index, "rows": np.where(known, order[places], -1)}
