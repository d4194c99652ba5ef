"""Real mouse and key events for the window, and checks of what it has painted."""

from itertools import combinations

import numpy as np
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from regviz.scene.starts import STARTS

LEFT = Qt.MouseButton.LeftButton


def drag(widget, *points):
    """Press at the first of the pixel `points`, move through the rest, and let go."""
    places = [QPoint(round(x), round(y)) for x, y in points]
    QTest.mousePress(widget, LEFT, pos=places[0])
    for place in places[1:]:
        QTest.mouseMove(widget, place)
        QApplication.processEvents()
    QTest.mouseRelease(widget, LEFT, pos=places[-1])
    widget.window().wait_idle()


def drag_on_plot(panel, *points, plot=0):
    """Like `drag`, in a plot's own coordinates."""
    drag(panel.viewport(), *panel.plots[plot].to_pixels(np.array(points, dtype=float)))


def drag_slider(slider, *values):
    drag(slider, *[(slider.x_of(value), slider.height() / 3) for value in (slider.value(), *values)])


def press(window, *keys):
    for key in keys:
        combination = QKeySequence(key)[0]
        QTest.keyClick(window.focusWidget() or window, combination.key(), combination.keyboardModifiers())
        window.wait_idle()


def choose(window, title):
    """Open one of the sandboxes or examples."""
    window.opener.open_data(STARTS[title]())
    window.wait_idle()


def change(window, **fields):
    """Set the Scene's fields, with __ for a dot, and return the Frame."""
    window.session.change({field.replace("__", "."): value for field, value in fields.items()})
    window.wait_idle()
    return window.session.frame


def pixels_of(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def layout_faults(window):
    """Overlapping or clipped text, empty or squashed plots, and lesson text that doesn't fit."""
    faults = []
    for panel in window.board.panels:
        pixels = pixels_of(panel)
        bounds = QRectF(panel.rect()).adjusted(-1, -1, 1, 1)
        faults += [f"{panel.title}: “{text}” is clipped" for text, box in panel.texts if not bounds.contains(box)]
        faults += [
            f"{panel.title}: “{one}” overlaps “{other}”"
            for (one, a), (other, b) in combinations(panel.texts, 2)
            if a.adjusted(0.5, 1, -0.5, -1).intersects(b)
        ]
        for plot in filter(lambda plot: plot.visible, panel.plots):
            left, top, right, bottom = map(int, plot.rect.adjusted(3, 3, -3, -3).getCoords())
            inside = pixels[top:bottom, left:right].reshape(-1, 3)
            if min(right - left, bottom - top) < 60:
                faults.append(f"{panel.title}: a plot is only {right - left} × {bottom - top}")
            elif (np.abs(inside - inside[0]).sum(axis=1) > 90).sum() < 100:
                faults.append(f"{panel.title}: a plot is empty")
    bar = window.lesson_bar
    if bar.isVisible() and bar.prose.height() > bar.scroller.height():
        faults.append("the step's text doesn't fit")
    return faults
