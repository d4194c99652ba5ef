"""The public call, on cases whose answers are known."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso, LogisticRegression, Ridge

from regviz.engine.fitting import fit_path
from tests.engine.witnesses import EXPECTED, XZ, Y, awkward, example, table, x, z

rational = np.vectorize(Fraction, otypes=[object])
SETTINGS = [{"p": p} for p in (0, 0.5, 1, 1.5, 2, 4)] + [{"mix": 0.5}]


def raw(X, y, lam, **settings):
    return fit_path(X, y, standardize=False, **settings).at(lam)


@pytest.mark.parametrize("name", EXPECTED)
def test_fits_match_glmnet(name):
    X, y = example(name)
    for figures in EXPECTED[name]["fits"]:
        path = fit_path(X, y, mix=figures["mix"], loss=EXPECTED[name]["loss"], lambdas=[1.0, figures["lambda"]])
        fit = path.at(figures["lambda"])
        for coef, intercept in [(fit.coef, fit.intercept), (path.coef[1], path.intercept[1])]:
            assert (coef - figures["coef"]) * X.std(axis=0) / y.std() == pytest.approx(0, abs=1e-6)
            assert intercept == pytest.approx(figures["intercept"], rel=1e-6)
            assert ((coef == 0) == (np.array(figures["coef"]) == 0)).all()


@pytest.mark.parametrize("kind", ["tall", "wide"])
def test_fits_match_scikit_learn(kind):
    (X, y), lam = awkward(kind, 0), 0.2
    two_class, n = y > 0, len(y)
    lasso, ridge = Lasso(lam / 2, tol=1e-13, max_iter=10**6).fit(X, y), Ridge(n * lam).fit(X, y)
    logistic = LogisticRegression(C=1 / (2 * n * lam), solver="newton-cholesky", tol=1e-12).fit(X, two_class)
    assert raw(X, y, lam).coef == pytest.approx(lasso.coef_, abs=1e-7)
    assert raw(X, y, lam, p=2).predict(X) == pytest.approx(ridge.predict(X))
    assert raw(X, two_class, lam, p=2, loss="logistic").predict(X) == pytest.approx(
        logistic.predict_proba(X)[:, 1], 1e-5
    )


@pytest.mark.parametrize("standardize", [True, False])
def test_longley_has_nists_nine_digits(standardize):
    rows = table("longley")
    fit = fit_path(rows.iloc[:, 2:], rows["TOTEMP"], standardize=standardize).at(0)
    certified = [15.0618722713733, -0.035819179292591, -2.02022980381683, -1.03322686717359, -0.0511041056535807]
    assert [fit.intercept, *fit.coef] == pytest.approx([-3482258.63459582, *certified, 1829.15146461355], rel=1e-9)


def rational_solution(X, y, ridge, slope):
    """Solves (XᵀX/n + ridge·I)·w = Xᵀy/n − slope on centred columns, with no rounding."""
    columns = rational(np.column_stack([X, y]))
    columns = columns - columns.sum(axis=0) / len(y)
    system = (columns.T @ columns / len(y))[:-1]
    for j in range(len(system)):
        system[j, j] += Fraction(ridge)
        system[j, -1] -= Fraction(slope[j])
    for j in range(len(system)):
        pivot = system[j] / system[j, j]
        system = system - np.outer(system[:, j], pivot)
        system[j] = pivot
    return system[:, -1]


@pytest.mark.parametrize(("p", "lam"), [(1, 0), (2, 1e-14), (2, 1e-6), (1, 1e-11), (1, 1e-8), (1, 1e-5)])
def test_a_degree_12_polynomial_matches_exact_arithmetic(p, lam):
    t = np.linspace(0, 1, 30)
    X, y = t[:, None] ** np.arange(1, 13), np.sin(6 * t) + np.random.default_rng(0).normal(size=30) / 5
    fit = raw(X, y, lam, p=p)
    used = fit.coef != 0
    exact = rational_solution(X[:, used], y, lam * (p == 2), lam / 2 * np.sign(fit.coef[used]) * (p == 1))
    assert fit.converged and fit.unique
    assert fit.coef[used] == pytest.approx(exact.astype(float), rel=1e-5)
    residuals = rational(y) - rational(X[:, used]) @ exact
    pulls = (residuals - residuals.mean()) @ rational(X[:, ~used]) * 2 / 30
    assert (np.abs(pulls) <= lam).all()


def test_hitters_best_six_are_the_textbooks():
    path = fit_path(*example("hitters"), p=0)
    k = np.flatnonzero(np.count_nonzero(path.coef, axis=1) == 6)[0]
    assert path.intercept[k] == pytest.approx(91.5117981)
    textbook = [-1.8685892, 7.6043976, 3.6976468, 0.6430169, -122.9515338, 0.2643076]
    assert path.coef[k][path.coef[k] != 0] == pytest.approx(textbook)


def test_the_ends_of_the_path_in_the_order_given():
    path = fit_path(XZ, Y, standardize=False, lambdas=[3, 0, 4, 3])
    assert path.lambdas.tolist() == [3, 0, 4, 3]
    assert path.coef == pytest.approx(np.array([[0.5, 0], [2, 1], [0, 0], [0.5, 0]]), abs=0, rel=1e-12)


def test_one_feature():
    fit = raw(x, Y, 1)
    assert (fit.intercept, *fit.coef) == pytest.approx((4, 1.5))
    assert fit.predict([0, 2]) == pytest.approx([4, 7])


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("constant", [[0.1] * 6, [0.3, 0.1 + 0.2] * 3])
def test_a_constant_column_changes_nothing(settings, constant):
    X, y = pd.DataFrame({"a": [1, 2, 3, 4, 5, 7], "b": [1, 0, 0, 1, 1, 0]}), [1, 3, 2, 5, 4, 8]
    for lam in (0, 0.05):
        fit = fit_path(X.assign(flat=constant), y, **settings).at(lam)
        assert fit.coef == pytest.approx([*fit_path(X, y, **settings).at(lam).coef, 0], abs=0, rel=1e-7)
        assert any("constant" in note and "flat" in note for note in fit.notes)


def test_small_units_and_large_offsets():
    assert fit_path(x * 1e-15, Y).at(0.1).predict(x * 1e-15) == pytest.approx(fit_path(x, Y).at(0.1).predict(x))
    assert fit_path(1e9 + np.arange(4), Y).at(0).coef == pytest.approx([2], rel=1e-12)


def test_duplicate_columns():
    twins = pd.DataFrame({"a": x, "b": x})
    lasso, ridge, loose = raw(twins, Y, 1), raw(twins, Y, 1, p=2), raw(twins.assign(b=2 * x), Y, 0)
    assert (lasso.coef >= 0).all() and lasso.coef.sum() == pytest.approx(1.5) and not lasso.unique
    assert ridge.coef == pytest.approx([2 / 3, 2 / 3]) and ridge.unique
    assert any("a and b" in note for note in lasso.notes)
    assert loose.coef == pytest.approx([0.4, 0.8]) and any("minimum-norm" in note for note in loose.notes)


@pytest.mark.parametrize("kind", ["wide", "indicators", "duplicates"])
def test_least_squares_is_the_shortest_where_it_is_not_unique(kind):
    X, y = awkward(kind, 0)
    fit = raw(X, y, 0)
    assert fit.coef == pytest.approx(np.linalg.pinv(X - X.mean(axis=0), rcond=1e-10) @ y, abs=1e-9)
    assert not fit.unique


def test_an_exact_tie():
    assert raw(XZ, [-2, 0, 0, 2], 0.5).coef == pytest.approx([0.75, 0.75])


def test_p_below_one_leaves_zero_with_a_jump():
    slopes = [raw(x, Y, lam, p=0.5).coef[0] for lam in (2, 3.0792, 3.0793, 4)]
    assert slopes == pytest.approx([1.605378, 4 / 3, 0, 0], rel=1e-6, abs=0)


def test_the_elastic_net_at_its_ridge_end():
    path = fit_path(XZ, Y, mix=0, standardize=False)
    assert path.at(1).coef == pytest.approx([1, 0.5])
    assert np.isfinite(path.lambdas).all()


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_a_constant_target(settings):
    path = fit_path(np.column_stack([x, z, x * z]), [5, 5, 5, 5], **settings)
    assert not path.coef.any() and (path.intercept == 5).all() and np.isfinite(path.lambdas).all()
    assert path.at(0).intercept == 5 and "target is constant" in path.at(0.1).notes[0]


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_the_default_grid_runs_from_nothing_to_nearly_unpenalised(settings):
    path = fit_path(*example("diabetes"), **settings)
    sizes = np.linalg.norm(path.coef * example("diabetes")[0].std(axis=0), axis=1)
    steps = np.diff(np.log(path.lambdas))
    assert len(path.lambdas) == 100 and steps[0] < 0 and steps == pytest.approx(steps[0])
    assert sizes[0] < 0.03 * sizes[-1] and sizes[10] > 0
    assert path.coef[-1] == pytest.approx(path.at(0).coef, rel=0.3, abs=0.1)


def test_separation():
    y = [0, 0, 1, 1]
    for fit in (raw(x, y, 0, loss="logistic"), raw(x, y, 0.1, p=0, loss="logistic")):
        assert not fit.finite and 0 < fit.coef[0] < 20 and any("no finite fit" in note for note in fit.notes)
    assert raw(x, y, 0.1, loss="logistic").coef == pytest.approx([np.log(9)])
    assert raw(x, y, 0.05, p=2, loss="logistic").coef == pytest.approx([1.633506])


def test_separation_of_only_some_rows_is_noticed():
    X, y = awkward("tall", 0, "logistic")
    X = X[:, 5:]
    fit, reference = raw(X, y, 0, loss="logistic"), LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    assert fit.finite and fit.coef == pytest.approx(reference.fit(X, y).coef_[0])
    assert not raw(np.column_stack([X, np.arange(len(y)) == 0]), y, 0, loss="logistic").finite


def test_the_intercept_is_not_penalised_and_the_last_class_is_1():
    fit = raw(x, ["no", "yes", "yes", "yes"], 1e6, loss="logistic")
    assert fit.coef[0] == 0 and fit.intercept == pytest.approx(np.log(3))
    assert fit.classes == ("no", "yes") and "Class 1 is yes" in fit.notes[0]
    assert fit.predict(x) == pytest.approx([0.75] * 4)


def test_predict_matches_columns_by_name():
    frame = pd.DataFrame({"x": x, "z": z})
    fit = fit_path(frame, Y).at(0)
    assert fit.predict(frame[["z", "x"]].assign(other="text")) == pytest.approx(Y)
    with pytest.raises(ValueError, match="lacks the column z"):
        fit.predict(frame[["x"]])


def test_a_path_outlives_changes_to_the_callers_arrays():
    X, y = awkward("collinear", 0)
    expected, path = fit_path(X, y).at(0).coef, fit_path(X, y, lambdas=[1.0])
    X[:], y[:] = 0.0, 0.0
    assert (path.at(0).coef == expected).all()


@pytest.mark.parametrize(
    ("X", "y", "settings", "message"),
    [
        ([[1], [np.nan], [3], [4]], Y, {}, r"X\[1, 0\] is missing"),
        ([[1], [2], [np.inf], [4]], Y > 2, {"loss": "logistic"}, r"X\[2, 0\] is infinite"),
        (x, [1, 2, None, 4], {}, r"y\[2\] is missing"),
        (x, ["a", "b", None, "a"], {"loss": "logistic"}, "missing labels"),
        (x, [0, 1, np.nan, 1], {"loss": "logistic"}, "missing labels"),
        (["a", "b", "c", "d"], Y, {}, "only numbers"),
        (x * 1j, Y, {}, "real numbers"),
        ([[1, 2], [3]], [1, 2], {}, "differ in length"),
        (x, Y[:3], {}, "4 rows, but y has 3"),
        ([[1, 2]], [1], {}, "at least two rows"),
        (np.empty((4, 0)), Y, {}, "no columns"),
        (x, XZ, {}, "y one column"),
        (x, Y, {"loss": "logistic"}, "two classes, but y has 4"),
        (x, Y, {"loss": "hinge"}, "loss must be"),
        (x, Y, {"lambdas": [1, -1]}, "0 or greater"),
        (x, Y, {"lambdas": [np.nan]}, "finite"),
        (x, Y, {"lambdas": []}, "one or more"),
    ],
)
def test_bad_input_names_its_cause(X, y, settings, message):
    with pytest.raises(ValueError, match=message):
        fit_path(X, y, **settings)
