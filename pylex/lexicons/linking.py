"""Link a dictionary's concepts to WordNet 3.0's, under whose ids everything learned is kept."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from itertools import groupby, pairwise
from operator import attrgetter

from pylex.lexicons.folding import fold
from pylex.lexicons.languages import Language
from pylex.lexicons.lexicon import Lexicon
from pylex.lexicons.sense import CONCEPT, PARTS_OF_SPEECH, Sense
from pylex.lexicons.store import stemmed

_SENSE_KEY = re.compile(r"(\S+)%[1-5](:\d\d:\d\d:)([^:(]*)(?:\(\w+\))?(:\d*)")
_ESCAPED_KEY = re.compile(r"o?ewn-(.+__[1-5]\.\d\d\.\d\d\..*)")
# 02084071-n, omw-fr-02084071-n, wn:02084071n and n02084071
_OFFSET = re.compile(r"(?P<prefix>.*\D|)(?P<offset>\d{8})-?(?P<pos>[nvasr])")
_POS_FIRST = re.compile(r"(?P<prefix>)(?P<pos>[nvasr])(?P<offset>\d{8})")
_OTHER_VERSION = re.compile(r"ewn|(?:wn|en|wordnet)\W?3\W?1", re.IGNORECASE)
_ILI = re.compile(r"(?:.*[/:])?i([1-9]\d{0,5})")
# Of another version's offsets, a few in a hundred happen to be WordNet 3.0's too.
_SAME_VERSION = 0.8
# Senses have no order of their own if this share of so many neighbours ascend by offset.
_UNORDERED, _ENOUGH = 0.9, 20


def sense_key(id: str) -> str | None:
    """Return the sense key that an id is or encodes, spelled as WordNet 3.0 would.

    >>> sense_key("oewn-bank__1.14.00.."), sense_key("huge%3:00:01:large:00"), sense_key("bank.1")
    ('bank%1:14:00::', 'huge%5:00:01:large:00', None)
    """
    if "__" in id and (escaped := _ESCAPED_KEY.fullmatch(id)):
        from wn.compat.sensekey import unescape

        # The edition of 2025 changed the escapes, and neither's occur in the other's ids.
        id = unescape(escaped[1], flavor="oewn-v2")
        lemma, _, rest = id.rpartition("%")
        id = f"{unescape(lemma, flavor='oewn')}%{rest}"
    if "%" not in id or not (key := _SENSE_KEY.fullmatch(id.lower())):
        return None
    kind = "5" if key[3] else id[len(key[1]) + 1]
    return f"{key[1]}%{kind}{key[2]}{key[3]}{key[4]}"


def keyed_sense(wordnet: Lexicon, key: str) -> Sense | None:
    """Return WordNet's sense with this key."""
    for _, sense in wordnet.entry(fold(key.rpartition("%")[0])):
        if sense.id == key:
            return sense
    return None


class Linker:
    """Gives senses WordNet 3.0's concepts, and what WordNet knows of them that they lack.

    `claims` holds the ILI or sense key that a file gives beside a sense's id. `undefined` holds
    the ids of senses whose definition only stands in for one. WordNet is opened only if some id
    looks like a link.
    """

    def __init__(
        self,
        senses: list[Sense],
        language: Language,
        claims: Mapping[str, str],
        undefined: Collection[str],
        open_wordnet: Callable[[], Lexicon],
    ) -> None:
        self._senses, self._language = senses, language
        self._claims, self._undefined = claims, undefined
        self._open_wordnet = open_wordnet
        concepts = dict.fromkeys(sense.concept for sense in senses)
        self._links = self._by_offset(concepts) | self._by_ili()
        self._links |= self._by_key()
        self.linked = 2 * len(self._links) > len(concepts)
        """Whether most of the concepts are WordNet 3.0's."""
        # An id that only happens to be one of WordNet 3.0's must not pass for it.
        self._ids = self._links | {
            concept: f"{concept}/own"
            for concept in filter(CONCEPT.fullmatch, concepts)
            if concept not in self._links and concept in self._known
        }
        self.renames = any(own != new for own, new in self._ids.items())
        """Whether any concept gets another id."""
        self._synsets: dict[str, tuple[Sense, ...]] = {}

    def senses(self) -> Iterator[Sense]:
        """Yield the senses, those of a lemma still adjacent."""
        if not self._ids:
            yield from self._senses
            return
        english = self._language.name == "english"
        unordered = not english and self._is_unordered()
        for lemma, group in groupby(self._senses, attrgetter("lemma")):
            entry = [self._completed(sense) for sense in group]
            if all(sense.frequency is None for sense in entry):
                if english:
                    entry = self._counted(lemma, entry)
                elif unordered:
                    entry.sort(key=self._english_rank)
            yield from entry

    @cached_property
    def _wordnet(self) -> Lexicon:
        return self._open_wordnet()

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self._wordnet.stores[0].concepts())

    def _synset(self, concept: str) -> tuple[Sense, ...]:
        """Return WordNet's senses of a concept, the commonest first."""
        if concept not in self._synsets:
            senses = sorted(self._wordnet.concept(concept), key=lambda s: -(s.frequency or 0))
            self._synsets[concept] = tuple(senses)
        return self._synsets[concept]

    def _by_offset(self, concepts: Collection[str]) -> dict[str, str]:
        """Link the ids that hold offsets, if nearly all with that prefix are WordNet 3.0's."""
        by_prefix: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for concept in concepts:
            if match := _OFFSET.fullmatch(concept) or _POS_FIRST.fullmatch(concept):
                pos = match["pos"].replace("s", "a")
                by_prefix[match["prefix"]][concept] = f"{match['offset']}-{pos}"
        links = {}
        for prefix, offsets in by_prefix.items():
            if not _OTHER_VERSION.search(prefix):
                found = {own: theirs for own, theirs in offsets.items() if theirs in self._known}
                if len(found) >= _SAME_VERSION * len(offsets):
                    links.update(found)
        return links

    def _by_ili(self) -> dict[str, str]:
        """Link by the Interlingual Index, which begins with WordNet 3.0's synsets in order."""
        claimed = [(s, ili) for s in self._senses if (ili := _ILI.fullmatch(self._claim(s)))]
        if not claimed:
            return {}
        in_order = sorted(self._known, key=lambda concept: ("arvn".index(concept[-1]), concept))
        links, guesses, confirmed = {}, {}, set()
        for sense, ili in claimed:
            if int(ili[1]) <= len(in_order):
                concept = in_order[int(ili[1]) - 1]
                if sense.id in self._claims or "ili" in ili[0]:
                    links[sense.concept] = concept
                    continue
                # A glossary may number its own concepts i1, i2, so the words must agree too.
                guesses[sense.concept] = concept
                if any(sense.lemma == same.lemma for same in self._wordnet.concept(concept)):
                    confirmed.add(sense.concept)
        return links | guesses if 2 * len(confirmed) > len(guesses) else links

    def _by_key(self) -> dict[str, str]:
        """Link the remaining concepts by their senses' keys, which versions of WordNet share."""
        votes: Counter[tuple[str, str]] = Counter()
        links = {}
        for sense in self._senses:
            if sense.concept not in self._links:
                key = sense_key(self._claim(sense)) or sense_key(sense.id)
                if key and (same := keyed_sense(self._wordnet, key)):
                    if sense_key(sense.concept):  # It stands for a sense, so several may merge.
                        links[sense.concept] = same.concept
                    else:
                        votes[sense.concept, same.concept] += 1
        # Where a later version split a synset, the part with most of its words takes its place.
        taken = set(self._links.values())
        for (own, theirs), _ in votes.most_common():
            if own not in links and theirs not in taken:
                links[own] = theirs
                taken.add(theirs)
        return links

    def _claim(self, sense: Sense) -> str:
        return self._claims.get(sense.id, sense.concept)

    def _completed(self, sense: Sense) -> Sense:
        """Return a sense with WordNet's ids, and its values in the fields that were empty."""
        new_id = self._ids.get
        relations = {(kind, new_id(end, end)): None for kind, end in sense.relations}
        concept = new_id(sense.concept, sense.concept)
        changes: dict[str, object] = {"concept": concept, "relations": tuple(relations)}
        lacking = not (sense.pos and sense.supersense and relations) or sense.id in self._undefined
        if sense.concept in self._links and lacking:
            synset = self._synset(concept)
            own = [same for same in synset if same.lemma == sense.lemma]
            first = (own or synset)[0]
            changes |= {"pos": sense.pos or first.pos}
            changes |= {"supersense": sense.supersense or first.supersense}
            # With a supersense, an entry is complete as it stands: many have no relations at all.
            if not relations and (not sense.supersense or sense.id in self._undefined):
                links = (link for same in own or synset for link in same.relations)
                changes["relations"] = tuple(dict.fromkeys(links))
                changes["domains"] = sense.domains or first.domains
            if sense.id in self._undefined:
                changes["definition"] = first.definition
                if self._language.name != "english":  # Each language needs its own stemmer.
                    stems = stemmed(sense, self._language.stems) + first.stems
                    changes["stems"] = tuple(dict.fromkeys(stems))
        return sense._replace(**changes)  # type: ignore[arg-type]

    def _counted(self, lemma: str, entry: list[Sense]) -> list[Sense]:
        """Give an English lemma's senses WordNet's counts, and its order among themselves."""
        theirs = defaultdict(list)
        for row, same in self._wordnet.entry(lemma):
            theirs[same.concept].append((row, same))
        found = []
        for place, sense in enumerate(entry):
            if rivals := theirs.get(sense.concept):
                # A synset may hold two spellings of a lemma: set-up, setup.
                row, same = max(rivals, key=lambda pair: pair[1].headword == sense.headword)
                found.append((row, place, sense._replace(frequency=same.frequency)))
        for (_, place, _), (_, _, sense) in zip(found, sorted(found), strict=True):
            entry[place] = sense
        return entry

    def _is_unordered(self) -> bool:
        """Say whether senses are merely listed by offset, as in the Open Multilingual Wordnet."""
        ascending = [
            self._links[first.concept] < self._links[second.concept]
            for first, second in pairwise(self._senses)
            if (first.headword, first.pos) == (second.headword, second.pos)
            and first.concept in self._links
            and second.concept in self._links
        ]
        return self.linked and sum(ascending) > _UNORDERED * max(len(ascending), _ENOUGH)

    def _english_rank(self, sense: Sense) -> tuple[int, bool, float]:
        """Order by part of speech, a common word before a name, then by the count in English."""
        count = sum(same.frequency or 0 for same in self._synset(sense.concept))
        return (*PARTS_OF_SPEECH, None).index(sense.pos), sense.headword[:1].isupper(), -count
