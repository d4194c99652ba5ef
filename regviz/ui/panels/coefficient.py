"""One coefficient: R(x) and each penalised curve, their minima, and the slopes at the kink."""

import numpy as np
from PySide6.QtCore import Qt

from regviz.scene.frame import Frame
from regviz.scene.sources import Sandbox
from regviz.scene.views.coefficient import Coefficient, Curve
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.labels import Entry, Key, Label
from regviz.ui.drawing.marks import Dots, Line, Mark, Rule
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plot import Handle
from regviz.ui.theme import SHAPES


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot()

    def draw(self, part: Coefficient, frame: Frame) -> None:
        plot, data = self.plot, frame.scene.data
        self.caption = part.caption
        plot.set_axes(Axis(part.axis_title), Axis())
        plot.set_range(part.x_range, part.y_range)
        plot.set_still(True, lambda: [Rule("rule", x=0)])
        curves = [curve for curve in reversed(part.curves) if self.shows(curve.role)]
        thin = any(curve.role == "other" for curve in curves)
        marks: list[Mark] = [Line(part.loss, "loss", 1.5, important=True)]
        for curve in curves:
            marks.append(Line(curve.line, curve.role, 2.4 if curve.current else 1.1 if thin else 1.7, important=True))
        slope_lines, slope_labels = self._slopes(part)
        marks += slope_lines
        if part.loss_minimum is not None:
            marks.append(Dots(part.loss_minimum, "ink", size=3.5, hollow=True))
        for curve in curves:
            if curve.hole is not None:
                marks.append(Dots(curve.hole, curve.role, size=3, hollow=True))
                marks.append(Dots(np.array([0, part.at_zero]), curve.role, size=3))
        if self.shows("solutions"):
            marks += [
                Dots(curve.minimum, curve.role, SHAPES[curve.role], 6 if curve.current else 4.6) for curve in curves
            ]
            # The range leans to the side of the minimum, so the curves are higher on the other.
            corners = "SW SE N" if sum(part.x_range) >= 0 else "SE SW N"
            marks.append(Key([self._entry(curve) for curve in reversed(curves)], corners))
        marks += slope_labels
        marks.append(Label("R(x)", _along(part.loss, part), "loss", sides="SE SW", bold=True, gap=1))
        marks += [
            Label(curve.formula, _along(curve.line, part), curve.role, sides="NW SE NE SW", bold=True, gap=1)
            for curve in reversed(curves)
        ]
        plot.marks = marks
        plot.focus = part.curves[0].minimum
        plot.handles = []
        if isinstance(data, Sandbox) and len(data.minimum) == 1 and part.loss_minimum is not None:
            plot.handles = [Handle(part.loss_minimum, self._move_minimum, Qt.CursorShape.SizeHorCursor)]

    def _move_minimum(self, point: np.ndarray) -> None:
        self.set("data.minimum", (round(float(np.clip(point[0], -1e6, 1e6)), 2),))

    def _entry(self, curve: Curve) -> Entry:
        return Entry((curve.reading,), curve.role, SHAPES[curve.role], bold=curve.current)

    def _slopes(self, part: Coefficient) -> tuple[list[Mark], list[Mark]]:
        """A tangent on each side of zero. Both lead uphill exactly when zero is the minimum."""
        lines: list[Mark] = []
        labels: list[Mark] = []
        if self.shows("slopes") and self.shows(part.kink_role):
            width, height = np.ptp(part.x_range), np.ptp(part.y_range)
            for side, (slope, text) in zip((-1, 1), part.slopes, strict=True):
                run = side / np.hypot(1 / (0.2 * width), slope / (0.42 * height))
                ends = np.array([[0, part.at_zero], [run, part.at_zero + slope * run]])
                lines.append(Line(np.linspace(ends[0], ends[1], 8), "ink", 1.1, dashed=True, important=True))
                labels.append(Label(text, ends[1], sides="E SE NE S N" if side > 0 else "W SW NW S N", gap=2))
        return lines, labels


def _along(line: np.ndarray, part: Coefficient) -> np.ndarray:
    """Places for a curve's name: high on its right branch, or failing that on its left."""
    high = part.y_range[1]
    seen = line[(line[:, 1] < high) & (line[:, 0] > part.x_range[0]) & (line[:, 0] < part.x_range[1])]
    return seen[np.array([-2, -3, -5, 2, 4, -8]) % len(seen)] if len(seen) else seen
