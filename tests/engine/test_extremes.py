"""Sizes near the ends of a float's range."""

import numpy as np
import pytest

from regviz.engine.penalties import Penalty
from regviz.engine.problem import prepare, quadratic_problem
from regviz.engine.solver import Solver
from regviz.engine.validation import cross_validate
from tests.engine.witnesses import Objective, awkward

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("scale", [1e120, 1e-120])
def test_standard_errors_scale_with_the_target(scale):
    X, y = awkward("tall", 0)
    assert cross_validate(X, y * scale).se / scale**2 == pytest.approx(cross_validate(X, y).se)


@pytest.mark.parametrize("scale", [1e120, 1e-120])
@pytest.mark.parametrize("p", [0, 0.5])
def test_jumps_scale_with_the_target(p, scale):
    X, y = awkward("tall", 0)

    def jumps(size):
        unit = size ** (2 - p)
        trace = Solver(prepare(X[:, :2], y * size, standardize=False), Penalty(p)).trace(1e-3 * unit, 1e3 * unit)
        return trace.lambdas[1:][trace.jumps] / unit

    assert len(jumps(1.0)) >= 2 and jumps(scale) == pytest.approx(jumps(1.0), rel=1e-5)


@pytest.mark.parametrize("p", [0, 0.5, 1.01, 4])
def test_a_vanishing_pull_still_has_a_grid(p):
    solver = Solver(quadratic_problem([[1, 0.004], [0.004, 1e-4]], [1e-300, 0]), Penalty(p))
    grid = solver.default_lambdas()
    assert np.isfinite(grid).all() and (np.diff(grid) < 0).all() and grid[-1] > 0
    assert np.abs(solver.fits(grid).w).max() < 1e-290


@pytest.mark.parametrize(("p", "scale"), [(0.5, 1e120), (4, 1e-9)])
def test_wide_paths_converge_whatever_the_targets_units(p, scale):
    X, y = awkward("wide", 0)
    problem = prepare(X, y * scale, standardize=False)
    fit = Solver(problem, Penalty(p)).at(1e-300)
    assert fit.converged and problem.value(fit.w) < 1e-8 * problem.null_value


@pytest.mark.parametrize("scale", [1e120, 1e-120])
@pytest.mark.parametrize("p", [1.5, 3, 4])
@pytest.mark.parametrize("kind", ["tall", "wide"])
def test_fits_scale_with_the_target(kind, p, scale):
    X, y = awkward(kind, 0)
    lambdas = np.array([10, 1, 0.01])
    fits = Solver(prepare(X, y * scale, standardize=False), Penalty(p)).fits(lambdas * scale ** (2 - p))
    expected = Solver(prepare(X, y, standardize=False), Penalty(p)).fits(lambdas)
    assert fits.converged.all() and fits.w / scale == pytest.approx(expected.w, abs=1e-5)


def test_the_smallest_lambda_fits_wide_unscaled_data():
    rng = np.random.default_rng(0)
    problem = prepare(rng.normal(size=(30, 200)) * 10 ** rng.uniform(-2, 3, 200), rng.normal(size=30), "squared", False)
    fit = Solver(problem, Penalty(1.01)).at(5e-324)
    assert fit.converged and problem.value(fit.w) < 1e-8


@pytest.mark.parametrize("p", [0.98, 0.995])
def test_more_non_zeros_than_rows_never_send_a_fit_off_to_infinity(p):
    for seed in range(100):
        X, y = awkward("spectra", seed)
        objective = Objective(X, y, p=p, standardize=False)
        problem = prepare(X, y, standardize=False)
        fit = Solver(problem, Penalty(p)).at(1e-4 * problem.lambda_top)
        assert fit.converged
        assert objective.value(fit.lam, fit.w, 0.0) < problem.null_value
        assert objective.unmet(fit.lam, fit.w, 0.0) < 1e-6


@pytest.mark.parametrize("noise", [1e-4, 1e-6, 1e-7, 1e-9, 0])
@pytest.mark.parametrize("p", [0, 0.1, 0.5])
@pytest.mark.parametrize("loss", ["squared", "logistic"])
def test_features_that_are_mixtures_of_a_few_converge_below_p_1(loss, p, noise):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(200, 16)) @ rng.normal(size=(16, 50)) + noise * rng.normal(size=(200, 50))
    y = X[:, :5].sum(axis=1) / 7 + rng.normal(size=200)
    y = y if loss == "squared" else 1.0 * (y > 0)
    solver, objective = Solver(prepare(X, y, loss), Penalty(p)), Objective(X, y, p, loss=loss)
    fits = solver.fits(solver.default_lambdas())
    assert fits.converged.all()
    for k in (20, 60, 99):
        assert objective.coordinate_gain(fits.lambdas[k], fits.w[k], fits.b[k]) < 1e-6


@pytest.mark.parametrize("seed", range(4))
def test_overlapping_bumps_never_fit_worse_than_the_mean(seed):
    rng = np.random.default_rng(seed)
    X = np.exp(-(((rng.random((150, 1)) - np.linspace(0, 1, 40)) / 0.2) ** 2))
    y = X @ rng.normal(size=40) + 2 * rng.normal(size=150)
    solver, objective = Solver(prepare(X, y), Penalty(0.1)), Objective(X, y, 0.1)
    fits = solver.fits(solver.default_lambdas())
    assert fits.converged.all()
    assert max(objective.value(lam, w, 0.0) for lam, w in zip(fits.lambdas, fits.w, strict=True)) < 1 + 1e-9
