"""A row with hardly a number in it is data wherever it stands, while titles and footers are not."""

import pytest

PEOPLE = ["Ann,40,25.5,no", "Bob,42,26.5,yes", "Di,31,22.5,no", "Ed,55,29.5,yes", "Flo,47,24.5,no"]


def placed(row, position, columns=slice(None)):
    rows = [",".join(line.split(",")[columns]) for line in ["name,age,bmi,y", *PEOPLE]]
    rows.insert(1 + position, row)
    return "\n".join(rows) + "\n"


@pytest.mark.parametrize("position", [0, 2, 5])
@pytest.mark.parametrize(
    ("row", "columns"),
    [
        ("Cy,,,", slice(4)),
        ("Mary Ann,,", slice(3)),
        ("Cy,-,-", slice(3)),
        ("Cy,-,-,-", slice(4)),
        ("Cy,refused", slice(2)),
        ("Cy,unknown", slice(2)),
        ("Cy,sick,sick", slice(3)),
        ("Cy,refused,don't know,", slice(4)),
        ("refused,refused,no", slice(1, 4)),
        ("too old,not weighed,no", slice(1, 4)),
        ("refused,,", slice(1, 4)),
        ("refused,23.5", slice(1, 3)),
        (",,yes", slice(1, 4)),
    ],
)
def test_it_is_kept(read, row, columns, position):
    table = read(placed(row, position, columns))
    assert [column.name for column in table.columns] == ["name", "age", "bmi", "y"][columns]
    assert (table.rows, table.column("age").kind, table.column("age").missing) == (6, "number", 1)


@pytest.mark.parametrize(
    "footer",
    [
        "Source: survey,,,",
        "Confidential,,,",
        "* estimated,,,",
        "All figures were checked twice,,,",
        ",,,\nDraft,,,",
        "Notes,,,\nEstimated,,,",
        "Draft",
        "Checked by,Ann,and,Bob",
    ],
)
def test_a_footer_is_skipped(read, footer):
    assert read(placed(footer, 5)).rows == 5


@pytest.mark.parametrize("gap", ["", ",,,"])
@pytest.mark.parametrize(
    "rows", ["Cy,refused,refused,no", "Cy,sick,sick,no", "Al,,,\nCy,refused,don't know,no", "Cy,sick,sick,no\nAl,,,"]
)
def test_a_blank_line_does_not_make_it_a_footer(read, rows, gap):
    assert read(placed(f"{gap}\n{rows}\n\nDraft,,,", 5)).rows == 5 + len(rows.splitlines())
