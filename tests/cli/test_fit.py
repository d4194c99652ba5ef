import json
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose

import regviz
from regviz.cli import main
from regviz.data.options import Selection
from regviz.data.source import Source
from regviz.engine.solver import Solver
from regviz.scene import document
from regviz.scene.scene import Scene
from regviz.scene.sources import TableData
from tests.tables import (
    HOSTILE,
    example,
    floats,
    hostile_columns,
    matrix,
    numbers_of,
    original_units,
    read_csv,
    sklearn_lasso,
    survey_columns,
    write_table,
    write_workbook,
)

EXPECTED = json.loads((Path(__file__).parents[1] / "expected.json").read_text())
NUMERIC = ("--features", "a,twin,b,noise")
MARKED = ("--test-column", "part", "--test-value", "test")


@pytest.fixture
def fit(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        assert main(["fit", *map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def survey(tmp_path):
    return write_table(tmp_path / "survey.csv", survey_columns())


def values(found):
    return np.array([found["intercept"], *found["coefficients"].values()])


@pytest.mark.parametrize("name", EXPECTED)
def test_fits_match_glmnet(fit, name):
    expected = EXPECTED[name]
    for case in expected["fits"][::4]:
        found = fit(example(name), "--target", expected["target"], "--mix", case["mix"], "--lambda", case["lambda"])
        assert (found["rows"], list(found["coefficients"])) == (expected["rows"], expected["features"])
        assert_allclose(values(found), [case["intercept"], *case["coef"]], rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ((), {}),
        (("--folds", 5, "--seed", 7, "--p", 2), {"folds": 5, "seed": 7, "p": 2}),
        (("--folds", 2, "--blocks"), {"folds": np.arange(442) // 221}),
    ],
)
def test_lambda_is_that_of_cross_validate(fit, options, keywords):
    cv = regviz.cross_validate(*numbers_of("diabetes"), **keywords)
    default = fit(example("diabetes"), *options)
    assert default["lambda"] == pytest.approx(cv.lambda_min, rel=1e-9)
    assert "No --lambda was given, so min was used." in default["notes"]
    assert fit(example("diabetes"), *options, "--lambda", "1se")["lambda"] == pytest.approx(cv.lambda_1se, rel=1e-9)


def test_grouped_errors_match_scikit_learn(fit, survey):
    found = fit(survey, "--groups", "site", "--cv-curve", "cv.csv")
    assert list(found["coefficients"]) == ["a", "twin", "b", "noise"]
    columns, errors = survey_columns(), []
    X, y = matrix(columns), columns["y"]
    for site in set(columns["site"]):
        held = np.array(columns["site"]) == site
        errors.append(np.mean((sklearn_lasso(X[~held], y[~held], found["lambda"]).predict(X[held]) - y[held]) ** 2))
    curve = read_csv(Path("cv.csv"))
    best = next(row for row, rules in enumerate(curve["choice"]) if "min" in rules)
    assert float(curve["lambda"][best]) == found["lambda"]
    assert float(curve["cv_error"][best]) == pytest.approx(np.mean(errors))
    assert float(curve["se"][best]) == pytest.approx(np.std(errors, ddof=1) / 3**0.5)


def test_the_test_set_leaks_into_nothing(fit, tmp_path):
    """With wild test rows, everything but the test error is what the training rows alone give."""
    columns = survey_columns()
    write_table(tmp_path / "alone.csv", {name: cells[:45] for name, cells in columns.items()})
    for name in ("a", "b", "y"):
        columns[name][45:] = columns[name][45:] * 50 + 1000
    write_table(tmp_path / "wild.csv", columns)
    outputs = ("cv-curve", "path", "clean-table", "coefficients")
    alone = fit("alone.csv", *(f"--{name}=alone-{name}.csv" for name in outputs))
    wild = fit("wild.csv", *MARKED, *(f"--{name}=wild-{name}.csv" for name in outputs))
    assert wild["lambda"] == pytest.approx(alone["lambda"]) and (wild["rows"], wild["test_rows"]) == (45, 15)
    for name in outputs:
        one, other = read_csv(tmp_path / f"alone-{name}.csv"), read_csv(tmp_path / f"wild-{name}.csv")
        assert list(one) == list(other)
        for heading in one.keys() - {"feature", "note", "choice"}:
            assert_allclose(floats(one[heading]), floats(other[heading]), atol=1e-9)


def test_predictions_and_test_error_match_scikit_learn(fit, survey):
    columns = survey_columns()
    X, y = matrix(columns), columns["y"]
    witness = sklearn_lasso(X[:45], y[:45], 0.1)
    found = fit(survey, *NUMERIC, *MARKED, "--lambda", 0.1, "--predictions", "out.csv", "--path", "path.csv")
    assert_allclose(values(found), np.append(*original_units(witness)), atol=1e-8)
    assert found["test_error"] == pytest.approx(np.mean((witness.predict(X[45:]) - y[45:]) ** 2))
    out = read_csv(Path("out.csv"))
    assert out["name"] == columns["name"] and out["set"] == ["training"] * 45 + ["test"] * 15
    assert_allclose(floats(out["predicted"]), witness.predict(X))
    assert_allclose(floats(out["residual"]), y - witness.predict(X), atol=1e-8)
    path = np.array([floats(cells) for cells in read_csv(Path("path.csv")).values()]).T
    for lam, *row in path[::25]:
        assert_allclose(row, np.append(*original_units(sklearn_lasso(X[:45], y[:45], lam))), atol=1e-6)


def test_a_new_file_in_another_layout(fit, tmp_path):
    """The missing code carries over, the separator doesn't, and gaps get the training mean."""
    columns = survey_columns()
    X, y = matrix(columns), columns["y"]
    write_table(tmp_path / "old.csv", columns | {"b": np.nan_to_num(columns["b"], nan=-200)}, delimiter=";")
    new = {"noise": [0.5, 1.5, 2.5], "b": [-200, np.nan, 40.5], "twin": [1.5, 2.5, 0.25], "a": [0.5, 1.25, 3.5]}
    write_table(tmp_path / "new.csv", new)
    reading = ("--separator", "semicolon", "--missing=-200", "--kind", "site=category")
    found = fit("old.csv", *NUMERIC, *reading, "--lambda", 0.1, "--predict", "new.csv", "--predictions", "out.csv")
    expected = sklearn_lasso(X, y, 0.1).predict(matrix(new | {"b": [np.nan, np.nan, 40.5]}))
    assert_allclose(floats(read_csv(tmp_path / "out.csv")["predicted"]), expected)
    assert "new.csv: Filled 2 missing cells with the training mean." in found["notes"]


def test_a_saved_refit_on_a_rescaled_pair(fit, survey, tmp_path):
    data = TableData(Source.from_path(survey), selection=Selection("y"), only=("site=south", "a"), rescaled="a")
    saved = document.Document((document.Step(Scene(data.but(factor=100.0), lam=0.05)),))
    document.save(saved, tmp_path / "saved.regviz")
    write_table(tmp_path / "new.csv", {"a": [1.5, 2.5, -0.5], "site": ["south", "east", "south"]})
    found = fit("saved.regviz", "--predict", "new.csv", "--predictions", "out.csv")
    columns = survey_columns()
    witness = sklearn_lasso(np.column_stack([np.array(columns["site"]) == "south", columns["a"]]), columns["y"], 0.05)
    assert found["lambda"] == 0.05
    assert found["coefficients"]["a"] == pytest.approx(original_units(witness)[1][1] / 100)
    expected = witness.predict([[1, 1.5], [0, 2.5], [1, -0.5]])
    assert_allclose(floats(read_csv(tmp_path / "out.csv")["predicted"]), expected)


@pytest.mark.parametrize("options", [(), ("--p", 2, "--no-standardize"), ("--p", 1.5)])
def test_the_script_repeats_the_fit(fit, tmp_path, options):
    columns = hostile_columns()
    columns["R&D"][::5] = np.nan
    write_table(tmp_path / "odd.csv", columns)
    files = ("--script", "fit.py", "--clean-table", "clean.csv", "--coefficients", "out.csv")
    found = fit("odd.csv", "--lambda", 0.2, "--test-share", 0.2, *options, *files)
    ran = runpy.run_path("fit.py")
    assert ran["names"] == list(found["coefficients"]) == HOSTILE
    assert_allclose([ran["intercept"], *ran["coef"]], values(found), atol=1e-7)
    assert read_csv(tmp_path / "out.csv")["feature"][1:] == [name.replace("=", "'=") for name in HOSTILE]


@pytest.mark.parametrize(
    ("change", "options", "note"),
    [
        ({"copy": survey_columns()["a"]}, ("--lambda", 0.1), "Duplicate columns"),
        ({"copy": survey_columns()["a"]}, ("--lambda", 0), "Not unique"),
        ({"same": [0.1] * 60}, ("--lambda", 0.1), "“same” (constant)"),
        ({"late": [0.5] * 50 + [1.5] * 10}, MARKED, "Constant in the training rows"),
        ({"y": [5.5] * 60}, ("--target", "y"), "The target is constant"),
        ({"y": np.where(survey_columns()["a"] > 0, "up", "down")}, ("--target", "y", "--lambda", 0), "No finite fit"),
        ({}, ("--target", "site", "--positive", "east", "--lambda", 0.1), "“east” counts as 1"),
        ({}, ("--p", 0.5, "--lambda", 0.1), "Local minimum"),
    ],
)
def test_notes(fit, tmp_path, change, options, note):
    found = fit(write_table(tmp_path / "t.csv", survey_columns() | change), *options)
    assert any(note in each for each in found["notes"]), found["notes"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--target yy", "no column"),
        ("--lambda -1", "min, 1se or a number"),
        ("--lambda nan", "min, 1se or a number"),
        ("--folds 1", "from 2 to 1000"),
        ("--p 1 --mix 0.5", "not allowed"),
        ("--groups y", "is the target"),
        ("--test-column part", "go together"),
        ("--test-column part --test-value maybe", "is never"),
        ("--coefficients survey.csv", "the data came from"),
        ("--coefficients a.csv --path ./a.csv", "name of its own"),
        ("--predict new.csv", "needs --predictions"),
        ("--features a --predict new.csv --predictions new.csv", "the data came from"),
        ("--predict new.csv --predictions out.csv", "lacks"),
        ("--p 1.5 --lambda 1 --script a.R --clean-table a.csv", "glmnet has no such penalty"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(survey, tmp_path, capsys, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    write_table(tmp_path / "new.csv", {"a": [1.5, 2.5], "other": [0.5, 3.5]})
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(["fit", "survey.csv", *options.split()]) == 2
    out, error = capsys.readouterr()
    assert not out and error.count("\n") == 1 and cause in error
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_text_output_needs_no_path(survey, capsys, monkeypatch):
    monkeypatch.delattr(Solver, "trace")
    assert main(["fit", str(survey), *NUMERIC, "--lambda", "0.1"]) == 0
    printed = {line.split()[0]: line.split()[1] for line in capsys.readouterr().out.splitlines() if line}
    columns = survey_columns()
    assert float(printed["b"]) == pytest.approx(original_units(sklearn_lasso(matrix(columns), columns["y"], 0.1))[1][2])


def test_qt_is_not_imported(survey):
    code = "import sys; from regviz.cli import main; sys.exit(main(sys.argv[1:]) or 'PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, "fit", survey], capture_output=True).returncode == 0


def test_a_gap_in_a_new_files_category_gets_the_training_mean(tmp_path):
    old, new, out = (tmp_path / name for name in ("old.csv", "new.csv", "out.csv"))
    old.write_text("zone,y\nA,1\nA,3\nB,10\nC,22\n")
    new.write_text("name,zone\nu,B\nv,NA\n")
    assert main(["fit", str(old), "--lambda", "0", "--predict", str(new), "--predictions", str(out)]) == 0
    assert pl.read_csv(out)["predicted"].to_list() == pytest.approx([10, 9])


def test_the_sheet_with_the_fits_columns_is_found_or_chosen(tmp_path, capsys):
    old, new, out = (tmp_path / name for name in ("old.csv", "new.xlsx", "out.csv"))
    old.write_text("a,b,y\n1,0,1\n2,1,12\n4,0,4\n3,2,23\n")
    words = ["fit", str(old), "--lambda", "0", "--predict", str(new), "--predictions", str(out)]
    others = {"Log": {"when": range(50), "what": range(50)}, "Empty": {}, "Part": {"a": [1, 5]}}

    write_workbook(new, **others, May={"b": [1, 3], "a": [5, 2]})
    assert main(words) == 0 and "Read the sheet “May”" in capsys.readouterr().out
    assert pl.read_csv(out)["predicted"].to_list() == pytest.approx([15, 32])

    write_workbook(new, **others, May={"b": [1], "a": [5]}, June={"a": [7], "b": [4]})
    assert main(words) == 2 and "“May”, “June”. Choose one with --predict-sheet" in capsys.readouterr().err
    assert main([*words, "--predict-sheet", "June"]) == 0
    assert pl.read_csv(out)["predicted"].to_list() == pytest.approx([47])
    assert main([*words, "--predict-sheet", "July"]) == 2 and "no sheet “July”" in capsys.readouterr().err

    write_workbook(new, **others)
    assert main(words) == 2 and "lacks 1 column of the fit: “b”" in capsys.readouterr().err
