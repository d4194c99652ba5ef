"""What can be said of a fit once it is solved."""

import numpy as np

from regviz.engine.arrays import Floats, Mask
from regviz.engine.losses import Problem
from regviz.engine.methods.exact import full_rank, independent, spectrum
from regviz.engine.methods.row_gram import row_gram
from regviz.engine.penalties import Penalty
from regviz.engine.results import Trace
from regviz.engine.row_losses import RowProblem
from regviz.errors import Progress


def is_unique(problem: Problem, penalty: Penalty, lam: float, w: Floats, b: float) -> bool:
    """False when features that are tied for a place in the fit could trade it among themselves."""
    if (penalty.convex and not penalty.is_lasso) or not w.any():
        return True
    if problem.remember("well conditioned", problem.well_conditioned):
        return True
    if penalty.is_lasso:
        tied = (w != 0) | (np.abs(problem.gradient(w, b)) >= lam * (1 - 1e-7))
        return independent(problem, np.flatnonzero(tied & ~problem.constant))
    sizes = penalty.value(problem.spread)
    return not any((w[i] or w[j]) and abs(sizes[i] - sizes[j]) <= 1e-9 * sizes[i] for i, j in problem.duplicates)


def underflowed(problem: Problem, penalty: Penalty, w: Floats, b: float) -> Mask:
    """For p > 1 a coefficient is 0 only if its gradient is, so any other 0.0 stands for a tiny number."""
    if penalty.makes_zeros or w.all():
        return np.zeros(len(w), dtype=bool)
    return (w == 0) & (np.abs(problem.gradient(w, b)) > 1e-14 * problem.scaled_top * problem.unit)


def degrees_of_freedom(problem: Problem, penalty: Penalty, trace: Trace, progress: Progress) -> Floats:
    """trace((R″ + λ·pen″)⁻¹ R″) among the non-zeros. For p ≤ 1 it is taken to be their number."""
    if penalty.is_lasso or not penalty.convex or not problem.pull.any():
        return np.count_nonzero(trace.compact, axis=1).astype(float)
    if penalty.is_ridge and problem.loss == "squared":
        sizes = spectrum(problem)[0]
        if not full_rank(problem):  # At λ = 0, an eigenvalue that is only rounding would count in full.
            sizes = sizes[sizes > 1e-14 * sizes[-1]]
        return (sizes / np.maximum(sizes + trace.lambdas[:, None], 1e-300)).sum(axis=1)
    freedom = np.zeros(len(trace.lambdas))
    for k, (lam, w, b) in enumerate(zip(trace.lambdas, trace.w, trace.b, strict=True)):
        progress(k / len(freedom))
        with np.errstate(over="ignore"):
            give = np.where(w == 0, 0.0, 1 / np.maximum(lam * penalty.curvature(w), 1e-12 * problem.unit**2))
        used = np.flatnonzero(give)
        if isinstance(problem, RowProblem) and len(used) > problem.n_rows:
            weights = problem.weights(problem.scores(w, b))
            centre = np.sqrt(weights)[:, None] * (np.eye(len(weights)) - weights / weights.sum())
            ratio = centre @ row_gram(problem.Z, give) @ centre.T
        else:
            root = np.sqrt(give[used])
            ratio = problem.hessian(w, b, used) * (root[:, None] * root)
        freedom[k] = max(len(ratio) - np.linalg.inv(ratio + np.eye(len(ratio))).trace(), 0.0)
    return freedom
