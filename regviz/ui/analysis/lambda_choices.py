"""The two buttons that set λ to what cross-validation chose."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QWidget

from regviz.scene.words import number
from regviz.ui.widgets.plain import flat_button

RULES = {
    "min": "The least cross-validated error",
    "1se": "The strongest penalty within one standard error of the least error",
}


class LambdaChoices(QWidget):
    """With `prominent`, the buttons have frames and show their values."""

    def __init__(self, choose: Callable[[float], None], prominent: bool, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._choose, self._prominent = choose, prominent
        self._choices: dict[str, float] = {}
        self.buttons = {rule: flat_button(f"λ {rule}", partial(self._press, rule)) for rule in RULES}
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for rule, button in self.buttons.items():
            button.setToolTip(RULES[rule])
            button.setAutoRaise(not prominent)
            row.addWidget(button)
        if prominent:
            row.addStretch()

    def offer(self, choices: dict[str, float], symbol: str) -> None:
        self._choices = choices
        for rule, button in self.buttons.items():
            value = f" = {number(choices[rule])}" if self._prominent and choices else ""
            button.setText(f"{symbol} {rule}{value}")
            button.setEnabled(bool(choices))

    def _press(self, rule: str) -> None:
        self._choose(self._choices[rule])
