"""What corpora say of word classes, names and multiwords, in one form."""

import gzip
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pylex import corpora
from pylex._support.files import StrPath
from pylex.lexicons import PARTS_OF_SPEECH, Lexicon, Sense
from pylex.text import Given, Reader, lemmas, lists
from pylex.text.detokenizer import detokenize
from pylex.text.forms import CLOSED_CLASS
from pylex.text.multiwords import Span, propose
from pylex.text.tags import NAME_TAGS, word_class
from pylex.text.tokens import WORD_CLASSES
from pylex.training import typed

ORDINARY, PERSON, PLACE, THING = range(4)
ANY_NAME = (PERSON, PLACE, THING)
FUNCTION = ("auxiliary", *WORD_CLASSES[len(PARTS_OF_SPEECH) :])

_SEMCOR_NAMES = {"PERSON": PERSON, "LOCATION": PLACE, "GROUP": THING, "NAME": THING}
_TYPED_NAMES = dict(zip(typed.NAMES.values(), ANY_NAME, strict=True))
# The kinds of typed line whose writer had the dictionary's multiwords in mind.
_TYPED_APART = ("subject-verb", "literal", "gap-controls")


class Label(NamedTuple):
    """What is known of a word or multiword: the answers that may be right, if any are known."""

    start: int
    end: int
    classes: tuple[str, ...]
    names: tuple[int, ...] = (ORDINARY,)
    lemma: str | None = None
    until: int | None = None
    """Where the last part ends, if this is the verb of a multiword."""


class Sentence(NamedTuple):
    """A text, and labels in the order of their offsets."""

    text: str
    labels: list[Label]
    complete: tuple[str, ...] = ()
    """The parts of speech whose multiwords are all labelled, so that any other is not meant."""


class Passage(NamedTuple):
    """Sentences that are each other's context."""

    sentences: list[Sentence]
    counts: Counter[tuple[str, str | None]] | None = None
    """What it added to WordNet's frequency of each lemma and part of speech."""


def from_semcor(document: corpora.Document, lexicon: Lexicon) -> Passage:
    """Return a document that labels all its content words, or all its verbs."""
    senses = {
        id: sense
        for id, keys in document.gold.items()
        for _, sense in lexicon.entry(lexicon.fold(min(keys).partition("%")[0]))
        if sense.id == min(keys)
    }
    verbs_only = all(sense.pos == "verb" for sense in senses.values())
    sentences = []
    for tokens in document.sentences:
        # With an id on every token, the detokenizer tells where each of them is.
        text, places = detokenize(
            [[token._replace(id=str(n)) for n, token in enumerate(tokens, 1)]]
        )
        verbs = [word_class(token.tag) == "verb" for token in tokens]
        labels = [
            _semcor_label(token, place, senses.get(token.id or ""), verbs_only, any(verbs[n:][:3]))
            for n, (token, place) in enumerate(zip(tokens, places.values(), strict=True), 1)
        ]
        sentences.append(Sentence(text, labels, ("verb",) if verbs_only else PARTS_OF_SPEECH))
    return Passage(sentences, Counter((sense.lemma, sense.pos) for sense in senses.values()))


def _semcor_label(
    token: Given, place: tuple[int, int], sense: Sense | None, verbs_only: bool, before_verb: bool
) -> Label:
    if sense:
        return Label(*place, (sense.pos or "",), _names(sense), sense.lemma)
    if token.tag in _SEMCOR_NAMES:
        return Label(*place, ("noun",), (_SEMCOR_NAMES[token.tag],))
    names = () if token.text[:1].isupper() else (ORDINARY,)
    pos = word_class(token.tag)
    if pos is None or token.lemma:
        return Label(*place, (), names)
    if pos == "verb":  # A main verb, too, has no sense if none fitted.
        is_auxiliary = token.tag == "MD" or (before_verb and not verbs_only)
        return Label(*place, ("auxiliary",) if is_auxiliary else ("auxiliary", "verb"))
    if pos not in PARTS_OF_SPEECH:
        return Label(*place, (pos, "adverb") if verbs_only and pos == "particle" else (pos,))
    # These tags are a tagger's, and only the verbs among them were checked.
    if verbs_only or pos != "adverb":
        return Label(*place, ("noun", "adjective", "adverb", *FUNCTION), names)
    return Label(*place, FUNCTION, names)


def _names(sense: Sense) -> tuple[int, ...]:
    traits = lemmas.traits(sense)
    if traits & lemmas.PERSON:
        return (PERSON,)
    if traits & lemmas.PLACE:
        return (PLACE,)
    # "The Senate" is an ordinary word, and "Harvard" a name.
    return (ORDINARY, THING) if traits & lemmas.THING else (ORDINARY,)


def from_treebank(path: StrPath, lexicon: Lexicon) -> Iterator[Passage]:
    """Yield the documents of an English treebank in CoNLL-U, which may be gzipped."""
    for document in treebank(path):
        yield Passage([_treebank_sentence(text, rows, lexicon) for text, rows in document])


Row = tuple[int, int, list[str]]
"""A word's offsets in its sentence, and its columns."""


def treebank(path: StrPath) -> Iterator[list[tuple[str, list[Row]]]]:
    """Yield each document's sentences, as their text and their words, from a file like CoNLL-U."""
    stored = Path(path).read_bytes()
    content = (gzip.decompress(stored) if Path(path).suffix == ".gz" else stored).decode()
    for document in content.split("# newdoc"):
        sentences = []
        for text, block in re.findall(r"^# text = (.*)\n((?:.+\n)+)", document, re.MULTILINE):
            rows, end = [], 0
            for columns in (line.split("\t") for line in block.splitlines()):
                if columns[0].isdecimal():
                    start = max(text.find(columns[1], end), end)
                    end = start + len(columns[1])
                    rows.append((start, end, columns))
            sentences.append((text, rows))
        if sentences:
            yield sentences


def _treebank_sentence(text: str, rows: Sequence[Row], lexicon: Lexicon) -> Sentence:
    particles = {int(c[6]): end for _, end, c in rows if c[7] == "compound:prt"}
    labels = []
    for number, (start, end, (_, word, lemma, upos, xpos, _, _, relation, *_)) in enumerate(
        rows, 1
    ):
        following = rows[number][2][4] if number < len(rows) else ""
        classes: tuple[str, ...] = (word_class(xpos) or word_class(upos) or "other",)
        names: tuple[int, ...] = (ORDINARY,)
        if relation == "cop":
            classes = ("verb",)
        elif upos == "AUX" or (lemma in ("have", "go", "use") and _is_modal(word, xpos, following)):
            classes = ("auxiliary",)
        elif xpos in ("VBN", "VBG"):  # WordNet has many participles as adjectives.
            classes = ("verb", "adjective")
        elif xpos == "JJ" and word.endswith(("ed", "ing")):
            classes = ("adjective", "verb")
        elif upos == "NUM":
            classes = ("number", "adjective", "noun")
        elif upos == "ADV":
            classes = ("adverb", *FUNCTION)
        elif xpos == "RP":
            classes = ("particle", "adverb")
        elif upos in ("X", "SYM"):
            classes, names = (), ()
        elif upos == "PROPN":
            determined = any(c[7] == "det" and c[6] == str(number) for _, _, c in rows)
            if following != "NNP" or not is_role(word.lower(), lexicon):
                names = ANY_NAME if _is_name(word, lexicon, determined=determined) else ()
        elif xpos in NAME_TAGS or (upos != "PRON" and number > 1 and word[:1].isupper()):
            names = () if upos == "ADJ" else names
        labels.append(Label(start, end, classes, names, lemma.lower(), particles.get(number)))
    return Sentence(text, labels)


def _is_name(word: str, lexicon: Lexicon, *, determined: bool) -> bool:
    """Say whether a proper noun is surely a name, as "English", "May" and "the Board" are not."""
    senses = lexicon.senses(word)
    proper = [sense for sense in senses if sense.headword[:1].isupper()]
    titled = proper and proper[0] is senses[0] and _names(proper[0]) == (ORDINARY,)
    dated = any(sense.supersense == "noun.time" for sense in proper)
    return not (titled or dated or (senses and determined))


def is_role(word: str, lexicon: Lexicon) -> bool:
    """Say whether a folded word is mostly a common noun for a person: "senator", but not "mr"."""
    entry = lexicon.entry(word)
    if not entry or word.rstrip(".") in lists.TITLES:
        return False
    _, sense = entry[0]
    individual = lemmas.traits(sense) & lemmas.PERSON
    return sense.supersense == "noun.person" and bool(sense.frequency) and not individual


def _is_modal(word: str, tag: str, following: str) -> bool:
    """Say whether a form of "have", "go" or "use" is that of "has to", "going to" or "used to"."""
    modal = word.lower() in ("have", "has", "had", "going") or (word, tag) == ("used", "VBD")
    return modal and following == "TO"


def from_typed(line: typed.Line) -> Passage:
    """Return one of the model-written lines."""
    labels, covered = [], set[int]()
    for start, end, label, later in line.spans:
        covered.update(range(start, end), range(*later) if later else ())
        if label in _TYPED_NAMES:
            labels.append(Label(start, end, ("noun",), (_TYPED_NAMES[label],)))
        else:
            labels.append(Label(start, end, (label,), until=later[1] if later else None))
    # The writer left "not", "one" and a contracted copula unmarked, which SemCor gives senses.
    words = re.finditer(r"(?<![\w'’])(?!not\b|one\b)\w+", line.text)
    labels += [Label(*word.span(), FUNCTION) for word in words if word.start() not in covered]
    complete = PARTS_OF_SPEECH if line.kind in _TYPED_APART else ()
    return Passage([Sentence(line.text, sorted(labels), complete)])


def from_examples(senses: Iterable[Sense], reader: Reader) -> Iterator[Sentence]:
    """Yield a dictionary's examples, which show rare readings, commands and bare phrases."""
    for sense in senses:
        for example in sense.examples:
            text = example[:1].upper() + example[1:] + "." * example[-1:].isalnum()
            if label := _illustrated(text, sense, reader):
                yield Sentence(text, [label])


def _illustrated(text: str, sense: Sense, reader: Reader) -> Label | None:
    """Return the label of the word that an example is of, if there is anything to learn from it."""
    split = reader.split(text)
    if len(split.words) != 1 or not sense.pos:
        return None
    [words], [forms] = split.words, split.forms
    spans = [Span((place,), form) for place, form in enumerate(forms)]
    spans += propose(forms, 0, reader.forms) if "_" in sense.lemma else ()
    roots = {(sense.lemma, None), (sense.lemma, sense.pos)}
    found = [span for span in spans if not roots.isdisjoint(reader.lexicon.bases(span.form.key))]
    if len(found) != 1:
        return None
    [(places, form)] = found
    usual = [reading.pos for reading in form.readings] == [sense.pos] and not form.doubtful
    if (usual and len(places) == 1 and not form.case) or (
        form.kind in CLOSED_CLASS and sense.pos == "verb"
    ):
        return None
    (first, start, _), (last, last_start, _) = words[places[0]], words[places[-1]]
    until = last_start + len(last)
    end = until if places[-1] - places[0] < len(places) else start + len(first)
    names = (THING,) if sense.id.endswith("/name") else _names(sense)
    return Label(start, end, (sense.pos,), names, sense.lemma, until)
