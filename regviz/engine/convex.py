"""Convex penalties other than the squared-loss lasso. There is one minimum, so a start only saves time."""

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.exact import ridge
from regviz.engine.grids import grid_range
from regviz.engine.losses import Problem
from regviz.engine.penalties import Penalty
from regviz.engine.progress import part_of
from regviz.engine.results import Fits
from regviz.engine.sweeps import null_fit, sweep
from regviz.errors import Progress

# No iterative solve starts from a λ more than this many times its own.
STRIDE = 2.0


class RidgePath:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def solve(self, lambdas: Floats, progress: Progress) -> Fits:
        return Fits.exact(lambdas, ridge(self.problem, lambdas))


class Continuation:
    """Walks down from a large λ. A single fit starts from a fixed ladder, so it never depends on earlier requests."""

    def __init__(self, problem: Problem, penalty: Penalty) -> None:
        self.problem, self.penalty = problem, penalty
        self._top, self._bottom = grid_range(problem, penalty)
        self._ladder = null_fit(problem)

    def _rungs(self, above: float) -> Floats:
        rungs = self._top * STRIDE ** -np.arange(max(0.0, np.log(self._top) - np.log(above)) / np.log(STRIDE))
        return rungs[rungs > max(above, 1e-12 * self._bottom)]

    def solve(self, lambdas: Floats, progress: Progress) -> Fits:
        problem, penalty, rungs = self.problem, self.penalty, self._rungs(lambdas[-1])
        if len(lambdas) == 1:
            ladder = self._ladder
            for k in range(len(ladder) - 1, len(rungs)):
                rung = sweep(problem, penalty, rungs[k : k + 1], ladder[-1:], part_of(progress, k, len(rungs)))
                ladder = self._ladder = Fits.join(ladder, rung)
            return sweep(problem, penalty, lambdas, ladder[len(rungs) : len(rungs) + 1], progress)
        steps = np.concatenate([[np.inf], lambdas])
        above = np.searchsorted(-lambdas, -rungs)
        needed = (steps[above] > STRIDE * steps[above + 1]) & (rungs != steps[above + 1])
        if not needed.any():
            return sweep(problem, penalty, lambdas, null_fit(problem), progress)
        walk = np.sort(np.concatenate([lambdas, rungs[needed]]))[::-1]
        return sweep(problem, penalty, walk, null_fit(problem), progress)[np.searchsorted(-walk, -lambdas)]
