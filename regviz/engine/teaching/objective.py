"""J = R + λ·pen over two coefficients, as a landscape; and the same problem with a budget in place of λ."""

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.contours import drawable_grid
from regviz.engine.geometry import size_for
from regviz.engine.penalties import Penalty
from regviz.engine.slices import Slice

# Nodes that close in on an axis, where the penalty has its crease, cusp or step.
NEAR_AXIS = np.array([0, 1e-9, 1e-4, 6e-4, 2e-3, 5e-3, 0.011, 0.02])


class Relief:
    """J on a grid that has both axes and `lowest` among its nodes. Heights are measured from the lowest node."""

    def __init__(self, loss: Slice, penalty: Penalty, lam: float, lowest: Floats, nodes: Floats, width: float) -> None:
        import contourpy  # A launch doesn't need it.

        near = width * np.concatenate([-NEAR_AXIS, NEAR_AXIS])
        self.xs, self.ys = (
            np.unique(np.clip(np.concatenate([along, near, [at]]), along[0], along[-1]))
            for along, at in zip(nodes, lowest, strict=True)
        )
        values = drawable_grid(loss, nodes, self.xs, self.ys)
        values += lam * (penalty.value(self.xs) + penalty.value(self.ys)[:, None])
        self.heights = values - values.min()
        # As for the loss alone, linear interpolation follows the root of the height best.
        self._contours = contourpy.contour_generator(self.xs, self.ys, np.sqrt(self.heights), fill_type="OuterOffset")

    def below(self, height: float) -> list[Floats]:
        """The outline of each separate piece of {w : J(w) − min J ≤ height}."""
        pieces, offsets = self._contours.filled(-1.0, height**0.5)[:2]
        return [np.asarray(piece)[: np.asarray(ends)[1]] for piece, ends in zip(pieces, offsets, strict=True)]

    def section(self, axis: int, at: float, rim: float) -> Floats:
        """(w₁, w₂, height) along the grid line nearest to w[axis] = at. Rows of NaN stand for the parts above `rim`."""
        across, along = (self.xs, self.ys) if axis == 0 else (self.ys, self.xs)
        line = np.abs(across - at).argmin()
        roots, top = np.sqrt(self.heights[:, line] if axis == 0 else self.heights[line]), rim**0.5
        k = np.flatnonzero((roots[:-1] > top) != (roots[1:] > top))
        crossings = along[k] + (along[k + 1] - along[k]) * (top - roots[k]) / (roots[k + 1] - roots[k])
        along, roots = np.insert(along, k + 1, crossings), np.insert(roots, k + 1, top)
        points = np.column_stack([np.full(len(along), across[line]), along, roots**2])
        above = roots > top
        points[above] = np.nan
        return points[~above | ~np.roll(above, 1)][:, [axis, 1 - axis, 2]]


def least_loss_on_ball(loss: Slice, penalty: Penalty, budget: float) -> float:
    """min R(w) subject to pen(w₁) + pen(w₂) = budget, for a quadratic R and p > 0, by a search along the edge."""
    origin = np.zeros(2)
    slope, curvature = loss.gradient(origin), loss.hessian(origin)
    signs = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])[:, None]
    centres, spread = np.full((4, 1), 0.5), np.linspace(-0.5, 0.5, 65)
    for zoom in (1, 1 / 32, 1 / 1024):
        shares = np.clip(centres + zoom * spread, 0, 1)
        w = signs * np.minimum(size_for(penalty, budget * np.stack([shares, 1 - shares], axis=-1)), 1e100)
        rise = (w * (slope + 0.5 * w @ curvature)).sum(axis=-1)
        centres = np.take_along_axis(shares, rise.argmin(axis=1)[:, None], axis=1)
    return loss.value(origin) + float(rise.min())
