"""Bias and variance: a plot for each of two penalties, on the same scales."""

from functools import partial

import numpy as np

from regviz.scene.frame import Frame
from regviz.scene.views.tradeoff import Decomposition, Tradeoff
from regviz.scene.words import number
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.labels import Label
from regviz.ui.drawing.lambda_line import lambda_line, log_span
from regviz.ui.drawing.marks import Dots, Line, Mark, Rule
from regviz.ui.drawing.panel import Panel
from regviz.ui.theme import SHAPES


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.add_plot(movable=False)
        self.add_plot(movable=False)

    def draw(self, part: Tradeoff | str, frame: Frame) -> None:
        self.caption = part if isinstance(part, str) else part.caption
        if isinstance(part, str):
            return
        x_span, y_span = log_span(frame), (-0.02 * part.ceiling, part.ceiling)
        self.plots[1].visible = len(part.panes) > 1
        for plot, pane in zip(self.plots, part.panes, strict=False):
            plot.set_axes(Axis(frame.scene.symbol, log=True), Axis("mean squared error"))
            plot.set_range(x_span, y_span)
            plot.set_still(pane, partial(self._still, pane, part.noise))
            plot.marks, plot.handles = lambda_line(self, frame, x_span, y_span)

    def _still(self, pane: Decomposition, noise: float) -> list[Mark]:
        error, bias, variance, floor = (
            np.column_stack([pane.x, heights])
            for heights in (pane.error, pane.bias_squared, pane.variance, np.full(len(pane.x), noise))
        )
        bias_colour, variance_colour = self.theme.feature(0), self.theme.feature(1)
        return [
            Rule("quiet", y=noise, dashed=True),
            Line(bias, bias_colour, 1.8, important=True),
            Line(variance, variance_colour, 1.8, important=True),
            Line(error, pane.role, 2.8, important=True),
            Dots(pane.best, pane.role, SHAPES[pane.role]),
            Label(f"{pane.name}: test error", error[::-4], pane.role, "NW N", bold=True),
            Label("bias²", bias[::-4], bias_colour, "SW S", bold=True, gap=9),
            Label("variance", variance[::4], variance_colour, "NE SE", bold=True),
            Label("noise", floor[::-4], "quiet", "SW NW", gap=1),
            Label(number(pane.best[1]), pane.best, pane.role, "N S NE NW", bold=True, gap=10),
        ]
