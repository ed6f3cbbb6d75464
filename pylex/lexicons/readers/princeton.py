"""Wordnets in Princeton's database files, as NLTK keeps them: wordnet31, wordnet2021."""

from pylex._support import files
from pylex.errors import LexiconError
from pylex.lexicons.builder import LexiconBuilder
from pylex.lexicons.wordnet import Database


def read(contents: dict[str, bytes], builder: LexiconBuilder) -> None:
    """Read the database, given the contents of its files by name."""

    def text(name: str) -> str:
        if name not in contents:
            raise LexiconError(f"{builder.name} lacks the file {name}.")
        return files.decode(contents[name], f"{builder.name}/{name}")

    builder.language = "english"
    try:
        senses = Database(text).senses()
    except (LookupError, ValueError) as error:
        raise LexiconError(
            f"{builder.name} is damaged: its files do not agree on {error}. Download it again."
        ) from error
    for sense in senses:
        builder.add_sense(f"sense {sense.id!r}", sense)
