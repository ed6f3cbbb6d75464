"""The frequent words of a corpus that a lexicon lacks, as a glossary to fill in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from pylex.formats.pieces import Piece
from pylex.lexicons.lexicon import Lexicon
from pylex.lexicons.readers.tabular import WORKSHEET
from pylex.results import Sentence, Unmatched

if TYPE_CHECKING:
    from pylex.tagger import Tagger

COLUMNS = ("word", "pos", "definition", "domains", WORKSHEET, "context")

_CONTEXT = 80
_OFTEN = 0.25
"""A known word is listed if this share of its uses fit none of its senses."""


class Tally(NamedTuple):
    """What became of the words of some text."""

    unmatched: list[tuple[Unmatched, str]]
    """Each use that has no sense, and its context."""
    matched: Counter[str]
    """How often each lemma took a sense."""


@dataclass(slots=True)
class _Lacking:
    context: str
    spellings: Counter[str] = field(default_factory=Counter)
    definitions: Counter[str] = field(default_factory=Counter)


def tally(tagger: Tagger, pieces: Sequence[Piece]) -> list[Tally]:
    """Tag some pieces, and return a tally for each."""
    return [
        Tally(
            [(word, _context(s, word)) for s in result.sentences for word in s.unmatched],
            Counter(word.lemma for word in result.words),
        )
        for result in tagger.tag_documents(piece.passages(tagger) for piece in pieces)
    ]


def missing_words(
    lexicon: Lexicon, tallies: Iterable[Tally], *, least: int = 1
) -> Iterator[dict[str, Any]]:
    """Yield a row for each word that lacks a sense at least `least` times, commonest first.

    An inflected form counts for its base, if the corpus has that too.
    """
    words: dict[str, _Lacking] = {}
    matched: Counter[str] = Counter()
    for unmatched, counts in tallies:
        matched.update(counts)
        for use, context in unmatched:
            known = bool(lexicon.roots(use.lemma))
            # Mr. Baker is no missing sense of "baker", but an unknown name may well be a term.
            if (known and use.reason == "name" and not use.definition) or not _is_word(use.text):
                continue
            word = words.setdefault(use.lemma, _Lacking(context))
            # A word is listed by its lemma: "troll", and not "trolls".
            inflected = lexicon.fold(use.text) != use.lemma
            word.spellings[use.lemma.replace("_", " ") if inflected else use.text] += 1
            word.definitions.update(filter(None, [use.definition]))

    totals: Counter[str] = Counter()
    for form, word in words.items():
        bases = (base for base, pos in lexicon.bases(form) if pos in ("noun", "verb"))
        totals[next((base for base in bases if base in words), form)] += word.spellings.total()
    for form, count in sorted(totals.items(), key=lambda item: (-item[1], item[0])):
        word, spellings = words[form], words[form].spellings
        # One odd use of a known word is as likely the tagger's mistake.
        enough = 2 if all(map(lexicon.roots, form.split("_"))) or lexicon.roots(form) else 1
        if count >= max(least, enough, _OFTEN * (count + matched[form])):
            # A word that is ever in lower case owes its capitals to its place.
            spelling = max(spellings, key=lambda text: (text.islower(), spellings[text]))
            definition = max(word.definitions, key=word.definitions.__getitem__, default="")
            yield {
                "word": spelling,
                "definition": definition,
                WORKSHEET: count,
                "context": word.context,
            }


def _is_word(text: str) -> bool:
    return any(map(str.isalpha, text))


def _context(sentence: Sentence, word: Unmatched) -> str:
    start, end = word.start - sentence.start, word.end - sentence.start
    return " ".join(sentence.text[max(start - _CONTEXT, 0) : end + _CONTEXT].split())
