from dataclasses import replace

import numpy as np
import pytest

from regviz.engine.penalties import LASSO, RIDGE, Penalty
from regviz.engine.problem import prepare, quadratic_problem
from regviz.engine.solver import Solver
from regviz.errors import Cancelled
from tests.engine.witnesses import EXPECTED, Y, awkward, example, x

PENALTIES = [Penalty(p) for p in (0, 0.5, 1, 1.3, 2, 4)] + [Penalty(mix=0.5)]
FORMS = [("tall", "squared"), ("wide", "squared"), ("tall", "logistic"), ("wide", "logistic")]


def whole_trace(solver):
    return solver.trace(1e-4 * solver.problem.lambda_top, 100 * solver.problem.lambda_top)


@pytest.mark.parametrize("name", ["diabetes", "hitters"])
def test_knots_and_their_events_match_lars(name):
    figures, features = EXPECTED[name]["lasso_knots"], EXPECTED[name]["features"]
    solver = Solver(prepare(*example(name)), LASSO)
    knots = solver.knots()
    assert knots == pytest.approx(figures["lambda"], rel=1e-8)
    changes = (solver.fits(knots * (1 - 1e-6)).w != 0) * 1 - (solver.fits(knots * (1 + 1e-6)).w != 0)
    assert [f"{'+' if row.sum() > 0 else '-'}{features[np.abs(row).argmax()]}" for row in changes] == figures["event"]
    assert set(knots[knots > 1e-4 * knots[0]]) <= set(whole_trace(solver).lambdas)
    assert [solver.entry(j) for j in range(len(features))] == [knots[figures["event"].index(f"+{f}")] for f in features]


@pytest.mark.parametrize("name", ["diabetes", "hitters"])
def test_best_subsets_match_leaps(name):
    problem, features = prepare(*example(name)), np.array(EXPECTED[name]["features"])
    trace, subsets = Solver(problem, Penalty(0)).trace(1e-7, 1.0), EXPECTED[name]["best_subsets"]
    losses = 1 - np.array([0] + [subset["r2"] for subset in subsets])
    for lam, w in zip(trace.lambdas, trace.w, strict=True):
        size = np.count_nonzero(w)
        assert problem.value(w, 0.0) + lam * size == pytest.approx((losses + lam * np.arange(len(losses))).min(), 1e-9)
        assert size == 0 or set(features[w != 0]) == set(subsets[size - 1]["features"])
    assert trace.lambdas[1:][trace.jumps] == pytest.approx(trace.lambdas[:-1][trace.jumps], rel=2e-6)


@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
@pytest.mark.parametrize(("kind", "loss"), FORMS)
def test_a_fit_agrees_with_the_trace_and_not_with_what_came_before(kind, loss, penalty):
    X, y = awkward(kind, 0, loss)
    used = Solver(prepare(X, y, loss), penalty)
    trace = whole_trace(used)
    for k in (3, 70, 40):
        fit, fresh = used.at(trace.lambdas[k]), Solver(prepare(X, y, loss), penalty).at(trace.lambdas[k])
        assert (fit.w == fresh.w).all() and fit.b == fresh.b
        assert fit.w == pytest.approx(trace.w[k], abs=1e-4 * np.abs(trace.w).max())
        fit.w[:] = np.nan
        assert (used.at(trace.lambdas[k]).w == fresh.w).all()
    assert trace.converged and (np.diff(trace.lambdas) > 0).all()
    assert trace.jumps.any() != penalty.convex


def test_a_jump_is_located_tightly():
    solver = Solver(prepare(x[:, None], Y, standardize=False), Penalty(0.5))
    trace, jump = whole_trace(solver), 2 * (4 / 3) ** 1.5
    (k,) = np.flatnonzero(trace.jumps)
    assert [*trace.lambdas[k : k + 2], solver.entry(0)] == pytest.approx([jump] * 3, rel=2e-6)
    assert trace.w[k : k + 2, 0] == pytest.approx([4 / 3, 0], abs=1e-5)


@pytest.mark.parametrize(("loss", "penalty"), [("squared", Penalty(mix=0.5)), ("logistic", LASSO)])
def test_a_coefficient_appears_at_its_entry(loss, penalty):
    solver = Solver(prepare(*awkward("tall", 0, loss), loss), penalty)
    for j in range(4):
        assert solver.at(solver.entry(j) * 1.0001).w[j] == 0 != solver.at(solver.entry(j) * 0.9999).w[j]
    assert Solver(solver.problem, RIDGE).entry(0) is None


def test_ridge_flips_a_sign():
    solver = Solver(quadratic_problem([[1, 0.9], [0.9, 1]], [2, -0.2]), RIDGE)
    assert solver.at(0.02375).w[1] == pytest.approx(0, abs=1e-12)
    assert solver.at(0.01).w[1] < 0 < solver.at(0.05).w[1] < solver.at(0.2).w[1]


def test_a_lasso_coefficient_comes_back_and_a_slice_is_not_a_refit():
    G, m = np.array([[1, 0, 0.65], [0, 1, 0.65], [0.65, 0.65, 1]]), [1, 1, -0.2]
    solver = Solver(quadratic_problem(G, m), LASSO)
    assert [np.count_nonzero(solver.at(lam).w) for lam in (0, 0.1, 0.6, 1, 2.2)] == [3, 2, 3, 1, 0]
    assert solver.at(0.6).w == pytest.approx([0.32, 0.32, 0.38], abs=0.005)
    assert Solver(solver.problem.restrict(np.arange(2)), LASSO).at(0.6).w == pytest.approx([0.57, 0.57])


def test_underflow_is_tiny_but_a_true_zero_is_not():
    fit = Solver(quadratic_problem(np.eye(3), [1, 1e-6, 0]), Penalty(1.01)).at(1.0)
    assert fit.w[0] > 0 and not fit.w[1:].any()
    assert fit.tiny.tolist() == [False, True, False]


@pytest.mark.parametrize("penalty", [LASSO, RIDGE, Penalty(1.5), Penalty(mix=0.5)], ids=str)
@pytest.mark.parametrize("kind", ["tall", "wide"])
def test_degrees_of_freedom_are_how_much_predictions_follow_the_target(kind, penalty):
    X, y = awkward(kind, 0)

    def prediction(i, nudge):
        problem = prepare(X, y + nudge * (np.arange(len(y)) == i), standardize=False)
        return (X[i] - X.mean(axis=0)) @ Solver(problem, penalty).at(0.5).w

    solver = Solver(prepare(X, y, standardize=False), penalty)
    divergence = sum(prediction(i, 1e-3) - prediction(i, -1e-3) for i in range(len(y))) / 2e-3
    assert solver.degrees_of_freedom(solver.trace(0.5, 1.0))[0] == pytest.approx(divergence, rel=0.01)


@pytest.mark.parametrize("kind", ["tall", "duplicates", "indicators", "wide"])
def test_unpenalised_ridge_has_as_many_degrees_of_freedom_as_the_rank(kind):
    X, y = awkward(kind, 0)
    solver = Solver(prepare(X, y), RIDGE)
    at_zero = replace(solver.trace(0.5, 1.0), lambdas=np.zeros(1))
    assert solver.degrees_of_freedom(at_zero) == pytest.approx([np.linalg.matrix_rank(X - X.mean(axis=0))])


@pytest.mark.parametrize("p", [0.5, 1, 1.5])
@pytest.mark.parametrize(("kind", "loss"), FORMS)
def test_a_cancelled_solver_still_gives_the_same_answer(kind, loss, p):
    solver, reference = (Solver(prepare(*awkward(kind, 0, loss), loss), Penalty(p)) for _ in range(2))
    shares = []
    expected = reference.at(0.01, shares.append)
    calls = iter(range(len(shares) // 2))

    def cancel_half_way(share):
        if next(calls, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled):
        solver.at(0.01, cancel_half_way)
    assert (solver.at(0.01).w == expected.w).all() and 0 <= min(shares) <= max(shares) <= 1


@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
def test_wide_data_are_fitted_perfectly_as_lambda_vanishes(penalty):
    problem = prepare(*awkward("wide", 0))
    fit = Solver(problem, penalty).at(1e-300)
    assert fit.converged and problem.value(fit.w, fit.b) < 1e-8


@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
@pytest.mark.parametrize("loss", ["squared", "logistic"])
def test_features_that_are_all_constant_give_a_flat_path(loss, penalty):
    solver = Solver(prepare(np.ones((4, 3)), [0, 1, 1, 1], loss), penalty)
    trace = whole_trace(solver)
    assert not trace.w.any() and not solver.degrees_of_freedom(trace).any() and solver.entry(0) is None
    assert solver.at(0).b == pytest.approx(np.log(3) if loss == "logistic" else 0)
