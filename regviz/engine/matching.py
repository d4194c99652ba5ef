"""The λ at which a penalty's fit has a given training loss, for comparing penalties on one contour."""

from functools import cache

import numpy as np

from regviz.engine.problem import Problem
from regviz.engine.solver import Solver

DECADES = 12


def lambda_for_loss(problem: Problem, solver: Solver, loss: float) -> float:
    """Solve R(ŵ(λ)) = loss for a convex penalty, along whose path R rises continuously.

    The answer is 0 for a loss below every fit's, and ∞ in effect (10¹² λ_top) for one that is only approached.
    """
    from scipy.optimize import brentq  # Slow to import, and a launch doesn't need it.

    @cache
    def excess(decade: float) -> float:
        fit = solver.at(problem.lambda_top * 10.0**decade)
        return float(problem.value(fit.w, fit.b)) - loss

    if abs(excess(0)) <= 1e-14 * abs(loss):
        return problem.lambda_top
    # Walk out from λ_top, since the smallest λs are the slowest to solve.
    direction = -1 if excess(0) > 0 else 1
    for decade in range(direction, direction * (DECADES + 1), direction):
        if np.sign(excess(decade)) == direction:
            return problem.lambda_top * 10.0 ** brentq(excess, decade - direction, decade, xtol=1e-10)
    return 0.0 if direction < 0 else problem.lambda_top * 10.0**DECADES
