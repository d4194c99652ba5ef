"""A painter, with the map from a plot's coordinates to pixels."""

from functools import lru_cache

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QPolygonF, QStaticText

from regviz.ui.theme import Theme, font_of

# Qt's rasteriser works in fixed point, and drops or garbles shapes that reach much further than this.
FARTHEST_PIXEL = 1e6

OUTLINES = {
    "diamond": np.array([[1.3, 0], [0, 1.3], [-1.3, 0], [0, -1.3]]),
    "square": 0.92 * np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]),
    "triangle": np.array([[0, -1.25], [1.15, 0.85], [-1.15, 0.85]]),
}
DASH = [3, 3.5]
_ONES = np.ones(4)
_lines = PrimitiveArray(QLineF, 4)


@lru_cache(maxsize=512)
def _scratch(size: int) -> tuple[QPolygonF, np.ndarray]:
    shape = create_qpolygonf(size)
    return shape, ndarray_from_qpolygonf(shape)


def polygon(pixels: np.ndarray) -> QPolygonF:
    """To be painted at once: the next call may reuse it."""
    if not len(pixels):
        return QPolygonF()
    shape, points = _scratch(len(pixels)) if len(pixels) < 2000 else _scratch.__wrapped__(len(pixels))
    points[:] = pixels
    return shape


@lru_cache(maxsize=1024)
def pen_of(theme: Theme, colour: str, width: float, dashed: bool = False) -> QPen:
    """Width 0 is a hairline, which Qt draws many times faster."""
    pen = QPen(theme.colour(colour), width * theme.weight or 1)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if dashed:
        pen.setDashPattern(DASH if width else [4, 4])
    return pen


def edges(rect: QRectF) -> tuple[float, float, float, float]:
    return rect.left(), rect.top(), rect.right(), rect.bottom()


def _pieces(pixels: np.ndarray) -> list[np.ndarray]:
    gaps = np.isnan(pixels[:, 0] + pixels[:, 1])
    if not gaps.any():
        return [pixels] if len(pixels) > 1 else []
    stops = [*np.flatnonzero(gaps).tolist(), len(pixels)]
    return [pixels[start + 1 : stop] for start, stop in zip([-1, *stops], stops, strict=False) if stop - start > 2]


def _cut(line: np.ndarray, rect: QRectF) -> np.ndarray:
    """The parts of `line` within `rect`, with NaN between them (Liang and Barsky's method)."""
    starts, steps = line[:-1], line[1:] - line[:-1]
    with np.errstate(divide="ignore", invalid="ignore"):
        crossings = (np.reshape(edges(rect.adjusted(-1, -1, 1, 1)), (2, 1, 2)) - starts) / steps
        enter, leave = (
            np.maximum(crossings.min(axis=0).max(axis=1), 0),
            np.minimum(crossings.max(axis=0).min(axis=1), 1),
        )
        ends = np.stack(
            [np.full_like(starts, np.nan), starts + enter[:, None] * steps, starts + leave[:, None] * steps], 1
        )
    seen = enter <= leave
    carries_on = np.concatenate([[False], seen[:-1] & (leave[:-1] == 1)])
    return ends[np.column_stack([seen & ~carries_on, seen & ~carries_on, seen])] if len(starts) else line


def _dashes(line: np.ndarray, width: float) -> np.ndarray | None:
    """Straight dashes along `line`, as rows of x₁, y₁, x₂, y₂; None if there would be too many."""
    along = np.concatenate([[0.0], np.hypot(*(line[1:] - line[:-1]).T).cumsum()])
    if along[-1] > 20_000:
        return None
    ends = (np.arange(0, along[-1], sum(DASH) * width)[:, None] + np.array([0, DASH[0] * width])).ravel()
    return np.column_stack([np.interp(ends, along, line[:, 0]), np.interp(ends, along, line[:, 1])]).reshape(-1, 4)


@lru_cache(maxsize=1024)
def _laid_out(text: str, pixels: int, bold: bool) -> tuple[QStaticText, float]:
    """The text, shaped once, and its ascent."""
    shaped = QStaticText(text)
    shaped.setTextFormat(Qt.TextFormat.PlainText)
    return shaped, _metrics(pixels, bold).ascent()


@lru_cache(maxsize=4096)
def _advance(text: str, pixels: int, bold: bool) -> float:
    return _metrics(pixels, bold).horizontalAdvance(text)


@lru_cache(maxsize=64)
def _metrics(pixels: int, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(font_of(pixels, bold))


def text_width(theme: Theme, text: str, scale: float = 1.0, bold: bool = False) -> float:
    return _advance(text, round(theme.size * scale), bold)


def elided(
    theme: Theme, text: str, width: float, scale: float = 1.0, bold: bool = False, among: tuple[str, ...] = ()
) -> str:
    """`text`, shortened to fit. Where that would hide how it differs from one `among` the others, that part is kept."""
    if text_width(theme, text, scale, bold) <= width:
        return text
    pixels = round(theme.size * scale)
    short = _shortened(text, width, pixels, bold)
    twins = [other for other in among if other != text and _shortened(other, width, pixels, bold) == short]
    if not twins:
        return short
    shared = next(k for k in range(len(text) + 1) if any(other[k : k + 1] != text[k : k + 1] for other in twins))
    start = max(*(text.rfind(mark, 0, shared) + 1 for mark in " _.=-"), shared - 3)
    return _metrics(pixels, bold).elidedText(f"{text[:3]}…{text[start:]}", Qt.TextElideMode.ElideRight, width)


@lru_cache(maxsize=4096)
def _shortened(text: str, width: float, pixels: int, bold: bool) -> str:
    metrics, middle = _metrics(pixels, bold), Qt.TextElideMode.ElideMiddle
    column, _, level = text.rpartition("=")
    if not column or level.startswith(" "):
        return metrics.elidedText(text, middle, width)
    # A category's indicators differ only in their levels, so those get most of the room.
    room = max(width - metrics.horizontalAdvance(f"={level}"), 0.25 * width)
    column = metrics.elidedText(column, Qt.TextElideMode.ElideRight, room)
    return f"{column}={metrics.elidedText(level, middle, width - metrics.horizontalAdvance(f'{column}='))}"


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
        self.cutting = False
        """Cut shapes off at the plot's edge, for readers of SVG that ignore a clip."""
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
        """A line through `pixels`, broken at NaN. On screen a thick one goes as segments, three times faster."""
        segmented = bool(width) and not self.vector
        if segmented and not dashed:
            ends = np.concatenate([pixels[:-1], pixels[1:]], axis=1)
            return self._segments(ends[np.isfinite(ends @ _ONES)], colour, width)
        for piece in _pieces(_cut(pixels, self.rect) if self.cutting else pixels):
            if segmented and (dashes := _dashes(piece, width * self.theme.weight)) is not None:
                self._segments(dashes, colour, width)
            else:
                self.painter.setPen(pen_of(self.theme, colour, width, dashed))
                self.painter.drawPolyline(polygon(piece))

    def _segments(self, ends: np.ndarray, colour: str, width: float) -> None:
        if len(ends):
            _lines.resize(len(ends))
            _lines.ndarray()[:] = ends
            self.painter.setPen(pen_of(self.theme, colour, width))
            self.painter.drawLines(*_lines.drawargs())

    def marker(self, x: float, y: float, shape: str, colour: str, size: float, hollow: bool = False) -> None:
        theme, painter = self.theme, self.painter
        radius = size * theme.weight
        if hollow:
            painter.setPen(pen_of(theme, colour, 1.5))
        elif size > 3:
            painter.setPen(pen_of(theme, "paper", 1.2))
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
        if self.vector:
            self.painter.drawText(QPointF(x - align * width, y + 0.36 * size), text)
        else:
            shaped, ascent = _laid_out(text, round(size), bold)
            self.painter.drawStaticText(QPointF(x - align * width, y + 0.36 * size - ascent), shaped)
        box = QRectF(x - align * width, y - 0.55 * size, width, 1.1 * size)
        self.texts.append((text, box))
        return box

    def backing(self, box: QRectF) -> None:
        """Fades whatever is behind a label."""
        veil = self.theme.colour("paper").toRgb()
        veil.setAlpha(225)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(veil)
        self.painter.drawRoundedRect(box, 3, 3)
        self.taken.append(edges(box))
