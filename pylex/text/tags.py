"""Tag sets, and the word class that each tag stands for."""

from pylex.text.tokens import WORD_CLASSES

_PENN = {
    "noun": "NN NNS NNP NNPS",
    "verb": "VB VBP VBD VBG VBN VBZ MD",
    "adjective": "JJ JJR JJS",
    "adverb": "RB RBR RBS WRB",
    "preposition": "IN TO",
    "determiner": "DT PDT WDT",
    "pronoun": "PRP PRP$ WP WP$ EX",
    "number": "CD",
    "conjunction": "CC",
    "particle": "RP POS",
    "punctuation": ". , : ( ) `` '' # $",
    "other": "FW LS SYM UH",
}
_OTHERS = {
    "noun": "PROPN NP NPS PERSON LOCATION GROUP NAME",
    "verb": "AUX",
    "adjective": "ADJ",
    "adverb": "ADV",
    "preposition": "ADP",
    "determiner": "DET",
    "pronoun": "PRON PP PR",
    "number": "NUM",
    "conjunction": "CONJ CCONJ SCONJ",
    "particle": "PRT PART",
    "punctuation": "PUNCT HYPH NFP -LRB- -RRB-",
    "other": "INTJ",
}

NAME_TAGS = frozenset({"NNP", "NNPS", *_OTHERS["noun"].split()})
"""The tags of proper nouns. The last four are those of SemCor's names."""

_CLASSES = {
    tag: pos
    for pos in WORD_CLASSES
    for tag in (pos.upper(), *_PENN[pos].split(), *_OTHERS[pos].split())
}


def word_class(tag: str | None) -> str | None:
    """Return the word class of a Penn or Universal tag; None if the tag says nothing.

    >>> word_class("VBD"), word_class("ADP"), word_class("noun"), word_class("_")
    ('verb', 'preposition', 'noun', None)
    """
    return _CLASSES.get(tag.upper()) if tag else None
