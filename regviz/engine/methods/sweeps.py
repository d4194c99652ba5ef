"""Iterative fits for any loss and penalty: each starts from a given point, or from the fit before."""

from collections.abc import Iterator
from functools import partial, reduce

import numpy as np

from regviz.engine.arrays import Floats, Indices, blocks
from regviz.engine.kernels.logistic import logistic_fits
from regviz.engine.kernels.quadratic import quadratic_fits
from regviz.engine.losses import WELL_CONDITIONED, GramProblem, Problem
from regviz.engine.methods.dual import dual_fits
from regviz.engine.methods.exact import finish
from regviz.engine.methods.screening import check, stiffness, widen
from regviz.engine.penalties import Penalty
from regviz.engine.progress import held_at
from regviz.engine.results import Fits
from regviz.engine.row_losses import LogisticProblem, RowProblem, WideProblem
from regviz.errors import Progress

# Multiplications between two calls of `progress`: some tens of milliseconds.
CHUNK_WORK = 2e8
# How many fits before it a start is extrapolated from.
HISTORY = 3
# A working set serves this many λ, and holds at least this many zero coefficients.
SPAN, SPARE = 10, 80
# Tall data with more features than this are solved in working sets.
SCREENED_FROM = 300


def null_fit(problem: Problem) -> Fits:
    """The fit at λ = ∞."""
    w, b = np.zeros((1, problem.n_features)), np.array([problem.null_intercept])
    return Fits(np.array([np.inf]), w, b, np.ones(1, dtype=bool))


def sweep(problem: Problem, penalty: Penalty, lambdas: Floats, before: Fits, progress: Progress) -> Fits:
    """Carry on from the fits `before` through these λ, in order."""
    fits, first = _after(before[-HISTORY:], lambdas), min(len(before), HISTORY)
    _solve(problem, penalty, fits, first, progress)
    return fits[first:]


def refine(problem: Problem, penalty: Penalty, lambdas: Floats, starts: Fits, progress: Progress) -> Fits:
    """Solve at each λ from the matching start, which is overwritten."""
    fits = Fits(lambdas.copy(), starts.w, starts.b, starts.converged)
    _solve(problem, penalty, fits, 0, progress)
    return fits


def scout(
    problem: WideProblem, penalty: Penalty, lambdas: Floats, before: Fits, span: int, progress: Progress
) -> Iterator[Fits]:
    """Like `sweep`, but in runs of `span` fits that share a working set, and no fit is checked. Good for starts."""
    scores = problem.scores(before.w[-1], 0.0)
    for part in blocks(len(lambdas), span):
        urgency = np.abs(problem.residuals(scores) @ problem.Z) / stiffness(problem, penalty)
        features = widen(np.flatnonzero(before.w[-1] != 0), urgency, SPARE)
        fits = _after(before[-1:], lambdas[part])
        scores = _among(problem, penalty, fits, 1, features, held_at(progress, part.start / len(lambdas)))[-1]
        yield (before := fits[1:])


def _after(before: Fits, lambdas: Floats) -> Fits:
    """The fits `before`, and room for those at these λ."""
    total = len(before) + len(lambdas)
    w = np.zeros((total, before.w.shape[1]))
    fits = Fits(np.concatenate([before.lambdas, lambdas]), w, np.zeros(total), np.zeros(total, dtype=bool))
    fits.put(slice(len(before)), before)
    return fits


def _solve(problem: Problem, penalty: Penalty, fits: Fits, first: int, progress: Progress) -> None:
    """Fill in the rows from `first` on. With first = 0 each row starts from itself."""
    many = problem.n_features > (64 if problem.wide else SCREENED_FROM)
    if not (isinstance(problem, RowProblem) and penalty.makes_zeros and many):
        _unscreened(problem, penalty, fits, first, progress)
    elif first:
        _screened_sweep(problem, penalty, fits, first, progress)
    else:
        _screened_starts(problem, penalty, fits, progress)


def _unscreened(problem: Problem, penalty: Penalty, fits: Fits, first: int, progress: Progress) -> None:
    kink, power = penalty.form
    d, chained = problem.n_features, first > 0
    if d == 0:
        fits.put(slice(first, None), null_fit(problem))
        return
    crowded = d > max(64, problem.n_rows + 300 * penalty.makes_zeros)
    if isinstance(problem, RowProblem) and crowded and penalty.convex and not penalty.is_lasso:
        dual_fits(problem, penalty, fits, first, progress)
        return
    if isinstance(problem, WideProblem):
        problem = problem.as_gram()
    if isinstance(problem, LogisticProblem):
        x, hessian, lost = np.column_stack([fits.w, fits.b]), np.zeros((d + 1, d + 1)), 0
        for part in blocks(len(fits) - first, CHUNK_WORK / (10 * (problem.n_rows + 10 * d) * (d + 30))):
            progress(part.start / len(fits))
            lost = logistic_fits(
                problem.columns, problem.signs, fits.lambdas[: first + part.stop], kink, power, problem.scaled_top,
                x, first + part.start, chained, fits.converged, problem.unit, hessian, lost,
            )  # fmt: skip
        fits.w[:], fits.b[:] = x[:, :d], x[:, d]
        return
    assert isinstance(problem, GramProblem)
    k, fits.converged[first:], starts = first, True, None if chained else fits.w.copy()
    while k < len(fits):
        progress(k / len(fits))
        lambdas = fits.lambdas[: k + max(4, int(CHUNK_WORK / (50 * d * d)))]
        k = quadratic_fits(
            problem.gram, problem.c, lambdas, kink, power, 1e-8 * problem.scaled_top, fits.w, k, chained,
            WELL_CONDITIONED,
        )  # fmt: skip
        if k < len(lambdas):  # Finished at once, since the next fit starts from it.
            # XᵀX's rounding can lead the kernel far uphill, and then its start is the better one.
            ends = np.array([fits.w[k], fits.w[k - 1] if starts is None else starts[k]])
            with np.errstate(over="ignore", invalid="ignore"):
                costs = problem.values(ends, np.zeros(2)) + lambdas[k] * penalty.value(ends).sum(axis=1)
            fits.w[k], fits.converged[k] = finish(problem, penalty, lambdas[k], ends[int(not costs[0] <= costs[1])])
            k += 1


def _among(
    problem: RowProblem, penalty: Penalty, fits: Fits, first: int, features: Indices, progress: Progress
) -> Floats:
    """Like `_solve`, with every other coefficient held at 0. Returns the solved rows' scores."""
    few, narrow = problem.restrict(features), fits.among(features)
    _unscreened(few, penalty, narrow, first, progress)
    fits.w[first:, features] = narrow.w[first:]
    return narrow.w[first:] @ few.Z.T + fits.b[first:, None]


def _or_all(problem: RowProblem, features: Indices) -> Indices:
    """A working set that holds most of tall data isn't worth a copy of it."""
    most = problem.n_rows > 5 * problem.n_features and len(features) > 0.6 * problem.n_features
    return np.arange(problem.n_features) if most else features


def _screened_sweep(problem: RowProblem, penalty: Penalty, fits: Fits, first: int, progress: Progress) -> None:
    """Solve a few λ at a time among the features likeliest to be non-zero, then check the others."""
    k, kink, called = first, penalty.form[0], np.flatnonzero(fits.w[first - 1])
    scores = problem.scores(fits.w[k - 1 : k], fits.b[k - 1 : k])
    urgency = check(problem, penalty, fits.lambdas[k : k + 1], scores, called).outlook(0)
    while k < len(fits):
        progress(k / len(fits))
        spare = SPARE + len(called) // (2 if 0 < kink < 1 else 4)
        features = _or_all(problem, widen(called, urgency, spare))
        back, stop = min(k, HISTORY), min(k + SPAN, len(fits))
        scores = _among(problem, penalty, fits[k - back : stop], back, features, held_at(progress, k / len(fits)))
        others = check(problem, penalty, fits.lambdas[k:stop], scores, features)
        good = others.passed
        fits.w[k + good : stop, features] = 0.0
        # A failed fit keeps its features and gains more, so that it can't fail for ever.
        called = np.flatnonzero(fits.w[k + good - 1]) if good else features
        if k + good < stop:
            called = np.union1d(called, others.missed(good, SPARE))
        k, urgency = k + good, others.outlook(good)


def _screened_starts(problem: RowProblem, penalty: Penalty, fits: Fits, progress: Progress) -> None:
    """Solve each fit among its own non-zeros, and again with the features that it missed, until it misses none."""
    # Log-loss is checked by trying moves, which must know each fit's own features, so its fits go singly.
    for part in blocks(len(fits), 1 if problem.loss == "logistic" else 2 * SPAN):
        waiting = {k: _or_all(problem, np.flatnonzero(fits.w[k] != 0)) for k in range(part.start, part.stop)}
        while waiting:
            watch = held_at(progress, part.start / len(fits))
            scores = [_among(problem, penalty, fits[k : k + 1], 0, features, watch) for k, features in waiting.items()]
            shared = reduce(partial(np.intersect1d, assume_unique=True), waiting.values())
            others = check(problem, penalty, fits.lambdas[list(waiting)], np.concatenate(scores), shared)
            for row, (k, features) in enumerate(list(waiting.items())):
                held = np.zeros(problem.n_features, dtype=bool)
                held[features] = True
                others.urgencies[row, held[others.suspects]] = 0.0
                if len(missed := others.missed(row, SPARE)):
                    waiting[k] = np.union1d(features, missed)
                else:
                    del waiting[k]
