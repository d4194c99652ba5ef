"""What the 3D views share: a plot that turns under the pointer, and shaded facets."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPen

from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.canvas import Canvas, polygon
from regviz.ui.drawing.labels import Label
from regviz.ui.drawing.marks import Mark
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plot import Handle

DEGREES_PER_PIXEL = 0.45
SHADES = 64


def axis_name(name: str, line: np.ndarray) -> Mark:
    """A label beyond the end of `line`."""
    right, up = line[1] - line[0]
    side = ("N" if up > 0 else "S") if abs(up) > abs(right) else "E" if right > 0 else "W"
    return Label(name, line[1], "quiet", f"{side} E W NW NE", gap=3)


class SpacePanel(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot(equal=True, movable=False)
        self.plot.set_axes(Axis(ticks=()), Axis(ticks=()))
        self.plot.handles = [Handle(None, self._turn)]
        self._grip: np.ndarray | None = None
        self.gesture.connect(self._release_grip)

    def _release_grip(self) -> None:
        self._grip = None

    def _turn(self, point: np.ndarray) -> None:
        assert self.frame is not None
        demo, swing = self.frame.scene.demo, self.plot.to_pixels(point) * (-DEGREES_PER_PIXEL, DEGREES_PER_PIXEL)
        if self._grip is None:
            self._grip = np.array([demo.turn, demo.tilt]) - swing
            return
        turn, tilt = (self._grip + swing).round().tolist()
        self.changed.emit({"demo.turn": (turn + 180) % 360 - 180, "demo.tilt": min(max(tilt, -90), 90)})


@dataclass(eq=False)
class Facets(Mark):
    """Quadrilaterals, painted in order. `light` is from 0 to 1, and the sides flagged in `seams` are inked."""

    corners: np.ndarray
    light: np.ndarray
    seams: np.ndarray
    colour: str

    def paint(self, canvas: Canvas) -> None:
        painter, theme = canvas.painter, canvas.theme
        light = self.light if theme.dark else 1 - self.light
        strengths = 0.12 + 0.8 * light**2 if theme.dark else 0.14 + 0.85 * light**0.75
        seam = QPen(theme.colour(self.colour), 1.8 * theme.weight)
        for corners, strength, sides in zip(
            canvas.pixels(self.corners), (strengths * SHADES).round().tolist(), self.seams.tolist(), strict=True
        ):
            shade = theme.colour(theme.tint(self.colour, strength / SHADES))
            painter.setPen(shade)  # An outline closes the cracks that smoothing leaves between neighbours.
            painter.setBrush(shade)
            painter.drawPolygon(polygon(corners))
            if any(sides):
                painter.setPen(seam)
                painter.drawLines([QLineF(*corners[k], *corners[(k + 1) % 4]) for k in range(4) if sides[k]])
