"""The generated scripts where the libraries' own solvers crawl, at a tiny λ, or stop short, near λ_top."""

import numpy as np
import pytest

from regviz.engine.penalties import Penalty
from regviz.engine.problem import prepare
from tests.data.test_code import CASES, prepared, printed, run_r, scripted

HARD = [
    (loss, mix, standardize) for loss in ("squared", "logistic") for mix in (1, 0.5) for standardize in (True, False)
]
ITERATIVE = [case for case in CASES if case[1].form[0] > 0 and case[2] == 0.05 and case[4] == 4]
LAST_STEPS = "# That is only near the fit"


def hard_case(folder, language, loss, mix, standardize):
    """One feature is a combination of two others, and a plane separates the classes."""
    rng = np.random.default_rng(2)
    X = rng.integers(0, 9, size=(80, 4)) * [1.0, 3, 10, 1]
    X = np.column_stack([X, X[:, 0] + 2 * X[:, 1]])
    y = X @ [1, 0.4, -0.1, 0, 0]
    y = (y > 4.05).astype(float) if loss == "logistic" else y + rng.normal(size=80)
    table = folder / f"{loss}.csv"
    return scripted(language, table, X, y, list("abcde"), loss, Penalty(mix=mix), 1e-7, standardize)


@pytest.mark.parametrize("case", HARD)
def test_python_reaches_the_minimum(tmp_path, capsys, case):
    text, expected = hard_case(tmp_path, "python", *case)
    exec(text, {})
    np.testing.assert_allclose(printed(capsys.readouterr().out), expected, rtol=1e-5, atol=1e-8)


@pytest.mark.parametrize("share", [1.5, 1, 1 - 1e-12, 0.99, 0.8, 0.5])
@pytest.mark.parametrize("mix", [1, 0.5])
@pytest.mark.parametrize("rows", [12, 20, 200])
def test_python_finds_the_intercept_where_the_coefficients_are_nearly_zero(tmp_path, capsys, rows, mix, share):
    rng = np.random.default_rng(rows)
    X = rng.normal(size=(rows, 1))
    score = X[:, 0] + rng.normal(size=rows)
    y = (score > np.quantile(score, 0.9)).astype(float)
    lam = share * prepare(X, y, "logistic", True).lambda_top / mix
    text, expected = scripted("python", tmp_path / "clean.csv", X, y, ["x"], "logistic", Penalty(mix=mix), lam, True)
    exec(text, {})
    np.testing.assert_allclose(printed(capsys.readouterr().out), expected, rtol=1e-6, atol=1e-8)


def test_r_reaches_the_minimum(tmp_path):
    texts, expected = zip(*(hard_case(tmp_path, "r", *case) for case in HARD), strict=True)
    np.testing.assert_allclose(printed(run_r(tmp_path, texts)), np.concatenate(expected), rtol=1e-5, atol=1e-8)


@pytest.mark.parametrize("language", ["python", "r"])
@pytest.mark.parametrize("case", ITERATIVE)
def test_an_ordinary_fit_is_left_to_the_library(tmp_path, capsys, language, case):
    text, expected = prepared(tmp_path, language, *case)
    if (language, case[0], case[3]) != ("python", "logistic", False):
        assert LAST_STEPS not in text
    else:  # Unscaled features need the reweighted fits, which must get λ right without the last steps.
        exec(text[: text.index(LAST_STEPS)] + text[text.index("\ncoef = ") :], {})
        np.testing.assert_allclose(printed(capsys.readouterr().out), expected, rtol=1e-3, atol=1e-6)
