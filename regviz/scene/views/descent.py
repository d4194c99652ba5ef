"""Descent: the steps on the loss's contours or, with one feature, on the curve of J."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.penalties import Penalty
from regviz.scene.memo import remembered
from regviz.scene.model import Model
from regviz.scene.state import Role, State, role_of
from regviz.scene.views import coefficient, geometry, iterates
from regviz.scene.views.geometry import Geometry, Landscape


@dataclass(frozen=True, eq=False)
class Descent:
    titles: tuple[str, ...]
    box: np.ndarray
    role: Role
    ground: Landscape | np.ndarray
    """The contours of R, or the curve of J."""
    sliced: bool
    points: np.ndarray
    fit: np.ndarray
    caption: str


@remembered
def _plane(model: Model, penalty: Penalty, lam: float, pair: tuple[int, ...], *, state: State) -> Geometry:
    """Kept, so that stepping and playing don't trace the contours again."""
    return geometry.build(state)


def build(state: State) -> Descent:
    steps, role = iterates.build(state), role_of(state.penalty)
    caption = "Drag the start to begin elsewhere."
    if "iterates" not in state.scene.views:
        caption = steps.caption
    if len(state.pair) == 2:
        plane = _plane(state.model, state.penalty, state.lam, state.pair, state=state)
        caption += " Only this pair moves; the rest stay as fitted." if plane.sliced else ""
        landscape = plane.panes[0].landscape
        return Descent(plane.names, plane.box, role, landscape, plane.sliced, steps.w, steps.fitted, caption)
    along, fit, x = coefficient.build(state), state.solution, steps.w[:, 0]
    curve, loss = along.curves[0], state.problem.slice(fit.w, fit.b, (0,))
    points = np.column_stack([x, loss.grid(x) + state.lam * state.penalty.value(x)])
    box = np.column_stack([steps.y_range, along.y_range])
    return Descent((steps.names[0], "J"), box, role, curve.line, False, points, curve.minimum, caption)
