"""The controls for the folds and the test set."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QHBoxLayout, QWidget

from regviz.scene.scene import Scene
from regviz.scene.selecting import likely_test_value, splitting
from regviz.scene.sources import Split, TableData
from regviz.scene.views.choosing import Splitters
from regviz.ui.analysis.side_view import SideView
from regviz.ui.widgets.plain import NameBox, plain_label

FOLD_KINDS = {"random": "Random", "blocks": "Consecutive blocks"}
TEST_KINDS = ("None", "Random rows")
USUAL_SHARE = 0.2
MAX_SEED = 2**32 - 1


def _whole_box(name: str, low: int, high: int, edited: Callable[[int], None], suffix: str = "") -> QDoubleSpinBox:
    """Seeds go beyond a QSpinBox's range."""
    box = QDoubleSpinBox(decimals=0, minimum=low, maximum=high, suffix=suffix)
    box.setKeyboardTracking(False)
    box.setAccessibleName(name)
    box.setMinimumWidth(50)
    box.valueChanged.connect(lambda value: edited(round(value)))
    return box


def _line(*parts: QWidget | str) -> QWidget:
    line = QWidget()
    row = QHBoxLayout(line)
    row.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        row.addWidget(plain_label(part, quiet=True) if isinstance(part, str) else part, not isinstance(part, str))
    return line


class SplitForm(QWidget):
    """Each of its two lists has two fixed entries, and then one for each column."""

    def __init__(self, view: SideView) -> None:
        super().__init__()
        self._view = view
        self._splitters: Splitters | None = None
        self._shown: object = None
        self._fold_entries: list[str] = []
        self._test_entries: list[str] = []
        self.folds, self.test, self.value = NameBox("Folds"), NameBox("Test set"), NameBox("Value of the test rows")
        self.folds.activated.connect(self._choose_folds)
        self.test.activated.connect(self._choose_test)
        self.value.textActivated.connect(lambda value: self._split(test_value=value))
        self.count = _whole_box("Number of folds", 2, 1000, lambda count: self._edit({"folding.count": count}))
        self.seed = _whole_box("Seed of the folds", 0, MAX_SEED, lambda seed: self._edit({"folding.seed": seed}))
        self.share = _whole_box("Share of test rows", 1, 90, lambda share: self._split(test_share=share / 100), " %")
        self.test_seed = _whole_box("Seed of the test set", 0, MAX_SEED, lambda seed: self._split(seed=seed))
        self._random_line = _line("Share", self.share, "Seed", self.test_seed)
        self._value_line = _line("Test rows have", self.value)
        self._test_label = plain_label("Test set", quiet=True)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        grid.addWidget(plain_label("Folds", quiet=True), 0, 0)
        grid.addWidget(self._test_label, 2, 0)
        counts = _line("Count", self.count, "Seed", self.seed)
        for row, widget in enumerate((self.folds, counts, self.test, self._random_line, self._value_line)):
            grid.addWidget(widget, row, 1)

    def show_scene(self, scene: Scene, splitters: Splitters) -> None:
        folding, is_table = scene.folding, isinstance(scene.data, TableData)
        split = scene.data.split if isinstance(scene.data, TableData) else Split()
        if self._shown == (folding, split, splitters):
            return
        self._shown = folding, split, splitters
        if splitters is not self._splitters:
            self._splitters = splitters
            self._fold_entries = [*FOLD_KINDS.values(), *(f"Grouped by {name}" for name in splitters.columns)]
            self._test_entries = [*TEST_KINDS, *(f"Marked by {name}" for name in splitters.columns)]
        group, marker = split.group_column, split.test_column
        self.folds.offer(self._fold_entries, f"Grouped by {group}" if group else FOLD_KINDS[folding.kind])
        self.test.offer(self._test_entries, f"Marked by {marker}" if marker else TEST_KINDS[split.test_share > 0])
        self.value.offer(splitters.values, split.test_value)
        values = folding.count, folding.seed, 100 * split.test_share, split.seed
        for box, value in zip((self.count, self.seed, self.share, self.test_seed), values, strict=True):
            box.blockSignals(True)
            box.setValue(value)
            box.blockSignals(False)
        self.seed.setEnabled(bool(group) or folding.kind == "random")
        self.test.setVisible(is_table)
        self._test_label.setVisible(is_table)
        self._random_line.setVisible(marker is None and split.test_share > 0)
        self._value_line.setVisible(marker is not None)

    def _edit(self, fields: dict[str, Any]) -> None:
        self._view.changed.emit(fields)
        self._shown = None  # If the edit fails to load, the next Frame must put the controls back.

    def _split(self, **changes: Any) -> None:
        self._edit(splitting(self._view.data, **changes))

    def _column(self, index: int) -> str | None:
        return self._splitters.columns[index - 2] if self._splitters and index >= 2 else None

    def _choose_folds(self, index: int) -> None:
        data, column = self._view.latest.data, self._column(index)
        fields = splitting(data, group_column=column) if isinstance(data, TableData) else {}
        self._edit(fields if column else fields | {"folding.kind": list(FOLD_KINDS)[index]})

    def _choose_test(self, index: int) -> None:
        table = self._view.frame.model.table if self._view.frame else None
        if table is not None and (column := self._column(index)):
            self._split(test_share=0.0, test_column=column, test_value=likely_test_value(table.column(column)))
        else:
            share = (self._view.data.split.test_share or USUAL_SHARE) if index else 0.0
            self._split(test_share=share, test_column=None, test_value="")
