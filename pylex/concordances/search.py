"""Find the places where a word may be used, and tag only the text around them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from pylex.concordances.uses import Use
from pylex.errors import PylexError
from pylex.formats.pieces import Piece
from pylex.lexicons import Lexicon
from pylex.results import Sentence, Unmatched, Word
from pylex.tagger import Tagger
from pylex.text.abbreviations import defined
from pylex.text.tokenizer import BEFORE_NOT
from pylex.text.tokens import Segment, Token

CONTEXT = 400
"""The characters on each side of a word that are tagged with it, made up to whole sentences."""
NOT_TAGGED = "not tagged"
"""The reason of a function word, a word below the threshold, or a phrase read word by word."""

_LETTERS = r"[\w\u0300-\u036f\u0900-\u0963\xad]"
_WORD = re.compile(rf"{_LETTERS}+")
_HYPHENATED = re.compile(rf"(?<!{_LETTERS})({_LETTERS}++)-[ \t]*\r?\n[ \t]*({_LETTERS}+)")
_NEGATED = re.compile(r"(?<![^\W_])([a-z]{1,6})(?=n['’]t)", re.IGNORECASE)
# Only places where a sentence surely ends: not after "Mr." or "Prof.".
_SURE_END = re.compile(
    r"""[.!?](?:(?<=[a-z]{4}.)|(?<=\s[a-z]{3}.)|(?<=[\d)"”’].)|(?=["”’)]))["”’)]*"""
    r"""\s+(?=["“(]?[A-Z])|\n[^\S\n]*\n"""
)
_REMEMBERED = 1 << 18


class _Query(NamedTuple):
    name: str
    words: tuple[str, ...]
    """The folded words of its lemma."""

    @property
    def anchor(self) -> str:
        """The word that is looked for: the longest, which is likely to be the rarest."""
        return max(self.words, key=len)


class _Hit(NamedTuple):
    """A word of the text that could be a form of a query's anchor."""

    start: int
    end: int
    query: _Query


class Search:
    """Turns pieces into the uses of some words. Raises PylexError if there is no word."""

    def __init__(self, tagger: Tagger, words: Iterable[str]) -> None:
        self.tagger, self.lexicon = tagger, tagger.lexicon
        names: dict[tuple[tuple[str, ...], ...], str] = {}
        for word in words:
            if not all(lemmas := tuple(map(_words, _lemmas(self.lexicon, word)))):
                raise PylexError(f"{word!r} is not a word. Give one, such as bank or 'ice cream'.")
            names.setdefault(lemmas, word)
        if not names:
            raise PylexError("Give at least one word to look for.")
        self._queries = tuple(_Query(names[lemmas], one) for lemmas in names for one in lemmas)
        self.words = tuple(names.values())

    def __call__(self, pieces: Sequence[Piece]) -> list[Use]:
        """Return the uses in some pieces, in order."""
        found = [(piece, hits) for piece in pieces if (hits := self._hits(piece))]
        documents = [_around(piece, hits).passages(self.tagger) for piece, hits in found]
        results = self.tagger.tag_documents(documents) if documents else []
        return [
            use
            for (piece, hits), parts, result in zip(found, documents, results, strict=True)
            for use in self._uses(piece, hits, [*chain(*parts)], result.sentences)
        ]

    def _hits(self, piece: Piece) -> list[_Hit]:
        forms, text, at = _forms(self.lexicon, self._queries), piece.text, piece.start
        places = []
        if spellings := forms.among(text):
            either = "|".join(map(re.escape, spellings))
            places = [
                (match, match[0])
                for match in re.finditer(rf"(?:{either})(?!{_LETTERS})", text)
                if not match.start() or not _WORD.match(text, match.start() - 1)
            ]
        if "-\n" in text or "-\r" in text:
            places += [(match, match[1] + match[2]) for match in _HYPHENATED.finditer(text)]
        if any(ending in text for ending in ("n't", "n’t", "N'T", "N’T")):
            places += [(m, BEFORE_NOT.get(m[0].lower(), m[0])) for m in _NEGATED.finditer(text)]
        return sorted(
            # Underscores mark emphasis in plain text.
            _Hit(at + match.start() + len(word) - len(word.lstrip("_")), at + match.end(), query)
            for match, word in places
            for query in forms.queries(word)
        )

    def _uses(
        self,
        piece: Piece,
        hits: Sequence[_Hit],
        segments: Sequence[Segment],
        sentences: Sequence[Sentence],
    ) -> Iterator[Use]:
        seen = set()
        for hit in hits:
            number = max(bisect_right(sentences, hit.start, key=lambda s: s.start) - 1, 0)
            word = self._word(hit, sentences[number], segments[number].tokens)
            if word and (word.start, hit.query.name) not in seen:
                seen.add((word.start, hit.query.name))
                yield _use(self.lexicon, hit.query.name, word, sentences[number], piece)

    def _word(
        self, hit: _Hit, sentence: Sentence, tokens: Sequence[Token]
    ) -> Word | Unmatched | Token | None:
        """Return what the tagger made of a hit, or None if that is another word."""
        spans: Iterable[tuple[Word | Unmatched, int, int]] = chain(
            ((word, *part) for word in sentence.words for part in word.parts),
            ((word, word.start, word.end) for word in sentence.unmatched),
        )
        word = next((word for word, start, end in spans if start <= hit.start < end), None)
        if word and self._is_use(word, hit.query):
            return word
        place = bisect_left(tokens, hit.start, key=lambda token: token.start)
        if place == len(tokens) or tokens[place].start != hit.start:
            return None  # It is within an address or the like.
        if len(hit.query.words) == 1:
            return tokens[place] if not word and self._is_use(tokens[place], hit.query) else None
        first = place - hit.query.words.index(hit.query.anchor)
        phrase = tokens[max(first, 0) : first + len(hit.query.words)]
        if not self._holds([self.lexicon.fold(token.text) for token in phrase], hit.query):
            return None
        start, end = phrase[0].start, phrase[-1].end
        text = sentence.text[start - sentence.start : end - sentence.start]
        return phrase[0]._replace(text=text, end=end)

    def _is_use(self, word: Word | Unmatched | Token, query: _Query) -> bool:
        """Say whether a word is the query or holds it: "leaves" may be a leaf, or may leave."""
        # An abbreviation may have its long form's lemma, so its plural is known by its spelling.
        singular = word.text.removesuffix("s")
        text = singular if singular[1:].isupper() else word.text
        lemma, written = _words(word.lemma), _words(self.lexicon.fold(text))
        if query.words in (lemma, written):
            return True
        if len(lemma) > 1:
            return self._holds(lemma, query)
        if self.lexicon.language != "english" or not self.lexicon.roots(word.lemma):
            return self._holds(lemma, query)
        # A plural or comparative with senses of its own ("glasses", "worse") is a form of the word,
        # but the noun "saw" is no form of "see".
        base = "_".join(query.words)
        if not isinstance(word, Unmatched) and word.pos in ("adjective", "adverb"):
            return not {(base, "adjective"), (base, "adverb")}.isdisjoint(
                self.lexicon.roots(word.lemma)
            )
        plural = (base, "noun") in self.lexicon.bases(word.lemma)
        return plural and (not isinstance(word, Word) or word.pos == "noun")

    def _holds(self, words: Sequence[str], query: _Query) -> bool:
        """Say whether some words have the query's among them, in a row and in any inflection."""
        bases = [{base for base, _ in self.lexicon.bases(word)} for word in words]
        return any(
            all(word in bases[first + n] for n, word in enumerate(query.words))
            for first in range(len(words) - len(query.words) + 1)
        )


class _Forms:
    """Knows which spellings could be a form of a query's anchor."""

    def __init__(self, lexicon: Lexicon, queries: Sequence[_Query]) -> None:
        self._lexicon, self._queries = lexicon, queries
        self._seen: set[str] = set()
        self._wanted: dict[str, list[str]] = {}
        self.queries = lru_cache(_REMEMBERED)(self._match)

    def among(self, text: str) -> set[str]:
        """Return such spellings in a text. Each string between spaces is looked at only once."""
        chunks = set(text.split())
        if len(self._seen) > _REMEMBERED:
            self._seen = set()
        new = chunks - self._seen
        for chunk in new:
            words = [chunk] if chunk.isalpha() else _WORD.findall(chunk)
            if wanted := [word for word in words if self.queries(word)]:
                self._wanted[chunk] = wanted
        self._seen |= new
        return {word for chunk in chunks & self._wanted.keys() for word in self._wanted[chunk]}

    def _match(self, word: str) -> tuple[_Query, ...]:
        form = self._lexicon.fold(word).strip("_")
        lemmas = [base for base, _ in self._lexicon.bases(form)]
        return tuple(query for query in self._queries if query.anchor in lemmas)


@lru_cache(4)
def _forms(lexicon: Lexicon, queries: tuple[_Query, ...]) -> _Forms:
    """Return the one memory of these queries, which outlives each batch in a worker."""
    return _Forms(lexicon, queries)


def _lemmas(lexicon: Lexicon, word: str) -> list[str]:
    """Return the lemmas that a user means by a word: itself, unless it is only an inflection."""
    form = lexicon.fold(word)
    roots = list(dict.fromkeys(lemma for lemma, _ in lexicon.roots(form)))
    return roots if roots and form not in roots else [form]


def _words(lemma: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(lemma.replace("_", " ")))


def _around(piece: Piece, hits: Sequence[_Hit]) -> Piece:
    """Return a piece with only the sentences near the hits, which keep their offsets."""
    if not isinstance(piece.content, str):
        starts = [hit.start for hit in hits]
        sentences = [
            tokens
            for tokens in piece.content
            if bisect_left(starts, (tokens[0].start or 0) - CONTEXT)
            < bisect_right(starts, (tokens[-1].start or 0) + len(tokens[-1].text) + CONTEXT)
        ]
        return piece._replace(content=sentences)
    text, parts, done = piece.content, [], 0
    cuts = [0, *(match.end() for match in _SURE_END.finditer(text)), len(text)]
    for hit in hits:
        start = cuts[bisect_right(cuts, max(hit.start - piece.offset - CONTEXT, 0)) - 1]
        end = cuts[bisect_left(cuts, min(hit.end - piece.offset + CONTEXT, len(text)))]
        if end > done:
            parts += ["\n" * (start - done), text[max(start, done) : end]]
            done = end
    return piece._replace(
        content="".join(parts), abbreviations=piece.abbreviations or defined(text)
    )


def _on_one_line(lexicon: Lexicon, text: str, start: int, end: int) -> tuple[str, str, int]:
    """Return a sentence's word from `start` to `end`, the sentence, and the word's new start.

    A spreadsheet may change line ends, which would move the word within its sentence.
    """
    characters = list(text)
    for match in _HYPHENATED.finditer(text) if "\n" in text else ():
        first, last = match.end(1), match.start(2)
        # A compound keeps its hyphen, as does the edge of the word itself.
        whole = first != end and last != start and lexicon.roots(lexicon.fold(match[1] + match[2]))
        characters[first:last] = ["" if whole else "-", *[""] * (last - first - 1)]

    def line(part: list[str]) -> str:
        return " ".join("".join(part).split())

    return line(characters[start:end]), line(characters), len(line([*characters[:start], "|"])) - 1


def _use(
    lexicon: Lexicon, query: str, word: Word | Unmatched | Token, sentence: Sentence, piece: Piece
) -> Use:
    start = word.start - sentence.start
    place = query, *_on_one_line(lexicon, sentence.text, start, start + len(word.text))
    source = piece.document, *piece.span(word.start, word.end), piece.fields
    if isinstance(word, Word):
        return Use(
            *place, word.sense, word.synonyms, None, word.definition, word.confidence, *source
        )
    if isinstance(word, Unmatched):
        return Use(*place, None, (), word.reason, word.definition, word.confidence, *source)
    return Use(*place, None, (), NOT_TAGGED, None, None, *source)
