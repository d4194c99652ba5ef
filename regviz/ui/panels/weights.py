"""Weights: horizontal bars, each with its name and value on the left."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from regviz.scene.frame import Frame
from regviz.scene.views.weights import Backdrop, Weights
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.canvas import Canvas, elided, text_width
from regviz.ui.drawing.marks import Dots, Fill, Line, Mark, Rule
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plot import Handle

READING_WIDTH = 5.6
SMALLEST_TYPE = 0.72


@dataclass(eq=False)
class RowNames(Mark):
    """Each bar's name and value, in the gutter. Where rows are crowded the type shrinks, then rows are skipped."""

    is_text = True

    rows: list[tuple[str, str, str, bool]]
    """The name, the value, their colour, and whether the name is bold."""
    gutter: float

    def paint(self, canvas: Canvas) -> None:
        theme, left = canvas.theme, canvas.rect.left()
        room = abs(canvas.scale[1]) / (1.1 * theme.size)
        scale = min(max(room, SMALLEST_TYPE), 1.0)
        for row in range(0, len(self.rows), math.ceil(scale / room - 1e-9)):
            (name, value, colour, bold), y = self.rows[row], canvas.offset[1] - row * canvas.scale[1]
            name = elided(theme, name, self.gutter - READING_WIDTH * theme.size, scale, bold)
            canvas.text(left - self.gutter, y, name, colour, 0, scale, bold)
            canvas.text(left - 0.4 * theme.size, y, value, colour, 1, scale, bold)


def _bars(lengths: np.ndarray, half_height: float, colour: str) -> list[Mark]:
    corners = np.array([[0, -half_height], [1, -half_height], [1, half_height], [0, half_height]])
    return [Fill(corners * (length, 1) - (0, row), colour) for row, length in enumerate(lengths.tolist()) if length]


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot(movable=False)

    def draw(self, part: Weights, frame: Frame) -> None:
        plot, theme, backdrop = self.plot, self.theme, part.backdrop
        self.caption = part.caption
        names = [frame.model.names[j] for j in backdrop.features]
        widest = max(text_width(theme, name, bold=True) for name in names)
        gutter = min(widest + 1, 11 * theme.size, 0.25 * self.width()) + READING_WIDTH * theme.size
        plot.set_axes(Axis(backdrop.title, ticks=backdrop.ticks), Axis(ticks=()), left=gutter)
        padding = max(4 - len(names), 0) / 2 + 0.5
        plot.set_range(backdrop.x_range, (1 - len(names) - padding, padding))
        plot.set_still(backdrop, partial(self._still, backdrop))

        zeros = np.flatnonzero(part.zero)
        marks = _bars(part.lengths, 0.24, part.role)
        if backdrop.truth is not None:
            strokes = [[[x, 0.45 - row], [x, -0.45 - row], [np.nan, np.nan]] for row, x in enumerate(backdrop.truth)]
            marks.append(Line(np.concatenate(strokes), "ink", 2))
        rings = Dots(np.column_stack([np.zeros(len(zeros)), -zeros]), part.role, size=3, hollow=True)
        rows = [
            (name, reading, "quiet" if zero else "ink", name == frame.scene.selected)
            for name, reading, zero in zip(names, part.readings, part.zero, strict=True)
        ]
        plot.marks = [*marks, rings, RowNames(rows, gutter)]
        plot.handles = [Handle(None, partial(self._select, names), Qt.CursorShape.PointingHandCursor, click_only=True)]

    def _still(self, backdrop: Backdrop) -> list[Mark]:
        free = [] if backdrop.free is None else _bars(backdrop.free, 0.38, self.theme.tint("quiet", 0.25))
        return [*free, Rule("quiet", x=0)]

    def _select(self, names: list[str], point: np.ndarray) -> None:
        self.set("selected", names[int(np.clip(-point[1].round(), 0, len(names) - 1))])
