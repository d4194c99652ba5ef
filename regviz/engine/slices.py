"""R as a function of one or two coefficients, with the others and the intercept held."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from regviz.engine.arrays import Floats, blocks
from regviz.engine.kernels.grid import log_loss_grid
from regviz.engine.kernels.log_loss import slice_terms
from regviz.engine.logistic import maximum_likelihood
from regviz.engine.parallel import side_by_side
from regviz.engine.penalties import Penalty
from regviz.errors import Progress

# This many rows of a grid of log-losses are worth a thread.
GRID_ROWS = 10_000


def _vector(values: ArrayLike) -> Floats:
    return np.array(values, dtype=float, ndmin=1)


class Slice(ABC):
    quadratic: bool

    @abstractmethod
    def value(self, point: ArrayLike) -> float: ...

    @abstractmethod
    def gradient(self, point: ArrayLike) -> Floats: ...

    @abstractmethod
    def hessian(self, point: ArrayLike) -> Floats: ...

    @abstractmethod
    def grid(self, xs: ArrayLike, ys: ArrayLike | None = None) -> Floats:
        """R at each of `xs`, or with two features an array of shape (len(ys), len(xs))."""

    @abstractmethod
    def minimum(self) -> Floats | None:
        """The unpenalised minimiser: the shortest if there are many, and None if there is no finite one."""

    @abstractmethod
    def minimise(self, penalty: Penalty, lam: float) -> float:
        """For one feature, the global minimiser of R(x) + λ·pen(x)."""


@dataclass(frozen=True, eq=False)
class QuadraticSlice(Slice):
    """R(x) = height + slope·(x − origin) + ½ (x − origin)ᵀ curvature (x − origin)."""

    origin: Floats
    height: float
    slope: Floats
    curvature: Floats
    quadratic = True

    def value(self, point: ArrayLike) -> float:
        move = _vector(point) - self.origin
        return max(float(self.height + move @ (self.slope + 0.5 * self.curvature @ move)), 0.0)

    def gradient(self, point: ArrayLike) -> Floats:
        return self.slope + self.curvature @ (_vector(point) - self.origin)

    def hessian(self, point: ArrayLike) -> Floats:
        return self.curvature

    def grid(self, xs: ArrayLike, ys: ArrayLike | None = None) -> Floats:
        u = _vector(xs) - self.origin[0]
        values = self.height + u * (self.slope[0] + 0.5 * self.curvature[0, 0] * u)
        if ys is not None:
            v = _vector(ys)[:, None] - self.origin[1]
            values = values + v * (self.slope[1] + 0.5 * self.curvature[1, 1] * v + self.curvature[0, 1] * u)
        return np.maximum(values, 0.0)

    def minimum(self) -> Floats:
        pull, diagonal = -self.gradient(np.zeros_like(self.origin)), self.curvature.diagonal()
        if len(pull) == 2 and self.curvature[0, 1] ** 2 < (1 - 1e-13) * diagonal.prod():
            return _vector(np.linalg.solve(self.curvature, pull))
        # The curvature has rank one or none, so its trace is its only eigenvalue.
        return pull / diagonal.sum() if diagonal.any() else np.zeros_like(pull)

    def minimise(self, penalty: Penalty, lam: float) -> float:
        curvature = self.curvature[0, 0]
        return float(penalty.prox(self.minimum()[0], lam / curvature)) if curvature > 0 else 0.0


@dataclass(frozen=True, eq=False)
class LogisticSlice(Slice):
    """R(x) = mean log(1 + exp(−margin)), with margin = offset + columns·x, both signed by the row's class."""

    offset: Floats
    columns: Floats
    """Stored column by column."""
    origin: Floats
    """The fit that it is a slice through."""
    _known: dict[bytes, tuple[float, Floats, Floats]] = field(default_factory=dict, init=False, repr=False)
    quadratic = False

    def _at(self, point: ArrayLike) -> tuple[float, Floats, Floats]:
        """R, its gradient and its Hessian, from one pass over the rows."""
        x = _vector(point)
        if x.tobytes() not in self._known:
            d = len(x)
            terms = slice_terms(self.offset, self.columns.T[0], self.columns.T[-1], x[0], x[-1] * (d - 1))
            self._known[x.tobytes()] = float(terms[0]), terms[1 : 1 + d], terms[[[3, 4], [4, 5]]][:d, :d]
        return self._known[x.tobytes()]

    def value(self, point: ArrayLike) -> float:
        return self._at(point)[0]

    def gradient(self, point: ArrayLike) -> Floats:
        return self._at(point)[1]

    def hessian(self, point: ArrayLike) -> Floats:
        return self._at(point)[2]

    def grid(self, xs: ArrayLike, ys: ArrayLike | None = None) -> Floats:
        first, last, count = self.columns.T[0], self.columns.T[-1], len(self.offset)
        across, down = _vector(xs), _vector(0.0 if ys is None else ys)

        def share(rows: slice, progress: Progress) -> Floats:
            mean = log_loss_grid(self.offset[rows], first[rows], last[rows], across, down)
            return mean * ((rows.stop - rows.start) / count)

        parts = blocks(count, GRID_ROWS)
        values = np.sum(side_by_side([partial(share, rows) for rows in parts], len(parts) > 1), axis=0)
        return values[0] if ys is None else values

    def turned(self, origin: Floats, axes: Floats) -> "LogisticSlice":
        """The same loss as a function of u, where x = origin + axes·u."""
        return LogisticSlice(self.offset + self.columns @ origin, (axes.T @ self.columns.T).T, np.zeros(2))

    def minimum(self) -> Floats | None:
        # The fit is usually so near that plain Newton steps vanish, as they never do where the classes separate.
        x, reach = self.origin, np.maximum(self.columns.max(axis=0), -self.columns.min(axis=0))
        for _ in range(8):
            height, slope, curvature = self._at(x)
            if not np.linalg.det(curvature) > 1e-6 * curvature.diagonal().prod() > 1e-100:
                break
            step = np.linalg.solve(curvature, slope)
            if np.abs(step) @ reach < 1e-6:
                return x - step
            if not self.value(x := x - step) <= height * (1 + 1e-13):
                break
        # Whether they separate doesn't depend on the offset or the start, though large ones can hide it.
        if maximum_likelihood(self.columns, np.zeros_like(self.offset), np.zeros_like(x)) is None:
            return None
        return maximum_likelihood(self.columns, self.offset, self.origin)

    def minimise(self, penalty: Penalty, lam: float) -> float:
        """Where separated classes leave no finite minimiser, the point at which R has all but stopped falling."""
        slope = float(self.gradient(0.0)[0])
        if abs(slope) <= lam * penalty.form[0]:
            return 0.0
        # R is convex, so the answer lies downhill from 0, and before R's own minimum.
        far = -slope / float(np.mean(self.columns**2)) * 4
        while self.gradient(far)[0] / slope > 1e-12:
            far *= 2
        if penalty.convex or lam == 0:
            return self._stationary(penalty, lam, 0.0, far)
        xs = far * np.geomspace(1e-8, 1.0, 128)
        costs = np.concatenate([[-np.inf], self.grid(xs) + lam * penalty.value(xs), [np.inf]])
        dips = np.flatnonzero((costs[1:-1] < costs[:-2]) & (costs[1:-1] <= costs[2:]))
        dips = dips[np.argsort(costs[dips + 1])[:3]]
        found = [0.0, *(self._stationary(penalty, lam, xs[i - 1], xs[min(i + 1, len(xs) - 1)]) for i in dips.tolist())]
        return min(found, key=lambda x: self.value(x) + lam * float(penalty.value(x)))

    def _stationary(self, penalty: Penalty, lam: float, near: float, far: float) -> float:
        """Proximal Newton steps to the minimum between `near` and `far`, bisecting when one would leave."""
        x = (near + far) / 2
        for _ in range(100):
            slope, curvature = float(self.gradient(x)[0]), max(float(self.hessian(x)[0, 0]), 1e-300)
            total = slope + lam * float(penalty.derivative(x))
            near, far = (near, x) if total * far > 0 else (x, far)
            if penalty.convex:
                step = float(penalty.prox(x - slope / curvature, lam / curvature))
            else:
                step = x - total / max(curvature + lam * float(penalty.curvature(x)), 1e-300)
            if abs(step - x) <= 1e-12 * abs(x):
                return step
            x = step if abs(near) <= abs(step) <= abs(far) and step * far >= 0 else (near + far) / 2
        return x
