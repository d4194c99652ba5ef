"""Descent, step by step: the update in symbols and in numbers, over each coefficient's history."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt

from regviz.scene.catalog.demonstrations import STEPS
from regviz.scene.frame import Frame
from regviz.scene.views.iterates import Iterates
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.canvas import Canvas, elided, text_width
from regviz.ui.drawing.labels import Entry, Key, Label
from regviz.ui.drawing.marks import Dots, Line, Mark, Rule
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plot import Handle

ROW = 1.4


@dataclass(eq=False)
class Working(Mark):
    """Lines of "name ← sum" in the gutter above the plot, aligned at the arrow."""

    is_text = True

    rows: list[tuple[str, str, str]]
    """The name, the sum and the name's colour."""

    def paint(self, canvas: Canvas) -> None:
        theme, rect = canvas.theme, canvas.rect
        names = [elided(theme, name, rect.width() / 4, bold=True) for name, _, _ in self.rows]
        arrow = rect.left() + max(text_width(theme, name, bold=True) for name in names)
        room = rect.right() - arrow
        widest = max(text_width(theme, f" ← {text}") for _, text, _ in self.rows)
        scale = 1.0 if widest <= room else 0.8
        for k, (name, (_, text, colour)) in enumerate(zip(names, self.rows, strict=True)):
            y = rect.top() - (len(self.rows) - k - 0.2) * ROW * theme.size
            canvas.text(arrow, y, name, colour, 1, bold=True)
            canvas.text(arrow, y, elided(theme, f" ← {text}", room, scale), "ink" if k else colour, 0, scale)


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot(movable=False)
        self.plot.set_still(True, lambda: [Rule("quiet", y=0)])
        self.plot.handles = [Handle(None, self._scrub, Qt.CursorShape.SplitHCursor)]

    def draw(self, part: Iterates, frame: Frame) -> None:
        plot, theme = self.plot, self.theme
        self.caption = part.caption
        colours = [theme.feature(rank) for rank in part.ranks]
        rows = [("w", part.rule, "quiet"), *zip(part.names, part.updates, colours, strict=True)]
        plot.set_axes(Axis("step"), Axis(), top=(len(rows) + 0.4) * ROW * theme.size)
        plot.set_range((-1, STEPS + 1), part.y_range)
        marks: list[Mark] = [Working(rows)]
        if part.diverges:
            marks.append(Key([Entry(("diverges",), "alert", bold=True)], "NE"))
        for name, history, fitted, colour in zip(part.names, part.w.T, part.fitted, colours, strict=True):
            points = np.column_stack([np.arange(len(history)), history])
            if self.shows("solutions"):
                marks.append(Rule(colour, y=fitted, dashed=True))
            marks += [
                Line(points, colour, 1.4, important=True),
                Dots(points, colour, size=2.2),
                Dots(points[-1], colour, size=4.5),
                Label(name, points[[-1, 0]], colour, "NE NW SE SW", bold=True, gap=6.5),
            ]
        plot.marks = marks

    def _scrub(self, point: np.ndarray) -> None:
        self.set("demo.step", min(max(round(float(point[0])), 0), STEPS))
