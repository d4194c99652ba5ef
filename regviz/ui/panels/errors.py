"""Training and test error: two lines against λ, and the current fit on each."""

from functools import partial

import numpy as np

from regviz.scene.frame import Frame
from regviz.scene.held_out import height_of
from regviz.scene.model import Span
from regviz.scene.views.errors import Errors
from regviz.scene.words import number
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.key_row import KEY_ROW_HEIGHT, KeyRow
from regviz.ui.drawing.labels import Entry
from regviz.ui.drawing.lambda_line import lambda_line, log_span, position_of
from regviz.ui.drawing.marks import Dots, Line, Mark
from regviz.ui.drawing.panel import Panel


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot(movable=False)

    def draw(self, part: Errors, frame: Frame) -> None:
        span = log_span(frame)
        line, self.plot.handles = lambda_line(self, frame, span, part.curves.y_range)
        now = self.lay_out(part, Axis(frame.scene.symbol, log=True), span, position_of(frame.lam, span))
        self.plot.marks = [line[0], *now, line[1]]

    def lay_out(self, part: Errors, horizontal: Axis, span: Span, x: float) -> list[Mark]:
        """Sets up the axes and the curves, and returns the marks of the current fit, which is at `x`."""
        curves = part.curves
        self.caption = part.caption
        self.plot.set_axes(horizontal, Axis(curves.measure, log=True), top=KEY_ROW_HEIGHT * self.theme.size)
        self.plot.set_range(span, curves.y_range)
        self.plot.set_still((curves, part.role), partial(self.lines, part))
        key = [
            Entry(("training error", number(part.train)), "ink", "line"),
            Entry(("test error", number(part.test)), part.role, "line"),
        ]
        train, test = np.array([x, height_of(part.train)]), np.array([x, height_of(part.test)])
        return [Dots(train, "ink"), Dots(test, part.role), KeyRow(key)]

    def lines(self, part: Errors) -> list[Mark]:
        curves = part.curves
        return [
            Line(np.column_stack([curves.x, curves.train]), "ink", 2, important=True),
            Line(np.column_stack([curves.x, curves.test]), part.role, 2.4, important=True),
        ]
