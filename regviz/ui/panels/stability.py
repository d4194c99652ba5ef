"""Stability: a bar for each of the most often selected features."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt

from regviz.scene.frame import Frame
from regviz.scene.views.stability import STEADY, Bar, Stability
from regviz.ui.drawing.axes import TICK_SCALE, Axis
from regviz.ui.drawing.canvas import Canvas, elided
from regviz.ui.drawing.marks import Mark, Rule
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plot import Handle
from regviz.ui.theme import Theme

SHARES = Axis(
    "share of resamples that select it", ticks=tuple((share / 100, f"{share}%") for share in range(0, 101, 20))
)


def _fitting(part: Stability, height: float, theme: Theme) -> tuple[list[Bar], float]:
    """The bars that there is room for, with the selected feature's always among them, and the height of each."""
    bars = list(part.bars[: max(int(height / (1.2 * theme.size)), 1)])
    if part.selected not in bars:
        bars[-1] = part.selected
    return bars, min(height / len(bars), 2.4 * theme.size)


@dataclass(eq=False)
class Bars(Mark):
    """With their names in the gutter, which is why it counts as text."""

    is_text = True

    part: Stability
    gutter: float

    def paint(self, canvas: Canvas) -> None:
        theme, rect = canvas.theme, canvas.rect
        bars, step = _fitting(self.part, rect.height(), theme)
        for place, bar in enumerate(bars):
            y, length, bold = rect.top() + (place + 0.5) * step, canvas.scale[0] * bar.share, bar == self.part.selected
            colour = theme.tint(self.part.role, 0.85) if bar.in_fit else theme.tint("quiet", 0.45)
            canvas.painter.fillRect(QRectF(rect.left(), y - 0.34 * step, length, 0.68 * step), theme.colour(colour))
            name = elided(theme, bar.name, self.gutter - 6, 0.95, bold, tuple(other.name for other in bars))
            canvas.text(rect.left() - 6, y, name, "ink" if bar.in_fit or bold else "quiet", 1, 0.95, bold)
            canvas.text(rect.left() + length + 4, y, f"{bar.share:.0%}", "quiet", 0, TICK_SCALE)


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot(movable=False)
        self.plot.handles = [Handle(None, self._select, Qt.CursorShape.PointingHandCursor, click_only=True)]

    def draw(self, part: Stability, frame: Frame) -> None:
        self.caption = part.caption
        gutter = min(10 * self.theme.size, 0.3 * self.width())
        self.plot.set_axes(SHARES, Axis(ticks=()), left=gutter)
        self.plot.set_range((0, 1.16), (0, 1))
        self.plot.set_still(STEADY, lambda: [Rule("rule", x=0), Rule("rule", x=STEADY, dashed=True)])
        self.plot.marks = [Bars(part, gutter)]

    def _select(self, point: np.ndarray) -> None:
        height = self.plot.rect.height()
        bars, step = _fitting(self.part, height, self.theme)
        if (place := int((1 - point[1]) * height / step)) < len(bars):
            self.set("selected", bars[place].name)
