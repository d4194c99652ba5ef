"""What every side view is built on, and the widgets that they share."""

from typing import Any

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QPlainTextEdit, QTableView, QVBoxLayout, QWidget

from regviz.scene.frame import Frame
from regviz.scene.scene import Scene
from regviz.scene.sources import TableData
from regviz.ui.theme import Theme


class SideView(QWidget):
    """Like a Panel, it edits the Scene only by emitting `changed`."""

    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.theme = Theme()
        self.frame: Frame | None = None
        self.part: Any = None
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 2, 0, 6)

    def draw(self, part: Any, frame: Frame) -> None:
        raise NotImplementedError

    def show_frame(self, frame: Frame, part: Any) -> None:
        self.frame = frame
        self.draw(part, frame)
        self.part = part

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        for table in self.findChildren(QTableView):
            table.verticalHeader().setDefaultSectionSize(round(1.65 * theme.size))
        for passage in self.findChildren(Passage):
            passage.fit(theme)

    @property
    def latest(self) -> Scene:
        """The Scene with the edits that are still loading, so that a quick second edit builds on the first."""
        assert self.frame is not None
        shown: Scene = self.frame.scene
        latest: Scene = self.window().session.latest  # type: ignore[attr-defined]
        same_table = getattr(latest.data, "source", None) == getattr(shown.data, "source", None)
        return latest if same_table else shown

    @property
    def data(self) -> TableData:
        data = self.latest.data
        assert isinstance(data, TableData)
        return data


class Passage(QPlainTextEdit):
    """Plain text that can be selected and scrolled. It is at most `lines` high.

    Unless it is `snug`, it keeps its height as its words change, so that nothing moves in a drag of λ.
    """

    def __init__(self, accessible_name: str, lines: int, snug: bool = False) -> None:
        super().__init__(readOnly=True)
        self._lines, self._snug, self._theme = lines, snug, Theme()
        self.setAccessibleName(accessible_name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAutoFillBackground(False)
        self.document().setDocumentMargin(1)
        self.setMinimumHeight(30)
        self._text = ""

    def show_text(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setPlainText(text)
            self.fit(self._theme)

    def fit(self, theme: Theme) -> None:
        self._theme, metrics = theme, QFontMetrics(theme.font())
        height = self._lines * metrics.lineSpacing()
        if self._snug:
            room = QRect(0, 0, self.width() - theme.size, height)
            height = min(height, metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, self._text).height())
        self.setMaximumHeight(max(height + 8, self.minimumHeight()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit(self._theme)


def quieten(table: QTableView, accessible_name: str) -> None:
    """Rows of one height and no grid. Nothing is sized to its contents, which would visit every row."""
    table.setAccessibleName(accessible_name)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setFrameShape(QFrame.Shape.NoFrame)
    table.setTabKeyNavigation(False)
    table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    table.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # After a click on a row, the arrows still move λ and p.
    table.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.verticalHeader().hide()
    table.verticalHeader().setMinimumSectionSize(10)
    table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    header = table.horizontalHeader()
    header.setHighlightSections(False)
    # Otherwise each paint of the header asks every row whether it is selected.
    header.setSelectionModel(type(table.selectionModel())(table.model(), header))
    header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)


def size_columns(table: QTableView, theme: Theme, *widths: float) -> None:
    """The columns after the first, in ems. The first takes what is left."""
    for column, width in enumerate(widths, 1):
        table.setColumnWidth(column, round(width * theme.size))
