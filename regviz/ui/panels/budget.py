"""Budget: t against λ, with the budgets that no λ gives shaded."""

from functools import partial

import numpy as np

from regviz.scene.frame import Frame
from regviz.scene.views.budget import Budget
from regviz.scene.words import number
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.labels import Label
from regviz.ui.drawing.lambda_line import lambda_line, log_span, position_of
from regviz.ui.drawing.marks import Dots, Fill, Line, Mark, Rule
from regviz.ui.drawing.panel import Panel
from regviz.ui.theme import SHAPES


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot(movable=False)

    def draw(self, part: Budget, frame: Frame) -> None:
        plot, x_span, y_span = self.plot, log_span(frame), (-0.05 * part.most, 1.12 * part.most)
        self.caption = part.caption
        plot.set_axes(Axis(frame.scene.symbol, log=True), Axis("budget t"))
        plot.set_range(x_span, y_span)
        plot.set_still(part.spending, partial(self._curve, part, x_span))
        line, plot.handles = lambda_line(self, frame, x_span, y_span)
        point = np.array([position_of(frame.lam, x_span), part.budget])
        plot.marks = [
            *line,
            Dots(point, part.role, SHAPES[part.role], 6),
            Label(f"t = {number(part.budget)}", point, part.role, "NE SW NW SE", bold=True, gap=8),
        ]

    def _curve(self, part: Budget, x_span: tuple[float, float]) -> list[Mark]:
        marks: list[Mark] = []
        left, right = x_span
        for low, high in part.spending.skipped:
            marks.append(Fill(np.array([[left, low], [right, low], [right, high], [left, high]]), "loss", 0.12))
        return [*marks, Rule("rule", y=0), Line(part.line, part.role, 2.4, important=True)]
