"""Every promise about what counts as solved, on seeded awkward data."""

from itertools import combinations

import numpy as np
import pytest

from regviz.engine.fitting import fit_path
from regviz.engine.penalties import Penalty
from regviz.engine.problem import prepare, quadratic_problem
from regviz.engine.solver import Solver
from tests.engine.witnesses import KINDS, Objective, awkward

CONVEX = [{"p": p} for p in (1, 1.01, 1.5, 2, 4)] + [{"mix": 0.02}, {"mix": 0.9}]


def solved(X, y, **settings):
    """The objective, and (λ, w, b) along the default path and at single λ in and beyond it."""
    objective, path = Objective(X, y, **settings), fit_path(X, y, **settings)
    singles = [path.at(lam) for lam in path.lambdas[[0, 50, 99]] * [30, 1.01, 0.2]]
    assert path.converged.all() and all(fit.converged for fit in singles)
    fits = [*zip(path.lambdas, path.coef, path.intercept, strict=True)][::9]
    fits += [(fit.lam, fit.coef, fit.intercept) for fit in singles]
    return objective, [(lam, *objective.penalised(coef, intercept)) for lam, coef, intercept in fits]


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("loss", ["squared", "logistic"])
@pytest.mark.parametrize("kind", KINDS)
def test_convex_fits_meet_the_optimality_conditions(kind, loss, standardize):
    for seed, settings in enumerate(CONVEX):
        objective, fits = solved(*awkward(kind, seed, loss), loss=loss, standardize=standardize, **settings)
        assert max(objective.unmet(*fit) for fit in fits) < 1e-6, settings


@pytest.mark.parametrize(("loss", "p"), [("squared", 0), ("squared", 0.5), ("squared", 0.95), ("logistic", 0.5)])
@pytest.mark.parametrize("kind", KINDS)
def test_no_one_coefficient_can_improve_a_nonconvex_fit(kind, loss, p):
    objective, fits = solved(*awkward(kind, 0, loss), loss=loss, p=p, standardize=kind != "scales")
    assert max(objective.unmet(*fit) for fit in fits) < 1e-6
    assert max(objective.coordinate_gain(*fit) for fit in fits[::3]) < 1e-9


@pytest.mark.parametrize("settings", [{"p": 1}, {"mix": 0.05}, {"p": 0.5}], ids=str)
@pytest.mark.parametrize("loss", ["squared", "logistic"])
def test_working_sets_leave_out_no_feature_that_is_needed(loss, settings):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 1500))
    y = X[:, :30].sum(axis=1)
    objective, fits = solved(X, y if loss == "squared" else (y > 0) * 1.0, loss=loss, **settings)
    assert max(objective.unmet(*fit) for fit in fits) < 1e-6
    if settings.get("p") == 0.5:
        assert objective.coordinate_gain(*fits[5]) < 1e-9


@pytest.mark.parametrize("seed", range(40))
def test_two_feature_fits_beat_a_fine_grid(seed):
    rng = np.random.default_rng(seed)
    penalty, ratio = Penalty(rng.choice([0, 0.1, 0.5, 0.8, 0.95])), 10 ** rng.uniform(-1, 1)
    correlation = rng.choice([rng.uniform(-1, 1), 0.99, -0.95, 1.0])
    G, m = np.array([[1, correlation * ratio], [correlation * ratio, ratio**2]]), rng.normal(size=2)
    problem, sizes = quadratic_problem(G, m), np.geomspace(1e-3, 30, 150)
    grid = np.stack(np.meshgrid(*[np.concatenate([[0], sizes, -sizes])] * 2), axis=-1).reshape(-1, 2)
    trace = Solver(problem, penalty).trace(1e-4 * problem.lambda_top, 100 * problem.lambda_top)

    def parts(w):
        return (((w - m) @ G) * (w - m)).sum(axis=1), penalty.value(w).sum(axis=1)

    (loss, budget), (grid_loss, grid_budget) = parts(trace.w), parts(np.vstack([grid, trace.w]))
    for k, lam in enumerate(trace.lambdas):
        assert loss[k] + lam * budget[k] <= (grid_loss + lam * grid_budget).min() + 1e-10
    assert trace.converged and not trace.local


@pytest.mark.parametrize("seed", range(6))
def test_two_feature_logistic_fits_beat_a_grid(seed):
    rng, p = np.random.default_rng(seed), (0.1, 0.5, 0.9)[seed % 3]
    X = rng.normal(size=(40, 2)) + 3 * rng.normal(size=(40, 1))
    y = (X @ [1, -rng.uniform(0.5, 1.2)] + rng.normal(size=40) > 0) * 1.0
    objective, fits = solved(X, y, p=p, loss="logistic")
    grid = np.stack(np.meshgrid(*[np.arange(-25, 26) * 0.4] * 2), axis=-1).reshape(-1, 2)
    losses = np.min([objective.risk(grid @ objective.Z.T + b) for b in np.linspace(-1, 1, 11)], axis=0)
    for lam, w, b in fits:
        assert objective.value(lam, w, b) <= (losses + lam * objective.pen(grid).sum(axis=1)).min() + 1e-10


@pytest.mark.parametrize("kind", ["tall", "collinear", "duplicates", "ties", "indicators", "scales", "noiseless"])
def test_p_zero_is_the_best_of_all_subsets(kind):
    objective, fits = solved(*awkward(kind, 3), p=0)
    Z, y = objective.Z, objective.y
    subsets = [Z[:, chosen] for size in range(Z.shape[1] + 1) for chosen in combinations(range(Z.shape[1]), size)]
    losses = np.array([objective.risk(A @ np.linalg.lstsq(A, y, rcond=1e-10)[0]) for A in subsets])
    sizes = np.array([A.shape[1] for A in subsets])
    for lam, w, b in fits:
        assert objective.value(lam, w, b) == pytest.approx((losses + lam * sizes).min(), abs=1e-9)


@pytest.mark.parametrize("standardize", [True, False])
def test_unchecked_sweeps_still_end_in_coordinate_wise_minima(standardize):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(30, 1200)) * rng.uniform(0.2, 5, size=1200)
    objective, fits = solved(X, X[:, :10].sum(axis=1), p=0.3, standardize=standardize)
    assert max(objective.unmet(*fit) for fit in fits) < 1e-6
    assert max(objective.coordinate_gain(*fit) for fit in fits[2::4]) < 1e-9


def test_only_fits_that_may_not_be_global_are_called_local():
    X, y = awkward("wide", 0)
    cases = [(2, 0.5), (3, 0.5), (20, 0), (21, 0), (21, 1)]
    assert [Solver(prepare(X[:, :d], y), Penalty(p)).at(0.1).local for d, p in cases] == [
        False,
        True,
        False,
        True,
        False,
    ]
