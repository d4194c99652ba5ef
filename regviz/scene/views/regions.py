"""Zero regions: where the minimum of the loss must lie for each coefficient of the fit to be exactly 0."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.teaching.zero_regions import ZeroRegion, zero_region
from regviz.errors import InputError
from regviz.scene.model import survey
from regviz.scene.state import State
from regviz.scene.views.objective import Plane, current_plane

REACH = 5
"""The regions run this many half-widths of the picture from the origin."""


@dataclass(frozen=True, eq=False)
class Regions:
    plane: Plane
    corner: np.ndarray
    """The picture runs from −corner to corner."""
    regions: tuple[ZeroRegion, ...]
    ranks: tuple[int, ...]
    wide: bool
    minimum: np.ndarray
    caption: str


def feature_ranks(state: State) -> tuple[int, ...]:
    """The pair's places among the data's largest features, which pick their colours."""
    return tuple(int(np.argmax(survey(state.model).prominent == j)) for j in state.pair)


def build(state: State) -> Regions:
    plane = current_plane(state)
    if not plane.loss.quadratic:
        raise InputError("The zero regions need a loss whose contours keep their shape as it moves. Log-loss’s don’t.")
    G = plane.loss.hessian(plane.point) / 2
    if not G.diagonal().all() or G[0, 1] ** 2 > (1 - 1e-4) * G[0, 0] * G[1, 1]:
        raise InputError("These features are collinear or constant, so the loss has no single minimum to place.")
    corner, minimum = np.abs(plane.box).max(axis=0), plane.loss.minimum()
    assert minimum is not None
    regions = tuple(zero_region(G, state.penalty, state.lam, j, REACH * float(corner.max())) for j in (0, 1))
    wide = state.penalty.makes_zeros and state.lam > 0
    return Regions(plane, corner, regions, feature_ranks(state), wide, minimum, _caption(state, plane, wide))


def _caption(state: State, plane: Plane, wide: bool) -> str:
    if state.solution.local:
        return "The bands are for the best fit on this slice; the marked fit is only a local minimum."
    if not wide:
        text = "No bands: only a minimum exactly on a line gives a zero."
    elif len(plane.zeros) == 2:
        text = "The minimum lies where the bands cross, so both coefficients are exactly 0."
    elif plane.zeros:
        text = f"The minimum lies in a band, so {plane.zeros[0]} is exactly 0."
    else:
        text = "The minimum lies outside the bands, so neither coefficient is 0."
    return text + plane.note
