"""A message that appears in place, above the plots, with buttons for what can be done about it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from regviz.ui.widgets.plain import flat_button, plain_label

Answer = tuple[str, Callable[[], object]]


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.message = plain_label(wrap=True)
        self.message.setObjectName("message")
        self.message.setForegroundRole(QPalette.ColorRole.BrightText)
        self.buttons: list[QToolButton] = []
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(14, 5, 10, 7)
        self._row.addWidget(self.message, 1)
        self.hide()

    def tell(self, message: str, answers: Sequence[Answer] = (), dismiss: str = "Dismiss") -> None:
        self.dismiss()
        self.message.setText(message)
        self.buttons = [flat_button(text, partial(self._answer, act)) for text, act in answers]
        self.buttons.append(flat_button(dismiss, self.dismiss))
        for button in self.buttons:
            button.setAutoRaise(False)
            self._row.addWidget(button)
        self.show()

    def dismiss(self) -> None:
        self.hide()
        self.message.clear()
        while self.buttons:
            button = self.buttons.pop()
            button.hide()
            button.deleteLater()

    def _answer(self, act: Callable[[], object]) -> None:
        self.dismiss()
        act()
