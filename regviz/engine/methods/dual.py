"""Strictly convex penalties on wide data, by Newton steps whose linear system is rows × rows.

At the optimum λ·pen′(w) = Zᵀr, where r holds the rows' residuals. Up to p = 2 that makes w a smooth
function of the scores, so the scores are the unknowns. Above 2 it is pen′ that is smooth, so w is.
"""

from copy import copy
from operator import itemgetter

import numpy as np

from regviz.engine.arrays import Floats, blocks
from regviz.engine.penalties import Penalty, soft_threshold
from regviz.engine.results import Fits
from regviz.engine.row_losses import RowProblem, WideProblem
from regviz.errors import Progress

SMALLEST = 1e-300
Trail = list[tuple[float, Floats]]
"""The last few λ, each with its unknowns."""


def row_gram(Z: Floats, weights: Floats) -> Floats:
    """Z diag(weights) Zᵀ, for weights ≥ 0."""
    total, used = np.zeros((len(Z), len(Z))), np.flatnonzero(weights > 1e-200)
    for part in blocks(len(used), 1024):
        columns = part if len(used) == len(weights) else used[part]
        block = Z[:, columns] * np.sqrt(weights[columns])
        total += block @ block.T
    return total


class _Newton:
    """What the two choices of unknowns share."""

    def __init__(self, problem: RowProblem, penalty: Penalty) -> None:
        self.problem, self.penalty = problem, penalty

    def coefficients(self, slope: Floats) -> Floats:
        """The w at which pen′(w) = slope."""
        kink, power = self.penalty.form
        if power == 2:
            return soft_threshold(slope, kink) / (2 * (1 - kink))
        size = (np.abs(slope) / power) ** (1 / (power - 1))
        return np.where(size < SMALLEST, 0.0, np.copysign(size, slope))

    def linearise(self, scores: Floats, give: Floats) -> Floats:
        """Invert [[I + Z·diag(give)·Zᵀ·diag(h), −1], [−hᵀ, 0]], with give = 1 / (λ·pen″) and h the rows' weights."""
        n, self.weights = len(scores), self.problem.weights(scores)
        system = np.zeros((n + 1, n + 1))
        system[:n, :n] = np.eye(n) + row_gram(self.problem.Z, give) * self.weights
        system[:n, n], system[n, :n] = -1.0, -self.weights / self.problem.bend
        try:
            return np.asarray(np.linalg.inv(system), dtype=float)
        except np.linalg.LinAlgError:
            return np.zeros_like(system)  # No step, so the fit is reported as unconverged.

    def unmet(self, lam: float, w: Floats, scores: Floats) -> tuple[float, Floats]:
        """How far the optimality conditions are from holding, as a share of λ_top, and −∇R."""
        residuals = self.problem.residuals(scores)
        pull = residuals @ self.problem.Z
        kink, power = self.penalty.form
        at_zero = np.maximum(np.abs(pull) - lam * (kink + (1 - kink) * power * SMALLEST ** (power - 1)), 0.0)
        gaps = np.where(w == 0, at_zero, np.abs(pull - lam * self.penalty.derivative(w))) / self.problem.unit
        return max(float(gaps.max()), abs(float(residuals.sum()))) / self.problem.scaled_top, pull

    def settled(self, unmet: float, pull: Floats) -> bool:
        """At small λ the gradient is small everywhere near the fit, so the test is also relative to its size."""
        return unmet <= max(min(2e-7, 1e-5 * np.abs(pull / self.problem.unit).max() / self.problem.scaled_top), 1e-12)


class _InScores(_Newton):
    """The scores give the residuals, those give w, and w must give back the scores. Steps raise the dual objective."""

    inverse: Floats | None = None
    """Kept from step to step, and from one λ to the next, for as long as the steps stay good."""

    def __init__(self, problem: RowProblem, penalty: Penalty) -> None:
        # At small λ squared loss's scores are nearly y, so they are measured from y to keep the residuals' digits.
        self.origin = problem.y * isinstance(problem, WideProblem)
        super().__init__(problem, penalty)
        self.problem = copy(problem)
        self.problem.y = problem.y - self.origin

    def _judge(self, lam: float, x: Floats) -> tuple[float, Floats, Floats, Floats]:
        """(dual objective, x, w, the scores' mismatch). x is the scores and then b, shifted so residuals sum to 0."""
        problem = self.problem
        x = x + problem.balance(x[:-1])
        residuals = problem.residuals(x[:-1])
        w = self.coefficients(residuals @ problem.Z / lam)
        gaps = np.append(x[:-1] + self.origin - x[-1] - problem.Z @ w, 0.0)
        dual = float(problem.mean_loss(x[:-1]) + residuals @ gaps[:-1] + lam * self.penalty.value(w).sum())
        return dual if np.isfinite(dual) else -np.inf, x, w, gaps

    def _moved(self, x: Floats, step: Floats) -> Floats:
        return np.append(self.problem.nudged(x[:-1], step[:-1]), x[-1] + step[-1])

    def state(self, w: Floats, b: float) -> Floats:
        return np.append(self.problem.scores(w, b) - self.origin, b)

    def solve(self, lam: float, trail: Trail) -> tuple[Floats, Floats, float]:
        problem, (old_lam, old) = self.problem, trail[-1]
        # Residuals that shrink along with λ leave w as it was, so this start can't overflow.
        reach = problem.residuals(old[:-1]) / np.maximum(problem.weights(old[:-1]), SMALLEST)
        safe = self._moved(old, np.append((1 - (lam / old_lam or 1.0)) * reach, 0.0))
        dual, x, w, gaps = max((self._judge(lam, x) for x in [safe, *_extrapolated(trail, lam)]), key=itemgetter(0))
        for _ in range(300):
            unmet, pull = self.unmet(lam, w, x[:-1] - gaps[:-1])
            if self.settled(unmet, pull) or not np.isfinite(unmet):
                break
            fresh, inverse = self.inverse is None, self.inverse
            if inverse is None:
                inverse = self.linearise(x[:-1], np.where(w == 0, 0.0, 1 / (lam * self.penalty.curvature(w))))
            step, self.inverse = -inverse @ gaps, None
            for share in 0.5 ** np.arange(50 if fresh else 1):
                trial = self._judge(lam, self._moved(x, share * step))
                left = np.linalg.norm(trial[3]) / np.linalg.norm(gaps)
                if trial[0] > dual + 1e-12 * abs(dual) * (1 if left >= 1 else -1):
                    if left < 0.4:
                        # Broyden's update teaches the inverse what this step showed.
                        step, answer = trial[1] - x, inverse @ (trial[3] - gaps)
                        self.inverse = inverse + np.outer(step - answer, step @ inverse) / (step @ answer)
                    dual, x, w, gaps = trial
                    break
            else:
                if fresh:
                    break
        return x, w, unmet


class _InCoefficients(_Newton):
    """Newton steps on w and b, with the features × features system turned round by Woodbury's identity."""

    def state(self, w: Floats, b: float) -> Floats:
        return np.append(w, b)

    def _cost(self, lam: float, x: Floats, scores: Floats) -> float:
        return float(self.problem.mean_loss(scores) + lam * self.penalty.value(x[:-1]).sum())

    def solve(self, lam: float, trail: Trail) -> tuple[Floats, Floats, float]:
        problem, penalty = self.problem, self.penalty
        tries = [(x, problem.scores(x[:-1], x[-1])) for x in [trail[-1][1], *_extrapolated(trail, lam)]]
        x, scores = min(tries, key=lambda pair: self._cost(lam, *pair))
        earlier, give, inverse = 0.0, np.empty(0), np.empty(0)
        for _ in range(100):
            w = x[:-1]
            unmet, pull = self.unmet(lam, w, scores)
            if self.settled(unmet, pull):
                break
            downhill = pull - lam * penalty.derivative(w)
            # The system is the costly part, so it serves for as long as its steps close in quickly.
            fresh, earlier = not unmet < 0.3 * earlier, unmet
            if fresh:
                # pen″ vanishes at 0, so use the secant to where each coefficient would go if it alone moved.
                way = self.coefficients(pull / lam) - w
                near = np.abs(way) <= 1e-3 * np.abs(w)
                bend = np.where(near, lam * penalty.curvature(w), downhill / way)
                give = 1 / np.maximum(bend, 1e-13 * problem.unit**2)
                inverse = self.linearise(scores, give)
            change = inverse @ np.append(problem.Z @ (give * downhill), -problem.residuals(scores).sum() / problem.bend)
            step = np.append(give * (downhill - (self.weights * change[:-1]) @ problem.Z), change[-1])
            moved, before = problem.scores(step[:-1], step[-1]), self._cost(lam, x, scores)
            for share in 0.5 ** np.arange(60):
                if self._cost(lam, x + share * step, scores + share * moved) <= before * (1 + 1e-13):
                    x, scores = x + share * step, scores + share * moved
                    break
            else:
                if fresh:
                    break
        return x, x[:-1], unmet


def dual_fits(problem: RowProblem, penalty: Penalty, fits: Fits, first: int, progress: Progress) -> None:
    """Fill in the rows from `first` on, each from those before, by way of smaller steps in λ where needed."""
    kink, power = penalty.form
    newton = _InScores(problem, penalty) if power <= 2 else _InCoefficients(problem, penalty)
    trail = [(float(fits.lambdas[first - 1]), newton.state(fits.w[first - 1], fits.b[first - 1]))]
    # From here up, every coefficient is too small to move the scores much.
    alone = 0.01 * problem.scaled_top / (problem.bend * problem.n_features * problem.unit)
    quiet = float((np.abs(problem.pull) / penalty.derivative(alone)).max())
    for k in range(first, len(fits)):
        lam = np.inf
        while lam != fits.lambdas[k]:
            progress(k / len(fits))
            lam = max(float(fits.lambdas[k]), min(quiet, trail[-1][0] / (1.3 if power < 1.3 or kink else 2.0)))
            with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
                x, w, unmet = newton.solve(lam, trail)
            trail = [*trail[-3:], (lam, x)]
        if not unmet < 1:  # The scores failed to settle, and their w may be wild.
            fits.w[k], fits.b[k], fits.converged[k] = fits.w[k - 1], fits.b[k - 1], False
            continue
        fits.w[k], fits.b[k], fits.converged[k] = w, x[-1] * (problem.loss == "logistic"), unmet <= 1e-6


def _extrapolated(trail: Trail, lam: float) -> list[Floats]:
    """The polynomial in log λ through the last few states, at λ, if they are spaced well enough for one."""
    places = np.log([old / lam for old, _ in trail])
    if len(trail) < 2 or not np.isfinite(places[0]) or (-np.diff(places)).min() < places[-1] / 3:
        return []
    weights = np.linalg.solve(np.vander(places, increasing=True).T, np.eye(len(trail))[0])
    return [weights @ np.array([state for _, state in trail])]
