"""Worker threads. Only frozen data crosses to them, and everything they report is delivered on the GUI thread."""

import gc
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, ClassVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from regviz.engine.kernels.compiling import compile_apart
from regviz.errors import Cancelled

TIDY_EVERY_MS = 100
REST_EVERY = 0.001


class Ticket:
    """A running job's line back to the GUI thread."""

    def __init__(self, title: str, job: "Job", deliver: Callable[[Callable[[], None]], None]) -> None:
        self.title = title
        self.job = job
        self.share = 0.0
        self.cancelled = False
        self._rested = time.monotonic()
        self.deliver = deliver

    def post(self, callback: Callable[..., object], *arguments: Any) -> None:
        """Have the GUI thread call back, unless the job has been cancelled by then."""

        def call() -> None:
            if not self.cancelled:
                callback(*arguments)

        self.deliver(call)

    def progress(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share
        # A worker that drops and retakes the GIL in quick turns can starve the GUI thread, so it steps aside.
        if (now := time.monotonic()) - self._rested > REST_EVERY:
            time.sleep(1e-5)
            self._rested = now


Job = Callable[[Ticket], None]


class Lane(QObject):
    """One job runs at a time."""

    failed = Signal(object)
    busy_changed = Signal()
    _delivered = Signal(object)

    _working: ClassVar[set[int]] = set()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: Ticket | None = None
        self.waiting: deque[Ticket] = deque()
        self.started_at = 0.0
        self.held_up = 0.0
        """How long the job before took, if the running one had to wait for it."""
        self._closed = False
        self._thread = ThreadPoolExecutor(1, "regviz")
        self._delivered.connect(self._call, Qt.ConnectionType.QueuedConnection)
        self._tidy = QTimer(self, interval=TIDY_EVERY_MS)
        self._tidy.timeout.connect(self._collect)

    @property
    def current(self) -> Ticket | None:
        """The job whose result is still wanted."""
        return self.running if self.running and not self.running.cancelled else next(iter(self.waiting), None)

    def enqueue(self, job: Job, title: str = "") -> None:
        """Run after every job that is already here."""
        if not self._closed:
            self.waiting.append(Ticket(title, job, self._delivered.emit))
            if self.running is None:
                self._start_next()

    def submit(self, job: Job, title: str = "") -> None:
        """Run next, in place of any job that waits."""
        self.waiting.clear()
        self.enqueue(job, title)

    def restart(self, job: Job, title: str = "") -> None:
        """Run as soon as the running job has given up."""
        self.cancel()
        self.enqueue(job, title)

    def cancel(self) -> None:
        self.waiting.clear()
        if self.running is not None:
            self.running.cancelled = True

    def close(self) -> None:
        self._closed = True
        self.cancel()
        self._thread.shutdown(wait=True)
        self._start_next()

    def _start_next(self) -> None:
        self.held_up = time.monotonic() - self.started_at if self.running and self.waiting else 0.0
        self.running = self.waiting.popleft() if self.waiting else None
        self._guard_collector()
        if self.running is not None:
            self.started_at = time.monotonic()
            self._thread.submit(self._run, self.running)
        self.busy_changed.emit()

    def _run(self, ticket: Ticket) -> None:
        compile_apart.set(lambda _: ticket.progress(ticket.share))
        try:
            ticket.job(ticket)
        except Cancelled:
            pass
        except Exception as error:
            ticket.post(partial(self.failed.emit, error))
        self._delivered.emit(self._start_next)

    def _call(self, callback: Callable[[], None]) -> None:
        if not self._closed:
            callback()

    def _guard_collector(self) -> None:
        """Python's collector must not destroy Qt objects on a worker, so while one runs only this thread collects."""
        if self.running is None:
            self._working.discard(id(self))
            self._tidy.stop()
            if not self._working:
                gc.enable()
        else:
            self._working.add(id(self))
            gc.disable()
            if not self._tidy.isActive():
                self._tidy.start()

    def _collect(self) -> None:
        gc.collect(0)
