import json

import numpy as np
import pytest

from regviz.data.design import build_design, default_target
from regviz.data.examples import EXAMPLES
from regviz.data.inspection import describe, format_description
from regviz.data.options import Selection
from regviz.data.reader import read_table
from regviz.errors import InputError

MIXED = "a,g,y\n1,B,1\n,A,3\n3,,5\n4,C,\n5,B,9\n"


def test_indicators_gaps_and_rows(read):
    design = build_design(read(MIXED), Selection())
    assert (design.names, design.origins) == (("a", "g=B", "g=(missing)"), ("a", "g", "g"))
    np.testing.assert_array_equal(design.X, [[1, 1, 0], [np.nan, 0, 0], [3, 0, 1], [5, 1, 0]])
    assert (design.y.tolist(), design.rows.tolist(), design.loss) == ([1, 3, 5, 9], [0, 1, 2, 4], "squared")
    assert "1 row without “y”" in design.notes[0] and "1 missing cell" in design.notes[1]
    assert build_design(read(MIXED), Selection(drop_incomplete=True)).rows.tolist() == [0, 4]


@pytest.mark.parametrize(
    ("values", "positive", "classes", "y"),
    [
        ("no Yes no Yes", None, ("no", "Yes"), [0, 1, 0, 1]),
        ("no Yes no Yes", "NO", ("Yes", "no"), [1, 0, 1, 0]),
        ("10 2 2 10", None, ("2", "10"), [1, 0, 0, 1]),
        ("a b c a", None, ("not c", "c"), [0, 0, 1, 0]),
        ("1 2 3 1", "1", ("not 1", "1"), [1, 0, 0, 1]),
    ],
)
def test_classes(read, values, positive, classes, y):
    table = read("x,y\n" + "".join(f"{x},{value}\n" for x, value in zip((3, 1, 4, 1), values.split(), strict=True)))
    design = build_design(table, Selection(positive=positive))
    assert (design.loss, design.classes, design.y.tolist()) == ("logistic", classes, y)
    assert f"“{classes[1]}” counts as 1" in design.notes[0]


def test_labels_of_rows_are_left_out_with_a_reason(read):
    rows = [f"{i + 1},{907 * i % 101},2020-01-{i + 1:02},word {i},7,{1990 + i},,{i % 5},{i * i}" for i in range(12)]
    table = read(",user_id,when,remark,same,year,blank,a,y\n" + "\n".join(rows))
    design = build_design(table, Selection())
    assert design.names == ("year", "a")
    assert [reason for _, reason in design.left_out] == ["row number", "ID", "date", "free text", "constant", "empty"]
    assert build_design(table, Selection(features=("same", "a", "y"))).names == ("same", "a")
    assert len(set(table.column("when").labels())) == 12


def test_duplicates_and_leaks_are_pointed_out(read):
    rows = [f"{a},{b},{32 + 1.8 * a},{y / 1000},{y}" for a, b, y in np.random.default_rng(0).integers(0, 99, (20, 3))]
    notes = build_design(read("celsius,b,fahrenheit,kilo,y\n" + "\n".join(rows)), Selection()).notes
    assert len(notes) == 2
    assert "restated by “kilo”" in notes[0] and "“celsius”, “fahrenheit”" in notes[1]


@pytest.mark.parametrize(
    ("header", "row", "target"),
    [
        ("a,b,c", "{0},{1},{2}", "c"),
        ("a,Salary,c", "{0},{1},{2}", "Salary"),
        ("octane,900 nm,902 nm,904 nm", "{0},{1},{2},{1}", "octane"),
        ("a,b,train", "{0},{1},{3}", "b"),
        ("a,b,sick", "{0},{1},{3}", "sick"),
        ("jobs,b,Year", "{0},{1},19{2}", "jobs"),
        ("", "{0},{1},car {2}", "column 1"),
    ],
)
def test_default_target(read, header, row, target):
    rows = [row.format(i * i % 7, i * 5 % 11, 50 + i, "TF"[i % 2]) for i in range(12)]
    assert default_target(read("\n".join([header, *rows]))) == target


@pytest.mark.parametrize(
    ("key", "shape"),
    [
        ("diabetes", (442, 10)),
        ("hitters", (263, 19)),
        ("credit", (400, 11)),
        ("longley", (16, 6)),
        ("breast_cancer", (569, 30)),
    ],
)
def test_the_defaults_agree_with_the_manifest(key, shape):
    design = build_design(read_table(EXAMPLES[key].source()), Selection())
    assert design.X.shape == shape
    assert (design.target, design.selection.features) == (EXAMPLES[key].target, EXAMPLES[key].features)


@pytest.mark.parametrize(
    ("text", "selection", "message"),
    [
        ("x,y\n1,2", Selection(), "only one row"),
        ("y\n1\n2\n4", Selection(), "no usable column"),
        ("x,y\n1,2\n1,3\n1,5", Selection(), "“x”: constant"),
        ("d\n2020-01-01\n2020-01-02", Selection(), "nothing to fit"),
        ("x,y\n1,a\n2,a", Selection("y"), "two classes"),
        ("x,y\n1e200,1\n2,3\n3,4", Selection(), "too large"),
        (MIXED, Selection("z"), "no column “z”"),
        (MIXED, Selection("y", ("y",)), "at least one feature"),
        (MIXED, Selection("g", positive="D"), "no class “D”"),
    ],
)
def test_what_cannot_be_fitted_says_why(read, text, selection, message):
    with pytest.raises(InputError, match=message):
        build_design(read(text), selection)


def test_too_large_a_design_is_refused(read, monkeypatch):
    monkeypatch.setattr("regviz.data.design.MAX_CELLS", 11)
    with pytest.raises(InputError, match="4 rows × 3 features"):
        build_design(read(MIXED), Selection())


def test_a_new_file_is_encoded_like_the_old(read):
    design = build_design(read(MIXED), Selection())
    np.testing.assert_array_equal(design.encode(read("G,a\nb,7\n,\nNA,2\nA,")), [[7, 1, 0], [2, 0, 1], [np.nan, 0, 0]])
    for text, message in (
        ("a,y\n1,2", "lacks 1 column.*“g”"),
        ("a,g\n1,A\n2,D", "“D”.*row 2"),
        ("a,g\nu,A\nv,B", "held numbers"),
    ):
        with pytest.raises(InputError, match=message):
            design.encode(read(text, header_row=1))


def test_description(read):
    description = json.loads(json.dumps(describe(read(MIXED), Selection(features=("a",))), allow_nan=False))
    assert (description["rows"], description["target"], description["reading"]["separator"]) == (5, "y", ",")
    a, g, _ = description["columns"]
    assert a == {"name": "a", "kind": "number", "missing": 1, "used": True, "reason": None, "mean": 3.25}
    assert (g["used"], g["reason"]) == (False, "not chosen")
    assert "5 rows × 3 columns" in format_description(description)
    assert "only one row" in format_description(describe(read("x,y\n1,2"), Selection()))
