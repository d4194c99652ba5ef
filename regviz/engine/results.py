"""What a Solver hands back. Coefficients are in the penalised coordinates."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.arrays import Floats, Indices, Mask, take_columns
from regviz.engine.caching import lazy


@dataclass(frozen=True, eq=False)
class Solution:
    """The fit at one λ."""

    lam: float
    w: Floats
    b: float
    converged: bool
    local: bool
    """Only known to be a coordinate-wise minimum."""
    unique: bool
    finite: bool
    """False when separable classes leave no finite fit. `w` is then a fit at a small λ."""
    tiny: Mask
    """Coefficients that are not zero, but too small for a float."""


@dataclass(frozen=True, eq=False)
class Fits:
    """The fits at k values of λ: `w` has shape (k, d), and the rest (k,)."""

    lambdas: Floats
    w: Floats
    b: Floats
    converged: Mask

    @staticmethod
    def exact(lambdas: Floats, w: Floats) -> "Fits":
        """Closed-form fits of squared loss, whose intercept is 0."""
        return Fits(lambdas, w, np.zeros(len(lambdas)), np.ones(len(lambdas), dtype=bool))

    @staticmethod
    def join(*parts: "Fits") -> "Fits":
        if len(parts) == 1:
            return parts[0]
        columns = zip(*((part.lambdas, part.w, part.b, part.converged) for part in parts), strict=True)
        return Fits(*(np.concatenate(column) for column in columns))

    def __len__(self) -> int:
        return len(self.lambdas)

    def __getitem__(self, rows: slice | Indices | Mask | list[int]) -> "Fits":
        return Fits(self.lambdas[rows], self.w[rows], self.b[rows], self.converged[rows])

    def among(self, features: Indices) -> "Fits":
        """The same fits with a copy of only these coefficients."""
        return Fits(self.lambdas, self.w.take(features, axis=1), self.b, self.converged)

    def spread_over(self, features: Indices, n_features: int) -> "Fits":
        """Undoes `among`, with 0 for the other coefficients."""
        w = np.zeros((len(self), n_features))
        w[:, features] = self.w
        return Fits(self.lambdas, w, self.b, self.converged)

    def put(self, rows: slice | Indices | Mask, fits: "Fits") -> None:
        self.w[rows], self.b[rows], self.converged[rows] = fits.w, fits.b, fits.converged


@dataclass(frozen=True, eq=False)
class Trace:
    """The path, sampled for drawing against log λ, with λ ascending."""

    lambdas: Floats
    w: Floats
    b: Floats
    jumps: Mask
    """True where the path is discontinuous between a sample and the next."""
    converged: bool
    local: bool

    @lazy
    def used(self) -> Indices:
        """The features that are not 0 all along it. On wide data they are few."""
        return np.flatnonzero(self.w.any(axis=0))

    @lazy
    def compact(self) -> Floats:
        """The columns of `w` that are `used`."""
        return self.w if len(self.used) == self.w.shape[1] else take_columns(self.w, self.used)
