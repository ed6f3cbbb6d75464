"""Which senses of a word are the same word, and which only share its spelling."""

from functools import cache

from pylex._support.files import LEXICON
from pylex.lexicons.sense import Sense


def homograph(sense: Sense) -> str:
    """Return what the senses of one homograph share.

    That is the dictionary's own label or, for WordNet's concepts, pylex's. Any other sense is
    taken for a homograph by itself.

    >>> import pylex
    >>> len({homograph(sense) for sense in pylex.open_lexicon().senses("river")})
    1
    """
    if sense.homograph is not None:
        return f"{sense.lemma} {sense.homograph}"
    if not (sense.concept[:8].isdigit() and sense.concept[8:9] == "-"):
        return sense.id
    return f"{sense.lemma} {_groups().get((sense.lemma, sense.concept), 0)}"


@cache
def _groups() -> dict[tuple[str, str], int]:
    lines = (LEXICON / "homographs.txt").read_text("utf-8").splitlines()
    return {
        (lemma, concept): number
        for lemma, _, rest in (line.partition(" ") for line in lines if not line.startswith("#"))
        for number, group in enumerate(rest.split("/"), 1)
        for concept in group.split()
    }
