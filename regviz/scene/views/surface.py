"""Loss plus penalty in 3D: the bottom of J as a see-through bowl, standing over the plane of two coefficients."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.teaching.objective import Relief
from regviz.engine.teaching.projection import camera
from regviz.scene.state import State
from regviz.scene.views.objective import Plane, current_plane, describe

LEVELS = 8
RIM = 6.0
"""The bowl is cut off at this contour, counted as in the flat picture."""
BASE, TOP = -0.3, 0.7
FLOOR = -0.55
GAP = np.full((1, 3), np.nan)


@dataclass(frozen=True, eq=False)
class Surface:
    """Every array is in the page's coordinates."""

    plane: Plane
    floor: np.ndarray
    axes: tuple[np.ndarray, ...]
    rings: list[np.ndarray]
    rim: list[np.ndarray]
    mesh: np.ndarray
    creases: np.ndarray
    """The surface above the two axes."""
    plumb: np.ndarray
    """From the lowest point down to the floor."""
    caption: str


def build(state: State) -> Surface:
    plane, demo = current_plane(state), state.scene.demo
    middle, half = plane.box.mean(axis=0), 0.66 * plane.width
    nodes = middle[:, None] + half * np.linspace(-1, 1, 73)
    relief = Relief(plane.loss, state.penalty, state.lam, plane.point, nodes, plane.width)
    rim, view = plane.ring_height(RIM), camera(demo.turn, demo.tilt)[:, :2]

    def at_level(points: np.ndarray, level: np.ndarray | float) -> np.ndarray:
        return (points - middle) / half @ view[:2] + np.multiply.outer(level, view[2])

    def lifted(points: np.ndarray, height: np.ndarray | float) -> np.ndarray:
        return at_level(points, BASE + (TOP - BASE) * height / rim)

    def sections(places: np.ndarray) -> np.ndarray:
        lines = np.vstack([part for j in (0, 1) for at in places[j] for part in (relief.section(j, at, rim), GAP)])
        return lifted(lines[:, :2], lines[:, 2])

    heights = rim * (np.arange(1, LEVELS + 1) / LEVELS) ** 1.5
    rings = [[lifted(piece, height) for piece in relief.below(height)] for height in heights]
    (left, right), (near, far) = nodes[:, [0, -1]]
    return Surface(
        plane=plane,
        floor=at_level(np.array([[left, near], [right, near], [right, far], [left, far], [left, near]]), FLOOR),
        axes=(at_level(np.array([[left, 0], [right, 0]]), FLOOR), at_level(np.array([[0, near], [0, far]]), FLOOR)),
        rings=[piece for ring in rings for piece in ring],
        rim=rings[-1],
        mesh=sections(nodes[:, :: nodes.shape[1] // 12]),
        creases=sections(np.zeros((2, 1))),
        plumb=at_level(plane.point, np.array([BASE, FLOOR])),
        caption=describe(state, plane) + " Drag to turn.",
    )
