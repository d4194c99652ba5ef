"""Strictly convex penalties on wide data, solved in the space of the rows.

At the optimum λ·pen′(w) = Zᵀr, where r holds the rows' residuals. So the scores give the residuals, those
give w, and w must give back the scores: n equations, whose Newton system is n × n.
"""

import numpy as np

from regviz.engine.arrays import Floats, blocks
from regviz.engine.losses import RowProblem
from regviz.engine.penalties import Penalty, soft_threshold
from regviz.engine.results import Fits
from regviz.errors import Progress


def _coefficients(penalty: Penalty, slope: Floats) -> Floats:
    """The w at which pen′(w) = slope."""
    kink, power = penalty.form
    if power == 2:
        return soft_threshold(slope, kink) / (2 * (1 - kink))
    return np.copysign((np.abs(slope) / power) ** (1 / (power - 1)), slope) + 0.0


def row_gram(Z: Floats, weights: Floats) -> Floats:
    """Z diag(weights) Zᵀ, for weights ≥ 0."""
    total, used = np.zeros((len(Z), len(Z))), np.flatnonzero(weights > 1e-200)
    for part in blocks(len(used), 2048):
        columns = part if len(used) == len(weights) else used[part]
        block = Z[:, columns] * np.sqrt(weights[columns])
        total += block @ block.T
    return total


def _mismatch(problem: RowProblem, penalty: Penalty, lam: float, scores: Floats, b: float) -> tuple[Floats, Floats]:
    """w, and how far each equation is from holding. The last says that the residuals sum to 0."""
    residuals = problem.residuals(scores)
    w = _coefficients(penalty, residuals @ problem.Z / lam)
    return w, np.append(scores - b - problem.Z @ w, residuals.sum() / problem.bend)


def _newton(problem: RowProblem, penalty: Penalty, lam: float, scores: Floats, b: float) -> tuple[Floats, Fits]:
    n, Z = problem.n_rows, problem.Z
    w, gaps = _mismatch(problem, penalty, lam, scores, b)
    inverse, converged = None, False
    for _ in range(200):
        fitted = problem.residuals(scores - gaps[:n])
        unmet = np.abs((fitted - problem.residuals(scores)) @ Z / problem.unit).max()
        converged = max(unmet, abs(fitted.sum())) <= max(min(1e-7 * problem.scaled_top, 1e-4 * lam), 1e-13)
        if converged or not np.isfinite(unmet):
            break
        fresh = inverse is None
        if inverse is None:
            weights, system = problem.weights(scores), np.zeros((n + 1, n + 1))
            give = np.where(w == 0, 0.0, 1 / (lam * penalty.curvature(w)))
            system[:n, :n] = np.eye(n) + row_gram(Z, give) * weights
            system[:n, n], system[n, :n] = -1.0, -weights / problem.bend
            inverse = np.linalg.inv(system)
        step, size, share = inverse @ gaps, np.linalg.norm(gaps), 1.0
        while share > (1e-10 if fresh else 0.9):
            trial = _mismatch(problem, penalty, lam, scores - share * step[:n], b - share * step[n])
            if np.linalg.norm(trial[1]) < (1 - 0.2 * share) * size:
                scores, b, (w, gaps) = scores - share * step[:n], b - share * step[n], trial
                break
            share /= 2
        else:
            if fresh:
                break
        if np.linalg.norm(gaps) > 0.3 * size:
            inverse = None
    converged = converged or max(unmet, abs(fitted.sum())) <= 1e-6 * problem.scaled_top
    b = b if problem.loss == "logistic" else 0.0
    return scores, Fits(np.array([lam]), w[None], np.array([b]), np.array([converged]))


def dual_fits(problem: RowProblem, penalty: Penalty, fits: Fits, first: int, progress: Progress) -> None:
    """Fill in the rows from `first` on, each from the one before, by way of smaller steps in λ where needed."""
    kink, power = penalty.form
    lam, b = float(fits.lambdas[first - 1]), float(fits.b[first - 1])
    scores = problem.scores(fits.w[first - 1], b)
    drift = np.zeros(problem.n_rows)
    # From here up, every coefficient is too small to move the scores much.
    alone = 0.01 * problem.scaled_top / (problem.bend * problem.n_features * problem.unit)
    quiet = float((np.abs(problem.pull) / (kink + (1 - kink) * power * alone ** (power - 1))).max())
    for k in range(first, len(fits)):
        goal = float(fits.lambdas[k])
        while True:
            progress(k / len(fits))
            below = max(goal, min(quiet, lam / (1.3 if power < 1.3 or kink else 2.0)))
            distance = np.log(lam / below) if np.isfinite(lam) else 0.0
            with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
                starts = [scores + drift * min(distance, 1.0), scores]
                if problem.loss == "squared" and distance:
                    starts.append(problem.y + (scores - problem.y) * (below / lam))
                gaps = [np.linalg.norm(_mismatch(problem, penalty, below, start, b)[1]) for start in starts]
                moved, fit = _newton(problem, penalty, below, starts[np.argsort(gaps)[0]], b)
            drift = (moved - scores) / distance if distance > 1e-6 else drift
            scores, lam, b = moved, below, float(fit.b[0])
            if below == goal:
                break
        fits.put(slice(k, k + 1), fit)
