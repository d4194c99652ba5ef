"""The side panel: a tab for each side view, whose widget is made when first shown."""

from importlib import import_module
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from regviz.scene.catalog import VIEWS
from regviz.scene.frame import Frame, Unavailable
from regviz.scene.scene import Scene
from regviz.ui.theme import Theme
from regviz.ui.widgets.plain import flat_button, plain_label

SIDE_VIEWS = [name for name, view in VIEWS.items() if view.side]


class SidePanel(QWidget):
    """Each page is a `SideView`."""

    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.theme = Theme()
        self.pages: dict[str, Any] = {}
        self._scene = Scene()
        self.tabs = QTabBar()
        self.tabs.setAccessibleName("Side panel")
        self.tabs.setDrawBase(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for name in SIDE_VIEWS:
            self.tabs.addTab(VIEWS[name].title)
        self.tabs.currentChanged.connect(self._turn_to)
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

    def _turn_to(self, index: int) -> None:
        fields: dict[str, Any] = {"side": SIDE_VIEWS[index]}
        if SIDE_VIEWS[index] == "choosing":
            fields["views"] = self._scene.showing("validation").views
        self.changed.emit(fields)

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.setMinimumWidth(30 * theme.size)
        for page in self.pages.values():
            page.set_theme(theme)

    def show_frame(self, frame: Frame) -> None:
        self._scene, name = frame.scene, frame.scene.side
        self.setVisible(name is not None)
        if name is None or name not in frame.parts:
            return
        self.tabs.blockSignals(True)
        self.tabs.setCurrentIndex(SIDE_VIEWS.index(name))
        self.tabs.blockSignals(False)
        part = frame.parts[name]
        if isinstance(part, Unavailable):
            self._excuse.setText(part.reason)
            self._turn_up(self._excuse)
            return
        self.page(name).show_frame(frame, part)
        self._turn_up(self.page(name))

    def page(self, name: str) -> Any:
        if name not in self.pages:
            page = self.pages[name] = import_module(f"regviz.ui.panels.{name}").View()
            self._stack.addWidget(page)
            page.set_theme(self.theme)
            page.changed.connect(self.changed)
        return self.pages[name]

    def _turn_up(self, page: QWidget) -> None:
        focused = self.window().focusWidget()
        if focused is not None and self._stack.isAncestorOf(focused) and not page.isAncestorOf(focused):
            focused.clearFocus()  # Qt would pass it to the new page, where the keys for λ would edit a control.
        self._stack.setCurrentWidget(page)
