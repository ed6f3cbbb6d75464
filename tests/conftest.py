"""A miniature lexicon, and the taggers that many tests share."""

import pytest

import pylex

# Word, part of speech, domains, definition.
MINIATURE = """
bank | noun | | land along the side of a river
bank | noun | finance | a place where money is kept in an account
bank | noun | aviation | a turn with one wing higher
bank | verb | finance | to put money in an account
account | noun | | a written or spoken report
account | noun | finance | a sum of money kept in a bank
overdraft | noun | finance | money lent by a bank
river | noun | | a wide stream of water
bass | noun | music | the lowest voice or sound
bass | noun | fishing | a fish that lives in a river
scale | noun | music | a set of notes in order of sound
scale | noun | fishing | a flat piece of the skin of a fish
scale | noun | | a machine for weighing
scale | verb | | to climb up
note | noun | music | a single sound
note | noun | finance, law | a piece of paper money or a promise to pay
note | noun | | a short written message
plaintiff | noun | law | a person who brings a charge in court
goose | noun | | a large bird that lives near water
goose | noun | | a silly person
will | noun | law | a written wish about money after death
will | noun | | the power to choose
ice cream | noun | | a frozen sweet food
ice cream | noun | | one serving in a cone
cream | noun | | the fat part of milk
"""


@pytest.fixture(scope="session")
def miniature():
    entries = {}
    for line in MINIATURE.strip().splitlines():
        word, pos, domains, definition = (cell.strip() for cell in line.split("|"))
        entries.setdefault(word, []).append(
            {"pos": pos, "domains": domains, "definition": definition}
        )
    return pylex.open_lexicon(entries)


@pytest.fixture(scope="session")
def small_tagger(miniature):
    return pylex.Tagger("chip", lexicon=miniature)


@pytest.fixture(scope="session")
def chip_tagger():
    return pylex.Tagger("chip")


@pytest.fixture(scope="session")
def default_tagger():
    return pylex.Tagger()
