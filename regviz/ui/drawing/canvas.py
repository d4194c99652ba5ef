"""A painter, with the map from a plot's coordinates to pixels."""

from functools import lru_cache

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QPolygonF

from regviz.ui.theme import Theme, font_of

# Qt's rasteriser works in fixed point, and drops or garbles shapes that reach much further than this.
FARTHEST_PIXEL = 1e6

OUTLINES = {
    "diamond": np.array([[1.3, 0], [0, 1.3], [-1.3, 0], [0, -1.3]]),
    "square": 0.92 * np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]),
    "triangle": np.array([[0, -1.25], [1.15, 0.85], [-1.15, 0.85]]),
}
_segments = PrimitiveArray(QLineF, 4)


def polygon(pixels: np.ndarray) -> QPolygonF:
    shape = create_qpolygonf(len(pixels))
    ndarray_from_qpolygonf(shape)[:] = pixels
    return shape


@lru_cache(maxsize=4096)
def _advance(text: str, pixels: int, bold: bool) -> float:
    return _metrics(pixels, bold).horizontalAdvance(text)


@lru_cache(maxsize=64)
def _metrics(pixels: int, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(font_of(pixels, bold))


def text_width(theme: Theme, text: str, scale: float = 1.0, bold: bool = False) -> float:
    return _advance(text, round(theme.size * scale), bold)


def elided(theme: Theme, text: str, width: float, scale: float = 1.0, bold: bool = False) -> str:
    if text_width(theme, text, scale, bold) <= width:
        return text
    return _metrics(round(theme.size * scale), bold).elidedText(text, Qt.TextElideMode.ElideMiddle, width)


class Canvas:
    """`vector` is set for exports, where lines are whole paths and nothing goes through a pixmap."""

    def __init__(
        self, painter: QPainter, theme: Theme, rect: QRectF, scale: np.ndarray, offset: np.ndarray, vector: bool
    ) -> None:
        self.painter = painter
        self.theme = theme
        self.rect = rect
        self.scale = scale
        self.offset = offset
        self.vector = vector
        self.texts: list[tuple[str, QRectF]] = []
        """Every text painted, and where."""
        self.taken: list[tuple[float, float, float, float]] = []
        """Boxes that a label must not cover, as left, top, right, bottom."""
        self.curves: list[np.ndarray] = []
        """Points that a label had better not cover."""

    def pixels(self, points: np.ndarray) -> np.ndarray:
        mapped = np.multiply(points, self.scale) + self.offset
        return np.minimum(np.maximum(mapped, -FARTHEST_PIXEL, out=mapped), FARTHEST_PIXEL, out=mapped)

    def stroke(self, pixels: np.ndarray, colour: str, width: float, dashed: bool = False) -> None:
        """A line through `pixels`, broken at NaN. Width 0 is a hairline, which Qt draws many times faster."""
        pen = QPen(self.theme.colour(colour), width * self.theme.weight or 1)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if dashed:
            pen.setDashPattern([3, 3.5] if width else [4, 4])
        self.painter.setPen(pen)
        if width and not dashed and not self.vector:
            # Separate segments take a third of the time of one thick path.
            ends = np.concatenate([pixels[:-1], pixels[1:]], axis=1)
            ends = ends[np.isfinite(ends[:, 0] + ends[:, 1] + ends[:, 2] + ends[:, 3])]
            if len(ends):
                _segments.resize(len(ends))
                _segments.ndarray()[:] = ends
                self.painter.drawLines(*_segments.drawargs())
            return
        start = 0
        for stop in [*np.flatnonzero(np.isnan(pixels[:, 0] + pixels[:, 1])).tolist(), len(pixels)]:
            if stop - start > 1:
                self.painter.drawPolyline(polygon(pixels[start:stop]))
            start = stop + 1

    def marker(self, x: float, y: float, shape: str, colour: str, size: float, hollow: bool = False) -> None:
        theme, painter = self.theme, self.painter
        radius = size * theme.weight
        if hollow:
            painter.setPen(QPen(theme.colour(colour), 1.5 * theme.weight))
        elif size > 3:
            painter.setPen(QPen(theme.colour("paper"), 1.2 * theme.weight))
        else:
            painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("paper" if hollow else colour))
        if shape == "circle":
            painter.drawEllipse(QPointF(x, y), radius, radius)
        else:
            painter.drawPolygon(polygon(OUTLINES[shape] * radius + (x, y)))

    def text(
        self, x: float, y: float, text: str, colour: str, align: float = 0.0, scale: float = 1.0, bold: bool = False
    ) -> QRectF:
        """Plain text, centred on `y`; `align` is the share of it that lies left of `x`."""
        width, size = text_width(self.theme, text, scale, bold), self.theme.size * scale
        self.painter.setFont(self.theme.font(scale, bold))
        self.painter.setPen(self.theme.colour(colour))
        self.painter.drawText(QPointF(x - align * width, y + 0.36 * size), text)
        box = QRectF(x - align * width, y - 0.55 * size, width, 1.1 * size)
        self.texts.append((text, box))
        return box

    def backing(self, box: QRectF) -> None:
        """Fades whatever is behind a label."""
        veil = self.theme.colour("paper").toRgb()
        veil.setAlpha(215)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(veil)
        self.painter.drawRoundedRect(box, 3, 3)
        self.taken.append((box.left(), box.top(), box.right(), box.bottom()))
