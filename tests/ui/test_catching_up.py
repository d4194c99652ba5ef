"""What the window does while the solver can't keep up."""

import threading
import time

from regviz.engine.solver import Solver
from tests.ui.driving import choose, drag_slider


def test_a_slow_fit_gives_way_to_another_penalty(window, monkeypatch):
    choose(window, "Breast cancer")
    begun, solve = threading.Event(), Solver.at

    def endless_at_three(solver, lam, *progress):
        while solver.penalty.p == 3:
            begun.set()
            progress[0](0.5)
        return solve(solver, lam, *progress)

    monkeypatch.setattr(Solver, "at", endless_at_three)
    window.session.change({"p": 3.0})
    assert begun.wait(30)
    drag_slider(window.controls.p_slider, 200)
    assert window.session.frame.scene.p == 2 and window.session.frame.complete


def test_a_drag_with_slow_frames_is_marked_until_it_ends(window, monkeypatch, qtbot):
    solve = Solver.at
    monkeypatch.setattr("regviz.ui.activity.PATIENCE", 1e9)
    monkeypatch.setattr(Solver, "at", lambda *arguments: time.sleep(0.04) or solve(*arguments))

    def marked():
        window.session.change({"lam": 1 + time.monotonic() % 1})
        return window.activity.isVisible() and window.activity.label.text() == "Catching up…"

    qtbot.waitUntil(marked, timeout=30_000)
    window.wait_idle()
    assert not window.activity.isVisible() and window.session.frame.scene == window.session.scene
