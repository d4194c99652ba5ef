"""The size of a vector, and the unit balls that hold every vector of size at most 1."""

import math

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.penalties import Penalty

FACETS_ALONG = 8


def size(w: Floats, p: float) -> float:
    """‖w‖_p = (Σ|w_j|^p)^(1/p). p = 0 counts the non-zeros, and p = ∞ takes the largest |w_j|."""
    if p == 0:
        return float(np.count_nonzero(w))
    largest = float(np.abs(w).max())
    if largest == 0 or p == math.inf:
        return largest
    with np.errstate(over="ignore"):
        return float(largest * (np.abs(w / largest) ** p).sum() ** (1 / p))


def onto_unit_ball(penalty: Penalty | None, points: Floats) -> Floats:
    """Carry points from the cube max|w_j| = 1, for which None stands, to the surface Σ pen(w_j) = 1. It needs p > 0."""
    if penalty is None:
        return points
    kink, power = penalty.form
    total = np.abs(points).sum(axis=-1, keepdims=True)
    if power == 2:
        squares = (points**2).sum(axis=-1, keepdims=True)
        return 2 * points / (kink * total + np.sqrt((kink * total) ** 2 + 4 * (1 - kink) * squares))
    if power < 1:
        # Moving along rays would leave almost no points on the spikes.
        return np.sign(points) * (np.abs(points) / total) ** (1 / power)
    return points / penalty.value(points).sum(axis=-1, keepdims=True) ** (1 / power)


def cube_facets() -> Floats:
    """Quadrilaterals that tile the cube, of shape (n, 4, 3), anticlockwise from outside. None straddles a w_j = 0."""
    steps = np.arange(-FACETS_ALONG, FACETS_ALONG)
    corners = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 1, 2) + np.array(
        [[0, 0], [1, 0], [1, 1], [0, 1]]
    )
    top = np.concatenate([corners / FACETS_ALONG, np.ones((len(corners), 4, 1))], axis=-1)
    faces = np.concatenate([np.roll(top, turn, axis=-1) for turn in range(3)])
    return np.concatenate([faces, -faces[:, ::-1]])
