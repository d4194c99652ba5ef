"""Unit ball in 3D: shaded facets, listed from the farthest to the nearest."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.penalties import Penalty
from regviz.engine.teaching.norms import cube_facets, onto_unit_ball
from regviz.engine.teaching.projection import camera, facing
from regviz.scene.memo import remembered
from regviz.scene.model import Model
from regviz.scene.state import Role, State
from regviz.scene.views.norms import ball_penalty, ball_role

AXIS_LENGTH = 1.55
CUBE = cube_facets()
# The sides of facets that lie in a plane w_j = 0.
SEAMS = ((CUBE == 0) & (np.roll(CUBE, -1, axis=1) == 0)).any(axis=2)


@dataclass(frozen=True, eq=False)
class Spoke:
    """Half an axis, from the ball's surface outwards."""

    name: str
    line: np.ndarray
    in_front: bool


@dataclass(frozen=True, eq=False)
class Solid:
    role: Role
    facets: np.ndarray
    light: np.ndarray
    seams: np.ndarray
    """For each side of each facet, whether some coordinate is 0 all along it."""
    skeleton: np.ndarray
    """The parts of the three axes that belong to the ball, which is all that is left of it as p nears 0."""
    spokes: tuple[Spoke, ...]
    caption: str


def build(state: State) -> Solid:
    return _solid(state.model, ball_penalty(state.scene), state.scene.demo.turn, state.scene.demo.tilt)


@remembered
def _solid(model: Model, penalty: Penalty | None, turn: float, tilt: float) -> Solid:
    view, counts = camera(turn, tilt), penalty == Penalty(0.0)
    facets = (CUBE[:0] if counts else onto_unit_ball(penalty, CUBE)) @ view
    front, light = facing(facets)
    # An axis whose end is behind the ball goes unnamed.
    covered = (facets[..., :2] @ view[:, :2].T).max(axis=(0, 1), initial=0) > AXIS_LENGTH * (1 - view[:, 2] ** 2)
    names = np.where(covered & (view[:, 2] < 0), "", ["w₁", "w₂", "w₃"]).tolist()
    spokes = tuple(
        Spoke(name if sign > 0 else "", np.outer([sign, sign * AXIS_LENGTH], axis[:2]), sign * axis[2] > 0)
        for name, axis in zip(names, view, strict=True)
        for sign in (1, -1)
    )
    ends = np.array([-1, 1, np.nan]) * (AXIS_LENGTH if counts else 1)
    skeleton = np.vstack([np.outer(ends, axis[:2]) for axis in view])
    return Solid(ball_role(penalty), facets[front, :, :2], light, SEAMS[front], skeleton, spokes, _caption(penalty))


def _caption(penalty: Penalty | None) -> str:
    if penalty is None:
        text = "A cube. At its corners no coordinate is 0."
    elif penalty == Penalty(0.0):
        text = "The three axes, and nothing between them."
    elif penalty.makes_zeros:
        shape = "An octahedron" if penalty.is_lasso else "A swollen octahedron" if penalty.convex else "A star"
        text = f"{shape}: one zero on an edge, two at a tip."
    else:
        text = f"{'A sphere' if penalty.is_ridge else 'Smooth'}: no edge where a coordinate is 0."
    return f"{text} Drag to turn."
