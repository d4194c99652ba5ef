"""A sheet that is cut into pieces reads as it does whole."""

import datetime
import io
import re
import threading
import zipfile

import numpy as np
import pytest
import xlsxwriter

from regviz.data.reader import read_table
from regviz.data.reading.workbooks import cutting, opening
from regviz.data.source import Source
from regviz.errors import Cancelled, InputError

ROWS = [["x", "g", "y"], *([row / 7, "ab"[row % 2], row % 5] for row in range(200))]
CELLS = (
    lambda rng: rng.normal() * 10.0 ** rng.integers(-15, 15),
    lambda rng: int(rng.integers(5)),
    lambda rng: bool(rng.integers(2)),
    lambda rng: str(rng.choice(["north", " south ", "R&D <b>", "</row>", "Zürich"])),
    lambda rng: str(rng.choice(["NA", "None", "null", "?", "<0.5"])),
    lambda rng: str(rng.choice(["007", "1.5", "12345678901234567890"])),
    lambda rng: datetime.datetime(2020, 1, 1) + datetime.timedelta(milliseconds=500 * int(rng.integers(10**6))),
    lambda rng: datetime.time(int(rng.integers(24)), 30),
    lambda rng: datetime.timedelta(minutes=int(rng.integers(5000))),
    lambda rng: "=1/0",
    lambda rng: None,
)


@pytest.fixture(params=[10**6, 100], ids=["few strings", "many strings"])
def cut(monkeypatch, request):
    """Call it to have sheets cut every few rows from then on."""

    def cut(content):
        for name, value in {"HEAD_BYTES": 1500, "PIECE_BYTES": 1500, "PIECE_ROWS": 0, "TIMES_SHARED": 0}.items():
            monkeypatch.setattr(cutting, name, value)
        monkeypatch.setattr(cutting, "FEW_STRINGS_BYTES", request.param)
        cutter = cutting.Cutter.of(content, None)
        assert any(len(list(cutter.pieces(sheet))) > 2 for sheet in cutter.long)
        return content

    return cut


def rewritten(content, change, sheet=1, part=None):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(
                name, change(old.read(name)) if name.endswith(part or f"/sheet{sheet}.xml") else old.read(name)
            )
    return stream.getvalue()


def messy_workbook(seed):
    rng, stream = np.random.default_rng(seed), io.BytesIO()
    width, top, left = (int(rng.integers(*span)) for span in ((1, 6), (0, 3), (0, 3)))
    usual, odd = rng.integers(len(CELLS), size=(2, width))
    share = rng.choice([0, 0.02, 0.3], width)
    with xlsxwriter.Workbook(stream, {"constant_memory": seed % 2 == 1, "date_1904": seed % 3 == 0}) as book:
        sheet = book.add_worksheet()
        shown = {datetime.datetime: "yyyy-mm-dd", datetime.time: "hh:mm", datetime.timedelta: "[h]:mm"}
        formats = {kind: book.add_format({"num_format": code}) for kind, code in shown.items()}
        sheet.write_row(top, left, [f"c{column}" for column in range(width)])
        for row in top + np.cumsum(rng.choice([1, 2, 40], 150, p=[0.95, 0.04, 0.01])):
            for column in range(width):
                cell = CELLS[odd[column] if rng.random() < share[column] else usual[column]](rng)
                if cell == "=1/0":
                    sheet.write_formula(row, left + column, cell, None, "#DIV/0!")
                else:
                    sheet.write(row, left + column, cell, formats.get(type(cell), book.formats[0]))
        sheet.set_row(row + 1, 20)
        for blank in range(row + 2, row + 150):
            sheet.write_blank(blank, left, None, formats[datetime.time])
    return stream.getvalue()


def everything_in(content):
    grid, _ = opening.sheet_grid(content, "a.xlsx", None, lambda share: None)
    rows = np.arange(len(grid.lines))
    styles = grid.scan(rows, len(grid.row(0))).cells.styles
    return {line: (grid.row(row), styles[:, row].tolist()) for row, line in enumerate(grid.lines)}


@pytest.mark.parametrize("seed", range(40))
def test_every_cell_is_as_in_the_whole_sheet(seed, cut):
    content = messy_workbook(seed)
    whole = everything_in(content)
    assert everything_in(cut(content)) == whole


@pytest.mark.parametrize(
    "cell",
    [b' t="d"><v>2020-01-02T03:04:05</v>', b' t="d"><v>2020-01-02</v>', b' t="d"><v>03:04:05</v>', b"><v>inf</v>"],
)
def test_rarely_written_cells_are_as_in_the_whole_sheet(cell, workbook, cut):
    content = rewritten(workbook(Data=ROWS), lambda xml: re.sub(rb'( r="A\d\d+").*?</c>', rb"\1%s</c>" % cell, xml))
    whole = everything_in(content)
    assert whole[150][0][0][:3] in cell.decode()
    assert everything_in(cut(content)) == whole


NAMED = [["name", "y"], *([f"Name {row}", row % 7] for row in range(300))]


@pytest.mark.parametrize(
    ("string", "text"),
    [
        (b"<si/>", ""),
        (b"<si><t/></si>", ""),
        (b"<si><t>007</t></si>\n", "007"),
        (b"<si><r><t>R&amp;</t></r><r><rPr><b/></rPr><t>D</t></r></si>", "R&D"),
        (b'<si><t>north</t><rPh sb="0" eb="1"><t>kita</t></rPh></si>', "north"),
        (b"<si><t><![CDATA[<size>]]></t></si>", "<size>"),
    ],
)
def test_each_shared_string_finds_its_cell(workbook, cut, string, text):
    def respell(xml):
        return re.sub(rb"<si><t>Name \d*9</t></si>", string, xml)

    content = rewritten(workbook(Notes=[["Read me"]], Data=NAMED), respell, part="sharedStrings.xml")
    content = rewritten(content, lambda xml: re.sub(rb'<c (r="A\d*5") t="s">', rb'<c t="s" \1 s="0">', xml), sheet=2)
    names = [row[0] for row, _ in everything_in(cut(content)).values()]
    assert names == [text if name.endswith("9") else name for name, _ in NAMED]


def test_a_missing_shared_string_is_damage(read, workbook, cut):
    content = rewritten(workbook(Data=NAMED), lambda xml: xml.replace(b't="s"><v>200<', b't="s"><v>900<'))
    with pytest.raises(InputError, match="damaged"):
        read(cut(content))


def test_a_level_named_none_among_numbers_survives(read, cells, workbook, cut):
    levels = ["many"] * 100 + [1, "None", 2, "None"] * 25
    table = read(cut(workbook(Data=[["g", "y"], *([level, row % 7] for row, level in enumerate(levels))])))
    assert cells(table)["g"] == list(map(str, levels))


def test_a_merge_spans_pieces(read, cells, cut):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        sheet.write_row("B1", ["site", "y"])
        sheet.merge_range("B2:B101", "north")
        sheet.merge_range("B102:B201", "south")
        sheet.write_column("C2", [row % 7 for row in range(200)])
    assert cells(read(cut(stream.getvalue())))["site"] == ["north"] * 100 + ["south"] * 100


def test_the_main_sheet_is_found_among_long_small_and_hidden_ones(read, cut, capfd):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        for name, rows in {"Notes": [["Read me"]], "Old": ROWS * 3, "Few": ROWS[:60], "Data": ROWS}.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
        book.get_worksheet_by_name("Old").hide()
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Data!$A$2:$A$9"})
        book.add_chartsheet("Chart").set_chart(chart)
    content = stream.getvalue()
    whole = read(content)
    table = read(cut(content))
    assert (table.reading.sheet, table.rows, table.sheets, table.notes) == ("Data", 200, whole.sheets, whole.notes)
    assert [read(content, sheet=sheet).rows for sheet in ("Old", "Few")] == [600, 59]
    assert capfd.readouterr().err == ""


def test_sheets_that_state_a_like_size_are_not_read(read, workbook, cut, monkeypatch):
    content, started, pieces = cut(workbook(Notes=[["Read me"]], A=ROWS, B=ROWS, C=ROWS)), [], cutting.Cutter.pieces
    monkeypatch.setattr(cutting.Cutter, "pieces", lambda self, sheet: started.append(sheet) or pieces(self, sheet))
    assert read(content).notes == ("Read the sheet “A”; the workbook also has “Notes”, “B”, “C”.",)
    assert started == ["A"]


@pytest.mark.parametrize("stated", [b"", b'<dimension ref="A1"/>', b'<dimension ref="A1:C2"/>'])
def test_a_sheet_that_understates_its_size_is_measured(workbook, cut, stated):
    content = cut(workbook(Few=ROWS[:60], Data=ROWS))
    content, shares = rewritten(content, lambda xml: re.sub(rb"<dimension.*?>", stated, xml), sheet=2), []
    assert read_table(Source.from_bytes(content, "a.xlsx"), progress=shares.append).reading.sheet == "Data"
    assert shares == sorted(shares)


def test_empty_margins_do_not_make_a_sheet_the_main_one(read, workbook, cut):
    shifted, listing = [*[[]] * 400, *([None, None, *row] for row in ROWS)], [[None, 1]] * 2000
    content = workbook(List=listing, Data=ROWS[:120], Shifted=shifted)
    assert read(content).reading.sheet == read(cut(content)).reading.sheet == "Data"
    assert read(content, sheet="Shifted").reading.header_row == 401


@pytest.mark.parametrize("whole", [True, False])
def test_a_sheet_that_cannot_be_read_is_named(read, workbook, cut, whole):
    def spoil(xml):
        return re.sub(rb'( r="A150").*?</c>', rb'\1 t="nonsense"><v>1</v></c>', xml)

    content = workbook(Lookup=ROWS[:9], Data=ROWS, Sums=ROWS)
    content = content if whole else cut(content)
    table = read(rewritten(content, spoil, sheet=3))
    assert (table.reading.sheet, table.rows) == ("Data", 200)
    with pytest.raises(InputError, match="“Data” can't be read"):
        read(rewritten(content, spoil, sheet=2))


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize("formula", [b"", b'<f t="shared" si="0"/>', b'<f t="array" ref="A150">SORT(C2#)</f>'])
@pytest.mark.parametrize("error", [b"#N/A", b"#DIV/0!", b"#SPILL!", b"#CALC!", b"#FIELD!", b"#BLOCKED!"])
def test_any_error_is_a_missing_cell(read, cells, workbook, cut, error, formula, whole):
    def spoil(xml):
        xml = re.sub(rb'( r="A(?:3|150)").*?</c>', rb'\1 t="e" vm="1">%s<v>%s</v></c>' % (formula, error), xml)
        xml = re.sub(rb'( r="A151").*?</c>', rb'\1 t="e"/>', xml)
        return re.sub(rb'( r="B151").*?</c>', rb'\1 t="str"><v>#1 seed</v></c>', xml)

    expected = cells(read(workbook(Data=ROWS)))
    expected["x"][1] = expected["x"][148] = expected["x"][149] = None
    expected["g"][149] = "#1 seed"
    for content in (workbook(Data=ROWS), workbook(Data=ROWS, Lookup=ROWS[:9])):
        assert cells(read(rewritten(content if whole else cut(content), spoil))) == expected


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize(("hidden", "shown"), [(b' hidden="1"', b""), (b' hidden="true"', b' hidden="false"')])
def test_hidden_rows_are_read_and_counted(read, cells, workbook, cut, monkeypatch, hidden, shown, whole):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate(ROWS):
            sheet.write_row(index, 0, row)
        sheet.set_column("B:B", options={"hidden": True})
        sheet.write_blank(202, 0, None, book.add_format({"bold": True}))
        for index in (*range(3, 201, 3), 201, 202):
            sheet.set_row(index, options={"hidden": True})

    def respell(xml):
        return re.sub(rb'(<row [^>]*?)( hidden="1")?(/?>)', lambda m: m[1] + (hidden if m[2] else shown) + m[3], xml)

    content = rewritten(stream.getvalue(), respell)
    monkeypatch.setattr(cutting, "HEAD_BYTES", 1500)
    table = read(content if whole else cut(content))
    assert table.notes == ("Also read 66 rows that the sheet hides, by a filter or by hand.",)
    assert cells(table) == cells(read(workbook(Data=ROWS)))


def test_rows_without_numbers_are_read_whole(read, cells, workbook, cut):
    content = cut(workbook(Data=ROWS))
    assert cells(read(rewritten(content, lambda xml: re.sub(rb' r="\w+"', b"", xml)))) == cells(read(content))


@pytest.mark.parametrize(("row", "claimed"), [(150, 20), (20, 400)])
def test_rows_out_of_order_are_never_misplaced(read, workbook, cut, row, claimed):
    def renumber(xml):
        return re.sub(rb' r="([A-Z]?)%d"' % row, rb' r="\g<1>%d"' % claimed, xml)

    with pytest.raises(InputError, match="damaged"):
        read(cut(rewritten(workbook(Data=ROWS), renumber)))


def test_a_truncated_sheet_is_refused(read, workbook, cut):
    with pytest.raises(InputError, match="damaged"):
        read(cut(rewritten(workbook(Data=ROWS), lambda xml: xml[: xml.index(b'<row r="150"')])))


def test_progress_follows_the_pieces_and_cancel_ends_every_thread(workbook, cut):
    source, shares = Source.from_bytes(cut(workbook(Data=ROWS)), "a.xlsx"), []
    read_table(source, progress=shares.append)
    assert shares == sorted(shares) and sum(0 < share < 0.6 for share in shares) > 5

    def cancel(share):
        if share > 0.2:
            raise Cancelled

    threads = set(threading.enumerate())
    with pytest.raises(Cancelled):
        read_table(source, progress=cancel)
    assert set(threading.enumerate()) <= threads


@pytest.mark.parametrize("strings_bytes", [10**6, 100])
def test_pieces_cross_from_a_second_process(read, cells, workbook, monkeypatch, strings_bytes):
    content = workbook(Data=[*ROWS, *ROWS[1:] * 9])
    monkeypatch.setattr(cutting, "FEW_STRINGS_BYTES", strings_bytes)
    whole = cells(read(content))
    monkeypatch.setattr(cutting, "PIECE_BYTES", 1500)
    monkeypatch.setattr(opening, "PIECE_BYTES", 1500)
    monkeypatch.setattr(opening, "FEW_CELLS", 0)
    assert cutting.Cutter.of(content, None).longest_step() > 1500
    assert cells(read(content)) == whole
