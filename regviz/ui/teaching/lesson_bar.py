"""The words of the current step, above the plots."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from regviz.ui.teaching.lesson import Lesson
from regviz.ui.theme import Theme
from regviz.ui.widgets.plain import Readout, flat_button, plain_label
from regviz.ui.widgets.prose import Prose

MOST_OF_WINDOW = 0.3


class LessonBar(QWidget):
    def __init__(self, lesson: Lesson) -> None:
        super().__init__()
        self._lesson = lesson
        self.heading, self.place, self.prose = Readout(), plain_label(quiet=True), Prose()
        self.back, self.forward = flat_button("‹ Back", lesson.back), flat_button("Next ›", lesson.forward)
        self._extras = flat_button("Reset", lesson.reset), flat_button("Close", lesson.leave)
        self.scroller = QScrollArea()
        self.scroller.setWidget(self.prose)
        self.scroller.setWidgetResizable(True)
        self.scroller.setFrameShape(QFrame.Shape.NoFrame)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.prose.installEventFilter(self)
        top = QHBoxLayout()
        for widget in (self.heading, self.place, self.back, self.forward, *self._extras):
            top.addWidget(widget)
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 5, 10, 4)
        column.setSpacing(0)
        column.addLayout(top)
        column.addWidget(self.scroller)
        self.hide()

    def refresh(self, theme: Theme, symbol: str) -> None:
        lesson, step = self._lesson, self._lesson.step
        self.setVisible(step is not None)
        if step is None or lesson.document is None:
            return

        def written(text: str) -> str:
            return text if symbol == "λ" else text.replace("λ", "α").replace("\\lambda", "\\alpha")

        count, asking = len(lesson.document.steps), bool(step.answer) and not lesson.revealed
        self.heading.setFont(theme.font(1.25, bold=True))
        self.heading.setText(written(step.title))
        self.place.setText(f"{written(lesson.document.title)[:50]}   {lesson.index + 1} / {count}  ")
        self.back.setEnabled(lesson.revealed or lesson.can_turn(-1))
        self.forward.setEnabled(asking or lesson.can_turn(1))
        self.forward.setText("Answer ›" if asking else "Next ›")
        for button in self._extras:
            button.setVisible(not theme.presenting)
        answer = [(written(step.answer), "other")] if lesson.revealed else []
        self.prose.show_text([(written(step.text), "ink"), *answer], theme)
        self._fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def _fit(self) -> None:
        self.scroller.setFixedHeight(min(self.prose.height(), round(MOST_OF_WINDOW * self.window().height())))
