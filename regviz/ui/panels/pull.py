"""Penalties: pen(w) in one plot, and its derivative in the next."""

from functools import partial

import numpy as np

from regviz.scene.frame import Frame
from regviz.scene.views.pull import REACH, Pull, Shape
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.labels import Label
from regviz.ui.drawing.marks import Dots, Line, Mark
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plane import crosshair


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        for title, span in (("penalty", (-0.15, 2.0)), ("its derivative", (-3.0, 3.0))):
            plot = self.add_plot()
            plot.set_axes(Axis("w"), Axis(title))
            plot.set_range((-REACH, REACH), span)

    def draw(self, part: Pull, frame: Frame) -> None:
        self.caption = part.caption
        self.plots[1].visible = self.shows("slopes")
        shapes = [shape for shape in reversed(part.shapes) if self.shows(shape.role)]
        for side, plot in enumerate(self.plots):
            plot.set_still(frame.scene.penalty, partial(self._marks, shapes, side))

    def _marks(self, shapes: list[Shape], side: int) -> list[Mark]:
        marks: list[Mark] = [crosshair(self.theme)]
        for shape in shapes:
            line = shape.derivative if side else shape.value
            marks.append(Line(line, shape.role, 2.4 if shape.current else 1.7, important=True))
            if shape.counts and not side:
                marks += [Dots(np.array([0, 1]), shape.role, size=4, hollow=True), Dots(np.zeros(2), shape.role)]
            places = line[np.searchsorted(shape.value[:, 0], [1.3, 1.15, -1.3, -1.15, 0.7])]
            marks.append(Label(shape.names[side], places, shape.role, "SE NW NE SW", bold=True, gap=2))
        return marks
