"""`fit_path`: from a caller's X and y to fits in the caller's units."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from regviz.engine.arrays import Floats, Mask
from regviz.engine.inputs import Sample, column_names, numbers, require_finite
from regviz.engine.logistic import sigmoid
from regviz.engine.penalties import Penalty
from regviz.engine.solver import Solution, Solver
from regviz.errors import InputError, Progress, ignore_progress

# A note lists at most this many columns.
LISTED = 10


@dataclass(frozen=True, eq=False)
class Fit:
    """The fit at one λ, in original units."""

    lam: float
    coef: Floats
    intercept: float
    converged: bool
    local: bool
    """Only known to be a coordinate-wise minimum."""
    unique: bool
    finite: bool
    notes: tuple[str, ...]
    names: tuple[str, ...] | None
    classes: tuple[Any, ...] | None
    """The labels of classes 0 and 1, for logistic loss."""

    def predict(self, X: Any) -> Floats:
        """The target, or the probability of class 1. Data frames' columns are matched by name."""
        names = column_names(X)
        if names and self.names and names != self.names:
            if absent := [name for name in self.names if name not in names]:
                raise InputError(f"X lacks the column {absent[0]}.")
            if any(names.count(name) > 1 or self.names.count(name) > 1 for name in self.names):
                raise InputError("Columns that share a name must come in the order that was fitted.")
            X = X[[X.columns[names.index(name)] for name in self.names]]
        table = numbers(X, "X")
        if table.ndim < 2:
            table = table.reshape((-1, 1) if len(self.coef) == 1 else (1, -1))
        if table.shape[1:] != self.coef.shape:
            raise InputError(f"The fit has {len(self.coef)} features, but X has shape {table.shape}.")
        require_finite(table, "X")
        scores = table @ self.coef + self.intercept
        return scores if self.classes is None else sigmoid(scores)


@dataclass(frozen=True, eq=False)
class Path:
    """Fits at k values of λ, in original units: `coef` has shape (k, d), and the other arrays (k,)."""

    lambdas: Floats
    coef: Floats
    intercept: Floats
    converged: Mask
    names: tuple[str, ...] | None
    classes: tuple[Any, ...] | None
    _solver: Solver = field(repr=False)

    def at(self, lam: float) -> Fit:
        """The fit at any λ ≥ 0: solved, not read off the grid."""
        value = numbers(lam, "λ")
        if value.ndim:
            raise InputError("λ must be one number.")
        fit = self._solver.at(float(value))
        coef, intercept = self._solver.problem.scaling.original(fit.w, fit.b)
        notes = self.notes + _fit_notes(fit)
        flags = fit.converged, fit.local, fit.unique, fit.finite
        return Fit(fit.lam, coef, float(intercept), *flags, notes, self.names, self.classes)

    @property
    def notes(self) -> tuple[str, ...]:
        """What is worth knowing about the data, at any λ."""
        problem, notes = self._solver.problem, []

        def name(j: int) -> str:
            return self.names[j] if self.names else f"column {j}"

        if self.classes:
            notes.append(f"Class 1 is {self.classes[1]}, and class 0 is {self.classes[0]}.")
        if problem.constant_target:
            notes.append("The target is constant, so every coefficient is 0.")
        if constant := [name(j) for j in np.flatnonzero(problem.constant).tolist()]:
            notes.append(f"A constant column's coefficient is 0: {_listing(constant)}.")
        if pairs := [f"{name(i)} and {name(j)}" for i, j in problem.duplicates]:
            notes.append(f"Duplicate columns, the same up to scale: {_listing(pairs)}.")
        return tuple(notes)


def _listing(items: list[str]) -> str:
    return "; ".join(items[:LISTED]) + (f"; and {len(items) - LISTED} more" if len(items) > LISTED else "")


def _fit_notes(fit: Solution) -> tuple[str, ...]:
    which = "the minimum-norm one" if fit.lam == 0 else "one of several that are equally good"
    notes = [
        (not fit.finite, "The classes are separable, so no finite fit exists. This is a fit with a small penalty."),
        (fit.finite and not fit.unique, f"The fit is not unique. This is {which}."),
        (fit.local, "This is a local minimum: no change to one coefficient improves it, but a better fit may exist."),
        (not fit.converged, "The fit did not converge."),
    ]
    return tuple(note for applies, note in notes if applies)


def fit_path(
    X: Any,
    y: Any,
    p: float = 1.0,
    mix: float | None = None,
    loss: str = "squared",
    standardize: bool = True,
    lambdas: ArrayLike | None = None,
    *,
    progress: Progress = ignore_progress,
) -> Path:
    """Minimise R(w, b) + λ Σ pen(w_j) at each λ.

    R is the mean squared error, or with `loss="logistic"` the mean log-loss, where the class that sorts last
    is 1. pen(w) is |w|^p, or mix·|w| + (1 − mix)·w² when `mix` is given. With `standardize`, the penalty
    applies after the features and a numeric target are scaled to sd 1; results are in original units either way.
    Given `lambdas` keep their order. The default is 100 descending values that suit the penalty.
    """
    penalty, sample = Penalty(p, mix), Sample.read(X, y, loss)
    solver = Solver(sample.problem(standardize), penalty)
    fits = solver.fits(solver.default_lambdas() if lambdas is None else lambdas, progress)
    coef, intercept = solver.problem.scaling.original(fits.w, fits.b, out=fits.w)
    return Path(fits.lambdas, coef, intercept, fits.converged, sample.names, sample.classes, solver)
