"""The target against the selected feature, refitted alone: a fit that can be drawn as a line through the rows."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.penalties import Penalty
from regviz.engine.solver import Solver
from regviz.errors import InputError
from regviz.scene.memo import remembered
from regviz.scene.model import Model, Span
from regviz.scene.state import Role, State, role_of

MAX_DRAWN = 600


@dataclass(frozen=True, eq=False)
class Scatter:
    """Training rows in their own units."""

    names: tuple[str, str]
    points: np.ndarray
    x_range: Span
    y_range: Span


@dataclass(frozen=True, eq=False)
class RightAndWrong:
    """Two lines through a scatter, each with a name and a reading: regviz's way, and the mistake."""

    scatter: Scatter
    highlighted: np.ndarray | None
    role: Role
    right: np.ndarray
    wrong: np.ndarray
    names: tuple[str, str]
    measure: str
    readings: tuple[float, float]
    caption: str


@dataclass(frozen=True, eq=False)
class LoneFit:
    """prediction = y_mean + slope · (x − x_mean)"""

    x_mean: float
    y_mean: float
    slope: float
    role: Role

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.y_mean + self.slope * (x - self.x_mean)


def lone_fit(state: State) -> LoneFit:
    if state.rows.loss != "squared":
        raise InputError("This view draws a line through the rows, so it needs a numeric target.")
    j, scaling = state.selected, state.problem.scaling
    w = _solver(state.model, j, state.penalty).at(state.lam).w[0]
    slope = float(w * scaling.y_scale / scaling.x_scale[j])
    return LoneFit(float(scaling.x_mean[j]), scaling.y_mean, slope, role_of(state.penalty))


@remembered
def _solver(model: Model, j: int, penalty: Penalty) -> Solver:
    return Solver(model.problem.restrict(np.array([j])), penalty)


def pairs(model: Model, j: int, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """(feature, target) for each row, with gaps filled as the fit fills them."""
    return np.column_stack([np.where(np.isnan(X[:, j]), model.problem.scaling.x_mean[j], X[:, j]), y])


def thinned(points: np.ndarray) -> np.ndarray:
    return points[:: -(-len(points) // MAX_DRAWN)]


def padded(values: np.ndarray, above: float = 0.05) -> Span:
    low, high = float(values.min()), float(values.max())
    room = max(high - low, 1e-6 * abs(high)) or 1.0
    return low - 0.05 * room, high + above * room


@remembered
def scatter(model: Model, j: int, shift: float = 0.0, with_zero: bool = False) -> Scatter:
    """`shift` is added to the target. The ranges leave room for a key on top."""
    assert model.rows is not None
    rows = model.rows
    points = pairs(model, j, thinned(rows.X), thinned(rows.y) + shift)
    held = np.vstack([points, pairs(model, j, rows.test_X, rows.test_y + shift)])
    heights = np.append(held[:, 1], 0.0) if with_zero else held[:, 1]
    return Scatter((model.names[j], rows.target), points, padded(held[:, 0]), padded(heights, 0.25))
