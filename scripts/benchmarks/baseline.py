"""The three panels in matplotlib, updated with `set_data` and redrawn: what a drag is measured against."""

import time
from collections.abc import Iterator

import numpy as np
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QCoreApplication, QSize

from regviz.scene.frame import Frame


def _lines(frame: Frame) -> Iterator[tuple[int, np.ndarray, str]]:
    """Each line of the three panels: its axes, its points and its style. It has no shading, keys or captions."""
    geometry, coefficient, path = frame.parts.values()
    for place, pane in enumerate(geometry.panes, 2):
        for ring in pane.landscape.rings:
            yield place, ring, "-"
        for touch in pane.touches:
            for line in (touch.ball, touch.contour, touch.trail.line):
                yield place, line, "-"
            yield place, touch.point[None], "o"
    yield 0, coefficient.loss, "-"
    for curve in coefficient.curves:
        yield 0, curve.line, "-"
        yield 0, curve.minimum[None], "o"
    for lines in filter(None, (path.lines, path.comparison)):
        for column in lines.w.T:
            yield 1, np.column_stack([lines.x, column]), "-"
    yield 1, np.column_stack([[path.position] * 2, path.y_range]), "-"


def redraw_times(frames: list[Frame], size: QSize) -> list[float]:
    """Seconds for each frame, solving not included."""
    geometry, coefficient, path = frames[0].parts.values()
    figure = Figure()
    panes = len(geometry.panes)
    grid = figure.add_gridspec(2, 2 * panes, left=0.04, right=0.99, top=0.96, bottom=0.06)
    axes = [figure.add_subplot(grid[row, panes:]) for row in (0, 1)]
    axes += [figure.add_subplot(grid[:, pane], aspect="equal") for pane in range(panes)]
    ranges = [(coefficient.x_range, coefficient.y_range), (path.x_range, path.y_range), *[geometry.box.T] * panes]
    fullest = max(frames, key=lambda frame: len(list(_lines(frame))))
    artists = [axes[place].plot(*points.T, style)[0] for place, points, style in _lines(fullest)]
    for panel, (x_range, y_range) in zip(axes, ranges, strict=True):
        panel.set(xlim=x_range, ylim=y_range, title="Panel", xlabel="x", ylabel="y")
    canvas = FigureCanvasQTAgg(figure)
    canvas.resize(size)
    canvas.show()
    QCoreApplication.processEvents()
    times = []
    for frame in frames:
        if len(lines := list(_lines(frame))) == len(artists):
            started = time.perf_counter()
            for artist, (_, points, _) in zip(artists, lines, strict=True):
                artist.set_data(*points.T)
            canvas.draw()
            QCoreApplication.processEvents()
            times.append(time.perf_counter() - started)
    canvas.close()
    return times
