"""What the window does while the solver can't keep up."""

import threading
import time

import pytest

from regviz.engine.solver import Solver
from regviz.engine.validation import Folds
from tests.ui.driving import change, choose, drag_slider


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


@pytest.fixture
def gate(window, monkeypatch):
    """The validation view is finished at p = 1. Any further fold waits until the gate is set."""
    choose(window, "Diabetes")
    change(window, views=("geometry", "validation"))
    opened, errors = threading.Event(), Folds._errors
    monkeypatch.setattr(Folds, "_errors", lambda *arguments: opened.wait(30) and errors(*arguments))
    yield opened
    opened.set()


def written(panel):
    panel.grab()
    return [text for text, _ in panel.texts]


def test_a_drag_of_p_keeps_the_last_finished_validation_on_screen(window, gate):
    geometry, validation = window.board.panels
    window.board._patience.setInterval(10**6)
    for p in (1.2, 1.4):
        window.session.change({"p": p})
        window.wait_idle(background=False)
        assert (geometry.frame.scene.p, validation.frame.scene.p) == (p, 1)
        assert {"catching up…", "cross-validation"} <= set(written(validation))
    gate.set()
    window.wait_idle()
    assert validation.part is window.session.frame.parts["validation"] and validation.frame.scene.p == 1.4
    assert validation.part.choices and "catching up…" not in written(validation)


def test_a_slow_study_soon_takes_the_old_picture_down(window, gate, qtbot):
    window.session.change({"p": 1.2})
    qtbot.waitUntil(lambda: "Cross-validating…" in written(window.board.panels[1]), timeout=30_000)


def test_other_data_never_keep_the_old_validation(window, gate):
    window.board._patience.setInterval(10**6)
    window.session.change({"standardize": False})
    while window.session.frame.scene.standardize:
        window.wait_idle(background=False)
    assert "Cross-validating…" in written(window.board.panels[1])
