import numpy as np
import pytest

from regviz.engine.penalties import Penalty
from regviz.engine.problem import prepare, quadratic_problem
from regviz.engine.solver import Solver
from regviz.errors import InputError
from tests.engine.witnesses import Objective, Y, awkward, example, x

FORMS = [("tall", "squared"), ("wide", "squared"), ("tall", "logistic")]


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize(("kind", "loss"), FORMS)
def test_loss_gradient_and_slices_follow_the_definition(kind, loss, standardize):
    X, y = awkward(kind, 0, loss)
    problem, objective = prepare(X, y, loss, standardize), Objective(X, y, loss=loss, standardize=standardize)
    w, b = np.random.default_rng(0).normal(size=X.shape[1]) / 4, 0.3 * (loss == "logistic")
    assert problem.value(w, b) == pytest.approx(objective.value(0, w, b))
    assert problem.gradient(w, b) == pytest.approx(objective.misses(objective.Z @ w + b) @ objective.Z)
    assert problem.correlations(2) == pytest.approx(np.corrcoef(X.T)[2])

    def moved(point):
        other = w.copy()
        other[[4, 1]] = point
        return objective.value(0, other, b)

    cut, xs, ys = problem.slice(w, b, (4, 1)), [-900.0, -1.0, 0.5, 40.0], [-300.0, 0.0, 2.0]
    for scale in (1.0, 0.01):
        across, down = scale * np.array(xs), scale * np.array(ys)
        assert cut.grid(across, down) == pytest.approx(np.array([[moved((u, v)) for u in across] for v in down]))
    assert problem.slice(w, b, (4,)).grid(xs) == pytest.approx([moved((u, w[1])) for u in xs])
    assert cut.value([1, 2]) == pytest.approx(moved([1, 2]))
    assert cut.gradient(cut.minimum()) == pytest.approx([0, 0], abs=1e-10)
    assert cut.hessian([1, 2])[0] == pytest.approx((cut.gradient([1 + 1e-6, 2]) - cut.gradient([1, 2])) / 1e-6, 1e-4)


@pytest.mark.parametrize("p", [0, 0.5, 1, 1.01, 1.5, 2, 4])
@pytest.mark.parametrize(("name", "loss"), [("hitters", "squared"), ("breast_cancer", "logistic")])
def test_each_coefficient_of_a_fit_is_its_slices_minimum(name, loss, p):
    problem = prepare(*example(name), loss)
    fit = Solver(problem, Penalty(p)).at(0.01)
    minima = [problem.slice(fit.w, fit.b, (j,)).minimise(Penalty(p), 0.01) for j in range(problem.n_features)]
    assert minima == pytest.approx(fit.w, abs=1e-5)


def test_a_valley_has_its_shortest_minimum_and_a_separating_slice_has_none():
    valley = quadratic_problem([[1, 2], [2, 4]], [5, 0]).slice(np.zeros(2), 0.0, (0, 1))
    assert valley.minimum() == pytest.approx([1, 2])
    assert prepare(x[:, None], [0, 0, 1, 1], "logistic").slice(np.ones(1), 0.0, (0,)).minimum() is None


@pytest.mark.parametrize(("kind", "loss"), FORMS)
def test_missing_cells_are_filled_with_the_mean(kind, loss):
    X, y = awkward(kind, 1, loss)
    X[::3, 0], X[1:, 2], X[5, 4] = np.nan, np.nan, np.nan
    filled = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    X[:, 6], filled[:, 6] = np.nan, 0.0
    gappy, whole = prepare(X, y, loss), prepare(filled, y, loss)
    assert gappy.scaling.x_scale == pytest.approx(whole.scaling.x_scale)
    assert gappy.gradient(np.ones(X.shape[1]), 0.0) == pytest.approx(whole.gradient(np.ones(X.shape[1]), 0.0))
    assert np.flatnonzero(gappy.constant).tolist() == [2, 6]


@pytest.mark.parametrize(("kind", "loss"), FORMS)
def test_duplicates_are_found_whatever_their_scale(kind, loss):
    X, y = awkward(kind, 2, loss)
    X[:, 3], X[:, 7], X[:, 5] = 1 - 40 * X[:, 1], X[:, 1], X[:, 0] + 1e-3 * X[:, 2]
    assert prepare(X, y, loss, standardize=False).duplicates == ((1, 3), (1, 7))


@pytest.mark.parametrize("loss", ["squared", "logistic"])
@pytest.mark.parametrize(("size", "message"), [(1e200, "too large"), (1e-200, "too small")])
def test_values_whose_squares_are_not_floats_are_refused(size, message, loss):
    with pytest.raises(InputError, match=message):
        prepare(x[:, None] * size, Y > 2, loss)
