"""Starting Qt, and opening a window from Python."""

import atexit
import gc
import os
import sys
from importlib.resources import files
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from regviz.data.options import Question
from regviz.data.source import Source
from regviz.errors import InputError
from regviz.scene import document
from regviz.scene.model import build_model
from regviz.scene.scene import Scene
from regviz.scene.starts import table_data
from regviz.ui.window import MainWindow

_open_windows: set[MainWindow] = set()


def application(headless: bool = False) -> QApplication:
    app = QApplication.instance()
    if app is None:
        app = QApplication(["regviz", "-platform", "offscreen"] if headless else ["regviz"])
        app.setApplicationName("regviz")
        app.setDesktopFileName("regviz")
        app.setWindowIcon(QIcon(str(files("regviz.resources") / "icon.png")))
        app.setStyle("Fusion")
    # Otherwise a widget with a style sheet keeps its first font and colours when the theme changes.
    app.setAttribute(Qt.ApplicationAttribute.AA_UseStyleSheetPropagationInWidgetStyles)
    assert isinstance(app, QApplication)
    return app


def require_display() -> None:
    """Qt would abort the whole process instead."""
    chosen = QApplication.instance() or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    if sys.platform == "linux" and not chosen:
        raise InputError("There is no display to open a window on; `regviz render` draws to a file without one.")


def open_window(data: Any = None, target: str | None = None) -> MainWindow:
    """A window that is not yet shown. A mistake in a small table is raised; a large one loads in the background."""
    path = Path(data) if isinstance(data, str | os.PathLike) else None
    lesson = document.load(path) if path and document.is_document(path) else None
    scene, model = Scene(), None
    if target is not None and (data is None or lesson is not None):
        raise InputError("A target can be chosen only for a table.")
    if data is not None and lesson is None:
        source = Source.from_path(path) if path else Source.from_frame(data)
        scene = scene.with_data(table_data(source, target))
        if source.content is not None:
            try:
                model = build_model(scene)
            except Question:
                model = None  # The window asks it.

    require_display()
    application()
    # A worker that holds the interpreter for the usual 5 ms would cost a drag its frames.
    sys.setswitchinterval(min(sys.getswitchinterval(), 0.0005))
    window = MainWindow()
    _open_windows.add(window)
    window.closing.connect(lambda: _open_windows.discard(window))
    if model is None:
        window.session.start()
    if lesson is not None and path is not None:
        window.lesson.open_file(path)
    elif data is not None:
        window.opener.open_first(scene, model, path)
    return window


@atexit.register
def _join_workers() -> None:
    for window in _open_windows:
        window.session.close()


def show(data: Any = None, target: str | None = None, block: bool = True) -> MainWindow:
    """Open the window on `data`: the path of a table or a `.regviz` file, or a pandas or polars data frame.

    With `block`, return when the window has been closed. Without, return at once; the window then runs under the
    caller's Qt event loop, and `window.wait_idle()` returns when it has solved and painted its current state.
    """
    window = open_window(data, target)
    window.show()
    if block:
        loop = QEventLoop()
        window.closing.connect(loop.quit)
        gc.freeze()  # A full collection of the caller's objects would stall a drag for a tenth of a second.
        try:
            loop.exec()
        finally:
            gc.unfreeze()
    return window
