"""Getting data into the window: files, drops and pastes, and the questions that a file may raise."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs
from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from regviz.data.options import Question
from regviz.data.source import Source, SourceChanged
from regviz.errors import InputError
from regviz.scene import document
from regviz.scene.model import Model
from regviz.scene.scene import Data, Scene
from regviz.scene.selecting import split_still_valid
from regviz.scene.sources import TableData
from regviz.scene.starts import table_data
from regviz.ui.session import Arrived
from regviz.ui.widgets.banner import Answer

if TYPE_CHECKING:
    from regviz.ui.window import MainWindow

TABLE_FILES = "*.csv *.tsv *.txt *.data *.dat *.xlsx *.xlsm *.xls *.ods *.parquet"
OPENABLE = f"Tables and lessons ({TABLE_FILES} *.regviz);;All files (*)"


def dropped_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)


class Opener(QObject):
    opened = Signal(object)
    """The path of a file that has been opened or saved."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.folder = Path.cwd()
        self._read: set[Path] = set()

    @property
    def inputs(self) -> list[Path]:
        """Every table that this window has read, none of which an export may replace."""
        data = self._window.session.scene.data
        shown = data.source.path if isinstance(data, TableData) else None
        return [*self._read, *([Path(shown)] if shown else [])]

    def protect(self, path: Path) -> None:
        self._read.add(path.absolute())

    def ask_for_file(self) -> None:
        if name := QFileDialog.getOpenFileName(self._window, "Open", str(self.folder), OPENABLE)[0]:
            self.open_path(Path(name))

    def open_path(self, path: Path, target: str | None = None) -> None:
        window, shown = self._window, self._window.session.scene
        window.banner.dismiss()
        self.folder = path.absolute().parent
        if document.is_document(path):
            try:
                window.lesson.open_file(path)
            except InputError as error:
                window.report(error)
            return

        if not self._may_replace_state():
            return

        def arrived(before: Scene) -> None:
            self._arrived(before)
            self.opened.emit(path.absolute())

        self.protect(path)
        window.session.open(path.name, lambda: shown.with_data(table_data(Source.from_path(path), target)), arrived)

    def open_first(self, scene: Scene, model: Model | None, path: Path | None) -> None:
        """The table that the window was started on, which is nothing to undo."""

        def arrived(before: Scene) -> None:
            if path is not None:
                self.opened.emit(path.absolute())

        if path is not None:
            self.protect(path)
            self.folder = path.absolute().parent
        self._window.session.table_model = model
        self._window.session.open(scene.get("data.source.name"), lambda: scene, arrived)

    def open_data(self, data: Data) -> None:
        self.open_scene(self._window.session.scene.with_data(data))

    def open_scene(self, scene: Scene, then: Callable[[], object] = lambda: None) -> None:
        def arrived(before: Scene) -> None:
            self._arrived(before)
            then()

        self._window.banner.dismiss()
        if self._may_replace_state():
            self._window.session.replace(scene, arrived)
        else:
            self._window.toolbar.show_scene(self._window.session.scene)

    def _may_replace_state(self) -> bool:
        return self._window.lesson.step is not None or self._window.lesson.may_leave()

    def _arrived(self, before: Scene) -> None:
        self._window.session.history.record(before)
        self._window.lesson.leave_unless_editing()

    def paste(self) -> None:
        data = QGuiApplication.clipboard().mimeData()
        if data is not None and (path := dropped_file(data)):
            self.open_path(path)
        elif data is not None and data.text().strip():
            self.open_data(table_data(Source.from_text(data.text())))
        else:
            self._window.banner.tell("The clipboard holds no table. Copy a range of cells from a spreadsheet first.")

    def edit_reading(self, scene: Scene | None = None, arrived: Arrived | None = None) -> None:
        from regviz.ui.files.import_dialog import ImportDialog

        scene = scene or self._window.session.scene
        if not isinstance(data := scene.data, TableData):
            return
        model, selection = self._window.session.table_model, data.selection
        if model is not None and model.rows is not None and model.data == data:
            # The default target goes by the columns' kinds, and must not move when one of them is changed.
            selection = structs.replace(selection, target=model.rows.target)
        dialog = ImportDialog(data.source, data.reading, selection, self._window)
        if dialog.exec() and dialog.table is not None:
            split = split_still_valid(data.split, dialog.table)
            data = data.but(reading=dialog.options, selection=dialog.selection, split=split, only=())
            self._window.session.replace(scene.but(data=data, lam=None), arrived)
        dialog.deleteLater()

    def explain(self, error: InputError, scene: Scene, arrived: Arrived) -> None:
        """Say why `scene`'s table didn't load, and offer what might help. `arrived` is the failed load's."""
        message, replace = str(error), self._window.session.replace
        answers: list[Answer] = [("Import options…", partial(self.edit_reading, scene, arrived))]
        if isinstance(error, SourceChanged):
            answers = [("Locate the file…", partial(self._locate, scene, arrived))]
        elif isinstance(error, Question):
            message = error.prompt
            answers[:0] = [
                (text, partial(replace, scene.put("data.reading", how), arrived)) for text, how in error.answers
            ]
        self._window.banner.tell(message, answers)

    def _locate(self, scene: Scene, arrived: Arrived) -> None:
        window, old = self._window, scene.get("data.source")
        name = QFileDialog.getOpenFileName(window, f"Locate {old.name}", str(self.folder), OPENABLE)[0]
        if not name:
            return
        self.protect(Path(name))

        def located(before: Scene) -> None:
            new = window.session.scene.get("data.source")
            window.lesson.relocate(old, new)
            arrived(before)
            if new.checksum != old.checksum:
                window.banner.tell(f"{new.name} differs from the data that was saved, so the fits may too.")

        window.session.open(old.name, lambda: scene.put("data.source", Source.from_path(name)), located)
