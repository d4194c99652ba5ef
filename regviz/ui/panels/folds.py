"""Fold by fold: which rows each fold holds out, and the error curve that it adds. A press chooses the fold."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt

from regviz.scene.frame import Frame
from regviz.scene.views.folds import FoldsSoFar
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.labels import Label
from regviz.ui.drawing.lambda_line import lambda_line
from regviz.ui.drawing.marks import Dots, Fill, Line, Mark
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plot import Handle

DIAGRAM_SHARE = 0.4
LABELLED_UP_TO = 10


def _band(left: float, right: float, fold: int) -> np.ndarray:
    top, bottom = 0.4 - fold, -0.4 - fold
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.diagram, self.curves = self.add_plot(movable=False), self.add_plot(movable=False)

    def cells(self, area: QRectF, count: int) -> list[QRectF]:
        width = DIAGRAM_SHARE * area.width()
        return [area.adjusted(0, 0, width - area.width(), 0), area.adjusted(width + self.theme.size, 0, 0, 0)]

    def draw(self, part: FoldsSoFar | str, frame: Frame) -> None:
        self.caption = part if isinstance(part, str) else part.caption
        if isinstance(part, str):
            return
        count = len(part.edges) - 1
        numbers = tuple((-fold, str(fold + 1)) for fold in range(0, count, -(-count // 20)))
        self.diagram.set_axes(Axis("rows, sorted by fold"), Axis("fold", ticks=numbers))
        self.diagram.set_range((0, part.edges[-1]), (0.4 - count, 0.6))
        self.diagram.set_still(part, partial(self._diagram, part))
        self.diagram.handles = [Handle(None, partial(self._choose, count), Qt.CursorShape.PointingHandCursor)]

        span = float(part.x.min()), float(part.x.max())
        self.curves.set_axes(Axis(frame.scene.symbol, log=True), Axis(part.measure))
        self.curves.set_range(span, part.y_range)
        self.curves.set_still(part, partial(self._curves, part))
        self.curves.marks, self.curves.handles = lambda_line(self, frame, span, part.y_range)

    def _diagram(self, part: FoldsSoFar) -> list[Mark]:
        theme, edges, newest = self.theme, part.edges, len(part.errors) - 1
        marks: list[Mark] = []
        for fold in range(len(edges) - 1):
            training = theme.tint("quiet", 0.07 if fold > newest else 0.25)
            held_out = theme.tint(theme.feature(fold), 0.15 if fold > newest else 1.0)
            marks.append(Fill(_band(0, edges[-1], fold), training))
            marks.append(Fill(_band(edges[fold], edges[fold + 1], fold), held_out))
        if len(edges) - 1 <= LABELLED_UP_TO:
            left, right = edges[newest : newest + 2]
            rest = left / 2 if left > edges[-1] - right else (right + edges[-1]) / 2
            marks += [
                Label("score", np.array([(left + right) / 2, -newest]), sides="on", bold=True),
                Label("fit", np.array([rest, -newest]), sides="on", bold=True),
            ]
        return marks

    def _curves(self, part: FoldsSoFar) -> list[Mark]:
        theme, done = self.theme, len(part.errors)
        lines = [np.column_stack([part.x, errors]) for errors in part.errors]
        width = 1.4 if done <= LABELLED_UP_TO else 0
        marks: list[Mark] = [Line(line, theme.feature(fold), width, important=True) for fold, line in enumerate(lines)]
        if part.mean is None:
            name, colour, newest = f"fold {done}", theme.feature(done - 1), lines[-1]
            lowest = [Dots(line[line[:, 1].argmin()], theme.feature(fold), size=4) for fold, line in enumerate(lines)]
        else:
            name, colour, newest, lowest = "mean", part.role, np.column_stack([part.x, part.mean]), []
        label = Label(name, newest[-10::-4], colour, "NE NW SW SE", bold=True, gap=2)
        return [*marks, Line(newest, colour, 3, important=True), *lowest, label]

    def _choose(self, count: int, point: np.ndarray) -> None:
        self.set("experiment.folds_done", int(np.clip(1 - point[1].round(), 1, count)))
