"""Convex penalties other than the squared-loss lasso. There is one minimum, so a start only saves time."""

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.grids import grid_range
from regviz.engine.losses import GramProblem, Problem
from regviz.engine.methods.exact import ridge
from regviz.engine.methods.ladder import STRIDE, Ladder
from regviz.engine.methods.sweeps import null_fit, sweep
from regviz.engine.penalties import Penalty
from regviz.engine.results import Fits
from regviz.engine.row_losses import WideProblem
from regviz.errors import Progress


class RidgePath:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def solve(self, lambdas: Floats, progress: Progress) -> Fits:
        return Fits.exact(lambdas, ridge(self.problem, lambdas))


class Rescaled:
    """Squared loss with a target so huge or tiny that |w|^p leaves a float's range.

    Dividing the target by s divides the fit by s, if λ is multiplied by s^(p − 2).
    """

    def __init__(self, problem: GramProblem | WideProblem, penalty: Penalty) -> None:
        self._size, self._power = problem.null_value**0.5, penalty.form[1]
        self._method = Continuation(problem.with_target_over(self._size), penalty)

    def solve(self, lambdas: Floats, progress: Progress) -> Fits:
        logs = np.clip(np.log(lambdas) + (self._power - 2) * np.log(self._size), -600.0, 600.0)
        distinct, places = np.unique(-logs, return_inverse=True)
        fits = self._method.solve(np.exp(-distinct), progress)[places]
        return Fits(lambdas, fits.w * self._size, fits.b, fits.converged)


class Continuation:
    """Walks down from a large λ. A single fit starts from a fixed ladder, so it never depends on earlier requests."""

    def __init__(self, problem: Problem, penalty: Penalty) -> None:
        self.problem, self.penalty = problem, penalty
        self._ladder = Ladder(problem, penalty, null_fit(problem), grid_range(problem, penalty)[0])

    def solve(self, lambdas: Floats, progress: Progress) -> Fits:
        problem, penalty, rungs = self.problem, self.penalty, self._ladder.rungs(lambdas[-1])
        if len(lambdas) == 1:
            fit = sweep(problem, penalty, lambdas, self._ladder.above(lambdas[0], progress), progress)
            # Near a perfect fit, a rung's w has lost the residuals' digits, which an unbroken walk keeps.
            if fit.converged[0] or not problem.wide:
                return fit
        steps = np.concatenate([[np.inf], lambdas])
        above = np.searchsorted(-lambdas, -rungs)
        needed = (steps[above] > STRIDE * steps[above + 1]) & (rungs != steps[above + 1])
        if not needed.any():
            return sweep(problem, penalty, lambdas, null_fit(problem), progress)
        walk = np.sort(np.concatenate([lambdas, rungs[needed]]))[::-1]
        fits = sweep(problem, penalty, walk, null_fit(problem), progress)
        for k, row in enumerate(np.searchsorted(-walk, -lambdas).tolist()):  # In place: a wide path rivals X in size.
            fits.put(slice(k, k + 1), fits[row : row + 1])
        fits.lambdas[: len(lambdas)] = lambdas
        return fits[: len(lambdas)]
