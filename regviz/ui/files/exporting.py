"""The window's side of saving: asking for a name, and figures to a file or the clipboard."""

from concurrent.futures import Future, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMessageBox

from regviz.scene.frame import Frame
from regviz.ui.files.figures import Easel, Figure, save_sweep
from regviz.ui.lanes import Ticket
from regviz.ui.theme import Theme
from regviz.ui.widgets.plain import ask

if TYPE_CHECKING:
    from regviz.ui.window import MainWindow

FIGURE_KINDS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF drawing"}
GIF_SIZE = QSize(1280, 720)


def ask_where(window: "MainWindow", title: str, name: str, kinds: dict[str, str]) -> Path | None:
    """`kinds` describes each suffix. The chosen one is added to a name that has none of them."""
    filters = {f"{text} (*{suffix})": suffix for suffix, text in kinds.items()}
    typed, chosen = QFileDialog.getSaveFileName(window, title, str(window.opener.folder / name), ";;".join(filters))
    if not typed:
        return None
    path = Path(typed)
    if path.suffix.lower() not in kinds:
        path = path.with_name(path.name + filters.get(chosen, next(iter(kinds))))
        button = QMessageBox.StandardButton
        if path.exists() and ask(window, f"{path.name} exists. Replace it?", button.Yes | button.No) != button.Yes:
            return None
    window.opener.folder = path.parent
    return path


def frame_on_screen(window: "MainWindow") -> Frame:
    window.wait_idle(background=False)
    assert window.session.frame is not None
    return window.session.frame


def _figure(window: "MainWindow", view: str | None) -> Figure:
    frame = frame_on_screen(window)
    return Figure(window.board.panel(view) if view else window.board, frame)


def export_figure(window: "MainWindow", view: str | None = None) -> None:
    if path := ask_where(window, "Export figure", view or "regviz", FIGURE_KINDS):
        _figure(window, view).save(path, window.opener.inputs, scale=2)
        window.say(f"Saved {path.name}.")


def copy_figure(window: "MainWindow", view: str | None = None) -> None:
    QGuiApplication.clipboard().setImage(_figure(window, view).image(2))
    window.say("Copied the figure.")


def export_sweep(window: "MainWindow", field: str) -> None:
    path = ask_where(window, "Export animation", "sweep", {".gif": "Animated GIF"})
    if path is None:
        return
    start, inputs = frame_on_screen(window), window.opener.inputs
    easel = Easel(GIF_SIZE, Theme.fitting(*GIF_SIZE.toTuple(), window.theme.dark), window)

    def paint(frame: Frame, painted: Future[Any]) -> None:
        try:
            painted.set_result(easel.picture(frame))
        except Exception as error:
            painted.set_exception(error)

    def job(ticket: Ticket) -> None:
        def picture(frame: Frame) -> Any:
            # Widgets may be painted on the GUI thread only.
            painted: Future[Any] = Future()
            ticket.post(paint, frame, painted)
            while not wait([painted], timeout=0.05).done:
                ticket.progress(ticket.share)
            return painted.result()

        try:
            save_sweep(start, field, picture, path, inputs, ticket.progress)
        finally:
            ticket.deliver(easel.board.deleteLater)
        ticket.post(window.say, f"Saved {path.name}.")

    window.session.exporting.enqueue(job, f"Writing {path.name}")
