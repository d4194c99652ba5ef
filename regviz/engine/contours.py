"""Contours and curves that have no formula, such as the log-loss's, and are traced on a grid."""

from typing import Any

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.slices import LogisticSlice, Slice

# Contours are smallest around the minimum, so the nodes' spacing grows with their distance from it.
STEPS = np.sinh(np.linspace(-5, 5, 95)) / np.sinh(5)
# Each node reads every row, so with more rows than this it pays to interpolate log-loss from a coarser grid.
MANY_ROWS = 1000
# Its nodes along each axis. Multiples of 8 fill the vector registers, which saves a third of the time.
COARSE = (24, 48)
# It will do if cubics and quintics agree to this share of the height, which is about a pixel.
AGREEMENT = 0.02
# As a share of a picture's height.
HALF_PIXEL = 1e-3


def lagrange_weights(nodes: Floats, at: Floats, count: int) -> Floats:
    """The matrix that takes values at `nodes` to those at `at`, each by the polynomial through the nearest `count`."""
    nearest = np.clip(nodes.searchsorted(at) - count // 2, 0, len(nodes) - count)[:, None] + np.arange(count)
    near, same = nodes[nearest], np.eye(count, dtype=bool)
    factors = (at[:, None] - near)[:, None] / (near[:, :, None] - near[:, None] + same)
    weights = np.zeros((len(at), len(nodes)))
    np.put_along_axis(weights, nearest, np.where(same, 1.0, factors).prod(axis=2), axis=1)
    return weights


def _root_heights(values: Floats, least: float = np.inf) -> Floats:
    """√(value − least) is nearly a cone, which straight lines between nodes follow far better than a bowl."""
    return np.sqrt(values - min(least, values.min()))


def drawable_grid(loss: Slice, nodes: Floats, xs: Floats, ys: Floats) -> Floats:
    """`loss.grid(xs, ys)`, as closely as a picture shows. `nodes` span both axes, and are spaced as the loss needs."""
    for count in COARSE if isinstance(loss, LogisticSlice) and len(loss.offset) > MANY_ROWS else ():
        places = np.linspace(0, 1, count), np.linspace(0, 1, nodes.shape[1])
        across, down = (np.interp(*places, along) for along in nodes)
        known = loss.grid(across, down)
        fits = np.array([lagrange_weights(down, ys, k) @ known @ lagrange_weights(across, xs, k).T for k in (4, 6)])
        cubic, quintic = _root_heights(fits)
        if (np.abs(cubic - quintic) < AGREEMENT * (quintic + quintic.max() / 50)).all():
            return np.asarray(fits[1])
    return loss.grid(xs, ys)


def drawable_curve(loss: Slice, xs: Floats, height: float) -> Floats:
    """`loss.grid(xs)` for rising xs, as closely as a picture of this height shows."""
    if isinstance(loss, LogisticSlice) and len(loss.offset) > MANY_ROWS:
        # The curve bends most around the fit, so that is where this change of variable crowds the nodes.
        scale = (xs[-1] - xs[0]) / 10
        places = np.arcsinh((xs - loss.origin) / scale)
        series = np.polynomial.Chebyshev.interpolate(
            lambda at: loss.grid(loss.origin + scale * np.sinh(at)), COARSE[0] - 1, places[[0, -1]]
        )
        if np.abs(series.coef[-4:]).sum() < HALF_PIXEL * height:
            return np.asarray(series(places))
    return loss.grid(xs)


class GridContours:
    """From a grid that runs along and across the loss's valley, out to about `reach`, and has `focus` as a node."""

    def __init__(self, loss: LogisticSlice, focus: Floats, reach: float) -> None:
        import contourpy  # Only two-class data needs it.

        self.centre = centre = loss.minimum()
        self._focus, self._axes = focus, np.linalg.eigh(loss.hessian(focus))[1]
        turned = loss.turned(focus, self._axes)
        along, across = np.linalg.norm(turned.columns, axis=0)
        line = np.outer([-reach, reach], self._axes[:, 0])
        self.valley = centre + line if centre is not None and along <= 1e-7 * across else None
        """The line of minima, where there is more than one."""
        middle = np.zeros(2) if centre is None else np.clip((centre - focus) @ self._axes, -reach / 4, reach / 4)
        nodes = middle[:, None] + reach * STEPS
        self._nodes = xs, ys = np.sort(np.pad(nodes, [(0, 0), (0, 1)]))
        values = drawable_grid(turned, nodes, xs, ys)
        self._heights = _root_heights(values, np.inf if centre is None else loss.value(centre))
        self._contours = contourpy.contour_generator(xs, ys, self._heights, fill_type="OuterOffset")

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
