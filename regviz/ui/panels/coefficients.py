"""Coefficients: the table, the fitted equation, and why the selected coefficient is or isn't zero."""

from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt
from PySide6.QtWidgets import QHBoxLayout, QTableView

from regviz.scene.frame import Frame
from regviz.scene.views.coefficients import Listing
from regviz.ui.analysis.coefficient_table import SIZE, CoefficientPainter, CoefficientRows
from regviz.ui.analysis.side_view import Passage, SideView, quieten, size_columns
from regviz.ui.theme import Theme
from regviz.ui.widgets.plain import flat_button, plain_label


class View(SideView):
    def __init__(self) -> None:
        super().__init__()
        self._following = False
        self._selected: str | None = None
        self.rows, self.table = CoefficientRows(self), QTableView()
        self.table.setModel(self.rows)
        self.table.setItemDelegate(CoefficientPainter(self.rows, self))
        quieten(self.table, "Coefficients")
        self.table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.table.horizontalHeader().setSortIndicator(SIZE, Qt.SortOrder.DescendingOrder)
        self.table.setSortingEnabled(True)
        self.table.selectionModel().currentRowChanged.connect(self._choose)
        self.table.pressed.connect(self._choose)
        self.equation, self.answer = Passage("Fitted equation", 4), Passage("Explanation", 5)
        self.question = plain_label()
        self.see_pair = flat_button("See the pair in Geometry", self._show_pair)
        self.see_pair.setAutoRaise(False)
        heading = QHBoxLayout()
        heading.addWidget(self.question, 1)
        heading.addWidget(self.see_pair)
        self.column.addWidget(self.table, 5)
        self.column.addWidget(self.equation, 2)
        self.column.addLayout(heading)
        self.column.addWidget(self.answer, 3)

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        self.question.setFont(theme.font(bold=True))
        size_columns(self.table, theme, 4, 7.2, 7.3)

    def draw(self, part: Listing, frame: Frame) -> None:
        name = part.found.names[frame.selected]
        self._following = True
        self.rows.show_part(part)
        # The keyboard's place follows the selected feature as the rows change order, but only a new one is scrolled to.
        self.table.setAutoScroll(name != self._selected)
        place = self.rows.index(self.rows.row_of(frame.selected), 0)
        self.table.selectionModel().setCurrentIndex(place, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.table.setAutoScroll(True)
        self._following, self._selected = False, name
        self.equation.show_text(part.equation)
        self.question.setText(part.question)
        self.answer.show_text(part.answer.replace("|R′", "|\u2060R′"))  # Or a line may break after the bar.
        self.see_pair.setEnabled(part.rival is not None)

    def _choose(self, index: QModelIndex) -> None:
        if not self._following and index.row() > 0:
            self.changed.emit({"selected": self.part.found.names[self.rows.order[index.row() - 1]]})

    def _show_pair(self) -> None:
        views = self.latest.showing("geometry").views
        self.changed.emit({"pair": (self.part.rival, self._selected), "selected": self._selected, "views": views})
