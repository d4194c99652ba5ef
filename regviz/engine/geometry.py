"""The shapes of the plane picture: a penalty's ball, and squared loss's contours, as closed (n, 2) polygons."""

import numpy as np

from regviz.engine.penalties import Penalty
from regviz.engine.problem import Slice

OCTANT = np.linspace(0, 1, 17)
# Denser at both ends, which is where an outline passes through the solution.
_STEPS = np.linspace(0, 1, 129)
_ANGLES = 2 * np.pi * (_STEPS - 0.8 * np.sin(2 * np.pi * _STEPS) / (2 * np.pi))
CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def size_for(penalty: Penalty, amount: np.ndarray | float) -> np.ndarray:
    """The w ≥ 0 with pen(w) = amount, for p > 0."""
    amount = np.maximum(amount, 0.0)
    if penalty.mix is None:
        with np.errstate(over="ignore", under="ignore"):
            return amount ** (1 / penalty.p)
    root = np.sqrt(penalty.mix**2 + 4 * (1 - penalty.mix) * amount)
    return 2 * amount / np.maximum(penalty.mix + root, 1e-300)


def ball(penalty: Penalty, through: np.ndarray, reach: float) -> np.ndarray:
    """The outline of {w : pen(w₁) + pen(w₂) ≤ t} that has `through` as a vertex, cut off at ±reach.

    At p = 0 the set is the origin, the two axes or the whole plane.
    """
    budget = float(penalty.value(through).sum())
    minor, major = np.sort(np.abs(through))
    if budget == 0:
        return np.zeros((1, 2))
    if penalty.mix is None and penalty.p == 0:
        octant = np.array([[reach, 0], [reach, reach] if minor else [0, 0]], dtype=float)
    else:
        diagonal, tip = np.minimum(size_for(penalty, np.array([budget / 2, budget])), max(reach, major))
        if penalty.convex:
            ys = np.sort(np.append(diagonal * OCTANT, minor))
            xs = size_for(penalty, budget - penalty.value(ys))
        else:
            start = max(diagonal, 1e-4 * min(tip, major))
            xs = np.sort(np.append(start * (tip / start) ** np.linspace(0, 1, 41), major))[::-1]
            ys = size_for(penalty, budget - penalty.value(xs))
            xs, ys = np.append(xs[0], xs), np.append(0.0, ys)
        octant = np.column_stack([xs, ys])
    quadrant = np.vstack([octant, octant[::-1, ::-1]])
    half = np.vstack([quadrant, quadrant[::-1] * (-1, 1)])
    return np.vstack([half, -half])


class Ellipses:
    """Contours of a quadratic slice, R(w) = R(c) + ½ (w − c)ᵀ H (w − c). A singular H makes them a valley's sides."""

    def __init__(self, loss: Slice, reach: float) -> None:
        self.centre = np.asarray(loss.minimum())
        self.curvatures, self.axes = np.linalg.eigh(loss.hessian(self.centre))
        self.flat = self.curvatures <= 1e-13 * max(self.curvatures[1], 1e-300)
        self._roots = np.sqrt(np.where(self.flat, 1.0, self.curvatures))
        self._reach = reach

    def _whiten(self, point: np.ndarray) -> np.ndarray:
        """Coordinates in which the contours are circles about the origin."""
        return np.where(self.flat, 0.0, (point - self.centre) @ self.axes * self._roots)

    def _outline(self, start: np.ndarray) -> np.ndarray:
        if self.flat.any():
            side = self.axes[:, 1] * start[1] / self._roots[1]
            along = self.axes[:, 0] * self._reach
            return self.centre + np.array([side + along, side - along, -side - along, along - side, side + along])
        turn = np.array([start, [-start[1], start[0]]])
        return self.centre + CIRCLE @ (turn / self._roots @ self.axes.T)

    def through(self, point: np.ndarray) -> np.ndarray:
        return self._outline(self._whiten(point))

    def rings(self, distances: np.ndarray) -> list[np.ndarray]:
        """The contours at these distances from the centre, measured across the valley."""
        unit = self._outline(np.array([0.0, self._roots[1]])) - self.centre
        if self.flat.any():
            return [self._outline(np.array([0.0, distance * self._roots[1]])) for distance in distances]
        return list(self.centre + distances[:, None, None] * unit)

    @property
    def valley(self) -> np.ndarray | None:
        """The line of minima, where there is more than one."""
        return self.centre + np.outer([-self._reach, self._reach], self.axes[:, 0]) if self.flat.any() else None
