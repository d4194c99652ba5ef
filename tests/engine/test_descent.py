import numpy as np
import pytest

from regviz.engine.penalties import LASSO, RIDGE, Penalty
from regviz.engine.problem import quadratic_problem
from regviz.engine.solver import Solver
from regviz.engine.teaching.descent import descend

PROBLEM = quadratic_problem([[1, 0.5], [0.5, 1]], [2, -0.2])
LOSS = PROBLEM.slice(np.zeros(2), 0.0, (0, 1))
START = np.array([-1.0, 1.5])


def test_subgradient_steps_chatter_and_proximal_steps_land():
    loss = quadratic_problem([[1]], [0.3]).slice(np.zeros(1), 0.0, (0,))
    plain, proximal = (descend(loss, LASSO, 2.0, np.ones(1), 0.05, kind, 500).w[:, 0] for kind in (False, True))
    assert plain.all() and plain[-10:].min() < 0 < plain[-10:].max()
    assert not proximal[20:].any()


@pytest.mark.parametrize("penalty", [LASSO, RIDGE, Penalty(1.5), Penalty(3.0), Penalty(mix=0.5)], ids=str)
def test_proximal_steps_end_at_the_solvers_fit(penalty):
    walk = descend(LOSS, penalty, 0.8, START, 0.2, True, 200)
    assert walk.w[-1] == pytest.approx(Solver(PROBLEM, penalty).at(0.8).w, abs=1e-5)
    assert not walk.diverges


@pytest.mark.parametrize(
    ("penalty", "lam", "proximal", "limit"),
    [(LASSO, 0.0, False, 2 / 3), (LASSO, 0.1, True, 2 / 3), (RIDGE, 1.0, False, 2 / 5), (RIDGE, 0.5, True, 1.0)],
)
def test_divergence_is_called_exactly_when_a_long_walk_runs_away(penalty, lam, proximal, limit):
    for share in (0.5, 0.99, 1.01, 3.0):
        short, long = (descend(LOSS, penalty, lam, 30 * START, share * limit, proximal, n) for n in (50, 800))
        assert short.rate_limit == pytest.approx(limit)
        assert short.diverges == (np.abs(long.w[-1]).max() > 1e3) == (share > 1)


def test_a_runaway_stops_before_it_overflows():
    walk = descend(LOSS, Penalty(4.0), 1e100, START, 100.0, False, 50)
    assert walk.diverges and np.isfinite(walk.w).all()
