"""Minimises J(w, b) = R(w, b) + λ Σ pen(w_j), by the method that suits the loss and the penalty."""

from dataclasses import replace
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from regviz.engine.arrays import Floats, Indices, Mask
from regviz.engine.caching import lazy
from regviz.engine.grids import default_grid, grid_range, log_spaced
from regviz.engine.inputs import checked_lambdas
from regviz.engine.losses import GramProblem, Problem
from regviz.engine.methods.convex import Continuation, Rescaled, RidgePath
from regviz.engine.methods.exact import full_rank, unpenalised
from regviz.engine.methods.lasso import LassoPath
from regviz.engine.methods.nonconvex import SMALL_LAMBDA, LocalSearch, loosest_fit
from regviz.engine.methods.pairs import GlobalSearch
from regviz.engine.methods.subsets import best_subsets, has_few_features
from regviz.engine.methods.sweeps import null_fit
from regviz.engine.methods.ties import distinct_features, settle_lasso_ties
from regviz.engine.penalties import Penalty
from regviz.engine.properties import degrees_of_freedom, is_unique, underflowed
from regviz.engine.results import Fits, Solution, Trace
from regviz.engine.row_losses import LogisticProblem, WideProblem
from regviz.errors import InputError, Progress, ignore_progress

__all__ = ["Fits", "Solution", "Solver", "Trace"]

TRACE_SAMPLES = 121
# A jump is located once the samples on its two sides differ by this share of λ.
JUMP_WIDTH = 1e-6


class Method(Protocol):
    def solve(self, lambdas: Floats, progress: Progress) -> Fits:
        """New arrays with the fits at strictly descending λ > 0."""


def _pattern_changes(w: Floats) -> Mask:
    return (np.sign(w[1:]) != np.sign(w[:-1])).any(axis=1)


class Solver:
    """Cheap to make. It remembers what it learns, yet no answer depends on what was asked before."""

    def __init__(self, problem: Problem, penalty: Penalty) -> None:
        self.problem, self.penalty = problem, penalty
        varying = np.count_nonzero(problem.spread)
        self._counts = penalty.form[1] == 0
        self._subsets = self._counts and has_few_features(problem)
        self.local = not (penalty.convex or self._subsets or varying <= 2 or problem.constant_target)
        """Whether fits at λ > 0 are only known to be coordinate-wise minima."""
        self._entries: dict[int, float | None] = {}
        self._unpenalised: dict[bytes, Fits] = {}

    @lazy
    def _distinct(self) -> tuple[Indices, Problem]:
        """The features that fits at λ > 0 may use, and the problem among them."""
        problem, penalty = self.problem, self.penalty
        # From knot to knot, the lasso passes over duplicates by itself.
        if (penalty.convex and not (penalty.is_lasso and problem.loss == "logistic")) or not problem.duplicates:
            return np.arange(problem.n_features), problem
        kept = distinct_features(problem, penalty)
        return kept, problem.remember(f"among {kept.tobytes().hex()}", lambda: problem.restrict(kept))

    @lazy
    def _method(self) -> Method:
        problem, penalty = self._distinct[1], self.penalty
        if self._subsets:
            return best_subsets(problem)
        if not penalty.convex:
            return LocalSearch(problem, penalty) if self.local else GlobalSearch(problem, penalty)
        if problem.loss == "squared" and penalty.is_lasso:
            return LassoPath(problem)
        # A spectrum resolves nothing below its largest value's rounding, so it can't serve wildly mixed scales.
        even = not isinstance(problem, GramProblem) or problem.unit.max() < 1e4 * problem.unit.min()
        if problem.loss == "squared" and penalty.is_ridge and even:
            return RidgePath(problem)
        extreme = problem.null_value > 1e40 or 0 < problem.null_value < 1e-40
        if extreme and penalty.form[1] != 2 and isinstance(problem, GramProblem | WideProblem):
            return Rescaled(problem, penalty)
        return Continuation(problem, penalty)

    @lazy
    def _floor(self) -> float:
        """On wide data, the λ below which rounding drowns the penalty that picks among the many perfect fits."""
        if not self.problem.wide or not isinstance(self._method, Continuation | Rescaled | LocalSearch):
            return 0.0
        low = grid_range(self.problem, self.penalty)[1]
        # Squared loss's λ_top is in the lasso's units, which a huge or tiny target sets far from this penalty's.
        least = 1e-12 * low if self.problem.loss == "squared" else 0.0
        return max(1e-5 * min(low, SMALL_LAMBDA * self.problem.lambda_top), least)

    def default_lambdas(self) -> Floats:
        """100 descending, log-spaced values that suit the penalty."""
        return default_grid(self.problem, self.penalty)

    def fits(self, lambdas: ArrayLike, progress: Progress = ignore_progress) -> Fits:
        """The fits at these λ ≥ 0, in the order given."""
        asked = checked_lambdas(lambdas)
        if asked[-1] > 0 and (asked[1:] < asked[:-1]).all():
            return self._penalised(asked, progress)
        distinct, places = np.unique(-asked, return_inverse=True)
        positive = -distinct[distinct < 0]
        parts = [self._penalised(positive, progress)] if len(positive) else []
        if distinct[-1] == 0:
            parts.append(self._at_zero(progress))
        fits = Fits.join(*parts)[places]
        fits.lambdas[:] = asked
        return fits

    def _penalised(self, lambdas: Floats, progress: Progress) -> Fits:
        problem = self.problem
        if not problem.pull.any():
            fits = null_fit(problem)[np.zeros(len(lambdas), dtype=np.intp)]
            fits.lambdas[:] = lambdas
            return fits
        if lambdas[-1] < self._floor:
            fits = self.fits(np.maximum(lambdas, self._floor), progress)
            # Squared loss has reached its limit by there, but separable classes never do.
            return Fits(
                lambdas, fits.w, fits.b, fits.converged & ((lambdas >= self._floor) | (problem.loss == "squared"))
            )
        fits, (kept, few) = self._method.solve(lambdas, progress), self._distinct
        if self.penalty.is_lasso and isinstance(few, LogisticProblem):
            settle_lasso_ties(few, fits, progress)
        if few is not problem:
            fits = fits.spread_over(kept, problem.n_features)
        if self._counts and problem.loss == "logistic":
            # Whitened Newton steps settle nearly collinear features, on which the sweep's can stall.
            for k in np.flatnonzero(~fits.converged | self._may_run_off(progress)).tolist():
                fits.put(slice(k, k + 1), self._on_support(fits.w[k] != 0, progress))
        return fits

    def _may_run_off(self, progress: Progress) -> bool:
        """Whether some sets of features leave a fit at λ > 0 infinite, or not unique. Only p = 0 lets them."""
        problem = self.problem
        if not self._counts or problem.loss == "squared":
            return False
        return not self.local or problem.wide or unpenalised(problem, None, progress) is None or not full_rank(problem)

    def _on_support(self, support: Mask, progress: Progress) -> Fits:
        """The loosest fit on some features. Its λ is 0, unless they separate the classes."""
        problem, features = self.problem, np.flatnonzero(support)
        if not len(features):
            return replace(null_fit(problem), lambdas=np.zeros(1))
        if features.tobytes() not in self._unpenalised:
            most = not problem.wide and 2 * len(features) > problem.n_features
            start = loosest_fit(problem, progress).among(features) if most else None
            self._unpenalised[features.tobytes()] = loosest_fit(problem.restrict(features), progress, start)
        return self._unpenalised[features.tobytes()].spread_over(features, problem.n_features)

    def _at_zero(self, progress: Progress) -> Fits:
        if self._counts or unpenalised(self.problem, None, progress) is not None:
            return loosest_fit(self.problem, progress)
        return self._penalised(np.array([SMALL_LAMBDA * self.problem.lambda_top]), progress)

    def at(self, lam: float, progress: Progress = ignore_progress) -> Solution:
        """The fit at any λ ≥ 0."""
        problem, lam, fits = self.problem, float(lam), self.fits(lam, progress)
        w, b = fits.w[0], float(fits.b[0])
        if lam == 0:
            finite, unique = unpenalised(problem) is not None, full_rank(problem)
        else:
            finite = not self._may_run_off(progress) or self._on_support(w != 0, progress).lambdas[0] == 0
            unique = is_unique(problem, self.penalty, lam, w, b)
        tiny = underflowed(problem, self.penalty, w, b) if lam > 0 else np.zeros(len(w), dtype=bool)
        return Solution(lam, w, b, bool(fits.converged[0]), self.local and lam > 0, unique, bool(finite), tiny)

    def trace(self, low: float, high: float, progress: Progress = ignore_progress) -> Trace:
        """The path from λ = low to high, for drawing against log λ."""
        if not 0 < low < high < np.inf:
            raise InputError("A path's range needs 0 < low < high.")
        lambdas, method = log_spaced(high, low, TRACE_SAMPLES), self._method
        if isinstance(method, LassoPath):
            knots = method.knots(low, progress)
            lambdas = np.union1d(lambdas, knots[knots < high])[::-1]
        elif isinstance(method, LocalSearch):
            rungs = method.rungs[(low < method.rungs) & (method.rungs < high)]
            beyond = lambdas[(lambdas > method.rungs[0]) | (lambdas < method.rungs[-1])]
            lambdas = np.unique(np.concatenate([rungs, beyond, [low, high]]))[::-1]
        fits = self.fits(lambdas, progress)
        if not (self.penalty.convex or self.local):
            fits = self._locate_jumps(fits, progress)
        fits = fits[::-1]
        # For p < 1 no coefficient reaches or leaves 0 continuously.
        jumps = np.zeros(len(fits) - 1, dtype=bool) if self.penalty.convex else _pattern_changes(fits.w)
        return Trace(fits.lambdas, fits.w, fits.b, jumps, bool(fits.converged.all()), self.local)

    def _locate_jumps(self, fits: Fits, progress: Progress) -> Fits:
        """Add samples close on both sides of every jump.

        Each fit's J is a line in λ that touches the least J at its own λ. Where the lines from the two sides
        of a jump cross is Newton's estimate of the jump, and exact for p = 0.
        """
        for _ in range(30):
            wide = fits.lambdas[:-1] > fits.lambdas[1:] * (1 + JUMP_WIDTH)
            gaps = np.flatnonzero(_pattern_changes(fits.w) & wide)
            if not len(gaps):
                break
            upper, lower = fits[gaps], fits[gaps + 1]
            gain = self.problem.values(upper.w, upper.b) - self.problem.values(lower.w, lower.b)
            price = (self.penalty.value(lower.w) - self.penalty.value(upper.w)).sum(axis=1)
            middle = np.sqrt(upper.lambdas) * np.sqrt(lower.lambdas)
            crossing = np.divide(gain, price, out=middle.copy(), where=price > np.abs(gain) / upper.lambdas / 2)
            tries = np.array([crossing * (1 + JUMP_WIDTH / 3), crossing * (1 - JUMP_WIDTH / 3), middle])
            inside = (lower.lambdas < tries) & (tries < upper.lambdas)
            fits = Fits.join(fits, self.fits(tries[inside], progress))
            fits = fits[np.unique(-fits.lambdas, return_index=True)[1]]
        return fits

    def knots(self, low: float = 0.0, progress: Progress = ignore_progress) -> Floats:
        """The λ ≥ low at which the squared-loss lasso's path bends, descending. Other paths have none."""
        return self._method.knots(low, progress) if isinstance(self._method, LassoPath) else np.empty(0)

    def entry(self, j: int, progress: Progress = ignore_progress) -> float | None:
        """The largest λ at which coefficient j is non-zero. None if there is none, or the penalty makes no zeros."""
        if not self.penalty.makes_zeros or self.problem.constant[j]:
            return None
        if j not in self._entries:
            self._entries[j] = self._find_entry(j, progress)
        return self._entries[j]

    def _find_entry(self, j: int, progress: Progress) -> float | None:
        high, low = grid_range(self.problem, self.penalty)
        low = min(low, SMALL_LAMBDA * self.problem.lambda_top)
        if isinstance(self._method, LassoPath):
            return self._method.entry(j, low if self.problem.wide else 0.0, progress)
        if self.penalty.convex:
            high = self.problem.lambda_top / self.penalty.form[0] * 1.01
        else:
            high = max(2 * high, 100 * self.problem.lambda_top)
        low *= 1.0 if self.problem.wide else 1e-3
        lambdas = log_spaced(high, low, TRACE_SAMPLES)
        while True:
            used = np.flatnonzero(self.fits(lambdas, progress).w[:, j])
            if not len(used):
                return None if len(lambdas) == TRACE_SAMPLES else float(lambdas[-1])
            high, low = lambdas[max(used[0] - 1, 0)], lambdas[used[0]]
            if high <= low * (1 + JUMP_WIDTH):
                return float(low)
            lambdas = log_spaced(high, low, 12)

    def degrees_of_freedom(self, trace: Trace, progress: Progress = ignore_progress) -> Floats:
        """The effective number of coefficients at each of the trace's samples."""
        return degrees_of_freedom(self.problem, self.penalty, trace, progress)
