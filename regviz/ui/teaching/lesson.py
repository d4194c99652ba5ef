"""The open document: stepping through it, adding to it, and never losing it unasked."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox

from regviz.data.source import Source
from regviz.errors import InputError
from regviz.scene.document import SUFFIX, Document, Step, load, save
from regviz.scene.lessons import neighbour
from regviz.scene.scene import Scene
from regviz.scene.sources import TableData
from regviz.scene.starts import STARTS
from regviz.scene.typeset import FORMULA
from regviz.ui.files.exporting import ask_where
from regviz.ui.teaching.step_dialog import StepDialog
from regviz.ui.widgets.plain import ask

if TYPE_CHECKING:
    from regviz.ui.window import MainWindow


def _stamp_of(path: Path | None) -> tuple[int, int] | None:
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return (status.st_mtime_ns, status.st_size) if status else None


class Lesson(QObject):
    changed = Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.document: Document | None = None
        self.path: Path | None = None
        self.index = 0
        self.revealed = False
        self._saved: Document | None = None
        self._stamp: tuple[int, int] | None = None
        self._arrived = False
        """Whether the step's Scene is on screen, which it isn't if its table is still loading or failed to."""
        self.interrupted: Scene | None = None
        """What was on screen before the lesson, to go back to."""
        window.session.scene_changed.connect(self._let_go_of_other_data)

    @property
    def step(self) -> Step | None:
        """The step being taught, if there is one."""
        return self.document.steps[self.index] if self.document and self.document.is_lesson else None

    @property
    def work(self) -> Document:
        """What Save writes: the lesson's steps, or else the state on screen."""
        # Until a saved state has loaded, the screen shows something else, which must not be saved in its place.
        if self.document is not None and (self.step is not None or not self._arrived):
            return self.document
        return Document((Step(self._window.session.scene),), self.document.title if self.document else "")

    @property
    def unsaved(self) -> bool:
        """Dragging a slider in a lesson is teaching, not editing; in a file that is one state, it is editing."""
        return self.document is not None and self.work != self._saved

    def open(self, document: Document, index: int = 0, saved: bool = True) -> bool:
        """Returns False if the user chose to stay with unsaved work."""
        if not self.may_leave():
            return False
        self._adopt(document, None, index, saved)
        return True

    def open_file(self, path: Path) -> None:
        # Asking comes first, since the answer may be to save to this very file.
        if self.may_leave():
            self._adopt(load(path), path.absolute(), 0, True)
            self._window.opener.opened.emit(self.path)

    def _adopt(self, document: Document, path: Path | None, index: int, saved: bool) -> None:
        if self.step is None:
            self.interrupted = self._window.session.scene
        self.document, self.path, self._saved = document, path, document if saved else None
        self._stamp = _stamp_of(path)
        self.go(index)

    def go(self, index: int, revealed: bool = False) -> None:
        if self.document is None or not 0 <= index < len(self.document.steps):
            return
        session, step = self._window.session, self.document.steps[index]
        self.index, self.revealed, self._arrived = index, revealed, False
        scene = (revealed and step.answer_scene) or step.scene
        if self.step is not None and session.scene.symbol == "α":
            scene = scene.but(symbol="α")
        self._window.banner.dismiss()
        coming = [step.answer, *(later.text for later in self.document.steps[index + 1 : index + 2])]
        session.typeset_ahead(FORMULA.findall("\n".join(coming)))
        self._window.player.stop()
        self._window.controls.knobs.stop()
        self._window.board.reset_views()
        session.replace(scene, self._step_arrived)
        self.changed.emit()

    def _step_arrived(self, before: Scene) -> None:
        self._arrived = True
        history = self._window.session.history
        # Undo stays within a step: going back a Scene under another step's words would mislead.
        if self.step is not None:
            history.clear()
            return
        if self.interrupted not in (None, Scene()):
            history.record(self.interrupted)
        self.interrupted = None

    def _let_go_of_other_data(self, scene: Scene) -> None:
        """A file that is one state must not be saved over with a state of something else."""
        saved = self.document.steps[0].scene if self.document and self.step is None and self._arrived else scene
        if not saved.is_about_the_same_as(scene):
            self._forget()

    def forward(self) -> None:
        if self.step is not None and self.step.answer and not self.revealed:
            if self.step.answer_scene is None:
                self.revealed = True
                self.changed.emit()
            else:
                self.go(self.index, revealed=True)
        else:
            self._turn(1)

    def back(self) -> None:
        if self.revealed:
            self.go(self.index)
        else:
            self._turn(-1)

    def can_turn(self, direction: int) -> bool:
        return self.document is not None and (
            0 <= self.index + direction < len(self.document.steps) or self._neighbour(direction) is not None
        )

    def _neighbour(self, direction: int) -> Document | None:
        return neighbour(self.document, direction) if self.document and self.path is None else None

    def _turn(self, direction: int) -> None:
        """The course runs on from one lesson to the next, since a clicker can't reach the menu."""
        if self.document is not None and 0 <= self.index + direction < len(self.document.steps):
            self.go(self.index + direction)
        elif lesson := self._neighbour(direction):
            self.open(lesson, index=0 if direction > 0 else len(lesson.steps) - 1)

    def reset(self) -> None:
        """Back to the step as it was saved. With no document, to a fresh look at the data, with its columns kept."""
        data = self._window.session.scene.data
        if self.document is not None:
            self.go(self.index, self.revealed)
            return
        self._window.opener.open_data(
            data.but(only=()) if isinstance(data, TableData) else STARTS.get(data.title, lambda: data)()
        )
        self._window.board.reset_views()

    def leave(self) -> None:
        if self.may_leave():
            session, back, self.interrupted = self._window.session, self.interrupted, None
            self._forget()
            session.replace(back or session.scene.but(controls=None, hidden=frozenset(), lambda_range=None))

    def leave_unless_editing(self) -> None:
        """Other data has been opened. One's own lesson stays open, so that steps on that data can be added."""
        if self.document is not None and (self.step is None or (self.path is None and not self.unsaved)):
            self._forget()

    def _forget(self) -> None:
        if self.interrupted is not None:
            self._window.session.history.past.appendleft(self.interrupted)
        self.document = self.path = self._saved = self.interrupted = None
        self.index, self.revealed = 0, False
        self.changed.emit()

    def may_leave(self) -> bool:
        if not self.unsaved:
            return True
        button = QMessageBox.StandardButton
        name = self.path.name if self.path else "this lesson"
        answer = ask(self._window, f"Save the changes to {name}?", button.Save | button.Discard | button.Cancel)
        return self.save() if answer == button.Save else answer == button.Discard

    def save(self, rename: bool = False) -> bool:
        if self.document is not None and self.step is None and not self._arrived:
            self._forget()  # The file's state never reached the screen, and the screen is what Save means.
        window, work, button = self._window, self.work, QMessageBox.StandardButton
        path = self.path if self.path and not rename else None
        if path is not None and _stamp_of(path) not in (None, self._stamp):
            question = f"{path.name} has been changed elsewhere. Replace it? No saves under another name."
            if (answer := ask(window, question, button.Yes | button.No | button.Cancel)) == button.Cancel:
                return False
            path = path if answer == button.Yes else None
        path = path or ask_where(window, "Save", self.path.stem if self.path else "lesson", {SUFFIX: "regviz file"})
        if path is None:
            return False
        try:
            save(work, path, window.opener.inputs)
        except InputError as error:
            window.report(error)
            return False
        self._arrived = self._arrived or self.document is None
        self.document = self._saved = work
        self.path, self._stamp = path, _stamp_of(path)
        window.opener.opened.emit(path.absolute())
        window.say(f"Saved {path.name}.")
        self.changed.emit()
        return True

    def add_step(self) -> None:
        """Append the state on screen. A file that was one saved state keeps that state as its first step."""
        steps = self.document.steps if self.document else ()
        scene = self._window.session.scene
        if self.step is None and steps and steps[0].scene == scene:
            steps = ()
        self._write_step(steps, len(steps), Step(scene, title=f"Step {len(steps) + 1}"))

    def edit_step(self) -> None:
        if self.document is not None and self.step is not None:
            field = "answer_scene" if self.revealed and self.step.answer else "scene"
            self._write_step(self.document.steps, self.index, self.step, field)

    def _write_step(self, steps: tuple[Step, ...], index: int, step: Step, field: str | None = None) -> None:
        dialog = StepDialog(self.document.title if self.document else "", step, field is not None, self._window)
        if field is not None and not self._arrived:
            dialog.take_state.setChecked(False)
        if dialog.exec():
            step = dialog.step()
            if field is not None and dialog.take_state.isChecked():
                step = step.but(**{field: self._window.session.scene})
            self.document = Document((*steps[:index], step, *steps[index + 1 :]), dialog.lesson_title.text())
            self.index, self.revealed = index, self.revealed and field is not None
            self._arrived = self._arrived or dialog.take_state.isChecked()
            self.changed.emit()
        dialog.deleteLater()

    def delete_step(self) -> None:
        if self.document is None or len(steps := self.document.steps) < 2:
            return
        button = QMessageBox.StandardButton
        if ask(self._window, f"Delete step {self.index + 1}?", button.Yes | button.No) == button.Yes:
            self.document = self.document.but(steps=steps[: self.index] + steps[self.index + 1 :])
            self.go(min(self.index, len(steps) - 2))

    def relocate(self, old: Source, new: Source) -> None:
        if self.document is not None and old in self.document.sources:
            self.document = self.document.with_sources(lambda source: new if source == old else source)
            self.changed.emit()
