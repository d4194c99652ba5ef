"""Every handle, pulled with real mouse events, and what is then drawn."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLineEdit

from regviz.scene.starts import STARTS
from regviz.ui.drawing.canvas import elided, text_width
from tests.ui.driving import LEFT, change, choose, drag, drag_on_plot, drag_slider, layout_faults, pixels_of, press


def slider(window, name):
    return window.findChild(QAbstractSlider, name)


def share_painted(panel, points, colour, plot=0):
    """The share of the visible `points` that have a pixel of the named colour within one pixel."""
    image, plot = pixels_of(panel), panel.plots[plot]
    wanted = panel.theme.colour(colour).getRgb()[:3]
    spots = [
        (int(x), int(y))
        for x, y in plot.to_pixels(points[np.isfinite(points).all(axis=1)])
        if plot.rect.adjusted(3, 3, -3, -3).contains(x, y)
    ]
    assert spots
    return np.mean([np.abs(image[y - 1 : y + 2, x - 1 : x + 2] - wanted).sum(axis=2).min() < 70 for x, y in spots])


@pytest.mark.parametrize("title", ["Two-feature sandbox", "Hitters", "Breast cancer"])
@pytest.mark.parametrize(("p", "role"), [(50, "other"), (100, "lasso"), (150, "other"), (200, "ridge")])
def test_after_a_drag_the_three_panels_draw_the_same_fit(window, title, p, role):
    choose(window, title)
    drag_slider(slider(window, "p_slider"), 120, p)
    drag_slider(slider(window, "lambda_slider"), 700, 600, 500)
    press(window, "F")
    frame = window.session.frame
    assert (frame.scene.p, frame.scene) == (p / 100, window.session.scene)
    assert frame.lam == pytest.approx(frame.model.problem.lambda_top * 10**-1.5, rel=0.05)

    geometry, coefficient, path = window.board.panels
    touch, curve, lines = geometry.part.panes[0].touches[0], coefficient.part.curves[0], path.part.lines
    column = lines.features.tolist().index(frame.selected)
    assert touch.point[1] == curve.minimum[0] == path.part.fitted[column] == frame.solution.w[frame.selected]
    assert share_painted(geometry, touch.point[None], role) == 1
    assert share_painted(coefficient, curve.minimum[None], role) == 1
    assert share_painted(coefficient, curve.line, role) > 0.7
    if np.ptp(geometry.plots[0].to_pixels(touch.ball)[:, 0]) > 60:
        assert share_painted(geometry, touch.ball, role) > 0.7
    colour = path.theme.feature(path.part.ranks[frame.selected]) if path.part.ranks[frame.selected] < 10 else "ink"
    assert share_painted(path, np.column_stack([lines.x, lines.w[:, column]]), colour) > 0.9


def test_it_opens_with_the_lasso_on_a_corner_and_ridge_off_it(window):
    lasso, ridge = window.board.panel("geometry").part.panes[0].touches
    assert lasso.point[0] > 0 == lasso.point[1]
    assert ridge.point.min() > 0.2
    assert not any(part.isVisible() for part in (window.side, window.banner, window.lesson_bar))


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080), (1000, 900)])
@pytest.mark.parametrize("title", ["Two-feature sandbox", "Hitters"])
def test_circles_are_round_and_no_label_overlaps(window, size, title):
    choose(window, title)
    window.resize(*size)
    for p in (0, 0.5, 1, 1.5, 2):
        change(window, p=p)
        assert layout_faults(window) == []
    scale, _ = window.board.panel("geometry").plots[0].transform()
    assert scale[0] == pytest.approx(-scale[1])


def test_dragging_the_balls_edge_sets_lambda(window):
    panel = window.board.panel("geometry")
    half = panel.part.panes[0].touches[0].budget / 2
    drag_on_plot(panel, (-half, -half), (-0.4, -0.4), (-0.25, -0.25))
    assert panel.part.panes[0].touches[0].budget == pytest.approx(0.5, abs=0.02)
    assert float(window.findChild(QLineEdit, "lambda_box").text()) == pytest.approx(window.session.scene.lam, rel=0.01)


def test_dragging_the_minimum_moves_the_loss_but_not_lambda_or_the_axes(window):
    panel, lam = window.board.panel("geometry"), window.session.frame.lam
    before = panel.plots[0].view.viewRange()
    drag_on_plot(panel, window.session.scene.data.minimum, (1, 1), (-0.5, 1.5))
    assert panel.part.panes[0].landscape.centre == pytest.approx([-0.5, 1.5], abs=0.02)
    assert (window.session.frame.lam, panel.plots[0].view.viewRange()) == (lam, before)


def test_the_one_feature_minimum_can_be_dragged(window):
    choose(window, "One-feature sandbox")
    drag_on_plot(window.board.panel("coefficient"), (0.8, 0), (0, 0), (-1, 0))
    assert window.session.scene.data.minimum == pytest.approx((-1,), abs=0.02)


def test_the_lambda_line_drags_down_to_the_stop_at_zero(window):
    panel = window.board.panel("path")
    drag_on_plot(panel, (panel.part.position, 1.7), (-1, 1), (-2, 1))
    assert window.session.frame.lam == pytest.approx(0.01, rel=0.04)
    drag_on_plot(panel, (-2, 1.2), (-5, 1))
    assert window.session.frame.lam == 0 == slider(window, "lambda_slider").value()


def test_a_path_line_is_named_on_hover_and_selected_on_a_click(window):
    choose(window, "Hitters")
    panel, lam = window.board.panel("path"), window.session.frame.lam
    lines = panel.part.lines
    column = lines.features.tolist().index(window.session.frame.model.index["CAtBat"])
    spot = QPoint(*panel.plot.to_pixels(np.array([lines.x[8], lines.w[8, column]])).round().astype(int).tolist())
    QTest.mouseMove(panel.viewport(), spot)
    window.wait_idle()
    assert [text for text, _ in panel.texts].count("CAtBat") == 2
    QTest.mouseClick(panel.viewport(), LEFT, pos=spot)
    window.wait_idle()
    assert window.board.panel("coefficient").part.name == "CAtBat"
    assert "CAtBat" in window.board.panel("geometry").part.names
    assert window.session.frame.lam == lam


def test_p_lingers_on_its_detents(window):
    p = slider(window, "p_slider")
    drag(p, (p.x_of(30), 10), (p.x_of(50) + 4, 10))
    assert window.session.scene.p == 0.5


def test_undo_takes_back_one_whole_drag(window):
    start = window.session.scene
    drag_slider(slider(window, "lambda_slider"), 700, 500, 300)
    dragged = window.session.scene
    drag_slider(slider(window, "p_slider"), 150, 200)
    press(window, "Ctrl+Z")
    assert window.session.frame.scene == dragged
    press(window, "Ctrl+Z")
    assert window.session.frame.scene == start
    press(window, "Ctrl+Shift+Z")
    assert window.session.frame.scene == dragged


def test_a_typed_lambda_may_leave_the_sliders_range_and_nonsense_is_refused(window):
    box = window.findChild(QLineEdit, "lambda_box")
    for typed in ("2,5e-7", "1,000", "-1"):
        box.selectAll()
        QTest.keyClicks(box, typed)
        QTest.keyClick(box, Qt.Key.Key_Return)
        window.wait_idle()
        assert window.session.frame.lam == 2.5e-7
    assert "λ must be a number" in window.banner.message.text()


def test_the_switches(window):
    choose(window, "Hitters")
    share = change(window, lam=0.1).lam / window.session.frame.model.problem.lambda_top
    for field in ("standardize", "mix"):
        window.findChild(QAbstractButton, field).click()
        window.wait_idle()
    frame = window.session.frame
    assert (frame.model.standardize, frame.scene.mix) == (False, 0.5)
    assert frame.lam / frame.model.problem.lambda_top == pytest.approx(share)
    assert slider(window, "mix_slider").isVisible()
    assert not slider(window, "p_slider").isVisible()


def test_one_click_refits_on_the_pair_and_another_goes_back(window):
    choose(window, "Diabetes")
    panel = window.board.panel("geometry")
    pair = panel.part.names
    QTest.mouseClick(panel.chooser.refit, LEFT)
    window.wait_idle()
    assert (window.session.frame.model.names, len(panel.part.panes)) == (pair, 1)
    QTest.mouseClick(panel.chooser.refit, LEFT)
    window.wait_idle()
    assert len(window.session.frame.model.names) == 10


def test_a_zoom_survives_a_drag_until_one_key_refits(window):
    view = window.board.panel("geometry").plots[0].view
    before = view.viewRange()
    view.scaleBy((0.5, 0.5))
    view.sigRangeChangedManually.emit([True, True])
    drag_slider(slider(window, "lambda_slider"), 500)
    assert np.ptp(view.viewRange()[0]) == pytest.approx(np.ptp(before[0]) / 2)
    press(window, "F")
    assert np.allclose(view.viewRange(), before)


def test_the_keyboard_does_what_the_mouse_does(window):
    lam = window.session.frame.lam
    press(window, "Right", "Right", "Left", "Up", "Up", "]", "Shift+Up", "3")
    scene = window.session.frame.scene
    assert (scene.lam, scene.p) == (pytest.approx(lam * 10**0.05), 1.1)
    assert (scene.selected, scene.data.minimum[1], scene.hidden) == ("w₁", 0.45, {"balls"})


def test_every_control_has_an_accessible_name(window):
    choose(window, "Diabetes")
    kinds = (QAbstractSlider, QAbstractButton, QComboBox, QLineEdit)
    shown = [widget for kind in kinds for widget in window.findChildren(kind) if widget.isVisible()]
    assert len(shown) > 12
    assert [widget for widget in shown if not widget.accessibleName()] == []


def test_a_handle_of_data_that_has_gone_edits_nothing(window):
    panel = window.board.panel("geometry")
    window.opener.open_data(STARTS["One-feature sandbox"]())
    panel.set("data.minimum", (1.0, 1.0))
    window.wait_idle()
    assert window.session.scene.data.minimum == (0.8,)


def test_undos_and_redos_pressed_while_a_table_loads_all_count(window):
    session, visited = window.session, []
    for title in ("Longley", "Diabetes", "Hitters", "Breast cancer"):
        choose(window, title)
        visited.append(session.scene)
    for presses, place in (("uu", 1), ("rr", 3), ("uuur", 1), ("ur", 1), ("u", 0), ("rrrrr", 3)):
        for key in presses:
            (session.undo if key == "u" else session.redo)()
        window.wait_idle()
        assert session.frame.scene == visited[place]
        assert session.history.future == visited[:place:-1]


@pytest.mark.parametrize("width", [70, 90, 130])
@pytest.mark.parametrize(
    "names",
    [
        tuple(f"Q7. How satisfied were you=Very {level}" for level in ("satisfied", "dissatisfied")),
        tuple(f"concentration_at_{hour}_hours_after_the_dose" for hour in (12, 24, 48)),
    ],
)
def test_shortened_names_stay_distinct(window, names, width):
    labels = [elided(window.theme, name, width, among=names) for name in names]
    assert len(set(labels)) == len(names)
    assert all(label[0] == names[0][0] and text_width(window.theme, label) <= width + 1 for label in labels)


@pytest.mark.parametrize("name", ["Hits", "AtBat"])
def test_the_coefficients_key_keeps_to_the_side_away_from_the_minimum(window, name):
    choose(window, "Hitters")
    frame, panel = change(window, selected=name, lam=0.001), window.board.panel("coefficient")
    panel.grab()
    key = next(box for text, box in panel.texts if text.startswith("lasso"))
    assert (key.center().x() < panel.plot.rect.center().x()) == (frame.solution.w[frame.selected] > 0)
