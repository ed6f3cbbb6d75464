"""The frequent words of a corpus that a lexicon lacks, as a glossary to fill in."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from pylex.lexicons.lexicon import Lexicon
from pylex.lexicons.readers.tabular import WORKSHEET
from pylex.text.tokens import Segment, Token

COLUMNS = ("word", "pos", "definition", "domains", WORKSHEET, "context")

_CONTEXT = 80


@dataclass(slots=True)
class _Unknown:
    context: str
    spellings: Counter[str] = field(default_factory=Counter)


def missing_words(
    lexicon: Lexicon, sentences: Iterable[Segment], *, least: int = 1
) -> Iterator[dict[str, Any]]:
    """Yield a row for each unknown word that occurs at least `least` times, commonest first.

    An inflected form counts for its base, if the corpus has that too.
    """
    words: dict[str, _Unknown] = {}
    for sentence in sentences:
        for token in filter(_is_unknown, sentence.tokens):
            if token.lemma not in words:
                words[token.lemma] = _Unknown(_context(sentence, token))
            words[token.lemma].spellings[token.text] += 1

    counts: Counter[str] = Counter()
    for form, word in words.items():
        bases = (base for base, pos in lexicon.bases(form) if pos in ("noun", "verb"))
        counts[next((base for base in bases if base in words), form)] += word.spellings.total()
    for form, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        if count >= least:
            spellings = words[form].spellings
            # A word that is ever in lower case owes its capitals to its place.
            spelling = max(spellings, key=lambda text: (text.islower(), spellings[text]))
            yield {"word": spelling, WORKSHEET: count, "context": words[form].context}


def _is_unknown(token: Token) -> bool:
    # A noun that is not a content word is a name, as many terms are: a drug, a product, a gene.
    wanted = token.content or token.pos == "noun"
    return wanted and not token.readings and any(map(str.isalpha, token.text))


def _context(sentence: Segment, token: Token) -> str:
    start, end = token.start - sentence.start, token.end - sentence.start
    return " ".join(sentence.text[max(start - _CONTEXT, 0) : end + _CONTEXT].split())
