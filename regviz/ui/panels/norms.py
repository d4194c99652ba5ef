"""Unit ball: the current ball over the lasso's and ridge's, and a vector to drag."""

import numpy as np
from PySide6.QtCore import Qt

from regviz.scene.catalog.demonstrations import VECTOR_REACH
from regviz.scene.frame import Frame
from regviz.scene.views.norms import Norms
from regviz.scene.words import number
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.labels import Entry, Key, Label
from regviz.ui.drawing.marks import Dots, Fill, Line, Mark
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plane import crosshair
from regviz.ui.drawing.plot import Handle


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot(equal=True)

    def draw(self, part: Norms, frame: Frame) -> None:
        plot, theme = self.plot, self.theme
        self.caption = part.caption
        plot.set_axes(Axis("w₁"), Axis("w₂"))
        plot.set_range((-3.6, 1.8), (-1.8, 1.8))
        plot.set_still(True, lambda: [crosshair(theme)])
        marks: list[Mark] = [
            Line(outline, theme.tint(role, 0.55), 1.0) for role, outline in part.references.items() if self.shows(role)
        ]
        marks += [Fill(part.ball, part.role, 0.16), Line(part.ball, part.role, 2.4, important=True)]
        plot.handles = []
        if self.shows("solutions"):
            if part.same_size is not None:
                marks.append(Line(part.same_size, part.role, 1.1, dashed=True))
            entries = [
                Entry(
                    (size.name, size.rule, f"{size.value:g}" if size.name == "L0" else number(size.value)),
                    size.role or "quiet",
                    bold=size.current,
                )
                for size in part.sizes
            ]
            marks += [
                Line(np.outer([0, 1], part.vector), "ink", 1.8),
                Dots(part.vector, "ink", size=5.5),
                Key(entries),
                Label("w", part.vector, bold=True, gap=8),
            ]
            plot.handles = [Handle(part.vector, self._move, Qt.CursorShape.SizeAllCursor)]
        plot.marks = marks

    def _move(self, point: np.ndarray) -> None:
        """In twentieths, so that a hand can reach an exact 0."""
        w1, w2 = ((20 * np.clip(point, -VECTOR_REACH, VECTOR_REACH)).round() / 20 + 0.0).tolist()
        self.changed.emit({"demo.w1": w1, "demo.w2": w2})
