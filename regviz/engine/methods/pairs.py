"""p < 1 with one or two features, where the global minimum is within reach."""

from functools import partial

import numpy as np

from regviz.engine.arrays import Floats, blocks
from regviz.engine.kernels.pair import off_axis_minima
from regviz.engine.losses import Problem
from regviz.engine.methods.nonconvex import first_least, loosest_fit
from regviz.engine.methods.sweeps import null_fit, refine, sweep
from regviz.engine.penalties import RIDGE, Penalty
from regviz.engine.results import Fits
from regviz.engine.row_losses import LogisticProblem
from regviz.errors import Progress

# Where log-loss is tabulated along a ray, as shares of an unpenalised fit. Separable classes gain beyond 1.
SHARES = np.concatenate([np.geomspace(1e-6, 0.01, 24, endpoint=False), np.geomspace(0.01, 30, 56)])


def _best(problem: Problem, penalty: Penalty, fits: Fits, rivals: int) -> Fits:
    """`fits` is several lists of fits at the same λs, end to end. Keep the one with least J at each λ."""
    with np.errstate(over="ignore"):
        costs = problem.values(fits.w, fits.b) + fits.lambdas * penalty.value(fits.w).sum(axis=1)
    count = len(fits) // rivals
    return fits[first_least(costs.reshape(rivals, count).T, problem) * count + np.arange(count)]


class GlobalSearch:
    """One or two features: the best of the minima on each axis and off them.

    Squared loss has at most one in a quadrant, and bisection can't miss it. Log-loss descends from the deepest dip
    in a table of J along a few rays, and from the minima of its quadratic model at each axis's fit.
    """

    def __init__(self, problem: Problem, penalty: Penalty) -> None:
        self.problem, self.penalty = problem, penalty
        self._features = np.flatnonzero(problem.spread)

    def solve(self, lambdas: Floats, progress: Progress) -> Fits:
        problem, penalty, features = self.problem, self.penalty, self._features
        if len(features) < problem.n_features:
            few = problem.remember("varying", partial(problem.restrict, features))
            return GlobalSearch(few, penalty).solve(lambdas, progress).spread_over(features, problem.n_features)
        if problem.loss == "logistic":
            starts = self._logistic_starts(lambdas, progress)
        else:
            starts = [self._quadratic_minimum(lambdas)]
            if not problem.remember("well conditioned", problem.well_conditioned):  # XᵀX may have lost the answer.
                starts.append(loosest_fit(problem, progress)[[0] * len(lambdas)])
        fits = refine(problem, penalty, np.tile(lambdas, len(starts)), Fits.join(*starts), progress)
        return _best(problem, penalty, fits, len(starts))

    def _quadratic_minimum(self, lambdas: Floats) -> Fits:
        problem, count = self.problem, len(lambdas)
        gram, c = problem.covariance(self._features, self._features), problem.pull / 2
        with np.errstate(over="ignore"):
            alone = self.penalty.prox(c / gram.diagonal(), lambdas[:, None] / (2 * gram.diagonal()))
        w = alone * np.eye(len(c))[:, None]
        if len(c) == 2:
            w = np.concatenate([w, self._off_axis(np.tile(gram, (count, 1, 1)), np.tile(c, (count, 1)), lambdas)])
        return _best(problem, self.penalty, Fits.exact(np.tile(lambdas, len(w)), w.reshape(-1, len(c))), len(w))

    def _off_axis(self, grams: Floats, cs: Floats, lambdas: Floats) -> Floats:
        w = np.zeros((2, len(lambdas), 2))
        off_axis_minima(grams, cs, np.array(lambdas), self.penalty.form[1], w)
        return w

    def _logistic_starts(self, lambdas: Floats, progress: Progress) -> list[Fits]:
        problem = self.problem
        assert isinstance(problem, LogisticProblem)
        starts = []
        for ray, losses in problem.remember("rays", partial(_rays, problem, progress)):
            with np.errstate(over="ignore"):
                costs = losses + lambdas[:, None] * self.penalty.value(ray.w).sum(axis=1)
            # J always rises out of 0, so only the dips beyond that first rise are of interest.
            costs[:, 1:][costs[:, 1:] > costs[:, :-1]], costs[:, 0] = np.inf, np.inf
            starts.append(ray[costs.argmin(axis=1)])
        if problem.n_features == 1:
            return [null_fit(problem)[[0] * len(lambdas)], *starts]
        axes = []
        for feature in self._features[:, None]:
            alone = problem.remember(f"feature {feature}", partial(problem.restrict, feature))
            axes.append(GlobalSearch(alone, self.penalty).solve(lambdas, progress).spread_over(feature, 2))
        return [*axes, *starts, *(self._beside(problem, fits, progress) for fits in axes)]

    def _beside(self, problem: LogisticProblem, fits: Fits, progress: Progress) -> Fits:
        """Where the log-loss's quadratic model at each fit has a minimum off the axes, that; elsewhere the fit."""
        rows = np.column_stack([problem.Z, np.ones(problem.n_rows)])
        products = (rows[:, :, None] * rows[:, None]).reshape(-1, 9)
        H, pull = np.empty((len(fits), 3, 3)), np.empty((len(fits), 2))
        for part in blocks(len(fits), 1e6 / problem.n_rows):
            progress(0.0)
            scores = problem.scores(fits.w[part], fits.b[part])
            H[part] = (problem.weights(scores) @ products).reshape(-1, 3, 3)
            pull[part] = problem.residuals(scores) @ problem.Z
        lean = H[:, 2, :2] / np.maximum(H[:, 2, 2:], 1e-300)
        grams = (H[:, :2, :2] - lean[:, :, None] * H[:, 2:, :2]) / 2
        w, cs = fits.w, pull / 2 + np.einsum("kij,kj->ki", grams, fits.w)
        # The model can lack a shallow minimum that the loss has. At a lighter λ it has one a little further out.
        for share in (0.5, 0.7, 0.9, 1.0):
            for found in self._off_axis(grams, cs, share * fits.lambdas)[::-1]:
                w = np.where(found != 0, found, w)
        return Fits(fits.lambdas, w, fits.b - ((w - fits.w) * lean).sum(axis=1), fits.converged)


def _rays(problem: LogisticProblem, progress: Progress) -> list[tuple[Fits, Floats]]:
    """Fits and their losses along the rays to the unpenalised fit and to the sum of each feature's own.

    For separable classes there is also the ridge path, which turns towards the widest margin.
    """
    ends = [loosest_fit(problem, progress)]
    if problem.n_features == 2:
        first, second = (loosest_fit(problem.restrict(np.array([j])), progress) for j in range(2))
        w, b = np.hstack([first.w, second.w]), first.b + second.b - problem.null_intercept
        ends.append(Fits(first.lambdas, w, b, first.converged))
    rays = []
    for end in ends:
        w, b = SHARES[:, None] * end.w, problem.null_intercept + SHARES * (end.b - problem.null_intercept)
        for part in blocks(len(w), 2e5 / problem.n_rows):
            progress(0.0)
            for reach in (2.0, 1.0, 1.0, 0.5):  # Newton steps for the intercept.
                scores = problem.scores(w[part], b[part])
                step = problem.residuals(scores).sum(axis=1) / (problem.weights(scores).sum(axis=1) + 1e-100)
                b[part] += np.clip(step, -reach, reach)
        rays.append((Fits(np.zeros(len(w)), w, b, np.ones(len(w), dtype=bool)), problem.values(w, b)))
    if ends[0].lambdas[0] > 0:
        path = sweep(problem, RIDGE, problem.lambda_top * np.geomspace(1, 1e-14, 57), null_fit(problem), progress)
        rays.append((path, problem.values(path.w, path.b)))
    return rays
