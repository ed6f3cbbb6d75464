"""The content words that a solve leaves without a sense, and why."""

from __future__ import annotations

from typing import Any

import numpy as np

from pylex.features.arrays import Bools, Floats
from pylex.lexicons import Lexicon, Sense
from pylex.results import Unmatched
from pylex.solving.options import Kind, Options
from pylex.solving.outcome import Outcome
from pylex.text.covering import is_name
from pylex.text.lemmas import is_acronym
from pylex.text.tokens import Token

_LONGEST_ACRONYM = 7


def unmatched(
    outcome: Outcome, listed: Bools, confidences: Floats | None, threshold: float
) -> list[list[Unmatched]]:
    """Return each sentence's unmatched words. The `listed` options are those that are answers."""
    options, passage = outcome.options, outcome.options.passage
    found: dict[int, Unmatched] = {}
    # A content word that is no variable had no senses on offer, or was settled as a name.
    has_variable = np.zeros(len(passage.tokens), bool)
    has_variable[options.places[options.kind[outcome.chosen] != Kind.BLANK]] = True
    for place in (~has_variable & passage.content).nonzero()[0].tolist():
        token = passage.tokens[place]
        if not token.readings or is_name(token):
            found[place] = Unmatched(*token[:4], _reason(token), token.expansion)

    chosen = outcome.chosen[~listed[outcome.chosen] & (options.kind[outcome.chosen] < Kind.BLANK)]
    unlisted = None
    if confidences is not None and len(chosen):
        unlisted = options.by_span.total(confidences * ~listed)
    for option in chosen.tolist():
        token = passage.spans[options.span[option]]
        sure = None if unlisted is None else round(unlisted.item(option), 4)
        fields: tuple[Any, ...]
        if options.kind[option] == Kind.NAME and confidences is not None:
            candidate, shown = _only_bearer(options, options.span.item(option)), True
        else:
            candidate = options.candidate.item(option)
            shown = confidences is None or confidences[option] >= threshold
        if candidate >= 0:
            sense = passage.lexicon.sense(passage.rows.item(candidate))
            reason = _unlisted_reason(token, sense, passage.lexicon)
            fields = sense.lemma, reason, sense.definition if shown else token.expansion
        elif options.kind[option] == Kind.NAME:
            fields = passage.lexicon.fold(token.text), "name", None
        else:
            fields = token.lemma, "no sense fits", token.expansion
        parts = token.parts if len(token.parts) > 1 else ()
        found[options.token.item(option)] = Unmatched._make((*token[:3], *fields, sure, parts))

    sentences: list[list[Unmatched]] = [[] for _ in passage.segments]
    for place in sorted(found):
        sentences[passage.sentence.item(place)].append(found[place])
    return sentences


def _only_bearer(options: Options, span: int) -> int:
    """Return a name's lone candidate if that is unlisted and spelt so, as Wi-Fi's is; else -1."""
    passage, own = options.passage, options.passage.candidates(span)
    if len(own) != 1 or not options.unlisted[own[0]]:
        return -1
    headword = passage.lexicon.sense(passage.rows.item(own[0])).headword
    return own[0] if headword == passage.spans[span].text else -1


def _reason(token: Token) -> Any:
    if token.expansion or (is_acronym(token.text) and len(token.text) <= _LONGEST_ACRONYM):
        return "abbreviation"
    return "name" if is_name(token) else "unknown word"


def _unlisted_reason(token: Token, sense: Sense, lexicon: Lexicon) -> str:
    if sense.id.partition("%")[2].startswith("name"):
        return "name"
    if token.expansion or is_acronym(sense.headword):
        return "abbreviation"
    return "no sense fits" if lexicon.layers[0].entry(sense.lemma) else "unknown word"
