"""Workbooks, Parquet files and data frames."""

import datetime
import io

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from regviz.data.reader import read_table
from regviz.data.source import Source
from regviz.errors import InputError


@pytest.fixture(params=["here", "apart"])
def either_process(request, monkeypatch):
    if request.param == "apart":
        monkeypatch.setattr("regviz.data.reading.workbooks.opening.FEW_CELLS", 0)


def test_a_sheet_keeps_its_digits_and_types(read, cells, workbook, either_process):
    day = datetime.date(2020, 1, 2)
    rows = [[], ["", "Title"], ["", "a", "b", "c"], ["", 1 / 3, True, day], [], ["", 1.5e-15, False, day]]
    table = read(workbook(Data=rows))
    assert [column.kind for column in table.columns] == ["number", "category", "date"]
    assert cells(table)["a"] == [1 / 3, 1.5e-15]
    assert table.reading.header_row == 3


def test_only_numbers_stored_as_text_can_be_thousands(read, cells, workbook):
    table = read(workbook(Data=[["a", "b"], [1.234, "1.234"], ["2,5", "2.345,5"]]))
    assert cells(table) == {"a": [1.234, 2.5], "b": [1234, 2345.5]}


def test_the_sheet_with_the_data_is_found_or_chosen(read, workbook, either_process):
    content = workbook(Notes=[["Read me"], ["Twice"]], Data=[["x", "y"], [1, 2], [3, 5]], Blank=[])
    table = read(content)
    assert (table.reading.sheet, table.sheets, table.rows) == ("Data", ("Notes", "Data", "Blank"), 2)
    assert read(content, sheet="Notes").rows == 1
    for sheet, message in (("Blank", "is empty"), ("Other", "no sheet “Other”")):
        with pytest.raises(InputError, match=message):
            read(content, sheet=sheet)


def test_a_far_flung_cell_is_refused_before_the_sheet_is_loaded(read, workbook):
    with pytest.raises(InputError, match="past the limit"):
        read(workbook(Data=[["x"], *[[]] * 20_000, [*[None] * 16_000, 1]]))


def test_formatting_far_from_the_data_is_no_obstacle(read, cells):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["x", 1, 5, 2])
        sheet.write_column(0, 1, ["y", 4, 1, 3])
        sheet.write_blank("AMJ1048576", None, book.add_format({"bold": True}))
    assert cells(read(stream.getvalue())) == {"x": [1, 5, 2], "y": [4, 1, 3]}


def test_a_time_in_a_sheet_has_no_day(read, cells, workbook):
    table = read(workbook(Data=[["at", "y"], [datetime.time(9, 30), 1], [datetime.time(14, 5), 2]]))
    assert (table.column("at").kind, cells(table)["at"]) == ("date", ["09:30:00", "14:05:00"])


def test_a_web_table_is_named_for_what_it_is(read):
    with pytest.raises(InputError, match="HTML"):
        read(pd.DataFrame({"x": [1, 5], "y": [4, 1]}).to_html())


def test_a_pasted_accounting_dash_is_zero(cells):
    pasted = "a\tb\tc\r\n -   \t -   \t -   \r\n 1,200.50 \t-\t 3.00 \r\n 8.00 \t 2.00 \t -   \r\n"
    assert cells(read_table(Source.from_text(pasted))) == {"a": [0, 1200.5, 8], "b": [0, None, 2], "c": [0, 3, 0]}


def test_a_saved_accounting_dash_is_zero_but_a_padded_one_is_missing(read, cells):
    saved = 'a,b,c\n -   , -   , 1.50 \n" 1,200.50 ", 7.00 , 3.00 \n 8.00 , 2.00 , -   \n'
    assert cells(read(saved)) == {"a": [0, 1200.5, 8], "b": [0, 7, 2], "c": [1.5, 3, 0]}
    assert cells(read("a  , b   , c\n1.5, -   , 3\n2.5, 10.5, 4\n7.5, 2.25, 1\n"))["b"] == [None, 10.5, 2.25]


def test_parquet_with_extension_types(read, cells):
    stream = io.BytesIO()
    months = pl.Series([600, 601, None]).ext.to(pl.Extension("pandas.period", pl.Int64, '{"freq": "M"}'))
    sizes = pl.Series([1.5, 2.0, 7.0]).ext.to(pl.Extension("other.size", pl.Float64))
    pl.DataFrame({"when": months, "size": sizes}).write_parquet(stream)
    table = read(stream.getvalue())
    assert (table.column("when").kind, table.column("when").missing) == ("date", 1)
    assert cells(table)["size"] == [1.5, 2, 7]


def test_parquet(read, cells):
    stream = io.BytesIO()
    days = [datetime.date(2020, 1, day) for day in (1, 2, 3)]
    pl.DataFrame({"a": [1.234, None, np.inf], "g": ["u", None, "v"], "d": days, "l": [[1]] * 3}).write_parquet(stream)
    table = read(stream.getvalue())
    assert [column.kind for column in table.columns] == ["number", "category", "date", "empty"]
    assert cells(table)["a"] == [1.234, None, None]
    assert read(stream.getvalue(), kinds=(("a", "category"),)).column("a").kind == "category"


def test_data_frames(cells):
    columns = {"a": [0.1 + 0.2, None, 3.0], "g": ["u", None, "v"], "n": [1, 5, 2]}
    assert cells(read_table(Source.from_frame(pl.DataFrame(columns)))) == columns
    frame = pd.DataFrame(columns).astype({"n": "Int64"})
    assert cells(read_table(Source.from_frame(frame))) == columns
    table = read_table(Source.from_frame(pd.concat([frame, frame["n"].astype("category")], axis=1)))
    assert table.column("n (2)").levels == ("1", "2", "5")
    with pytest.raises(InputError, match="not list"):
        Source.from_frame([1, 2])
    with pytest.raises(InputError, match="no rows"):
        read_table(Source.from_frame(pd.DataFrame()))
