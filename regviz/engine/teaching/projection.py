"""Three dimensions on a flat page."""

import numpy as np

from regviz.engine.arrays import Floats

LIGHT = np.array([-0.45, 0.6, 0.66])
"""From above the viewer's left shoulder."""


def camera(turn: float, tilt: float) -> Floats:
    """The rotation that makes `points @ camera` into (right, up, towards the viewer).

    The viewer walks `turn` degrees round the third axis, and looks down from `tilt` degrees above the floor.
    """
    (cos_turn, cos_tilt), (sin_turn, sin_tilt) = np.cos(np.radians([turn, tilt])), np.sin(np.radians([turn, tilt]))
    right = np.array([cos_turn, sin_turn, 0.0])
    towards = np.array([sin_turn * cos_tilt, -cos_turn * cos_tilt, sin_tilt])
    return np.column_stack([right, np.cross(towards, right), towards])


def facing(facets: Floats) -> tuple[np.ndarray, Floats]:
    """The facets (in the camera's coordinates) that face the viewer, farthest first, and their light from 0 to 1."""
    normals = np.cross(facets[:, 2] - facets[:, 0], facets[:, 3] - facets[:, 1])
    front = np.flatnonzero(normals[:, 2] > 1e-12)
    front = front[np.argsort(facets[front, :, 2].sum(axis=1))]
    return front, np.clip(0.5 + 0.5 * normals[front] @ LIGHT / np.linalg.norm(normals[front], axis=1), 0, 1)
