"""Contours of the log-loss over two coefficients, which have no formula and are traced on a grid."""

from typing import Any

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.slices import LogisticSlice

# Nodes along each axis. Multiples of 8 fill the vector registers, which saves a third of the time.
FINE, COARSE = 96, (24, 48)
# Each node reads every row, so with more rows than this it pays to interpolate R from a coarse grid.
MANY_ROWS = 1000
# A coarse grid will do if cubics and quintics agree to this share of the height, which is about a pixel.
AGREEMENT = 0.02


def nodes_about(middle: Floats, reach: float, count: int) -> Floats:
    """Each axis's nodes. Contours are smallest around the middle, so the spacing grows with the distance from it."""
    return middle[:, None] + reach / np.sinh(5) * np.sinh(np.linspace(-5, 5, count))


def lagrange_weights(nodes: Floats, at: Floats, count: int) -> Floats:
    """The matrix that takes values at `nodes` to those at `at`, each by the polynomial through the nearest `count`."""
    nearest = np.clip(nodes.searchsorted(at) - count // 2, 0, len(nodes) - count)[:, None] + np.arange(count)
    near, same = nodes[nearest], np.eye(count, dtype=bool)
    factors = (at[:, None] - near)[:, None] / (near[:, :, None] - near[:, None] + same)
    weights = np.zeros((len(at), len(nodes)))
    np.put_along_axis(weights, nearest, np.where(same, 1.0, factors).prod(axis=2), axis=1)
    return weights


def _heights(values: Floats, least: float) -> Floats:
    """√(R − R_min) is nearly a cone, which straight lines between nodes follow far better than a bowl."""
    return np.sqrt(np.maximum(values - least, 0.0))


class GridContours:
    """From a grid that runs along and across the loss's valley, out to about `reach`, and has `focus` as a node."""

    valley = None

    def __init__(self, loss: LogisticSlice, focus: Floats, reach: float) -> None:
        import contourpy  # Only two-class data needs it.

        self.centre = centre = loss.minimum()
        self._focus, self._axes = focus, np.linalg.eigh(loss.hessian(focus))[1]
        middle = np.zeros(2) if centre is None else np.clip((centre - focus) @ self._axes, -reach / 4, reach / 4)
        turned, least = loss.turned(focus, self._axes), np.inf if centre is None else loss.value(centre)
        self._nodes = xs, ys = np.sort(np.pad(nodes_about(middle, reach, FINE - 1), [(0, 0), (0, 1)]))
        for count in COARSE if len(loss.offset) > MANY_ROWS else ():
            across, down = nodes_about(middle, reach, count)
            known = turned.grid(across, down)
            fits = [lagrange_weights(down, ys, k) @ known @ lagrange_weights(across, xs, k).T for k in (4, 6)]
            cubic, heights = _heights(np.array(fits), min(least, known.min()))
            if (np.abs(cubic - heights) < AGREEMENT * (heights + heights.max() / 50)).all():
                break
        else:
            known = turned.grid(xs, ys)
            heights = _heights(known, min(least, known.min()))
        self._heights = heights
        self._contours = contourpy.contour_generator(xs, ys, heights, fill_type="OuterOffset")

    def _outline(self, height: float) -> Floats:
        regions: list[Any] = self._contours.filled(-1.0, height)[0]
        return self._focus + max(regions, key=len) @ self._axes.T if regions else np.empty((0, 2))

    def through(self, point: Floats) -> Floats:
        """The contour through the node nearest to `point`."""
        across, down = np.abs(self._nodes - ((point - self._focus) @ self._axes)[:, None]).argmin(axis=1)
        return self._outline(self._heights[down, across] * (1 + 1e-9))

    def rings(self, heights: Floats) -> list[Floats]:
        """The contours at these values of √(R − R_min)."""
        return [ring for height in heights if len(ring := self._outline(height))]
