"""Copies of labelled sentences with other words and names, or as people might type them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from random import Random

from pylex.text import Reader
from pylex.text.forms import Kind
from pylex.text.multiwords import propose
from pylex.training.reading_labels import ORDINARY, PERSON, PLACE, THING, Label, Passage, Sentence

NO_APOSTROPHE = "\u2060"
"""Stands in for a dropped apostrophe. Reading ignores it, and offsets stay as they were."""

_STYLES = ("chat", "chat", "query", "headline", "title", "unstopped")
_ARTICLE = re.compile(r"\b(?:the|an?)\b", re.IGNORECASE)
_INITIAL = re.compile(r"(?<![\w'’])(?!(?:an?|the|of|to|in|on|at|for|and|or|by|as)\b)[a-z]")
_ENDING = re.compile(r"(?:(?<!s)s|ed|ing)?$")
_REWORDED, _RENAMED = 0.4, 0.7


class Typist:
    """Varies sentences, so that a network learns from their grammar and not their very words."""

    def __init__(self, passages: Iterable[Passage], reader: Reader, random: Random) -> None:
        """Take the passages whose words and names may stand in for others."""
        self._reader, self._random = reader, random
        self._words: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        self._names: defaultdict[int, list[str]] = defaultdict(list)
        for text, labels, _ in (sentence for passage in passages for sentence in passage.sentences):
            for label in labels:
                word = text[label.start : label.end]
                if (
                    word.istitle()
                    and word.isalpha()
                    and label.names in ((PERSON,), (PLACE,), (THING,))
                ):
                    self._names[label.names[0]].append(word)
                elif word.islower() and (inflection := self._inflection(word, label)):
                    self._words[inflection].append(word)
        self._nouns = sorted({*self._words["noun", ""], *self._words["noun", "s"]})

    def reworded(self, sentence: Sentence) -> Sentence:
        """Replace some nouns and verbs by others of their inflection, but none in a multiword."""
        split = self._reader.split(sentence.text)
        bound = {
            words[place][1]
            for words, forms in zip(split.words, split.forms, strict=True)
            for span in propose(forms, 0, self._reader.forms)
            for place in span.places
        }
        changes = {}
        for label in sentence.labels:
            word = sentence.text[label.start : label.end]
            inflection = label.start not in bound and self._inflection(word.lower(), label)
            if inflection and self._random.random() < _REWORDED:
                other = self._random.choice(self._words[inflection] or [word])
                changes[label] = other.title() if word[0].isupper() else other
        return _changed(sentence, changes)

    def renamed(self, sentence: Sentence) -> Sentence:
        """Replace some names by others, most of which are common words too."""
        changes = {}
        for label in sentence.labels:
            word = sentence.text[label.start : label.end]
            named = label.names and ORDINARY not in label.names
            if named and word.isalpha() and len(word) > 3 and self._random.random() < _RENAMED:
                kind = self._random.choice(label.names)
                # Any noun may be a brand, but where a capital proves nothing few are.
                coined = (
                    label.start
                    and word.istitle()
                    and self._random.random() < (0.5 if kind == THING else 0.2)
                )
                other = self._random.choice(self._nouns if coined else self._names[kind])
                changes[label] = other.lower() if word.islower() else other.title()
        return _changed(sentence, changes)

    def keywords(self) -> Sentence:
        """Return a lone noun or a list of them, which in a corpus are mostly names."""
        count = self._random.choice([1, 1, 1, 2, 3, 4, 6])
        nouns = self._random.choices(self._nouns, k=count)
        text, labels = "", []
        for noun in nouns:
            text += ", " * bool(text) + noun
            labels.append(Label(len(text) - len(noun), len(text), ("noun",)))
        return Sentence(text.capitalize() if self._random.random() < 0.25 else text, labels)

    def varied(self, sentence: Sentence) -> Sentence:
        """Return a sentence with other names if it has any and chance wills, or else retyped."""
        renamed = self.renamed(sentence) if self._random.random() < 0.5 else sentence
        return self.retyped(sentence) if renamed == sentence else renamed

    def retyped(self, sentence: Sentence) -> Sentence:
        """Return a sentence as a chat message, a search query or a headline might have it."""
        text, style = sentence.text, self._random.choice(_STYLES)
        if style in ("chat", "query"):
            text = re.sub(r"(?<=\w)['’](?=\w)", NO_APOSTROPHE, text.lower())
            text = re.sub(r"(?<!\d)[,;\"](?!\d)|[.?!]+$", _blanked, text)
        if style in ("query", "headline") or (style == "title" and self._random.random() < 0.5):
            text = _ARTICLE.sub(_blanked, text)
        if style == "title":
            text = _INITIAL.sub(_capitalised, text)
        if style in ("title", "headline"):
            text = re.sub(r"\w", _capitalised, text, count=1)
        return sentence._replace(text=re.sub(r"\.$", _blanked, text))

    def _inflection(self, word: str, label: Label) -> tuple[str, str] | None:
        """Return the class and ending of an ordinary, regular noun or verb."""
        if label.classes not in (("noun",), ("verb",)) or label.names != (ORDINARY,) or label.until:
            return None
        form, pos = self._reader.forms.get(word), label.classes[0]
        ending = match[0] if (match := _ENDING.search(word)) else ""
        inflected = {lemma != word for lemma, own, _ in form.readings if own == pos}
        regular = word.isalpha() and form.kind == Kind.WORD and inflected == {bool(ending)}
        return (pos, ending) if regular else None


def _changed(sentence: Sentence, changes: Mapping[Label, str]) -> Sentence:
    """Return a sentence with other words for some of its labels."""

    def moved(offset: int) -> int:
        earlier = (pair for pair in changes.items() if pair[0].end <= offset)
        return offset + sum(len(word) - (label.end - label.start) for label, word in earlier)

    if not changes:
        return sentence
    text = sentence.text
    for label, word in reversed([*changes.items()]):
        text = text[: label.start] + word + text[label.end :]
    labels = [
        label._replace(
            start=moved(label.start), end=moved(label.end), until=label.until and moved(label.until)
        )
        for label in sentence.labels
    ]
    return Sentence(text, labels, sentence.complete)


def _blanked(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _capitalised(match: re.Match[str]) -> str:
    return match[0].upper()
