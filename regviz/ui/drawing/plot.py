"""One pair of axes, with still marks that are cached and moving marks that are not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from regviz.scene.model import Span
from regviz.ui.drawing.axes import Axis, paint_axes
from regviz.ui.drawing.canvas import Canvas
from regviz.ui.drawing.marks import Mark
from regviz.ui.theme import Theme


@dataclass(frozen=True, eq=False)
class Handle:
    """Something to drag or click: a point or a line, or with `points` None the whole plot.

    `move` gets the pointer in the plot's coordinates: on a press, and unless `click_only` on every move after it.
    """

    points: np.ndarray | None
    move: Callable[[np.ndarray], None]
    cursor: Qt.CursorShape = Qt.CursorShape.OpenHandCursor
    click_only: bool = False
    hover: str = ""
    """Shown by the pointer while it is over the handle."""


class Plot:
    """`equal` keeps circles round. `movable` lets the user pan and zoom."""

    def __init__(self, equal: bool = False, movable: bool = True) -> None:
        self.view = pg.ViewBox(enableMenu=False, lockAspect=equal, enableMouse=movable, defaultPadding=0)
        self.view.disableAutoRange()
        self.view.sigRangeChangedManually.connect(self._moved_by_user)
        self.visible = True
        self.marks: Sequence[Mark] = ()
        self.handles: Sequence[Handle] = ()
        """Earlier ones win where they overlap."""
        self.focus: np.ndarray | None = None
        """Points that ought to be in view. The axes don't chase them; the panel says when one has left."""
        self.stale = True
        """The still layer, or the layout, has to be made again."""
        self.rect = QRectF(0, 0, 1, 1)
        self.ranges: tuple[Span, Span] = (0, 1), (0, 1)
        self._axes = Axis(), Axis()
        self._gutters = 0.0, 0.0
        self._still_key: object = None
        self._still: Callable[[], Sequence[Mark]] = tuple
        self._asked: tuple[Span, Span] | None = None
        self._adopted: tuple[Span, Span] | None = None
        self._user_moved = False
        self._applied: object = None
        self._margin = 0.0

    def set_axes(self, horizontal: Axis, vertical: Axis, left: float = 0.0, top: float = 0.0) -> None:
        """`left` and `top` are gutters for text outside the plot, in pixels."""
        if (self._axes, self._gutters) != ((horizontal, vertical), (left, top)):
            self._axes, self._gutters, self.stale = (horizontal, vertical), (left, top), True

    def set_range(self, x: Span, y: Span) -> None:
        """Asking again for the same range changes nothing, so the user's own zoom survives a drag of λ."""
        asked = (float(x[0]), float(x[1])), (float(y[0]), float(y[1]))
        if asked != self._asked:
            self._asked, self.stale = asked, True

    def set_still(self, key: object, marks: Callable[[], Sequence[Mark]]) -> None:
        """Marks that lie under the moving ones, and are made and painted again only when `key` changes."""
        self._still = marks
        if key != self._still_key:
            self._still_key, self.stale = key, True

    def reset_view(self) -> None:
        """Undo the user's zoom."""
        self._adopted, self.stale = None, True

    def refit(self) -> None:
        """Undo the user's zoom, and widen the range to take in `focus`, until the data asks for a new range."""
        if self._asked is None:
            return
        low, high = np.array(self._asked).T
        if self.focus is not None and np.isfinite(self.focus).all():
            points, margin = self.focus.reshape(-1, 2), 0.05 * np.ptp(np.vstack([low, high, self.focus]), axis=0)
            low, high = np.minimum(low, points.min(axis=0) - margin), np.maximum(high, points.max(axis=0) + margin)
        self._adopted, self._user_moved, self.stale = self._asked, False, True
        self.ranges = (float(low[0]), float(high[0])), (float(low[1]), float(high[1]))

    @property
    def has_lost_focus(self) -> bool:
        if self.focus is None:
            return False
        (x_low, x_high), (y_low, y_high) = self.view.viewRange()
        return not all(x_low <= x <= x_high and y_low <= y <= y_high for x, y in self.focus.reshape(-1, 2).tolist())

    def _moved_by_user(self) -> None:
        self._user_moved = self.stale = True
        self._applied = None

    def arrange(self, cell: QRectF, theme: Theme, hold: bool) -> None:
        """Take up `cell`. With `hold`, a new range waits: it must not move under a dragging hand."""
        if self._asked is not None and self._asked != self._adopted and not hold:
            self._adopted = self.ranges = self._asked
            self._user_moved = False
        horizontal, vertical = self._axes
        self._margin = vertical.breadth(theme, self.ranges[1])
        left, right = (0, self._margin) if vertical.opposite else (self._margin, 0.3 * theme.size)
        inner = cell.adjusted(left + self._gutters[0], self._gutters[1], -right, -horizontal.breadth(theme))
        # Half pixels keep the hairlines of the axes sharp.
        self.rect = QRectF(
            int(inner.x()) + 0.5, int(inner.y()) + 0.5, max(int(inner.width()), 9), max(int(inner.height()), 9)
        )
        self.view.setGeometry(self.rect)
        if not self._user_moved and self._applied != (self.rect, self.ranges):
            self._applied = self.rect, self.ranges
            self.view.setRange(xRange=self.ranges[0], yRange=self.ranges[1], padding=0)

    def transform(self) -> tuple[np.ndarray, np.ndarray]:
        """Pixels are scale · point + offset."""
        (x_low, x_high), (y_low, y_high) = self.view.viewRange()
        if self.view.xInverted():
            x_low, x_high = x_high, x_low
        scale = np.array([self.rect.width() / (x_high - x_low), -self.rect.height() / (y_high - y_low)])
        return scale, np.array([self.rect.left(), self.rect.bottom()]) - scale * (x_low, y_low)

    def to_pixels(self, points: np.ndarray) -> np.ndarray:
        scale, offset = self.transform()
        return points * scale + offset

    def from_pixels(self, pixels: np.ndarray) -> np.ndarray:
        scale, offset = self.transform()
        return (pixels - offset) / scale

    def handle_at(self, pixel: np.ndarray, reach: float) -> Handle | None:
        """The first draggable within `reach`, unless something to click lies nearer; the whole plot comes last."""
        if not self.rect.adjusted(-reach, -reach, reach, reach).contains(*pixel):
            return None
        best, nearest = None, reach
        for handle in self.handles:
            if handle.points is None:
                return best or handle
            distance = _distance(pixel, self.to_pixels(handle.points).reshape(-1, 2))
            if distance < nearest:
                if not handle.click_only and handle.points.ndim == 1:
                    return handle
                best, nearest = handle, distance - (0 if handle.click_only else reach / 3)
        return best

    def canvas(self, painter: QPainter, theme: Theme, vector: bool) -> Canvas:
        return Canvas(painter, theme, self.rect, *self.transform(), vector)

    def paint_still(self, canvas: Canvas, with_labels: bool) -> None:
        self._paint(canvas, self._still(), with_labels)
        x_span, y_span = self.view.viewRange()
        paint_axes(canvas, *self._axes, tuple(x_span), tuple(y_span), self._margin)

    def paint_moving(self, canvas: Canvas, with_labels: bool) -> None:
        self._paint(canvas, self.marks, with_labels)

    def _paint(self, canvas: Canvas, marks: Sequence[Mark], with_labels: bool) -> None:
        canvas.painter.save()
        canvas.painter.setClipRect(self.rect.toAlignedRect().adjusted(1, 0, -1, -1), Qt.ClipOperation.IntersectClip)
        canvas.cutting = canvas.vector
        for mark in marks:
            if not mark.is_text:
                mark.paint(canvas)
        canvas.cutting = False
        canvas.painter.restore()
        for mark in marks:
            if mark.is_text and with_labels:
                mark.paint(canvas)


def _distance(point: np.ndarray, line: np.ndarray) -> float:
    if len(line) < 2:
        return float(np.hypot(*(line[0] - point))) if len(line) else np.inf
    starts, steps = line[:-1], np.diff(line, axis=0)
    along = np.clip(((point - starts) * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-12), 0, 1)
    return float(np.fmin.reduce(np.hypot(*(starts + along[:, None] * steps - point).T), initial=np.inf))
