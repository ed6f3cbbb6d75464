"""Vectors for the words of a passage, each read together with the sentences around it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, groupby, pairwise

import numpy as np

from pylex.features.arrays import Ints
from pylex.features.encoder.store import kept
from pylex.features.encoder.transformer import Transformer, Vectors, across_cores
from pylex.features.passage import Passage
from pylex.text.detokenizer import detokenize
from pylex.text.tokens import Given, Segment

Spelling = list[list[int]]
"""The word pieces of each token in a run of tokens."""

WINDOW = 160
"""The most word pieces that the encoder reads at once."""
_LONGEST = 16  # A URL or a line of noise must not crowd its neighbours out of the window.
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def spell(encoder: Transformer, segment: Segment) -> Spelling:
    """Return the word pieces of a sentence's tokens, spaced as running text would have them."""
    tokens = segment.tokens
    text, spans = segment.text, [(t.start - segment.start, t.end - segment.start) for t in tokens]
    if all(before.end < after.start for before, after in pairwise(tokens)):
        given = [Given(token.text, id=str(place)) for place, token in enumerate(tokens)]
        text, found = detokenize([given])
        spans = list(found.values())
    shouted, spelling, last = text.isupper(), [], None
    for start, end in spans:
        form = " ".join(text[start:end][: 20 * _LONGEST].translate(_STRAIGHT).split())
        form = ("" if start == last else " ") + (form.lower() if shouted else form)
        spelling.append(_pieces(encoder, form))
        last = end
    return spelling


def windows(sentences: Sequence[Spelling]) -> Iterator[Spelling]:
    """Pack whole sentences into windows, and cut between tokens those that fit in none."""
    window: Spelling = []
    room = WINDOW
    for sentence in sentences:
        size = sum(map(len, sentence))
        for place, token in enumerate(sentence):
            if window and room < (len(token) if place else size):
                yield window
                window, room = [], WINDOW
            window.append(token)
            room -= len(token)
    if window:
        yield window


def layers(encoder: Transformer) -> list[int]:
    """Return the layers whose vectors stand for a word."""
    # The top layers serve the guessing of masked words, and know less about senses.
    return [max(encoder.depth * sixths // 6, 1) for sixths in (4, 5)]


def vectors(
    encoder: Transformer,
    documents: Sequence[Sequence[Spelling]],
    firsts: Ints,
    lasts: Ints,
    *,
    keep: bool = False,
) -> Vectors:
    """Return the mean vector of the pieces of each run of tokens; `firsts` must ascend.

    Tokens are numbered on from document to document, but documents never share a window. With
    `keep`, the windows' vectors stay in the cache, so that training can resume.
    """
    packed = [window for sentences in documents for window in windows(sentences)]
    starts = np.cumsum([0, *map(len, packed)])
    cuts = np.searchsorted(firsts, starts)
    needed = np.flatnonzero(np.diff(cuts)).tolist()
    pieces = [list(chain(*packed[number])) for number in needed]
    shares = []
    for number in needed:
        edges = np.cumsum([0, *map(len, packed[number])])
        own = slice(cuts[number], cuts[number + 1])
        low, high = edges.take(
            (firsts[own] - starts[number], lasts[own] + 1 - starts[number]), mode="clip"
        )
        numbers = np.arange(edges[-1])
        inside = (numbers >= low[:, None]) & (numbers < high[:, None])
        shares.append((inside / (high - low)[:, None]).astype(np.float32))
    read = partial(encoder.states, layers=layers(encoder))
    if keep:
        found = kept(f"windows-{encoder.fingerprint}", pieces, read)
        return np.concatenate([share @ states for share, states in zip(shares, found, strict=True)])

    def means(window: int) -> Vectors:
        wanted = np.flatnonzero(shares[window].any(0))
        return np.asarray(shares[window][:, wanted] @ read(pieces[window], wanted=wanted))

    return np.concatenate(list(across_cores(means, range(len(pieces)))))


def odds(encoder: Transformer, segment: Segment, place: int, words: Sequence[str]) -> list[float]:
    """Return each word's log probability of standing in for a token of a sentence."""
    spelling = spell(encoder, segment)
    before = list(chain(*spelling[:place]))[-WINDOW // 2 :]
    after = list(chain(*spelling[place + 1 :]))[: WINDOW // 2]
    spelled = [_pieces(encoder, f" {word}") for word in words]
    guesses = {size: encoder.guess(before, size, after) for size in set(map(len, spelled))}
    return [float(guesses[len(ids)][range(len(ids)), ids].sum()) for ids in spelled]


@lru_cache(1 << 15)
def _pieces(encoder: Transformer, form: str) -> list[int]:
    return (encoder.pieces(form) or encoder.pieces("?"))[:_LONGEST]


def span_vectors(encoder: Transformer, passage: Passage) -> Vectors:
    """Return the encoder's vector of each span of a passage."""
    owners = dict(zip(passage.sentence.tolist(), passage.run.tolist(), strict=True))
    documents = [
        [spell(encoder, passage.segments[sentence]) for sentence in sentences]
        for _, sentences in groupby(owners, owners.get)
    ]
    return vectors(encoder, documents, passage.places, passage.lasts, keep=passage.for_training)
