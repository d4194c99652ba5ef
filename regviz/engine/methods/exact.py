"""Fits by direct linear algebra: no penalty, ridge, and the finish that ill-conditioned data need."""

from typing import cast

import numpy as np

from regviz.engine.arrays import Floats, Indices, is_positive_definite, triangle
from regviz.engine.logistic import maximum_likelihood
from regviz.engine.losses import WELL_CONDITIONED, GramProblem, Problem
from regviz.engine.penalties import Penalty
from regviz.engine.row_losses import LogisticProblem, RowProblem
from regviz.errors import Progress, ignore_progress

EPSILON = float(np.finfo(float).eps)


def _root(problem: Problem, features: Indices | slice = slice(None)) -> tuple[Floats, Floats]:
    if isinstance(problem, GramProblem):
        return problem.root[0][:, features], problem.root[1]
    rows = cast(RowProblem, problem)
    return rows.Z[:, features] / rows.n_rows**0.5, rows.y / rows.n_rows**0.5


def _decompose(problem: Problem, features: Indices, unit: Floats) -> tuple[Floats, Floats, Floats]:
    """(Uᵀt, s, Vᵀ) from the SVD of these columns over `unit`, without the directions that are only rounding."""
    A, t = _root(problem, features)
    U, sizes, Vt = np.linalg.svd(A / unit, full_matrices=False)
    # A value far from 0 was rounded at that size, before it was centred.
    offsets = np.abs(problem.scaling.x_mean / problem.scaling.x_scale)[features] / unit
    kept = sizes > EPSILON * (30 * sizes.max(initial=0.0) + np.abs(Vt) @ offsets / 2)
    return (t @ U)[kept], sizes[kept], Vt[kept]


def independent(problem: Problem, features: Indices) -> bool:
    """Whether no one of these features is a combination of the others."""
    if 0 < problem.n_rows <= len(features):
        return False
    if problem.well_conditioned(features):
        return True
    return len(_decompose(problem, features, problem.unit[features])[1]) == len(features)


def idle_directions(problem: Problem, features: Indices) -> Floats:
    """Rows that span the changes to these coefficients that change no score."""

    def among(chosen: Indices) -> Floats:
        Vt = _decompose(problem, chosen, problem.unit[chosen])[2]
        return np.linalg.qr(Vt.T, mode="complete").Q[:, len(Vt) :].T

    if problem.wide:
        return among(features) / problem.unit[features]
    # One SVD serves every set of features: keep the combinations that leave the others alone.
    every = problem.remember("idle", lambda: among(np.arange(problem.n_features)))
    others = np.delete(every, features, axis=1)
    mixes, sizes, _ = np.linalg.svd(others, full_matrices=others.shape[1] < len(others))
    return mixes[:, np.count_nonzero(sizes > 1e-10) :].T @ every[:, features] / problem.unit[features]


def full_rank(problem: Problem) -> bool:
    return problem.remember("full rank", lambda: independent(problem, np.flatnonzero(~problem.constant)))


def unpenalised(
    problem: Problem, features: Indices | None = None, progress: Progress = ignore_progress
) -> tuple[Floats, float] | None:
    """The shortest (w, b) that minimises R using only `features`, or None if the classes are separable."""
    if features is None:
        every = np.flatnonzero(~problem.constant)
        return problem.remember("unpenalised", lambda: unpenalised(problem, every, progress))
    w = np.zeros(problem.n_features)
    if not problem.pull[features].any():
        return w, problem.null_intercept
    if isinstance(problem, LogisticProblem):
        return _logistic_fit(problem, features, progress)
    unit = problem.unit[features]
    if problem.well_conditioned(features):
        w[features] = np.linalg.solve(problem.correlation(features), problem.pull[features] / (2 * unit)) / unit
    elif isinstance(problem, RowProblem) and len(features) == np.count_nonzero(problem.spread):
        w = ridge(problem, np.zeros(1))[0]
    else:
        target, sizes, Vt = _decompose(problem, features, unit)
        w[features] = (target / sizes) @ Vt / unit
        if len(sizes) < len(features):
            span = np.linalg.qr((Vt * unit).T)[0]
            w[features] = span @ (w[features] @ span)
    return w, 0.0


def _logistic_fit(problem: LogisticProblem, features: Indices, progress: Progress) -> tuple[Floats, float] | None:
    if problem.separating[features].any():
        return None
    columns, span = problem.restrict(features).Z, None
    if len(features) >= problem.n_rows:
        sizes, axes = np.linalg.eigh(columns @ columns.T)
        kept = sizes > 1e-13 * sizes[-1]
        if kept.sum() >= problem.n_rows - 1:  # Any scores at all can be fitted.
            return None
        span = columns.T @ (axes[:, kept] / np.sqrt(sizes[kept]))
        columns = columns @ span
    offset = np.broadcast_to(0.0, problem.n_rows)
    x = maximum_likelihood(columns, offset, np.zeros(columns.shape[1] + 1), problem.signs, progress)
    if x is None:
        return None
    w = np.zeros(problem.n_features)
    w[features] = x[:-1] if span is None else span @ x[:-1]
    return w, float(x[-1])


def spectrum(problem: Problem) -> tuple[Floats, Floats]:
    """Eigenvalues and eigenvectors of ZᵀZ/n, or of ZZᵀ/n when that is smaller."""

    def compute() -> tuple[Floats, Floats]:
        if isinstance(problem, RowProblem):
            sizes, axes = np.linalg.eigh(problem.Z @ problem.Z.T / problem.n_rows)
            return np.maximum(sizes[1:], 0.0), axes[:, 1:]  # Centring took one dimension away.
        gram, varying = cast(GramProblem, problem).gram, np.flatnonzero(~problem.constant)
        sizes, axes = np.linalg.eigh(gram if len(varying) == len(gram) else problem.covariance(varying, varying))
        return np.maximum(sizes, 0.0), axes

    return problem.remember("spectrum", compute)


def ridge(problem: Problem, lambdas: Floats) -> Floats:
    """w = (ZᵀZ/n + λI)⁻¹ Zᵀy/n for each λ, from one decomposition."""
    w, varying = np.zeros((len(lambdas), problem.n_features)), np.flatnonzero(~problem.constant)
    if not problem.pull.any():
        return w
    sizes, axes = spectrum(problem)
    safe = lambdas + sizes[0] > WELL_CONDITIONED * sizes[-1]
    shrink = safe[:, None] / np.maximum(sizes + lambdas[:, None], 1e-300)
    if isinstance(problem, RowProblem):
        np.matmul((shrink * (problem.y @ axes / problem.n_rows)) @ axes.T, problem.Z, out=w)
    else:
        w[:, varying] = (shrink * (problem.pull[varying] @ axes / 2)) @ axes.T
    if not safe.all():
        target, roots, Vt = problem.remember("svd", lambda: _decompose(problem, varying, np.ones(len(varying))))
        w[np.ix_(~safe, varying)] = (target * roots / (roots**2 + lambdas[~safe, None])) @ Vt
    return w


def finish(problem: Problem, penalty: Penalty, lam: float, start: Floats) -> tuple[Floats, bool]:
    """Improve a squared-loss fit by Newton steps on its non-zeros, solved by QR. Also says if it converged.

    A coefficient that a step takes to 0 leaves. For convex penalties, the zero that most wants to move enters.
    """
    (A, t), w = _root(problem), start.copy()
    kink, power = penalty.form
    unit, entering = problem.unit, np.zeros(len(w))

    def cost(v: Floats) -> float:
        with np.errstate(over="ignore"):  # A step that goes too far is halved.
            return float(((A @ v - t) ** 2).sum() + lam * penalty.value(v).sum())

    for _ in range(100 + 20 * min(A.shape)):
        signs = np.sign(w) + entering
        used = np.flatnonzero(signs)
        slope = lam / 2 * (penalty.derivative(w[used]) + kink * entering[used])
        bend = np.nan_to_num(lam / 2 * penalty.curvature(w[used]), posinf=1e200, neginf=0.0)
        step = np.zeros(len(w))
        step[used] = _newton_direction(A[:, used] / unit[used], t - A @ w, slope / unit[used], bend / unit[used] ** 2)
        step /= unit
        crossing = (signs * (w + step) < 0) & (kink > 0 or 0 < power < 2)
        reach = np.where(crossing, -w / np.where(crossing, step, 1.0), np.inf)
        share, before = min(1.0, float(reach.min())), cost(w)
        noise = 8 * EPSILON * (np.abs(w) @ unit + problem.null_value**0.5)
        slack = noise * (before**0.5 + noise)
        while (after := cost(trial := np.where(reach <= share, 0.0, w + share * step))) > before + slack:
            share /= 2
        stalled, w, entering = share == 0, trial, np.zeros(len(w))
        if not stalled and (share == reach.min() or (power != 2 and before - after > slack)):
            continue
        pull = 2 * (t - A @ w) @ A
        excess = np.where(w == 0, np.abs(pull) - lam * kink, 0.0) / unit
        if stalled or kink == 0 or excess.max() <= noise:
            unmet = np.where(w == 0, excess * (kink > 0), np.abs(pull - lam * penalty.derivative(w)) / unit)
            # Coefficients so large that their rounding hides the gradient prove nothing.
            return w, bool(unmet.max() <= 1e-6 * problem.scaled_top + noise and noise < problem.scaled_top)
        entering[excess.argmax()] = np.sign(pull[excess.argmax()])
    return w, False


def _newton_direction(A: Floats, residual: Floats, slope: Floats, bend: Floats) -> Floats:
    """The x with (AᵀA + diag(bend))·x = Aᵀresidual − slope, without forming AᵀA."""
    from scipy.linalg import solve_triangular

    m = len(slope)
    damping = np.diag(np.sqrt(np.maximum(bend, 1e-27)))
    upper = triangle(np.block([[A, residual[:, None]], [damping, np.zeros((m, 1))]]))
    R = upper[:m, :m]
    pull = upper[:m, m] - solve_triangular(R, slope, trans="T")
    if (bend < 0).any():
        lean = solve_triangular(R, np.diag(np.sqrt(-bend)), trans="T")
        inner = np.eye(m) - lean @ lean.T
        if is_positive_definite(inner.copy()):
            pull = np.linalg.solve(inner, pull)
    return solve_triangular(R, pull)
