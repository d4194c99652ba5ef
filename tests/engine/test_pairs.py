"""With one or two features, p < 1 gives the global minimum, most of all beside a jump."""

import numpy as np
import pytest
from scipy.special import expit

from regviz.engine.penalties import Penalty
from regviz.engine.problem import prepare, quadratic_problem
from regviz.engine.solver import Solver


def beside_jumps(solver):
    top = solver.problem.lambda_top
    trace = solver.trace(1e-4 * top, 100 * top)
    return solver.fits(np.append(np.outer(trace.lambdas[1:][trace.jumps], [0.99, 0.9999, 1.0001, 1.01]), 0.01 * top))


def test_a_shallow_minimum_just_off_an_axis_is_found():
    problem = quadratic_problem([[1, -0.12], [-0.12, 0.09]], [0.01457988, -0.75798361])
    assert Solver(problem, Penalty(0.9)).at(0.09579186).w == pytest.approx([0.01957, -0.18403], abs=1e-5)


@pytest.mark.parametrize("p", [0.001, 0.3, 0.8, 0.9, 0.99])
def test_squared_loss_beats_brute_force(p):
    rng, penalty = np.random.default_rng(0), Penalty(p)
    sizes = np.geomspace(1e-6, 100, 1500)
    first = np.concatenate([[0], sizes, -sizes])
    for _ in range(25):
        correlation, ratio = rng.choice([-1, 1]) * (1 - 10 ** rng.uniform(-3, 0)), 10 ** rng.uniform(-1.5, 1.5)
        G = np.array([[1, correlation * ratio], [correlation * ratio, ratio**2]])
        m = rng.normal(size=2) * 10 ** rng.uniform(-1.5, 0, 2) / [1, ratio]
        fits = beside_jumps(Solver(quadratic_problem(G, m), penalty))
        for lam, w in zip(fits.lambdas, fits.w, strict=True):
            second = penalty.prox(m[1] - G[0, 1] * (first - m[0]) / G[1, 1], lam / (2 * G[1, 1]))
            tries = np.vstack([w, np.column_stack([first, second])])
            costs = ((tries - m) @ G * (tries - m)).sum(axis=1) + lam * penalty.value(tries).sum(axis=1)
            assert costs[0] <= costs.min() + 1e-11 * (m @ G @ m)


@pytest.mark.parametrize("seed", range(12))
def test_log_loss_beats_brute_force_where_the_intercept_must_move_too(seed):
    rng, penalty = np.random.default_rng(seed), Penalty((0.2, 0.5, 0.8)[seed % 3])
    x = rng.standard_t(2, size=30)
    y = (3 * x + rng.logistic(size=30) > 2) * 1.0
    problem, sizes = prepare(x[:, None], y, "logistic"), np.geomspace(1e-3, 300, 1000)
    low, high = np.full(1000, -1e4), np.full(1000, 1e4)
    for _ in range(50):
        b = (low + high) / 2
        over = expit(np.outer(sizes, problem.Z) + b[:, None]).mean(axis=1) > y.mean()
        low, high = np.where(over, low, b), np.where(over, b, high)
    losses, fits = problem.values(sizes[:, None], b), beside_jumps(Solver(problem, penalty))
    least = (losses + fits.lambdas[:, None] * penalty.value(sizes)).min(axis=1)
    assert (problem.values(fits.w, fits.b) + fits.lambdas * penalty.value(fits.w[:, 0]) <= least + 1e-8).all()
