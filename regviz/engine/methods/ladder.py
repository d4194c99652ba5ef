"""Fixed starting points, so that no fit depends on which others were asked for before it."""

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.losses import Problem
from regviz.engine.methods.sweeps import sweep
from regviz.engine.penalties import Penalty
from regviz.engine.progress import part_of
from regviz.engine.results import Fits
from regviz.errors import Progress

# No iterative solve starts from a λ more than this many times its own.
STRIDE = 2.0
MOST_RUNGS = 150


class Ladder:
    """The fits at λ = top, top/2, top/4, …, each solved from the one above when it is first needed."""

    def __init__(self, problem: Problem, penalty: Penalty, start: Fits, top: float) -> None:
        self.problem, self.penalty = problem, penalty
        self._lambdas = top * STRIDE ** -np.arange(float(MOST_RUNGS))
        self._fits = {0: start}
        # Among many features, a sweep's first Newton system costs as much as several fits.
        self._flight = 6 if problem.n_features > 10 * problem.n_rows > 0 and not penalty.makes_zeros else 1

    def rungs(self, lam: float) -> Floats:
        """The rungs' λ that are greater than `lam`."""
        return self._lambdas[self._lambdas > lam]

    def above(self, lam: float, progress: Progress) -> Fits:
        """The fit at the nearest rung above λ, or the start if there is none."""
        rungs = self.rungs(lam)
        for k in range(0, len(rungs), self._flight):
            if k + self._flight not in self._fits:
                watch, lambdas = part_of(progress, k, len(rungs)), self._lambdas[k : k + self._flight]
                fits = sweep(self.problem, self.penalty, lambdas, self._fits[k], watch)
                self._fits |= {k + 1 + step: fits[step : step + 1] for step in range(len(fits))}
        return self._fits[len(rungs)]
