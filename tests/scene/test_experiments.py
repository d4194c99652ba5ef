"""The experiments' views, against closed forms and scikit-learn, and on awkward data."""

import dataclasses

import numpy as np
import pytest
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from regviz.data.source import Source
from regviz.engine.penalties import LASSO, RIDGE
from regviz.engine.problem import prepare
from regviz.engine.teaching.refitting import refit
from regviz.scene.catalog.experiments import VIEWS, Experiment
from regviz.scene.frame import Unavailable, finished_frame
from regviz.scene.scene import Folding, Scene
from regviz.scene.simulated import Polynomial, Simulation
from regviz.scene.sources import Sandbox, Split
from regviz.scene.starts import STARTS, table_data
from regviz.scene.validation import fold_labels


def view(name, data, **fields):
    frame = finished_frame(Scene(data, views=(name,), **fields))
    return frame.parts[name], frame


def example(title, test_share=0.0):
    return STARTS[title]().but(split=Split(test_share))


def typed(text):
    return table_data(Source.from_text(text), "y").but(split=Split(0.3))


def numbers(cells):
    return np.array([[float(cell.replace("−", "-")) for cell in row] for row in cells])


def test_a_simulation_has_the_correlation_and_noise_that_it_was_given():
    data = Simulation(features=4, correlation=0.6, noise=2.0)
    X, y = data.sample(np.random.default_rng(0), 100_000)
    assert np.cov(X.T) == pytest.approx(0.6 + 0.4 * np.eye(4), abs=0.02)
    assert np.std(y - X @ data.weights()) == pytest.approx(2, abs=0.02)


def test_changing_the_degree_or_moving_a_point_leaves_the_other_points_alone():
    before, after = Polynomial(degree=2).rows(), Polynomial(degree=5).moving(3, 0.1, 9).moving(3, -7, 99).rows()
    assert after.X[3].tolist() == [-1, 1, -1, 1, -1] and after.y[3] == 10
    assert np.delete(after.X[:, :2], 3, axis=0) == pytest.approx(np.delete(before.X, 3, axis=0))
    assert (np.delete(after.y, 3) == np.delete(before.y, 3)).all() and (after.test_y == before.test_y).all()


@pytest.mark.parametrize(("penalty", "witness"), [(RIDGE, Ridge(30 * 0.3)), (LASSO, Lasso(0.3 / 2, tol=1e-12))])
def test_refits_and_their_bias_and_variance_match_scikit_learn(penalty, witness):
    data, rng = Simulation(features=5), np.random.default_rng(1)
    samples, new = [data.sample(rng, 30) for _ in range(12)], data.sample(rng, 50)[0]
    problems = (prepare(X, y, standardize=False) for X, y in samples)
    found = refit(lambda: next(problems), 12, penalty, np.array([0.0, 0.28, 0.3, 0.32]), range(5))
    predicted = np.array([witness.fit(X, y).predict(new) for X, y in samples])
    bias_squared, variance = found.bias_and_variance(new, data.truth(new))
    assert variance[2] == pytest.approx(predicted.var(axis=0).mean())
    assert bias_squared[2] + variance[2] == pytest.approx(np.mean((predicted - data.truth(new)) ** 2))
    assert found.between(0.3)[-1] == pytest.approx(witness.coef_)
    assert found.between(0.31) == pytest.approx((found.coef[2] + found.coef[3]) / 2)


def test_the_test_error_of_least_squares_is_the_textbook_value():
    n, d = 40, 5
    part, _ = view("tradeoff", Simulation(d, n), p=2.0, hidden=frozenset({"lasso"}))
    assert part.panes[0].error[0] == pytest.approx((1 + 1 / n) * (n - 2) / (n - d - 2), rel=0.03)


@pytest.mark.parametrize("p", [1.0, 2.0])
def test_the_cloud_between_two_fitted_lambdas_is_within_a_pixel_of_the_solved_one(p):
    data = Simulation(2, 20, 0.9, pattern="dense")
    drawn, _ = view("cloud", data, p=p, lam=0.37)
    solved, _ = view("cloud", data, p=p, lam=0.37, lambda_range=(0.37, 10.0))
    assert np.abs(drawn.points - solved.points).max() < np.ptp(drawn.backdrop.box, axis=0).min() / 300


def test_a_bootstrap_cloud_has_the_spread_of_the_sandwich_estimate():
    part, frame = view("cloud", example("Diabetes"), p=2.0, lam=0.0, pair=("bmi", "bp"))
    Z, y = StandardScaler().fit_transform(frame.model.rows.X), frame.model.rows.y
    influence = np.linalg.pinv(Z)[2:4] * ((y - y.mean()) / y.std() - Z @ frame.solution.w)
    assert part.spread == pytest.approx(np.linalg.norm(influence), rel=0.15)
    assert part.mean == pytest.approx(frame.solution.w[2:4], abs=0.015)


def test_the_closed_form_multiplies_out():
    part, frame = view("closed_form", Simulation(features=3), p=2.0, lam=0.2)
    assert numbers(part.system) == pytest.approx(np.corrcoef(frame.model.rows.X.T) + 0.2 * np.eye(3), abs=0.005)
    assert numbers(part.inverse) @ numbers(part.system) == pytest.approx(np.eye(3), abs=0.02)
    assert numbers(part.inverse) @ numbers(part.right_side) == pytest.approx(numbers(part.w), abs=0.01)


def test_the_closed_form_says_when_there_is_no_inverse():
    part, _ = view("closed_form", Sandbox(correlation=1.0), p=2.0, lam=0.0)
    assert part.inverse is None and "singular" in part.caption


def test_two_class_errors_are_scikit_learns_log_loss():
    part, frame = view("errors", example("Breast cancer", 0.3), p=2.0, lam=0.01)
    rows = frame.model.rows
    witness = make_pipeline(StandardScaler(), LogisticRegression(C=1 / (2 * len(rows.y) * 0.01), tol=1e-10))
    witness.fit(rows.X, rows.y)
    assert part.train == pytest.approx(log_loss(rows.y, witness.predict_proba(rows.X)), rel=1e-4)
    assert part.test == pytest.approx(log_loss(rows.test_y, witness.predict_proba(rows.test_X)), rel=1e-4)


def test_errors_by_degree_are_those_of_numpys_polynomial_fit():
    part, frame = view("degrees", Polynomial(count=30))
    rows = frame.model.rows
    for degree, height in zip(part.curves.x, part.curves.test, strict=True):
        fitted = np.polynomial.Chebyshev.fit(rows.X[:, 0], rows.y, degree)
        assert 10**height == pytest.approx(np.mean((fitted(rows.test_X[:, 0]) - rows.test_y) ** 2), rel=1e-5)


def test_each_fold_is_scored_by_a_fit_that_never_saw_it():
    part, frame = view("folds", example("Diabetes"), p=2.0, folding=Folding(4), experiment=Experiment(folds_done=2))
    rows, held = frame.model.rows, fold_labels(frame.model, Folding(4)) == 1
    witness = make_pipeline(StandardScaler(), Ridge((~held).sum() * 10 ** part.x[40])).fit(rows.X[~held], rows.y[~held])
    assert len(part.errors) == 2 and part.mean is None
    assert part.errors[1, 40] == pytest.approx(np.mean((witness.predict(rows.X[held]) - rows.y[held]) ** 2))


def test_new_rows_are_scored_under_both_scalings():
    part, frame = view("new_rows", example("Diabetes", 0.3), p=2.0, lam=0.1, selected="bmi")
    x, y = frame.model.rows.X[:, 2:3], frame.model.rows.y
    new, truth = part.highlighted[:, :1], part.highlighted[:, 1]
    witness = Ridge(len(y) * 0.1).fit(StandardScaler().fit_transform(x), y)
    errors = [np.mean((witness.predict(StandardScaler().fit(by).transform(new)) - truth) ** 2) for by in (x, new)]
    assert part.readings == pytest.approx(errors)


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("curve", Simulation(), "Noisy curve"),
        ("cloud", Sandbox(), "no rows"),
        ("cloud", Polynomial(degree=1), "two features"),
        ("tradeoff", example("Longley"), "truth"),
        ("errors", example("Longley"), "test rows"),
        ("closed_form", example("Breast cancer"), "two classes"),
        ("intercept", example("Breast cancer"), "numeric target"),
    ],
)
def test_a_view_that_does_not_apply_says_why(name, data, reason):
    assert reason in view(name, data)[0].reason


def assert_finite(part):
    if dataclasses.is_dataclass(part):
        for field in dataclasses.fields(part):
            assert_finite(getattr(part, field.name))
    elif isinstance(part, tuple):
        for each in part:
            assert_finite(each)
    elif isinstance(part, str):
        assert "undefined" not in part and "∞" not in part
    elif part is not None:
        assert np.isfinite(part).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "data",
    [
        Sandbox(minimum=(0.0,)),
        Polynomial(degree=6, count=4, noise=0.0),
        Simulation(features=3, count=5, correlation=1.0, noise=0.0),
        typed("a,b,y\n" + "".join(f"{k},{k % 3},5\n" for k in range(9))),
        typed("a,b,y\n" + "".join(f"{k if k % 4 else ''},0.1,{k * k}\n" for k in range(12))),
    ],
    ids=["flat sandbox", "more powers than points", "identical features", "constant target", "gaps and a constant"],
)
def test_awkward_data_gives_finite_pictures(data):
    model, drawn = None, 0
    for name in VIEWS:
        for lam in (0.0, 1e100):
            frame = finished_frame(Scene(data, lam, p=2.0, views=(name,), hidden=frozenset({"lasso"})), model)
            model, drawn = frame.model, drawn + (not isinstance(frame.parts[name], Unavailable))
            assert_finite(frame.parts[name])
    assert drawn >= 4
