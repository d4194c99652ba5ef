"""Loss plus penalty: the contours of J over two coefficients, whose lowest point is the fit."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.slices import Slice
from regviz.engine.teaching.objective import Relief
from regviz.errors import InputError
from regviz.scene.state import Role, State, is_zero, role_of
from regviz.scene.views.geometry import frame_box
from regviz.scene.words import number

RINGS = 10
# The grid is finest around the fit, where the contours are smallest.
STEPS = np.sinh(np.linspace(-3.2, 3.2, 129)) / np.sinh(3.2)


@dataclass(frozen=True, eq=False)
class Plane:
    """The current pair of coefficients, with the rest held at the fit."""

    names: tuple[str, ...]
    box: np.ndarray
    loss: Slice
    role: Role
    point: np.ndarray
    reading: str
    zeros: tuple[str, ...]
    sliced: bool

    @property
    def note(self) -> str:
        return " A slice: the rest stay as fitted." if self.sliced else ""

    @property
    def width(self) -> float:
        return float(np.ptp(self.box, axis=0).max())

    def ring_height(self, count: float) -> float:
        """How far the loss alone climbs in `count` even steps across its valley."""
        curvature = float(np.linalg.eigvalsh(self.loss.hessian(self.point))[-1]) if self.loss.quadratic else 0.0
        return count**2 * (curvature / 2 * (self.width / 14) ** 2 or 0.002 * self.width)


@dataclass(frozen=True, eq=False)
class Objective:
    plane: Plane
    rings: list[list[np.ndarray]]
    """Each contour's separate pieces, the lowest contour first."""
    centre: np.ndarray | None
    caption: str


def current_plane(state: State) -> Plane:
    if len(state.pair) < 2:
        raise InputError("This view needs two features, and this data has one.")
    fit, pair, names = state.solution, state.pair, state.model.names
    whole = len(names) == 2 and state.problem.loss == "squared"
    return Plane(
        names=tuple(names[j] for j in pair),
        box=frame_box(state.model, pair),
        loss=state.problem.slice(fit.w, fit.b, pair),
        role=role_of(state.penalty),
        point=fit.w[list(pair)],
        reading="w = ({}, {})".format(*("tiny" if fit.tiny[j] else number(fit.w[j]) for j in pair)),
        zeros=tuple(names[j] for j in pair if is_zero(fit)[j]),
        sliced=not whole,
    )


def build(state: State) -> Objective:
    plane = current_plane(state)
    offsets = 2.5 * plane.width * STEPS
    relief = Relief(plane.loss, state.penalty, state.lam, plane.point, plane.point[:, None] + offsets, plane.width)
    rings = [relief.below(plane.ring_height(k)) for k in range(1, RINGS + 1)]
    return Objective(plane, rings, plane.loss.minimum(), describe(state, plane))


def describe(state: State, plane: Plane) -> str:
    if not state.solution.finite:
        return "The classes are separable, so J falls for ever and has no lowest point. A far point is marked."
    if state.lam == 0:
        text = f"At {state.scene.symbol} = 0, J is the loss itself."
    elif not state.penalty.makes_zeros:
        text = "This penalty is smooth, so J has no crease to hold its lowest point on an axis."
    else:
        groove, grooves = ("crease", "creases") if state.penalty.convex else ("trench", "trenches")
        places = (
            f"off the {grooves} along the axes",
            f"in the {groove} where {''.join(plane.zeros)} = 0",
            f"at the origin, where the two {grooves} cross",
        )
        text = f"The {'marked' if state.solution.local else 'lowest'} point of J lies {places[len(plane.zeros)]}."
    return text + plane.note
