"""regviz as an application, rather than a window in someone's script: settings, a log, and files from the system."""

import logging
import os
import signal
import sys
from contextlib import suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path

import platformdirs
from PySide6.QtCore import QByteArray, QEvent, QObject, QSettings, Qt
from PySide6.QtGui import QFileOpenEvent

from regviz.ui.app import application, open_window
from regviz.ui.commands import Command, Entries
from regviz.ui.shell.recovery import Recovery
from regviz.ui.window import MainWindow, log

RECENT_FILES = 8


def home() -> Path:
    """Where the settings, the log and unsaved work are kept."""
    return Path(os.environ.get("REGVIZ_HOME") or platformdirs.user_state_dir("regviz", appauthor=False))


class Desk(QObject):
    """What is remembered between launches. Whatever the settings file holds, a value of the wrong kind is ignored."""

    def __init__(self, window: MainWindow, folder: Path) -> None:
        super().__init__(window)
        self._window = window
        self._settings = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat, self)
        self.recovery = Recovery(window, folder)
        self._layout = {
            "geometry": (window.saveGeometry, window.restoreGeometry),
            "halves": (window.board.halves.saveState, window.board.halves.restoreState),
        }
        for key, (_, restore) in self._layout.items():
            if isinstance(value := self._settings.value(key), QByteArray):
                restore(value)
        window.set_dark({"light": False, "dark": True}.get(str(self._settings.value("appearance"))))
        if (
            self._settings.value("symbol") == "alpha"
            and window.lesson.document is None
            and not window.session.loading.current
        ):
            window.session.replace(window.session.scene.but(symbol="α"), lambda before: None)
        window.recent = self._recent_menu
        window.opener.opened.connect(self.remember)
        window.closing.connect(self._save)

    @property
    def recent(self) -> list[Path]:
        stored = (self._settings.value(f"recent/{place}") for place in range(RECENT_FILES))
        return [Path(name) for name in stored if name and isinstance(name, str)]

    def remember(self, path: Path) -> None:
        for place, file in enumerate(list(dict.fromkeys([path, *self.recent]))[:RECENT_FILES]):
            self._settings.setValue(f"recent/{place}", str(file))

    def _recent_menu(self) -> Entries:
        return [
            *(Command(str(path), partial(self._window.opener.open_path, path)) for path in self.recent),
            None,
            Command("The state at the last quit", self.recovery.reopen_last, enabled=self.recovery.last.exists),
            Command("Clear the list", self._forget),
        ]

    def _forget(self) -> None:
        self._settings.remove("recent")
        self.recovery.last.unlink(missing_ok=True)

    def _save(self) -> None:
        for key, (state, _) in self._layout.items():
            self._settings.setValue(key, state())
        self._settings.setValue("appearance", {None: "system", False: "light", True: "dark"}[self._window.dark])
        self._settings.setValue("symbol", "alpha" if self._window.session.scene.symbol == "α" else "lambda")
        self._settings.sync()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.opener.open_path(Path(event.file()))
        return False


def run_app(file: str | None, target: str | None, from_icon: bool) -> int:
    window = open_window() if from_icon else open_window(file, target)
    app, folder = application(), home()
    with suppress(OSError):  # With nowhere to write, regviz runs and remembers nothing.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        handler = RotatingFileHandler(folder / "regviz.log", maxBytes=1_000_000, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.addHandler(handler)
    sys.excepthook = lambda kind, error, traceback: window.report(error)
    # Ctrl+C ends the process at once, and the next launch offers the work back.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    desk = Desk(window, folder)
    if sys.platform == "darwin":  # Finder hands over files as events; elsewhere the filter would only slow every frame.
        app.installEventFilter(desk)
    if file is not None and from_icon:
        window.opener.open_path(Path(file))
    elif window.lesson.path is not None:
        desk.remember(window.lesson.path.absolute())
    window.session.frame_ready.connect(lambda frame: window.session.warm_up(), Qt.ConnectionType.SingleShotConnection)
    window.show()
    desk.recovery.offer()
    return app.exec()
