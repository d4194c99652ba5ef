"""Files as people save them give the clean file's table, or a message that names the cause."""

import pytest

from regviz.data import limits
from regviz.data.options import Question, ReadOptions
from regviz.data.reader import read_table
from regviz.data.source import Source
from regviz.errors import Cancelled, InputError

CLEAN = "x,g,y\n1.5,red,1200\n-2.25,blue,30\n3,red,4.5\n7,blue,61\n"
TABLE = {"x": [1.5, -2.25, 3, 7], "g": ["red", "blue", "red", "blue"], "y": [1200, 30, 4.5, 61]}
HEADER, ROWS = CLEAN.split("\n", 1)

SPELLINGS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "thousands spaces": CLEAN.replace("1200", "1\u202f200"),
    "thousands spaces and tabs": CLEAN.replace(",", "\t").replace("1200", "1\u00a0200"),
    "thousands spaces and spaces": CLEAN.replace(",", " ").replace("1200", "1\u00a0200"),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "padding": CLEAN.replace(",", " , "),
    "spaces": CLEAN.replace(",", "   "),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "numpy header": "# " + CLEAN.replace(",", " "),
    "markdown": "| x | g | y |\n|---|---|--:|\n" + "".join(f"|{row.replace(',', '|')}|\n" for row in ROWS.split()),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separators": CLEAN.replace("\n", ",,\n") + ",,,,\n,,,,\n",
    "trailing separators below the header": HEADER + "\n" + ROWS.replace("\n", ",\n"),
    "title": "Sales, by colour\n\n" + CLEAN,
    "padded title": "Sales,,\n,,\n" + CLEAN,
    "metadata": "Exported,today\nRows,4\n\n" + CLEAN,
    "group names": "Inputs,,Output\n" + CLEAN,
    "units": f"{HEADER}\nkg,,(mm)\n{ROWS}",
    "dashes for units": f"{HEADER}\n-,,-\n{ROWS}",
    "footer": CLEAN + "\nSource: our survey, 2024\n",
    "labelled total": CLEAN + "9.25,Total,1295.5\n",
    "total among numbers": CLEAN + "Total,,1295.5\n",
    "average": CLEAN + "2.31,Average,323.88\n",
    "second header": CLEAN.replace("3,red", "\nSecond site\nx,g,y\n3,red"),
    "comment": CLEAN.replace("3,red", "# moved, then recalibrated\n3,red"),
    "currency": 'x,g,y\n1.5,red,"$1,200.00 "\n(2.25),blue,$30\n3,red,$ 4.50\n7,blue,$61\n',
    "percent": "x,g,y\n1.5%,red,1200\n−2.25%,blue,30\n3 %,red,4.5\n7%,blue,61\n",
    "one unit": "x,g,y\n1.5 kg,red,1200\n-2.25 kg,blue,30\n3 kg,red,4.5\n7kg,blue,61\n",
    "full width": CLEAN.replace("30", "３０"),
    "level case": CLEAN.replace("3,red", "3,red.").replace("7,blue", "7,ｂｌｕｅ"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_of_one_table(read, cells, spelling):
    assert cells(read(SPELLINGS[spelling])) == TABLE


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_resolved_options_read_the_same_table(read, cells, spelling):
    content = SPELLINGS[spelling]
    source = Source.from_bytes(content.encode() if isinstance(content, str) else content, "data.csv")
    assert cells(read_table(source, read(content).reading)) == TABLE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2\n3,4\n5,7", {"column 1": [1, 3, 5], "column 2": [2, 4, 7]}),
        ("1,5;2\n3,5;4,25\n1;7", {"column 1": [1.5, 3.5, 1], "column 2": [2, 4.25, 7]}),
        ("u,v\nw,v\nu,z\nw,z", {"column 1": list("uwuw"), "column 2": list("vvzz")}),
        ("0,1,2\n1.5,2,3\n2,1,7", {"0": [1.5, 2], "1": [2, 1], "2": [3, 7]}),
        ("site,1990,1991\nA,1.5,2\nB,3,1", {"site": ["A", "B"], "1990": [1.5, 3], "1991": [2, 1]}),
        ("x,x,,x (2)\n1,2,3,4\n5,1,1,1", {"x": [1, 5], "x (3)": [2, 1], "column 3": [3, 1], "x (2)": [4, 1]}),
        ('"a" "b"\n"p" 2.5 3\n"q" 4 1', {"column 1": ["p", "q"], "a": [2.5, 4], "b": [3, 1]}),
        ('"two\nlines",y\n"a, ""b""",1\n"c\n\nd",2', {"two lines": ['a, "b"', "c d"], "y": [1, 2]}),
        ('a,b,y\n1,"5 in,3\n3,z,4\n5,"q",6', {"a": [1, 3, 5], "b": ['"5 in', "z", "q"], "y": [3, 4, 6]}),
        ("a,b\n1,'x, y'\n2,'z'\n3,'z'", {"a": [1, 2, 3], "b": ["x, y", "z", "z"]}),
        ('a,b\n1,"\\"x\\" y"\n2,"z"\n3,"z"', {"a": [1, 2, 3], "b": ['"x" y', "z", "z"]}),
        (
            '1.0  8\t"a b"\n2.5  ?\t"c"\n3.0  4\t"c"',
            {"column 1": [1, 2.5, 3], "column 2": [8, None, 4], "column 3": ["a b", "c", "c"]},
        ),
        (
            "city      mean size  y\nNew York  1.5        2\nRome                 3\nNew York  2.5        7\n",
            {"city": ["New York", "Rome", "New York"], "mean size": [1.5, None, 2.5], "y": [2, 3, 7]},
        ),
        ('n,y\n"3,80,41,754",-.18\n"8,672",1e-3', {"n": [38041754, 8672], "y": [-0.18, 0.001]}),
        ('a,b\n"27,3",25.461\n"2,02",28.970', {"a": [27.3, 2.02], "b": [25.461, 28.97]}),
        ("g,y\nA,oops\nB,2\nA,3\nB,5", {"g": list("ABAB"), "y": [None, 2, 3, 5]}),
        ("x^2,y\n1,2\n4,3", {"x^2": [1, 4], "y": [2, 3]}),
        ("Côte,y\n1,2\n4,3".encode("cp1252"), {"Côte": [1, 4], "y": [2, 3]}),
        ("g,y\nAA,1\nAa,2\naa,3\nAA,4\nAa,1\naa,2", {"g": ["AA", "Aa", "aa"] * 2, "y": [1, 2, 3, 4, 1, 2]}),
        ("r,y\nGood,1\nPoor,2\nGood,9\nAverage,7", {"r": ["Good", "Poor", "Good", "Average"], "y": [1, 2, 9, 7]}),
        ("g,y\nNone,1\nStone,None\nNA,3", {"g": ["None", "Stone", None], "y": [1, None, 3]}),
    ],
)
def test_layouts(read, cells, text, expected):
    assert cells(read(text)) == expected


@pytest.mark.parametrize(
    "code", ["", "NA", "n/a", "NaN", "?", "***", "-", ".", "null", "#DIV/0!", "#N/A", "inf", "1e999"]
)
def test_spellings_of_missing(read, cells, code):
    assert cells(read(CLEAN.replace("-2.25", code)))["x"] == [1.5, None, 3, 7]


def test_missing_codes_of_the_user(read, cells):
    text = "a;g;y\n-200,0;x;1\n2,5;refused;2\n-200;y;5\n3;x;7"
    assert "-200 recurs" in read(text).notes[0]
    table = cells(read(text, missing=("-200", "Refused")))
    assert (table["a"], table["g"]) == ([None, 2.5, None, 3], ["x", None, "y", "x"])


@pytest.mark.parametrize("row", [0, 1, 100, 199])
@pytest.mark.parametrize("distinct", [2, 200])
def test_a_stray_word_is_named_and_changes_no_kind(read, row, distinct):
    rows = [f"{'oops' if index == row else index % distinct},{index % 7},{index % 5}" for index in range(200)]
    table = read("a,b,y\n" + "\n".join(rows))
    assert (table.rows, table.column("a").kind, table.column("a").missing) == (200, "number", 1)
    assert f"“oops” (line {row + 2})" in table.notes[0]


def test_a_count_with_an_open_end_is_a_category(read):
    table = read("children,y\n" + "0,1\n1,2\n2,4\n3+,5\n" * 5)
    assert table.column("children").levels == ("0", "1", "2", "3+")


def test_a_cell_on_another_scale_is_not_taken_at_face_value(read, cells):
    table = read("a,b\n58%,$1\n0.4,$2\n30%,€5")
    assert cells(table) == {"a": [58, None, 30], "b": [1, 2, None]}
    assert "line 3" in table.notes[0]


def test_an_unlabelled_total_is_skipped(read):
    assert read("a,b\n1,2\n3,5\n4,1\n2,2\n6,1\n16,11").rows == 5


@pytest.mark.parametrize(
    ("text", "large", "small"),
    [
        ('x,y\n"1,234",2\n987,7', 1234, 1.234),
        ("x;y\n1.234;2\n987;7", 1234, 1.234),
        ("x;y\n1.250;2,5\n3.125;7", 1250, 1.25),
    ],
)
def test_a_number_that_reads_two_ways_is_asked_about(text, large, small):
    source = Source.from_text(text)
    with pytest.raises(Question, match=r"“x”, line 2.*--decimal") as raised:
        read_table(source)
    assert "--" not in raised.value.prompt
    assert [read_table(source, options).column("x").values[0] for _, options in raised.value.answers] == [large, small]


def test_a_row_with_too_many_fields_is_asked_about(read, cells):
    source = Source.from_text('x,"y\nz"\n1,2\n\n3,5,4\n2,7')
    with pytest.raises(Question, match=r"Line 5 has 3 fields.*--skip-bad-rows") as raised:
        read_table(source)
    assert cells(read_table(source, raised.value.answers[0][1])) == {"x": [1, 2], "y z": [2, 7]}
    with pytest.raises(Question, match="Line 3"):
        read("a,b,c,\n1,2,3,\n4,5,5,6,\n7,8,1,")


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("4,5.5 6,wet", [4, None, None, None]),
        ("4,6,wet", [None] * 4),
        ("4,6,wet,", [None] * 4),
        ("4,5,6", [4, 5, 6, None]),
    ],
)
def test_cells_are_never_read_from_the_wrong_column(read, cells, row, expected):
    text = "a,b,c,g\n" + "1,2,3,wet\n7,8,9,dry\n" * 4 + row + "\n2,2,2,dry"
    table = read(text)
    assert [column[8] for column in cells(table).values()] == expected
    assert "line 10" in table.notes[0]


def test_a_second_table_with_other_names_is_asked_about(cells):
    source = Source.from_text("x,y\n1,2\n3,5\n4,4\n\ny,x\n7,1\n9,2")
    with pytest.raises(Question, match=r"Line 6.*--header-row 6") as raised:
        read_table(source)
    second, joined = (cells(read_table(source, options)) for _, options in raised.value.answers)
    assert (second["x"], joined["x"]) == ([1, 2], [1, 3, 4, 7, 9])


def test_a_short_row_of_numbers_is_doubted_or_skipped(read, cells):
    text = "a,b,y\n1,2,3\n4,5\n7,8,9\n2,2,2"
    assert cells(read(text))["b"] == [2, None, 8, 2]
    assert read(text, skip_bad_rows=True).rows == 3


def test_every_guess_can_be_overridden(read, cells):
    content = "Город:код\nx:y\n1:01\n2:1\n1:02".encode("cp1251")
    table = read(content, encoding="cp1251", separator=":", header_row=2, kinds=(("y", "category"),))
    assert cells(table) == {"x": [1, 2, 1], "y": ["01", "1", "02"]}
    assert read(content, encoding="cp1251", separator=":", header_row=1).columns[0].name == "Город"
    assert read("1,2\n3,4\n5,7", header_row=1).column("2").mean == 5.5
    assert read(CLEAN, header_row=0).rows == 4


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", {}, "is empty"),
        (" \n\n", {}, "is empty"),
        (",,\n,,\n", {}, "is empty"),
        ("x,y\n", {}, "no rows"),
        (bytes(range(256)) * 4, {}, "binary"),
        (b"PK\x03\x04 not really", {}, "damaged"),
        (b"PAR1\x00\x00", {}, "damaged Parquet"),
        ('[{"x": 1, "y": 2}]', {}, "JSON"),
        (CLEAN, {"encoding": "klingon"}, "not a text encoding"),
        (b"x,y\n\xe9,1", {"encoding": "utf-8"}, "line 2"),
        (CLEAN, {"separator": ";;"}, "one character"),
        (CLEAN, {"decimal": ";"}, "decimal mark"),
        (CLEAN, {"header_row": 40}, "line 40"),
        (CLEAN, {"kinds": (("gg", "text"),)}, "Did you mean “g”"),
        (CLEAN, {"kinds": (("g", "colour"),)}, "not a kind"),
    ],
)
def test_bad_input_names_its_cause(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


def test_limits_are_stated(read, monkeypatch):
    with pytest.raises(InputError, match="limit of 100,000"):
        read("1," * limits.MAX_COLUMNS + "1\n")
    with pytest.raises(InputError, match="limit of 1,000"):
        read("g,y\n" + "".join(f"{index},1\n" for index in range(1001)), kinds=(("g", "category"),))
    monkeypatch.setattr(limits, "MAX_CELLS", 11)
    with pytest.raises(InputError, match="limit of 11 cells"):
        read(CLEAN)


def test_small_blocks_give_the_same_table(read, cells, monkeypatch):
    monkeypatch.setattr("regviz.data.reading.blocks.BLOCK_CELLS", 4)
    monkeypatch.setattr("regviz.data.reading.line_grid.KEPT_CELLS", 0)
    monkeypatch.setattr("regviz.data.source.PIECE_BYTES", 5)
    for spelling in ("crlf", "currency", "second header"):
        assert cells(read(SPELLINGS[spelling])) == TABLE


def test_a_large_column_of_ids_keeps_each_one(read, monkeypatch):
    monkeypatch.setattr("regviz.data.reading.levels.MANY_LEVELS", 1)
    column = read("k,y\nd,1\nb,2\n,3\nb,4\na,5\nc,1").column("k")
    assert [column.text(row) for row in range(6)] == ["d", "b", "", "b", "a", "c"]


def test_progress_rises_and_can_cancel():
    shares = []
    read_table(Source.from_text(CLEAN), ReadOptions(), shares.append)
    assert shares == sorted(shares) and shares[-1] == 1

    def cancel(share):
        if share > 0.2:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_table(Source.from_text(CLEAN), ReadOptions(), cancel)


@pytest.mark.parametrize("prose", ["line {}", "first, line {}", "{}"])
@pytest.mark.parametrize("rows", [3, 2000])
@pytest.mark.parametrize("lines", [201, 1000])
def test_a_quoted_field_may_have_any_number_of_lines(read, lines, rows, prose):
    field = [prose.format(index) if index % 3 else "and, so, on" for index in range(lines)]
    quoted = '"' + "\n".join(field) + '"'
    body = [f"{index % 7},{quoted if index == 1 else 'short'},{index % 5}\n" for index in range(rows)]
    table = read("x,remark,y\n" + "".join(body))
    assert (table.rows, table.column("remark").text(1), table.column("y").text(1)) == (rows, " ".join(field), "1")


@pytest.mark.parametrize("row", ["{0},{1}", "a,{0},{1}", "a,{0},b"])
def test_stray_quotes_far_apart_swallow_no_rows(read, row):
    rows = [row.format({2: '"big', 900: 'pipe 5"'}.get(index, "nut"), index % 7) for index in range(1000)]
    rows[400] = rows[400].rpartition(",")[0]
    assert read("\n".join([row.format("part", "y").replace("a,p", "g,p"), *rows]), header_row=1).rows >= 999


@pytest.mark.parametrize(
    "text",
    [
        "None;5\n2022;3\n1998;4\nNone;4\n2001;1",
        "oak,unknown\nelm,142\nash,26\npine,unknown\nfir,7\nyew,9",
        "None,1.436\n3,3.858\n7,3.827\n4,-11.051",
        "None,east\n4.45,east\n30.38,south\n19.71,south",
    ],
)
def test_a_missing_value_in_the_first_row_does_not_make_it_a_header(read, text):
    table = read(text)
    assert (table.reading.header_row, table.rows) == (0, len(text.splitlines()))


@pytest.mark.parametrize(
    "text",
    [
        "0,1\n0,2.5\n2,3\n0,4",
        "oops,3,4\n1,2,5\n3,7,1\n2,2,2",
        "2001,2005\n1850,1990\n2150,1700\n1600,2300",
        "oak,unknown\nelm,142\nash,26\nfir,7",
        "Ann,Paris\nBob,Rome\nCy,Rome",
    ],
)
def test_names_that_could_be_data_are_pointed_out(read, text):
    assert read(text).notes[0].startswith("Line 1 was read as column names")
    assert read(text, header_row=1).notes == ()


@pytest.mark.parametrize("text", [CLEAN, "name,y\nA,1\nB,2", "site,1990,1991\nA,1.5,2\nB,3,1"])
def test_plain_names_need_no_note(read, text):
    assert read(text).notes == ()
