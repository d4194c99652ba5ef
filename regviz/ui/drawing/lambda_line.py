"""The draggable λ line that every plot against λ shares."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt

from regviz.scene.frame import Frame
from regviz.scene.model import Span
from regviz.scene.words import number
from regviz.ui.drawing.labels import Label
from regviz.ui.drawing.marks import Mark, Rule
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plot import Handle


def log_span(frame: Frame) -> Span:
    low, high = np.log10(frame.lambda_range).tolist()
    return low, high


def position_of(lam: float, span: Span) -> float:
    """Where λ sits on a log axis. Zero, or any other value off the axis, rests just inside the nearer end."""
    inset = 0.002 * (span[1] - span[0])
    return float(np.clip(np.log10(max(lam, 1e-300)), span[0] + inset, span[1] - inset))


def lambda_line(
    panel: Panel,
    frame: Frame,
    x_span: Span,
    y_span: Span,
    custom: tuple[float, Callable[[float], float]] | None = None,
) -> tuple[list[Mark], list[Handle]]:
    """The line's marks, and two handles: the line itself, and a press anywhere else (which goes last).

    The x axis is log₁₀ λ over `x_span`, unless `custom` gives the line's place and the λ at any other place.
    """

    def on_log_axis(x: float) -> float:
        return 0.0 if x < x_span[0] - 0.01 * (x_span[1] - x_span[0]) else 10 ** float(np.clip(x, *x_span))

    position, lambda_at = custom or (position_of(frame.lam, x_span), on_log_axis)

    def move(point: np.ndarray) -> None:
        panel.set("lam", lambda_at(float(point[0])))

    low, high = y_span
    heights = low + (high - low) * np.array([0.97, 0.8, 0.2])
    anchors = np.column_stack([np.full(3, position), heights])
    marks = [
        Rule("ink", x=position, width=1.2),
        Label(f"{frame.scene.symbol} = {number(frame.lam)}", anchors, sides="SE SW", bold=True, gap=3),
    ]
    line = np.array([[position, 2 * low - high], [position, 2 * high - low]])
    return marks, [Handle(line, move, Qt.CursorShape.SplitHCursor), Handle(None, move, Qt.CursorShape.ArrowCursor)]
