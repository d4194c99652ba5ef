"""A table as the import dialog shows it. Cells are looked up as they scroll into view, so size doesn't matter."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QPalette

from regviz.data.table import Table

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()


class TableModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table: Table | None = None

    def show(self, table: Table | None) -> None:
        self.beginResetModel()
        self.table = table
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.table.rows if self.table and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.columns) if self.table and not parent.isValid() else 0

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if self.table is None:
            return None
        column = self.table.columns[index.column()]
        if role == Role.DisplayRole:
            return column.text(index.row())[:200] or "missing"
        if role == Role.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if column.kind == "number" else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        if role == Role.ForegroundRole and (column.left_out or not column.text(index.row())):
            return QGuiApplication.palette().brush(QPalette.ColorRole.PlaceholderText)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if self.table is None or role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1)
        column = self.table.columns[section]
        name = column.name if len(column.name) <= 30 else column.name[:29] + "…"
        return f"{name}\n{column.kind}"
