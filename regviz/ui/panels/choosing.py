"""Choose λ: the folds and the test set, the two choices of λ, and the models compared."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QTableWidget, QTableWidgetItem

from regviz.scene.catalog import VIEWS
from regviz.scene.frame import Frame
from regviz.scene.views.choosing import Choosing, Contender
from regviz.scene.words import number
from regviz.ui.analysis.lambda_choices import LambdaChoices
from regviz.ui.analysis.side_view import Passage, SideView, quieten, size_columns
from regviz.ui.analysis.split_form import SplitForm
from regviz.ui.theme import Theme
from regviz.ui.widgets.plain import flat_button, plain_label

PLOTS = ("validation", "stability", "predictions")
TEST_COLUMN = 4


class View(SideView):
    def __init__(self) -> None:
        super().__init__()
        self._compared: object = None
        self.form = SplitForm(self)
        self.choices = LambdaChoices(lambda lam: self.changed.emit({"lam": lam}), True)
        self.table, self.caption = QTableWidget(0, 5), Passage("About the comparison", 4, snug=True)
        quieten(self.table, "Models compared")
        self.table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.plots = {view: flat_button(VIEWS[view].title, partial(self._show_plot, view)) for view in PLOTS}
        plots = QHBoxLayout()
        plots.addWidget(plain_label("Plot", quiet=True))
        for button in self.plots.values():
            button.setCheckable(True)
            plots.addWidget(button)
        plots.addStretch()
        for widget in (self.form, self.choices, self.table, self.caption):
            self.column.addWidget(widget)
        self.column.addLayout(plots)
        self.column.addStretch()

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        self._compared = None
        if self.frame is not None:
            self.draw(self.part, self.frame)

    def draw(self, part: Choosing, frame: Frame) -> None:
        symbol = frame.scene.symbol
        self.form.show_scene(self.latest, part.splitters)
        self.choices.offer(part.choices, symbol)
        self.caption.show_text(part.caption)
        for view, button in self.plots.items():
            button.setChecked(view in frame.scene.views)
        if self._compared != (part.contenders, part.has_test, symbol):
            self._compared = part.contenders, part.has_test, symbol
            self._compare(part, symbol)

    def _compare(self, part: Choosing, symbol: str) -> None:
        table = self.table
        table.setRowCount(len(part.contenders))
        table.setHorizontalHeaderLabels(["Model", symbol, "≠ 0", "CV error", "Test"])
        table.setColumnHidden(TEST_COLUMN, not part.has_test)
        least = min((each.error for each in part.contenders if each.error is not None and each.finite), default=None)
        for row, contender in enumerate(part.contenders):
            for column, text in enumerate(_cells(contender)):
                item = QTableWidgetItem(text)
                side = Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft
                item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
                item.setFont(self.theme.font(0.94, bold=least is not None and contender.error == least and not column))
                item.setToolTip(text)
                table.setItem(row, column, item)
        needed = [table.sizeHintForColumn(column) / self.theme.size for column in range(1, table.columnCount())]
        size_columns(table, self.theme, *map(max, needed, (3, 2.6, 5.5, 3)))
        table.setFixedHeight(table.horizontalHeader().sizeHint().height() + table.verticalHeader().length() + 2)

    def _show_plot(self, view: str) -> None:
        scene = self.latest
        place = view if view in scene.views else next((other for other in PLOTS if other in scene.views), None)
        self.plots[view].setChecked(True)
        self.changed.emit({"views": scene.showing(view, place).views})


def _cells(contender: Contender) -> tuple[str, ...]:
    if contender.lam is None or contender.error is None or contender.se is None:
        return contender.name, "", "", "…", ""
    if not contender.finite:
        return contender.name, number(contender.lam), "", "no finite fit", ""
    return (
        contender.name,
        number(contender.lam, 2) if math.isfinite(contender.lam) else "",
        f"{contender.used:,}",
        f"{number(contender.error)} ± {number(contender.se, 2)}",
        "" if contender.test_error is None else number(contender.test_error),
    )
