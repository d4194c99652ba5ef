"""The side panel: a tab for each side view, whose widget is made when first shown."""

from importlib import import_module
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from regviz.scene.catalog import VIEWS
from regviz.scene.frame import Frame, Unavailable
from regviz.ui.theme import Theme
from regviz.ui.widgets import flat_button, plain_label

SIDE_VIEWS = [name for name, view in VIEWS.items() if view.side]


class SidePanel(QWidget):
    """A side view is a QWidget with a `changed` signal like a Panel's, `draw(part, frame)` and `set_theme(theme)`."""

    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.theme = Theme()
        self.pages: dict[str, Any] = {}
        self.tabs = QTabBar()
        self.tabs.setAccessibleName("Side panel")
        self.tabs.setDrawBase(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for name in SIDE_VIEWS:
            self.tabs.addTab(VIEWS[name].title)
        self.tabs.currentChanged.connect(lambda index: self.changed.emit({"side": SIDE_VIEWS[index]}))
        self._excuse = plain_label(wrap=True, quiet=True)
        self._excuse.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._excuse)
        close = flat_button("×", lambda: self.changed.emit({"side": None}))
        close.setAccessibleName("Close the side panel")
        top = QHBoxLayout()
        top.addWidget(self.tabs, 1)
        top.addWidget(close)
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 0, 8, 0)
        column.addLayout(top)
        column.addWidget(self._stack)
        self.hide()

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.setMinimumWidth(27 * theme.size)
        for page in self.pages.values():
            page.set_theme(theme)

    def show_frame(self, frame: Frame) -> None:
        name = frame.scene.side
        self.setVisible(name is not None)
        if name is None or name not in frame.parts:
            return
        self.tabs.blockSignals(True)
        self.tabs.setCurrentIndex(SIDE_VIEWS.index(name))
        self.tabs.blockSignals(False)
        part = frame.parts[name]
        if isinstance(part, Unavailable):
            self._excuse.setText(part.reason)
            self._stack.setCurrentWidget(self._excuse)
            return
        if name not in self.pages:
            page = self.pages[name] = import_module(f"regviz.ui.panels.{name}").View()
            page.set_theme(self.theme)
            page.changed.connect(self.changed)
            self._stack.addWidget(page)
        self.pages[name].draw(part, frame)
        self._stack.setCurrentWidget(self.pages[name])
