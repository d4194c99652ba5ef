"""A seeded user who does anything in any order. REGVIZ_RANDOM_ACTIONS and REGVIZ_RANDOM_SEED set a longer run."""

import os
import random

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPoint
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QDialog, QFileDialog, QMenu, QMessageBox
from shiboken6 import isValid

from regviz.scene.catalog import VIEWS
from regviz.scene.frame import finished_frame
from regviz.scene.lessons import built_in_lessons
from regviz.scene.starts import STARTS
from tests.ui.driving import LEFT

ACTIONS = int(os.environ.get("REGVIZ_RANDOM_ACTIONS", 500))
SEED = int(os.environ.get("REGVIZ_RANDOM_SEED", 0))
KEYS = (
    "Left Right Up Down Space [ ] PgDown PgDown PgUp R F F5 0 1 3 5 7 8 Esc Ctrl+Z Ctrl+Z Ctrl+Y Ctrl+T Shift+Up Ctrl+N"
)
TABLES = {
    "one feature": "x,y\n-1,1\n-1,3\n1,5\n1,7\n",
    "duplicates": "x,twin,flat,y\n1,1,5,2\n2,2,5,3\n4,4,5,9\n7,7,5,8\n3,3,5,1\n",
    "separable": "x,z,y\n-2,1,no\n-1,3,no\n1,2,yes\n2,0,yes\n3,5,yes\n-3,2,no\n",
    "constant target": "x,z,y\n1,4,5\n2,2,5\n3,9,5\n7,1,5\n",
    "wide": "a,b,c,d,e,y\n1,5,2e9,,3,1\n2,3,7e9,1e-9,8,4\n9,4,1e9,3e-9,2,2\n",
    "empty": "",
}


class User:
    def __init__(self, window, folder):
        self.window, self.random = window, random.Random(SEED)
        self.lessons = list(built_in_lessons().values())
        self.files = [folder / f"{name}.csv" for name in TABLES]
        for file, text in zip(self.files, TABLES.values(), strict=True):
            file.write_text(text)

    def act(self):
        habits = {
            self.drag_slider: 5, self.drag_panel: 5, self.key: 7, self.control: 4, self.switch_view: 4, self.load: 2,
            self.start_lesson: 0.5, self.extreme: 1, self.resize: 0.3, self.window.session.cancel_background: 0.5,
            self.window.wait_idle: 6,
        }  # fmt: skip
        self.random.choices(list(habits), list(habits.values()))[0]()
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        for popup in self.window.findChildren(QMenu):
            popup.hide()

    def visible(self, *kinds):
        found = [widget for kind in kinds for widget in self.window.findChildren(kind) if widget.isVisible()]
        return self.random.choice(found) if found else None

    def drag(self, widget, start=None):
        points = [
            QPoint(self.random.randrange(widget.width()), self.random.randrange(widget.height())) for _ in range(3)
        ]
        QTest.mousePress(widget, LEFT, pos=start or points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
            QCoreApplication.processEvents()
            if not isValid(widget):
                return
        QTest.mouseRelease(widget, LEFT, pos=points[-1])

    def drag_slider(self):
        if slider := self.visible(QAbstractSlider):
            self.drag(slider)

    def drag_panel(self):
        panel = self.random.choice(self.window.board.panels)
        spots = [
            plot.to_pixels(handle.points.reshape(-1, 2)[0])
            for plot in panel.plots
            for handle in plot.handles
            if handle.points is not None and handle.points.size
        ]
        spots = [QPoint(*map(int, spot)) for spot in spots if (spot > 0).all() and (spot < 2000).all()]
        self.drag(panel.viewport(), self.random.choice([*spots[:3], None]))

    def key(self):
        key = QKeySequence(self.random.choice(KEYS.split()))[0]
        QTest.keyClick(self.window.board, key.key(), key.keyboardModifiers())

    def control(self):
        widget = self.visible(QAbstractButton, QComboBox)
        if isinstance(widget, QComboBox) and widget.count():
            widget.setCurrentIndex(index := self.random.randrange(widget.count()))
            widget.activated.emit(index)
            widget.textActivated.emit(widget.itemText(index))
        elif isinstance(widget, QAbstractButton) and not getattr(widget, "menu", lambda: None)():
            widget.click()

    def switch_view(self):
        session = self.window.session
        scene = session.scene.showing(self.random.choice(list(VIEWS)), self.random.choice(session.scene.views))
        session.change({"views": scene.views, "side": scene.side})

    def load(self):
        if self.random.random() < 0.5:
            self.window.opener.open_path(self.random.choice(self.files))
        else:
            self.window.opener.open_data(self.random.choice(list(STARTS.values()))())

    def start_lesson(self):
        lesson = self.random.choice(self.lessons)
        self.window.lesson.open(lesson, index=self.random.randrange(len(lesson.steps)))

    def extreme(self):
        choices = {"lam": [0.0, 1e-30, 1e100], "p": [0.0, 0.01, 1.01, 4.0], "path_axis": ["lambda", "share", "freedom"]}
        field = self.random.choice(list(choices))
        self.window.session.change({field: self.random.choice(choices[field])})

    def resize(self):
        self.window.resize(self.random.randint(900, 1600), self.random.randint(560, 1000))


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_no_sequence_of_actions_breaks_the_window(window, tmp_path, monkeypatch, qtlog):
    user = User(window, tmp_path)
    buttons = QMessageBox.StandardButton
    monkeypatch.setattr(QMessageBox, "exec", lambda box: user.random.choice([buttons.Discard, buttons.Cancel]))
    monkeypatch.setattr(QDialog, "exec", lambda dialog: dialog.done(answer := user.random.randrange(2)) or answer)
    for chooser in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, chooser, lambda *arguments: ("", ""))
    for count in range(1, ACTIONS + 1):
        user.act()
        if count % 100 == 0 or count == ACTIONS:
            window.player.stop()
            window.controls.knobs.stop()
            window.wait_idle()
            shown, fresh = window.session.frame, finished_frame(window.session.scene)
            assert (shown.scene, shown.complete, shown.summary) == (fresh.scene, True, fresh.summary)
            np.testing.assert_array_equal(shown.solution.w, fresh.solution.w)
    # The offscreen platform remarks on each window feature that it lacks.
    assert [record.message for record in qtlog.records if "This plugin does not support" not in record.message] == []
