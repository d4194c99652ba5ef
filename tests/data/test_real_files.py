"""Quirks of files that people save and type, each with its right reading."""

import datetime
import decimal
import io
import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from msgspec.structs import asdict

from regviz.cli import main
from regviz.data.design import build_design
from regviz.data.options import Question, Selection
from regviz.data.reader import read_table
from regviz.data.source import PIECE_BYTES, Source
from regviz.errors import InputError

TABLE = {"x": [1.5, 2.25, 3.5, 0.75, 4.5, 2.75], "z": [10, 40, 20, 60, 30, 55], "y": [3.1, 4.2, 6.3, 2.4, 8.5, 5.6]}
HEADER = "x,z,y\n"
ROWS = "".join(f"{x},{z},{y}\n" for x, z, y in zip(*TABLE.values(), strict=True))
CLEAN = HEADER + ROWS


def each_line(pattern, text=CLEAN):
    return "".join(pattern.format(line) + "\n" for line in text.splitlines())


def labelled(labels):
    return "".join(f"{label},{row}\n" for label, row in zip(labels, ROWS.split(), strict=True))


def beside_numbers(name, texts):
    """A file with the column, then two plain ones."""
    return f"{name}\tz\ty\n" + "".join(f"{text}\t{i * 7 % 11}\t{i * 5 % 13}.5\n" for i, text in enumerate(texts))


NAMED = labelled("abcdef")
FILES = {
    "title as wide as the table": "Results, site A, spring\n" + CLEAN,
    "wide title and a blank line": "Results,site A,spring\n\n" + CLEAN,
    "title of two lines": '"Report\nfor May",,\n' + CLEAN,
    "instrument's preamble": "Instrument,UV-1800\nDate,2024-03-01\nRuns,6\n" + CLEAN,
    "units with a 1": HEADER + "-,1,K\n" + ROWS,
    "units in words, set apart": HEADER + "\nmetres,kelvin,newtons\n" + ROWS,
    "count of rows": CLEAN + "\n(6 rows affected)\n",
    "statistics": CLEAN + "\nMean,35.83,5.02\nSD,19.6,2.2\n",
    "one sum": CLEAN + ",,30.1\n",
    "total on top": "name," + HEADER + "Everyone,15.25,215,30.1\n" + NAMED,
    "sums and means without labels": "name," + HEADER + NAMED + ",15.25,215,30.1\n,2.54,35.83,5.02\n",
    "whole lines in quotes": each_line('"{}"'),
    "saved again with semicolons": each_line("{};;"),
    "saved again with commas": each_line("{},,", CLEAN.replace(",", ";")),
    "text formulas": HEADER + each_line('="{}"', ROWS.replace(",", '",="')),
    "shuffled index": "," + HEADER + labelled([3, 17, 5, 88, 41, 9]),
    "restarted index": "," + HEADER + labelled([0, 1, 2, 0, 1, 2]),
    "index saved twice": "Unnamed: 0.1,Unnamed: 0," + HEADER + labelled(f"{i},{i}" for i in range(6)),
    "R's short header": (HEADER + labelled([3, 17, 5, 88, 41, 9])).replace(",", "\t"),
    "sums beside the table": each_line("{},,,").replace("3.1,,,", "3.1,,mean,5.02").replace("4.2,,,", "4.2,,sd,2.2"),
    "unclosed quote": "note," + HEADER + labelled(['"ok', "b", '"c"', '"d, e"', '5" pipe', "g"]),
    "tabs that line columns up": "x\tz\ty\n" + ROWS.replace("5,", "5\t\t", 3).replace(",", "\t"),
    "tabs before each row": "x\tz\ty\n" + each_line("\t{}", ROWS.replace(",", "\t")),
    "big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
}


@pytest.mark.parametrize("quirk", FILES)
def test_a_quirk_gives_the_fit_of_the_clean_file(quirk, tmp_path, capsys):
    def fit(content):
        file = tmp_path / "data.csv"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        assert main(["fit", str(file), "--json", "--lambda", "0.1"]) == 0
        result = json.loads(capsys.readouterr().out)
        return result["rows"], result["intercept"], result["coefficients"]

    assert fit(FILES[quirk]) == fit(CLEAN)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ("1'234.50|2’000|1'000'000.25", [1234.5, 2000, 1000000.25]),
        ("CHF 12.–|CHF 1'200.50|Fr. 15.-", [12, 1200.5, 15]),
        ("12,- €|1.200,50 €|15,-|7,5-", [12, 1200.5, 15, -7.5]),
        ("Rs. 1,23,456|INR 12,345|₹999", [123456, 12345, 999]),
        ("12,50 SEK|1 200,00 SEK|7,25 SEK", [12.5, 1200, 7.25]),
        (" $(1,234.50)| $   12.00 | $-   |-$7.25", [-1234.5, 12, 0, -7.25]),
        ("−1.5|–2.5|‐4.5|‑5.5|1.2e−3", [-1.5, -2.5, -4.5, -5.5, 0.0012]),
        ("1.5D+03|2.5D-02|3.0D+00", [1500, 0.025, 3]),
        ("1|Inf|-Inf|2|1|inf", [1, None, None, 2, 1, None]),
        ("1.5|<0.5|2.5|<0.5|1.5|>10", [1.5, None, 2.5, None, 1.5, None]),
        ("31|refused|25|45|refused|62|19", [31, None, 25, 45, None, 62, 19]),
        ("1 year|2 years|5 years", [1, 2, 5]),
        ("18.9 kmpl|21.1 kmpl|17 kmpl", [18.9, 21.1, 17]),
        ("−3.5°C|12°C|15 °C", [-3.5, 12, 15]),
        ("$12/mo|$15/mo|$9/mo", [12, 15, 9]),
        ("000120|004500|013000|000075", [120, 4500, 13000, 75]),
        ("Yes|yes|No", ["Yes", "Yes", "No"]),
        ("Yes|Y|No|N|Yes|No", ["Yes", "Yes", "No", "No", "Yes", "No"]),
        ("B|b|M|B|M|m", list("BBMBMM")),
        ("YES|NO|NA|YES", ["YES", "NO", None, "YES"]),
    ],
)
def test_cells(read, cells, texts, expected):
    assert cells(read(beside_numbers("v", texts.split("|"))))["v"] == expected


@pytest.mark.parametrize(
    "levels",
    [
        "NA|EU|AS",
        "Na|K|Ca",
        "+|-",
        "blank|sample",
        "empty|full",
        "*|**|***",
        "Nat|Lab",
        "None|Some",
        "<=50K|>50K",
        "<18|18-64|>65",
        "0|1|2|>2",
        "02134|10001|94305",
        "1 Low|2 Mid|3 High",
        "1. Never married|2. Married|3. Separated",
        "Decile 1|Decile 2|Decile 3",
        "Market 1|Market 2",
    ],
)
def test_levels_that_look_like_something_else(read, cells, levels):
    texts = levels.split("|") * 3
    table = read(beside_numbers("v", texts))
    assert (cells(table)["v"], table.column("v").left_out) == (texts, None)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("experience", range(1, 31), None),
        ("temp_c", range(1, 151), None),
        ("Index", [101, 104, 99, 110], None),
        ("Number", [3, 5, 4, 2], None),
        ("has_id", [0, 1, 1, 0], None),
        ("smartphone", [0, 1, 1, 0], None),
        ("train", [3, 5, 4, 2], None),
        ("fold", [2, 4, 8, 16], None),
        ("jobs created", [21000, 35000, 42000], None),
        ("sales to date", [21000, 35000, 42000], None),
        ("data usage", [21000, 35000, 42000], None),
        ("", range(2001, 2013), None),
        ("Car", range(1, 151), "row number"),
        ("Order No", range(1001, 1013), "row number"),
        ("customerid", [1007, 1003, 1044, 1007], "ID"),
        ("PLZ", ["02134", "10001", "02134"], "ID"),
        ("order date", [45000, 45100, 45030], "date"),
        ("when", ["3 September 2020", "14 September 2020", "Sept. 5, 2021", "5 Sept 2021"], "date"),
    ],
)
def test_only_labels_are_left_out(read, name, values, reason):
    assert read(beside_numbers(name, values)).columns[0].left_out == reason


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (CLEAN + "<0.5,<5,<1\n" + ROWS, [*TABLE["x"], None, *TABLE["x"]]),
        ("x,y\n1.5,2\n2.5,7\n3,1\n<0.5,4\n", [1.5, 2.5, 3, None]),
        ("1.5,unknown,2\n2.5,4,3\n3.5,1,7\n1,5,2\n", [1.5, 2.5, 3.5, 1]),
        ("1.5,oops,2,7\n2.5,4,3,1\n3.5,1,7,2\n1,5,2,4\n", [1.5, 2.5, 3.5, 1]),
        ("400,450,500\n.11,.12,.14\n.13,.12,.15\n.1,.16,.12\n", [0.11, 0.13, 0.1]),
        ("x,kind\n1,Partial\n2,Partial\n3,None\n5,None\n4,Total\n", [1, 2, 3, 5, 4]),
        ("x,y\n1,2\n1,2\n2,4\n4,8\n8,16\n16,32\n", [1, 1, 2, 4, 8, 16]),
        ("a,b,y\n1,0,0\n1,0,1\n1,1,0\n0,1,1\n1,0,1\n4,,0\n", [1, 1, 1, 0, 1, 4]),
        ("x,smoker,diabetic\n1,smoker,diabetic\n2,no,no\n4,smoker,diabetic\n3,,diabetic\n", [1, 2, 4, 3]),
        ("x\tz\ty\n1\t4\t2\n\t5\t7\n3\t1\t6\t\n", [1, None, 3]),
        ('x,site,y\n1,north,2\n2,",7\n4,",3\n3,south,1\n', [1, 2, 4, 3]),
        ('x,size,y\n1,"big,2\n2,5",7\n4,small,3\n', [1, 2, 4]),
        ("y\n1,5\n2,25\n5,75\n", [1.5, 2.25, 5.75]),
        ('a,y\n"",1\n"""",2\n"u,""",4\n', [None, '"', 'u,"']),
    ],
)
def test_every_row_of_data_is_kept_and_no_other(read, cells, text, first):
    assert next(iter(cells(read(text)).values())) == first


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_accent_far_down_a_file(read, encoding):
    filler = "a" * 997 + ",1\n"
    rows = PIECE_BYTES // len(filler) + 1
    table = read(("g,y\n" + filler * rows + ("é" * 997 + ",2\n") * rows).encode(encoding))
    assert (table.reading.encoding, table.columns[0].levels[1]) == (encoding, "é" * 997)


def test_an_endless_line_is_refused(read, monkeypatch):
    monkeypatch.setattr("regviz.data.reading.text.MAX_LINE_CHARACTERS", 10)
    with pytest.raises(InputError, match="line past the limit"):
        read("x" * 11)


def test_a_merged_cell_counts_in_each_of_its_rows(read, cells):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("R&D")
        sheet.merge_range("C2:E2", "Trial")
        sheet.write_row("C3", ["site", "dose", "y"])
        sheet.merge_range("C4:C5", "north")
        sheet.merge_range("C6:C8", "south")
        sheet.merge_range("D4:D6", 1.234)
        sheet.write("D7", 7)
        sheet.write_column("E4", [1, 5, 2, 4, 3])
    table = cells(read(stream.getvalue()))
    assert (table["site"], table["dose"]) == (["north"] * 2 + ["south"] * 3, [1.234] * 3 + [7, None])


def test_a_csv_file_in_the_first_column_of_a_sheet(read, cells, workbook):
    assert cells(read(workbook(Data=[[line] for line in CLEAN.split()]))) == TABLE


def test_typed_columns(cells):
    frame = pl.DataFrame(
        {
            "price": [decimal.Decimal("1.25"), decimal.Decimal("2.5"), None],
            "code": pl.Series(["NA", "X", None], dtype=pl.Categorical),
            "size": [{"w": 1, "h": 2.5}, {"w": 3, "h": 1.0}, None],
            "wait": [datetime.timedelta(minutes=1), datetime.timedelta(seconds=1.5), None],
        }
    )
    assert cells(read_table(Source.from_frame(frame))) == {
        "price": [1.25, 2.5, None],
        "code": ["NA", "X", None],
        "size.w": [1, 3, None],
        "size.h": [2.5, 1, None],
        "wait": [60, 1.5, None],
    }
    waits = pd.DataFrame({"wait": pd.to_timedelta([60, 1.5, None], unit="s")})
    assert cells(read_table(Source.from_frame(waits))) == {"wait": [60, 1.5, None]}


@pytest.mark.parametrize(("features", "shared"), [("ab", True), ("bc", True), ("ac", False), ("ba", False)])
def test_neighbouring_columns_are_fitted_without_a_copy(read, features, shared):
    table = read("a,b,c,y\n1,2,3,4\n5,1,8,2\n7,4,1,9\n")
    design = build_design(table, Selection("y", tuple(features)))
    assert design.X.T.tolist() == [table.column(name).values.tolist() for name in features]
    assert np.shares_memory(design.X, table.column(features[0]).values) == shared


def test_missing_levels_are_counted(read):
    design = build_design(read("g,y\nu,1\nNA,2\nv,4\n,3\n"), Selection())
    assert "Gave 2 missing cells the level (missing), in “g”." in design.notes


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "text",
    [
        "12 High St\nFlat 2, Leeds, UK",
        "Fine.\n\n" + "It came late but it works well enough\n" * 14 + "Cheap, fast; light",
    ],
)
def test_the_lines_of_a_quoted_text_are_not_rows(read, cells, text, separator):
    frame = pd.DataFrame({"x": TABLE["x"], "y": TABLE["y"], "text": text})
    assert cells(read(frame.to_csv(index=False, sep=separator))) == {
        "x": TABLE["x"],
        "y": TABLE["y"],
        "text": [" ".join(text.split())] * 6,
    }


def test_none_among_numbers_is_named(read):
    notes = read(beside_numbers("children", ["2", "none", "1", "3"])).notes
    assert notes == ("In “children”, 1 cell with no finite number became missing: “none” (line 3).",)


def test_ticked_boxes_that_pass_for_decimals_are_asked_about(read, cells):
    def file(texts):
        return "ticked,y\n" + "".join(f'"{text}",{k * 7 % 11}.5\n' for k, text in enumerate(texts * 3))

    boxes = ["1,3", "2", "2,4", "1", "1,2"]
    with pytest.raises(Question, match="“1,3” could be a list of choices") as asked:
        read(file(boxes))
    choices, numbers = (read(file(boxes), **asdict(options)) for _, options in asked.value.answers)
    assert cells(choices)["ticked"][:5] == boxes
    assert cells(numbers)["ticked"][:5] == [1.3, 2, 2.4, 1, 1.2]
    assert cells(read(file(["1,3", "2", "2,1"])))["ticked"][:3] == [1.3, 2, 2.1]


def test_a_last_dash_is_a_minus_among_amounts_but_not_among_age_bands(read, cells):
    assert cells(read(beside_numbers("age", ["50-", "55-", "60-"] * 2)))["age"][:3] == ["50-", "55-", "60-"]
    assert cells(read(beside_numbers("owed", ["50-", "125", "6-", "310"])))["owed"][:4] == [-50, 125, -6, 310]
