"""The lasso with squared loss. Its path is straight between knots, so the knots give every fit exactly."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.arrays import Floats, Indices, take_columns
from regviz.engine.kernels.lasso import lasso_knots
from regviz.engine.losses import WELL_CONDITIONED, GramProblem, Problem
from regviz.engine.methods.exact import finish
from regviz.engine.methods.screening import check, widen
from regviz.engine.penalties import LASSO
from regviz.engine.results import Fits
from regviz.engine.row_losses import WideProblem
from regviz.errors import Progress

# On wide data, a stretch has at most this many knots, and looks for them among this many zero coefficients.
KNOTS, SPARE = 48, 200
# On tall data it has at most this many.
ROOM = 300


@dataclass(frozen=True, eq=False)
class Stretch:
    """Consecutive points of the path, λ descending. The first is the last of the stretch before."""

    lambdas: Floats
    features: Indices
    w: Floats
    """The coefficients of `features`. All others are 0."""
    pivots: Floats
    ends_on_knot: bool
    urgency: Floats | None = None
    """On wide data, how likely each feature is to enter next."""


def _follow(problem: GramProblem, lam: float, w: Floats, stop: float, room: int) -> tuple[Floats, Floats, Floats]:
    lambdas, path, pivots = np.empty(room), np.zeros((room, len(w))), np.ones(room)
    lambdas[0], path[0] = lam, w
    count = lasso_knots(problem.gram, problem.c, stop, problem.null_value**0.5, lambdas, path, pivots)
    if count == 1:  # Rounding has jammed the path, so every fit below must be finished the slow way.
        lambdas[1], path[1], pivots[1], count = stop, w, 0.0, 2
    return lambdas[:count], path[:count], pivots[:count]


class LassoPath:
    """Finds stretches as they are needed, and always the same ones."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._stretches: tuple[Stretch, ...] = ()

    def _down_to(self, low: float, progress: Progress) -> tuple[Stretch, ...]:
        stretches, top = self._stretches, self.problem.lambda_top
        while (reached := stretches[-1].lambdas[-1] if stretches else top) > low:
            progress(float(np.log(reached / top) / np.log(max(low / top, 1e-12))) if reached > 1e-12 * top else 1.0)
            stretches += (self._next(stretches[-1] if stretches else None),)
            if len(stretches) > len(self._stretches):
                self._stretches = stretches
        return stretches

    def _next(self, last: Stretch | None) -> Stretch:
        problem, w = self.problem, np.zeros(self.problem.n_features)
        lam = problem.lambda_top if last is None else float(last.lambdas[-1])
        if last is not None:
            w[last.features] = last.w[-1]
        if isinstance(problem, GramProblem):
            lambdas, path, pivots = _follow(problem, lam, w, 0.0, min(3 * len(w) + 2, ROOM))
            used = np.arange(len(w))
            if len(path) == ROOM:  # The stretches of a long path would rival the data in size.
                used = np.flatnonzero(path.any(axis=0))
                path = take_columns(path, used)
            return Stretch(lambdas, used, path, pivots, lambdas[-1] > 0)
        assert isinstance(problem, WideProblem)
        urgency = np.abs(problem.pull) if last is None or last.urgency is None else last.urgency
        return _wide_stretch(problem, lam, w, urgency)

    def knots(self, low: float, progress: Progress) -> Floats:
        """The λ ≥ low at which a coefficient leaves or reaches 0, descending."""
        if not self.problem.pull.any():
            return np.empty(0)
        parts = [part.lambdas[1 : None if part.ends_on_knot else -1] for part in self._down_to(low, progress)]
        knots = np.concatenate([[self.problem.lambda_top], *parts])
        return knots[knots >= low]

    def entry(self, j: int, low: float, progress: Progress) -> float | None:
        for part in self._down_to(low, progress):
            rows = np.flatnonzero(part.w[:, part.features == j])
            if len(rows):
                return float(part.lambdas[max(rows[0] - 1, 0)])
        return None

    def solve(self, lambdas: Floats, progress: Progress) -> Fits:
        """The fits at descending λ > 0."""
        fits = Fits.exact(lambdas, np.zeros((len(lambdas), self.problem.n_features)))
        rising = -lambdas
        for part in self._down_to(lambdas[-1], progress):
            knots = -part.lambdas
            start, stop = rising.searchsorted(knots[0], "right"), rising.searchsorted(knots[-1], "right")
            below = knots.searchsorted(rising[start:stop])
            above, low = below - 1, knots[below]
            share = ((rising[start:stop] - low) / (knots[above] - low))[:, None]
            columns = part.features if len(part.features) < fits.w.shape[1] else slice(None)
            fits.w[start:stop, columns] = part.w.take(below, 0) * (1 - share) + part.w.take(above, 0) * share
            for k in (start + (part.pivots[below] < WELL_CONDITIONED).nonzero()[0]).tolist():
                progress(k / len(lambdas))
                fits.w[k], fits.converged[k] = finish(self.problem, LASSO, lambdas[k], fits.w[k])
        return fits


def _wide_stretch(problem: WideProblem, lam: float, w: Floats, urgency: Floats) -> Stretch:
    """Follow the path among the features likeliest to enter, and keep it as far as no other would have."""
    features = widen(np.flatnonzero(w), urgency, SPARE)
    stop = 0.5 * lam if lam > 1e-9 * problem.lambda_top else 0.0
    while True:
        few = problem.restrict(features)
        lambdas, path, pivots = _follow(few.as_gram(), lam, w[features], stop, KNOTS)
        others = check(problem, LASSO, lambdas[1:], path[1:] @ few.Z.T, features)
        if good := others.passed:
            kept = slice(good + 1)
            return Stretch(
                lambdas[kept], features, path[kept], pivots[kept], lambdas[good] > stop, others.outlook(good)
            )
        features = np.union1d(features, others.missed(0, SPARE))
