"""p < 1, where J has many local minima and the start decides which one is found."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from regviz.engine.arrays import Floats, Indices
from regviz.engine.grids import default_grid
from regviz.engine.losses import Problem
from regviz.engine.methods.exact import unpenalised
from regviz.engine.methods.ladder import STRIDE, Ladder
from regviz.engine.methods.subsets import best_subsets, has_few_features
from regviz.engine.methods.sweeps import SCREENED_FROM, null_fit, refine, scout, sweep
from regviz.engine.parallel import side_by_side
from regviz.engine.penalties import RIDGE, Penalty
from regviz.engine.progress import held_at, part_of
from regviz.engine.results import Fits
from regviz.engine.row_losses import LogisticProblem, WideProblem
from regviz.errors import Progress, ignore_progress

SMALL_LAMBDA = 1e-4
# With more features than this, checking them all at each step of a sweep costs more than the sweep.
SCOUTED_FROM = 1000


def loosest_fit(problem: Problem, progress: Progress = ignore_progress, start: Fits | None = None) -> Fits:
    """The fit at λ = 0 or, when separable classes leave none, the ridge fit at a small λ, which `start` is near."""
    fit = unpenalised(problem, None, progress)
    if fit is not None:
        return Fits(np.zeros(1), fit[0][None].copy(), np.array([fit[1]]), np.ones(1, dtype=bool))
    lambdas = problem.lambda_top * np.array([0.01, SMALL_LAMBDA] if start is None else [SMALL_LAMBDA])
    before = null_fit(problem) if start is None else start
    return problem.remember("loosest", lambda: sweep(problem, RIDGE, lambdas, before, progress)[[-1]])


def first_least(costs: Floats, problem: Problem) -> Indices:
    """Ties in a row go to the earliest, so that rounding can't make the path flicker between equal fits."""
    return (costs <= costs.min(axis=1, keepdims=True) + 1e-14 * problem.null_value).argmax(axis=1)


def _separates(problem: Problem, fit: Fits) -> bool:
    """Whether the fit puts every row on its own class's side."""
    return isinstance(problem, LogisticProblem) and bool((problem.signs * problem.scores(fit.w, fit.b) > 0).all())


Compact = tuple[Fits, Indices]


def _compact(fits: Fits) -> Compact:
    """The fits among the features that they use, and those features. On wide data that is far smaller."""
    used = np.flatnonzero(fits.w.any(axis=0))
    return fits.among(used), used


def _joined(*parts: Compact) -> Compact:
    features = np.unique(np.concatenate([used for _, used in parts]))
    return Fits.join(*(part.spread_over(features.searchsorted(used), len(features)) for part, used in parts)), features


@dataclass(frozen=True, eq=False)
class _Candidates:
    """Fits found so far. J is R + λ·budget, so each can be scored at every other λ."""

    fits: Fits
    features: Indices
    """The only features that any of them uses, and that `fits` holds."""
    losses: Floats
    budgets: Floats

    @staticmethod
    def of(problem: Problem, penalty: Penalty, *parts: Compact) -> "_Candidates":
        fits, features = _joined(*parts)
        losses = problem.restrict(features).values(fits.w, fits.b)
        return _Candidates(fits, features, losses, penalty.value(fits.w).sum(axis=1))

    def costs(self, lambdas: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return self.losses + lambdas[:, None] * self.budgets


class LocalSearch:
    """Sweeps a fixed grid of λ down and up. Any λ starts from the fit, of all those, that does best there."""

    def __init__(self, problem: Problem, penalty: Penalty) -> None:
        self.problem, self.penalty = problem, penalty
        self.rungs = default_grid(problem, penalty)
        self._scouts = isinstance(problem, WideProblem) and problem.n_features > SCOUTED_FROM
        # Each thread has a workspace of its own, which must stay small beside the data.
        n, d = problem.n_rows, problem.n_features
        self._threaded = problem.loss == "logistic" and n * d > 10_000 and d <= min(n / 10, SCREENED_FROM)
        self._found: tuple[_Candidates, Ladder] | None = None

    def _sweep(self, start: Fits, upwards: bool, progress: Progress) -> Compact:
        problem, way = self.problem, -1 if upwards else 1
        if isinstance(problem, WideProblem) and self._scouts:
            # Features enter on the way down, so that is where the working set must be renewed often.
            runs = scout(problem, self.penalty, self.rungs[::way], start, 20 if upwards else 6, progress)
            return _joined(*map(_compact, runs))
        # With many features, sweeps in double steps find fits that are all but as good.
        many = problem.n_features > (50 if problem.loss == "squared" else 20)
        return _compact(
            sweep(problem, self.penalty, (self.rungs[1::2] if many else self.rungs)[::way], start, progress)
        )

    def _search(self, progress: Progress) -> tuple[_Candidates, Ladder]:
        problem, penalty, d = self.problem, self.penalty, self.problem.n_features
        downwards = partial(self._sweep, null_fit(problem), False)
        end = None if problem.wide else loosest_fit(problem, held_at(progress, 0.0))
        if end is None or (penalty.p == 0 and end.lambdas[0] > 0 and d > 100):
            down = downwards(part_of(progress, 0, 2))
            # Once few features give a perfect fit, shedding the others one at a time gains nothing, and is very slow.
            last = down[0][[-1]].spread_over(down[1], d)
            end = last if end is None or _separates(problem, last) else end
            up = self._sweep(end, True, part_of(progress, 1, 2))
        else:
            down, up = side_by_side([downwards, partial(self._sweep, end, True)], self._threaded, progress)
        below = Ladder(problem, penalty, up[0][[0]].spread_over(up[1], d), self.rungs[-1] / STRIDE)
        found = [down, up, _compact(null_fit(problem)), _compact(end)]
        if penalty.p < 0.5 and has_few_features(problem):  # Near p = 0, the best subsets are the fits to beat.
            subsets = best_subsets(problem).w
            found.append(_compact(Fits.exact(np.zeros(len(subsets)), subsets)))
        return _Candidates.of(problem, penalty, *found), below

    def solve(self, lambdas: Floats, progress: Progress) -> Fits:
        if self._found is None:
            self._found = self._search(progress)
        (found, below), problem = self._found, self.problem
        fits = found.fits[first_least(found.costs(lambdas), problem)].spread_over(found.features, problem.n_features)
        moved = (fits.lambdas != lambdas) | self._scouts
        fits.lambdas[:] = lambdas
        if problem.wide:  # There is no unpenalised fit to start from, so carry the sweep on.
            for k in np.flatnonzero(lambdas < self.rungs[-1] / STRIDE):
                fits.put(slice(k, k + 1), below.above(lambdas[k], progress))

        def settle(rows: Indices, watch: Progress) -> None:
            fits.put(rows, refine(problem, self.penalty, lambdas[rows], fits[rows], watch))

        threaded = self._threaded and moved.sum() > 10
        parts = np.array_split(np.flatnonzero(moved), 1 + threaded + fits.w.size // 200_000)
        side_by_side([partial(settle, rows) for rows in parts], threaded, progress)
        return fits
