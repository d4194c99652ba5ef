import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import confusion_matrix, r2_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import regviz
from regviz.data.source import Source
from regviz.scene.frame import Unavailable, build_frame, finished_frame
from regviz.scene.model import build_model
from regviz.scene.scene import Folding, Scene
from regviz.scene.simulated import Polynomial
from regviz.scene.sources import Sandbox, Split, TableData
from regviz.scene.validation import fold_labels
from tests.tables import example, matrix, numbers_of, sklearn_lasso, survey_columns, write_table

PLOTS = ("validation", "stability", "predictions")
MARKED = Split(test_column="part", test_value="test")
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def data_of(path, **fields):
    return TableData(Source.from_path(path), **fields)


def test_the_comparison_matches_scikit_learn():
    X, y = numbers_of("diabetes")
    data = data_of(example("diabetes"), split=Split(0.25))
    frame = finished_frame(Scene(data, mix=0.5, views=("path",), side="choosing", folding=Folding(4, seed=2)))
    test, labels = frame.model.rows.origin.is_test, fold_labels(frame.model, frame.scene.folding)
    rows = {contender.name: contender for contender in frame.parts["choosing"].contenders}
    assert list(rows) == ["the mean", "least squares", "ridge", "lasso", "elastic net"]
    for name, witness in (("the mean", DummyRegressor()), ("least squares", LinearRegression())):
        held_out = cross_val_predict(witness, X[~test], y[~test], cv=PredefinedSplit(labels))
        assert rows[name].error == pytest.approx(np.mean((held_out - y[~test]) ** 2))
        tested = witness.fit(X[~test], y[~test]).predict(X[test])
        assert rows[name].test_error == pytest.approx(np.mean((tested - y[test]) ** 2))
    for name, penalty in (("ridge", {"p": 2}), ("lasso", {}), ("elastic net", {"mix": 0.5})):
        cv = regviz.cross_validate(X[~test], y[~test], folds=4, seed=2, **penalty)
        assert (rows[name].lam, rows[name].error) == pytest.approx((cv.lambda_min, cv.mean.min()))
    lasso = sklearn_lasso(X[~test], y[~test], rows["lasso"].lam)
    assert rows["lasso"].test_error == pytest.approx(np.mean((lasso.predict(X[test]) - y[test]) ** 2))


def test_validation_fills_in_and_covers_the_axis():
    scene = Scene(data_of(example("diabetes")), views=("validation",), folding=Folding(3))
    model, seen = build_model(scene), []
    study = build_frame(scene, model).studies[0]
    assert build_frame(scene.but(lam=0.5), model).studies == (study,)
    study.run(published=lambda: seen.append(build_frame(scene, model).parts["validation"]))
    assert [part.caption for part in seen[:3]] == [f"{done} of 3 folds are done." for done in (1, 2, 3)]
    assert [bool(part.choices) for part in seen] == [False, False, False, True]
    frame = finished_frame(scene, model)
    assert_allclose(10 ** frame.parts["validation"].curves.x[[0, -1]], frame.lambda_range)


def test_the_test_set_leaks_into_no_view(tmp_path):
    columns = survey_columns()
    scene = Scene(views=PLOTS, side="choosing")
    tame = finished_frame(scene.but(data=data_of(write_table(tmp_path / "a.csv", columns), split=MARKED))).parts
    for name in ("a", "b", "y"):
        columns[name][45:] = columns[name][45:] * 50 + 1000
    wild = finished_frame(scene.but(data=data_of(write_table(tmp_path / "b.csv", columns), split=MARKED))).parts
    assert_allclose(tame["validation"].curves.mean, wild["validation"].curves.mean)
    assert tame["stability"].bars == wild["stability"].bars
    assert_allclose(tame["predictions"].scatters[0].predicted, wild["predictions"].scatters[0].predicted)
    for one, other in zip(tame["choosing"].contenders, wild["choosing"].contenders, strict=True):
        assert (one.lam, one.error) == (other.lam, other.error) and other.test_error > 100 * one.test_error


@pytest.mark.parametrize("grouped", [False, True])
def test_stability_matches_a_plain_bootstrap(tmp_path, grouped):
    columns = survey_columns()
    if not grouped:
        columns["site"] = [f"s{row}" for row in range(60)]
    scene = Scene(data_of(write_table(tmp_path / "a.csv", columns), split=Split(group_column="site")), lam=0.1)
    frame = finished_frame(scene.but(views=("stability",)))
    X, y, rng = matrix(columns), columns["y"], np.random.default_rng(5)
    sites = [np.flatnonzero(np.array(columns["site"]) == site) for site in np.unique(columns["site"])]
    draws = [np.concatenate([sites[k] for k in picks]) for picks in rng.integers(len(sites), size=(100, len(sites)))]
    chosen = [sklearn_lasso(X[rows], y[rows], 0.1)[-1].coef_ != 0 for rows in draws]
    shares = {bar.name: bar.share for bar in frame.parts["stability"].bars}
    assert_allclose([shares[name] for name in frame.model.names], np.mean(chosen, axis=0), atol=0.15)
    moved = build_frame(frame.scene.but(lam=100.0), frame.model)
    assert not moved.studies and not any(bar.share for bar in moved.parts["stability"].bars)


def test_points_are_thinned_but_figures_are_not(tmp_path):
    columns = survey_columns(1500)
    data = data_of(write_table(tmp_path / "a.csv", columns), only=("a", "b"))
    part = finished_frame(Scene(data, lam=0.3, views=("predictions",))).parts["predictions"]
    X, y = matrix(columns, "ab"), columns["y"]
    assert len(part.scatters[0].predicted) < 1500
    assert f"{r2_score(y, sklearn_lasso(X, y, 0.3).predict(X)):.3f}" in part.caption


def test_confusion_counts():
    data = data_of(example("breast_cancer"), split=Split(0.3))
    frame = finished_frame(Scene(data, lam=0.05, views=("predictions",)))
    rows = frame.model.rows
    fit = regviz.fit_path(rows.X, rows.y, loss="logistic", lambdas=[0.05]).at(0.05)
    for scatter, X, y in zip(
        frame.parts["predictions"].scatters, (rows.X, rows.test_X), (rows.y, rows.test_y), strict=True
    ):
        assert (scatter.confusion == confusion_matrix(y, fit.predict(X) > 0.5)).all()


def test_why_it_is_zero(tmp_path):
    columns = survey_columns()
    scene = Scene(data_of(write_table(tmp_path / "a.csv", columns), split=Split(group_column="site")), lam=0.5)
    scene, (X, y) = scene.but(views=("path",), side="coefficients"), (matrix(columns), columns["y"])
    twin = finished_frame(scene.but(selected="twin")).parts["coefficients"]
    assert (twin.question, twin.rival) == ("Why is this zero?", "a")
    assert f"a (correlation {np.corrcoef(X[:, 0], X[:, 1])[0, 1]:.2f}) took its place" in twin.answer
    noise = finished_frame(scene.but(selected="noise")).parts["coefficients"]
    assert noise.rival is None and "Nothing took its place" in noise.answer
    entry = float(noise.answer.split("enters at λ = ")[1].split()[0].rstrip("."))
    assert sklearn_lasso(X, y, 1.01 * entry)[-1].coef_[3] == 0 != sklearn_lasso(X, y, 0.99 * entry)[-1].coef_[3]


def test_standardised_coefficients_of_a_raw_fit():
    X, y = numbers_of("diabetes")
    scene = Scene(data_of(example("diabetes")), lam=0.0, standardize=False, views=("path",), side="coefficients")
    found = finished_frame(scene).parts["coefficients"].found
    assert_allclose(found.standardised, LinearRegression().fit(X / X.std(axis=0), y / y.std()).coef_)


def test_folds_that_cannot_work_say_why_and_keep_their_controls(tmp_path):
    columns = {"a": np.arange(10) + 0.5, "y": ["no"] * 9 + ["yes"]}
    parts = finished_frame(Scene(data_of(write_table(tmp_path / "a.csv", columns)), views=PLOTS, side="choosing")).parts
    assert "two rows of each class" in parts["validation"].reason == parts["choosing"].caption


@pytest.mark.parametrize("side", ["columns", "coefficients", "choosing"])
def test_views_without_a_table(side):
    parts = finished_frame(Scene(Sandbox(), views=PLOTS, side=side)).parts
    assert all(isinstance(part, Unavailable) for part in parts.values())
    parts = finished_frame(Scene(Polynomial(degree=3), p=2, views=PLOTS, side=side)).parts
    assert {view for view, part in parts.items() if isinstance(part, Unavailable)} == {"stability", "columns"} & {
        *parts
    }
