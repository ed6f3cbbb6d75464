"""A word sense tagger that chooses the senses of a sentence together, and says why.

>>> import pylex
>>> [word.lemma for word in pylex.disambiguate("Geese flew south.").words]
['goose', 'fly', 'south']
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pylex.concordances import concordance
    from pylex.errors import ConstraintError, LexiconError, PylexError
    from pylex.formats.documents import Document, read_documents
    from pylex.integrations.nltk import lesk
    from pylex.lattice.results import Transcript
    from pylex.lexicons import open_lexicon
    from pylex.lexicons.sense import Sense
    from pylex.lexicons.writers import export
    from pylex.methods import Method
    from pylex.results import Result, Sentence, Word
    from pylex.solving.constraints import Domain, Forbid, OneSubject, Pin, Same
    from pylex.sources import Source
    from pylex.tagger import Tagger, disambiguate

__version__ = "0.2.0"

__all__ = [
    "ConstraintError",
    "Document",
    "Domain",
    "Forbid",
    "LexiconError",
    "Method",
    "OneSubject",
    "Pin",
    "PylexError",
    "Result",
    "Same",
    "Sense",
    "Sentence",
    "Source",
    "Tagger",
    "Transcript",
    "Word",
    "concordance",
    "disambiguate",
    "export",
    "lesk",
    "open_lexicon",
    "read_documents",
]

# Names load on first use, so that importing pylex starts nothing.
_HOMES = {
    "solving.constraints": ("Domain", "Forbid", "OneSubject", "Pin", "Same"),
    "concordances": ("concordance",),
    "formats.documents": ("Document", "read_documents"),
    "errors": ("ConstraintError", "LexiconError", "PylexError"),
    "integrations.nltk": ("lesk",),
    "lattice.results": ("Transcript",),
    "lexicons": ("open_lexicon",),
    "lexicons.sense": ("Sense",),
    "lexicons.writers": ("export",),
    "methods": ("Method",),
    "results": ("Result", "Sentence", "Word"),
    "sources": ("Source",),
    "tagger": ("Tagger", "disambiguate"),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"pylex.{home}"), name)
    raise AttributeError(f"module 'pylex' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
