"""The top row: which data, its target, and the ways into lessons, exports and presenting."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QWidget

from regviz.data.table import counted
from regviz.scene.model import Model
from regviz.scene.scene import Scene
from regviz.scene.selecting import targeting
from regviz.scene.sources import TableData
from regviz.scene.starts import STARTS, credit_of
from regviz.ui.widgets.plain import NameBox, Readout, flat_button, plain_label, plain_tip

if TYPE_CHECKING:
    from regviz.ui.window import MainWindow


class Toolbar(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window = window
        self._model: Model | None = None
        self.data = NameBox("Data", 17)
        self.data.setObjectName("data_box")
        self.data.textActivated.connect(self._choose_data)
        self.target = NameBox("Target", 12)
        self.target.setObjectName("target_box")
        self.target.textActivated.connect(self._choose_target)
        self.analyse = flat_button("Analyse", window.toggle_side)
        self.analyse.setCheckable(True)
        self.analyse.setToolTip("Columns, coefficients and cross-validation")
        self.notes = Readout(role=QPalette.ColorRole.PlaceholderText)
        self.lessons, self.export = flat_button("Lessons ▾"), flat_button("Export ▾")
        self._for_tables = (plain_label("Target", quiet=True), self.target, self.analyse)
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 3, 10, 5)
        row.setSpacing(8)
        opening = (plain_label("Data", quiet=True), self.data, flat_button("Open…", window.opener.ask_for_file))
        ending = (self.lessons, self.export, flat_button("Present", window.toggle_presenting))
        for widget in (*opening, *self._for_tables, self.notes, *ending):
            row.addWidget(widget)
        for widget in self._for_tables:
            widget.hide()

    def attach(self, lessons: QMenu, export: QMenu) -> None:
        for button, menu in ((self.lessons, lessons), (self.export, export)):
            button.setMenu(menu)
            button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
            button.setStyleSheet("QToolButton::menu-indicator { image: none; width: 0 }")

    def show_scene(self, scene: Scene) -> None:
        title = scene.data.title
        if title != self.data.currentText():
            self.data.offer(list(dict.fromkeys([*STARTS, title])), title)
            self.data.setToolTip(plain_tip(credit_of(scene.data) or title))
        self.analyse.setChecked(scene.side is not None)

    def show_model(self, model: Model) -> None:
        rows, table = model.rows, model.table
        if rows is not None and table is not None and rows.target != self.target.currentText():
            self._model = None
        if model is self._model:
            return
        self._model = model
        for widget in self._for_tables:
            widget.setVisible(table is not None)
        if rows is None or table is None:
            self.notes.setText("")
            self.notes.setToolTip("")
            return
        self.target.offer(
            [column.name for column in table.columns if column.kind in ("number", "category")], rows.target
        )
        size = f"{counted(len(rows.y), 'row')}, {counted(len(model.names), 'feature')}."
        self.notes.setText(" ".join([size, *model.notes]))
        self.notes.setToolTip(plain_tip("\n".join([size, *model.notes[:20]])))

    def _choose_data(self, title: str) -> None:
        if title in STARTS:
            self._window.opener.open_data(STARTS[title]())

    def _choose_target(self, name: str) -> None:
        session = self._window.session
        if isinstance(data := session.scene.data, TableData) and session.table_model:
            session.change(targeting(data, name, session.table_model))
