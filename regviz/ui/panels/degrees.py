"""Error by degree: a press or a drag chooses the degree."""

import numpy as np
from PySide6.QtCore import Qt

from regviz.scene.frame import Frame
from regviz.scene.simulated import MAX_DEGREE, Polynomial
from regviz.scene.views.errors import Errors
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.marks import Dots, Line, Mark, Rule
from regviz.ui.drawing.plot import Handle
from regviz.ui.panels import errors

DEGREES = Axis("degree", ticks=tuple((degree, str(degree)) for degree in range(1, MAX_DEGREE + 1, 2)))


class View(errors.View):
    def draw(self, part: Errors, frame: Frame) -> None:
        degree = len(frame.model.names)
        now = self.lay_out(part, DEGREES, (0.5, MAX_DEGREE + 0.5), degree)
        self.plot.marks = [Rule("quiet", x=degree, width=1.2), *now]
        self.plot.handles = [Handle(None, self._choose, Qt.CursorShape.SplitHCursor)]

    def lines(self, part: Errors) -> list[Mark]:
        lines = super().lines(part)
        return [*lines, *(Dots(line.points, line.colour, size=2.8) for line in lines if isinstance(line, Line))]

    def _choose(self, point: np.ndarray) -> None:
        if self.frame is not None and isinstance(self.frame.scene.data, Polynomial):
            self.set("data.degree", int(np.clip(point[0].round(), 1, MAX_DEGREE)))
