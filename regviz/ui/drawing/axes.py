"""Quiet axes: a hairline, a few ticks and a plain-text title."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import pyqtgraph as pg

from regviz.scene.model import Span
from regviz.scene.words import power_of_ten
from regviz.ui.drawing.canvas import Canvas, elided, text_width
from regviz.ui.theme import Theme

TICK_SCALE = 0.88
Ticks = tuple[tuple[float, str], ...]


@dataclass(frozen=True)
class Axis:
    """With `log`, the plot's coordinate is log₁₀ of the value. `ticks` replaces the automatic ones."""

    title: str = ""
    log: bool = False
    ticks: Ticks | None = None
    opposite: bool = False
    """Put a vertical axis on the right."""

    def marked(self, span: Span, length: float, room: float) -> Ticks:
        """The ticks for `span`, on an axis `length` pixels long where each wants about `room`."""
        low, high = span
        if self.ticks is not None:
            return tuple(tick for tick in self.ticks if low <= tick[0] <= high)
        if self.log and high - low >= 1.5:
            stride = max(1, math.ceil((high - low) * 0.65 * room / max(length, 1)))
            decades = range(math.ceil(low / stride) * stride, math.floor(high) + 1, stride)
            return tuple((decade, _decade_text(decade)) for decade in decades)
        if self.log:
            return tuple((math.log10(v), text) for v, text in _round_ticks(10**low, 10**high, length / room) if v > 0)
        return _round_ticks(low, high, min(length / room, 7))

    def breadth(self, theme: Theme, span: Span | None = None) -> float:
        """The margin that it needs: a vertical axis over `span`, or else a horizontal one."""
        title = 1.35 * theme.size if self.title else 0
        if self.ticks == ():
            return title + 0.3 * theme.size
        if span is None:
            return title + 1.5 * theme.size
        widest = max((text_width(theme, text, TICK_SCALE) for _, text in self.marked(span, 8, 1)), default=0)
        return title + max(widest, 1.9 * theme.size) + 0.7 * theme.size


@cache
def _tick_finder() -> pg.AxisItem:
    return pg.AxisItem("bottom", maxTickLength=0)


@lru_cache(maxsize=64)
def _round_ticks(low: float, high: float, count: float) -> Ticks:
    finder = _tick_finder()
    finder.setTickDensity(max(count, 2.4) / 5)
    levels = finder.tickValues(low, high, 1200)
    if not levels:
        return ()
    spacing, values = levels[0]
    return tuple((value, _tick_text(value, spacing)) for value in values if low <= value <= high)


def _tick_text(value: float, spacing: float) -> str:
    if abs(value) < 1e-6 * spacing:
        return "0"
    mantissa, _, exponent = f"{value:.8g}".partition("e") if 1e-4 <= abs(value) < 1e6 else f"{value:.5e}".partition("e")
    if exponent:
        mantissa = f"{mantissa.rstrip('0').rstrip('.')}×{power_of_ten(int(exponent))}"
    return mantissa.replace("-", "−")


def _decade_text(decade: int) -> str:
    return f"{10.0**decade:g}" if -3 <= decade <= 3 else power_of_ten(decade)


def paint_axes(canvas: Canvas, horizontal: Axis, vertical: Axis, x_span: Span, y_span: Span, margin: float) -> None:
    """`margin` is the vertical axis's breadth."""
    theme, rect = canvas.theme, canvas.rect
    em, tick = theme.size, 0.3 * theme.size
    edge, outward = (rect.right(), 1) if vertical.opposite else (rect.left(), -1)
    if horizontal.ticks != ():
        canvas.stroke(np.array([[rect.left(), rect.bottom()], [rect.right(), rect.bottom()]]), "rule", 0)
    if vertical.ticks != ():
        canvas.stroke(np.array([[edge, rect.top()], [edge, rect.bottom()]]), "rule", 0)

    reached = -math.inf
    for value, text in horizontal.marked(x_span, rect.width(), 6 * em)[:: 1 if canvas.scale[0] > 0 else -1]:
        x = canvas.scale[0] * value + canvas.offset[0]
        canvas.stroke(np.array([[x, rect.bottom()], [x, rect.bottom() + tick]]), "rule", 0)
        half = text_width(theme, text, TICK_SCALE) / 2
        if x - half > reached and x + half < rect.right() + 0.9 * em:
            reached = canvas.text(x, rect.bottom() + 0.95 * em, text, "quiet", 0.5, TICK_SCALE).right() + 0.4 * em
    previous = math.inf
    for value, text in vertical.marked(y_span, rect.height(), 4 * em):
        y = canvas.scale[1] * value + canvas.offset[1]
        canvas.stroke(np.array([[edge, y], [edge + outward * tick, y]]), "rule", 0)
        if abs(y - previous) >= em and rect.top() + 0.3 * em < y < rect.bottom() - 0.1 * em:
            canvas.text(edge + outward * 0.5 * em, y, text, "quiet", (1 - outward) / 2, TICK_SCALE)
            previous = y

    if horizontal.title:
        y = rect.bottom() + horizontal.breadth(theme) - 0.7 * em
        canvas.text(rect.center().x(), y, elided(theme, horizontal.title, rect.width()), "quiet", 0.5)
    if vertical.title:
        canvas.painter.save()
        canvas.painter.translate(edge + outward * (margin - 0.65 * em), rect.center().y())
        canvas.painter.rotate(-90)
        canvas.text(0, 0, elided(theme, vertical.title, rect.height() + 2 * em), "quiet", 0.5)
        canvas.texts.pop()  # Its box is in the turned coordinates.
        canvas.painter.restore()
