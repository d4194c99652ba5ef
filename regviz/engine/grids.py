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


def _holding(penalty: Penalty, pull: Floats, size: Floats) -> Floats:
    """pull / pen′(size): the λ that holds a coefficient at that size, kept within the range of a float."""
    kink, power = penalty.form
    with np.errstate(over="ignore", divide="ignore"):
        size = np.maximum(size, 1e-300)
        return np.clip(pull / size / (kink / size + (1 - kink) * power * size ** (power - 2)), 1e-290, 1e290)


def grid_range(problem: Problem, penalty: Penalty) -> tuple[float, float]:
    """(high, low). At `high` the fit is 0 or, if the penalty makes no zeros, about a hundredth of its size."""
    kink, power = penalty.form
    depth = 1e-2 if problem.wide and penalty.makes_zeros else 1e-4
    if penalty.is_lasso or not problem.pull.any():
        return problem.lambda_top, problem.lambda_top * depth
    # A feature that explains less than rounding does says nothing about where the penalty bites.
    strength = np.abs(problem.pull) / problem.unit
    felt = strength > 1e-16 * strength.max()
    pull, curvature = np.abs(problem.pull[felt]), problem.bend * problem.spread[felt] ** 2
    alone = pull / curvature
    if not penalty.convex:
        entry = (pull * (alone ** (1 - power))).max() / penalty.zero_threshold(1.0, 1.0) ** (2 - power)
        high = max(float(entry) * (1 + 1e-9), 1e-290)
        return high, high * min(depth, max(depth, 1e-3) ** (2 - power))
    # Many features to a row share the work, so each needs a stronger penalty to hold it back.
    crowding = max(1.0, problem.n_features / problem.n_rows) if problem.n_rows else 1.0
    high = float(_holding(penalty, pull, alone / (100 * crowding)).max())
    if kink > 0 and problem.lambda_top / kink < 10 * high:
        high = problem.lambda_top / kink * (1 + 1e-15)
    balance = float(np.median(_holding(penalty, pull, alone))) if kink == 0 else problem.lambda_top
    return high, min(high, balance) * depth


def default_grid(problem: Problem, penalty: Penalty) -> Floats:
    """100 descending, log-spaced values of λ that suit the penalty."""
    return log_spaced(*grid_range(problem, penalty), GRID_SIZE)
