"""Finding the words that spell one of the lexicon's multiwords."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pylex.text import lists
from pylex.text.forms import ANY_SLOT, NOUNS, SLOT, VERBS, Form, Forms, Kind
from pylex.text.word_pairs import END, OWNERS

_GLUE = frozenset("-/")
_MAX_TOKENS = 12
_MAX_OBJECT, _MAX_MODIFIERS = 7, 3
_AFTER_A_GAP = lists.PARTICLES | lists.LINKS
_VERBS = VERBS | 1 << ANY_SLOT
_MODIFIERS = 3 << SLOT["adjective"] | 3 << SLOT["adverb"]


class Span(NamedTuple):
    """Some words, by their places in ascending order, and the form that they have together."""

    places: tuple[int, ...]
    form: Form

    @property
    def gap(self) -> int:
        """The number of words between a verb and the rest of it."""
        return self.places[1] - self.places[0] - 1


def propose(sentence: Sequence[Form], start: int, forms: Forms) -> Iterator[Span]:
    """Yield the multiwords, inflected or not, that a sentence whose first word is `start` spells.

    Whether they are meant is for the context to say.
    """
    english, last = forms.english, len(sentence) - 1
    for place, form in enumerate(sentence):
        if form.key in _AFTER_A_GAP and english:
            for verb in _verbs_before(sentence, place):
                for end, whole in _runs(sentence[verb], sentence, place, forms):
                    # A bare preposition stays with its verb: "look at".
                    if whole.slots & _VERBS and (end > place + 1 or form.key in lists.PARTICLES):
                        yield Span((start + verb, *range(start + place, start + end)), whole)
        # The network cannot judge a multiword that starts with a mark that it looks past.
        if place == last or not form.followers or (english and not form.row):
            continue
        after = sentence[place + 1]
        if not form.followers.isdisjoint(after.guises) or after.key in _GLUE:
            for end, whole in _runs(form, sentence, place + 1, forms):
                yield Span(tuple(range(start + place, start + end)), whole)
        if form.slots & _VERBS and english and _modifies(after):
            for noun in _modified_nouns(sentence, place):
                for end, whole in _runs(form, sentence, noun, forms):
                    if whole.slots & _VERBS:
                        yield Span((start + place, *range(start + noun, start + end)), whole)


def _modifies(form: Form) -> bool:
    return (form.slots & _MODIFIERS > 0 and form.kind == Kind.WORD) or form.key in lists.QUANTIFIERS


def _modified_nouns(sentence: Sequence[Form], verb: int) -> Iterator[int]:
    """Yield each noun that only modifiers part from a verb, as in "pay close attention"."""
    for place in range(verb + 2, min(verb + 2 + _MAX_MODIFIERS, len(sentence))):
        if not _modifies(sentence[place - 1]):
            return
        form = sentence[place]
        follows = form.slots & NOUNS and not sentence[verb].followers.isdisjoint(form.guises)
        if follows and form.kind == Kind.WORD and form.key not in _AFTER_A_GAP:
            yield place


def _verbs_before(sentence: Sequence[Form], place: int) -> Iterator[int]:
    """Yield each word that an object could part from the word at `place`."""
    guises = sentence[place].guises
    for verb in range(place - 2, max(place - 2 - _MAX_OBJECT, -1), -1):
        between, form = sentence[verb + 1], sentence[verb]
        if between.kind == Kind.MARK and between.key not in ("-", "'"):
            return
        if not form.followers.isdisjoint(guises) and form.row:
            yield verb


def _runs(
    first: Form, sentence: Sequence[Form], place: int, forms: Forms
) -> Iterator[tuple[int, Form]]:
    """Yield the end and the form of each multiword that is `first` and the words from `place`."""
    whole, glue = first, ""
    for end, form in enumerate(sentence[place : place + _MAX_TOKENS - 1], place + 1):
        if form.key in _GLUE and not glue:
            glue = form.key
            continue
        if whole.followers.isdisjoint(form.guises):
            return
        gap, glue = glue or ("" if form.key[:1] == "'" else " "), ""
        owners = whole.followers & OWNERS.keys() if form.key in lists.POSSESSIVES else None
        whole = forms.get(
            f"{whole.spelling}{gap}{OWNERS[min(owners)] if owners else form.spelling}"
        )
        if END in whole.followers and whole.readings:
            yield end, whole
