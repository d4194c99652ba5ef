"""The keyboard's hands: nudging λ, p and the selection, and playing a sweep of λ."""

import math
import time

from PySide6.QtCore import QObject, QTimer

from regviz.scene.model import survey
from regviz.scene.motion import nudged_lambda, nudged_shape, sweep_span
from regviz.scene.sources import Sandbox
from regviz.ui.session import Session

SWEEP_SECONDS = 7
MINIMUM_STEP = 0.05


class Player(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._advance)
        self._lam = self._end = self._rate = self._ticked = 0.0

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def _lambda(self) -> float:
        scene, frame = self._session.scene, self._session.frame
        return scene.lam if scene.lam is not None else frame.lam if frame else 0.0

    def nudge_lambda(self, direction: int) -> None:
        if (frame := self._session.frame) and frame.scene.offers("lam"):
            self.stop()
            self._session.change({"lam": nudged_lambda(self._lambda(), frame.lambda_range, direction)})

    def nudge_shape(self, direction: int) -> None:
        change = nudged_shape(self._session.scene, direction)
        if self._session.scene.offers(*change):
            self._session.change(change)

    def nudge_minimum(self, coordinate: int, direction: int) -> None:
        data = self._session.scene.data
        if isinstance(data, Sandbox) and coordinate < len(data.minimum):
            minimum = list(data.minimum)
            minimum[coordinate] = round(minimum[coordinate] + direction * MINIMUM_STEP, 3)
            self._session.change({"data.minimum": tuple(minimum)})

    def select_next(self, direction: int) -> None:
        if frame := self._session.frame:
            order = survey(frame.model).prominent.tolist()
            selected = frame.model.index.get(self._session.scene.selected or "", frame.selected)
            self._session.change(
                {"selected": frame.model.names[order[(order.index(selected) + direction) % len(order)]]}
            )

    def toggle(self) -> None:
        """A paused sweep carries on; any other starts from the beginning."""
        frame = self._session.frame
        if self.playing or frame is None or not frame.scene.offers("lam"):
            self.stop()
            return
        start, self._end = sweep_span(frame)
        paused_here = self._lambda() == self._lam and start < self._lam < self._end
        self._lam = self._lam if paused_here else start
        self._rate = math.log(self._end / start) / SWEEP_SECONDS
        self._ticked = time.monotonic()
        self._session.history.hold(True)
        self._session.change({"lam": self._lam})
        self._timer.start()

    def stop(self) -> None:
        if self.playing:
            self._timer.stop()
            self._session.history.hold(False)

    def _advance(self) -> None:
        if self._session.scene.lam != self._lam:  # Someone else has taken hold of λ.
            self.stop()
            return
        before, self._ticked = self._ticked, time.monotonic()
        self._lam = min(self._lam * math.exp(self._rate * min(self._ticked - before, 0.2)), self._end)
        self._session.change({"lam": self._lam})
        if self._lam == self._end:
            self.stop()
