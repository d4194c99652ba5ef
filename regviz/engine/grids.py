"""The range of λ over which a penalty takes a fit from nothing to nearly unpenalised."""

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.losses import Problem
from regviz.engine.penalties import Penalty

GRID_SIZE = 100


def log_spaced(first: float, last: float, count: int) -> Floats:
    grid = first * (last / first) ** (np.arange(count) / (count - 1))
    grid[-1] = last
    return grid


def grid_range(problem: Problem, penalty: Penalty) -> tuple[float, float]:
    """(high, low). At `high` the fit is 0 or, if the penalty makes no zeros, about a hundredth of its size."""
    kink, power = penalty.form
    depth = 1e-2 if problem.wide and penalty.makes_zeros else 1e-4
    if penalty.is_lasso or not problem.pull.any():
        return problem.lambda_top, problem.lambda_top * depth
    pull = np.abs(problem.pull[problem.pull != 0])
    curvature = problem.bend * problem.spread[problem.pull != 0] ** 2
    alone = pull / curvature
    if not penalty.convex:
        entry = (pull * (alone ** (1 - power))).max() / penalty.zero_threshold(1.0, 1.0) ** (2 - power)
        high = float(entry) * (1 + 1e-9)
        return high, high * min(depth, max(depth, 1e-3) ** (2 - power))
    # Many features to a row share the work, so each needs a stronger penalty to hold it back.
    crowding = max(1.0, problem.n_features / problem.n_rows) if problem.n_rows else 1.0
    high = float((pull / penalty.derivative(alone / (100 * crowding))).max())
    if kink > 0 and problem.lambda_top / kink < 10 * high:
        high = problem.lambda_top / kink * (1 + 1e-15)
    balance = float(np.median(pull / penalty.derivative(alone))) if kink == 0 else problem.lambda_top
    return high, min(high, balance) * depth


def default_grid(problem: Problem, penalty: Penalty) -> Floats:
    """100 descending, log-spaced values of λ that suit the penalty."""
    return log_spaced(*grid_range(problem, penalty), GRID_SIZE)
