"""Settling the text stage's doubts: which multiwords cover a sentence, and which words name."""

from collections.abc import Collection, Sequence
from math import exp

from pylex.text.tokens import Multiword, Segment, Token


def settle(segment: Segment, *, doubt: float = 0.0, keep: Collection[Token] = ()) -> Segment:
    """Join the multiwords whose odds are above `doubt`, and drop those below `-doubt`.

    The others stay open, as do rivals for a word, and any that is or covers a token in `keep`.
    With no doubt allowed, the likelier of two rivals wins.
    """
    if not segment.multiwords:
        return segment
    tokens = segment.tokens
    pinned = [m for m in segment.multiwords if _is_kept(m, tokens, keep)] if keep else []
    left = [m for m in segment.multiwords if m.odds >= -doubt or m in pinned]
    if not left:
        return Segment(segment.text, segment.start, tokens)
    if not doubt:
        left = _likeliest(left, pinned)
    covered = [place for multiword in left for place in multiword.places]
    joined, undecided = list[Multiword](), list[Multiword]()
    for multiword in left:
        alone = sum(map(covered.count, multiword.places)) == len(multiword.places)
        certain = (multiword.odds > doubt or not doubt) and multiword not in pinned
        (joined if alone and certain else undecided).append(multiword)
    return _join(segment, joined, undecided)


def is_name(token: Token) -> bool:
    """Say whether a token is more likely than not a name that the lexicon does not mean."""
    return token.name is not None and not token.listed and sum(map(exp, token.name)) > 1


def _is_kept(multiword: Multiword, tokens: Sequence[Token], keep: Collection[Token]) -> bool:
    return multiword.token in keep or any(tokens[place] in keep for place in multiword.places)


def _likeliest(multiwords: Sequence[Multiword], pinned: Sequence[Multiword]) -> list[Multiword]:
    """Return the pinned multiwords, and those that share no word with a likelier unpinned one."""
    losers, taken = [], set[int]()
    for multiword in sorted(multiwords, key=lambda m: (-m.odds, -len(m.places))):
        if multiword in pinned:
            continue
        if taken.isdisjoint(multiword.places):
            taken.update(multiword.places)
        else:
            losers.append(multiword)
    return [multiword for multiword in multiwords if multiword not in losers]


def _join(segment: Segment, joined: Sequence[Multiword], undecided: Sequence[Multiword]) -> Segment:
    if not joined:
        return Segment(segment.text, segment.start, segment.tokens, tuple(undecided))
    tokens, absorbed = list(segment.tokens), set[int]()
    for (first, *others), whole, _ in joined:
        tokens[first] = whole
        for count, place in enumerate(others, 1):
            if place == first + count:
                absorbed.add(place)
            else:
                pos = "particle" if len(others) == 1 else tokens[place].pos
                tokens[place] = tokens[place]._replace(pos=pos, content=False, name=None)
    kept = [place for place in range(len(tokens)) if place not in absorbed]
    renumbered = (m._replace(places=tuple(map(kept.index, m.places))) for m in undecided)
    return Segment(segment.text, segment.start, tuple([tokens[n] for n in kept]), (*renumbered,))
