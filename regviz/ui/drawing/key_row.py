"""A key for plots whose lines may go anywhere."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from regviz.ui.drawing.canvas import Canvas
from regviz.ui.drawing.labels import Entry, Key
from regviz.ui.drawing.marks import Mark

KEY_ROW_HEIGHT = 1.8
"""In ems: the top gutter that a plot needs for it."""
WIDEST_ENTRY = 15


@dataclass(eq=False)
class KeyRow(Mark):
    """Entries side by side above the plot, where they cover nothing."""

    is_text = True

    entries: Sequence[Entry]

    def paint(self, canvas: Canvas) -> None:
        rect, em, slot = canvas.rect, canvas.theme.size, copy(canvas)
        width = min(rect.width() / len(self.entries), WIDEST_ENTRY * em)
        for place, entry in enumerate(self.entries):
            slot.rect = QRectF(rect.left() + place * width, rect.top() - KEY_ROW_HEIGHT * em, width, em)
            Key([entry]).paint(slot)
