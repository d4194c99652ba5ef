"""Columns: the notes on the file, the target, and a list of columns to tick."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QHBoxLayout, QLineEdit, QTableView

from regviz.data.options import Selection
from regviz.scene.frame import Frame
from regviz.scene.selecting import chosen_features, selecting, targeting
from regviz.scene.views.columns import AS_NUMBER, Columns
from regviz.ui.analysis.side_view import Passage, SideView, quieten, size_columns
from regviz.ui.theme import Theme
from regviz.ui.widgets.plain import NameBox, flat_button, plain_label, plain_tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
HEADINGS = ("Column", "Kind", "Missing", "Left out")
ROOT = QModelIndex()


class ColumnList(QAbstractTableModel):
    """`shown` holds the table's columns that pass the filter."""

    ticked = Signal(str, bool)

    def __init__(self, view: SideView) -> None:
        super().__init__(view)
        self._view = view
        self.part: Columns | None = None
        self.shown: Sequence[int] = ()
        self.chosen: set[str] = set()

    def show_matching(self, part: Columns, wanted: str) -> None:
        wanted = wanted.strip().casefold()
        keys = part.search_keys
        shown = [place for place, key in enumerate(keys) if wanted in key] if wanted else range(len(keys))
        if shown == self.shown:  # The list then stays where it is scrolled to.
            self.part = part
            self.tick(self.chosen)
            return
        self.beginResetModel()
        self.part, self.shown = part, shown
        self.endResetModel()

    def tick(self, chosen: set[str]) -> None:
        self.chosen = chosen
        if self.shown:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.shown) - 1, len(HEADINGS) - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        return {Role.DisplayRole: HEADINGS[section], Role.TextAlignmentRole: _alignment(section)}.get(Role(role))

    def _name(self, index: Index) -> str:
        assert self.part is not None
        return self.part.table.columns[self.shown[index.row()]].name

    def flags(self, index: Index) -> Qt.ItemFlag:
        free = self.part is not None and index.column() == 0 and self._name(index) not in self.part.roles
        return Qt.ItemFlag.ItemIsEnabled | (Qt.ItemFlag.ItemIsUserCheckable if free else Qt.ItemFlag.NoItemFlags)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        assert self.part is not None
        column, place = self.part.table.columns[self.shown[index.row()]], index.column()
        other_use = self.part.roles.get(column.name)
        used = column.name in self.chosen and not other_use
        if role in (Role.DisplayRole, Role.ToolTipRole):
            reason = other_use or ("" if used else column.left_out or "not chosen")
            kind = f"{len(column.levels):,} levels" if column.kind == "category" else column.kind
            text = (column.name, kind, f"{column.missing:,}" if column.missing else "", reason)[place]
            return text if role == Role.DisplayRole else plain_tip(text)
        if role == Role.CheckStateRole and place == 0:
            return Qt.CheckState.Checked if used else Qt.CheckState.Unchecked
        if role == Role.ForegroundRole:
            return self._view.theme.colour("ink" if place == 0 and (used or other_use == "target") else "quiet")
        if role == Role.FontRole and other_use == "target":
            return self._view.theme.font(bold=True)
        return _alignment(place) if role == Role.TextAlignmentRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.ticked.emit(self._name(index), Qt.CheckState(value) == Qt.CheckState.Checked)
        return True


def _alignment(place: int) -> Qt.AlignmentFlag:
    return Qt.AlignmentFlag.AlignVCenter | (Qt.AlignmentFlag.AlignHCenter if place == 2 else Qt.AlignmentFlag.AlignLeft)


class View(SideView):
    def __init__(self) -> None:
        super().__init__()
        self._ticks_of: tuple[Columns, Selection] | None = None
        self.listing, self.table = ColumnList(self), QTableView()
        self.notes = Passage("Notes on the file", 12, snug=True)
        self.target, self.positive = NameBox("Target"), NameBox("Class that counts as 1")
        self.target.textActivated.connect(self._choose_target)
        self.positive.textActivated.connect(self._choose_class)
        self.filter = QLineEdit(placeholderText="Filter columns", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter columns")
        self.filter.textChanged.connect(lambda text: self.listing.show_matching(self.part, text))
        self.all, self.none = flat_button("All", self._tick_all), flat_button("None", self._tick_none)
        self.all.setToolTip("Tick the listed columns, except those with a reason to be left out")
        self.none.setToolTip("Untick the listed columns")
        self.listing.ticked.connect(self._tick)
        self.table.setModel(self.listing)
        quieten(self.table, "Columns")
        self.table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.hint = plain_label("Tick at least one column. Until then, the last fit stays.", wrap=True)
        self.drop = QCheckBox("Drop incomplete rows")
        self.drop.setToolTip("Otherwise a missing number is filled with the training mean")
        self.drop.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.drop.clicked.connect(lambda on: self._edit(selecting(self.data, drop_incomplete=on)))
        self.options = flat_button("Import options…", self._edit_reading)
        self.options.setAutoRaise(False)
        self._lay_out()

    def _lay_out(self) -> None:
        self._form, search, bottom = QFormLayout(), QHBoxLayout(), QHBoxLayout()
        self._form.addRow(plain_label("Target", quiet=True), self.target)
        self._form.addRow(plain_label("Counts as 1", quiet=True), self.positive)
        for widget in (self.filter, self.all, self.none):
            search.addWidget(widget)
        bottom.addWidget(self.drop, 1)
        bottom.addWidget(self.options)
        self.column.addWidget(self.notes, 3)
        self.column.addLayout(self._form)
        self.column.addLayout(search)
        self.column.addWidget(self.table, 4)
        self.column.addWidget(self.hint)
        self.column.addLayout(bottom)

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        size_columns(self.table, theme, 4.8, 4.4, 6.6)

    def draw(self, part: Columns, frame: Frame) -> None:
        selection = self.data.selection
        if self._ticks_of == (part, selection):
            return
        self._ticks_of = part, selection
        if part is not self.part:
            if self.part is not None and part.table is not self.part.table:
                self.filter.clear()
            self.notes.show_text(part.notes)
            self.listing.show_matching(part, self.filter.text())
            self._form.setRowVisible(self.positive, bool(part.classes))
        self.target.offer(part.targets, part.fitted.target or "")
        self.positive.offer(part.classes, part.fitted.positive or AS_NUMBER)
        self.drop.setChecked(selection.drop_incomplete)
        self.drop.setEnabled(part.has_gaps or selection.drop_incomplete)
        self.listing.tick(chosen_features(part.table, selection, part.fitted))
        self.hint.hide()

    def _edit(self, fields: dict[str, Any]) -> None:
        self.changed.emit(fields)
        # If the edit fails to load, the next Frame must put the controls back.
        self._ticks_of = None

    def _choose_target(self, name: str) -> None:
        assert self.frame is not None
        self._edit(targeting(self.data, name, self.frame.model))

    def _choose_class(self, level: str) -> None:
        positive = None if level == AS_NUMBER else level
        fields = selecting(self.data, target=self.part.fitted.target, positive=positive)
        # The two losses have different scales of λ.
        self._edit(fields | ({"lam": None} if (positive is None) != (self.part.fitted.positive is None) else {}))

    def _edit_reading(self) -> None:
        self.window().opener.edit_reading()  # type: ignore[attr-defined]

    def _tick(self, name: str, on: bool) -> None:
        self._use(self.listing.chosen | {name} if on else self.listing.chosen - {name})

    def _tick_all(self) -> None:
        listed = (self.part.table.columns[place] for place in self.listing.shown)
        self._use(self.listing.chosen | {column.name for column in listed if not column.left_out})

    def _tick_none(self) -> None:
        self._use(self.listing.chosen - {self.part.table.columns[place].name for place in self.listing.shown})

    def _use(self, chosen: set[str]) -> None:
        self.listing.tick(chosen)
        features = tuple(filter(chosen.__contains__, self.part.table.by_name))
        usable = any(name not in self.part.roles for name in features)
        self.hint.setVisible(not usable)
        if usable:
            self._edit(selecting(self.data, features=features))
        else:
            self._ticks_of = self.part, self.data.selection
