"""A sortable table of coefficients with bars, which keeps up with a drag of λ however many rows it has."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from regviz.scene.coefficients import INTERCEPT
from regviz.scene.views.coefficients import Listing
from regviz.scene.words import number
from regviz.ui.analysis.side_view import SideView
from regviz.ui.drawing.canvas import elided
from regviz.ui.widgets.plain import plain_tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
HEADINGS = ("Feature", "Size", "Standardised", "Original units")
NAME, SIZE, STANDARDISED, ORIGINAL = range(4)
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


class CoefficientRows(QAbstractTableModel):
    """Row 0 is the intercept, and row k + 1 is feature `order[k]`."""

    def __init__(self, view: SideView) -> None:
        super().__init__(view)
        self.part: Listing | None = None
        self.order = np.empty(0, dtype=int)
        self.largest = 1.0
        self._sorting = SIZE, Qt.SortOrder.DescendingOrder

    def show_part(self, part: Listing) -> None:
        resized = len(part.found.names) != len(self.order)
        if resized:
            self.beginResetModel()
        self.part, self.order = part, self._sorted(part)
        self.largest = max(part.orders.reach, float(np.abs(part.found.standardised).max())) or 1.0
        if resized:
            self.endResetModel()
        else:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.order), ORIGINAL))

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        if self.part is not None:
            self.show_part(self.part)

    def _sorted(self, part: Listing) -> np.ndarray:
        column, direction = self._sorting
        sign = 1 if direction == Qt.SortOrder.AscendingOrder else -1
        if column == NAME:
            return part.orders.alphabetical[::sign]
        values = part.found.original if column == ORIGINAL else part.found.standardised
        keys, ties = np.abs(values) if column == SIZE else values, part.orders.prominent
        return ties[np.argsort(sign * keys[ties], kind="stable")]

    def row_of(self, j: int) -> int:
        return int(np.argmax(self.order == j)) + 1

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() or self.part is None else len(self.order) + 1

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return HEADINGS[section] if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal else None

    def text(self, row: int, column: int, digits: int = 4) -> str:
        assert self.part is not None
        found = self.part.found
        if row == 0:
            return (INTERCEPT, "", "", number(found.intercept, digits))[column]
        j = self.order[row - 1]
        if column in (NAME, SIZE):
            return found.names[j] if column == NAME else ""
        if found.zero[j] or found.tiny[j]:
            return "exactly 0" if found.zero[j] else "tiny"
        value = float((found.original if column == ORIGINAL else found.standardised)[j])
        return number(value, digits - (column == STANDARDISED or abs(value) < 1e-3)) if value else "tiny"

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.ToolTipRole:
            return plain_tip(self.text(index.row(), index.column(), 10))
        return self.text(index.row(), index.column()) if role == Role.DisplayRole else None


class CoefficientPainter(QStyledItemDelegate):
    """Paints straight from the arrays: the stock delegate asks the model seven questions about every cell."""

    def __init__(self, rows: CoefficientRows, view: SideView) -> None:
        super().__init__(view)
        self._rows, self._view = rows, view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rows, theme, frame, row, column = self._rows, self._view.theme, self._view.frame, index.row(), index.column()
        assert rows.part is not None and frame is not None
        j = int(rows.order[row - 1]) if row else None
        if j == frame.selected:
            painter.fillRect(option.rect, theme.colour(theme.tint("loss", 0.18)))
        box = QRectF(option.rect).adjusted(4, 0, -4, 0)
        if column != SIZE:
            text, bold = rows.text(row, column), j == frame.selected and column == NAME
            painter.setFont(theme.font(bold=bold))
            painter.setPen(theme.colour("quiet" if j is not None and rows.part.found.zero[j] else "ink"))
            siblings = tuple(rows.part.found.names[max(j - 10, 0) : j + 10]) if j is not None and not column else ()
            painter.drawText(box, RIGHT if column else LEFT, elided(theme, text, box.width(), 1.0, bold, siblings))
        elif j is not None:
            middle, length = box.center().x(), rows.part.found.standardised[j] / rows.largest * box.width() / 2
            painter.fillRect(QRectF(middle - 0.5, box.top(), 1, box.height()), theme.colour("rule"))
            bar = QRectF(middle, box.center().y() - 0.35 * theme.size, length, 0.7 * theme.size)
            painter.fillRect(bar.normalized(), theme.colour(theme.feature(int(rows.part.orders.ranks[j]))))
