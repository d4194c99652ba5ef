"""Fitted curve: the points, the truth and the polynomial."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from regviz.scene.frame import Frame
from regviz.scene.simulated import Polynomial
from regviz.scene.views.curve import Curve, Points
from regviz.scene.words import number
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.key_row import KEY_ROW_HEIGHT, KeyRow
from regviz.ui.drawing.labels import Entry
from regviz.ui.drawing.marks import Cloud, Dots, Line, Mark
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plot import Handle


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot()

    def draw(self, part: Curve, frame: Frame) -> None:
        plot, points = self.plot, part.points
        self.caption = part.caption
        plot.set_axes(Axis("x"), Axis("y"), top=KEY_ROW_HEIGHT * self.theme.size)
        plot.set_range((-1.04, 1.04), points.y_range)
        plot.set_still(points, partial(self._still, points))
        errors = [
            Entry(("training error", number(part.train_error)), "ink", "circle"),
            Entry(("test error", number(part.test_error)), self.theme.tint("quiet", 0.9), "circle"),
        ]
        plot.marks = [
            Line(part.fitted, part.role, 2.4),
            KeyRow(errors),
            Cloud(points.training, "ink", 3.8 if len(points.training) <= 50 else 2.4, 1.0),
            Dots(points.moved, "alert", size=6),
        ]
        plot.handles = [
            Handle(point, partial(self._move, index), Qt.CursorShape.SizeAllCursor)
            for index, point in enumerate(points.training)
        ]

    def _still(self, points: Points) -> list[Mark]:
        return [Cloud(points.test, "quiet", 1.7, 0.35), Line(points.truth, "quiet", 1.3, dashed=True)]

    def _move(self, index: int, point: np.ndarray) -> None:
        if self.frame is not None and isinstance(data := self.frame.scene.data, Polynomial):
            # λ is pinned, or its default would follow the data that the hand is changing.
            self.changed.emit({"data.moved": data.moving(index, *point.tolist()).moved, "lam": self.frame.lam})
