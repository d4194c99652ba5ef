"""Cross-validation. Each fold learns its own scaling and filling, from its training rows alone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from regviz.engine import inputs
from regviz.engine.arrays import Floats, Indices, blocks, order_by, take_columns
from regviz.engine.caching import lazy
from regviz.engine.grids import default_grid
from regviz.engine.kernels.log_loss import mean_losses
from regviz.engine.penalties import Penalty
from regviz.engine.problem import Problem, from_moments, prepare, suits_moments
from regviz.engine.progress import part_of
from regviz.engine.results import Fits
from regviz.engine.scaling import Moments
from regviz.engine.solver import Solver
from regviz.engine.splits import assign_folds, holdout
from regviz.errors import InputError, Progress, ignore_progress

__all__ = ["CrossValidation", "Folds", "assign_folds", "cross_validate", "holdout"]

DEFAULT_FOLDS = 10
# With no more than this, looking for the features that no fit uses takes longer than scoring them.
FEW_FEATURES = 32
# While the minimum is at an end, the default grid grows by this many values, this many times at most.
EXTENSION, EXTENSIONS = 25, 4


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """Errors of K folds at k values of λ: mean squared error in the target's own units, or mean log-loss."""

    lambdas: Floats
    fold_errors: Floats
    fold_sizes: Indices
    train: Floats
    """The folds' mean error on their own training rows."""
    converged: bool = True

    @lazy
    def mean(self) -> Floats:
        """The fold errors' mean, weighted by fold size."""
        return self.fold_sizes @ self.fold_errors / self.fold_sizes.sum()

    @lazy
    def se(self) -> Floats:
        """sqrt(the fold errors' weighted variance / (K − 1)), and 0 while there is only one fold."""
        # The errors are squares already, so squaring them again could leave a float's range.
        shares = self.fold_sizes / self.fold_sizes.sum() / max(len(self.fold_sizes) - 1, 1)
        return np.hypot.reduce(np.sqrt(shares)[:, None] * (self.fold_errors - self.mean), axis=0, initial=0.0)

    @property
    def lambda_min(self) -> float:
        """The largest λ with the least mean error."""
        return float(self.lambdas[self.mean == self.mean.min()].max())

    @property
    def lambda_1se(self) -> float:
        """The largest λ whose mean error is within one standard error of the least."""
        best = np.argmax(self.lambdas == self.lambda_min)
        return float(self.lambdas[self.mean <= self.mean[best] + self.se[best]].max())


class Folds:
    """Data cut into folds by one label per row. y is 0 or 1 for logistic loss, and X may hold NaN."""

    def __init__(
        self, X: ArrayLike, y: ArrayLike, labels: ArrayLike, loss: str = "squared", standardize: bool = True
    ) -> None:
        self.X, self.y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
        self.loss, self.standardize = loss, standardize
        self._places = inputs.labels(labels, "folds")[1]
        if self._places.shape != self.y.shape:
            raise InputError(f"There are {len(self.y)} rows, but {self._places.size} fold labels.")
        self.sizes = np.bincount(self._places)
        if len(self.sizes) < 2:
            raise InputError("Cross-validation needs at least two folds, but every row is in the same one.")
        if loss == "logistic":
            self._require_both_classes()
        self._rows = np.split(order_by(self._places), np.cumsum(self.sizes)[:-1])
        self._tall = suits_moments(len(self.y) - self.sizes.max(), self.X.shape[1], loss)
        # Leave-one-out on many features would otherwise keep far more than the data.
        self._keep = self._tall and len(self.sizes) * self.X.shape[1] ** 2 <= max(self.X.size / 2, 2e6)
        self._kept: dict[int, tuple[Problem, Moments | None]] = {}
        self._held_out: dict[int, Moments] = {}

    def _require_both_classes(self) -> None:
        for label in (0, 1):
            folds = self._places[self.y == label]
            if len(folds) < 2:
                raise InputError("Cross-validation needs two rows of each class, so that one is left to train on.")
            if (folds == folds[0]).all():
                raise InputError("One fold holds every row of a class, which leaves none of it to train on.")

    @lazy
    def _total(self) -> Moments:
        if not self._keep:
            return Moments.of(self.X, self.y)
        parts = Moments.by_fold(self.X, self.y, self._places)
        self._held_out = dict(enumerate(parts))
        return Moments(np.sum([part.sums for part in parts], axis=0), parts[0].shift, parts[0].gappy)

    def _whole(self) -> Problem:
        """The problem on all rows."""
        if self._tall:
            rows = self.X, self.y
            return from_moments(self._total.copy(), self.standardize, lambda: rows)
        return prepare(self.X, self.y, self.loss, self.standardize)

    def _training(self, k: int) -> tuple[Problem, Moments | None]:
        """The problem without fold k and, if they can be trusted, the fold's sums of products."""
        if k in self._kept:
            return self._kept[k]
        X, y, places, held, rest = self.X, self.y, self._places, None, None
        if self._tall:
            total = self._total
            held = self._held_out.get(k) or Moments.within(X, y, total.shift, total.gappy, self._rows[k])
            rest = total.without(held)
        if rest is None:
            return prepare(X, y, self.loss, self.standardize, rows=np.flatnonzero(places != k)), None
        found = from_moments(rest, self.standardize, lambda: (X[places != k], y[places != k])), held
        return self._kept.setdefault(k, found) if self._keep else found

    def _errors(self, k: int, problem: Problem, held: Moments | None, fits: Fits) -> Floats:
        """Each fit's mean error on fold k."""
        scaling, rows = problem.scaling, self._rows[k]
        coef, centre, used = fits.w, scaling.x_mean, np.arange(problem.n_features)
        if problem.n_features > FEW_FEATURES:
            used = np.flatnonzero(coef.any(axis=0))
            coef, centre = coef[:, used], centre[used]
        coef = coef * (scaling.y_scale / scaling.x_scale[used])
        if held is not None and len(rows) > 4 * len(used) + 200:
            products = held.copy().into_products(np.append(scaling.x_mean, scaling.y_mean) - held.shift)
            products = products[np.ix_([*used, -1], [*used, -1])]
            mix = np.column_stack([coef, -np.ones(len(coef))])
            errors = np.einsum("kj,kj->k", mix @ products, mix)
            # A near-perfect fit's error is lost in the rounding of the sums, so it needs the rows.
            if (errors > 1e-6 * (np.abs(mix) @ np.sqrt(np.abs(products.diagonal()))) ** 2).all():
                return errors
        errors = np.zeros(len(fits))
        for part in blocks(len(rows), 2e5 / max(len(fits), self.X.shape[1])):
            centred, y = take_columns(self.X[rows[part]], used) - centre, self.y[rows[part]]
            centred[np.isnan(centred)] = 0.0
            scores = coef @ centred.T
            if self.loss == "logistic":
                errors += len(y) * mean_losses(2 * y - 1, scores + fits.b[:, None])
            else:
                scores -= y - scaling.y_mean
                errors += np.vecdot(scores, scores)
        return errors / len(rows)

    def _score(
        self, penalty: Penalty, lambdas: Floats, progress: Progress, on_fold: Callable[[CrossValidation], None] | None
    ) -> CrossValidation:
        count, converged = len(self.sizes), True
        errors, train = np.empty((count, len(lambdas))), np.zeros(len(lambdas))
        for k in range(count):
            progress(k / count)
            problem, held = self._training(k)
            fits = Solver(problem, penalty).fits(lambdas, part_of(progress, k, count))
            errors[k] = self._errors(k, problem, held, fits)
            train += problem.values(fits.w, fits.b) * problem.scaling.y_scale**2
            converged &= bool(fits.converged.all())
            result = CrossValidation(lambdas, errors[: k + 1], self.sizes[: k + 1], train / (k + 1), converged)
            del problem, fits  # On wide data each is about as large as X.
            if on_fold is not None:
                on_fold(result)
        return result

    def validate(
        self,
        penalty: Penalty,
        lambdas: ArrayLike | None = None,
        progress: Progress = ignore_progress,
        on_fold: Callable[[CrossValidation], None] | None = None,
    ) -> CrossValidation:
        """Errors at these λ ≥ 0, or on the default grid, extended while the least error is at one of its ends.

        `on_fold` gets the result so far after each fold.
        """
        if lambdas is not None:
            return self._score(penalty, inputs.checked_lambdas(lambdas), progress, on_fold)
        grid = default_grid(self._whole(), penalty)
        result = self._score(penalty, grid, lambda share: progress(0.9 * share), on_fold)
        steps = (grid[0] / grid[1]) ** np.arange(1, EXTENSION + 1)
        for turn in range(EXTENSIONS):
            mean, best = result.mean, result.mean.argmin()
            neighbour = {0: 1, len(mean) - 1: -2}.get(int(best))
            falling = neighbour is not None and mean[neighbour] - mean[best] > 1e-9 * mean[best]
            # A fold's λ_top can lie above the grid, and so can the fit with no features, which may be the best.
            upwards = (falling and best == 0) or self._null.mean[0] < (1 - 1e-9) * mean[best]
            if not (falling or upwards):
                break
            extra = result.lambdas[0] * steps[::-1] if upwards else result.lambdas[-1] / steps
            more = self._score(penalty, extra, part_of(progress, 9 * EXTENSIONS + turn, 10 * EXTENSIONS), None)
            upper, lower = (more, result) if upwards else (result, more)
            errors, train = np.hstack([upper.fold_errors, lower.fold_errors]), np.append(upper.train, lower.train)
            converged = upper.converged and lower.converged
            result = CrossValidation(np.append(upper.lambdas, lower.lambdas), errors, self.sizes, train, converged)
        return result

    @lazy
    def _null(self) -> CrossValidation:
        """The errors at λ = ∞, where each fold is predicted by its training rows' mean."""
        y = self.y - self.y[0] * (self.loss == "squared")
        sums = np.bincount(self._places, y)
        means = (sums.sum() - sums) / (len(y) - self.sizes)
        if self.loss == "logistic":
            totals = -sums * np.log(means) - (self.sizes - sums) * np.log1p(-means)
        else:
            totals = np.bincount(self._places, (y - means[self._places]) ** 2)
        return CrossValidation(np.array([np.inf]), (totals / self.sizes)[:, None], self.sizes, np.array([np.nan]))

    def baseline(self) -> tuple[float, float]:
        """The mean and standard error of predicting each fold by its training rows' mean."""
        return float(self._null.mean[0]), float(self._null.se[0])


def cross_validate(
    X: Any,
    y: Any,
    folds: int | ArrayLike = DEFAULT_FOLDS,
    seed: int = 0,
    p: float = 1.0,
    mix: float | None = None,
    loss: str = "squared",
    standardize: bool = True,
    lambdas: ArrayLike | None = None,
    *,
    progress: Progress = ignore_progress,
) -> CrossValidation:
    """Cross-validate the fits of `fit_path`, whose keywords this shares.

    `folds` is a number of random folds, stratified for two classes, or one label per row. With fewer
    than ten rows, the default leaves out one at a time.
    """
    penalty, sample = Penalty(p, mix), inputs.Sample.read(X, y, loss)
    inputs.require_finite(sample.X, "X")
    count: Any = folds
    if np.ndim(folds) == 0:
        folds = assign_folds(sample.y, count, seed, stratify=loss == "logistic")
        if count > len(sample.y) and count != DEFAULT_FOLDS:
            raise InputError(f"{len(sample.y)} rows can't make {count} folds.")
    return Folds(sample.X, sample.y, folds, loss, standardize).validate(penalty, lambdas, progress)
