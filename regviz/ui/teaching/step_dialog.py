"""The words of one step."""

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from regviz.scene.document import MAX_TEXT, Step
from regviz.ui.widgets.plain import plain_label

HINT = "Write formulas between dollar signs, as in $\\lambda \\sum |w_j|$. An answer stays hidden until the next key."


class StepDialog(QDialog):
    def __init__(self, lesson_title: str, step: Step, existing: bool, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Edit step" if existing else "Add step")
        self._step = step
        self.lesson_title, self.title = QLineEdit(lesson_title), QLineEdit(step.title)
        self.text, self.answer = QPlainTextEdit(step.text), QPlainTextEdit(step.answer)
        self.take_state = QCheckBox("Use what is on screen now as this step’s picture", self)
        self.take_state.setChecked(True)
        self.take_state.setVisible(existing)
        self._hint = plain_label(HINT, wrap=True, quiet=True)
        form = QFormLayout(self)
        fields = {"Lesson": self.lesson_title, "Step title": self.title, "Text": self.text, "Answer": self.answer}
        for name, field in fields.items():
            field.setAccessibleName(name)
            form.addRow(name, field)
        for line in (self.lesson_title, self.title):
            line.setMaxLength(MAX_TEXT)
        for box in (self.text, self.answer):
            box.setTabChangesFocus(True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self._check)
        buttons.rejected.connect(self.reject)
        for widget in (self._hint, self.take_state, buttons):
            form.addRow(widget)
        self.text.setFocus()
        self.resize(620, 420)

    def step(self) -> Step:
        title = self.title.text().strip() or "Untitled step"
        return self._step.but(title=title, text=self.text.toPlainText(), answer=self.answer.toPlainText())

    def _check(self) -> None:
        if max(len(self.text.toPlainText()), len(self.answer.toPlainText())) > MAX_TEXT:
            self._hint.setText(f"A step holds at most {MAX_TEXT:,} characters; split this one in two.")
        else:
            self.accept()
