"""Every use of some words in a corpus, grouped by sense."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from pylex._support.parallel import spread
from pylex.concordances.search import Search
from pylex.concordances.uses import Concordance
from pylex.errors import PylexError
from pylex.formats.documents import Document
from pylex.formats.pieces import Piece, batches, with_abbreviations
from pylex.formats.readers import cut
from pylex.tagger import Tagger


def concordance(
    words: str | Iterable[str],
    texts: str | Iterable[str | Document],
    *,
    tagger: Tagger | None = None,
    least_sure_first: bool = False,
    jobs: int = 1,
) -> Concordance:
    """Find a word, or several, in any inflection and inside multiwords too.

    A text that is only a string is named by its position, from 0.

    >>> found = concordance("goose", ["Geese flew south.", "It gave me goose bumps."])
    >>> [(use.word, use.sense.lemma) for use in found.uses]
    [('Geese', 'goose'), ('goose bumps', 'goose_bump')]
    """
    search = Search(tagger or Tagger(), [words] if isinstance(words, str) else words)
    pieces = _pieces([texts] if isinstance(texts, str | Document) else texts)
    work = batches(filter(None, with_abbreviations(pieces)))
    uses = chain.from_iterable(spread(search, work, jobs))
    return Concordance.of(
        search.words, uses, least_sure_first=least_sure_first, grain=search.tagger.grain
    )


def _pieces(texts: Iterable[str | Document]) -> Iterator[Piece]:
    if not isinstance(texts, Iterable):
        raise PylexError("Expected texts. For files, pass pylex.read_documents(path).")
    for number, text in enumerate(texts):
        if not isinstance(text, str | Document):
            raise PylexError(
                f"Expected a text, not {type(text).__name__}. For files, use read_documents."
            )
        document = Document(str(number), text) if isinstance(text, str) else text
        for piece in cut(document.text, document.name, document.runs):
            yield piece._replace(fields=document.fields)
