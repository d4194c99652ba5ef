"""The experiments' panels, driven by the mouse."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from regviz.scene.lessons import built_in_lessons
from tests.ui.driving import LEFT, change, choose, drag_on_plot, layout_faults


def click(window, text):
    (button,) = [button for button in window.findChildren(QToolButton) if button.text() == text and button.isVisible()]
    QTest.mouseClick(button, LEFT)
    window.wait_idle()


def part(window, view):
    return window.session.frame.parts[view]


def test_a_dragged_point_pulls_the_curve_and_can_be_put_back(window):
    choose(window, "Noisy curve")
    before = part(window, "curve")
    drag_on_plot(window.board.panel("curve"), before.points.training[4], (-0.4, 0.5), (-0.4, 1.8))
    after = part(window, "curve")
    assert after.points.training[4] == pytest.approx([-0.4, 1.8], abs=0.02)
    assert np.interp(-0.4, *after.fitted.T) > np.interp(-0.4, *before.fitted.T) + 0.1
    assert layout_faults(window) == []
    click(window, "Put points back")
    assert (part(window, "curve").points.training == before.points.training).all()


def test_presses_choose_a_degree_and_a_weight(window):
    choose(window, "Noisy curve")
    change(window, views=("degrees", "weights"))
    drag_on_plot(window.board.panel("degrees"), (4.2, np.mean(part(window, "degrees").curves.y_range)))
    drag_on_plot(window.board.panel("weights"), (0, -2))
    assert (window.session.scene.data.degree, window.session.scene.selected) == (4, "x³")


def test_folds_are_added_by_button_and_by_pressing_the_diagram(window):
    choose(window, "Diabetes")
    change(window, views=("folds",))
    shown = []
    for text in ("First fold", "Next fold", "All folds"):
        click(window, text)
        shown.append(len(part(window, "folds").errors))
    drag_on_plot(window.board.panel("folds"), (200, -6))
    assert [*shown, len(part(window, "folds").errors)] == [1, 2, 10, 7]


def test_turning_standardising_off_in_its_lesson_drops_bmi_again(window):
    window.lesson.open(built_in_lessons()["08-standardising.regviz"], index=2)
    window.wait_idle()
    bmi = window.session.frame.model.index["bmi"]
    assert window.session.frame.solution.w[bmi] > 0
    assert change(window, standardize=False).solution.w[bmi] == 0


@pytest.mark.parametrize(
    "views", [("cloud", "weights", "errors", "closed_form"), ("tradeoff", "intercept", "new_rows", "folds")]
)
def test_four_panels_fit_the_window(window, views):
    choose(window, "Simulated rows")
    change(window, views=views, p=2.0)
    assert layout_faults(window) == []
