"""The same model fitted to many training sets: how its estimates scatter, and what that costs in error."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.penalties import Penalty
from regviz.engine.problem import Problem
from regviz.engine.progress import part_of
from regviz.engine.solver import Solver
from regviz.errors import Progress, ignore_progress


@dataclass(frozen=True, eq=False)
class Refits:
    """In original units, at k ascending λ: `coef` has shape (k, sets, features) and `intercept` (k, sets)."""

    lambdas: Floats
    coef: Floats
    intercept: Floats

    def between(self, lam: float) -> Floats:
        """Each set's coefficients, interpolated between the two nearest λ. Only for paths without jumps."""
        place = float(np.interp(lam, self.lambdas, np.arange(len(self.lambdas))))
        below = min(int(place), len(self.lambdas) - 2)
        return self.coef[below] + (place - below) * (self.coef[below + 1] - self.coef[below])

    def bias_and_variance(self, X: Floats, truth: Floats) -> tuple[Floats, Floats]:
        """At each λ, averaged over the rows of X: (mean prediction − truth)², and the predictions' variance.

        With the noise's variance, they add up to the expected squared error on new rows.
        """
        fits = np.concatenate([self.coef, self.intercept[..., None]], axis=2)
        rows, mean = np.column_stack([X, np.ones(len(X))]), fits.mean(axis=1)
        # ‖Av‖ = ‖Tv‖ for the triangle T of A's QR, which is small and keeps the digits of weights that cancel.
        scatter = (fits - mean[:, None]) @ np.linalg.qr(rows).R.T
        return ((mean @ rows.T - truth) ** 2).mean(axis=1), (scatter**2).sum(axis=2).mean(axis=1) / len(X)


def refit(
    draw: Callable[[], Problem],
    sets: int,
    penalty: Penalty,
    lambdas: Floats,
    features: Sequence[int],
    progress: Progress = ignore_progress,
) -> Refits:
    """Fit `sets` problems from `draw` at the ascending `lambdas`, and keep the coefficients of `features`."""
    coef, intercept = np.empty((len(lambdas), sets, len(features))), np.empty((len(lambdas), sets))
    for turn in range(sets):
        progress(turn / sets)
        problem = draw()
        fits = Solver(problem, penalty).fits(lambdas, part_of(progress, turn, sets))
        whole, intercept[:, turn] = problem.scaling.original(fits.w, fits.b)
        coef[:, turn] = whole[:, features]
    return Refits(lambdas, coef, intercept)
