"""What the pictures of a plane of coefficients share."""

import numpy as np
from PySide6.QtCore import Qt

from regviz.scene.frame import Frame
from regviz.scene.sources import Sandbox
from regviz.scene.views.objective import Plane
from regviz.ui.drawing.labels import Entry, Key, Label
from regviz.ui.drawing.marks import Mark, Rule
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plot import Handle
from regviz.ui.theme import SHAPES, Theme


def crosshair(theme: Theme) -> Mark:
    return Rule(theme.tint("quiet", 0.75), x=0, y=0)


def centre_name(centre: np.ndarray, sliced: bool, gap: float = 6.5) -> Mark:
    return Label("slice’s minimum" if sliced else "minimum of R", centre, "quiet", "N NE E NW S", gap=gap)


def fit_key(plane: Plane) -> Mark:
    return Key([Entry((plane.reading,), plane.role, SHAPES[plane.role], bold=True)])


def minimum_handles(panel: Panel, frame: Frame, at: np.ndarray | None) -> list[Handle]:
    """A handle at `at` that moves the minimum of a sandbox with one or two features."""
    data = frame.scene.data
    if at is None or not isinstance(data, Sandbox) or len(data.minimum) > 2:
        return []

    def move(point: np.ndarray) -> None:
        minimum = np.clip(point[: len(data.minimum)], -1e6, 1e6).round(2)
        panel.changed.emit({"data.minimum": tuple(minimum.tolist()), "lam": frame.lam})

    return [Handle(at, move, Qt.CursorShape.SizeAllCursor)]
