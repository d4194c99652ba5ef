import numpy as np
import pytest

from regviz.engine.fitting import fit_path
from regviz.engine.penalties import LASSO, Penalty
from regviz.engine.problem import prepare
from regviz.engine.solver import Solver
from tests.engine.witnesses import awkward


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("p", [0, 0.5, 1])
@pytest.mark.parametrize("loss", ["squared", "logistic"])
def test_a_column_in_other_units_changes_nothing(loss, p, standardize):
    X, y = awkward("tall", 0, loss)
    twice = Solver(prepare(np.column_stack([X, X[:, :3] / 2.54]), y, loss, standardize), Penalty(p))
    trace = twice.trace(1e-4, 1.0)
    once = Solver(prepare(X, y, loss, standardize), Penalty(p)).fits(trace.lambdas)
    assert not trace.w[:, 8:].any()
    assert trace.w[:, :8] == pytest.approx(once.w, abs=1e-4)
    assert twice.at(trace.lambdas[20]).w == pytest.approx(trace.w[20], abs=1e-4)


@pytest.mark.parametrize("loss", ["squared", "logistic"])
@pytest.mark.parametrize("kind", ["tall", "wide", "indicators"])
def test_tied_lasso_fits_lie_on_one_continuous_path(kind, loss):
    X, y = awkward(kind, 0, loss)
    X = X if kind == "indicators" else np.hstack([X, (X[:, 1:] + X[:, :-1]) / 2])
    solver = Solver(prepare(X, y, loss, standardize=False), LASSO)
    fits = solver.fits(solver.problem.lambda_top * np.geomspace(1, 1e-3, 600))
    singles = [solver.at(lam) for lam in fits.lambdas[::20]]
    assert not all(fit.unique for fit in singles)
    assert np.array([fit.w for fit in singles]) == pytest.approx(fits.w[::20], abs=5e-4 * np.abs(fits.w).max())
    assert np.abs(np.diff(fits.w, axis=0)).max() < 0.03 * np.abs(fits.w).max()


@pytest.mark.parametrize("seed", range(12))
def test_best_subsets_of_rare_levels_hold_no_feature_that_the_others_can_replace(seed):
    rng, shares = np.random.default_rng(seed), 1 / np.arange(1, 42)
    X = np.hstack([np.eye(41)[rng.choice(41, 60, p=shares / shares.sum())][:, 1:] for _ in range(10)])
    y = X @ (rng.normal(size=400) * (rng.random(400) < 0.2)) + rng.normal(size=60)
    path = fit_path(X, y, p=0)
    assert path.converged.all()
    assert np.abs(path.coef).max() < 10 * np.ptp(y)
    for used in np.unique(path.coef != 0, axis=0)[1:]:
        assert np.linalg.matrix_rank(X[:, used] - X[:, used].mean(axis=0)) == used.sum()
