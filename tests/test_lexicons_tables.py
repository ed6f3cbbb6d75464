"""Quotation marks in TSV, which has no standard for them."""

import csv
import io
import random

import pytest

from pylex._support.tables import read_table
from pylex.errors import PylexError


def rows(text):
    table = read_table(io.StringIO(text, newline=""), "a.tsv", ["text"])
    return [row.cells for row in table.rows]


def test_stray_quotes_never_swallow_rows():
    chance = random.Random(0)
    for _ in range(300):
        written = [[f"id{n}", "some words", "more"] for n in range(chance.choice([2, 5, 501]))]
        for row in chance.sample(written, 2):
            column = chance.randrange(3)
            row[column] = chance.choice(['"{}', '{}"', '"{}" said', '{} "x"']).format(row[column])
        lines = ["id\ttext\tnote", *map("\t".join, written)]
        assert rows("\n".join(lines)) == written


def test_a_spreadsheets_quoting_still_works():
    written = [["1", 'a "b"'], ["2", "two\nlines"], ["3", "a\ttab"], ["4", "a\nb\tc\nd\ne"]]
    out = io.StringIO()
    csv.writer(out, "excel-tab").writerows([["id", "text"], *written])
    assert rows(out.getvalue()) == written
    assert rows(out.getvalue().replace("\n1", '\n0\t"stray\n1')) == [["0", '"stray'], *written]


@pytest.mark.parametrize("text", ['id\ttext\tnote\n1\t"a\tx\n2\tb\n3\tc"\n', 'text\n"a\nb\nc"\n'])
def test_lines_that_may_be_rows_or_one_cell_are_refused(text):
    with pytest.raises(PylexError, match=r"line 2: a quotation mark .* joins 3 lines"):
        rows(text)


def test_a_comma_is_text_in_a_single_column():
    assert rows('text\n"Yes, he said.\nNo\n') == [['"Yes, he said.'], ["No"]]
