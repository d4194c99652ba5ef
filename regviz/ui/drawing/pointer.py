"""The mouse's side of a panel: dragging, clicking and hovering over its plots' handles."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from regviz.ui.drawing.plot import Handle, Plot
from regviz.ui.theme import Theme


class PointerView(pg.GraphicsView):
    """What misses every handle goes on to pyqtgraph, which pans and zooms."""

    gesture = Signal(bool)
    """A drag begins or ends."""
    menu_wanted = Signal(object)
    """At a global position."""

    def __init__(self) -> None:
        super().__init__(background=None)
        self.theme = Theme()
        self._dragged: tuple[Plot, Handle] | None = None
        self._hovered: tuple[Plot, Handle, np.ndarray] | None = None
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAcceptDrops(False)  # A file dropped here is for the window.
        self.viewport().setAcceptDrops(False)

    @property
    def _shown_plots(self) -> list[Plot]:
        raise NotImplementedError

    def _over_title(self, position: QPointF) -> bool:
        raise NotImplementedError

    def _redraw(self) -> None:
        raise NotImplementedError

    def repaint_soon(self) -> None:
        self.viewport().update()

    def _handle_at(self, position: QPointF) -> tuple[Plot, Handle] | None:
        for plot in self._shown_plots:
            if handle := plot.handle_at(np.array(position.toTuple()), 9 * self.theme.weight):
                return plot, handle
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton or self._over_title(event.position()):
            self.menu_wanted.emit(event.globalPosition().toPoint())
        elif event.button() == Qt.MouseButton.LeftButton and (found := self._handle_at(event.position())):
            if not found[1].click_only:
                self._dragged, self._hovered = found, None
                self.gesture.emit(True)
            self._pull(*found, event)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _pull(self, plot: Plot, handle: Handle, event: QMouseEvent) -> None:
        slack = self.theme.size
        bounds = plot.rect.adjusted(-slack, 0, slack, 0)
        pixel = np.clip(event.position().toTuple(), bounds.topLeft().toTuple(), bounds.bottomRight().toTuple())
        handle.move(plot.from_pixels(pixel))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged:
            self._pull(*self._dragged, event)
            return
        found = None if event.buttons() else self._handle_at(event.position())
        resting = (
            Qt.CursorShape.PointingHandCursor if self._over_title(event.position()) else Qt.CursorShape.ArrowCursor
        )
        self.viewport().setCursor(found[1].cursor if found else resting)
        if found and found[1].hover:
            self._hover((*found, found[0].from_pixels(np.array(event.position().toTuple()))))
        else:
            self._hover(None)
        super().mouseMoveEvent(event)

    def _hover(self, hovered: tuple[Plot, Handle, np.ndarray] | None) -> None:
        if hovered or self._hovered:
            self._hovered = hovered
            self._redraw()

    @property
    def hovered(self) -> str:
        """The `hover` text of the handle under the pointer."""
        return self._hovered[1].hover if self._hovered else ""

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragged:
            self._let_go()
        else:
            super().mouseReleaseEvent(event)

    def hideEvent(self, event: QEvent) -> None:
        if self._dragged:
            self._let_go()

    def _let_go(self) -> None:
        self._dragged = None
        self.gesture.emit(False)
        self.repaint_soon()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # The window nudges λ and p with the keys that would scroll a view.
