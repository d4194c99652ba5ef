"""IDs keep their spelling, and the defaults for a target, its class and a test set are the ones people mean."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import regviz
from regviz.data.design import build_design
from regviz.data.options import Selection
from regviz.data.reader import read_table
from regviz.data.source import Source
from regviz.scene.frame import finished_frame
from regviz.scene.results import prediction_sheet
from regviz.scene.scene import Scene
from regviz.scene.selecting import likely_test_value
from regviz.scene.sources import Split, TableData
from tests.tables import write_table
from tests.ui.driving import change, choose

X, Y = np.random.default_rng(0).normal(size=(2, 60)).round(3)
LONG = [1234567890123456789 + k // 2 for k in range(60)]


def table_with(tmp_path, **columns):
    return read_table(Source.from_path(write_table(tmp_path / "a.csv", {"x": X, **columns})))


@pytest.mark.parametrize("ids", [LONG, [f"{k:03}" for k in range(60)], [f"{k:07}" for k in range(60)]])
def test_exported_predictions_spell_ids_as_the_file_did(tmp_path, ids):
    source = Source.from_path(write_table(tmp_path / "a.csv", {"customer_id": ids, "x": X, "y": Y}))
    sheet = dict(prediction_sheet(finished_frame(Scene().with_data(TableData(source))), lambda share: None))
    assert sheet["customer_id"].tolist() == list(map(str, ids))


@pytest.mark.parametrize("kind", ["csv", "polars", "pandas"])
def test_long_ids_are_separate_groups(tmp_path, kind):
    columns = {"who": LONG, "x": X, "y": Y}
    if kind == "csv":
        source = Source.from_path(write_table(tmp_path / "a.csv", columns))
    else:
        source = Source.from_frame(pl.DataFrame(columns) if kind == "polars" else pd.DataFrame(columns))
    assert read_table(source).column("who").left_out == "ID"
    frame = finished_frame(Scene().with_data(TableData(source, split=Split(group_column="who"))))
    assert frame.model.rows.groups.tolist() == [k // 2 for k in range(60)]


@pytest.mark.parametrize(("negative", "positive"), [("benign", "Malignant"), ("no", "Yes"), ("9", "10")])
def test_python_and_files_agree_on_the_class_that_sorts_last(tmp_path, negative, positive):
    labels = np.where(X + Y > 0, positive, negative)
    path = regviz.fit_path(X, labels, loss="logistic")
    assert path.classes == build_design(table_with(tmp_path, y=labels), Selection()).classes == (negative, positive)
    assert path.coef[-1, 0] > 0


@pytest.mark.parametrize(
    ("counts", "positive"),
    [
        ({"no": 30, "yes": 29, "yse": 1}, "yes"),
        ({"negative": 20, "positive": 20, "unknown": 20}, "positive"),
        ({"a": 40, "b": 12, "c": 8}, "c"),
        ({"no": 59, "yes": 1}, "yes"),
    ],
)
def test_a_stray_label_is_not_the_class_that_is_predicted(tmp_path, counts, positive):
    table = table_with(tmp_path, y=np.repeat(list(counts), list(counts.values())))
    assert build_design(table, Selection()).classes[1] == positive


@pytest.mark.parametrize(("name", "target"), [("result", "result"), ("sex", "bmi")])
def test_a_two_class_last_column_is_the_target(tmp_path, name, target):
    table = table_with(tmp_path, bmi=Y, site=["a", "b", "c"] * 20, **{name: np.where(Y > X, "yes", "no")})
    assert build_design(table, Selection()).target == target


@pytest.mark.parametrize(
    ("name", "rare", "common", "test"),
    [
        ("is_train", "1", "0", "0"),
        ("train", "TRUE", "FALSE", "FALSE"),
        ("is_test", "0", "1", "1"),
        ("set", "train", "holdout", "holdout"),
        ("set", "validation", "test", "test"),
        ("set", "training", "B", "B"),
        ("wave", "2", "1", "2"),
    ],
)
def test_the_training_rows_are_not_offered_as_the_test_set(tmp_path, name, rare, common, test):
    assert likely_test_value(table_with(tmp_path, **{name: [rare, common, common] * 20}).column(name)) == test


def test_coded_classes_can_be_fitted_against_the_rest_and_as_a_number_again(open_window, tmp_path):
    window = open_window(write_table(tmp_path / "a.csv", {"x": X, "z": Y, "class": [1, 2, 3] * 20}))
    assert any("are classes" in note for note in change(window, side="columns").model.notes)
    box = next(box for box in window.side.findChildren(type(window.toolbar.target)) if "as 1" in box.accessibleName())
    for row, loss in ((2, "logistic"), (0, "squared")):
        assert box.isVisible()
        box.textActivated.emit(box.itemText(row))
        window.wait_idle()
        assert (window.session.frame.model.rows.loss, box.currentIndex()) == (loss, row)


def test_changing_the_target_and_back_keeps_the_features(window):
    choose(window, "Credit (simulated)")
    names = change(window, data__selection=Selection("Balance", ("Income", "Student"))).model.names
    for target in ("Student", "Balance"):
        window.toolbar.target.textActivated.emit(target)
        window.wait_idle()
    assert window.session.frame.model.names == names


def test_short_codes_that_differ_only_in_case_are_pointed_out(tmp_path):
    table = table_with(tmp_path, degree=["BA", "MA", "ba"] * 20, y=Y)
    assert table.column("degree").levels == ("BA", "ba", "MA")
    assert table.notes == ("In “degree”, kept “BA”, “ba” apart, as case can matter in short codes.",)


def test_a_constant_target_is_not_offered_as_classes(tmp_path):
    design = build_design(table_with(tmp_path, y=[5] * 60), Selection("y"))
    assert not any("are classes" in note for note in design.notes)


def split_rows(tmp_path, split, **columns):
    source = Source.from_path(write_table(tmp_path / "a.csv", {"x": X, "y": Y, **columns}))
    return finished_frame(Scene().with_data(TableData(source, split=split))).model.rows


@pytest.mark.parametrize(("marks", "typed"), [(("train", "test"), "Test"), (("01", "02"), "02"), ((0.0, 1.0), "1.0")])
def test_the_test_value_may_be_spelled_as_in_the_file(tmp_path, marks, typed):
    rows = split_rows(tmp_path, Split(test_column="part", test_value=typed), part=np.repeat(marks, (45, 15)))
    assert rows.test_y.tolist() == Y[45:].tolist()


def test_a_test_set_that_comes_out_empty_is_said(tmp_path):
    part = np.repeat(["train", "test"], (45, 15))
    rows = split_rows(tmp_path, Split(test_column="part", test_value="test"), part=part, y=[*Y[:45], *[""] * 15])
    assert "There is no test set: every row marked “test” was left out." in rows.notes
    rows = split_rows(tmp_path, Split(test_share=0.2, group_column="part"), part=part)
    assert "There is no test set: the groups are too few." in rows.notes


def test_groups_with_gaps_or_on_both_sides_are_said(tmp_path):
    split = Split(test_column="part", test_value="test", group_column="site")
    rows = split_rows(tmp_path, split, part=np.repeat(["train", "test"], (45, 15)), site=np.repeat(["", *"ABCDE"], 10))
    assert rows.notes[-2:] == (
        "The 10 rows without “site” count as one group.",
        "The test set shares 1 group of “site” with the training rows.",
    )
