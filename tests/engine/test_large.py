"""Data just large enough for bands, threads, working sets and flights of rungs."""

import tracemalloc

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from regviz import cross_validate, fit_path
from regviz.engine.problem import prepare
from tests.engine.witnesses import Objective


def sample(n, d, loss="squared"):
    rng = np.random.default_rng([n, d])
    X = rng.normal(size=(n, d)) + rng.normal(size=(n, 1)) + 5
    y = X[:, :3] @ [1.0, -2.0, 1.0] + 2 * rng.normal(size=n)
    return X, y if loss == "squared" else (y > 0) * 1.0


@pytest.mark.parametrize("settings", [{"p": 0.5}, {"p": 1}, {"p": 1.5}, {"p": 2}, {"mix": 0.5}], ids=str)
@pytest.mark.parametrize(("n", "d", "loss"), [(400, 300, "squared"), (280, 600, "squared"), (1600, 310, "logistic")])
def test_fits_among_hundreds_of_features_are_optimal(n, d, loss, settings):
    X, y = sample(n, d, loss)
    objective = Objective(X, y, loss=loss, **settings)
    path = fit_path(X, y, loss=loss, lambdas=objective.top * np.array([0.3, 0.01, 0.001]), **settings)
    for lam, coef, intercept in zip(path.lambdas, path.coef, path.intercept, strict=True):
        assert objective.unmet(lam, *objective.penalised(coef, intercept)) < 1e-6


def test_two_classes_on_spectra_are_fitted_down_to_a_tiny_lambda():
    rng, places = np.random.default_rng(0), np.linspace(0, 1, 400)
    X = rng.normal(size=(60, 15)) @ np.exp(-100 * (places - rng.random((15, 1))) ** 2)
    X += 1e-3 * rng.normal(size=X.shape)
    y = (X[:, 100] + X[:, 100].std() * rng.normal(size=60) > 0) * 1.0
    objective = Objective(X, y, loss="logistic")
    path = fit_path(X, y, loss="logistic", lambdas=objective.top * np.geomspace(1, 1e-4, 20))
    for lam, coef, intercept in zip(path.lambdas, path.coef, path.intercept, strict=True):
        assert objective.unmet(lam, *objective.penalised(coef, intercept)) < 1e-6


def test_collinearity_is_seen_among_hundreds_of_features():
    X, y = sample(400, 300)
    assert prepare(X, y).well_conditioned()
    X[:, 290] = X[:, 3] - X[:, 270]
    assert not prepare(X, y).well_conditioned()


@pytest.mark.parametrize("order", "CF")
def test_folds_summed_in_blocks_give_scikit_learns_errors(order):
    X, y = sample(30_000, 20)
    folds = np.minimum(np.random.default_rng(0).integers(4, size=len(y)), np.arange(len(y))[::-1] // 4000)
    found = cross_validate(np.asarray(X, order=order), y, folds=folds, p=2, lambdas=[0.5])
    for k, (train, test) in enumerate(PredefinedSplit(folds).split()):
        model = make_pipeline(StandardScaler(), Ridge(alpha=0.5 * len(train)))
        error = -cross_val_score(model, X, y, cv=[(train, test)], scoring="neg_mean_squared_error")
        assert found.fold_errors[k] == pytest.approx(error, rel=1e-10)


def test_threads_change_no_digit(monkeypatch):
    X, y = sample(2000, 12, "logistic")
    paths = []
    for cores in (1, 2):
        monkeypatch.setattr("regviz.engine.parallel.CORES", cores)
        paths.append(fit_path(X, y, p=0.5, loss="logistic").coef)
    assert np.array_equal(*paths)


def test_a_slice_of_many_rows_follows_the_definition():
    X, y = sample(25_000, 3, "logistic")
    objective, xs, ys = Objective(X, y, loss="logistic"), [-2.0, 0.5], [0.0, 1.0, 3.0]
    grid = prepare(X, y, "logistic").slice(np.ones(3), 0.2, (0, 2)).grid(xs, ys)
    assert grid == pytest.approx(np.array([[objective.value(0, np.array([u, 1, v]), 0.2) for u in xs] for v in ys]))


def test_a_wide_fit_is_the_same_whatever_came_before():
    X, y = sample(20, 300)
    fresh, used = (fit_path(X, y, p=1.5, lambdas=[1.0]) for _ in range(2))
    for lam in (30.0, 1e-4):
        used.at(lam)
    assert np.array_equal(fresh.at(0.02).coef, used.at(0.02).coef)


def test_a_two_class_subset_is_its_own_unpenalised_fit_until_a_pure_level_enters():
    X, y = sample(400, 6, "logistic")
    for pure in (False, True):
        X[:, 5] = np.isin(np.arange(400), np.flatnonzero(y)[:4] if pure else [y.argmin(), y.argmax()])
        path = fit_path(X, y, p=0, loss="logistic")
        strict, loose = path.at(0.02), path.at(1e-9)
        used = np.flatnonzero(strict.coef)
        witness = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(X[:, used], y)
        assert strict.finite and strict.coef[used] == pytest.approx(witness.coef_[0], rel=1e-6)
        assert loose.coef[5] != 0 and loose.finite != pure


@pytest.mark.parametrize("p", [0, 0.5, 1, 1.5, 2])
@pytest.mark.parametrize(
    ("n", "d", "loss"),
    [(900, 400, "squared"), (200, 10_000, "squared"), (200, 10_000, "logistic"), (40_000, 20, "logistic")],
)
def test_fitting_adds_at_most_twice_the_size_of_x(n, d, loss, p):
    X, y = sample(n, d, loss)
    fit_path(X[:300, :300], y[:300], p=p, loss=loss, lambdas=[0.1])  # Imports and kernels aren't counted.
    tracemalloc.start()
    try:
        fit_path(X, y, p=p, loss=loss)
        assert tracemalloc.get_traced_memory()[1] < 2 * X.nbytes
    finally:
        tracemalloc.stop()
