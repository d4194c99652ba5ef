"""The generated scripts are run, and must print the engine's numbers."""

import itertools
import shutil
import subprocess

import numpy as np
import pytest

from regviz.data.code import is_stubborn, script, script_language, write_clean_table
from regviz.engine.penalties import Penalty
from regviz.engine.problem import prepare
from regviz.engine.solver import Solver

NAMES = ['a"); quit("', "=1+1 {0} %s", "é\\'\nraise SystemExit", "<b>R&D</b>"]
PENALTIES = [(Penalty(1), 0.05), (Penalty(2), 0.05), (Penalty(mix=0.3), 0.05), (Penalty(0.5), 0.0), (Penalty(1), 500.0)]
CASES = [
    (loss, penalty, lam, standardize, features)
    for loss, (penalty, lam), standardize, features in itertools.product(
        ["squared", "logistic"], PENALTIES, [True, False], [4, 1]
    )
]


def prepared(folder, language, loss, penalty, lam, standardize, features):
    """A script for features of unlike scales, one of them constant, and the numbers that it should print."""
    rng = np.random.default_rng(1)
    Z = rng.normal(size=(60, 3))
    y = Z @ [1, -0.7, 0.05] + rng.normal(size=60)
    y = (y > 0.4).astype(float) if loss == "logistic" else 7 + 3 * y
    X = np.column_stack([Z * [1, 40, 0.2] + [5, -100, 0], np.full(60, 0.1)])[:, :features]
    table = folder / f"it's {{0}} é {loss} {features}.csv"
    return scripted(language, table, X, y, NAMES[:features], loss, penalty, lam, standardize)


def scripted(language, table, X, y, names, loss, penalty, lam, standardize):
    write_clean_table(table, X, y, names, "y\n1")
    problem = prepare(X, y, loss, standardize)
    fit = Solver(problem, penalty).at(lam)
    coef, intercept = problem.scaling.original(fit.w, fit.b)
    stubborn = is_stubborn(problem, penalty, lam, fit.w, fit.b)
    return script(language, table, names, "y\n1", loss, penalty, lam, standardize, stubborn), [intercept, *coef]


def printed(output):
    return [float(line[:20]) for line in output.splitlines() if line.startswith(" ")]


@pytest.mark.filterwarnings("ignore:The inner solver")
@pytest.mark.parametrize(
    "case", [*CASES, ("squared", Penalty(0.5), 0.05, True, 4), ("logistic", Penalty(3), 0.1, False, 4)]
)
def test_python(tmp_path, capsys, case):
    text, expected = prepared(tmp_path, "python", *case)
    exec(text, {})
    output = capsys.readouterr().out
    np.testing.assert_allclose(printed(output), expected, rtol=1e-5, atol=1e-8)
    assert all(name in output for name in NAMES[: case[-1]])


def run_r(folder, texts):
    """What the scripts print, one after another."""
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    if subprocess.run(["Rscript", "-e", 'quit(status = system.file(package = "glmnet") == "")']).returncode:
        pytest.skip("glmnet is not installed")
    (folder / "all.R").write_text("rm(list = ls())\n".join(texts), encoding="utf-8")
    result = subprocess.run(["Rscript", folder / "all.R"], capture_output=True, encoding="utf-8", check=True)
    assert "converged" not in result.stderr
    return result.stdout


def test_r(tmp_path):
    texts, expected = zip(*(prepared(tmp_path, "r", *case) for case in CASES), strict=True)
    output = run_r(tmp_path, texts)
    np.testing.assert_allclose(printed(output), np.concatenate(expected), rtol=1e-5, atol=1e-8)
    assert NAMES[0] in output and NAMES[1] in output


def test_other_powers_need_regviz_itself():
    assert script_language("r", Penalty(0.5), 1.0) == "python"
    assert script_language("r", Penalty(0.5), 0.0) == "r"
    assert "regviz.fit_path" in script("r", "a.csv", ["x"], "y", "squared", Penalty(0.5), 1.0, True, False)
