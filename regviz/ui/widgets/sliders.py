"""Sliders that jump to the pointer, with labelled ticks, and the number box that goes beside one."""

import math
import re
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QLineEdit, QSlider

from regviz.scene.model import Span
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.canvas import Canvas, text_width
from regviz.ui.theme import Theme

Stops = tuple[tuple[float, ...], tuple[float, ...]]


@lru_cache(maxsize=256)
def _share(value: float, stops: Stops) -> float:
    return float(np.interp(value, *stops))


class Slider(QSlider):
    """`stops` maps values to shares of the track's length, piecewise linearly; a drag lingers on `detents`."""

    def __init__(self, accessible_name: str, maximum: int, labelled: bool = True) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(accessible_name)
        self.setRange(0, maximum)
        self.setPageStep(max(1, maximum // 12))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.theme = Theme()
        self.colour = "loss"
        self.stops: Stops = (0, maximum), (0, 1)
        self.detents: tuple[int, ...] = ()
        self.ticks: tuple[tuple[float, str], ...] = ()
        self._labelled = labelled

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.updateGeometry()
        self.update()

    def show_value(self, value: int) -> None:
        """Follow the Scene, without reporting a change."""
        blocked = self.blockSignals(True)
        self.setValue(value)
        self.blockSignals(blocked)

    def sizeHint(self) -> QSize:
        em = self.theme.size
        return QSize(18 * em, round(2.9 * em)) if self._labelled else QSize(8 * em, round(1.6 * em))

    def minimumSizeHint(self) -> QSize:
        return QSize(6 * self.theme.size, self.sizeHint().height())

    def x_of(self, value: float) -> float:
        inset = 0.8 * self.theme.size
        return inset + (self.width() - 2 * inset) * _share(value, self.stops)

    def value_at(self, x: float) -> int:
        for detent in self.detents:
            if abs(self.x_of(detent) - x) <= 0.4 * self.theme.size:
                return detent
        left, right = self.x_of(0), self.x_of(self.maximum())
        return round(float(np.interp((x - left) / (right - left), *self.stops[::-1])))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            if isinstance(typing := self.window().focusWidget(), QLineEdit):
                typing.clearFocus()
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setSliderPosition(self.value_at(event.position().x()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self.setSliderDown(False)  # A step can take a slider away in mid-drag.

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, em = self.theme, self.theme.size
        y = 1.0 * em if self._labelled else self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            canvas = Canvas(painter, theme, QRectF(self.rect()), np.ones(2), np.zeros(2), False)
            left, right, x = self.x_of(0), self.x_of(self.maximum()), self.x_of(self.value())
            thickness = (0.3 if self._labelled else 0.22) * em
            painter.fillRect(QRectF(left, y - thickness / 2, right - left, thickness), theme.colour("rule"))
            painter.fillRect(QRectF(left, y - thickness / 2, x - left, thickness), theme.colour(self.colour))
            reached = -math.inf
            for value, text in self.ticks:
                at = self.x_of(value)
                painter.fillRect(QRectF(round(at), y + 0.35 * em, 1, 0.3 * em), theme.colour("quiet"))
                half = text_width(theme, text, 0.88) / 2
                if at - half > reached and at + half <= self.width():
                    reached = canvas.text(at, y + 1.3 * em, text, "quiet", 0.5, 0.88).right() + 0.3 * em
            radius = (0.58 if self._labelled else 0.45) * em
            painter.setBrush(theme.colour(self.colour))
            painter.setPen(QPen(theme.colour("ink" if self.hasFocus() else "chrome"), 2))
            painter.drawEllipse(QPointF(x, y), radius, radius)


class LambdaSlider(Slider):
    """Position 0 is λ = 0. The rest is logarithmic over the Scene's range."""

    STEPS = 1200

    def __init__(self) -> None:
        super().__init__("Penalty strength λ", self.STEPS + 1)
        self.setObjectName("lambda_slider")
        self.setSingleStep(10)
        self.stops = (0, 1, self.STEPS + 1), (0, 0.06, 1)
        self._span: Span = (0.0, 0.0)
        self.set_range_of_lambda((1e-4, 100))

    def set_range_of_lambda(self, lambda_range: Span) -> None:
        span = math.log10(lambda_range[0]), math.log10(lambda_range[1])
        if span != self._span:
            self._span = span
            decades = Axis(log=True).marked(span, 8, 1)
            self.ticks = ((0, "0"), *((self.position_of(10.0**decade), text) for decade, text in decades))
            self.update()

    def position_of(self, lam: float) -> int:
        return round(float(np.interp(math.log10(lam), self._span, (1, self.STEPS + 1)))) if lam > 0 else 0

    def lambda_at(self, position: int) -> float:
        return 10 ** float(np.interp(position, (1, self.STEPS + 1), self._span)) if position else 0.0


class NumberBox(QLineEdit):
    """Takes 0.05, 0,05 or 5e-2. A number out of bounds is refused, not clamped."""

    entered = Signal(float)
    refused = Signal(str)

    def __init__(self, name: str, high: float, letters: int) -> None:
        super().__init__()
        self.setAccessibleName(f"Value of {name}")
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._name, self._high, self._letters = name, high, letters
        self._shown = ""
        self.editingFinished.connect(self._read)
        self.returnPressed.connect(self.clearFocus)

    def sizeHint(self) -> QSize:
        return QSize((self._letters + 2) * self.fontMetrics().horizontalAdvance("0"), super().sizeHint().height())

    def show_text(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            self.setText(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
            self.clearFocus()
        else:
            super().keyPressEvent(event)

    def _read(self) -> None:
        typed = self.text().strip()
        self.setText(self._shown)
        if typed == self._shown:
            return
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", typed):
            self.refused.emit(
                f"{typed} could mean {typed.replace(',', '')} or {typed.replace(',', '.')}; type one of those."
            )
            return
        try:
            value = float(typed.replace(",", ".").replace("½", "0.5"))
        except ValueError:
            value = math.nan
        if 0 <= value <= self._high:
            self.entered.emit(abs(value))
        else:
            self.refused.emit(f"{self._name} must be a number from 0 to {self._high:g}, not “{typed}”.")
