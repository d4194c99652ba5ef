"""What makes large files fast changes nothing that is read from them."""

import csv
import io

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regviz.data.reading.blocks import without_repeats
from regviz.data.reading.dialect import Dialect
from regviz.data.reading.levels import encode_levels
from regviz.data.reading.quotes import join_quoted_lines, split_at_separator
from regviz.errors import ignore_progress

TEXTS = [f"t{number}" for number in np.random.default_rng(0).integers(6000, size=30_000)]


@pytest.mark.parametrize("slots", [4, 1 << 18])
def test_texts_that_share_a_slot_stay_apart(slots, monkeypatch):
    monkeypatch.setattr("regviz.data.reading.blocks.SLOTS", slots)
    fewer, index = without_repeats(pl.Series(TEXTS))
    assert fewer.gather(index).to_list() == TEXTS and len(fewer) < len(TEXTS)
    codes, levels = encode_levels("id", pl.Series(TEXTS), np.ones(len(TEXTS), bool), [])
    assert list(levels) == list(dict.fromkeys(TEXTS))
    assert [levels[code] for code in codes] == TEXTS


@pytest.mark.parametrize("repeats", [5, 5000])
def test_short_and_long_columns_get_the_same_levels(read, repeats):
    column = read("g,y\n" + "male,1\nMale,2\n,3\nMale,4\nfemale,5\n" * repeats).column("g")
    assert column.levels == ("female", "Male")
    assert column.codes.tolist() == [1, 1, -1, 1, 0] * repeats


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(st.text('aé ,"\n', max_size=5), min_size=2, max_size=2), min_size=1, max_size=6),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_what_the_csv_module_writes_comes_back(rows, quoting):
    stream = io.StringIO()
    csv.writer(stream, quoting=quoting, lineterminator="\n").writerows(rows)
    lines = pl.Series(stream.getvalue().split("\n")[:-1])
    records, _ = join_quoted_lines(lines, np.arange(len(lines)), Dialect(","), ignore_progress)
    assert split_at_separator(records, Dialect(",")).to_list() == rows
