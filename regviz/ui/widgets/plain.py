"""Small stock widgets, set up so that users' text stays plain text."""

import html
from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPalette, QPen, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QListView, QMessageBox, QSizePolicy, QToolButton, QWidget

MANY_NAMES = 2000


def plain_label(text: str = "", wrap: bool = False, quiet: bool = False) -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    if quiet:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def plain_tip(text: str) -> str:
    """Tooltips guess whether text is HTML, so they are always given HTML."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def menu_text(text: str) -> str:
    """In menus and on buttons, & would mark a shortcut."""
    return text.replace("&", "&&").replace("\t", " ")


def flat_button(text: str, pressed: Callable[[], object] | None = None) -> QToolButton:
    """Like every small control it takes focus from Tab only, so the arrows and space stay with λ and p."""
    button = QToolButton()
    button.setText(menu_text(text))
    button.setAccessibleName(text)
    button.setAutoRaise(True)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if pressed is not None:
        button.clicked.connect(lambda: pressed())
    return button


def ask(parent: QWidget, question: str, buttons: QMessageBox.StandardButton) -> int:
    box = QMessageBox(QMessageBox.Icon.Question, "regviz", question, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    answer = box.exec()
    box.deleteLater()
    return answer


class NameBox(QComboBox):
    """A drop-down list that stays quick, and keeps its width, with 50,000 long names."""

    def __init__(self, accessible_name: str, letters: int = 9) -> None:
        super().__init__()
        self._names: Sequence[str] = ()
        self._filled = True
        self._list = QStringListModel(self)
        view = QListView(self)
        view.setUniformItemSizes(True)
        view.setMinimumWidth(240)
        self.setView(view)
        self.setModel(self._list)
        self.setStyleSheet("QComboBox { combobox-popup: 0 }")  # The other kind of popup measures every item.
        self.setMaxVisibleItems(20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setAccessibleName(accessible_name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize((self.minimumContentsLength() + 4) * metrics.horizontalAdvance("0"), round(1.6 * metrics.height()))

    def minimumSizeHint(self) -> QSize:
        return QSize(self.sizeHint().width() // 2, self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        """Flat, like the rest of the window."""
        em, palette = self.fontInfo().pixelSize(), self.palette()
        box = QRectF(0.5, (self.height() - round(1.85 * em)) // 2 + 0.5, self.width() - 1, round(1.85 * em) - 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(palette.text().color() if self.hasFocus() else palette.mid().color())
            painter.setBrush(palette.base())
            painter.drawRoundedRect(box, 4, 4)
            painter.setPen(QPen(palette.placeholderText().color(), em / 11))
            tip = QPointF(box.right() - 0.9 * em, box.center().y() + 0.15 * em)
            painter.drawPolyline([tip + QPointF(-0.27, -0.27) * em, tip, tip + QPointF(0.27, -0.27) * em])
            painter.setPen(palette.text().color())
            box.adjust(0.55 * em, 0, -1.4 * em, 0)
            text = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideMiddle, int(box.width()))
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)

    def offer(self, names: Sequence[str], current: str) -> None:
        if names is not self._names and names != self._names:
            self._names, self._filled = names, False
        if len(names) > MANY_NAMES and not self._filled:
            self._list.setStringList([current] if current in names else [])
            self.setCurrentIndex(self.count() - 1)
        else:
            self._fill(current)

    def _fill(self, current: str) -> None:
        """Many names take a frame's time to hand to Qt, so they wait until the user turns to the list."""
        if not self._filled:
            self._filled = True
            self._list.setStringList(list(self._names))
        self.setCurrentIndex(self._names.index(current) if current in self._names else -1)

    def showPopup(self) -> None:
        self._fill(self.currentText())
        super().showPopup()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._fill(self.currentText())
        super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._fill(self.currentText())
        super().wheelEvent(event)


class TickBox(QCheckBox):
    """A check box that grows with the type, and shows on a dark ground."""

    def __init__(self, label: str) -> None:
        super().__init__(menu_text(label))
        self._label = label
        self.setAccessibleName(label)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(
            metrics.horizontalAdvance(self._label) + round(1.6 * self.fontInfo().pixelSize()), metrics.height() + 4
        )

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        em, palette = self.fontInfo().pixelSize(), self.palette()
        box = QRectF(0.5, (self.height() - em) // 2 + 0.5, em, em)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(palette.text(), 2) if self.hasFocus() else QPen(palette.placeholderText(), 1))
            painter.setBrush(palette.highlight() if self.isChecked() else palette.base())
            painter.drawRoundedRect(box, 3, 3)
            painter.setPen(QPen(palette.base(), em / 7))
            painter.drawPolyline(
                [box.topLeft() + QPointF(x, y) * em for x, y in ((0.26, 0.52), (0.43, 0.7), (0.75, 0.3))]
            )
            painter.setPen(palette.windowText().color())
            painter.drawText(
                QRectF(self.rect()).adjusted(1.45 * em, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self._label
            )


class Readout(QWidget):
    """One line of plain text, cut short where it doesn't fit. Unlike a QLabel, new text costs no layout."""

    def __init__(self, letters: int = 0, role: QPalette.ColorRole = QPalette.ColorRole.WindowText) -> None:
        super().__init__()
        self._text = ""
        self._letters = letters
        self.setForegroundRole(role)
        self.setSizePolicy(
            QSizePolicy.Policy.Fixed if letters else QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed
        )

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(self._letters * metrics.horizontalAdvance("0"), metrics.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
