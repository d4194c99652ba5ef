"""Shapes on a plot. Points are (n, 2) arrays in the plot's own coordinates; widths and sizes scale with the theme."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from regviz.ui.drawing.canvas import Canvas, edges, polygon


class Mark:
    is_text: ClassVar[bool] = False
    """Text is painted after every shape, is not clipped, and can be hidden as a layer."""

    def paint(self, canvas: Canvas) -> None:
        raise NotImplementedError


@dataclass(eq=False)
class Line(Mark):
    """A row of NaN breaks it. Width 0 is a hairline. Labels keep off a line that is `important`."""

    points: np.ndarray
    colour: str
    width: float = 1.5
    dashed: bool = False
    important: bool = False

    def paint(self, canvas: Canvas) -> None:
        pixels = canvas.pixels(self.points)
        canvas.stroke(pixels, self.colour, self.width, self.dashed)
        if self.important:
            canvas.curves.append(pixels)


@dataclass(eq=False)
class Rule(Mark):
    """A line right across the plot, at the given x or y."""

    colour: str
    x: float | None = None
    y: float | None = None
    width: float = 0
    dashed: bool = False

    def paint(self, canvas: Canvas) -> None:
        rect = canvas.rect
        x, y = canvas.pixels(np.array([self.x or 0.0, self.y or 0.0]))
        if self.x is not None:
            canvas.stroke(np.array([[x, rect.top()], [x, rect.bottom()]]), self.colour, self.width, self.dashed)
        if self.y is not None:
            canvas.stroke(np.array([[rect.left(), y], [rect.right(), y]]), self.colour, self.width, self.dashed)


@dataclass(eq=False)
class Fill(Mark):
    """Its edge is not smoothed on screen, so a strong colour needs a hairline `outline` or a `Line` over it."""

    points: np.ndarray
    colour: str
    opacity: float = 1.0
    outline: str | None = None

    def paint(self, canvas: Canvas) -> None:
        if len(self.points) < 3:
            return
        painter, colour = canvas.painter, canvas.theme.colour(self.colour).toRgb()
        colour.setAlphaF(self.opacity)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, canvas.vector)
        pixels = canvas.pixels(self.points)
        shape = polygon(pixels)
        painter.drawPolygon(shape.intersected(QPolygonF(canvas.rect)) if canvas.cutting else shape)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.outline is not None:
            canvas.stroke(pixels, self.outline, 0)


@dataclass(eq=False)
class Dots(Mark):
    """Markers: "circle", "diamond", "square" or "triangle". Labels never cover one."""

    points: np.ndarray
    colour: str
    shape: str = "circle"
    size: float = 5.0
    hollow: bool = False

    def paint(self, canvas: Canvas) -> None:
        reach = 1.3 * self.size * canvas.theme.weight
        left, top, right, bottom = edges(canvas.rect)
        for x, y in canvas.pixels(self.points).reshape(-1, 2).tolist():
            if left - reach < x < right + reach and top - reach < y < bottom + reach:
                canvas.marker(x, y, self.shape, self.colour, self.size, self.hollow)
                canvas.taken.append((x - reach, y - reach, x + reach, y + reach))


@dataclass(eq=False)
class Cloud(Mark):
    """Many small see-through points, painted in one call."""

    points: np.ndarray
    colour: str
    size: float = 2.0
    opacity: float = 0.55

    def paint(self, canvas: Canvas) -> None:
        colour = canvas.theme.colour(self.colour).toRgb()
        colour.setAlphaF(self.opacity)
        pen = QPen(colour, 2 * self.size * canvas.theme.weight)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        canvas.painter.setPen(pen)
        pixels, (left, top, right, bottom) = canvas.pixels(self.points), edges(canvas.rect)
        canvas.painter.drawPoints(polygon(pixels[((pixels >= (left, top)) & (pixels <= (right, bottom))).all(axis=1)]))
