"""The two lists that pick Geometry's features, and the button that refits on them alone."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from regviz.scene.frame import Frame
from regviz.scene.sources import TableData
from regviz.ui.widgets.plain import NameBox, flat_button


class PairChooser(QWidget):
    changed = Signal(object)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.boxes = NameBox("Feature on the horizontal axis", 11), NameBox("Feature on the vertical axis", 11)
        self.refit = flat_button("Refit on this pair", self._toggle_refit)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for index, box in enumerate(self.boxes):
            box.activated.connect(lambda _, index=index: self._choose(index))
            row.addWidget(box)
        row.addWidget(self.refit)
        self._pair = ("", "")
        self._alone = False
        self._shown: object = None
        self.hide()

    def show_pair(self, frame: Frame, pair: tuple[str, str], allowed: bool) -> bool:
        """Returns whether anything changed."""
        names, data = frame.model.names, frame.scene.data
        self._pair, self._alone = pair, isinstance(data, TableData) and bool(data.only)
        wanted = allowed and frame.scene.offers("pair") and (len(names) > 2 or self._alone)
        shown = wanted and (names, pair, self._alone, self.font())
        if shown == self._shown and self.isHidden() != wanted:
            return False
        self._shown = shown
        if wanted:
            for box, name in zip(self.boxes, pair, strict=True):
                box.offer(names, name)
                box.setVisible(not self._alone)
            self.refit.setText("Back to all features" if self._alone else "Refit on this pair")
            self.refit.setVisible(isinstance(data, TableData))
        self.setVisible(wanted)
        return True

    def _choose(self, index: int) -> None:
        pair = self.boxes[0].currentText(), self.boxes[1].currentText()
        self.changed.emit({"pair": self._pair[::-1] if pair[0] == pair[1] else pair, "selected": pair[index]})

    def _toggle_refit(self) -> None:
        self.changed.emit({"data.only": () if self._alone else self._pair})
