"""Descent: the steps taken so far, from a start that can be dragged."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from regviz.scene.frame import Frame
from regviz.scene.views.descent import Descent
from regviz.scene.views.geometry import Landscape
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.labels import Label
from regviz.ui.drawing.marks import Dots, Line, Mark, Rule
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plane import centre_name, crosshair
from regviz.ui.drawing.plot import Handle
from regviz.ui.panels.geometry import landscape_marks
from regviz.ui.theme import SHAPES


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.add_plot(equal=True)
        self.add_plot()

    def draw(self, part: Descent, frame: Frame) -> None:
        self.caption = part.caption
        ground, points = part.ground, part.points
        plot, other = self.plots if isinstance(ground, Landscape) else self.plots[::-1]
        plot.visible, other.visible = True, False
        plot.set_axes(Axis(part.titles[0]), Axis(part.titles[1]))
        plot.set_range(*map(tuple, part.box.T))
        marks: list[Mark] = []
        labels: list[Mark] = [Label("start", points[0], gap=7)]
        if isinstance(ground, Landscape):
            plot.set_still(ground, partial(self._contours, ground))
        else:
            plot.set_still(True, lambda: [Rule("rule", x=0)])
            marks.append(Line(ground, part.role, 2.0, important=True))
        if self.shows("solutions"):
            marks.append(Dots(part.fit, part.role, SHAPES[part.role], 7))
            labels.append(Label("the fit", part.fit, part.role, "SE S SW E NE", bold=True, gap=10))
        marks += [
            Line(points, "ink", 1.1 if isinstance(ground, Landscape) else 0, important=True),
            Dots(points, "ink", size=2.2),
            Dots(points[0], "ink", "square", 4.5, hollow=True),
            Dots(points[-1], "ink", size=4.2),
        ]
        if isinstance(ground, Landscape) and ground.centre is not None and self.shows("contours"):
            labels.append(centre_name(ground.centre, part.sliced, gap=10))
        plot.marks = marks + labels
        plot.handles = [Handle(points[0], self._move_start, Qt.CursorShape.SizeAllCursor)]

    def _contours(self, landscape: Landscape) -> list[Mark]:
        if not self.shows("contours"):
            return [crosshair(self.theme)]
        centre = [] if landscape.centre is None else [Dots(landscape.centre, "ink", size=4, hollow=True)]
        return [*landscape_marks(landscape, self.theme), crosshair(self.theme), *centre]

    def _move_start(self, point: np.ndarray) -> None:
        self.set("demo.start", tuple(float(f"{value:.3g}") for value in np.clip(point, -1e6, 1e6)))
