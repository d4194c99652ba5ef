"""Strictly convex penalties on wide data, by Newton steps whose linear system is rows × rows.

At the optimum λ·pen′(w) = Zᵀr, where r holds the rows' residuals. Up to p = 2 that makes w a smooth
function of the scores, so the scores are the unknowns. Above 2 it is pen′ that is smooth, so w is.
"""

from copy import copy
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.methods.row_gram import DriftingGram
from regviz.engine.penalties import Penalty, soft_threshold
from regviz.engine.results import Fits
from regviz.engine.row_losses import RowProblem, WideProblem
from regviz.errors import Progress

# How far a weight in the Newton system may be out of date, as a share of itself.
SLACK = 0.2
SMALLEST = 1e-300
TOLERANCE = 2e-7
Trail = list[tuple[float, Floats]]
"""The last few λ, each with its unknowns."""
Solved = tuple[Floats, Floats, float, float]
"""The unknowns, w, b, and how far (w, b) is from optimal."""


class _Inverse:
    """A matrix's inverse, as its LU factors and then Broyden's corrections."""

    def __init__(self, matrix: Floats) -> None:
        from scipy.linalg import lapack  # Slow to import, and only wide data need it.

        factors, pivots, self._singular = lapack.dgetrf(matrix, overwrite_a=True)
        self._solve = partial(lapack.dgetrs, factors, pivots)
        self.corrections: list[tuple[Floats, Floats]] = []

    def __matmul__(self, vector: Floats) -> Floats:
        if self._singular:
            return np.zeros(len(vector))  # No step, so the fit is reported as unconverged.
        product: Floats = self._solve(vector)[0]
        for step, error in self.corrections:
            product += error * (step @ product)
        return product

    def learn(self, step: Floats, change: Floats) -> None:
        """Take in that the matrix times `step` turned out to be `change`."""
        answer = self @ change
        self.corrections.append((step, (step - answer) / (step @ answer)))


class _Newton:
    """What the two choices of unknowns share."""

    order: int
    """The degree of the polynomial that carries the path on to the next λ."""

    def __init__(self, problem: RowProblem, penalty: Penalty) -> None:
        self.problem, self.penalty = problem, penalty
        self.gram = DriftingGram(problem.Z, problem.spread)

    def coefficients(self, slope: Floats) -> Floats:
        """The w at which pen′(w) = slope."""
        kink, power = self.penalty.form
        if power == 2:
            return soft_threshold(slope, kink) / (2 * (1 - kink))
        size = (np.abs(slope) / power) ** (1 / (power - 1))
        return np.where(size < SMALLEST, 0.0, np.copysign(size, slope))

    def linearise(self, scores: Floats) -> _Inverse:
        """[[I + gram·diag(h), −1], [−hᵀ, 0]], where h is the rows' weights, and gram's are 1 / (λ·pen″)."""
        n, self.weights = len(scores), self.problem.weights(scores)
        system = np.zeros((n + 1, n + 1), order="F")
        np.multiply(self.gram.matrix.T, self.weights, out=system[:n, :n])
        system[range(n), range(n)] += 1.0
        system[:n, n], system[n, :n] = -1.0, -self.weights / self.problem.bend
        return _Inverse(system)

    def unmet(self, lam: float, w: Floats, scores: Floats) -> tuple[float, Floats]:
        """How far the optimality conditions are from holding, as a share of λ_top, and −∇R."""
        residuals = self.problem.residuals(scores)
        pull = residuals @ self.problem.Z
        kink, power = self.penalty.form
        at_zero = np.maximum(np.abs(pull) - lam * (kink + (1 - kink) * power * SMALLEST ** (power - 1)), 0.0)
        gaps = np.where(w == 0, at_zero, np.abs(pull - lam * self.penalty.derivative(w))) / self.problem.unit
        return max(float(gaps.max()), abs(float(residuals.sum()))) / self.problem.scaled_top, pull

    def size(self, pull: Floats) -> float:
        """The largest gradient, as a share of λ_top."""
        return float(np.abs(pull / self.problem.unit).max()) / self.problem.scaled_top

    def settled(self, unmet: float, pull: Floats) -> bool:
        """At small λ the gradient is small everywhere near the fit, so the test is also relative to its size."""
        return unmet <= max(min(TOLERANCE, 1e-5 * self.size(pull)), 1e-12)


class _Point(NamedTuple):
    x: Floats
    """The scores and then b, shifted so that the residuals sum to 0."""
    w: Floats
    gaps: Floats
    """By how much w fails to give back the scores."""
    dual: float
    unmet: float
    pull: Floats


class _InScores(_Newton):
    """The scores give the residuals, those give w, and w must give back the scores. Steps raise the dual objective."""

    order = 6
    inverse: _Inverse | None = None
    """Kept from step to step, and from one λ to the next, for as long as the steps stay good."""

    def __init__(self, problem: RowProblem, penalty: Penalty) -> None:
        # At small λ squared loss's scores are nearly y, so they are measured from y to keep the residuals' digits.
        self.origin = problem.y * isinstance(problem, WideProblem)
        super().__init__(problem, penalty)
        self.problem = copy(problem)
        self.problem.y = problem.y - self.origin
        # Where a new inverse costs less than a pass over the data, steps are held to a higher standard.
        self.good_step = 0.15 if problem.n_rows**2 < 10 * problem.n_features else 0.4

    def _judge(self, lam: float, x: Floats) -> _Point:
        problem = self.problem
        x = x + problem.balance(x[:-1])
        residuals = problem.residuals(x[:-1])
        pull = residuals @ problem.Z
        w = self.coefficients(pull / lam)
        gaps = np.append(x[:-1] + self.origin - x[-1] - problem.Z @ w, 0.0)
        dual = float(problem.mean_loss(x[:-1]) + residuals @ gaps[:-1] + lam * self.penalty.value(w).sum())
        # w is optimal for these residuals, so by Cauchy–Schwarz its gradient is off by no more than its own are.
        unmet = np.linalg.norm(problem.residuals(x[:-1] - gaps[:-1]) - residuals) * problem.n_rows**0.5
        return _Point(x, w, gaps, dual if np.isfinite(dual) else -np.inf, float(unmet) / problem.scaled_top, pull)

    def _moved(self, x: Floats, step: Floats) -> Floats:
        return np.append(self.problem.nudged(x[:-1], step[:-1]), x[-1] + step[-1])

    def state(self, w: Floats, b: float) -> Floats:
        return np.append(self.problem.scores(w, b) - self.origin, b)

    def _start(self, lam: float, trail: Trail) -> _Point:
        problem, (old_lam, old) = self.problem, trail[-1]
        guesses = [self._judge(lam, x) for x in _extrapolated(trail, lam)]
        if guesses and guesses[0].unmet < 0.01 * self.size(guesses[0].pull) and guesses[0].dual > -np.inf:
            return guesses[0]
        # Residuals that shrink along with λ leave w as it was, so this start can't overflow.
        reach = problem.residuals(old[:-1]) / np.maximum(problem.weights(old[:-1]), SMALLEST)
        safe = self._moved(old, np.append((1 - (lam / old_lam or 1.0)) * reach, 0.0))
        return max([self._judge(lam, safe), *guesses], key=attrgetter("dual"))

    def solve(self, lam: float, trail: Trail) -> Solved:
        now, slack = self._start(lam, trail), SLACK
        for _ in range(300):
            if self.settled(now.unmet, now.pull) or not np.isfinite(now.unmet):
                break
            fresh, inverse = self.inverse is None, self.inverse
            if inverse is None:
                give = np.where(now.w == 0, 0.0, 1 / (lam * self.penalty.curvature(now.w)))
                self.gram.follow(give, slack, slack * float(give @ self.problem.spread**2) / len(give))
                inverse, slack = self.linearise(now.x[:-1]), slack / 4
            step, self.inverse = -(inverse @ now.gaps), None
            for share in 0.5 ** np.arange(50 if fresh else 1):
                trial = self._judge(lam, self._moved(now.x, share * step))
                left = np.linalg.norm(trial.gaps) / np.linalg.norm(now.gaps)
                if trial.dual > now.dual + 1e-12 * abs(now.dual) * (1 if left >= 1 else -1):
                    if left < self.good_step and len(inverse.corrections) < 50:
                        inverse.learn(trial.x - now.x, trial.gaps - now.gaps)
                        self.inverse = inverse
                    now = trial
                    break
            else:
                if fresh and slack < SLACK / 4:
                    break
        bound_will_do = now.unmet < TOLERANCE
        unmet = now.unmet if bound_will_do else self.unmet(lam, now.w, now.x[:-1] - now.gaps[:-1])[0]
        # One more step is free if it needn't be judged, and gives the next start more digits.
        polished = now.x - self.inverse @ now.gaps if bound_will_do and self.inverse is not None else now.x
        return polished, now.w, now.x[-1], unmet


class _InCoefficients(_Newton):
    """Newton steps on w and b, with the features × features system turned round by Woodbury's identity."""

    order = 3

    def state(self, w: Floats, b: float) -> Floats:
        return np.append(w, b)

    def _cost(self, lam: float, x: Floats, scores: Floats) -> float:
        return float(self.problem.mean_loss(scores) + lam * self.penalty.value(x[:-1]).sum())

    def solve(self, lam: float, trail: Trail) -> Solved:
        problem, penalty = self.problem, self.penalty
        tries = [(x, problem.scores(x[:-1], x[-1])) for x in [trail[-1][1], *_extrapolated(trail, lam)]]
        x, scores = min(tries, key=lambda pair: self._cost(lam, *pair))
        earlier = 0.0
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
                self.gram.follow(1 / np.maximum(bend, 1e-13 * problem.unit**2), SLACK)
                give, inverse = self.gram.weights, self.linearise(scores)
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
        return x, x[:-1], x[-1], unmet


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
                x, w, b, unmet = newton.solve(lam, trail)
            trail = [*trail[-newton.order :], (lam, x)]
        if not unmet < 1:  # The scores failed to settle, and their w may be wild.
            fits.w[k], fits.b[k], fits.converged[k] = fits.w[k - 1], fits.b[k - 1], False
            continue
        fits.w[k], fits.b[k], fits.converged[k] = w, b * (problem.loss == "logistic"), unmet <= 1e-6


def _extrapolated(trail: Trail, lam: float) -> list[Floats]:
    """The polynomial in log λ through the last few states, at λ, if two or more are spaced well for one."""
    places = np.log([old / lam for old, _ in trail])
    usable = np.isfinite(places) & np.append(-np.diff(places) >= places[-1] / 3, True)
    count = int(np.append(usable[::-1], False).argmin())
    if count < 2:
        return []
    weights = np.linalg.solve(np.vander(places[-count:], increasing=True).T, np.eye(count)[0])
    return [weights @ np.array([state for _, state in trail[-count:]])]
