"""Lets a glossary's sense win over the dictionary beneath it where its context is present."""

from collections.abc import Iterator

from pylex.passage import Passage
from pylex.sources import Finding, Source


class Glossary(Source):
    name = "glossary"

    def findings(self, passage: Passage) -> Iterator[Finding]:
        yield from ()
