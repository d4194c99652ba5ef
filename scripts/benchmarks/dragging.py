"""A 1920×1080 window, and a hand that drags its sliders."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QPointF, Qt
from PySide6.QtGui import QMouseEvent

import regviz
from regviz.ui.widgets.sliders import Slider
from regviz.ui.window import MainWindow


def big_window(data: Any = None, target: str | None = None) -> MainWindow:
    window = regviz.show(data, target, block=False)
    window.setGeometry(0, 0, 1920, 1080)
    window.wait_idle()
    return window


def table_of(rows: int, features: int, two_class: bool = False) -> pl.DataFrame:
    """Neighbouring features are correlated 0.7, and five of them matter."""
    rng = np.random.default_rng(rows + features)
    X = rng.standard_normal((features, rows))
    for j in range(1, features):
        X[j] = 0.7 * X[j - 1] + 0.714 * X[j]
    y = np.array([2, -1.5, 1, 1, -0.5]) @ X[np.linspace(0, features - 1, 5).astype(int)] + 2 * rng.standard_normal(rows)
    return pl.DataFrame({**{f"x{j}": column for j, column in enumerate(X)}, "y": (y > 0) * 1.0 if two_class else y})


def pull(slider: Slider, low: int, high: int, moves: int) -> Iterator[None]:
    """Press, then yield after each mouse move, going back and forth between two values. Every move is a new value."""

    def send(kind: QEvent.Type, value: float) -> None:
        place, left = QPointF(slider.x_of(value), 10), Qt.MouseButton.LeftButton
        QCoreApplication.sendEvent(slider, QMouseEvent(kind, place, place, left, left, Qt.KeyboardModifier.NoModifier))

    send(QEvent.Type.MouseButtonPress, low)
    values = list(dict.fromkeys(slider.value_at(slider.x_of(value)) for value in np.linspace(low, high, 61)))
    there_and_back = values[1:] + values[-2::-1]
    for move in range(moves):
        send(QEvent.Type.MouseMove, there_and_back[move % len(there_and_back)])
        yield
    send(QEvent.Type.MouseButtonRelease, low)


def frame_times(window: MainWindow, slider: Slider, low: int, high: int, moves: int) -> list[float]:
    """Seconds from each mouse event until its complete Frame has been painted and sent to the screen."""
    session, loop, times = window.session, QEventLoop(), []
    session.frame_ready.connect(loop.quit)
    started = time.perf_counter()
    for _ in pull(slider, low, high, moves):
        while not (session.frame and session.frame.complete and session.frame.scene is session.scene):
            loop.exec()
        QCoreApplication.processEvents()
        times.append(time.perf_counter() - started)
        started = time.perf_counter()
    session.frame_ready.disconnect(loop.quit)
    return times[1:]
