"""Iterative fits for any loss and penalty: each starts from a given point, or from the fit before."""

import numpy as np

from regviz.engine import kernels
from regviz.engine.arrays import Floats, blocks
from regviz.engine.dual import dual_fits
from regviz.engine.exact import finish
from regviz.engine.losses import WELL_CONDITIONED, GramProblem, LogisticProblem, Problem, RowProblem, WideProblem
from regviz.engine.penalties import Penalty
from regviz.engine.results import Fits
from regviz.errors import Progress, ignore_progress

# Multiplications between two calls of `progress`: some tens of milliseconds.
CHUNK_WORK = 2e8
# How many fits before it a start is extrapolated from.
HISTORY = 3


def null_fit(problem: Problem) -> Fits:
    """The fit at λ = ∞."""
    w, b = np.zeros((1, problem.n_features)), np.array([problem.null_intercept])
    return Fits(np.array([np.inf]), w, b, np.ones(1, dtype=bool))


def sweep(problem: Problem, penalty: Penalty, lambdas: Floats, before: Fits, progress: Progress) -> Fits:
    """Carry on from the fits `before` through these λ, in order."""
    before = before[-HISTORY:]
    first, total = len(before), len(before) + len(lambdas)
    w = np.zeros((total, problem.n_features))
    fits = Fits(np.concatenate([before.lambdas, lambdas]), w, np.zeros(total), np.zeros(total, dtype=bool))
    fits.put(slice(first), before)
    _solve(problem, penalty, fits, first, progress)
    return fits[first:]


def refine(problem: Problem, penalty: Penalty, lambdas: Floats, starts: Fits, progress: Progress) -> Fits:
    """Solve at each λ from the matching start."""
    fits = Fits(lambdas.copy(), starts.w.copy(), starts.b.copy(), starts.converged.copy())
    _solve(problem, penalty, fits, 0, progress)
    return fits


def _solve(problem: Problem, penalty: Penalty, fits: Fits, first: int, progress: Progress) -> None:
    """Fill in the rows from `first` on. With first = 0 each row starts from itself."""
    if isinstance(problem, RowProblem) and penalty.makes_zeros and problem.n_features > (64 if problem.wide else 300):
        _screened(problem, penalty, fits, first, progress)
    else:
        _unscreened(problem, penalty, fits, first, progress)


def _unscreened(problem: Problem, penalty: Penalty, fits: Fits, first: int, progress: Progress) -> None:
    kink, power = penalty.form
    d, chained = problem.n_features, first > 0
    crowded = d > max(64, problem.n_rows + 400 * penalty.makes_zeros)
    if isinstance(problem, RowProblem) and crowded and penalty.convex and not penalty.is_lasso:
        dual_fits(problem, penalty, fits, first, progress)
        return
    if isinstance(problem, WideProblem):
        problem = problem.as_gram()
    pivots = np.ones(len(fits))
    if isinstance(problem, LogisticProblem):
        x, hessian = np.column_stack([fits.w, fits.b]), np.zeros((d + 1, d + 1))
        for part in blocks(len(fits) - first, CHUNK_WORK / (10 * (problem.n_rows + 10 * d) * (d + 30))):
            progress(part.start / len(fits))
            kernels.logistic_fits(
                problem.Z, problem.signs, fits.lambdas[: first + part.stop], kink, power, problem.scaled_top,
                x, first + part.start, chained, pivots, problem.unit, hessian,
            )  # fmt: skip
        fits.w[:], fits.b[:], fits.converged[first:] = x[:, :d], x[:, d], pivots[first:] >= 0
        return
    assert isinstance(problem, GramProblem)
    for part in blocks(len(fits) - first, max(4, CHUNK_WORK / (50 * d * d))):
        progress(part.start / len(fits))
        kernels.quadratic_fits(
            problem.gram, problem.c, fits.lambdas[: first + part.stop], kink, power, 1e-8 * problem.scaled_top,
            fits.w, first + part.start, chained, pivots,
        )  # fmt: skip
    fits.converged[first:] = True
    for k in np.flatnonzero(pivots < WELL_CONDITIONED):
        progress(k / len(fits))
        fits.w[k], fits.converged[k] = finish(problem, penalty, fits.lambdas[k], fits.w[k])


def _urgency(problem: RowProblem, penalty: Penalty, fits: Fits) -> Floats:
    """For each fit and feature, |gradient| over the threshold past which a zero must move."""
    scores = problem.scores(fits.w, fits.b)
    urgency = np.abs(problem.residuals(scores) @ problem.Z)
    curvatures = np.array([problem.weights(row).sum() for row in scores])
    # Log-loss can bend much less along one feature than on average, which lowers the threshold for p < 1.
    curvatures *= 0.25 if problem.loss == "logistic" else 1.0
    urgency /= np.array([penalty.zero_threshold(*pair) for pair in zip(fits.lambdas, curvatures, strict=True)])[:, None]
    if not penalty.convex:
        power = penalty.form[1]
        urgency /= problem.unit ** (2 * (1 - power) / (2 - power))
    return urgency


def _screened(problem: RowProblem, penalty: Penalty, fits: Fits, first: int, progress: Progress) -> None:
    """Solve a few λ at a time among the features likeliest to be non-zero, then check the others."""
    k, d, span = first, problem.n_features, 8 if first else 1
    urgency, called = None, np.zeros(d, dtype=bool)
    while k < len(fits):
        progress(k / len(fits))
        start = k - 1 if first else k
        if urgency is None:
            urgency = _urgency(problem, penalty, Fits(fits.lambdas[[k]], fits.w[[start]], fits.b[[start]], called))[0]
        chosen = called | (fits.w[start] != 0)
        spare = min(d, 40 + np.count_nonzero(chosen) // (4 if penalty.form[0] in (0, 1) else 1))
        chosen[np.argpartition(np.where(chosen, 0.0, -urgency), spare - 1)[:spare]] = True
        features = np.flatnonzero(chosen)
        rows = slice(max(k - HISTORY, 0) if first else k, min(k + span, len(fits)))
        few = Fits(fits.lambdas[rows], fits.w[rows].take(features, axis=1), fits.b[rows], fits.converged[rows])
        _unscreened(problem.restrict(features), penalty, few, k - rows.start, ignore_progress)
        solved = fits[k : rows.stop]
        solved.w[:] = 0.0
        solved.w[:, features] = few.w[k - rows.start :]
        urgencies = _urgency(problem, penalty, solved)
        outside = np.where(chosen, 0.0, urgencies)
        failed = np.flatnonzero(outside.max(axis=1) > 1 + 1e-9)
        good = int(failed[0]) if len(failed) else len(solved)
        # A failed fit keeps its features and gains more, so that it can't fail for ever.
        called = chosen if not good else np.zeros(d, dtype=bool)
        urgency = urgencies[min(good, len(solved) - 1)] if first or not good else None
        k += good
