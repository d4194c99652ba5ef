"""The plots' part of the window: one to four panels, made when first asked for."""

from collections.abc import Container
from importlib import import_module

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QWidget

from regviz.scene.catalog import VIEWS
from regviz.scene.frame import Frame
from regviz.ui.drawing.panel import Panel
from regviz.ui.session import YOUNG_STUDY
from regviz.ui.theme import Theme


class Board(QWidget):
    changed = Signal(object)
    gesture = Signal(bool)
    menu_wanted = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.theme = Theme()
        self.views: tuple[str, ...] = ()
        self._panels: dict[str, Panel] = {}
        self._frame: Frame | None = None
        self._patience = QTimer(self, interval=round(1000 * YOUNG_STUDY), singleShot=True)
        self._patience.timeout.connect(lambda: self._frame and self._pass_on(self._frame.unfinished))
        self.halves = QSplitter(Qt.Orientation.Horizontal)
        self.columns = QSplitter(Qt.Orientation.Vertical), QSplitter(Qt.Orientation.Vertical)
        for splitter in (self.halves, *self.columns):
            splitter.setChildrenCollapsible(False)
            splitter.setHandleWidth(1)
        for column in self.columns:
            self.halves.addWidget(column)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.halves)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Plots")

    @property
    def panels(self) -> list[Panel]:
        return [self._panels[view] for view in self.views]

    def panel(self, view: str) -> Panel:
        if view not in self._panels:
            panel = self._panels[view] = import_module(f"regviz.ui.panels.{view}").View()
            panel.setParent(self)
            panel.title = VIEWS[view].title
            panel.setObjectName(view)
            panel.setAccessibleName(panel.title)
            panel.set_theme(self.theme)
            panel.changed.connect(self.changed)
            panel.gesture.connect(self.gesture)
            panel.menu_wanted.connect(lambda position: self.menu_wanted.emit(view, position))
        return self._panels[view]

    def show_views(self, views: tuple[str, ...]) -> None:
        """The first view has the left half to itself, unless there are four."""
        if views == self.views:
            return
        for view in set(self.views) - set(views):
            self._panels[view].hide()
            self._panels[view].frame = self._panels[view].part = None
        same_shape = len(views) == len(self.views)
        halves, heights = self.halves.sizes(), [[size for size in column.sizes() if size] for column in self.columns]
        self.views = views
        on_left = 2 if len(views) == 4 else 1
        for column, names in zip(self.columns, (views[:on_left], views[on_left:]), strict=True):
            for place, view in enumerate(names):
                column.insertWidget(place, self.panel(view))
                self.panel(view).show()
            column.setVisible(bool(names))
        if same_shape:
            self.halves.setSizes(halves)
            for column, sizes in zip(self.columns, heights, strict=True):
                column.setSizes(sizes)
        else:
            self.even_out()

    def even_out(self) -> None:
        self.halves.setSizes([10_000, 10_000])
        for column in self.columns:
            column.setSizes([10_000] * column.count())

    def show_frame(self, frame: Frame) -> None:
        before, self._frame = self._frame, frame
        self.show_views(frame.scene.views)
        if frame.studies and (before is None or frame.studies[:1] != before.studies[:1]):
            self._patience.start()
        if before is not None and before.scene is frame.scene and before.complete and before.studies:
            self._pass_on(before.unfinished | frame.unfinished)  # Only a study has news.
        else:
            self._pass_on(self.views)

    def _pass_on(self, views: Container[str]) -> None:
        frame = self._frame
        assert frame is not None
        for view, panel in zip(self.views, self.panels, strict=True):
            if view not in views:
                continue
            finished = panel.frame and panel.frame.model is frame.model and view not in panel.frame.unfinished
            # A finished picture stays up while a new study is young, or a drag of p would make it flicker.
            held = finished and view in frame.unfinished and self._patience.isActive()
            part = None if held else frame.parts.get(view)
            panel.show_frame(frame, part, "catching up…" if part is None else "")

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        for panel in self._panels.values():
            panel.set_theme(theme)

    def refit(self) -> None:
        for panel in self.panels:
            panel.refit()

    def reset_views(self) -> None:
        for panel in self._panels.values():
            for plot in panel.plots:
                plot.reset_view()

    def paint_figure(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), self.theme.colour("paper"))
        for panel in self.panels:
            painter.save()
            painter.translate(panel.mapTo(self, QPoint(0, 0)))
            panel.paint_figure(painter)
            painter.restore()
