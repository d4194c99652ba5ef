"""The generated scripts at a tiny λ, where the libraries' own solvers crawl."""

import numpy as np
import pytest

from regviz.data.code import script, write_clean_table
from regviz.engine.fitting import fit_path
from regviz.engine.penalties import Penalty
from tests.data.test_code import CASES, prepared, printed, run_r

HARD = [
    (loss, mix, standardize) for loss in ("squared", "logistic") for mix in (1, 0.5) for standardize in (True, False)
]
ITERATIVE = [case for case in CASES if case[1].form[0] > 0 and case[2] == 0.05 and case[4] == 4]
LAST_STEPS = "# That is the fit to a few digits"


def hard_case(folder, language, loss, mix, standardize):
    """One feature is a combination of two others, and a plane separates the classes."""
    rng = np.random.default_rng(2)
    X = rng.integers(0, 9, size=(80, 4)) * [1.0, 3, 10, 1]
    X = np.column_stack([X, X[:, 0] + 2 * X[:, 1]])
    y = X @ [1, 0.4, -0.1, 0, 0]
    y = (y > 4.05).astype(float) if loss == "logistic" else y + rng.normal(size=80)
    table = folder / f"{loss}.csv"
    write_clean_table(table, X, y, list("abcde"), "y")
    fit = fit_path(X, y, mix=mix, loss=loss, standardize=standardize).at(1e-7)
    return script(language, table, list("abcde"), "y", loss, Penalty(mix=mix), 1e-7, standardize), [
        fit.intercept,
        *fit.coef,
    ]


@pytest.mark.parametrize("case", HARD)
def test_python_reaches_the_minimum(tmp_path, capsys, case):
    text, expected = hard_case(tmp_path, "python", *case)
    exec(text, {})
    np.testing.assert_allclose(printed(capsys.readouterr().out), expected, rtol=1e-5, atol=1e-8)


def test_r_reaches_the_minimum(tmp_path):
    texts, expected = zip(*(hard_case(tmp_path, "r", *case) for case in HARD), strict=True)
    np.testing.assert_allclose(printed(run_r(tmp_path, texts)), np.concatenate(expected), rtol=1e-5, atol=1e-8)


@pytest.mark.parametrize("case", ITERATIVE)
def test_scikit_learn_alone_gets_the_right_lambda(tmp_path, capsys, case):
    text, expected = prepared(tmp_path, "python", *case)
    exec(text[: text.index(LAST_STEPS)] + text[text.index("\ncoef = ") :], {})
    np.testing.assert_allclose(printed(capsys.readouterr().out), expected, rtol=1e-3, atol=1e-6)


def test_glmnet_alone_gets_the_right_lambda(tmp_path):
    texts, expected = zip(*(prepared(tmp_path, "r", *case) for case in ITERATIVE), strict=True)
    texts = [text[: text.index(LAST_STEPS)] + text[text.index("}\n\ncoefs <- ") :] for text in texts]
    np.testing.assert_allclose(printed(run_r(tmp_path, texts)), np.concatenate(expected), rtol=1e-3, atol=1e-6)
