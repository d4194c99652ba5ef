"""A spare copy of the work, kept a moment behind the window, and offered back after a crash."""

import secrets
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from regviz.errors import InputError
from regviz.scene import document
from regviz.scene.document import SUFFIX, Document, Step
from regviz.scene.scene import Scene
from regviz.ui.lanes import Lane
from regviz.ui.window import MainWindow, log

DELAY_MS = 1000


def _lock(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # A lock is stale only when its process is gone, however long a lecture lasts.
    return lock


class Recovery(QObject):
    """The copy holds a lesson's unsaved steps, then the state on screen as one more."""

    def __init__(self, window: MainWindow, folder: Path) -> None:
        super().__init__(window)
        self._window, self._folder = window, folder
        self.copy = folder / f"unsaved-{secrets.token_hex(6)}{SUFFIX}"
        self.last = folder / f"last{SUFFIX}"
        self._own_lock = _lock(self.copy)
        self._own_lock.tryLock(0)
        self._written = Document((Step(),))
        self.lane = Lane(self)
        self._timer = QTimer(self, interval=DELAY_MS, singleShot=True)
        self._timer.timeout.connect(self._write)
        window.session.scene_changed.connect(self._soon)
        window.lesson.changed.connect(self._soon)
        window.closing.connect(self._close)

    def _soon(self) -> None:
        self._timer.start()  # Restarted by every edit, so nothing is written during a drag.

    def _work(self) -> Document:
        lesson, now = self._window.lesson, Step(self._window.session.scene)
        if lesson.step is not None and lesson.unsaved:
            return lesson.work.but(steps=(*lesson.work.steps, now))
        return Document((now,))

    def _write(self) -> None:
        if (work := self._work()) != self._written:
            self._written = work
            self.lane.submit(lambda ticket: _try_to_save(work, self.copy))

    def _close(self) -> None:
        self._timer.stop()
        self.lane.close()
        if (scene := self._window.lesson.interrupted or self._window.session.scene) != Scene():
            _try_to_save(Document((Step(scene),)), self.last)
        with suppress(OSError):
            self.copy.unlink(missing_ok=True)
        self._own_lock.unlock()

    def offer(self) -> None:
        """Offer the newest copy whose process has died. Until it is restored or discarded, it is offered again."""
        with suppress(OSError):
            for copy in sorted(self._folder.glob(f"unsaved-*{SUFFIX}"), key=lambda file: -file.stat().st_mtime):
                if copy != self.copy and (lock := _lock(copy)).tryLock(0):
                    lock.unlock()
                    answers = [
                        ("Restore it", partial(self._restore, copy)),
                        ("Discard it", partial(self._discard, copy)),
                    ]
                    self._window.banner.tell("regviz was stopped with unsaved work.", answers, dismiss="Later")
                    return

    def _discard(self, copy: Path) -> None:
        copy.unlink(missing_ok=True)
        self.offer()

    def _restore(self, copy: Path) -> None:
        window = self._window
        try:
            work = document.load(copy)
        except InputError as error:
            window.banner.tell(str(error), [("Discard it", partial(self._discard, copy))])
            return
        # The copy stays until its state is on screen, which may wait for a table that has moved.
        steps, scene, done = work.steps[:-1], work.steps[-1].scene, partial(self._restored, copy)
        if not steps:
            window.opener.open_scene(scene, done)
        elif window.lesson.open(work.but(steps=steps), index=len(steps) - 1, saved=False):
            window.session.replace(scene, lambda before: done())

    def _restored(self, copy: Path) -> None:
        with suppress(OSError):
            copy.replace(self.copy)

    def reopen_last(self) -> None:
        self._window.opener.open_scene(document.load(self.last).steps[0].scene)


def _try_to_save(work: Document, path: Path) -> None:
    try:
        document.save(work, path)
    except InputError as error:
        log.warning("No spare copy of the work was kept: %s", error)
