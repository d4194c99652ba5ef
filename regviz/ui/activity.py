"""What the lanes are doing, once it has taken long enough to mention, and a word when something is done."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from regviz.ui.session import Session
from regviz.ui.widgets.plain import flat_button, plain_label

PATIENCE = 0.2
SLOW_FRAME = 0.05
"""Seconds. A drag whose frames take longer is marked as catching up."""
NEWS_SECONDS = 3


class Activity(QWidget):
    """It floats over the corner of the plots, so that coming and going moves nothing."""

    def __init__(self, session: Session, over: QWidget) -> None:
        super().__init__(over)
        self._session, self._over = session, over
        self._news, self._news_until = "", 0.0
        self.label = plain_label()
        self.bar = QProgressBar()
        self.bar.setTextVisible(False)
        self.bar.setFixedSize(110, 8)
        self.bar.setAccessibleName("Progress")
        self.cancel = flat_button("Cancel", session.cancel_background)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 3, 8, 3)
        for widget in (self.label, self.bar, self.cancel):
            row.addWidget(widget)
        self.setAutoFillBackground(True)
        self.hide()
        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self._refresh)
        for lane in session.lanes:
            lane.busy_changed.connect(self._wake)

    def say(self, news: str) -> None:
        self._news, self._news_until = news, time.monotonic() + NEWS_SECONDS
        self._refresh()

    def _wake(self) -> None:
        if self._session.idle:
            self._refresh()
        elif not self._timer.isActive():
            self._timer.start()

    def _refresh(self) -> None:
        session, now = self._session, time.monotonic()
        lanes = (session.loading, session.exporting, session.studying, session.live)
        lane = next((lane for lane in lanes if lane.current and now - lane.started_at > PATIENCE), None)
        job = lane.current if lane and lane is not session.live else None
        text = self._news if now < self._news_until else ""
        if job is not None:
            text = f"{job.title[:60]}…"
            self.bar.setValue(round(100 * job.share))
        elif lane is not None or session.live.held_up > SLOW_FRAME:
            text = "Catching up…" if session.frame else "Preparing the solver…"
        if session.idle and not text:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        if text:
            self.label.setText(text)
            self.bar.setVisible(job is not None)
            self.cancel.setVisible(job is not None)
            self.adjustSize()
            self.move(self._over.width() - self.width(), 0)
            self.raise_()
        self.setVisible(bool(text))
